//! The charts: dots, a density, a heat map and a histogram.

use super::axis::{Axis, Bins};
use super::colour::{CLEAR, Colour, GREEN, legible_on};
use super::font;
use super::frame::{Frame, Legend};
use super::gather::{Cell, Cloud};
use super::period::Period;
use super::picture::{Kind, Plan};
use super::plan::Request;
use super::scene::{Anchor, Area, Label, Raster, Scene, Shape};
use super::shading::Shading;
use crate::analysis::Glossary;
use crate::analysis::{Data, Selection, Value};
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::text::show::{counted, grouped, printable};

/// More rows than this are drawn as a density.
const MOST_DOTS: u64 = 20_000;
/// Across and up. A cell is then a unit or more of the scene, so a lone row still shows.
const MOST_CELLS: [usize; 2] = [640, 384];
/// Smaller text than this is left out of a map's cells.
const SMALLEST_TEXT: f64 = 6.0;
const PERIOD_BAND: Colour = [GREEN[0], GREEN[1], GREEN[2], 56];

/// The picture of the rows selected, `pixels` wide and high.
pub fn draw(
    selection: &Selection,
    request: &Request,
    glossary: &Glossary,
    title: &str,
    pixels: [u32; 2],
    run: &Run,
) -> Result<Scene> {
    let data = selection.data();
    let plan = Plan::new(data, request, glossary)?;
    let cloud = Cloud::measure(selection, &plan, run)?;
    let mut scene = Scene { title: printable(title), pixels, shapes: Vec::new() };
    let mut chart = Chart { data, plan: &plan, cloud: &cloud, scene: &mut scene };
    let frame = match plan.kind {
        Kind::Points if cloud.count <= MOST_DOTS => chart.dots()?,
        Kind::Points | Kind::Density | Kind::Heat => chart.cells()?,
        Kind::Histogram => chart.histogram()?,
    };
    frame.finish(&mut scene);
    Ok(scene)
}

struct Chart<'a> {
    data: &'a Data,
    plan: &'a Plan,
    cloud: &'a Cloud<'a>,
    scene: &'a mut Scene,
}

