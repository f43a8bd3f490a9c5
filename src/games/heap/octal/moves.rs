//! The moves of a game that may split a heap in two, and takes a bounded amount or a whole heap.

use crate::games::heap::Rules;
use crate::games::heap::rules::{Form, NOTHING, ONE_HEAP, TWO_HEAPS};
use crate::games::heap::values::Values;

/// The amounts that may be taken, ascending: to leave no heap, one heap or two.
#[derive(Clone)]
pub struct Moves {
    clearing: Vec<usize>,
    /// Whether each heap above `largest_take` may be taken whole. It repeats, and may be empty.
    tail: Vec<bool>,
    pub shortening: Vec<usize>,
    /// Never empty.
    pub splitting: Vec<usize>,
    /// Leaving aside the tail.
    pub largest_take: usize,
    /// The two parts of a split must differ.
    pub unequal: bool,
}

impl Moves {
    pub fn of(rules: &Rules) -> Self {
        let (largest_take, tail) = match &rules.0 {
            Form::Code { digits, tail } => (digits.len() - 1, &tail[..]),
            _ => (0, &[][..]),
        };
        let leaving =
            |bit: u8| (0..=largest_take).filter(|&k| rules.digit(k as u64) & bit != 0).collect();
        Moves {
            clearing: leaving(NOTHING),
            tail: tail.iter().map(|&digit| digit == NOTHING).collect(),
            shortening: leaving(ONE_HEAP),
            splitting: leaving(TWO_HEAPS),
            largest_take,
            unequal: rules.splits_unequally(),
        }
    }

    pub fn least_split(&self) -> usize {
        self.splitting[0]
    }

    /// The difference between the most and the least that a splitting move may take.
    pub fn spread(&self) -> usize {
        self.splitting[self.splitting.len() - 1] - self.least_split()
    }

    /// How much more than the least each splitting move takes.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        self.splitting.iter().map(|taken| taken - self.least_split())
    }

    /// The parity of the amounts that splits take, if all have the same.
    pub fn split_parity(&self) -> Option<usize> {
        let parity = self.least_split() % 2;
        self.splitting.iter().all(|taken| taken % 2 == parity).then_some(parity)
    }

    /// The largest that the smaller part can be, when `left` counters are split.
    #[inline]
    pub fn half(&self, left: usize) -> usize {
        left.saturating_sub(self.unequal.into()) / 2
    }

    pub fn has_tail(&self) -> bool {
        !self.tail.is_empty()
    }

    /// Whether one move can take all of `heap`.
    pub fn clears(&self, heap: usize) -> bool {
        match heap.checked_sub(self.largest_take + 1) {
            Some(past) => self.has_tail() && self.tail[past % self.tail.len()],
            None => self.clearing.contains(&heap),
        }
    }

    /// The values that `heap` reaches without splitting.
    pub fn unsplit_options(&self, values: &Values, heap: usize) -> impl Iterator<Item = usize> {
        let shortened = self.shortening.iter().take_while(move |&&taken| taken < heap);
        let cleared = self.clears(heap).then_some(0);
        shortened.map(move |taken| values.get(heap - taken)).chain(cleared)
    }
}
