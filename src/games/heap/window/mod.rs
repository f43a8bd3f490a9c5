//! Runs in constant memory, which keep a head and a window in place of the table.
//!
//! The first heaps are solved as for a table, which proves most periods. After them, only a
//! game whose rare heaps have died out can go on; see [`sliding`].

mod cursor;
mod sliding;
mod summary;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use cursor::Cursor;
use serde::{Deserialize, Serialize};
use sliding::Sliding;
pub use summary::{Rare, Summary, WindowProof, header};

use super::octal::Census;
use super::period::{Proof, Theorem};
use super::sequence::Sequence;
use super::solver::Solver;
use super::values::{Values, at_any_width};
use super::{Goal, Rules, Tally, Until};
use crate::error::{Error, Result, refuse};
use crate::run::{Run, Stage};
use crate::store::Checkpoint;
use crate::text::show::grouped;

/// The last heap of the head.
pub const HEAD: usize = 1 << 22;
/// What a run may use, and so the largest value that it can count.
const MEMORY: u64 = 200 << 20;
const LARGEST_VALUE: u64 = 1 << 20;
const FIRST_PAUSE: usize = 1 << 16;
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// All that a run needs to carry on.
#[derive(Serialize, Deserialize)]
pub enum State {
    Start(Values),
    Sliding(Box<Sliding>),
}

impl Default for State {
    fn default() -> Self {
        State::Start(Values::default())
    }
}

impl State {
    /// Whether a run can carry on from here without having passed its goal.
    pub fn can_reach(&self, goal: Goal) -> bool {
        match self {
            State::Start(_) => true,
            State::Sliding(sliding) => sliding.can_reach(goal),
        }
    }
}

/// One run of a game, from some state to its goal.
pub struct Job<'a> {
    pub rules: &'a Rules,
    pub goal: Goal,
    pub head: usize,
    pub checkpoint: Option<&'a Checkpoint>,
}

impl Job<'_> {
    /// The state is saved now and then, on a signal, and at the end, for a run with a later goal.
    pub fn run(&self, state: State, run: &Run) -> Result<Summary> {
        let run = &Run { memory: run.memory.min(MEMORY), ..run.clone() };
        let stage = run.stage("heaps", self.goal.max + 1);
        let sliding = match state {
            State::Sliding(sliding) => sliding,
            State::Start(values) => {
                let sequence = self.start(values, &stage, run)?;
                if sequence.proof.is_some() || sequence.values.len() as u64 > self.goal.max {
                    return self.summarise(&sequence);
                }
                if !self.rules.has_window() {
                    return Err(self.cannot_slide());
                }
                Box::new(Sliding::new(self.head, sequence.values))
            }
        };
        let stage = stage.resumed_at(sliding.solved());
        run.parallel(|| self.slide(State::Sliding(sliding), &stage, run))
    }

    /// Solves the heaps that come before the first cut.
    fn start(&self, mut values: Values, stage: &Stage, run: &Run) -> Result<Sequence> {
        let capacity = Cursor::capacity(self.head) as u64;
        let can_end = self.rules.has_window() || Theorem::of(self.rules).is_some();
        if self.goal.max >= capacity && !can_end {
            return Err(self.cannot_slide());
        }
        let (end, known) = (capacity.min(self.goal.max + 1) as usize, values.len());
        values.truncate(end);
        let (mut sequence, mut saved) = (Sequence::new(self.rules, values, end), Instant::now());
        let save = |values: &Values| match values.len() > known {
            true => self.save(&State::Start(values.clone())),
            false => Ok(()),
        };
        // It pauses each time the heaps double, to see whether there is any use in going on.
        let mut pause = FIRST_PAUSE.max(sequence.values.len());
        let mut has_warned = false;
        loop {
            let solved = sequence.solve(pause.min(end), run, |values, _| {
                stage.set(values.len() as u64);
                if saved.elapsed() > SAVE_INTERVAL {
                    save(values)?;
                    saved = Instant::now();
                }
                Ok(())
            });
            if matches!(solved, Err(Error::Interrupted)) {
                save(&sequence.values)?;
            }
            solved?;
            let tally = at_any_width!(&sequence.values, values => Tally::of(0, values, false));
            check_value(Some(tally.largest))?;
            if sequence.proof.is_some() {
                return Ok(sequence);
            } else if pause >= end {
                return save(&sequence.values).map(|()| sequence);
            }
            if let Solver::Octal(octal) = &sequence.solver
                && self.goal.max >= capacity
                && octal.rare_heaps().len() > pause / 16
                && !std::mem::replace(&mut has_warned, true)
            {
                run.note(format!(
                    "Rare heaps are still frequent at {}. Unless they die out by {}, or a period \
                     is proved, this run will stop at {}.",
                    grouped(pause as u64),
                    grouped(self.head as u64),
                    grouped(capacity - 1)
                ));
            }
            pause *= 2;
        }
    }

    fn cannot_slide(&self) -> Error {
        Error::Refused(format!(
            "past heap {}, --window needs a proved period, or an octal game with few rare heaps",
            grouped(Cursor::capacity(self.head) as u64 - 1)
        ))
    }

    /// The summary of a run that needed no cut.
    fn summarise(&self, Sequence { values, proof, .. }: &Sequence) -> Result<Summary> {
        let solved = values.len() as u64 - 1;
        let max_n = if self.goal.until == Until::Max { self.goal.max } else { solved };
        check_value(proof.map_or(Some(0), |proof| proof.pattern.value(values, max_n)))?;
        let mut tally = at_any_width!(values, values => Tally::of(0, values, true));
        if let Some(proof) = proof {
            tally.add_by_period(proof.pattern, values, solved + 1..max_n + 1);
        }
        let rare = (proof.is_none() && self.rules.has_window()).then(|| {
            let mut census = Census::default();
            at_any_width!(values, values => census.add(1, &values[1..]));
            Rare::of(self.rules, &census, values)
        });
        let proof = proof.map(|Proof { pattern, theorem, .. }| WindowProof {
            pattern,
            theorem: theorem.name().to_owned(),
            last_heap: solved,
            recurrence: None,
        });
        Ok(Summary { max_n, tally, rare, proof })
    }

    fn slide(&self, mut state: State, stage: &Stage, run: &Run) -> Result<Summary> {
        let mut saved = Instant::now();
        loop {
            let State::Sliding(sliding) = &mut state else { unreachable!("the start is over") };
            let summary = sliding.step(self.rules, self.goal, stage, run)?;
            if summary.is_some() || run.check().is_err() || saved.elapsed() > SAVE_INTERVAL {
                self.save(&state)?;
                saved = Instant::now();
                match summary {
                    Some(summary) => return Ok(summary),
                    None => run.check()?,
                }
            }
        }
    }

    fn save(&self, state: &State) -> Result<()> {
        self.checkpoint.map_or(Ok(()), |checkpoint| checkpoint.save(state))
    }
}

/// Refuses a value that would make the histogram too long. `None` is past 2^64 − 1.
fn check_value(value: Option<u64>) -> Result<()> {
    if value.is_none_or(|value| value > LARGEST_VALUE) {
        refuse!("--window counts values up to {}", grouped(LARGEST_VALUE));
    }
    Ok(())
}
