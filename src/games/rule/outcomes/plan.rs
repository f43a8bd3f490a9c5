//! Choosing how each move is taken, and how the box is shared among threads.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::candidate::Candidates;
use super::cone::Cone;
use super::history::History;
use super::layout::Layout;
use super::segment::Segment;
use super::sieve::Sieve;
use crate::engine::Convention;
use crate::error::Result;
use crate::formula::Steps;
use crate::games::rule::bands::Band;
use crate::games::rule::compile::{Compiled, Task};
use crate::games::rule::grid::Bounds;
use crate::games::rule::language::{Point, Program};
use crate::games::rule::methods::Methods;
use crate::games::rule::shapes::{Condition, Moves, RowCondition, Shape, merged, sides};
use crate::run::Run;
use crate::run::simd::BLOCK_BITS;

/// A segment of a fixed length up to this is faster as offsets.
const LONGEST_UNROLLED: u64 = 256;
/// A band is at least this many times as wide as its border, or more if it is cut from the rows.
const LEAST_SHARE: u64 = 4;
const LEAST_SHARE_OF_ROW: u64 = 32;
/// The fewest batches for each band.
const FEWEST_BATCHES: u64 = 32;
/// Listed moves cost more in the later bands, so each thread gets several, and those may be narrow.
const LISTED_BANDS: u64 = 4;
/// How many positions, and how many steps at each, show whether listed moves raise a number.
const SAMPLED: usize = 61;
const SAMPLED_STEPS: usize = 1000;

pub struct Plan<'a> {
    program: &'a Program,
    convention: Convention,
    methods: Methods,
    layout: Layout,
    pub cones: Vec<Shape>,
    segments: Vec<Shape>,
    pub listed: Vec<usize>,
    /// `where`, if it is one condition; and whether it may fail.
    admitted: Option<RowCondition>,
    may_fail: bool,
    run: &'a Run,
}

impl<'a> Plan<'a> {
    pub fn new(
        program: &'a Program,
        convention: Convention,
        layout: Layout,
        methods: Methods,
        run: &'a Run,
    ) -> Self {
        let (max, corner) = (layout.bounds.max(), layout.bounds.corner());
        let (shapes, listed) =
            Moves::new(program, max, run).chosen(|_, _| methods.shaped != Some(false));
        let unrolled = |shape: Shape| shape.unrolled(corner, LONGEST_UNROLLED).unwrap_or(shape);
        let shapes = merged(shapes.into_iter().map(unrolled).collect());
        let (segments, cones) = shapes.into_iter().partition(Shape::is_segment);
        let may_fail = program.conditions.iter().any(|it| it.bounds(&sides(max)).is_none());
        let admitted = Condition::any_of(&program.conditions, max).filter(|all| all.len() == 1);
        let admitted = admitted.map(|all| all[0].along(layout.axis));
        Plan {
            program,
            convention,
            methods,
            layout,
            cones,
            segments,
            listed,
            admitted,
            may_fail,
            run,
        }
    }

    fn has_cones_alone(&self) -> bool {
        self.segments.is_empty() && self.listed.is_empty()
    }

    fn tests_where(&self) -> bool {
        !self.may_fail && self.admitted.as_ref().is_none_or(|it| !it.rest.is_always())
    }

    fn has_lazy_guard(&self) -> bool {
        let mut guards = self.cones.iter().flat_map(|shape| &shape.guards);
        guards.any(|guard| !guard.along(self.layout.axis).rest.is_always())
    }

    /// Whether it is misère play, and the cones show which positions have no move.
    fn finds_final(&self) -> bool {
        self.convention.is_misere()
            && self.has_cones_alone()
            && !self.has_lazy_guard()
            && self.cones.iter().all(|shape| shape.filter.is_always())
            && self.admitted.as_ref().is_some_and(RowCondition::is_always)
    }

    fn tests_moves(&self) -> bool {
        self.convention.is_misere() && !self.finds_final()
    }

    /// As many bands as pay.
    pub fn bands(&self) -> Vec<Band> {
        let Plan { layout, methods, .. } = self;
        let max = layout.bounds.corner();
        let may_cut_rows = !self.may_fail && !self.has_lazy_guard();
        let most = self.run.threads as u64 * if self.listed.is_empty() { 1 } else { LISTED_BANDS };
        let cut = |place: usize| {
            let steps = self.cones.iter().flat_map(|it| it.offsets.iter().chain(&it.directions));
            let grain = if place == layout.axis { BLOCK_BITS as u64 } else { 1 };
            let share = match place == layout.axis {
                _ if !self.has_cones_alone() => 1,
                true => LEAST_SHARE_OF_ROW,
                false => LEAST_SHARE,
            };
            let border = steps.map(|step| step[place]).fold(1, u64::max).next_multiple_of(grain);
            let (side, batches) =
                (max[place] + 1, layout.points_from(0) / layout.points_from(place));
            let count = match methods.shared {
                Some(true) => side / (border + grain),
                _ => (side / (share * border)).min(batches / FEWEST_BATCHES),
            };
            Band::cut(place, side, border, grain, count.clamp(1, most))
        };
        let places = 1..layout.axis + usize::from(may_cut_rows);
        let may_share = self.run.threads > 1 && methods.shared != Some(false);
        let choices =
            places.rev().filter(|&place| may_share && !self.seems_to_raise(place)).map(cut);
        let best = choices.filter(|bands| bands.len() > 1).max_by_key(Vec::len);
        best.unwrap_or_else(|| Band::cut(0, max[0] + 1, 0, 1, 1))
    }