impl Chart<'_> {
    fn dots(&mut self) -> Result<Frame> {
        let (points, axes) = (self.cloud.points()?, &self.cloud.axes);
        let (shading, shaded) = match axes.get(2) {
            Some(axis) => (Shading::of(axis, true), 2),
            None => (Shading::by_outcome(&axes[1]), 1),
        };
        let period = self.period(|| Period::observed(&points, &axes[0].name));
        let [x, y] = [0, 1].map(|k| axes[k].clone().padded());
        let frame = self.frame([x, y], &shading, period.as_ref(), None);
        frame.rule(self.scene);
        if let Some(period) = &period {
            self.mark(&frame, period);
        }
        let radius = (45.0 / (points.len() as f64).sqrt()).clamp(0.8, 4.0);
        self.scene.shapes.extend(points.into_iter().map(|(_, values)| {
            let at = [frame.x(values[0]), frame.y(values[1])];
            Shape::Dot { at, radius, colour: shading.colour(values[shaded]) }
        }));
        Ok(frame)
    }

    /// A heat map, or a density: cells coloured by their mean value, or by their number of rows.
    fn cells(&mut self) -> Result<Frame> {
        let (axes, is_map) = (&self.cloud.axes, self.plan.kind == Kind::Heat);
        let bins = [0, 1].map(|k| axes[k].bins(MOST_CELLS[k]));
        let cells = self.cloud.cells(&bins)?;
        let fullest = cells.iter().map(|cell| cell.count).max().unwrap_or(0);
        let shading = match axes.get(2) {
            Some(axis) if axis.labels.is_some() && fullest > 1 => {
                bad_input!("several rows share a cell, and {} has no mean; use --range", axis.name);
            }
            Some(axis) => Shading::of(axis, fullest == 1),
            None => {
                let (name, ends) = ("points in a cell".to_owned(), [1.0, fullest.max(2) as f64]);
                Shading::Ramp(Axis { name, ends, is_log: true, ..Axis::default() })
            }
        };
        let colour = |cell: &Cell| match cell.count {
            0 => CLEAR,
            count => shading.colour(if axes.len() > 2 { cell.mean } else { count as f64 }),
        };
        let mut cells: Vec<Colour> = cells.iter().map(colour).collect();
        if self.plan.is_reversed {
            cells.chunks_mut(bins[0].count).for_each(<[Colour]>::reverse);
        } else {
            cells = cells.rchunks(bins[0].count).flatten().copied().collect();
        }
        let shown = [0, 1].map(|k| match is_map {
            true => Axis { ends: bins[k].ends(), ..axes[k].clone() },
            false => covering(&axes[k], &bins[k]),
        });
        let (period, [width, height]) = (self.period(|| None), bins.each_ref().map(|b| b.width));
        let is_binned = width * height > 1.0 && !self.plan.is_log.contains(&true);
        let [width, height] = [width, height].map(|side| grouped(side as u128));
        let remark = is_binned.then(|| format!("cells of {width} × {height}"));
        let frame = self.frame(shown, &shading, period.as_ref(), remark);
        let area = frame.between(bins[0].ends(), bins[1].ends());
        if let Some(period) = &period {
            self.mark(&frame, period);
        }
        self.scene.shapes.push(Shape::Raster(area, Raster { columns: bins[0].count, cells }));
        if is_map && fullest == 1 && self.cloud.count <= MOST_DOTS {
            let room = [area.width() / bins[0].count as f64, area.height() / bins[1].count as f64];
            self.caption(&frame, room, &shading)?;
        }
        Ok(frame)
    }

    /// Writes each value in its cell, if there is `room`.
    fn caption(&mut self, frame: &Frame, room: [f64; 2], shading: &Shading) -> Result<()> {
        let (caption, mut cells) =
            (self.plan.caption.and_then(|name| self.data.column(name)), Vec::new());
        for (row, [x, y, value]) in self.cloud.points()? {
            let text = match (caption.zip(self.data.row(row)?), &self.cloud.axes[2].labels) {
                (Some((column, values)), _) => match &values[column] {
                    Value::Text(text) => printable(text),
                    _ => String::new(),
                },
                (_, Some(labels)) => labels[value as usize].clone(),
                _ => value.to_string(),
            };
            cells.push((text, [frame.x(x), frame.y(y)], legible_on(shading.colour(value))));
        }
        let size_for = |text: &str| {
            let widest = text.split(' ').map(|line| font::width(line, 1.0)).fold(0.0, f64::max);
            (0.85 * room[0] / widest).min(0.8 * room[1] / text.split(' ').count() as f64)
        };
        let size = cells.iter().map(|cell| size_for(&cell.0)).fold(13.0, f64::min);
        for (text, [x, y], colour) in cells.into_iter().filter(|_| size >= SMALLEST_TEXT) {
            let top = y + 0.36 * size - 0.55 * size * text.matches(' ').count() as f64;
            for (line, words) in text.split_whitespace().enumerate() {
                let (text, at) = (words.to_owned(), [x, top + 1.1 * size * line as f64]);
                let label = Label { text, at, size, anchor: Anchor::Middle, colour };
                self.scene.shapes.push(Shape::Label(label));
            }
        }
        Ok(())
    }

    fn histogram(&mut self) -> Result<Frame> {
        let axes = &self.cloud.axes;
        if axes[1].labels.is_some() {
            bad_input!("a histogram adds up --y, so it must be a number");
        }
        let bins = axes[0].bins(MOST_CELLS[0]);
        let bars = self.cloud.bars(&bins)?;
        let [low, high] = [f64::min, f64::max].map(|pick| bars.iter().copied().fold(0.0, pick));
        let mut y = Axis { ends: [low, high.max(1.0)], ..axes[1].clone() }.padded();
        y.ends[0] = low;
        let is_single = bins.width == 1.0 && !axes[0].is_log;
        let shading = if is_single { Shading::by_outcome(&axes[0]) } else { Shading::Plain };
        let width = (!is_single && !axes[0].is_log).then(|| grouped(bins.width as u128));
        let remark = width.map(|width| format!("{width} values to a bar"));
        let frame = self.frame([covering(&axes[0], &bins), y], &shading, None, remark);
        frame.rule(self.scene);
        for (bin, &height) in bars.iter().enumerate().filter(|(_, height)| **height != 0.0) {
            let mut area = frame.between([bins.edge(bin), bins.edge(bin + 1)], [0.0, height]);
            let gap = if area.width() > 5.0 { 0.08 * area.width() } else { 0.0 };
            (area.left, area.right) = (area.left + gap, area.right - gap);
            self.scene.fill(area, shading.colour(bins.edge(bin) + 0.5));
        }
        Ok(frame)
    }

    fn period(&self, observed: impl FnOnce() -> Option<Period>) -> Option<Period> {
        let is_sequence = self.plan.is_sequence(self.data);
        is_sequence.then(|| Period::proved(self.data).or_else(observed)).flatten()
    }

    /// Shades the first period, and rules off the later ones if they are far enough apart.
    fn mark(&mut self, frame: &Frame, period: &Period) {
        let ([low, high], start) = (frame.x_ends(), period.start - 0.5);
        let (ys, end) = ([frame.area.top, frame.area.bottom], start + period.length);
        if end > low && start < high {
            self.scene.fill(Area::new([frame.x(start), frame.x(end)], ys), PERIOD_BAND);
        }
        if (low..high).contains(&start) {
            self.scene.vertical(frame.x(start), ys, GREEN);
        }
        if frame.x(high) - frame.x(high - period.length) >= 8.0 {
            let first = ((low - start) / period.length).ceil().max(1.0);
            let edges = (0..100).map(|k| start + (first + f64::from(k)) * period.length);
            for edge in edges.take_while(|&edge| edge < high) {
                self.scene.vertical(frame.x(edge), ys, PERIOD_BAND);
            }
        }
    }

    fn frame(
        &self,
        [x, y]: [Axis; 2],
        shading: &Shading,
        period: Option<&Period>,
        remark: Option<String>,
    ) -> Frame {
        let mut legend = Legend::default();
        shading.explain(&mut legend);
        if let Some(period) = period {
            legend.add(PERIOD_BAND, &period.words);
        }
        if legend.entries.is_empty() && self.plan.kind != Kind::Histogram {
            legend.remark(counted(self.cloud.count, "point"));
        }
        if let Some(remark) = remark {
            legend.remark(remark);
        }
        if self.cloud.left_out > 0 {
            legend.remark(format!(
                "not shown: {} with no value",
                counted(self.cloud.left_out, "row")
            ));
        }
        Frame::new(self.scene, x, y, legend)
    }
}

/// The axis, with room for all of its bins.
fn covering(axis: &Axis, bins: &Bins) -> Axis {
    let ([low, high], [first, last]) = (axis.clone().padded().ends, bins.ends());
    Axis { ends: [low.min(first), high.max(last)], ..axis.clone() }
}
