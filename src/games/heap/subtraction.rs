//! The solver for subtraction sets, the squares and all-but sets.
//!
//! G(n) = mex { G(n − k) : k in the set }, by the definition of Sprague and Grundy. A *run* of
//! consecutive amounts reaches an interval of heaps, which gains one heap and loses one as n grows.
//! So the values in it are kept as counts, and a heap costs one step for each run.

use super::Rules;
use super::rules::Form;
use super::values::{Value, Values, at_any_width};

/// Runs shorter than this are cheaper as single amounts.
const SHORTEST_RUN: usize = 4;
/// About how many steps one call takes.
const STEPS: usize = 1 << 22;

pub struct Subtraction {
    singles: Vec<usize>,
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
            _ => {
                let amounts: Vec<_> = rules.takes(end as u64).map(|(k, _)| k as usize).collect();
                let runs = amounts.chunk_by(|a, b| a + 1 == *b);
                runs.map(|run| (run[0], run[0] + run.len())).collect()
            }
        };
        let short = runs.extract_if(.., |(least, past)| *past - *least < SHORTEST_RUN);
        let singles = short.flat_map(|(least, past)| least..past).collect();
        let len = values.len();
        let bound = (0..len).map(|heap| values.get(heap)).max().map_or(1, |most| most + 2);
        let mut counts = vec![0; bound];
        for &(least, past) in &runs {
            let reached = len.saturating_sub(past)..len.saturating_sub(least);
            reached.for_each(|heap| counts[values.get(heap)] += 1);
        }
        Subtraction { singles, runs, counts, floor: 0, stamps: vec![0; bound] }
    }

    /// Solves some more heaps below `end`.
    pub fn advance(&mut self, values: &mut Values, end: usize) {
        let steps = 16 + self.singles.len() + 2 * self.runs.len();
        for _ in values.len()..end.min(values.len() + 1 + STEPS / steps) {
            let value = at_any_width!(&*values, values => self.next(values));
            values.push(value);
        }
    }

    fn next<V: Value>(&mut self, values: &[V]) -> usize {
        let heap = values.len();
        for &(least, past) in self.runs.iter().take_while(|run| run.0 <= heap) {
            self.counts[values[heap - least].index()] += 1;
            if let Some(gone) = heap.checked_sub(past).map(|gone| values[gone].index()) {
                self.counts[gone] -= 1;
                if self.counts[gone] == 0 {
                    self.floor = self.floor.min(gone);
                }
            }
        }
        for &amount in self.singles.iter().take_while(|&&amount| amount <= heap) {
            self.stamps[values[heap - amount].index()] = heap + 1;
        }
        // The last entry is past every value so far, so both searches end.
        self.floor += self.counts[self.floor..].iter().take_while(|&&count| count > 0).count();
        let above = self.counts[self.floor..].iter().zip(&self.stamps[self.floor..]);
        let mex = self.floor + above.take_while(|&(&count, &at)| count > 0 || at > heap).count();
        if mex + 1 == self.counts.len() {
            self.counts.push(0);
            self.stamps.push(0);
        }
        mex
    }
}
