//! Solving the games of a sweep, one to a thread.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::finding::{Finding, Findings};
use super::list::Games;
use crate::error::Result;
use crate::games::heap::sequence::Sequence;
use crate::games::heap::{Rules, Values};
use crate::run::Run;
use crate::text::show::quoted;

const SAVE_INTERVAL: Duration = Duration::from_secs(1);

pub fn solve(rules: &Rules, max_n: u64, run: &Run) -> Result<Sequence> {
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