    /// Whether a sample shows a listed move that raises the number at `place`. One that the sample misses
    /// only makes its band stop, and leave the box to the solver of values.
    fn seems_to_raise(&self, place: usize) -> bool {
        let (program, bounds) = (self.program, self.layout.bounds);
        let points = (0..bounds.volume()).rev().step_by(bounds.volume().div_ceil(SAMPLED));
        points.map(|index| bounds.point(index)).any(|point| {
            self.listed.iter().any(|&index| {
                let (mut left, mut raises) = (SAMPLED_STEPS, false);
                let mut goes_on = |parts: &[Point]| {
                    (left, raises) = (left - 1, parts.iter().any(|it| it[place] > point[place]));
                    left > 0 && !raises
                };
                let statement = [&program.statements[index]];
                let listed = program.for_each_option(
                    statement,
                    &point,
                    &mut Steps::new(self.run),
                    &mut goes_on,
                );
                listed.is_err() || raises
            })
        })
    }

    /// The memory that the sieves of these bands take at the start.
    pub fn bytes(&self, bands: &[Band]) -> f64 {
        let of_band = |band| {
            let (layout, strides) = self.layout.of_band(band);
            let lines = self.segments.iter().map(|shape| Segment::least_bytes(shape, &layout));
            Cone::bytes(&self.cones, &layout, &strides) + lines.sum::<f64>()
        };
        8.0 * self.words_of_box() as f64 + bands.iter().map(of_band).sum::<f64>()
    }

    fn words_of_box(&self) -> usize {
        if self.listed.is_empty() { 0 } else { self.layout.bounds.volume().div_ceil(64) }
    }

    pub fn sieves(&self, bands: Vec<Band>) -> Result<Vec<Sieve<'a>>> {
        let lost = Arc::new(Vec::from_iter((0..self.words_of_box()).map(|_| AtomicU64::new(0))));
        let all = Vec::from_iter(0..self.program.statements.len());
        let compile = || Compiled::new(self.program, &all, self.convention, Task::Any);
        let any_move =
            (self.methods.compiled && self.tests_moves()).then(compile).flatten().map(Arc::new);
        bands.into_iter().map(|band| self.sieve(band, lost.clone(), any_move.clone())).collect()
    }

    fn sieve(
        &self,
        band: Band,
        lost: Arc<Vec<AtomicU64>>,
        any_move: Option<Arc<Compiled>>,
    ) -> Result<Sieve<'a>> {
        let Plan { program, convention, ref listed, run, .. } = *self;
        let (layout, strides) = self.layout.of_band(&band);
        let cones = self
            .cones
            .iter()
            .map(|shape| Cone::new(shape, &layout, &strides, band.place == layout.axis));
        let cones: Vec<Cone> = cones.collect::<Result<_>>()?;
        let mut solved = layout.bounds.max().to_vec();
        solved[band.place] = band.own.end - 1;
        let solved = Bounds::within_limit(&solved)?;
        let compile =
            || Compiled::new(program, listed, convention, Task::Probe(solved, layout.strides));
        let candidates = Candidates {
            program,
            convention,
            layout,
            tests_where: self.tests_where(),
            tests_moves: self.tests_moves(),
            any_move,
            segments: self.segments.iter().map(|it| Segment::new(it.clone(), &layout)).collect(),
            compiled: (self.methods.compiled && !listed.is_empty()).then(compile).flatten(),
            listed: listed.clone(),
            lost,
            solved,
            run,
        };
        let mut start = Point::default();
        start[band.place] = band.span().start;
        Ok(Sieve {
            layout,
            band,
            history: History::new(cones.iter().map(Cone::reach).max().unwrap_or(0))?,
            cones,
            admitted: self
                .admitted
                .clone()
                .unwrap_or_else(|| Condition::default().along(layout.axis)),
            may_fail: self.may_fail,
            finds_final: self.finds_final(),
            candidates,
            start,
            wins: vec![0; layout.words],
            lost: vec![0; layout.words],
        })
    }
}
