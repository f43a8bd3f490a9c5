//! The method that suits any octal game, and decides each rare heap.
//!
//! Let S(m) be the values of the splits of m counters. G(n) is the mex of the S(n − k), over the
//! splitting takes k, and of the few unsplit options. Each S(m) is marked once, from the splits
//! with a rare part and from the first splits of all. That settles its common values. A rare value
//! that is still unseen is hunted with vector compares, and only if the mex depends on it.
//!
//! A heap costs a store for each rare heap and first split: at most n/2, if there is no sparse
//! space. Those marks are made for a block of heaps at once, on all threads.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::hunt;
use super::survey::{OutOfReach, Survey};
use crate::bitset;
use crate::games::heap::values::{Value, Values, at_any_width};
use crate::run::{Kernel, Run};

/// This many consecutive m are marked side by side.
const LANES: usize = 8;
/// A split whose parts are both over this has no part in the block being solved.
const NEAR: usize = BLOCK + LANES;
const BLOCK: usize = 128;
/// A block with fewer marks for each heap is not worth waking a thread for.
const FEWEST_SHARED: usize = 1500;
/// About how many splits a hunt tries in the time of one mark, and what it takes to start one.
const HUNTED_PER_MARK: usize = 12;
const HUNT_OVERHEAD: usize = 400;

/// What is known of S(m).
struct Splits {
    seen: Vec<u64>,
    /// Every split with a smaller part up to this has been seen.
    marked_to: usize,
    /// A value that no split past those has.
    absent: Option<usize>,
}

pub struct Dense {
    /// How many first splits are marked. It is tuned as the table grows, to the cost of the hunts.
    first: usize,
    hunted: usize,
    /// S(m) for m from `lowest`.
    rows: VecDeque<Splits>,
    lowest: usize,
}

impl Dense {
    pub fn new() -> Self {
        Dense { first: 256, hunted: 0, rows: VecDeque::new(), lowest: 0 }
    }

    /// Drops the rows, whose meaning depends on the space and on the bound of the values.
    pub fn forget(&mut self) {
        self.rows.clear();
    }

    /// Solves a block of heaps below `end`, but stops after a value that passes the bound.
    pub fn advance(
        &mut self,
        values: &mut Values,
        survey: &Survey,
        end: usize,
        run: &Run,
    ) -> Result<(), OutOfReach> {
        let (start, moves) = (values.len(), &survey.moves);
        let end = end.min(start + BLOCK);
        let lowest = start.saturating_sub(moves.least_split() + moves.spread());
        if (self.lowest..self.lowest + self.rows.len()).contains(&lowest) {
            self.rows.drain(..lowest - self.lowest);
        } else {
            self.rows.clear();
        }
        self.lowest = lowest;
        let fresh = self.rows.len();
        self.mark_far(values, survey, end.saturating_sub(moves.least_split()), run.kernel);
        let (mut finished, mut options) = (fresh, vec![0; survey.bound().div_ceil(64)]);
        for heap in start..end {
            while lowest + finished + moves.least_split() <= heap {
                let (left, row) = (lowest + finished, &mut self.rows[finished].seen);
                let half = NEAR.min(moves.half(left));
                at_any_width!(&*values, values => mark_near(values, left, half, row));
                finished += 1;
            }
            let value = self.mex(values, survey, &mut options, run)?;
            values.push(value);
            if value >= survey.bound() {
                break;
            }
        }
        self.rows.truncate(finished);
        self.tune(end - start, end);
        Ok(())
    }

    /// Adds the rows up to `end`, with all their marks but those of the near splits.
    fn mark_far(&mut self, values: &Values, survey: &Survey, end: usize, kernel: Kernel) {
        let starts = (self.lowest + self.rows.len()..end).into_par_iter().step_by(LANES);
        let first = self.first.min(survey.reach);
        let marks = (first + survey.rare.len()).min(end / 2);
        let groups: Vec<_> = starts
            .with_min_len(if marks < FEWEST_SHARED { usize::MAX } else { 1 })
            .map(|left| {
                let mut rows =
                    at_any_width!(values, values => far_rows(values, survey, left, first));
                let hunts = (left..)
                    .zip(&mut rows)
                    .map(|(m, row)| row.hunt_ahead(values, survey, m, kernel));
                (hunts.sum::<usize>(), rows)
            })
            .collect();
        for (hunted, rows) in groups {
            self.hunted += hunted;
            self.rows.extend(rows);
        }
    }

    fn mex(
        &mut self,
        values: &Values,
        survey: &Survey,
        options: &mut [u64],
        &Run { kernel, threads, .. }: &Run,
    ) -> Result<usize, OutOfReach> {
        let (heap, moves) = (values.len(), &survey.moves);
        options.fill(0);
        moves.unsplit_options(values, heap).for_each(|value| bitset::insert(options, value));
        let lefts = || moves.splitting.iter().filter_map(|&taken| heap.checked_sub(taken));
        for left in lefts() {
            let seen = &self.rows[left - self.lowest].seen;
            options.iter_mut().zip(seen).for_each(|(all, word)| *all |= word);
        }
        for value in bitset::absentees(options).take_while(|&value| value < survey.bound()) {
            if !survey.space.is_rare(value, heap) {
                return Ok(value);
            }
            let mut hunts = lefts().map(|left| {
                self.rows[left - self.lowest].hunt(values, survey, (left, value), kernel)
            });
            match hunts.find_map(|tried| tried) {
                // This thread hunts alone, so its time counts for all.
                Some(tried) => self.hunted += threads * tried,
                None => return survey.is_whole().then_some(value).ok_or(OutOfReach),
            }
        }
        Ok(survey.bound())
    }

