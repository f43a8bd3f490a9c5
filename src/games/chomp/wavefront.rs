//! Pipelines a series of jobs, each of which depends on the one before it.
//!
//! A job is done in steps 0, 1, 2, …, and may start a step once the job before it has finished that
//! step. So several jobs run at once, one behind the other. A worker holds the memory of one
//! running job: worker k takes the jobs k, k + workers, …. A worker that has to wait gives its
//! thread back to rayon.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};

/// One step of one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Task {
    pub job: usize,
    pub step: usize,
}

/// Visits every task. `steps(job)` is at least 1 and never falls from one job to the next.
pub fn run<Worker: Send>(
    workers: &mut [Worker],
    jobs: usize,
    steps: impl Fn(usize) -> usize + Sync,
    visit: impl Fn(&mut Worker, Task) -> Result<()> + Sync,
) -> Result<()> {
    if let [worker] = workers {
        let tasks = |job| (0..steps(job)).map(move |step| Task { job, step });
        return (0..jobs).flat_map(tasks).try_for_each(|task| visit(worker, task));
    }
    let next = (0..workers.len()).map(|job| Task { job, step: 0 }).collect();
    let waiting = workers.iter_mut().map(Some).collect();
    let schedule = Mutex::new(Schedule { next, waiting, failure: None });
    let wave = Wave { jobs, steps: &steps, visit: &visit, schedule };
    rayon::scope(|scope| wave.wake(scope, &mut lock(&wave.schedule), 0));
    lock(&wave.schedule).failure.take().map_or(Ok(()), Err)
}

/// Locks the data of a step. The order of the tasks means that nobody else holds it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // Rayon passes on the panic that poisoned it.
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Wave<'a, Worker> {
    jobs: usize,
    steps: &'a (dyn Fn(usize) -> usize + Sync),
    visit: &'a (dyn Fn(&mut Worker, Task) -> Result<()> + Sync),
    schedule: Mutex<Schedule<'a, Worker>>,
}

struct Schedule<'a, Worker> {
    /// The first task that each worker has not completed.
    next: Vec<Task>,
    waiting: Vec<Option<&'a mut Worker>>,
    failure: Option<Error>,
}

impl<'a, Worker: Send> Wave<'a, Worker> {
    /// The next task of worker `k`, if it may start now.
    fn ready_task(&self, schedule: &Schedule<Worker>, k: usize) -> Option<Task> {
        let task = schedule.next[k];
        let ahead = schedule.next[k.checked_sub(1).unwrap_or(schedule.next.len() - 1)];
        let is_ready = task.job == 0 || ahead > Task { job: task.job - 1, ..task };
        (is_ready && task.job < self.jobs && schedule.failure.is_none()).then_some(task)
    }

    /// Starts worker `k`, if it is waiting and its next task is ready.
    fn wake<'s>(&'s self, scope: &rayon::Scope<'s>, schedule: &mut Schedule<'a, Worker>, k: usize) {
        if let Some(task) = self.ready_task(schedule, k)
            && let Some(worker) = schedule.waiting[k].take()
        {
            scope.spawn(move |scope| self.work(scope, worker, k, task));
        }
    }

    fn work<'s>(
        &'s self,
        scope: &rayon::Scope<'s>,
        worker: &'a mut Worker,
        k: usize,
        mut task: Task,
    ) {
        loop {
            let outcome = (self.visit)(worker, task);
            let mut schedule = lock(&self.schedule);
            if let Err(error) = outcome {
                schedule.failure.get_or_insert(error);
            }
            let workers = schedule.next.len();
            schedule.next[k] = match task.step + 1 {
                step if step < (self.steps)(task.job) => Task { step, ..task },
                _ => Task { job: task.job + workers, step: 0 },
            };
            self.wake(scope, &mut schedule, (k + 1) % workers);
            let Some(next) = self.ready_task(&schedule, k) else {
                schedule.waiting[k] = Some(worker);
                return;
            };
            task = next;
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
            let visit = |_: &mut (), task: Task| {
                lock(&seen[task.step]).push(task.job);
                Ok(())
            };
            run(&mut vec![(); workers], 40, |job| job / 2 + 1, visit).unwrap();
            for (step, jobs) in seen.iter().enumerate() {
                assert_eq!(*lock(jobs), Vec::from_iter(2 * step..40));
            }
        }
    }

    #[test]
    fn a_failure_stops_every_worker() {
        let visit = |_: &mut (), task: Task| {
            assert!(task < Task { job: 11, step: 0 }, "{task:?} lies behind the failure");
            if task == (Task { job: 10, step: 0 }) { Err(Error::Interrupted) } else { Ok(()) }
        };
        assert!(matches!(run(&mut [(); 3], 40, |_| 5, visit), Err(Error::Interrupted)));
    }
}
