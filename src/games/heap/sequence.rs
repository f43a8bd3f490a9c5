//! A game's values as they grow, watched for a period.

use std::ops::Range;

use super::Rules;
use super::goal::{Goal, Until};
use super::period::{Attempt, Proof, Theorem};
use super::solver::Solver;
use super::values::Values;
use crate::engine::Convention;
use crate::error::Result;
use crate::run::Run;
use crate::table::ProvedPeriod;

/// Up to here the values are too few to be worth storing before the end.
const FEW: usize = 1 << 12;
/// The most values that are handed on at a time.
const PIECE: usize = 1 << 16;

pub struct Sequence {
    /// G(0), G(1), … They end with the proof, if there is one.
    pub values: Values,
    pub proof: Option<Proof>,
    pub solver: Solver,
    /// The number of copies of the values in memory: 2 if an unsaved table holds them too.
    pub copies: usize,
    theorem: Option<Theorem>,
    /// The length at which to search for a proof again, and the least length that a proof needs.
    next_search: usize,
    proof_needs: usize,
    /// The length at the last search.
    searched: Option<usize>,
}

impl Sequence {
    /// Carries on after `values`, for heaps below `end`.
    pub fn new(rules: &Rules, values: Values, end: usize) -> Self {
        Sequence::proving_by(Theorem::of(rules), rules, values, end)
    }

    fn proving_by(theorem: Option<Theorem>, rules: &Rules, values: Values, end: usize) -> Self {
        let solver = Solver::new(rules, &values, end);
        let next_search = if theorem.is_some() { values.len().max(64) } else { usize::MAX };
        let proof_needs = if theorem.is_some() { 0 } else { usize::MAX };
        Sequence {
            values,
            proof: None,
            solver,
            copies: 1,
            theorem,
            next_search,
            proof_needs,
            searched: None,
        }
    }

    /// Solves from heap 0 to `max`, or until a period is proved. `progress` is told now and then how
    /// many heaps are done.
    pub fn solved_to(
        rules: &Rules,
        max: u64,
        run: &Run,
        mut progress: impl FnMut(usize) -> Result<()> + Send,
    ) -> Result<Self> {
        let end = Goal::new(max, Until::Proof)?.max as usize + 1;
        let mut sequence = Sequence::new(rules, Values::default(), end);
        sequence.solve(end, run, |values, _| progress(values.len())).map(|()| sequence)
    }

    /// Sets the convention. Only a finite subtraction set may be solved in misère play.
    pub fn under(mut self, convention: Convention) -> Self {
        match &mut self.solver {
            Solver::Subtraction(subtraction) => subtraction.convention = convention,
            _ => assert!(!convention.is_misere(), "these rules need the misère search"),
        }
        self
    }

    /// Solves up to `end` values, or until a period is proved.
    ///
    /// `emit` is shown the values so far, and a range of them that is new and falls short of the
    /// end of any proof. So a table that stores those never lacks a certificate that it could have.
    pub fn solve(
        &mut self,
        end: usize,
        run: &Run,
        mut emit: impl FnMut(&Values, Range<usize>) -> Result<()> + Send,
    ) -> Result<()> {
        let mut emitted = self.values.len();
        // Inside the pool, a step hands work to other threads without waking this one.
        run.parallel(|| {
            while self.proof.is_none() {
                let len = self.values.len();
                if len >= self.next_search.min(end) {
                    self.search();
                    if len >= end || self.proof.is_some() {
                        break;
                    }
                }
                run.check()?;
                let stop = self.next_search.min(end);
                self.solver.admit(&self.values, self.copies, stop.min(len + len / 2 + FEW), run)?;
                let safe = if len < FEW && self.theorem.is_some() {
                    0
                } else {
                    self.proof_needs.min(end) - 1
                };
                let mut outcome = Ok(());
                self.solver.advance(&mut self.values, stop, run, |values| {
                    let fresh = emitted..safe.clamp(emitted, values.len().max(emitted));
                    emitted = fresh.end;
                    // Rows after a failed write would land in the wrong place.
                    if outcome.is_ok() {
                        outcome = emit(values, fresh);
                    }
                });
                outcome?;
            }
            Ok(())
        })
    }

