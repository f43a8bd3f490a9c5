//! The solver for subtraction sets, finite or not, and all-but sets.
//!
//! G(n) = mex { G(n − k) : k in the set }, by the definition of Sprague and Grundy. A *run* of
//! consecutive amounts reaches an interval of heaps, which gains one heap and loses one as n grows.
//! So the values in it are kept as counts, and a heap costs one step for each run.
//!
//! The other amounts are *singles*. Those that are as long as a batch of heaps reach only heaps before
//! it, so their options are found in advance, by [`gather()`].
//!
//! No move splits a heap, so misère play differs only in that a heap with no move has the value 1.

mod gather;

use std::ops::Range;

use gather::{BATCH, gather};

use super::Rules;
use super::family::Family;
use super::rules::Form;
use super::values::{Value, Values, at_any_width};
use crate::bitset;
use crate::engine::Convention;
use crate::run::Run;

/// Runs shorter than this are cheaper as single amounts.
const SHORTEST_RUN: usize = 4;
/// About how many steps one call takes, where it goes heap by heap.
const STEPS: usize = 1 << 22;
/// Gathering pays from so many singles on, unless there are many more values than singles.
const FEWEST_GATHERED: usize = 8;
const MOST_VALUES_PER_SINGLE: usize = 16;

pub struct Subtraction {
    pub convention: Convention,
    singles: Vec<usize>,
    /// An infinite set, and the heap up to which `singles` has its members.
    family: Option<(Family, usize)>,
    /// Whether the values may go on rising in step with the heaps.
    is_all_but: bool,
    /// Each run's least amount, and the first past it.
    runs: Vec<(usize, usize)>,
    /// How many moves from the runs reach each value. No count below `floor` is 0.
    counts: Vec<u32>,
    floor: usize,
    /// For each value, one more than the last heap that reached it by a single amount.
    stamps: Vec<usize>,
}

impl Subtraction {
    /// Carries on after `values`, for heaps below `end`.
    pub fn new(rules: &Rules, values: &Values, end: usize) -> Self {
        let mut runs: Vec<(usize, usize)> = match &rules.0 {
            Form::AllBut(barred) => {
                let barred = barred.iter().map(|&amount| amount as usize);
                let starts = [0].into_iter().chain(barred.clone()).map(|amount| amount + 1);
                starts.zip(barred.chain([usize::MAX])).collect()
            }
            Form::Family(_) => Vec::new(),
            _ => {
                let amounts: Vec<_> = rules.takes(end as u64).map(|(k, _)| k as usize).collect();
                let runs = amounts.chunk_by(|a, b| a + 1 == *b);
                runs.map(|run| (run[0], run[0] + run.len())).collect()
            }
        };
        let short = runs.extract_if(.., |(least, past)| *past - *least < SHORTEST_RUN);
        let singles = short.flat_map(|(least, past)| least..past).collect();
        let len = values.len();
        let bound = if len == 0 { 1 } else { values.largest(0..len) + 2 };
        let mut counts = vec![0; bound];
        for &(least, past) in &runs {
            let reached = len.saturating_sub(past)..len.saturating_sub(least);
            reached.for_each(|heap| counts[values.get(heap)] += 1);
        }
        let family = if let Form::Family(family) = rules.0 { Some((family, 0)) } else { None };
        let is_all_but = matches!(rules.0, Form::AllBut(_));
        let convention = Convention::Normal;
        Subtraction {
            convention,
            singles,
            family,
            is_all_but,
            runs,
            counts,
            floor: 0,
            stamps: vec![0; bound],
        }
    }

    /// The bytes that it takes by the heap `end`, beside `len` values now. For an all-but set, that
    /// includes the search for a proof, and looks no further than twice as many heaps.
    pub fn memory(&self, len: usize, end: usize) -> f64 {
        let per_value = (size_of::<u32>() + size_of::<usize>()) as f64;
        let heaps = end.min(2 * len) as f64;
        match self.is_all_but {
            true => (per_value * self.counts.len() as f64 / len.max(1) as f64 + 4.0) * heaps,
            false => per_value * self.counts.len() as f64,
        }
    }

