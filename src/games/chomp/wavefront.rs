//! Pipelines a series of jobs, each of which depends on the one before it.
//!
//! A job is done in steps 0, 1, 2, …, and may start a step once the job before it has finished that
//! step. So several jobs run at once, one behind the other. A worker holds the memory of one
//! running job: worker k takes the jobs k, k + workers, …. A worker that has to wait gives its
//! thread back to rayon. The order of the tasks means that nobody waits for the lock on a step's data.

use std::ops::Range;
use std::sync::Mutex;

use crate::error::{Error, Result};
use crate::run::lock;

/// One step of one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Task {
    pub job: usize,
    pub step: usize,
}

/// Does a task, with the memory of one worker.
pub type Worker<'a> = Box<dyn FnMut(Task) -> Result<()> + Send + 'a>;

/// Does the tasks of `jobs`, all those before which are done. `steps(job)` is at least 1 and never
/// falls from one job to the next.
///
/// Once the round `is_over`, no further job begins. Returns the first that is left.
pub fn run(
    mut workers: Vec<Worker>,
    jobs: Range<usize>,
    steps: &(dyn Fn(usize) -> usize + Sync),
    is_over: &(dyn Fn() -> bool + Sync),
) -> Result<usize> {
    let (first, count) = (jobs.start, workers.len());
    if let [worker] = &mut workers[..] {
        for job in jobs.clone() {
            if job > first && is_over() {
                return Ok(job);
            }
            (0..steps(job)).try_for_each(|step| worker(Task { job, step }))?;
        }
        return Ok(jobs.end);
    }
    let first_of = |k: usize| Task { job: first + (k + count - first % count) % count, step: 0 };
    let (next, waiting) = (
        (0..count).map(first_of).collect(),
        workers.into_iter().map(|it| Some(it as Worker)).collect(),
    );
    let schedule = Mutex::new(Schedule { next, waiting, end: jobs.end, failure: None });
    let wave = Wave { first, steps, is_over, schedule };
    rayon::scope(|scope| wave.wake(scope, &mut lock(&wave.schedule), first % count));
    let mut schedule = lock(&wave.schedule);
    schedule.failure.take().map_or(Ok(schedule.end), Err)
}

struct Wave<'a> {
    first: usize,
    is_over: &'a (dyn Fn() -> bool + Sync),
    steps: &'a (dyn Fn(usize) -> usize + Sync),
    schedule: Mutex<Schedule<'a>>,
}

struct Schedule<'a> {
    /// The first task that each worker has not completed.
    next: Vec<Task>,
    waiting: Vec<Option<Worker<'a>>>,
    /// The first job that is not to begin.
    end: usize,
    failure: Option<Error>,
}

impl<'a> Wave<'a> {
    /// The next task of worker `k`, if it may start now.
    fn ready_task(&self, schedule: &mut Schedule, k: usize) -> Option<Task> {
        let task = schedule.next[k];
        let ahead = schedule.next[k.checked_sub(1).unwrap_or(schedule.next.len() - 1)];
        let is_ready = task.job == self.first || ahead > Task { job: task.job - 1, ..task };
        if is_ready && task.step == 0 && task.job > self.first && (self.is_over)() {
            schedule.end = schedule.end.min(task.job);
        }
        (is_ready && task.job < schedule.end && schedule.failure.is_none()).then_some(task)
    }

    /// Starts worker `k`, if it is waiting and its next task is ready.
    fn wake<'s>(&'s self, scope: &rayon::Scope<'s>, schedule: &mut Schedule<'a>, k: usize) {
        if schedule.waiting[k].is_some()
            && let Some(task) = self.ready_task(schedule, k)
            && let Some(worker) = schedule.waiting[k].take()
        {
            scope.spawn(move |scope| self.work(scope, worker, k, task));
        }
    }

    fn work<'s>(
        &'s self,
        scope: &rayon::Scope<'s>,
        mut worker: Worker<'a>,
        k: usize,
        mut task: Task,
    ) {
        loop {
            let outcome = worker(task);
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
            let Some(next) = self.ready_task(&mut schedule, k) else {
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

    fn crew(count: usize, visit: &(impl Fn(Task) -> Result<()> + Sync)) -> Vec<Worker<'_>> {
        (0..count).map(|_| Box::new(visit) as Worker).collect()
    }

    #[test]
    fn each_stop_sees_its_jobs_in_order() {
        for workers in 1..6 {
            let seen: Vec<_> = (0..20).map(|_| Mutex::new(Vec::new())).collect();
            let visit = |task: Task| {
                lock(&seen[task.step]).push(task.job);
                Ok(())
            };
            let (mut next, looks) = (0, std::sync::atomic::AtomicUsize::new(0));
            let is_over = || looks.fetch_add(1, std::sync::atomic::Ordering::Relaxed) % 7 == 6;
            while next < 40 {
                next = run(crew(workers, &visit), next..40, &|job| job / 2 + 1, &is_over).unwrap();
                assert!(seen.iter().all(|jobs| lock(jobs).iter().all(|&job| job < next)));
            }
            for (step, jobs) in seen.iter().enumerate() {
                assert_eq!(*lock(jobs), Vec::from_iter(2 * step..40));
            }
        }
    }

    #[test]
    fn a_failure_stops_every_worker() {
        let visit = |task: Task| {
            assert!(task < Task { job: 11, step: 0 }, "{task:?} lies behind the failure");
            if task == (Task { job: 10, step: 0 }) { Err(Error::Interrupted) } else { Ok(()) }
        };
        assert!(matches!(run(crew(3, &visit), 0..40, &|_| 5, &|| false), Err(Error::Interrupted)));
    }
}
