//! How a job reports what is not its result: its progress, and notes.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};

use super::sync::lock;

/// Whoever watches a job.
pub trait Observer: Send + Sync {
    fn note(&self, note: &str);

    /// A stage begins, and may be looked at until it ends. Several may run at once.
    fn begin(&self, stage: &Arc<Progress>);

    fn end(&self, stage: &Arc<Progress>);
}

/// How far a stage has got.
pub struct Progress {
    /// What it counts, such as `heaps`.
    pub steps: String,
    /// 0 if that is unknown.
    pub total: u64,
    done: AtomicU64,
    details: Mutex<Details>,
}

#[derive(Clone, Default)]
pub struct Details {
    /// The steps that an earlier run took.
    pub resumed_at: u64,
    pub growth: Growth,
    /// Which it is, if it is one of several parts of a larger stage.
    pub name: Option<String>,
    pub remark: String,
}

/// How the time for n steps grows with n.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Growth {
    /// Late steps cost no more than early ones, though some cost far more than others.
    Even,
    /// Every step costs about the same, and each thread is always on one.
    Uniform,
    /// That must be measured.
    #[default]
    Unknown,
    /// Likewise, but it is as n² where a resumed job has too short a history to tell.
    Quadratic,
}

impl Progress {
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    pub fn details(&self) -> MutexGuard<'_, Details> {
        lock(&self.details)
    }
}

/// One stretch of a job, which nobody need be watching. It may be shared between threads.
#[derive(Default)]
pub struct Stage(Option<(Arc<Progress>, Arc<dyn Observer>)>);

impl Stage {
    pub(super) fn begin(observer: Option<&Arc<dyn Observer>>, steps: &str, total: u64) -> Self {
        Stage(observer.map(|observer| {
            let (steps, done, details) = (steps.to_owned(), AtomicU64::new(0), Mutex::default());
            let progress = Arc::new(Progress { steps, total, done, details });
            observer.begin(&progress);
            (progress, observer.clone())
        }))
    }

    /// Starts from steps that an earlier run took, which do not count toward the rate.
    pub fn resumed_at(self, done: u64) -> Self {
        self.describe(|details| details.resumed_at = done);
        self.set(done);
        self
    }

    /// Marks it as one of several parts of a larger stage.
    pub fn named(self, name: &str) -> Self {
        self.describe(|details| details.name = Some(name.to_owned()));
        self
    }

    pub fn growing(self, growth: Growth) -> Self {
        self.describe(|details| details.growth = growth);
        self
    }

    /// A count that is behind an earlier one changes nothing.
    pub fn set(&self, done: u64) {
        if let Some((progress, _)) = &self.0 {
            progress.done.fetch_max(done, Relaxed);
        }
    }

    pub fn advance(&self, steps: u64) {
        if let Some((progress, _)) = &self.0 {
            progress.done.fetch_add(steps, Relaxed);
        }
    }

    /// Says in a few words how the work stands.
    pub fn remark(&self, words: String) {
        self.describe(|details| details.remark = words);
    }

    fn describe(&self, change: impl FnOnce(&mut Details)) {
        if let Some((progress, _)) = &self.0 {
            change(&mut progress.details());
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if let Some((progress, observer)) = &self.0 {
            observer.end(progress);
        }
    }
}
