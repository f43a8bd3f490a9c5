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
use crate::job::{Autosave, Pace};
use crate::run::{Growth, Run, Stage};
use crate::store::{Checkpoint, Transfer};

/// Unless the user says how often, only a run that looks like outlasting one interval saves.
const PACE: Pace = Pace { first: 15.0, ..Pace::every(60.0) };
/// After a signal, the jobs that are under way have this long to finish.
const GRACE: Duration = Duration::from_secs(10);

pub struct Checkpointing {
    autosave: Autosave,
    /// Whether the user chose the interval. Then even a short run saves.
    is_asked_for: bool,
}

impl Checkpointing {
    pub fn new(checkpoint: Checkpoint, seconds: Option<f64>, run: &Run) -> Self {
        let pace =
            seconds.map_or(PACE, |seconds| Pace { cost_factor: 0.0, ..Pace::every(seconds) });
        let autosave = Autosave::new(Some(checkpoint), pace, run);
        Checkpointing { autosave, is_asked_for: seconds.is_some() }
    }
}

/// Saves or loads the state that the jobs before a given one leave.
type State<'a> = &'a mut dyn FnMut(usize, &mut Transfer) -> Result<()>;

pub struct Rounds<'a> {
    run: &'a Run,
    saving: Option<Checkpointing>,
    stage: Stage,
    done: AtomicU64,
    total: u64,
    began: Instant,
    signalled: OnceLock<Instant>,
}

impl<'a> Rounds<'a> {
    /// For work on `total` of these `steps`.
    pub fn new(steps: &str, total: u64, saving: Option<Checkpointing>, run: &'a Run) -> Self {
        let (stage, began) = (run.stage(steps, total).growing(Growth::Even), Instant::now());
        let (done, signalled) = Default::default();
        Rounds { run, saving, stage, done, total, began, signalled }
    }

    /// Does all `jobs` as a [`wavefront`], carrying on from any checkpoint. `transfer` saves or
    /// loads the state that the jobs before a given one leave.
    pub fn pipeline<Worker: Send>(
        mut self,
        workers: &mut [Worker],
        jobs: usize,
        steps: impl Fn(usize) -> usize + Sync,
        visit: impl Fn(&mut Worker, Task, &Rounds) -> Result<()> + Sync,
        transfer: impl Fn(&mut [Worker], usize, &mut Transfer) -> Result<()>,
    ) -> Result<()> {
        let mut next = self.resume(jobs, &mut |next, from| transfer(workers, next, from))?;
        self.stage = self.stage.resumed_at(self.done.load(Relaxed));
        loop {
            let (visit, rounds) = (&visit, &self);
            let crew = (workers.iter_mut())
                .map(|worker| Box::new(move |task| visit(worker, task, rounds)) as _);
            next = wavefront::run(crew.collect(), next..jobs, &steps, &|| self.is_over())?;
            if next == jobs {
                return Ok(());
            }
            self.save(next, jobs, &mut |next, to| transfer(workers, next, to))?;
        }
    }

    /// Loads any checkpoint, and returns the first job that is left.
    fn resume(&mut self, jobs: usize, state: State) -> Result<usize> {
        let mut next = 0;
        if let Some(Checkpointing { autosave, .. }) = &mut self.saving {
            autosave.resume(|checkpoint| {
                checkpoint.load_in_place(|from| whole(&mut next, jobs, &self.done, state, from))
            })?;
        }
        Ok(next)
    }

    fn save(&mut self, mut next: usize, jobs: usize, state: State) -> Result<()> {
        let Some(Checkpointing { autosave, .. }) = &self.saving else { return Ok(()) };
        match autosave.save(|checkpoint| {
            checkpoint.save_in_place(|to| whole(&mut next, jobs, &self.done, state, to))
        }) {
            // The table itself may well fit where a checkpoint does not.
            Err(error @ Error::File { .. }) => {
                self.run.note(format_args!("Going on without checkpoints: {error}"));
                self.saving = None;
            }
            saved => saved?,
        }
        self.run.check()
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
        let Some(saving) = &self.saving else { return false };
        let share = self.done.load(Relaxed) as f64 / self.total as f64;
        let is_long = self.began.elapsed().as_secs_f64() > share * PACE.interval;
        saving.autosave.is_due() && (saving.is_asked_for || is_long)
            || self.run.check().is_err() && self.is_worth_saving()
    }

    fn is_worth_saving(&self) -> bool {
        let is_old = self.began.elapsed().as_secs_f64() > PACE.first;
        self.saving.as_ref().is_some_and(|saving| saving.is_asked_for || is_old)
    }
}

/// Saves or loads all of a checkpoint: the `next` job, the steps that are `done`, and the state.
fn whole(
    next: &mut usize,
    jobs: usize,
    done: &AtomicU64,
    state: State,
    transfer: &mut Transfer,
) -> Result<()> {
    *next = transfer.number(*next as u64, jobs as u64 - 1)? as usize;
    done.store(transfer.number(done.load(Relaxed), u64::MAX)?, Relaxed);
    state(*next, transfer)
}
