//! Solving a whole box, in the order of its rows.
//!
//! Most rules lead only to earlier rows, so each position is listed once, and moves that have a shape
//! are not listed at all. Where positions are costly, threads `share` them. A heap game is handed over.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::banded;
use super::marks::Lister;
use super::mirror::Mirror;
use super::share;
use super::solver::{Emit, Solver};
use super::stretch::{Stop, Stretch};
use super::summaries::Summaries;
use super::summary::Summary;
use crate::error::Result;
use crate::games::heap::Rules;
use crate::games::rule::grid::{Bounds, EXCLUDED, UNKNOWN, is_value};
use crate::games::rule::language::{Point, point_of};
use crate::games::rule::pace::Stopwatch;
use crate::games::rule::shapes::{Moves, Shape, heap_game};
use crate::run::Race;

/// A batch of rows takes about this many seconds, or has this many rows.
const BATCH_SECONDS: f64 = 0.05;
const LARGEST_BATCH: usize = 1 << 16;
/// Rows that take fewer seconds than this are not worth trying to share.
const CHEAPEST_SHARED: f64 = 1e-6;
/// A shared batch always has this many seconds before it is given up.
const LEAST_PATIENCE: f64 = 0.2;
/// Loops with no more turns than this are as quick to list, in a box that is worth compiling them for.
const FEWEST_TURNS: f64 = 8.0;
const LEAST_COMPILED: usize = 1 << 16;

/// Solves every row of `bounds`, which lies within the solver's grid.
pub fn fill(solver: &mut Solver, bounds: Bounds, emit: Emit) -> Result<()> {
    let Solver { program, methods, run, .. } = *solver;
    let moves = Moves::new(program, bounds.max(), run);
    if let (&[most], None) = (bounds.max(), methods.shaped)
        && let Some((rules, first)) = heap_game(program, &moves, most)
        && solve_small_heaps(solver, first)?
    {
        return as_heap_game(solver, &rules, first == 0, bounds.volume(), emit);
    }
    if methods.shaped != Some(false)
        && !moves.all_have_shapes()
        && 4.0 * bounds.volume() as f64 <= (run.memory as f64 - solver.bytes()) / 2.0
        && let Some(mirror) = Mirror::new(program, &bounds, run)
    {
        return in_mirror(solver, &mirror, bounds, emit);
    }
    by_moves(solver, &moves, bounds, emit)
}

fn by_moves(solver: &mut Solver, moves: &Moves, bounds: Bounds, emit: Emit) -> Result<()> {
    let Solver { program, methods, run, .. } = *solver;
    // Where each move lowers a number and raises none, no value exceeds the sum of the bounds. A set
    // may round that up to a power of two.
    let limit = 2.0 * bounds.max().iter().map(|&most| most as f64).sum::<f64>();
    let mut spare = (run.memory as f64 - solver.bytes()) / 2.0;
    let is_small =
        (bounds.volume() as f64) < LEAST_COMPILED as f64 / program.statements.len() as f64;
    let (shapes, listed) = moves.chosen(|shapes, turns| {
        let bytes: f64 = shapes.iter().map(|shape| Summary::bytes(shape, &bounds, limit)).sum();
        let steps =
            |shape: &Shape| if shape.directions.is_empty() { shape.offsets.len() } else { 0 };
        let is_faster =
            turns > FEWEST_TURNS.max(2.0 * shapes.iter().map(steps).sum::<usize>() as f64);
        let is_wanted = methods.shaped.unwrap_or(is_faster || is_small) && bytes <= spare;
        spare -= if is_wanted { bytes } else { 0.0 };
        is_wanted
    });
    let may_share = listed.is_empty() && methods.shared != Some(false);
    let is_needed = !shapes.is_empty() && (!listed.is_empty() || !program.conditions.is_empty());
    let others =
        is_needed.then(|| Lister::new(program, listed, solver.convention, methods.compiled, run));
    match banded::bands(&shapes, &bounds, run.threads, methods.shared.is_some())
        .filter(|_| may_share)
    {
        Some(bands) => banded::fill(solver, &shapes, bands, bounds, others.as_ref(), emit),
        None => Fill { solver, bounds, summaries: Summaries::new(&shapes, bounds, bounds), others }
            .run(emit),
    }
}