    /// Solves some more heaps below `end`.
    pub fn advance(&mut self, values: &mut Values, mut end: usize, run: &Run) {
        if let Some((family, listed)) = &mut self.family {
            if *listed <= values.len() {
                *listed = 2 * values.len() + 64;
                self.singles = family.up_to(*listed as u64).map(|amount| amount as usize).collect();
            }
            end = end.min(*listed);
        }
        let first = values.len();
        let below = |limit: usize| self.singles.partition_point(|&amount| amount < limit);
        let mut gathered = below(BATCH)..below(BATCH.max(first + 1));
        // The counts have room for one more value than there has been.
        let bound = self.counts.len() - 1;
        if gathered.len() < FEWEST_GATHERED.max(bound / MOST_VALUES_PER_SINGLE) {
            let steps = 16 + below(end) + 2 * self.runs.len();
            for _ in first..end.min(first + 1 + STEPS / steps).min(2 * first + BATCH) {
                let value = at_any_width!(&*values, values => self.next(values, &mut [0], &(0..0)));
                values.push(value);
            }
            return;
        }
        let words = bound.next_power_of_two().div_ceil(64);
        let mut sets = vec![0; words * BATCH];
        for first in (first..end).step_by(BATCH).take(1 + STEPS / (BATCH * gathered.len())) {
            gathered.end = self.singles.partition_point(|&amount| amount <= first);
            let bound = self.counts.len() - 1;
            if bound > 64 * words {
                return;
            }
            gather(values, bound, &self.singles[gathered.clone()], &mut sets, run.kernel);
            for set in sets.chunks_mut(words).take(end - first) {
                let value = at_any_width!(&*values, values => self.next(values, set, &gathered));
                values.push(value);
            }
        }
    }

    /// The value of the next heap. `set` has its options from the singles that were `gathered`.
    #[inline(always)]
    fn next<V: Value>(&mut self, values: &[V], set: &mut [u64], gathered: &Range<usize>) -> usize {
        let heap = values.len();
        self.floor = slide(&self.runs, values, &mut self.counts, self.floor);
        // With the low values as bits too, the search for a low mex has no branch to mispredict.
        let (stamps, mut low) = (&mut self.stamps[..], set[0]);
        for singles in [&self.singles[..gathered.start], &self.singles[gathered.end..]] {
            for &amount in singles.iter().take_while(|&&amount| amount <= heap) {
                let option = values[heap - amount].index();
                stamps[option] = heap + 1;
                low |= 1_u64.unbounded_shl(option as u32);
            }
        }
        set[0] = low;
        let is_absent = |&value: &usize| self.counts[value] == 0 && self.stamps[value] <= heap;
        let lows = if self.floor < 64 * set.len() { &set[..] } else { &[] };
        let mex = bitset::missing(lows).find(is_absent).unwrap_or_else(|| {
            let least = self.floor.max(64 * set.len());
            let above = self.counts[least..].iter().zip(&self.stamps[least..]);
            least + above.take_while(|&(&count, &at)| count > 0 || at > heap).count()
        });
        let has_move = || {
            self.singles
                .iter()
                .take(1)
                .chain(self.runs.first().map(|run| &run.0))
                .any(|&k| k <= heap)
        };
        let value =
            if mex > 0 || has_move() { mex } else { self.convention.final_value() as usize };
        if value + 2 > self.counts.len() {
            self.counts.resize(value + 2, 0);
            self.stamps.resize(value + 2, 0);
        }
        value
    }
}

/// Moves the `counts` of the runs on to the next heap. None was 0 below `floor`; returns the first that is.
#[inline]
fn slide<V: Value>(
    runs: &[(usize, usize)],
    values: &[V],
    counts: &mut [u32],
    mut floor: usize,
) -> usize {
    let heap = values.len();
    for &(least, past) in runs.iter().take_while(|run| run.0 <= heap) {
        counts[values[heap - least].index()] += 1;
        if let Some(gone) = heap.checked_sub(past).map(|gone| values[gone].index()) {
            counts[gone] -= 1;
            if counts[gone] == 0 {
                floor = floor.min(gone);
            }
        }
    }
    // The last count is past every value so far, so this search ends.
    floor + counts[floor..].iter().take_while(|&&count| count > 0).count()
}
