//! The value of any one position, and of all that it needs.
//!
//! G(p) = mex { xor of the values of an option's parts }. A position whose options are not all
//! known waits on a stack while some are solved, the farthest from it first, and is then listed
//! again. Each wait is for four times as many as the last, so the stack is short and listings few. If only a
//! few are unknown and values are small, it waits for them all, and is told their values.
//!
//! Values are kept in a grid, where compiled code reads them. Those outside it go in a hash table,
//! and the grid grows to take them in once that has cost as much as growing would.

use std::ops::Range;

use super::marks::{Known, Lister, Marks};
use super::outside::Outside;
use crate::engine::{Convention, cycle};
use crate::error::{Result, refuse};
use crate::games::rule::grid::{BEGUN, Bounds, EXCLUDED, Grid, UNKNOWN, is_value};
use crate::games::rule::language::{Point, Program};
use crate::games::rule::methods::Methods;
use crate::run::{Run, Stage};
use crate::text::show::grouped;

/// Endless play without a cycle must keep raising the position. The solver gives up once this many
/// rising moves, beyond the box that was asked for, are waiting to be solved.
const MOST_RISES: usize = 2_000_000;
/// A look-up outside the grid costs about as much as this many new cells.
const CELLS_PER_LOOKUP: u64 = 16;
/// A grid of more cells than this grows only as far as play fills a good share of it.
const LARGEST_SPARSE: usize = 1 << 24;
const CELLS_PER_POINT: usize = 16;
/// Fewer look-ups do not justify growing the grid and recompiling.
const FEWEST_LOOKUPS: u64 = 1 << 13;

/// What is done with each batch of solved rows.
pub type Emit<'e> = &'e mut (dyn FnMut(&Solver, Range<usize>) -> Result<()> + Send);

pub struct Solver<'a> {
    pub program: &'a Program,
    /// Misère play is only for rules that never split.
    pub convention: Convention,
    pub methods: Methods,
    pub run: &'a Run,
    pub known: Known,
    pub lister: Lister<'a>,
    pub marks: Marks,
    /// Where it reports `solved` as progress.
    pub stage: Stage,
    /// How many positions [`Solver::solve`] has solved.
    solved: u64,
    /// Whether `solved` includes positions beyond `asked`.
    pub counts_all: bool,
    /// Whether a move has been met that does not lead to an earlier point.
    has_risen: bool,
    /// Moves within this box are no sign of endless play.
    asked: Point,
    /// The count of look-ups outside the grid at which to consider growing it.
    pub grow_at: u64,
    /// How many more unsolved options it may meet.
    pub patience: usize,
    /// Memory that the job uses outside the solver.
    pub other_bytes: f64,
}

/// A position on the stack.
#[derive(Clone, Copy)]
struct Waiting {
    point: Point,
    /// How often it has been listed. After the first, those above it on the stack follow from it.
    listings: u32,
    /// The unsolved rising moves of the positions that lead to it.
    rises: usize,
    /// The place on the stack of the position that it is an option of.
    parent: usize,
    /// The values of its options so far, if it need not be listed again.
    seen: Option<u64>,
}

impl<'a> Solver<'a> {
    /// A solver with a grid for `bounds`, to be asked about positions up to `asked`.
    pub fn new(
        program: &'a Program,
        convention: Convention,
        bounds: Bounds,
        asked: Point,
        methods: Methods,
        run: &'a Run,
    ) -> Result<Self> {
        let known = Known { grid: Grid::new(bounds, 64)?, outside: Outside::new(program.arity())? };
        let all = (0..program.statements.len()).collect();
        let lister = Lister::new(program, all, convention, methods.compiled, run);
        let (marks, stage) = (Marks::default(), Stage::default());
        Ok(Solver {
            program,
            convention,
            methods,
            run,
            known,
            lister,
            marks,
            stage,
            solved: 0,
            counts_all: false,
            has_risen: false,
            asked,
            grow_at: FEWEST_LOOKUPS,
            patience: usize::MAX,
            other_bytes: 0.0,
        })
    }

    /// Stores a value or a marker.
    #[inline]
    pub fn set(&mut self, point: &Point, cell: u32) -> Result<()> {
        if is_value(cell) && cell >= self.known.grid.limit() {
            self.allow(cell)?;
        }
        let bounds = self.known.grid.bounds();
        if bounds.contains(point) {
            self.known.grid.set(bounds.index(point), cell);
            return Ok(());
        }
        let (program, run, held) = (self.program, self.run, self.bytes());
        self.known.outside.set(point, cell, |more| {
            run.reserve(held + more, format_args!("play as far as {}", program.named(point)))
        })
    }

    /// Makes room for a value.
    #[cold]
    pub fn allow(&mut self, value: u32) -> Result<()> {
        if value >= 1 << 30 {
            refuse!("values go up to 2^30");
        }
        self.known.grid.allow(value);
        self.run.reserve(self.bytes(), format_args!("a table with the value {}", grouped(value)))
    }

    pub fn bytes(&self) -> f64 {
        let Known { grid, outside } = &self.known;
        let stamps = 4 * self.run.threads * grid.limit() as usize;
        (4 * grid.bounds().volume() + stamps) as f64 + outside.bytes() + self.other_bytes
    }

