//! Drawing the chart that a plan asks for. Dots and bars are here, and cells in `map`.

use super::axis::{Axis, Scale};
use super::canvas::{Canvas, MOST_CELLS, MOST_DOTS, covering};
use super::font;
use super::frame::{Frame, Legend};
use super::gather::Cloud;
use super::period::Period;
use super::picture::{Kind, Plan};
use super::plan::{Request, only_varying_key};
use super::scene::{Scene, Shape, USUAL_PIXELS};
use super::shading::{Painted, Shading};
use crate::analysis::{Glossary, Selection};
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::text::show::{grouped, printable};

/// A histogram of fractions has this many.
const FRACTIONAL_BARS: usize = 80;

/// The picture of the rows selected.
pub fn draw(
    selection: &Selection,
    request: &Request,
    glossary: &Glossary,
    run: &Run,
) -> Result<Scene> {
    let data = selection.data();
    let along = only_varying_key(selection, run)?;
    let plan = Plan::new(data, along, request, glossary)?;
    let is_sequence = plan.is_sequence(data, along);
    let cloud = Cloud::measure(selection, &plan, run)?;
    let pixels = request.pixels.unwrap_or(USUAL_PIXELS);
    let scene = Scene { title: printable(&request.title), pixels, shapes: Vec::new() };
    let mut canvas = Canvas { data, request, plan: &plan, is_sequence, cloud: &cloud, scene };
    let frame = match plan.kind {
        Kind::Points if cloud.count <= MOST_DOTS => canvas.dots(run)?,
        Kind::Points | Kind::Density | Kind::Heat => canvas.cells()?,
        Kind::Histogram => canvas.histogram()?,
    };
    frame.finish(&mut canvas.scene);
    Ok(canvas.scene)
}

impl Scene {
    /// A character that a PNG or a PDF of it cannot show.
    pub fn lacking_letter(&self) -> Option<char> {
        self.shapes.iter().find_map(|shape| match shape {
            Shape::Label(label) => font::lacking(&label.text),
            _ => None,
        })
    }
}

impl Canvas<'_> {
    fn dots(&mut self, run: &Run) -> Result<Frame> {
        let (mut points, axes) = (self.cloud.points()?, &self.cloud.axes);
        let (shading, shaded) = match axes.get(2) {
            Some(axis) => (Shading::of(axis, Painted::Dot), 2),
            None => (Shading::by_outcome(&axes[1]), 1),
        };
        let period = match self.proved_period() {
            None if self.is_sequence => Period::observed(&points, [&axes[0], &axes[1]], run)?,
            proved => proved,
        };
        let mut legend = Legend::default();
        shading.explain(&mut legend, Painted::Dot);
        let frame =
            self.frame([0, 1].map(|k| axes[k].clone().padded()), legend, period.as_ref(), None)?;
        frame.rule(&mut self.scene);
        if let Some(period) = &period {
            self.mark(&frame, period);
        }
        let radius = (50.0 / (points.len() as f64).sqrt()).clamp(0.8, 4.0);
        // P-positions go on top.
        points.sort_by_key(|(_, values)| Some(values[shaded]) == shading.losing());
        self.scene.shapes.extend(points.into_iter().map(|(_, values)| {
            let (colour, mark) = shading.style(values[shaded]);
            Shape::Dot { at: [frame.x(values[0]), frame.y(values[1])], radius, mark, colour }
        }));
        Ok(frame)
    }

    fn histogram(&mut self) -> Result<Frame> {
        let axes = &self.cloud.axes;
        if axes[1].labels.is_some() {
            bad_input!("a histogram adds up --y, so it must be a number");
        }
        let bins =
            axes[0].bins(if axes[0].is_fractional { FRACTIONAL_BARS } else { MOST_CELLS[0] });
        let bars = self.cloud.bars(&bins)?;
        let [low, high] = [f64::min, f64::max].map(|pick| bars.iter().copied().fold(0.0, pick));
        let scale = Scale::new(axes[1].is_log(), low);
        let mut y = Axis { ends: [low, high.max(1.0)], scale, ..axes[1].clone() }.padded();
        y.ends[0] = low;
        let is_single = bins.width == 1.0 && axes[0].has_even_steps();
        let shading = if is_single { Shading::by_outcome(&axes[0]) } else { Shading::Plain };
        let width = (!is_single && axes[0].has_even_steps()).then(|| grouped(bins.width as u128));
        let remark = width.map(|width| format!("{width} values to a bar"));
        let mut legend = Legend::default();
        shading.explain(&mut legend, Painted::Cell);
        let frame = self.frame([covering(&axes[0], &bins), y], legend, None, remark)?;
        frame.rule(&mut self.scene);
        for (bin, &height) in bars.iter().enumerate().filter(|(_, height)| **height != 0.0) {
            let mut area = frame.between([bins.edge(bin), bins.edge(bin + 1)], [0.0, height]);
            let gap = if area.width() > 5.0 { 0.08 * area.width() } else { 0.0 };
            (area.left, area.right) = (area.left + gap, area.right - gap);
            self.scene.fill(area, shading.colour(bins.edge(bin) + 0.5));
        }
        Ok(frame)
    }
}
