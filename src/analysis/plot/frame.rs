//! What surrounds the data: title, legend, axes and colour bar.

use super::axis::Axis;
use super::colour::{Colour, GRID, INK, ramp};
use super::font;
use super::scene::{Anchor, Area, Raster, Scene, Shape, WIDTH};

const TITLE: f64 = 17.0;
const NAME: f64 = 14.0;
const SMALL: f64 = 12.0;
const MARGIN: f64 = 14.0;
const TICK: f64 = 4.0;
const BAR: f64 = 14.0;
/// The room above the data, for the title and the legend, and the room below.
const HEAD: f64 = 62.0;
const FOOT: f64 = 52.0;

/// A line of the legend. One with no colour is a remark.
pub struct Entry {
    pub colour: Option<Colour>,
    pub words: String,
}

#[derive(Default)]
pub struct Legend {
    pub entries: Vec<Entry>,
    /// The scale of the colour bar.
    pub bar: Option<Axis>,
}

impl Legend {
    pub fn add(&mut self, colour: Colour, words: impl Into<String>) {
        self.entries.push(Entry { colour: Some(colour), words: words.into() });
    }

    pub fn remark(&mut self, words: String) {
        self.entries.push(Entry { colour: None, words });
    }
}

pub struct Frame {
    /// Where the data goes.
    pub area: Area,
    x: Axis,
    y: Axis,
    legend: Legend,
}

impl Frame {
    pub fn new(scene: &Scene, x: Axis, y: Axis, legend: Legend) -> Self {
        let height = scene.height() - HEAD - FOOT;
        // The tick labels, then the name.
        let beside = |axis: &Axis| widest(&upright_ticks(axis, height)) + 2.0 * TICK + NAME + 8.0;
        let right = legend.bar.as_ref().map_or(16.0, |bar| 2.0 * BAR + beside(bar));
        let area = Area::new([MARGIN + beside(&y), WIDTH - MARGIN - right], [HEAD, HEAD + height]);
        Frame { area, x, y, legend }
    }

    pub fn x(&self, value: f64) -> f64 {
        self.area.left + self.area.width() * self.x.fraction(value).clamp(0.0, 1.0)
    }

    pub fn y(&self, value: f64) -> f64 {
        self.area.bottom - self.area.height() * self.y.fraction(value).clamp(0.0, 1.0)
    }

    /// The part of the picture between two values of x and two of y.
    pub fn between(&self, xs: [f64; 2], ys: [f64; 2]) -> Area {
        Area::new(xs.map(|x| self.x(x)), ys.map(|y| self.y(y)))
    }

    pub fn x_ends(&self) -> [f64; 2] {
        self.x.ends
    }

    /// Faint lines, to go behind the data.
    pub fn rule(&self, scene: &mut Scene) {
        for (value, _) in upright_ticks(&self.y, self.area.height()) {
            scene.horizontal([self.area.left, self.area.right], self.y(value), GRID);
        }
    }

    /// Everything that goes in front of the data.
    pub fn finish(self, scene: &mut Scene) {
        let Area { left, right, bottom, .. } = self.area;
        scene.outline(self.area);
        let (title, size) = font::fitted(&scene.title, TITLE, WIDTH - MARGIN - left);
        scene.write(&title, [left, 27.0], size, Anchor::Start);
        self.write_legend(scene);

        let fits = |ticks: &Vec<_>| (widest(ticks) + 16.0) * ticks.len() as f64 <= right - left;
        let ticks = (2..=12).rev().map(|most| self.x.ticks(most)).find(fits);
        for (value, label) in ticks.unwrap_or_else(|| self.x.ticks(1)) {
            let half = font::width(&label, SMALL) / 2.0 + 2.0;
            scene.vertical(self.x(value), [bottom, bottom + TICK], INK);
            let at = [self.x(value).max(half).min(WIDTH - half), bottom + 18.0];
            scene.write(&label, at, SMALL, Anchor::Middle);
        }
        let (name, size) = font::fitted(&self.x.name, NAME, right - left);
        scene.write(&name, [(left + right) / 2.0, bottom + 39.0], size, Anchor::Middle);
        self.upright(scene, &self.y, left, Anchor::End);

        if let Some(bar) = &self.legend.bar {
            let area = Area { left: right + BAR, right: right + 2.0 * BAR, ..self.area };
            let cells = (0..128).rev().map(|step| ramp(f64::from(step) / 127.0)).collect();
            scene.shapes.push(Shape::Raster(area, Raster { columns: 1, cells }));
            scene.outline(area);
            self.upright(scene, bar, area.right, Anchor::Start);
        }
    }

    /// The ticks and the name of an axis that runs up the line `x`, with labels anchored by it.
    fn upright(&self, scene: &mut Scene, axis: &Axis, x: f64, anchor: Anchor) {
        let (outward, name_at) = match anchor {
            Anchor::End => (-TICK, MARGIN + 0.8 * NAME),
            _ => (TICK, WIDTH - MARGIN - 0.2 * NAME),
        };
        let height = self.area.height();
        for (value, label) in upright_ticks(axis, height) {
            let y = self.area.bottom - height * axis.fraction(value);
            scene.horizontal([x, x + outward], y, INK);
            scene.write(&label, [x + 1.8 * outward, y + 0.36 * SMALL], SMALL, anchor);
        }
        let (name, size) = font::fitted(&axis.name, NAME, height);
        scene.write(&name, [name_at, self.area.top + height / 2.0], size, Anchor::Upward);
    }

    fn write_legend(&self, scene: &mut Scene) {
        let room = |entry: &Entry, size: f64| {
            font::width(&entry.words, size) + size * if entry.colour.is_some() { 2.8 } else { 1.5 }
        };
        let whole: f64 = self.legend.entries.iter().map(|entry| room(entry, SMALL)).sum();
        let size = SMALL.min(SMALL * (WIDTH - self.area.left) / whole);
        let (mut x, y) = (self.area.left, HEAD - 11.0);
        for entry in &self.legend.entries {
            let mut at = x;
            if let Some(colour) = entry.colour {
                scene.fill(Area::new([x, x + 0.85 * size], [y - 0.8 * size, y + 0.5]), colour);
                at += 1.3 * size;
            }
            scene.write(&entry.words, [at, y], size, Anchor::Start);
            x += room(entry, size);
        }
    }
}

fn upright_ticks(axis: &Axis, height: f64) -> Vec<(f64, String)> {
    let ticks = axis.ticks(((height / 36.0) as usize).clamp(3, 12)).into_iter();
    let cut = |label: String| {
        if axis.labels.is_some() { font::fitted(&label, SMALL, 90.0).0 } else { label }
    };
    ticks.map(|(value, label)| (value, cut(label))).collect()
}

fn widest(ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|tick| font::width(&tick.1, SMALL)).fold(0.0, f64::max)
}
