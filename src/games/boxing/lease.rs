//! How threads share the memo: each holds a lease, and gives it up while room is made.

use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use super::memo::Memo;

pub struct SharedMemo {
    memo: RwLock<Memo>,
    /// Held by the one thread that may wait to write. Leases are given up only while the memo is
    /// crowded, so a second writer would be left waiting once the first had made room.
    turn: Mutex<()>,
}

pub struct Lease<'a> {
    shared: &'a SharedMemo,
    guard: Option<RwLockReadGuard<'a, Memo>>,
}

impl SharedMemo {
    pub fn new(memo: Memo) -> Self {
        SharedMemo { memo: RwLock::new(memo), turn: Mutex::new(()) }
    }

    pub fn get_mut(&mut self) -> &mut Memo {
        self.memo.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn lease(&self) -> Lease<'_> {
        let guard = self.memo.read().unwrap_or_else(PoisonError::into_inner);
        Lease { shared: self, guard: Some(guard) }
    }
}

impl Lease<'_> {
    #[inline(always)]
    pub fn memo(&self) -> &Memo {
        self.guard.as_ref().expect("a lease is renewed as soon as it is given up")
    }

    /// If the memo is crowded, waits for every other thread to call this too, and makes room.
    pub fn make_room(&mut self) {
        if !self.memo().is_crowded() {
            return;
        }
        self.guard = None;
        let shared = self.shared;
        let _turn = shared.turn.lock();
        let still_crowded = shared.lease().memo().is_crowded();
        if still_crowded {
            shared.memo.write().unwrap_or_else(PoisonError::into_inner).make_room();
        }
        *self = shared.lease();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;
    use std::thread;
    use std::time::{Duration, Instant};

    use super::*;
    use crate::games::boxing::candidates::Candidates;
    use crate::games::boxing::grid::Grid;
    use crate::games::boxing::region::Region;
    use crate::games::boxing::small::Small;

    #[test]
    fn every_thread_carries_on_once_room_is_made() {
        const THREADS: usize = 4;
        for _ in 0..20 {
            let memo = Memo::new(THREADS, 1 << 30, Small::new()).unwrap();
            let mut regions = (1..).map(|key| Region::Strip(Grid([key])));
            while memo.narrow(&regions.next().unwrap(), Candidates::only(1)) {}
            let shared = SharedMemo::new(memo);
            let (leased, resumed) = (AtomicUsize::new(0), AtomicUsize::new(0));
            let wait_for_all = |count: &AtomicUsize| {
                let began = Instant::now();
                count.fetch_add(1, SeqCst);
                while count.load(SeqCst) < THREADS {
                    assert!(began.elapsed() < Duration::from_secs(300), "a thread is left waiting");
                    thread::sleep(Duration::from_millis(1));
                }
            };
            let work = || {
                let mut lease = shared.lease();
                wait_for_all(&leased);
                lease.make_room();
                wait_for_all(&resumed);
                assert!(!lease.memo().is_crowded());
            };
            thread::scope(|scope| (0..THREADS).for_each(|_| drop(scope.spawn(work))));
        }
    }
}
