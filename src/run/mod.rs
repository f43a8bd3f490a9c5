//! What a solver may use while it runs: threads, memory, a kernel and a progress bar.

pub mod interrupt;
mod kernel;
mod memory;
mod progress;
pub mod zeroed;

use std::fmt::Display;
use std::io::{self, Write};

pub use kernel::Kernel;
pub use progress::Stage;

use crate::error::{Result, refuse};
use crate::text::show::{estimate, size};

/// The means of one job. Its threads are those of rayon's global pool.
#[derive(Clone, Debug)]
pub struct Run {
    pub threads: usize,
    /// The budget, in bytes.
    pub memory: u64,
    pub kernel: Kernel,
    pub quiet: bool,
}

impl Default for Run {
    /// A silent run on the whole machine.
    fn default() -> Self {
        Run {
            threads: rayon::current_num_threads(),
            memory: memory::default_budget(),
            kernel: Kernel::best(),
            quiet: true,
        }
    }
}

impl Run {
    /// Fails once a signal has asked the job to stop. Cheap enough for any outer loop.
    pub fn check(&self) -> Result<()> {
        interrupt::check()
    }

    /// Refuses `job` if its estimate of `bytes` is past the budget.
    pub fn reserve(&self, bytes: f64, job: impl Display) -> Result<()> {
        if bytes > self.memory as f64 || bytes.is_nan() {
            let (needed, budget) = (estimate(bytes), size(self.memory as f64));
            refuse!("{job} needs {needed} of memory, but the limit (--memory) is {budget}");
        }
        Ok(())
    }

    /// Shows the progress of `total` steps, until the stage is dropped. 0 means unknown.
    pub fn stage(&self, steps: &str, total: u64) -> Stage {
        Stage::new(steps, total, !self.quiet)
    }

    /// Tells the user something that is not a result.
    pub fn note(&self, note: impl Display) {
        if !self.quiet {
            // A closed stderr is no reason to stop the job.
            let _ = writeln!(io::stderr(), "{note}");
        }
    }
}
