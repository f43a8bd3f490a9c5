//! Sweeps: many heap games, each solved to its proof or to a bound, one to a thread.

mod list;
mod table;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use list::{Games, Shard};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
pub use table::{Plan, merge};

use super::period::{Pattern, Theorem};
use super::sequence::Sequence;
use super::values::{Values, at_any_width};
use super::verify::recompute;
use super::{Rules, Tally};
use crate::error::Result;
use crate::run::Run;
use crate::table::Table;
use crate::text::show::{counted, quoted};

const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// How many games `verify --deep` solves again.
const SAMPLE: usize = 16;

/// What is known of one game, up to heap `max_n`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub max_n: u64,
    /// The preperiod and the period, if they are proved and there is no saltus.
    pub period: Option<(u64, u64)>,
    pub largest: u64,
}

pub type Findings = BTreeMap<String, Finding>;

impl Finding {
    fn of(sequence: &Sequence, max_n: u64) -> Self {
        let mut largest = at_any_width!(&sequence.values, v => Tally::of(0, v, false).largest);
        let pattern = sequence.proof.map(|proof| proof.pattern);
        if let Some(rising) = pattern.filter(|pattern| pattern.saltus > 0) {
            let last_round = (0..=max_n).rev().take(rising.period);
            largest = last_round.filter_map(|heap| sequence.value(heap)).fold(largest, u64::max);
        }
        let period = pattern.filter(|pattern| pattern.saltus == 0);
        Finding { max_n, period: period.map(|p| (p.preperiod as u64, p.period as u64)), largest }
    }

    /// The finding up to `max_n`, if this one implies it.
    pub fn carried_to(self, rules: &Rules, max_n: u64) -> Option<Self> {
        let is_proved =
            self.period.zip(Theorem::of(rules)).is_some_and(|((from, period), theorem)| {
                let pattern =
                    Pattern { preperiod: from as usize, period: period as usize, saltus: 0 };
                from.max(period) <= max_n && theorem.heaps_needed(pattern) as u64 <= max_n + 1
            });
        (is_proved || self.max_n == max_n).then_some(Finding { max_n, ..self })
    }
}

fn solve(rules: &Rules, max_n: u64, run: &Run) -> Result<Sequence> {
    let mut sequence = Sequence::new(rules, Values::default(), max_n as usize + 1);
    sequence.solve(max_n as usize + 1, run, |_, _| Ok(()))?;
    Ok(sequence)
}

/// Adds to `findings` the games that it lacks. `save` is called now and then, and on any failure.
pub fn classify(
    games: &Games,
    max_n: u64,
    findings: Findings,
    run: &Run,
    save: impl Fn(&Findings) -> Result<()> + Sync,
) -> Result<Findings> {
    let waiting: Vec<_> =
        games.by_code.iter().filter(|game| !findings.contains_key(game.0)).collect();
    let stage = run.stage("games", games.by_code.len() as u64).resumed_at(findings.len() as u64);
    let share = run.memory / run.threads.min(waiting.len()).max(1) as u64;
    let each = &Run { memory: share, threads: 1, ..run.clone() };
    let shared = Mutex::new((waiting.into_iter(), findings, Instant::now() + SAVE_INTERVAL));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    // A thread that finds no game waiting helps with the steps of those that are left.
    let outcomes = run.on_each_thread(|_| {
        let next = || lock().0.next();
        while let Some((code, rules)) = next() {
            let sequence = solve(rules, max_n, each).map_err(|error| error.at(quoted(code)))?;
            let finding = Finding::of(&sequence, max_n);
            stage.advance(1);
            let (_, findings, next_save) = &mut *lock();
            findings.insert(code.clone(), finding);
            let began = Instant::now();
            if began > *next_save {
                save(findings)?;
                *next_save = Instant::now() + SAVE_INTERVAL.max(20 * began.elapsed());
            }
        }
        Ok(())
    });
    let findings = std::mem::take(&mut lock().1);
    match outcomes.into_iter().collect::<Result<()>>() {
        Ok(()) => Ok(findings),
        Err(error) => save(&findings).and(Err(error)),
    }
}

pub fn verify(table: &Table, deep: bool, run: &Run) -> Result<Vec<String>> {
    let (plan, findings) = Plan::read(table)?;
    if plan.shard == Shard::WHOLE && Games::digest(findings.keys()) != plan.digest {
        return Err(table.damaged("its games are not the list that it names"));
    }
    if !deep {
        return Ok(Vec::new());
    }
    super::Goal::new(plan.max_n, super::Until::Proof).map_err(|fault| table.damaged(fault))?;
    let sample = findings.iter().choose_multiple(&mut ChaCha8Rng::seed_from_u64(0), SAMPLE);
    for &(code, finding) in &sample {
        let rules = code.parse().map_err(|fault| table.damaged(fault))?;
        let sequence = solve(&rules, plan.max_n, run)?;
        recompute(table, &rules, &sequence.values, run)?;
        if Finding::of(&sequence, plan.max_n) != *finding {
            return Err(table.damaged(format!("{} comes out differently", quoted(code))));
        }
    }
    let games = counted(sample.len() as u64, "sampled game");
    Ok(vec![format!("Solving {games} again, checked against the definition, gives the same rows.")])
}
