//! A heat map, or a density: cells coloured by their mean value, or by their number of rows.

use super::axis::{Axis, Bins, Scale};
use super::canvas::{Canvas, MOST_CELLS, MOST_DOTS, covering};
use super::colour::{CLEAR, Colour, RED, WHITE, legible_on};
use super::font;
use super::frame::{Frame, Legend, Ramp};
use super::gather::Cell;
use super::picture::Kind;
use super::scene::{Anchor, Area, DISC, Label, Raster, Shape};
use super::shading::{Painted, Shading};
use crate::analysis::Value;
use crate::error::{Result, bad_input};
use crate::text::show::{grouped, printable};

/// Smaller text than this is left out of a map's cells.
const SMALLEST_TEXT: f64 = 6.0;
/// A P-position gets a dot of this radius, if that is larger than its cell.
const P_RADIUS: f64 = 2.2;

impl Canvas<'_> {
    pub fn cells(&mut self) -> Result<Frame> {
        let (axes, is_map) = (&self.cloud.axes, self.plan.kind == Kind::Heat);
        let most = if self.request.is_equal { [MOST_CELLS[0]; 2] } else { MOST_CELLS };
        let bins = [0, 1].map(|k| axes[k].bins(most[k]));
        let losing = axes.get(2).and_then(|axis| Shading::of(axis, Painted::Cell).losing());
        let cells = self.cloud.cells(&bins, losing)?;
        let fullest = cells.iter().map(|cell| cell.count).max().unwrap_or(0);
        let painted = if fullest > 1 { Painted::Mean } else { Painted::Cell };
        let shading = match axes.get(2) {
            Some(axis) if fullest > 1 && axis.labels.as_ref().is_some_and(|all| all.len() > 2) => {
                bad_input!("several rows share a cell, and {} has no mean; use --range", axis.name);
            }
            Some(axis) => Shading::of(axis, painted),
            None => {
                let (name, ends) = ("points in a cell".to_owned(), [1.0, fullest.max(2) as f64]);
                let axis = Axis { name, ends, scale: Scale::Log, ..Axis::default() };
                Shading::Ramp(Ramp { axis, span: [0.0, 1.0] })
            }
        };
        let colour = |cell: &Cell| match cell.count {
            0 => CLEAR,
            count => shading.colour(if axes.len() > 2 { cell.mean } else { count as f64 }),
        };
        let mut colours: Vec<Colour> = cells.iter().map(colour).collect();
        if self.plan.is_reversed {
            colours.chunks_mut(bins[0].count).for_each(<[Colour]>::reverse);
        } else {
            colours = colours.rchunks(bins[0].count).flatten().copied().collect();
        }
        let shown = [0, 1].map(|k| match is_map {
            true => Axis { ends: bins[k].ends(), ..axes[k].clone() },
            false => covering(&axes[k], &bins[k]),
        });
        let (period, [width, height]) = (self.proved_period(), bins.each_ref().map(|b| b.width));
        let is_binned = width * height > 1.0 && axes[..2].iter().all(Axis::has_even_steps);
        let [width, height] = [width, height].map(|side| grouped(side as u128));
        let remark = is_binned.then(|| format!("cells of {width} × {height}"));

        let (mut legend, with_p) =
            (Legend::default(), cells.iter().filter(|cell| cell.has_sought).count());
        // So many dots would hide the map.
        let is_crowded = with_p as u64 > MOST_DOTS || 8 * with_p > cells.len();
        shading.explain(&mut legend, painted);
        if is_crowded && fullest > 1 {
            legend.remark("only where P-positions fill a cell".to_owned());
        }
        let frame = self.frame(shown, legend, period.as_ref(), remark)?;
        let area = frame.between(bins[0].ends(), bins[1].ends());
        if let Some(period) = &period {
            self.mark(&frame, period);
        }
        let raster = Raster { columns: bins[0].count, cells: colours };
        self.scene.shapes.push(Shape::Raster(area, raster));
        let is_small = room(area, &bins).iter().any(|&side| side < 2.0 * P_RADIUS);
        if with_p > 0 && !is_crowded && (fullest > 1 || is_small) {
            self.dot_p_positions(&frame, &bins, &cells);
        } else if is_map && fullest == 1 && self.cloud.count <= MOST_DOTS {
            self.caption(&frame, area, &bins, &shading)?;
        }
        Ok(frame)
    }

    fn dot_p_positions(&mut self, frame: &Frame, [across, up]: &[Bins; 2], cells: &[Cell]) {
        let middle = |bins: &Bins, bin| bins.edge(bin).midpoint(bins.edge(bin + 1));
        for place in (0..cells.len()).filter(|&place| cells[place].has_sought) {
            let at = [
                frame.x(middle(across, place % across.count)),
                frame.y(middle(up, place / across.count)),
            ];
            self.scene.shapes.push(Shape::Dot { at, radius: P_RADIUS, mark: DISC, colour: RED });
        }
    }

    /// Writes each value in its cell and rules the cells off, if there is room.
    fn caption(
        &mut self,
        frame: &Frame,
        area: Area,
        bins: &[Bins; 2],
        shading: &Shading,
    ) -> Result<()> {
        let room = room(area, bins);
        let (caption, mut cells) =
            (self.plan.caption.and_then(|name| self.data.column(name)), Vec::new());
        for (row, [x, y, value]) in self.cloud.points()? {
            let text = match (caption.zip(self.data.row(row)?), &self.cloud.axes[2].labels) {
                (Some((column, values)), _) => match &values[column] {
                    Value::Text(text) => printable(text),
                    _ => String::new(),
                },
                (_, Some(labels)) => labels[value as usize].clone(),
                _ => format!("{value:.*}", if self.cloud.axes[2].is_fractional { 2 } else { 0 }),
            };
            cells.push((text, [frame.x(x), frame.y(y)], legible_on(shading.colour(value))));
        }
        let size_for = |text: &str| {
            let widest = text.split(' ').map(|line| font::width(line, 1.0)).fold(0.0, f64::max);
            (0.85 * room[0] / widest).min(0.8 * room[1] / text.split(' ').count() as f64)
        };
        let size = cells.iter().map(|cell| size_for(&cell.0)).fold(13.0, f64::min);
        if size < SMALLEST_TEXT {
            return Ok(());
        }
        for edge in 1..bins[0].count {
            self.scene.vertical(frame.x(bins[0].edge(edge)), [area.top, area.bottom], WHITE);
        }
        for edge in 1..bins[1].count {
            self.scene.horizontal([area.left, area.right], frame.y(bins[1].edge(edge)), WHITE);
        }
        for (text, [x, y], colour) in cells {
            let top = y + 0.36 * size - 0.55 * size * text.matches(' ').count() as f64;
            for (line, words) in text.split_whitespace().enumerate() {
                let (text, at) = (words.to_owned(), [x, top + 1.1 * size * line as f64]);
                let label = Label { text, at, size, anchor: Anchor::Middle, colour };
                self.scene.shapes.push(Shape::Label(label));
            }
        }
        Ok(())
    }
}

/// The width and the height of a cell.
fn room(area: Area, [across, up]: &[Bins; 2]) -> [f64; 2] {
    [area.width() / across.count as f64, area.height() / up.count as f64]
}
