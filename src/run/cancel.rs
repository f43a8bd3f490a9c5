//! Asking a job to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// A request to stop, shared by all its clones.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_requested: AtomicBool,
    savers: AtomicUsize,
}

/// While one of these lives, the job has work to save before the process may end.
#[derive(Debug)]
pub struct Saving(Cancel);

impl Cancel {
    pub fn request(&self) {
        self.0.is_requested.store(true, Ordering::Release);
    }

    #[inline]
    pub fn is_requested(&self) -> bool {
        self.0.is_requested.load(Ordering::Acquire)
    }

    pub fn saving(&self) -> Saving {
        self.0.savers.fetch_add(1, Ordering::SeqCst);
        Saving(self.clone())
    }

    pub fn has_work_to_save(&self) -> bool {
        self.0.savers.load(Ordering::SeqCst) > 0
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        (self.0).0.savers.fetch_sub(1, Ordering::SeqCst);
    }
}
