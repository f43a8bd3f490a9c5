//! What ends a search that has no proof, and the watch that is kept for it.

use std::time::{Duration, Instant};

use crate::run::{Run, Stage};

/// A search recurses once for each level.
pub const MOST_LEVELS: usize = 1000;
/// Of the order times the number of generators, so that a certificate fits in a header.
pub const MOST_PRODUCTS: usize = 4_000_000;

/// Why a quotient is only partial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    LastHeap,
    Time,
    Memory,
    Levels,
    Products,
}

/// Why a search returned early. It can go on from where it was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// It is time to save.
    Pause,
    Interrupted,
    At(Limit),
}

pub type Step<T> = Result<T, Stop>;

pub struct Watch<'a> {
    run: &'a Run,
    pub stage: Stage,
    deadline: Option<Instant>,
    pub pause: Option<Instant>,
    /// The memory that is held outside the tower.
    pub other_bytes: usize,
}

impl<'a> Watch<'a> {
    pub fn new(seconds: f64, stage: Stage, run: &'a Run) -> Self {
        let time = Duration::try_from_secs_f64(seconds).ok();
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Watch { run, stage, deadline, pause: None, other_bytes: 0 }
    }

    /// For work that would be lost in a pause.
    pub fn check_end(&self) -> Step<()> {
        self.run.check().map_err(|_| Stop::Interrupted)?;
        if has_passed(self.deadline) { Err(Stop::At(Limit::Time)) } else { Ok(()) }
    }

    pub fn check(&self, tower_bytes: usize) -> Step<()> {
        self.check_end()?;
        // A list or a map that is full is copied to one of twice its size.
        if 2 * (tower_bytes + self.other_bytes) as u64 > self.run.memory {
            return Err(Stop::At(Limit::Memory));
        }
        if has_passed(self.pause) { Err(Stop::Pause) } else { Ok(()) }
    }
}

fn has_passed(time: Option<Instant>) -> bool {
    time.is_some_and(|time| Instant::now() >= time)
}
