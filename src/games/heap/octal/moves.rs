//! The moves of a game that takes a bounded amount and may split a heap in two.

use crate::games::heap::Rules;
use crate::games::heap::rules::{NOTHING, ONE_HEAP, TWO_HEAPS};
use crate::games::heap::values::Values;

/// The amounts that may be taken, ascending: to leave no heap, one heap or two.
#[derive(Clone)]
pub struct Moves {
    pub clearing: Vec<usize>,
    pub shortening: Vec<usize>,
    /// Never empty.
    pub splitting: Vec<usize>,
    pub largest_take: usize,
    /// The two parts of a split must differ.
    pub unequal: bool,
}

impl Moves {
    pub fn of(rules: &Rules) -> Self {
        Moves {
            clearing: rules.takes_leaving(NOTHING),
            shortening: rules.takes_leaving(ONE_HEAP),
            splitting: rules.takes_leaving(TWO_HEAPS),
            largest_take: rules.largest_take().unwrap_or(0) as usize,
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

    /// The values that `heap` reaches without splitting.
    pub fn unsplit_options(&self, values: &Values, heap: usize) -> impl Iterator<Item = usize> {
        let shortened = self.shortening.iter().take_while(move |&&taken| taken < heap);
        let cleared = self.clearing.binary_search(&heap).ok().map(|_| 0);
        shortened.map(move |taken| values.get(heap - taken)).chain(cleared)
    }
}