    /// Marks more first splits if the hunts cost too much beside them.
    fn tune(&mut self, heaps: usize, end: usize) {
        let hunting = std::mem::take(&mut self.hunted) / HUNTED_PER_MARK;
        self.first = match 3 * hunting > self.first * heaps {
            true => (self.first + self.first / 16).min(end.max(2 * NEAR)),
            false => (self.first - self.first / 32).max(NEAR),
        };
    }
}

impl Splits {
    /// Seeks `value` among the unmarked splits of `left`, and returns what it cost to find.
    fn hunt(
        &mut self,
        values: &Values,
        survey: &Survey,
        (left, value): (usize, usize),
        kernel: Kernel,
    ) -> Option<usize> {
        if self.absent == Some(value) {
            return None;
        }
        let parts = self.marked_to + 1..survey.moves.half(left).min(survey.reach) + 1;
        let Some(tried) = hunt::among_splits(values, (left, value), parts, kernel) else {
            self.absent = Some(value);
            return None;
        };
        bitset::insert(&mut self.seen, value);
        Some(tried + HUNT_OVERHEAD)
    }

    /// Does the hunts that the mex is likely to ask for, and returns their cost.
    ///
    /// With several splitting takes, most values come from another row, so none is hunted here.
    fn hunt_ahead(
        &mut self,
        values: &Values,
        survey: &Survey,
        left: usize,
        kernel: Kernel,
    ) -> usize {
        let [taken] = survey.moves.splitting[..] else { return 0 };
        let seen = self.seen.clone();
        let unseen = bitset::absentees(&seen).take_while(|&value| value < survey.bound());
        let rare = unseen.take_while(|&value| survey.space.is_rare(value, left + taken));
        rare.map_while(|value| self.hunt(values, survey, (left, value), kernel)).sum()
    }
}

fn mark_near<V: Value>(values: &[V], left: usize, half: usize, seen: &mut [u64]) {
    if half > 0 {
        for (&a, &b) in values[1..=half].iter().zip(values[left - half..left].iter().rev()) {
            bitset::insert(seen, (a ^ b).index());
        }
    }
}

/// The rows from `left`, marked with those splits that have no near part.
fn far_rows<V: Value>(values: &[V], survey: &Survey, left: usize, first: usize) -> [Splits; LANES] {
    let last = left + LANES - 1;
    let rare = &survey.rare[survey.rare.partition_point(|&heap| heap <= first)..];
    let rare = &rare[..rare.partition_point(|&heap| heap + NEAR < last)];
    // Past the middle of the lowest row, a part could meet itself or a heap not yet solved.
    let shared = survey.moves.half(left);
    let whole = survey.is_whole() && first + rare.len() >= shared;
    let mut marks = vec![[0_u8; LANES]; survey.bound().max(64)];
    if !whole {
        mark(values, left, rare.iter().copied(), &mut marks);
        // A rare heap may have met itself, which is no move in Grundy's game.
        if survey.moves.unequal {
            marks[0].iter_mut().skip(left % 2).step_by(2).for_each(|zero| *zero = 0);
        }
    }
    mark(values, left, NEAR + 1..if whole { shared } else { first } + 1, &mut marks);
    let mut rows = pack(&marks).map(|seen| Splits { seen, marked_to: first, absent: None });
    for (left, row) in (left..).zip(&mut rows) {
        if whole {
            row.marked_to = survey.moves.half(left);
            for part in shared.max(NEAR) + 1..=row.marked_to {
                bitset::insert(&mut row.seen, (values[part] ^ values[left - part]).index());
            }
        }
    }
    rows
}

/// `marks` has a power of two of entries, so that masking stands in for a bounds check.
fn mark<V: Value>(
    values: &[V],
    left: usize,
    parts: impl Iterator<Item = usize>,
    marks: &mut [[u8; LANES]],
) {
    let Some(within) = marks.len().checked_sub(1) else { return };
    for part in parts {
        let (value, others) = (values[part], &values[left - part..][..LANES]);
        for lane in 0..LANES {
            marks[(value ^ others[lane]).index() & within][lane] = 1;
        }
    }
}

/// Turns a byte for each value and lane into a set for each lane.
fn pack(marks: &[[u8; LANES]]) -> [Vec<u64>; LANES] {
    let mut sets = std::array::from_fn(|_| vec![0; marks.len() / 64]);
    for (octet, marks) in marks.as_chunks::<8>().0.iter().enumerate() {
        let bytes = (0..8).fold(0, |bytes, bit| bytes | u64::from_le_bytes(marks[bit]) << bit);
        for (set, byte) in sets.iter_mut().zip(bytes.to_le_bytes()) {
            set[octet / 8] |= u64::from(byte) << (octet % 8 * 8);
        }
    }
    sets
}
