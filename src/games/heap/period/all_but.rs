//! The sets of older values that the all-but theorem compares.

use super::Pattern;
use crate::bitset;
use crate::games::heap::values::Values;

/// The set of the values before `end`, as bits.
pub fn older_values(values: &Values, end: usize) -> Vec<u64> {
    set_of((0..end).map(|heap| values.get(heap)))
}

/// Whether the values before `end` are those a period earlier plus the saltus, and all below it.
pub(super) fn older_values_rise(values: &Values, pattern: Pattern, end: usize) -> bool {
    let risen = (0..end - pattern.period).map(|heap| values.get(heap) + pattern.saltus);
    older_values(values, end) == set_of((0..pattern.saltus).chain(risen))
}

fn set_of(values: impl Iterator<Item = usize> + Clone) -> Vec<u64> {
    let mut set = vec![0; values.clone().max().unwrap_or(0) / 64 + 1];
    values.for_each(|value| bitset::insert(&mut set, value));
    set
}