    /// The value of `root`, or [`EXCLUDED`]; or [`UNKNOWN`] if patience runs out, after which the
    /// solver must not be used.
    pub fn solve(&mut self, root: &Point) -> Result<u32> {
        let mut stack =
            vec![Waiting { point: *root, listings: 0, rises: 0, parent: 0, seen: None }];
        while let Some(&Waiting { point, listings, parent, seen, .. }) = stack.last() {
            let mut cell = if listings == 0 { self.known.get(&point) } else { UNKNOWN };
            if cell == UNKNOWN {
                cell = seen.map_or_else(|| self.list(&point), |seen| Ok(seen.trailing_ones()))?;
                if cell != BEGUN {
                    self.set(&point, cell)?;
                    self.solved += u64::from(self.counts_all || !is_beyond(&point, &self.asked));
                    self.stage.set(self.solved);
                }
            }
            if cell == BEGUN {
                let Some(patience) = self.patience.checked_sub(self.marks.open.len()) else {
                    return Ok(UNKNOWN);
                };
                self.patience = patience;
                self.wait_for_options(&mut stack)?;
                let bytes = self.bytes() + (2 * size_of_val(&stack[..])) as f64;
                if bytes > self.run.memory as f64 {
                    self.run.reserve(bytes, format!("play from {}", self.program.named(root)))?;
                }
            } else {
                stack[parent].seen =
                    stack[parent].seen.and_then(|seen| Some(seen | 1_u64.checked_shl(cell)?));
                stack.pop();
            }
            if self.is_due_to_grow() {
                self.grow()?;
            }
        }
        Ok(self.known.get(root))
    }

    /// The cell of a point, or [`BEGUN`] if some of its options are open.
    fn list(&mut self, point: &Point) -> Result<u32> {
        self.run.check()?;
        Ok(match self.lister.mark(point, &self.known, &mut self.marks)? {
            false => EXCLUDED,
            true if self.marks.open.is_empty() => self.marks.value(self.convention),
            true => BEGUN,
        })
    }

    /// Puts some unsolved parts of the open options on the stack, above their position.
    fn wait_for_options(&mut self, stack: &mut Vec<Waiting>) -> Result<()> {
        let top = stack.len() - 1;
        let Waiting { point: from, listings, mut rises, .. } = stack[top];
        let seen = self.marks.as_word(self.known.grid.limit());
        (stack[top].listings, stack[top].seen) = (listings + 1, seen);
        // A cycle has a move that does not fall. Until one is met, no position needs marking.
        if !self.has_risen && self.marks.open.iter().any(|part| *part >= from) {
            self.has_risen = true;
            stack
                .iter()
                .filter(|it| it.listings > 0)
                .try_for_each(|it| self.set(&it.point, BEGUN))?;
        } else if self.has_risen {
            self.set(&from, BEGUN)?;
        }
        let open = &mut self.marks.open;
        if seen.is_none() {
            open.retain(|part| !is_value(self.known.get(part)));
        }
        open.sort_unstable();
        open.dedup();
        if let Some(again) =
            open.iter().find(|&part| self.has_risen && self.known.get(part) == BEGUN)
        {
            let path = stack.iter().filter(|it| it.listings > 0).map(|it| &it.point);
            let points = path.skip_while(|&point| point != again).collect();
            return Err(cycle::error(points, false, |point| self.program.written(point)));
        }
        let (lower, higher) = open.split_at(open.partition_point(|part| *part < from));
        rises += higher.iter().filter(|part| is_beyond(part, &self.asked)).count();
        let most = if seen.is_some() { usize::MAX } else { 4_usize.saturating_pow(listings) };
        let lower = &lower[..lower.len().min(most)];
        let higher = &higher[higher.len().saturating_sub(most - lower.len())..];
        for &point in higher.iter().chain(lower.iter().rev()) {
            stack.push(Waiting { point, listings: 0, rises, parent: top, seen: None });
        }
        if rises > MOST_RISES {
            refuse!(
                "play from {} seems never to end: with over {} rising moves unsolved, it is at {}",
                self.program.named(&stack[0].point),
                grouped(MOST_RISES as u64),
                self.program.named(&from)
            );
        }
        Ok(())
    }

    #[inline]
    pub fn is_due_to_grow(&self) -> bool {
        self.marks.outside.0 >= self.grow_at
    }

    /// At least doubles each side of the grid that play has gone beyond, if that pays and fits.
    fn grow(&mut self) -> Result<()> {
        let ((lookups, largest), old) = (self.marks.outside, *self.known.grid.bounds());
        let side = |(&most, largest): (&u64, u64)| {
            if largest > most { largest.max(2 * most) } else { most }
        };
        let sides: Vec<u64> = old.max().iter().zip(largest).map(side).collect();
        let Some(bounds) = Bounds::new(&sides).filter(|new| {
            new.volume() as u64 <= CELLS_PER_LOOKUP * lookups
                && new.volume()
                    <= LARGEST_SPARSE
                        .max(CELLS_PER_POINT * (old.volume() + self.known.outside.len()))
                && self.bytes() + 4.0 * new.volume() as f64 <= self.run.memory as f64 / 2.0
        }) else {
            self.grow_at = lookups + lookups / 4;
            return Ok(());
        };
        let (grid, mut point) = (Grid::new(bounds, self.known.grid.limit())?, Point::default());
        for index in 0..old.volume() {
            grid.set(bounds.index(&point), self.known.grid.get(index));
            old.step(&mut point);
        }
        self.lister.fit(&grid);
        let known = Known { grid, outside: Outside::new(self.program.arity())? };
        let outside = std::mem::replace(&mut self.known, known).outside;
        outside.cells().try_for_each(|(point, cell)| self.set(&point, cell))?;
        (self.marks.outside, self.grow_at) = (Default::default(), FEWEST_LOOKUPS);
        Ok(())
    }
}

fn is_beyond(point: &Point, most: &Point) -> bool {
    point.iter().zip(most).any(|(number, most)| number > most)
}
