//! Solving a whole box, in the order of its rows.
//!
//! Most rules lead only to earlier rows, so each position is listed once, and moves along lines are
//! not listed at all. Where positions are costly, threads take them in turn: each marks the options
//! that are known, and then waits for the few that others are still working on.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Instant;

use super::grid::{Bounds, EXCLUDED, UNKNOWN, is_value};
use super::line_sets::{self, LineSets};
use super::lines::Line;
use super::marks::{Lister, Marks};
use super::program::Point;
use super::solver::Solver;
use crate::error::Result;

/// A batch of rows takes about this many seconds, or has this many rows.
const BATCH_SECONDS: f64 = 0.05;
const LARGEST_BATCH: usize = 1 << 16;
/// Along a line of fewer steps than this, listing the moves is as quick.
const SHORTEST_LINE: u64 = 8;
/// A position that looks outside the grid more often than this is left to one thread, which can
/// make the grid grow.
const MOST_SHARED_LOOKUPS: u64 = 64;

pub struct Fill<'s, 'a> {
    solver: &'s mut Solver<'a>,
    bounds: Bounds,
    lines: Vec<LineSets>,
    /// Lists the other moves and tests `where`, if there are lines and any of that is left to do.
    /// Its code is for a grid of this volume.
    others: Option<(Lister<'a>, usize)>,
}

impl<'s, 'a> Fill<'s, 'a> {
    /// `bounds` lies within the solver's grid.
    pub fn new(solver: &'s mut Solver<'a>, bounds: Bounds) -> Self {
        let (program, mut lines, mut others) = (solver.program, Vec::new(), Vec::new());
        // No value is greater than the longest game, which along lines alone is this.
        let value_bytes = bounds.max().iter().map(|&most| most as f64).sum::<f64>() / 4.0;
        let mut spare = (solver.run.memory as f64 - solver.bytes()) / 2.0;
        for (index, statement) in program.statements.iter().enumerate() {
            let line = Line::of(statement, &bounds).filter(|_| solver.methods.lines);
            match line
                .and_then(|line| Some((line, LineSets::count(&line, &bounds, SHORTEST_LINE)?)))
            {
                Some((line, count)) if count as f64 * value_bytes <= spare => {
                    spare -= count as f64 * value_bytes;
                    lines.push(LineSets::new(line, count));
                }
                _ => others.push(index),
            }
        }
        let is_needed = !lines.is_empty() && (!others.is_empty() || !program.conditions.is_empty());
        let others =
            is_needed.then(|| (Lister::new(program, others, solver.convention, solver.run), 0));
        Fill { solver, bounds, lines, others }
    }

