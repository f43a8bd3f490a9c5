//! The winning moves in one heap, which under a proved period may be of any size.
//!
//! If a split wins, so does the one that moves a period from its smaller part to its largest. So a
//! search ends after a period with no win.

use std::ops::{ControlFlow, RangeInclusive};

use super::period::Pattern;
use super::rules::{NOTHING, ONE_HEAP, Rules, THREE_HEAPS, TWO_HEAPS};
use crate::error::{Result, refuse};
use crate::text::show::grouped;

/// The most winning moves that can be listed.
const MOST_MOVES: usize = 1_000_000;

/// Is shown what a move leaves, and says whether more are wanted.
pub type Found<'a> = dyn FnMut(&[u64]) -> ControlFlow<()> + 'a;

pub struct Winning<'a, Wins> {
    pub rules: &'a Rules,
    /// A period of the heaps, with no saltus.
    pub pattern: Option<Pattern>,
    /// Whether it wins to leave these heaps.
    pub wins: Wins,
}

impl<Wins: Fn(&[u64]) -> bool> Winning<'_, Wins> {
    /// Calls `found` for each winning move in `heap`. Those that take least come first.
    pub fn each(&self, heap: u64, found: &mut Found) -> ControlFlow<()> {
        for (taken, digit) in self.rules.takes(heap) {
            let left = heap - taken;
            if digit & if left == 0 { NOTHING } else { ONE_HEAP } != 0 {
                self.offer(&[left][..usize::from(left > 0)], found)?;
            }
            if digit & TWO_HEAPS != 0 {
                let half = left.saturating_sub(self.rules.splits_unequally().into()) / 2;
                self.while_winning(1..=half, |a| self.offer(&[a, left - a], found))?;
            }
            if digit & THREE_HEAPS != 0 {
                self.while_winning(1..=left / 3, |a| {
                    let offer = |b| self.offer(&[a, b, left - a - b], found);
                    self.while_winning(a..=(left - a) / 2, offer)
                })?;
            }
        }
        ControlFlow::Continue(())
    }

    fn offer(&self, left: &[u64], found: &mut Found) -> ControlFlow<(), bool> {
        let wins = (self.wins)(left);
        if wins {
            found(left)?;
        }
        ControlFlow::Continue(wins)
    }

    /// Tries each of `parts` until the period shows that no more can win. True if any did.
    fn while_winning(
        &self,
        parts: RangeInclusive<u64>,
        mut wins: impl FnMut(u64) -> ControlFlow<(), bool>,
    ) -> ControlFlow<(), bool> {
        let most_misses = self.pattern.map_or(usize::MAX, |pattern| pattern.block().end);
        let (mut misses, mut any) = (0, false);
        for part in parts {
            misses = if wins(part)? { 0 } else { misses + 1 };
            any |= misses == 0;
            if misses > most_misses {
                break;
            }
        }
        ControlFlow::Continue(any)
    }
}

/// What up to `most` of the moves that `search` finds leave. It is told how many are wanted.
pub fn listed(
    most: usize,
    search: impl FnOnce(usize, &mut Found) -> ControlFlow<()>,
) -> Result<Vec<Vec<u64>>> {
    let (mut options, most) = (Vec::new(), most.min(MOST_MOVES + 1));
    let _ = search(most, &mut |left| {
        options.push(left.to_vec());
        if options.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    if options.len() > MOST_MOVES {
        let most = grouped(MOST_MOVES as u64);
        refuse!("there are over {most} winning moves; ask for fewer with --moves");
    }
    Ok(options)
}