fn in_mirror(solver: &mut Solver, mirror: &Mirror, bounds: Bounds, emit: Emit) -> Result<()> {
    let Solver { convention, methods, run, .. } = *solver;
    let mut image =
        Solver::new(&mirror.program, convention, bounds, *bounds.corner(), methods, run)?;
    by_moves(&mut image, &mirror.moves, bounds, &mut |_, rows| {
        solver.stage.set(rows.end as u64);
        Ok(())
    })?;
    let mut point = Point::default();
    for start in (0..bounds.volume()).step_by(LARGEST_BATCH) {
        let rows = start..bounds.volume().min(start + LARGEST_BATCH);
        for _ in rows.clone() {
            solver.set(&point, image.known.get(&mirror.image(point)))?;
            bounds.step(&mut point);
        }
        emit(solver, rows)?;
    }
    Ok(())
}

/// Solves the heaps below `end`. Returns whether a heap game can carry on from them, for which the
/// empty heap must count for nothing.
fn solve_small_heaps(solver: &mut Solver, end: u64) -> Result<bool> {
    for heap in 0..end {
        solver.solve(&point_of(&[heap], 1))?;
    }
    Ok(end == 0 || solver.known.grid.get(0) == 0)
}

/// Unless the small heaps follow these `rules` too, their theorems of periods do not apply.
fn as_heap_game(
    solver: &mut Solver,
    rules: &Rules,
    may_prove: bool,
    end: usize,
    emit: Emit,
) -> Result<()> {
    let known = (0..end).map(|heap| solver.known.grid.get(heap)).take_while(|&cell| is_value(cell));
    let (known, mut done) = (known.collect::<Vec<_>>(), 0);
    rules.values_after(known, may_prove, end, solver.convention, solver.run, &mut |values| {
        solver.allow(values.iter().copied().max().unwrap_or(0))?;
        (done..).zip(values).for_each(|(heap, &value)| solver.known.grid.set(heap, value));
        done += values.len();
        emit(solver, done - values.len()..done)
    })
}

struct Fill<'s, 'a> {
    solver: &'s mut Solver<'a>,
    bounds: Bounds,
    summaries: Summaries,
    /// Lists the other moves and tests `where`, if there are shapes and any of that is left to do.
    others: Option<Lister<'a>>,
}

impl Fill<'_, '_> {
    fn run(mut self, emit: Emit) -> Result<()> {
        let Solver { program, run, .. } = *self.solver;
        let (mut done, mut batch, threads) = (0, 16, run.threads);
        let has_lists = self.summaries.is_empty() || self.others.is_some();
        let (mut race, mut stopwatch, mut alone) = (Race::new(2), Stopwatch::start(), 0.0);
        let may_share = has_lists && threads > 1;
        while done < self.bounds.volume() {
            let (rows, began) = (done..self.bounds.volume().min(done + batch), Instant::now());
            let forced = self.solver.methods.shared;
            let mut solve =
                |is_shared| self.solve(rows.clone(), is_shared, alone).map(|()| is_shared);
            // Threads that wait on each other can be slower than one, above all on a busy machine.
            let was_shared = match forced {
                None if may_share && alone >= CHEAPEST_SHARED => {
                    race.step(|way| (solve(way == 1), rows.len()))
                }
                _ => solve(may_share && forced == Some(true)),
            }?;
            let each = began.elapsed().as_secs_f64() / rows.len() as f64;
            alone = if was_shared { each * threads as f64 } else { each };
            done = rows.end;
            // Batches grow slowly, so that the race compares like with like.
            batch =
                ((BATCH_SECONDS / each) as usize).min(done / 8).clamp(4 * threads, LARGEST_BATCH);
            if has_lists {
                let listed = &self.others.as_ref().unwrap_or(&self.solver.lister).statements;
                stopwatch.check(
                    program,
                    listed,
                    &[rows.start, done - 1].map(|it| self.bounds.point(it)),
                    run,
                );
            }
            emit(self.solver, rows)?;
        }
        Ok(())
    }

