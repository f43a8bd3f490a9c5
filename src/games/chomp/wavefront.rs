//! Threads for a sieve, in which every step depends on the steps before it.
//!
//! The work is a series of jobs, and each job calls at the stops 0, 1, 2, … in turn. A job may
//! call at a stop once the job before it has left that stop, so several jobs run at once, one
//! behind the other. A worker holds the memory of one running job: worker k takes the jobs k,
//! k + workers, …. A worker that has to wait gives its thread back to rayon.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};

/// A job at a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub job: usize,
    pub stop: usize,
}

/// Makes every call. `stops(job)` is at least 1 and never falls from one job to the next.
pub fn run<Worker: Send>(
    workers: &mut [Worker],
    jobs: usize,
    stops: impl Fn(usize) -> usize + Sync,
    visit: impl Fn(&mut Worker, Call) -> Result<()> + Sync,
) -> Result<()> {
    if let [worker] = workers {
        let calls = |job| (0..stops(job)).map(move |stop| Call { job, stop });
        return (0..jobs).flat_map(calls).try_for_each(|call| visit(worker, call));
    }
    let next = (0..workers.len()).map(|job| Call { job, stop: 0 }).collect();
    let waiting = workers.iter_mut().map(Some).collect();
    let signals = Mutex::new(Signals { next, waiting, failure: None });
    let wave = Wave { jobs, stops: &stops, visit: &visit, signals };
    rayon::scope(|scope| wave.wake(scope, &mut lock(&wave.signals), 0));
    lock(&wave.signals).failure.take().map_or(Ok(()), Err)
}

/// Locks what belongs to a stop. The order of calls means that nobody else holds it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // Rayon passes on the panic that poisoned it.
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Wave<'a, Worker> {
    jobs: usize,
    stops: &'a (dyn Fn(usize) -> usize + Sync),
    visit: &'a (dyn Fn(&mut Worker, Call) -> Result<()> + Sync),
    signals: Mutex<Signals<'a, Worker>>,
}

struct Signals<'a, Worker> {
    /// The first call that each worker has not completed.
    next: Vec<Call>,
    waiting: Vec<Option<&'a mut Worker>>,
    failure: Option<Error>,
}

impl<'a, Worker: Send> Wave<'a, Worker> {
    /// The next call of worker `k`, if it may be made now.
    fn cleared(&self, signals: &Signals<Worker>, k: usize) -> Option<Call> {
        let call = signals.next[k];
        let ahead = signals.next[k.checked_sub(1).unwrap_or(signals.next.len() - 1)];
        let is_clear = call.job == 0 || ahead > Call { job: call.job - 1, ..call };
        (is_clear && call.job < self.jobs && signals.failure.is_none()).then_some(call)
    }

    /// Sets worker `k` going, if it is waiting and its way is clear.
    fn wake<'s>(&'s self, scope: &rayon::Scope<'s>, signals: &mut Signals<'a, Worker>, k: usize) {
        if let Some(call) = self.cleared(signals, k)
            && let Some(worker) = signals.waiting[k].take()
        {
            scope.spawn(move |scope| self.drive(scope, worker, k, call));
        }
    }

    fn drive<'s>(
        &'s self,
        scope: &rayon::Scope<'s>,
        worker: &'a mut Worker,
        k: usize,
        mut call: Call,
    ) {
        loop {
            let outcome = (self.visit)(worker, call);
            let mut signals = lock(&self.signals);
            if let Err(error) = outcome {
                signals.failure.get_or_insert(error);
            }
            let workers = signals.next.len();
            signals.next[k] = match call.stop + 1 {
                stop if stop < (self.stops)(call.job) => Call { stop, ..call },
                _ => Call { job: call.job + workers, stop: 0 },
            };
            self.wake(scope, &mut signals, (k + 1) % workers);
            let Some(next) = self.cleared(&signals, k) else {
                signals.waiting[k] = Some(worker);
                return;
            };
            call = next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stop_sees_its_jobs_in_order() {
        for workers in 1..6 {
            let seen: Vec<_> = (0..20).map(|_| Mutex::new(Vec::new())).collect();
            let visit = |_: &mut (), call: Call| {
                lock(&seen[call.stop]).push(call.job);
                Ok(())
            };
            run(&mut vec![(); workers], 40, |job| job / 2 + 1, visit).unwrap();
            for (stop, jobs) in seen.iter().enumerate() {
                assert_eq!(*lock(jobs), Vec::from_iter(2 * stop..40));
            }
        }
    }

    #[test]
    fn a_failure_stops_every_worker() {
        let visit = |_: &mut (), call: Call| {
            assert!(call < Call { job: 11, stop: 0 }, "{call:?} lies behind the failure");
            if call == (Call { job: 10, stop: 0 }) { Err(Error::Interrupted) } else { Ok(()) }
        };
        assert!(matches!(run(&mut [(); 3], 40, |_| 5, visit), Err(Error::Interrupted)));
    }
}
