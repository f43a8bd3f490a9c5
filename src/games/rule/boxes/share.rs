//! Solving the rows of a box on all threads.
//!
//! Threads take rows in turn. Each marks the options that are known, and then waits for the few
//! that others are still working on. The summaries of the shapes pass from row to row in order.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Instant;

use super::marks::{Lister, Marks};
use super::solver::Solver;
use super::summaries::{Summaries, Way};
use crate::games::rule::grid::{Bounds, EXCLUDED, UNKNOWN, is_value};
use crate::games::rule::language::Point;

/// A position that looks outside the grid more often than this is left to one thread, which can
/// make the grid grow.
const MOST_LOOKUPS: u64 = 64;

/// Where a thread left off.
pub struct Stop {
    pub first_left: usize,
    /// A value that it found, and that the grid has no room for yet.
    pub large_value: Option<(Point, u32)>,
}

/// Solves `rows`, but stops at one that has an error or a move to a later row, or is still waiting
/// at the `deadline`. The caller solves the rest on one thread. `lister` has the moves
/// that the `summaries` lack.
pub fn solve(
    solver: &Solver,
    lister: &Lister,
    summaries: &mut Summaries,
    bounds: &Bounds,
    rows: Range<usize>,
    deadline: Instant,
) -> Vec<Stop> {
    let Solver { known, convention, run, .. } = solver;
    let (next, stopped) = (AtomicUsize::new(rows.start), AtomicBool::new(false));
    let (summaries, summarised) =
        ((!summaries.is_empty()).then(|| Mutex::new(summaries)), AtomicUsize::new(rows.start));
    let wait_until = |is_ready: &dyn Fn() -> bool| {
        let mut spins = 0_u64;
        while !is_ready() && !stopped.load(Relaxed) {
            spins += 1;
            match spins {
                ..1024 => std::hint::spin_loop(),
                _ if Instant::now() > deadline => break,
                _ => std::thread::yield_now(),
            }
        }
        is_ready()
    };
    // Marks all the options of a point, and returns whether it is a position. `None` means stop.
    let list = |point: &Point, marks: &mut Marks| {
        marks.outside.0 = 0;
        if !run.check().and_then(|()| lister.mark(point, known, marks)).ok()? {
            return Some(false);
        }
        let is_coming = |part: &Point| {
            let is_solved = || is_value(known.get(part));
            is_solved() || part < point && bounds.contains(part) && wait_until(&is_solved)
        };
        let is_whole = marks.outside.0 <= MOST_LOOKUPS && marks.open.iter().all(is_coming);
        is_whole.then(|| marks.close(known)).map(|()| true)
    };
    let solve_row = |row: usize, marks: &mut Marks| {
        let (point, left) = (bounds.point(row), || Stop { first_left: row, large_value: None });
        let index = known.grid.bounds().index(&point);
        let is_new = known.grid.get(index) == UNKNOWN;
        let is_due = is_new && list(&point, marks).ok_or_else(left)?;
        let value = match &summaries {
            None => is_due.then(|| marks.value(*convention)),
            Some(_) if !wait_until(&|| summarised.load(Acquire) == row) => return Err(left()),
            Some(summaries) => {
                let mut summaries = summaries.lock().map_err(|_| left())?;
                if point[bounds.max().len() - 1] == 0 || row == rows.start {
                    summaries.start_stretch(&point, &known.grid);
                }
                let mut way = Way::Each(&mut summaries);
                way.advance(&point, index, &known.grid);
                is_due.then(|| way.value(&point, Some(marks), *convention))
            }
        };
        match value {
            Some(value) if value >= known.grid.limit() => {
                return Err(Stop { first_left: row + 1, large_value: Some((point, value)) });
            }
            _ if is_new => known.grid.set(index, value.unwrap_or(EXCLUDED)),
            _ => {}
        }
        if summaries.is_some() {
            summarised.store(row + 1, Release);
        }
        Ok(())
    };
    let stops = run.on_each_thread(|_| {
        let mut marks = Marks::default();
        while !stopped.load(Relaxed)
            && let row = next.fetch_add(1, Relaxed)
            && row < rows.end
        {
            if let Err(stop) = solve_row(row, &mut marks) {
                stopped.store(true, Relaxed);
                return Some(stop);
            }
        }
        None
    });
    stops.into_iter().flatten().collect()
}
