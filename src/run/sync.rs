//! Locks that threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Takes a lock, poisoned or not: the panic that poisoned it is passed on anyway.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
