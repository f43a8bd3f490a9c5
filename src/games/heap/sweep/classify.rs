//! Solving the games of a sweep, one to a thread.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::list::Games;
use super::question::{Question, Rows};
use crate::error::Result;
use crate::run::{Growth, Run, lock};
use crate::text::show::quoted;

/// A finished game is saved within this, unless saving is slow.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);

/// The findings so far, which all threads add to.
struct Ledger {
    findings: Rows,
    /// How many of them have been saved, and when more may be.
    saved: usize,
    next_save: Instant,
}

impl Ledger {
    fn save_if_due(&mut self, save: impl Fn(&Rows) -> Result<()>) -> Result<()> {
        let began = Instant::now();
        if self.findings.len() > self.saved && began > self.next_save {
            save(&self.findings)?;
            self.saved = self.findings.len();
            self.next_save = Instant::now() + SAVE_INTERVAL.max(50 * began.elapsed());
        }
        Ok(())
    }
}

/// Adds to `findings` the games that it lacks. `save` is called now and then, and on any failure.
pub fn classify(
    games: &Games,
    question: Question,
    findings: Rows,
    run: &Run,
    save: impl Fn(&Rows) -> Result<()> + Sync,
) -> Result<Rows> {
    let waiting: Vec<_> =
        games.by_code.iter().filter(|game| !findings.contains_key(game.0)).collect();
    let stage = run.stage("games", games.by_code.len() as u64).resumed_at(findings.len() as u64);
    let stage = stage.growing(Growth::Even);
    let share = run.memory / run.threads.min(waiting.len()).max(1) as u64;
    let each = &Run { memory: share, threads: 1, ..run.clone() };
    let ledger =
        Ledger { saved: findings.len(), findings, next_save: Instant::now() + SAVE_INTERVAL };
    let shared = Mutex::new((waiting.into_iter(), ledger));
    // A thread that finds no game waiting helps with the steps of those that are left.
    let outcomes = run.on_each_thread(|_| {
        let next = || lock(&shared).0.next();
        while let Some((code, rules)) = next() {
            let heaps = run.stage("heaps", question.max_n() + 1).named(code);
            let row = question.answer(rules, each, |done| {
                heaps.set(done as u64);
                lock(&shared).1.save_if_due(&save)
            });
            let row = row.map_err(|error| error.at(quoted(code)))?;
            lock(&shared).1.findings.insert(code.clone(), row);
            stage.advance(1);
        }
        Ok(())
    });
    let findings = std::mem::take(&mut lock(&shared).1.findings);
    match outcomes.into_iter().collect::<Result<()>>() {
        Ok(()) => Ok(findings),
        Err(error) => save(&findings).and(Err(error)),
    }
}
