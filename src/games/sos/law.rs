//! The outcomes of the empty boards. Reading empty squares takes the automaton into a cycle, so
//! they are eventually periodic.

use std::fmt;

use super::automaton::START;
use super::board::Symbol;
use super::rule::Rule;
use crate::nimber::Outcome;
use crate::text::show::joined;

/// The outcome of the empty board of every length from 1.
pub struct Law {
    /// The length at which the automaton enters its cycle, and the states in that cycle.
    pub cycle: (u64, u64),
    /// The least period of the outcomes, and the least length from which it holds.
    pub period: u64,
    pub preperiod: u64,
    /// By length, up to the end of the first turn of the cycle.
    outcomes: Vec<Outcome>,
}

impl Law {
    pub fn of(rule: &Rule) -> Self {
        let mut path = vec![START];
        let entry = loop {
            let next = rule.automaton.step(path[path.len() - 1], Symbol::Empty);
            match path.iter().position(|&state| state == next) {
                Some(entry) => break entry as u64,
                None => path.push(next),
            }
        };
        let outcome =
            |&state: &usize| rule.automaton.labels[state].expect("an empty board has no SOS");
        let outcomes: Vec<Outcome> = path.iter().map(outcome).collect();
        let turn = outcomes.len() as u64 - entry;
        let mut law = Law { cycle: (entry, turn), period: turn, preperiod: entry, outcomes };
        let repeats = |n: u64, period| law.outcome(n) == law.outcome(n + period);
        let is_period = |&period: &u64| (entry..entry + turn).all(|n| repeats(n, period));
        let period = (1..turn).find(is_period).unwrap_or(turn);
        let preperiod = (1..entry).rfind(|&n| !repeats(n, period)).map_or(1, |last| last + 1);
        (law.period, law.preperiod) = (period, preperiod);
        law
    }

    pub fn outcome(&self, length: u64) -> Outcome {
        let (entry, turn) = self.cycle;
        self.outcomes[length.checked_sub(entry).map_or(length, |past| entry + past % turn) as usize]
    }

    /// For each residue of the period, the least length from which its outcome never changes.
    pub fn settled(&self) -> Vec<u64> {
        let least = |late: u64| {
            let earlier = (1..=late).rev().step_by(self.period as usize);
            earlier.take_while(|&n| self.outcome(n) == self.outcome(late)).last().unwrap_or(late)
        };
        let mut settled: Vec<u64> =
            (self.preperiod..self.preperiod + self.period).map(least).collect();
        settled.sort_unstable();
        settled
    }
}

/// The outcome of an empty board, in words.
pub fn from_the_start(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::N => "the first player wins",
        Outcome::P => "the second player wins",
        Outcome::D => "a draw",
    }
}

/// Whole lines, one for each outcome.
impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (settled, period) = (self.settled(), self.period);
        for &from in &settled {
            let class = match (period, from % period) {
                (1, _) => format!("all n ≥ {from}"),
                (2, 0) => format!("even n ≥ {from}"),
                (2, _) => format!("odd n ≥ {from}"),
                (_, residue) => format!("n ≥ {from} with n mod {period} = {residue}"),
            };
            writeln!(f, "  {class}: {}", from_the_start(self.outcome(from)))?;
        }
        let is_early = |n: &u64| settled.iter().any(|from| from > n && from % period == n % period);
        for outcome in [Outcome::N, Outcome::P, Outcome::D] {
            let early =
                (1..self.preperiod).filter(is_early).filter(|&n| self.outcome(n) == outcome);
            match joined(early, ", ") {
                none if none.is_empty() => {}
                lengths => writeln!(f, "  n = {lengths}: {}", from_the_start(outcome))?,
            }
        }
        Ok(())
    }
}
