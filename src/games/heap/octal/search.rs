//! Searches the splits of a heap for one value, a vector of splits at a time.

use std::ops::Range;

use crate::games::heap::values::{Value, Values, at_any_width};
use crate::run::Kernel;

/// Splits are compared this many at a time.
const STRIDE: usize = 128;

/// Searches for a split of `left` counters that has `value`, with its smaller part in `parts`.
///
/// If there is one, returns about how many splits were tried.
pub fn among_splits(
    values: &Values,
    (left, value): (usize, usize),
    parts: Range<usize>,
    kernel: Kernel,
) -> Option<usize> {
    at_any_width!(values, values => kernel.vectorise(
        #[inline(always)]
        || splits_until(values, left, Value::of(value), parts),
    ))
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

/// With no branch and no early exit, the compiler vectorises this loop.
#[inline(always)]
fn any_pair<V: Value>(smaller: &[V], larger: &[V], wanted: V) -> bool {
    let mut found = false;
    for (&a, &b) in smaller.iter().zip(larger.iter().rev()) {
        found |= a ^ b == wanted;
    }
    found
}