    fn search(&mut self) {
        if self.searched.replace(self.values.len()) == Some(self.values.len()) {
            return;
        }
        match self.theorem.map(|theorem| theorem.search(&self.values)) {
            Some(Attempt::Proved(proof)) => {
                self.values.truncate(proof.heaps);
                self.proof = Some(proof);
            }
            Some(Attempt::Open { again, needs }) => {
                (self.next_search, self.proof_needs) = (again, needs)
            }
            None => {}
        }
    }

    /// The largest value in the last period up to the heap `max`, if one is proved. With a saltus, no
    /// earlier period has a larger one.
    pub fn largest_in_last_period(&self, max: u64) -> u64 {
        let heaps = (0..=max).rev().take(self.proof.map_or(0, |proof| proof.pattern.period));
        heaps.filter_map(|heap| self.value(heap)).max().unwrap_or(0)
    }

    /// G(`heap`), if the values or their period reach it.
    pub fn value(&self, heap: u64) -> Option<u64> {
        match self.proof {
            Some(proof) => proof.pattern.value(&self.values, heap),
            None => {
                (heap < self.values.len() as u64).then(|| self.values.get(heap as usize) as u64)
            }
        }
    }
}

impl Rules {
    /// Shows `emit` the values of all the heaps below `end`, a run at a time. The first are `known`.
    /// If those are the rules' own, it `may_prove` a period and go on by that.
    /// Only a finite subtraction set may be solved in misère play.
    pub(crate) fn values_after(
        &self,
        known: Vec<u32>,
        may_prove: bool,
        end: usize,
        convention: Convention,
        run: &Run,
        emit: &mut (dyn FnMut(&[u32]) -> Result<()> + Send),
    ) -> Result<()> {
        let (mut values, mut done) = (Values::default(), 0);
        values.extend(&known);
        drop(known);
        let mut emit_to = |end: usize, value: &dyn Fn(usize) -> u32| {
            while done < end {
                let heaps = done..end.min(done + PIECE);
                done = heaps.end;
                emit(&heaps.map(value).collect::<Vec<_>>())?;
            }
            Ok(())
        };
        let theorem = Theorem::of(self).filter(|_| may_prove);
        let mut sequence = Sequence::proving_by(theorem, self, values, end).under(convention);
        sequence
            .solve(end, run, |values, new| emit_to(new.end, &|heap| values.get(heap) as u32))?;
        let value = |heap| sequence.value(heap as u64).and_then(|it| it.try_into().ok());
        emit_to(end, &|heap| value(heap).unwrap_or(u32::MAX))
    }

    /// The Grundy values of the heaps from 0 to `max`, computed on all cores.
    ///
    /// ```
    /// let kayles: gametab::Rules = "0.77".parse()?;
    /// assert_eq!(kayles.grundy_values(6)?, [0, 1, 2, 3, 1, 4, 3]);
    /// # Ok::<(), gametab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If they cannot fit in memory.
    pub fn grundy_values(&self, max: u64) -> Result<Vec<u64>> {
        self.grundy_values_on(max, &Run::new(0)?)
    }

    /// The same, within the threads and the memory of `run`.
    ///
    /// # Errors
    /// Also if the run is cancelled.
    pub fn grundy_values_on(&self, max: u64, run: &Run) -> Result<Vec<u64>> {
        run.reserve(12.0 * max as f64, "that many values")?;
        let sequence = Sequence::solved_to(self, max, run, |_| Ok(()))?;
        Ok((0..=max).map_while(|heap| sequence.value(heap)).collect())
    }

    /// The period, if the heaps up to `max` prove one.
    ///
    /// # Errors
    /// If the run is cancelled, or its memory runs out first.
    pub fn period(&self, max: u64, run: &Run) -> Result<Option<ProvedPeriod>> {
        Ok(Sequence::solved_to(self, max, run, |_| Ok(()))?.proof.map(Proof::certificate))
    }
}
