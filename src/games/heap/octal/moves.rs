//! The moves of a game that takes a bounded amount and may split a heap in two.

use std::ops::Range;

use crate::games::heap::Rules;
use crate::games::heap::rules::{NOTHING, ONE_HEAP, TWO_HEAPS};
use crate::games::heap::values::{Value, Values, at_any_width};
use crate::run::Kernel;

/// Splits are compared this many at a time.
const STRIDE: usize = 128;

/// The amounts that may be taken, ascending, by what they leave.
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

    /// How much more than the least a splitting move may take.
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

    /// Looks for a split of `heap` that has `value`, with its smaller part in `parts`.
    ///
    /// Returns the amount that it takes, and about how many splits were tried.
    pub fn hunt(
        &self,
        values: &Values,
        (heap, value): (usize, usize),
        parts: Range<usize>,
        kernel: Kernel,
    ) -> Option<(usize, usize)> {
        let mut tried = 0;
        for &taken in self.splitting.iter().take_while(|&&taken| taken < heap) {
            let left = heap - taken;
            let parts = parts.start..parts.end.min(self.half(left) + 1);
            let found = at_any_width!(values, values => kernel.vectorise(
                #[inline(always)]
                || splits_until(values, left, Value::of(value), parts.clone()),
            ));
            match found {
                Some(splits) => return Some((taken, tried + splits)),
                None => tried += parts.len(),
            }
        }
        None
    }
}

#[inline(always)]
fn splits_until<V: Value>(
    values: &[V],
    left: usize,
    wanted: V,
    parts: Range<usize>,
) -> Option<usize> {
    if parts.is_empty() {
        return None;
    }
    let (smaller, last_smaller) = values[parts.clone()].as_chunks::<STRIDE>();
    let (last_larger, larger) =
        values[left + 1 - parts.end..left + 1 - parts.start].as_rchunks::<STRIDE>();
    for (done, (smaller, larger)) in smaller.iter().zip(larger.iter().rev()).enumerate() {
        if any_pair(smaller, larger, wanted) {
            return Some((done + 1) * STRIDE);
        }
    }
    any_pair(last_smaller, last_larger, wanted).then_some(parts.len())
}

/// No branch and no early exit, so that this becomes vector code.
#[inline(always)]
fn any_pair<V: Value>(smaller: &[V], larger: &[V], wanted: V) -> bool {
    let mut found = false;
    for (&a, &b) in smaller.iter().zip(larger.iter().rev()) {
        found |= a ^ b == wanted;
    }
    found
}
