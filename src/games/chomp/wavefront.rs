//! Threads for a sieve, in which every step depends on the steps before it.
//!
//! The work is a series of jobs, and each job calls at the stops 0, 1, 2, … in turn. A job may
//! call at a stop once the job before it has left that stop, so several jobs run at once, one
//! behind the other. A lane holds the memory of one running job: lane k takes the jobs k,
//! k + lanes, …. A lane that has to wait gives its thread back to rayon.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};

/// A job at a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub job: usize,
    pub stop: usize,
}

/// Makes every call. `stops(job)` is at least 1 and never falls from one job to the next.
pub fn run<Lane: Send>(
    lanes: &mut [Lane],
    jobs: usize,
    stops: impl Fn(usize) -> usize + Sync,
    visit: impl Fn(&mut Lane, Call) -> Result<()> + Sync,
) -> Result<()> {
    if let [lane] = lanes {
        let calls = |job| (0..stops(job)).map(move |stop| Call { job, stop });
        return (0..jobs).flat_map(calls).try_for_each(|call| visit(lane, call));
    }
    let next = (0..lanes.len()).map(|job| Call { job, stop: 0 }).collect();
    let waiting = lanes.iter_mut().map(Some).collect();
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

struct Wave<'a, Lane> {
    jobs: usize,
    stops: &'a (dyn Fn(usize) -> usize + Sync),
    visit: &'a (dyn Fn(&mut Lane, Call) -> Result<()> + Sync),
    signals: Mutex<Signals<'a, Lane>>,
}

struct Signals<'a, Lane> {
    /// The first call that each lane has not completed.
    next: Vec<Call>,
    waiting: Vec<Option<&'a mut Lane>>,
    failure: Option<Error>,
}

impl<'a, Lane: Send> Wave<'a, Lane> {
    /// The next call of lane `k`, if it may be made now.
    fn cleared(&self, signals: &Signals<Lane>, k: usize) -> Option<Call> {
        let call = signals.next[k];
        let ahead = signals.next[k.checked_sub(1).unwrap_or(signals.next.len() - 1)];
        let is_clear = call.job == 0 || ahead > Call { job: call.job - 1, ..call };
        (is_clear && call.job < self.jobs && signals.failure.is_none()).then_some(call)
    }

    /// Sets lane `k` going, if it is waiting and its way is clear.
    fn wake<'s>(&'s self, scope: &rayon::Scope<'s>, signals: &mut Signals<'a, Lane>, k: usize) {
        if let Some(call) = self.cleared(signals, k)
            && let Some(lane) = signals.waiting[k].take()
        {
            scope.spawn(move |scope| self.drive(scope, lane, k, call));
        }
    }

    fn drive<'s>(&'s self, scope: &rayon::Scope<'s>, lane: &'a mut Lane, k: usize, mut call: Call) {
        loop {
            let outcome = (self.visit)(lane, call);
            let mut signals = lock(&self.signals);
            if let Err(error) = outcome {
                signals.failure.get_or_insert(error);
            }
            let lanes = signals.next.len();
            signals.next[k] = match call.stop + 1 {
                stop if stop < (self.stops)(call.job) => Call { stop, ..call },
                _ => Call { job: call.job + lanes, stop: 0 },
            };
            self.wake(scope, &mut signals, (k + 1) % lanes);
            let Some(next) = self.cleared(&signals, k) else {
                signals.waiting[k] = Some(lane);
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
        for lanes in 1..6 {
            let seen: Vec<_> = (0..20).map(|_| Mutex::new(Vec::new())).collect();
            let visit = |_: &mut (), call: Call| {
                lock(&seen[call.stop]).push(call.job);
                Ok(())
            };
            run(&mut vec![(); lanes], 40, |job| job / 2 + 1, visit).unwrap();
            for (stop, jobs) in seen.iter().enumerate() {
                assert_eq!(*lock(jobs), Vec::from_iter(2 * stop..40));
            }
        }
    }

    #[test]
    fn a_failure_stops_every_lane() {
        let visit = |_: &mut (), call: Call| {
            assert!(call < Call { job: 11, stop: 0 }, "{call:?} lies behind the failure");
            if call == (Call { job: 10, stop: 0 }) { Err(Error::Interrupted) } else { Ok(()) }
        };
        assert!(matches!(run(&mut [(); 3], 40, |_| 5, visit), Err(Error::Interrupted)));
    }
}