    /// Each of the rows should take about `alone` seconds on one thread.
    fn solve(&mut self, mut rows: Range<usize>, is_shared: bool, alone: f64) -> Result<()> {
        if is_shared {
            let patience =
                Duration::from_secs_f64(LEAST_PATIENCE.max(2.0 * alone * rows.len() as f64));
            rows.start = self.on_all_threads(rows.clone(), Instant::now() + patience)?;
        }
        if self.summaries.is_empty() { self.one_by_one(rows) } else { self.by_shapes(rows) }
    }

    /// Returns the first row that is still unsolved.
    fn on_all_threads(&mut self, rows: Range<usize>, deadline: Instant) -> Result<usize> {
        self.fit_to_grid()?;
        let lister = self.others.as_ref().unwrap_or(&self.solver.lister);
        let mut first_left = rows.end;
        for stop in
            share::solve(self.solver, lister, &mut self.summaries, &self.bounds, rows, deadline)
        {
            first_left = first_left.min(stop.first_left);
            if let Some((point, value)) = stop.large_value {
                self.solver.set(&point, value)?;
            }
        }
        Ok(first_left)
    }

    fn one_by_one(&mut self, rows: Range<usize>) -> Result<()> {
        let (solver, mut point) =
            (&mut *self.solver, self.bounds.point(rows.start % self.bounds.volume()));
        for _ in rows {
            let index = solver.known.grid.bounds().index(&point);
            if solver.known.grid.get(index) == UNKNOWN {
                solver.run.check()?;
                let Solver { lister, known, marks, convention, .. } = solver;
                let is_position = lister.mark(&point, known, marks)?;
                let cell = if is_position { marks.value(*convention) } else { EXCLUDED };
                if marks.open.is_empty()
                    && (cell < known.grid.limit() || !is_position)
                    && !solver.is_due_to_grow()
                {
                    solver.known.grid.set(index, cell);
                } else {
                    solver.solve(&point)?;
                }
            }
            self.bounds.step(&mut point);
        }
        Ok(())
    }

    fn by_shapes(&mut self, mut rows: Range<usize>) -> Result<()> {
        let last = self.bounds.max().len() - 1;
        while !rows.is_empty() {
            self.solver.run.check()?;
            self.fit_to_grid()?;
            let point = self.bounds.point(rows.start);
            let length = rows.len().min((self.bounds.max()[last] + 1 - point[last]) as usize);
            let Solver { known, marks, convention, grow_at, .. } = self.solver;
            let stretch = Stretch {
                known,
                others: self.others.as_ref(),
                convention: *convention,
                grow_at: *grow_at,
            };
            let (solved, stop) = stretch.solve(&mut self.summaries, marks, point, length)?;
            match stop {
                Some(Stop::Large(point, value)) => self.solver.set(&point, value)?,
                Some(Stop::Open(point)) => drop(self.solver.solve(&point)?),
                None => {}
            }
            rows.start += solved;
        }
        Ok(())
    }

    /// Reserves memory for wider sets if the grid's limit has risen, and recompiles if it has grown.
    fn fit_to_grid(&mut self) -> Result<()> {
        let grid = &self.solver.known.grid;
        let bytes = self.summaries.bytes(grid.limit());
        if bytes > self.solver.other_bytes {
            // While the sets are widened, the old ones are there too.
            self.solver
                .run
                .reserve(self.solver.bytes() + bytes, "the table, with a set for each line,")?;
            self.solver.other_bytes = bytes;
        }
        self.others.iter_mut().for_each(|lister| lister.fit(grid));
        Ok(())
    }
}
