//! How a job reports what is not its result: its progress, and notes.

/// Whoever watches a job.
pub trait Observer: Send + Sync {
    fn note(&self, note: &str);

    /// A stage of `total` steps begins; 0 means unknown. It ends when the result is dropped.
    fn stage(&self, steps: &str, total: u64) -> Box<dyn Progress>;
}

/// Follows one stage. [`Stage`] says what each call means.
pub trait Progress: Send + Sync {
    fn resume_at(&self, done: u64);
    fn set(&self, done: u64);
    fn advance(&self, steps: u64);
    fn remark(&self, words: String);
}

/// One stretch of a job, which nobody need be watching. It may be shared between threads.
#[derive(Default)]
pub struct Stage(pub(super) Option<Box<dyn Progress>>);

impl Stage {
    /// Starts from steps that an earlier run took, which do not count toward the rate.
    pub fn resumed_at(self, done: u64) -> Self {
        self.0.iter().for_each(|progress| progress.resume_at(done));
        self
    }

    pub fn set(&self, done: u64) {
        self.0.iter().for_each(|progress| progress.set(done));
    }

    pub fn advance(&self, steps: u64) {
        self.0.iter().for_each(|progress| progress.advance(steps));
    }

    /// Says in a few words how the work stands.
    pub fn remark(&self, words: String) {
        if let Some(progress) = &self.0 {
            progress.remark(words);
        }
    }
}
