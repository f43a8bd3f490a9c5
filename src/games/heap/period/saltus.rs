//! The conditions of the saltus theorem for hexadecimal games, which is proved in `docs/periods.md`.
//!
//! It is a form of Theorem 6.8 in Richard Austin's thesis of 1976.

use super::Pattern;
use crate::games::heap::values::Values;

/// The theorem takes the preperiod and this many periods of values.
const PERIODS: usize = 8;

/// What the theorem needs to know of a code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hexadecimal {
    pub largest_take: usize,
    /// Whether a move can take an even amount and leave three heaps, and whether an odd one.
    pub three_heaps: [bool; 2],
}

impl Hexadecimal {
    /// The least multiple of `pattern` to which the theorem applies, if the pattern goes on for long
    /// enough. `values` holds its preperiod and one period.
    pub fn multiple(self, pattern: Pattern, values: &Values) -> Option<Pattern> {
        let value = |heap: usize| pattern.value(values, heap as u64).unwrap_or(u64::MAX) as usize;
        let preperiod = pattern.preperiod.max(1);
        let largest = |heaps: usize| (0..heaps).map(value).max().unwrap_or(0);
        let fits = |&Pattern { period, saltus, .. }: &Pattern| {
            period >= preperiod.max(self.largest_take + 2)
                && largest(preperiod) < saltus
                && largest(preperiod + period) < 2 * saltus
        };
        let first = pattern.saltus.is_power_of_two().then_some(Pattern { preperiod, ..pattern });
        let double =
            |p: &Pattern| Some(Pattern { period: 2 * p.period, saltus: 2 * p.saltus, ..*p });
        let multiple = std::iter::successors(first, double).find(fits)?;
        // For each value, whether it is left beside two equal heaps from even heaps, and from odd.
        let mut is_left = vec![[false; 2]; 2 * multiple.saltus];
        for heap in 1..preperiod + 2 * multiple.period {
            if let Some(is_left) = is_left.get_mut(value(heap)) {
                (0..2).for_each(|taken| is_left[(heap + taken) % 2] |= self.three_heaps[taken]);
            }
        }
        is_left.iter().all(|&from| from == [true; 2]).then_some(multiple)
    }
}

/// How many values must follow such a multiple.
pub fn heaps_needed(multiple: Pattern) -> usize {
    multiple.preperiod + PERIODS * multiple.period
}
