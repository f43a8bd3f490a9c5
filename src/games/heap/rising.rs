//! The moves to a given value from a heap of any size, in a game whose saltus is a power of two.
//!
//! Write a value as `high` × saltus + `low`. Each part of a split is a *base*, from the preperiod or
//! the block, plus some periods, each of which adds 1 to `high`. Once the bases are chosen, the lows
//! are fixed, and so is the sum of the highs. The sum of three numbers is their xor plus twice their
//! bitwise majority. So for each bit it is known how many of the highs have it, and any way to deal
//! the bits out is a move.
//!
//! That costs a step for each pair of bases, and then a few for each move.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::Rules;
use super::period::Pattern;
use super::values::Values;
use super::winning::Found;
use crate::bitset;

/// Moves are put in order if no more than this many take one amount and leave one number of heaps.
const MOST_SORTED: usize = 1 << 16;

pub struct Rising<'a> {
    pub pattern: Pattern,
    pub values: &'a Values,
}

/// The parts of a split, with 0 for each that it lacks.
type Parts = [u64; 3];

impl Rising<'_> {
    /// Calls `found` with what is left by the moves from `heap` to `value`, of which it wants `most`.
    pub fn moves_to(
        &self,
        rules: &Rules,
        (heap, value): (u64, u64),
        most: usize,
        found: &mut Found,
    ) -> ControlFlow<()> {
        for (taken, digit) in rules.takes(heap) {
            for heaps in (0..4).filter(|heaps| digit >> heaps & 1 == 1) {
                let mut splits = BTreeSet::new();
                let _ = self.splits(heap - taken, heaps, value, &mut |mut parts| {
                    parts.sort_unstable();
                    splits.insert(parts);
                    if splits.len() < most.max(MOST_SORTED) {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                });
                splits.iter().try_for_each(|parts| found(&parts[3 - heaps..]))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Shows `visit` each split of `left` into so many `heaps` with `value`, perhaps more than once.
    fn splits(
        &self,
        left: u64,
        heaps: usize,
        value: u64,
        visit: &mut dyn FnMut(Parts) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if heaps == 0 {
            return if left == 0 && value == 0 { visit([0; 3]) } else { ControlFlow::Continue(()) };
        }
        let (start, period) = (self.start(), self.pattern.period as u64);
        let bases =
            |least: u64, is_there: bool| if is_there { least.max(1)..start + period } else { 0..1 };
        for a in bases(1, heaps == 3) {
            for b in bases(a, heaps >= 2).take_while(|b| a + b < left) {
                // If any part is past the preperiod, one such is taken to be the last.
                let rest = left - a - b;
                let periods = rest.saturating_sub(start) / period;
                self.deal([a, b, rest - periods * period], periods, value, visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Shows `visit` each way to share out `periods` among `bases` that comes to `value`.
    fn deal(
        &self,
        bases: Parts,
        periods: u64,
        value: u64,
        visit: &mut dyn FnMut(Parts) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let shift = self.pattern.saltus.ilog2();
        let values = bases.map(|base| self.pattern.value(self.values, base).unwrap_or(u64::MAX));
        if (values[0] ^ values[1] ^ values[2] ^ value) & bitset::low_bits(shift as usize) != 0 {
            return ControlFlow::Continue(());
        }
        let (least, xor) = (values.map(|value| value >> shift), value >> shift);
        let sum = u128::from(periods) + u128::from(least.iter().sum::<u64>());
        let Some(majority) = sum.checked_sub(xor.into()).filter(|twice| twice % 2 == 0) else {
            return ControlFlow::Continue(());
        };
        let majority = (majority / 2) as u64;
        let is_fixed = bases.map(|base| base < self.start());
        // For each bit, the sets of parts that could have it. A part in the preperiod keeps its own.
        let mut holders = Vec::new();
        for bit in bitset::ones(
            (0..3)
                .filter(|&part| is_fixed[part])
                .fold(xor | majority, |all, part| all | least[part]),
        ) {
            let count = (xor >> bit & 1) + 2 * (majority >> bit & 1);
            let keeps = |set: u64, part: usize| {
                !is_fixed[part] || set >> part & 1 == least[part] >> bit & 1
            };
            let fits = |&set: &u64| {
                u64::from(set.count_ones()) == count && (0..3).all(|part| keeps(set, part))
            };
            holders.push((bit, (0..8).filter(fits).collect::<Vec<u64>>()));
        }
        let ways =
            holders.iter().fold(1_u64, |ways, (_, sets)| ways.saturating_mul(sets.len() as u64));
        for mut way in 0..ways {
            let mut highs = [0; 3];
            for (bit, sets) in &holders {
                let set = sets[(way % sets.len() as u64) as usize];
                way /= sets.len() as u64;
                (0..3).for_each(|part| highs[part] |= (set >> part & 1) << bit);
            }
            if (0..3).all(|part| highs[part] >= least[part]) {
                visit([0, 1, 2].map(|part| {
                    bases[part] + (highs[part] - least[part]) * self.pattern.period as u64
                }))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The least heap to which periods can be added.
    fn start(&self) -> u64 {
        self.pattern.preperiod.max(1) as u64
    }
}