    /// Solves every row, and shows `emit` each batch once it is done.
    pub fn run(mut self, mut emit: impl FnMut(&Solver, Range<usize>) -> Result<()>) -> Result<()> {
        let (mut done, mut batch) = (0, 16);
        // The threads' time for one row lately; and the batches that are not to be shared yet.
        let (mut cost, mut pause, mut next_pause) = (0.0, 0_u32, 1_u32);
        while done < self.bounds.volume() {
            let (rows, began) = (done..self.bounds.volume().min(done + batch), Instant::now());
            let is_shared = self.lines.is_empty()
                && self.solver.run.threads > 1
                && pause == 0
                && cost >= self.solver.methods.worth_sharing;
            let mut unsolved = rows.clone();
            if is_shared {
                unsolved.start = self.share(rows.clone());
                (pause, next_pause) = if unsolved.is_empty() {
                    (0, 1)
                } else {
                    (next_pause, next_pause.saturating_mul(2))
                };
            }
            pause = pause.saturating_sub(1);
            match self.lines.is_empty() {
                true => self.one_by_one(unsolved)?,
                false => self.along_lines(unsolved)?,
            }
            let each = began.elapsed().as_secs_f64() / rows.len() as f64;
            cost = if is_shared { each * self.solver.run.threads as f64 } else { each };
            batch = ((BATCH_SECONDS / each) as usize)
                .clamp(4 * self.solver.run.threads, LARGEST_BATCH)
                .min(2 * batch);
            done = rows.end;
            emit(self.solver, rows)?;
        }
        Ok(())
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

    /// Solves rows on all threads, and returns the first that is left. Anything unusual, such as a
    /// move to a later row or an error, is left for one thread to deal with.
    fn share(&self, rows: Range<usize>) -> usize {
        let Solver { lister, known, convention, run, .. } = &*self.solver;
        let (next, stopped) = (AtomicUsize::new(rows.start), AtomicBool::new(false));
        let wait_for = |part: &Point| {
            let mut spins = 0;
            while !is_value(known.get(part)) && !stopped.load(Relaxed) {
                spins += 1;
                if spins < 1 << 10 { std::hint::spin_loop() } else { std::thread::yield_now() }
            }
            is_value(known.get(part))
        };
        let solve = |point: &Point, marks: &mut Marks| {
            marks.outside.0 = 0;
            if !run.check().and_then(|()| lister.mark(point, known, marks)).ok()? {
                return Some(EXCLUDED);
            }
            let is_coming = |part: &Point| {
                is_value(known.get(part))
                    || part < point && self.bounds.contains(part) && wait_for(part)
            };
            if marks.outside.0 > MOST_SHARED_LOOKUPS || !marks.open.iter().all(is_coming) {
                return None;
            }
            marks.close(known);
            Some(marks.value(*convention)).filter(|&value| value < known.grid.limit())
        };
        let first_left = run.on_each_thread(|_| {
            let mut marks = Marks::default();
            while !stopped.load(Relaxed)
                && let row = next.fetch_add(1, Relaxed)
                && row < rows.end
            {
                let point = self.bounds.point(row);
                let index = known.grid.bounds().index(&point);
                if known.grid.get(index) == UNKNOWN {
                    let Some(cell) = solve(&point, &mut marks) else {
                        stopped.store(true, Relaxed);
                        return row;
                    };
                    known.grid.set(index, cell);
                }
            }
            rows.end
        });
        first_left.into_iter().min().unwrap_or(rows.start)
    }

    fn along_lines(&mut self, mut rows: Range<usize>) -> Result<()> {
        let last = self.bounds.max().len() - 1;
        while !rows.is_empty() {
            self.solver.run.check()?;
            let point = self.bounds.point(rows.start);
            let (grid, length) =
                (&self.solver.known.grid, self.bounds.max()[last] + 1 - point[last]);
            let bytes = self.lines.iter().map(|sets| sets.bytes(grid.limit())).sum();
            if bytes > self.solver.other_bytes {
                // While the sets are widened, the old ones are there too.
                self.solver
                    .run
                    .reserve(self.solver.bytes() + bytes, "the table, with a set for each line,")?;
                self.solver.other_bytes = bytes;
            }
            self.lines.iter_mut().for_each(|sets| sets.start_stretch(&point, grid));
            if let Some((lister, volume)) = &mut self.others
                && self.solver.methods.compiled
                && std::mem::replace(volume, grid.bounds().volume()) != *volume
            {
                lister.compile(grid);
            }
            rows.start += self.stretch(point, rows.len().min(length as usize))?;
        }
        Ok(())
    }

    /// Solves up to `length` rows from `point`, which differ only in their last number, and returns
    /// how many. It stops short after a row that may have changed the grid.
    fn stretch(&mut self, mut point: Point, length: usize) -> Result<usize> {
        let (solver, lines, last) =
            (&mut *self.solver, &mut self.lines[..], self.bounds.max().len() - 1);
        let (start, first) = (solver.known.grid.bounds().index(&point), point[last]);
        for (index, number) in (start..start + length).zip(first..) {
            let Solver { known, marks, .. } = solver;
            lines.iter_mut().for_each(|sets| sets.advance(number, index, &known.grid));
            if known.grid.get(index) != UNKNOWN {
                continue;
            }
            point[last] = number;
            let (mut value, has_option) = match &self.others {
                None => (line_sets::mex(lines, |_| false), false),
                Some((lister, _)) if !lister.mark(&point, known, marks)? => {
                    known.grid.set(index, EXCLUDED);
                    continue;
                }
                Some(_) if marks.open.is_empty() && !solver.is_due_to_grow() => {
                    let marks = &solver.marks;
                    (line_sets::mex(lines, |value| marks.stamps.has(value)), marks.has_option)
                }
                Some(_) => return solver.solve(&point).map(|_| index + 1 - start),
            };
            if value == 0
                && solver.convention.is_misere()
                && !has_option
                && lines.iter().all(LineSets::is_empty)
            {
                value = 1;
            }
            if value >= solver.known.grid.limit() {
                return solver.set(&point, value).map(|()| index + 1 - start);
            }
            solver.known.grid.set(index, value);
        }
        Ok(length)
    }
}
