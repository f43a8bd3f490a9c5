//! Sums of heaps: their value, and the moves that reach 0.
//!
//! Under a proved period a heap may be of any size. If a split wins, so does the one that moves a
//! period from its smaller part to its largest; so a search ends after one barren period.

use std::collections::HashMap;
use std::ops::{ControlFlow, RangeInclusive};

use super::board::HeapMove;
use super::period::Theorem;
use super::rules::{NOTHING, ONE_HEAP, THREE_HEAPS, TWO_HEAPS};
use super::sequence::Sequence;
use super::solver::Solver;
use super::{Rules, table};
use crate::error::{Result, refuse};
use crate::run::Run;
use crate::table::Table;
use crate::text::show::grouped;

/// Without `--max`, a heap up to this is solved outright.
const LARGEST_SOLVED: u64 = 1 << 26;
/// For a larger one a period is sought this far, in a game that is quick to solve, or else not.
const QUICK_SEARCH: usize = 1 << 20;
const SLOW_SEARCH: usize = 1 << 15;
const CUBIC_SEARCH: usize = 1 << 12;
/// A game with no more rare heaps than this is quick.
const FEW_RARE: usize = 500;
/// The most winning moves that can be listed.
const MOST_MOVES: usize = 1_000_000;

/// A game that is solved far enough for some position.
pub struct Solved {
    rules: Rules,
    sequence: Sequence,
}

impl Solved {
    /// Solves on from `stored` until `heap` is reached, or a period, but not past `max`.
    pub fn new(
        rules: &Rules,
        heap: u64,
        max: Option<u64>,
        stored: Option<&Table>,
        run: &Run,
    ) -> Result<Self> {
        let end = (heap.min(max.unwrap_or(LARGEST_SOLVED)) as usize).saturating_add(1);
        let is_beyond = heap > LARGEST_SOLVED && max.is_none();
        let stored_end = stored.map_or(0, |table| table.rows().min(heap.saturating_add(1)));
        let mut sequence = table::resume(rules, stored, end.max(stored_end as usize), run)?;
        let stage = run.stage("heaps", end as u64).resumed_at(sequence.values.len() as u64);
        let solve = |sequence: &mut Sequence, end| {
            sequence.solve(end, run, |values, _| {
                stage.set(values.len() as u64);
                Ok(())
            })
        };
        if !is_beyond {
            solve(&mut sequence, end)?;
        } else if Theorem::of(rules).is_some() {
            solve(
                &mut sequence,
                if rules.may_leave(THREE_HEAPS) { CUBIC_SEARCH } else { SLOW_SEARCH },
            )?;
            let is_quick = match &sequence.solver {
                Solver::Octal(octal) => octal.rare_heaps().len() <= FEW_RARE,
                _ => !rules.may_leave(THREE_HEAPS) && rules.takes(1 << 24).count() <= FEW_RARE,
            };
            solve(&mut sequence, if is_quick { QUICK_SEARCH } else { 0 })?;
        }
        if sequence.value(heap).is_none() {
            let searched = grouped(sequence.values.len().saturating_sub(1) as u64);
            let cause = match Theorem::of(rules) {
                Some(_) => format!("no period is proved up to heap {searched}"),
                None => "no theorem here can prove a period of this game".to_owned(),
            };
            refuse!("heap {} is out of reach: {cause}; --max N solves as far as N", grouped(heap));
        }
        Ok(Solved { rules: rules.clone(), sequence })
    }

    /// G(`heap`), for any heap up to the one that was solved for.
    pub fn value(&self, heap: u64) -> u64 {
        self.sequence.value(heap).unwrap_or(u64::MAX)
    }

    pub fn sum(&self, heaps: &[u64]) -> u64 {
        heaps.iter().fold(0, |sum, &heap| sum ^ self.value(heap))
    }

