//! A job's threads, memory budget and cancel flag.

use std::fmt::{self, Display};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Cancel, Kernel, Observer, Stage, lock, memory};
use crate::error::{Error, Result, over_budget};
use crate::text::show::{estimate, size};

/// The threads and the memory that a job may use, and a way to stop it.
///
/// A run has a thread pool of its own, so two runs in one process never hold each other up. Its
/// clones share that pool, and stop together.
#[derive(Clone)]
pub struct Run {
    /// How many of the pool's threads the job should keep busy.
    pub(crate) threads: usize,
    /// The budget, in bytes.
    pub(crate) memory: u64,
    pub(crate) kernel: Kernel,
    pub(crate) pool: Arc<ThreadPool>,
    pub(crate) cancel: Cancel,
    pub(crate) observer: Option<Arc<dyn Observer>>,
}

impl Run {
    /// A run on this many threads, or on every core for 0. It may use most of the memory.
    ///
    /// # Errors
    /// If the threads cannot be started.
    pub fn new(threads: usize) -> Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = if threads == 0 && cores > memory::most_threads() {
            memory::most_threads()
        } else {
            threads
        };
        let pool = (ThreadPoolBuilder::new().num_threads(threads).build())
            .map_err(|error| Error::Refused(format!("cannot start the threads: {error}")))?;
        Ok(Run {
            threads: pool.current_num_threads(),
            memory: memory::default_budget(pool.current_num_threads()),
            kernel: Kernel::fastest(),
            pool: Arc::new(pool),
            cancel: Cancel::default(),
            observer: None,
        })
    }

    /// The same run, with a budget of `bytes`. A job that needs more ends in [`Error::OverBudget`].
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Run { memory: bytes, ..self }
    }

    /// Has the run's jobs, now and later, end in [`Error::Interrupted`]. Any thread may call it.
    pub fn cancel(&self) {
        self.cancel.request();
    }
}

impl Run {
    /// Fails once the job has been asked to stop. Cheap enough for any outer loop.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.cancel.is_requested() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// The same run, held to one kernel.
    pub(crate) fn with_kernel(self, kernel: Kernel) -> Run {
        Run { kernel, ..self }
    }

    /// The same run, for work whose progress is not to be shown.
    pub(crate) fn silent(&self) -> Run {
        Run { observer: None, ..self.clone() }
    }

    /// Does `work` in a run that also stops after `limit`. Returns whether it ended in time.
    pub(crate) fn within(
        &self,
        limit: Duration,
        work: &mut dyn FnMut(&Run) -> Result<()>,
    ) -> Result<bool> {
        let (inner, began) = (Run { cancel: Cancel::default(), ..self.clone() }, Instant::now());
        let done = thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            let cancel = inner.cancel.clone();
            let watch = move || {
                while began.elapsed() < limit && self.check().is_ok() {
                    if ended.recv_timeout(Duration::from_millis(10))
                        != Err(RecvTimeoutError::Timeout)
                    {
                        break;
                    }
                }
                cancel.request();
            };
            let watcher = thread::Builder::new().spawn_scoped(scope, watch);
            watcher.map_err(|error| Error::Refused(format!("cannot start a thread: {error}")))?;
            work(&inner)
        });
        match done {
            Err(Error::Interrupted) => self.check().map(|()| false),
            done => done.map(|()| true),
        }
    }

    /// Does `work` inside the pool. Every use of rayon must lie within such a call.
    pub(crate) fn parallel<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        // Through `dyn`, rayon's machinery is compiled once and not for each caller.
        let (mut work, mut result) = (Some(work), None);
        let once: &mut (dyn FnMut() + Send) = &mut || result = work.take().map(|work| work());
        self.pool.install(once);
        result.expect("the pool has done the work")
    }

    /// Does `work` once on each thread of the pool, which it is told the number of.
    pub(crate) fn on_each_thread<T: Send>(&self, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        gathered(self.pool.current_num_threads(), work, |work| self.broadcast(work))
    }

    fn broadcast(&self, work: Indexed) {
        self.pool.broadcast(|thread| work(thread.index()));
    }

    /// Does `work` for each number below `count`, on all threads. The results are in order.
    pub(crate) fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        gathered(count, work, |work| self.for_each(count, work))
    }

    fn for_each(&self, count: usize, work: Indexed) {
        self.parallel(|| (0..count).into_par_iter().with_max_len(1).for_each(work));
    }

    /// Refuses `job` if its estimate of `bytes` is past the budget.
    pub(crate) fn reserve(&self, bytes: f64, job: impl Display) -> Result<()> {
        if bytes > self.memory as f64 || bytes.is_nan() {
            let (needed, budget) = (estimate(bytes), size(self.memory as f64));
            over_budget!("{job} needs {needed} of memory, but the limit (--memory) is {budget}");
        }
        Ok(())
    }

    /// Reports the progress of `total` steps, until the stage is dropped. 0 means unknown.
    pub(crate) fn stage(&self, steps: &str, total: u64) -> Stage {
        Stage::begin(self.observer.as_ref(), steps, total)
    }

    /// Tells the user something that is not a result.
    pub(crate) fn note(&self, note: impl Display) {
        if let Some(observer) = &self.observer {
            observer.note(&note.to_string());
        }
    }
}

/// Through `dyn`, rayon's machinery is compiled once and not for each caller.
type Indexed<'a> = &'a (dyn Fn(usize) + Sync);

/// The results of `work`, which `share` calls once with each number below `count`.
fn gathered<T: Send>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    share: impl FnOnce(Indexed),
) -> Vec<T> {
    let results = Vec::from_iter((0..count).map(|_| Mutex::new(None)));
    share(&|index| *lock(&results[index]) = Some(work(index)));
    results.iter().filter_map(|result| lock(result).take()).collect()
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut run = f.debug_struct("Run");
        run.field("threads", &self.threads).field("memory", &self.memory).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_runs_share_neither_threads_nor_fate() {
        let (one, three) = (Run::new(1).unwrap(), Run::new(3).unwrap());
        assert_eq!([&one, &three].map(|run| run.parallel(rayon::current_num_threads)), [1, 3]);
        one.clone().cancel();
        assert!(matches!(one.check(), Err(Error::Interrupted)) && three.check().is_ok());
    }
}
