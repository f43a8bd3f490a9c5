//! Long runs, done in rounds with a checkpoint between them.
//!
//! Every route is a series of jobs: the lengths of the top row, or the values. Once all the jobs
//! before some one are done, and no later one is begun, its state is the same whatever the threads.
//! A round ends there.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::wavefront::{self, Task};
use crate::error::{Error, Result};
use crate::run::{Growth, Run, Stage};
use crate::store::{Checkpoint, Transfer};

/// A run that looks like taking `INTERVAL` or more first saves after this.
const FIRST_SAVE: Duration = Duration::from_secs(15);
const INTERVAL: Duration = Duration::from_secs(60);
/// After a signal, the jobs that are under way have this long to finish.
const GRACE: Duration = Duration::from_secs(10);

/// Where a run saves, and how often if not as usual.
#[derive(Clone, Copy)]
pub struct Checkpointing<'a> {
    pub checkpoint: &'a Checkpoint,
    pub interval: Option<Duration>,
}

pub struct Rounds<'a> {
    run: &'a Run,
    saving: Option<Checkpointing<'a>>,
    stage: Stage,
    done: AtomicU64,
    total: u64,
    began: Instant,
    next_save: Instant,
    signalled: OnceLock<Instant>,
}

impl<'a> Rounds<'a> {
    /// For work on `total` of these `steps`.
    pub fn new(steps: &str, total: u64, saving: Option<Checkpointing<'a>>, run: &'a Run) -> Self {
        let (stage, began) = (run.stage(steps, total).growing(Growth::Even), Instant::now());
        let next_save = began + saving.and_then(|saving| saving.interval).unwrap_or(FIRST_SAVE);
        Rounds {
            run,
            saving,
            stage,
            done: AtomicU64::new(0),
            total,
            began,
            next_save,
            signalled: OnceLock::new(),
        }
    }

    /// Does all `jobs` as a [`wavefront`], carrying on from any checkpoint. `transfer` goes through
    /// all that the jobs before a given one have found, or have left for later ones.
    pub fn pipeline<Worker: Send>(
        mut self,
        workers: &mut [Worker],
        jobs: usize,
        steps: impl Fn(usize) -> usize + Sync,
        visit: impl Fn(&mut Worker, Task, &Rounds) -> Result<()> + Sync,
        transfer: impl Fn(&mut [Worker], usize, &mut Transfer) -> Result<()>,
    ) -> Result<()> {
        let mut next = 0;
        let all =
            |workers: &mut [Worker], next: &mut usize, done: &AtomicU64, to: &mut Transfer| {
                *next = to.number(*next as u64, jobs as u64 - 1)? as usize;
                done.store(to.number(done.load(Relaxed), u64::MAX)?, Relaxed);
                transfer(workers, *next, to)
            };
        if let Some(Checkpointing { checkpoint, .. }) = self.saving
            && checkpoint.load_in_place(|from| all(workers, &mut next, &self.done, from))?
        {
            self.run.note(format_args!("Resuming from {}.", checkpoint.path().display()));
            self.stage = self.stage.resumed_at(self.done.load(Relaxed));
        }
        loop {
            next = wavefront::run(
                workers,
                next..jobs,
                &steps,
                || self.is_over(),
                |worker, task| visit(worker, task, &self),
            )?;
            let Some(Checkpointing { checkpoint, interval }) = self.saving.filter(|_| next < jobs)
            else {
                return Ok(());
            };
            let began = Instant::now();
            match checkpoint.save_in_place(|to| all(workers, &mut next, &self.done, to)) {
                Ok(()) if self.run.check().is_err() => {
                    let path = checkpoint.path().display();
                    self.run.note(format_args!(
                        "{path} has the work so far; the same command carries on."
                    ));
                }
                Ok(()) => {}
                // The table itself may well fit where a checkpoint does not.
                Err(error @ Error::File { .. }) => {
                    self.run.note(format_args!("Going on without checkpoints: {error}"));
                    self.saving = None;
                }
                Err(error) => return Err(error),
            }
            self.run.check()?;
            self.next_save =
                Instant::now() + interval.unwrap_or(INTERVAL.max(10 * began.elapsed()));
        }
    }

    /// Counts steps that are done. It fails if the work is to stop at once.
    pub fn advance(&self, steps: u64) -> Result<()> {
        self.stage.set(self.done.fetch_add(steps, Relaxed) + steps);
        self.run.check().or_else(|interrupted| {
            let may_finish = self.is_worth_saving()
                && self.signalled.get_or_init(Instant::now).elapsed() < GRACE;
            if may_finish { Ok(()) } else { Err(interrupted) }
        })
    }

    /// Whether no further job should begin.
    fn is_over(&self) -> bool {
        let Some(saving) = self.saving else { return false };
        let share = self.done.load(Relaxed) as f64 / self.total as f64;
        let is_long = saving.interval.is_some()
            || self.began.elapsed().as_secs_f64() > share * INTERVAL.as_secs_f64();
        Instant::now() >= self.next_save && is_long
            || self.run.check().is_err() && self.is_worth_saving()
    }

    fn is_worth_saving(&self) -> bool {
        self.saving
            .is_some_and(|saving| saving.interval.is_some() || self.began.elapsed() > FIRST_SAVE)
    }
}