    /// Up to `most` winning moves in the `chosen` heaps: in turn, those that take least first.
    pub fn winning_moves(
        &self,
        heaps: &[u64],
        chosen: impl Fn(usize) -> bool,
        most: usize,
        run: &Run,
    ) -> Result<Vec<HeapMove>> {
        let (sum, mut moves) = (self.sum(heaps), Vec::new());
        let mut by_size: HashMap<u64, Vec<Vec<u64>>> = HashMap::new();
        for (index, &heap) in heaps.iter().enumerate().filter(|heap| sum != 0 && chosen(heap.0)) {
            run.check()?;
            let room = most.min(MOST_MOVES + 1) - moves.len();
            if room == 0 {
                break;
            }
            let wins = by_size.entry(heap).or_insert_with(|| {
                let mut wins = Vec::new();
                let _ = self.moves_to(heap, self.value(heap) ^ sum, &mut |left| {
                    wins.push(left.to_vec());
                    if wins.len() < room {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                });
                wins
            });
            moves.extend(wins.iter().take(room).map(|left| (index, left.clone())));
        }
        if moves.len() > MOST_MOVES {
            let most = grouped(MOST_MOVES as u64);
            refuse!("there are over {most} winning moves; ask for fewer with --moves");
        }
        Ok(moves)
    }

    /// Calls `found` with what is left by each move from `heap` to `value`.
    fn moves_to(&self, heap: u64, value: u64, found: &mut Found) -> ControlFlow<()> {
        if self.sequence.proof.is_some_and(|proof| proof.pattern.saltus > 0) {
            return self.rising_moves_to(heap, value, found);
        }
        for (taken, digit) in self.rules.takes(heap) {
            let left = heap - taken;
            if digit & if left == 0 { NOTHING } else { ONE_HEAP } != 0 && self.value(left) == value
            {
                found(&[left][..usize::from(left > 0)])?;
            }
            if digit & TWO_HEAPS != 0 {
                let half = left.saturating_sub(self.rules.splits_unequally().into()) / 2;
                self.while_fertile(1..=half, |a| self.offer(&[a, left - a], value, found))?;
            }
            if digit & THREE_HEAPS != 0 {
                self.while_fertile(1..=left / 3, |a| {
                    let offer = |b| self.offer(&[a, b, left - a - b], value, found);
                    self.while_fertile(a..=(left - a) / 2, offer)
                })?;
            }
        }
        ControlFlow::Continue(())
    }

    /// With a saltus no move splits, and each heap of the block comes to `value` at most once.
    fn rising_moves_to(&self, heap: u64, value: u64, found: &mut Found) -> ControlFlow<()> {
        let Some(pattern) = self.sequence.proof.map(|proof| proof.pattern) else {
            return ControlFlow::Continue(());
        };
        let with_value = (0..pattern.block().end as u64).filter_map(|early| {
            let rise = value.checked_sub(self.value(early))?;
            let rounds =
                if early < pattern.preperiod as u64 { 0 } else { rise / pattern.saltus as u64 };
            let left = rounds.checked_mul(pattern.period as u64)?.checked_add(early)?;
            (left < heap && self.value(left) == value).then_some(left)
        });
        let mut lefts: Vec<u64> = with_value.collect();
        lefts.sort_unstable();
        let lefts =
            lefts.iter().rev().map(|left| &std::slice::from_ref(left)[..usize::from(*left > 0)]);
        lefts.filter(|left| self.rules.allows(heap, left)).try_for_each(found)
    }

    fn offer(&self, left: &[u64], value: u64, found: &mut Found) -> ControlFlow<(), bool> {
        let wins = self.sum(left) == value;
        if wins {
            found(left)?;
        }
        ControlFlow::Continue(wins)
    }

    /// Tries each of `parts` until the period shows that no more can win. True if any did.
    fn while_fertile(
        &self,
        parts: RangeInclusive<u64>,
        mut wins: impl FnMut(u64) -> ControlFlow<(), bool>,
    ) -> ControlFlow<(), bool> {
        let patience = self.sequence.proof.map_or(usize::MAX, |proof| proof.pattern.block().end);
        let (mut barren, mut any) = (0, false);
        for part in parts {
            barren = if wins(part)? { 0 } else { barren + 1 };
            any |= barren == 0;
            if barren > patience {
                break;
            }
        }
        ControlFlow::Continue(any)
    }
}

type Found<'a> = dyn FnMut(&[u64]) -> ControlFlow<()> + 'a;
