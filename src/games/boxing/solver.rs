//! Runs searches: on all threads, within a budget of memory, nodes and time.
//!
//! A search goes in rounds. Between two rounds no thread is at work, so the memo can be saved.
//! The next round starts from the top and soon is back where it was.

use std::iter;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use super::endgames::Endgames;
use super::lease::SharedMemo;
use super::memo::{Entries, Memo};
use super::scan::Knowledge;
use super::search::{Halt, Search, Searched, Team};
use crate::error::Result;
use crate::run::{Run, Stage};
use crate::text::show::grouped;

/// A question gets this many nodes on one thread before the others are woken.
const SOLO_NODES: u64 = 100_000;
const BUSY_FLAGS: usize = 1 << 14;
const SAVE_EVERY: Duration = Duration::from_secs(120);
/// The most that is saved of each variant of region.
const MOST_SAVED: u64 = 32 << 20;
/// Memory for the program itself, and for a memo that is worth having.
const PROGRAM_BYTES: u64 = 8 << 20;
const LEAST_MEMO_BYTES: u64 = 8 << 20;

/// When to give a question up.
#[derive(Clone, Copy)]
pub struct Limit {
    /// The count of [`Solver::nodes`] to stop at.
    pub nodes: u64,
    pub deadline: Option<Instant>,
}

impl Limit {
    pub const NONE: Self = Self { nodes: u64::MAX, deadline: None };

    pub fn is_reached(&self, nodes: u64) -> bool {
        nodes >= self.nodes || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

type Save<'a> = Box<dyn FnMut(&Entries) -> Result<()> + 'a>;

pub struct Solver<'a> {
    memo: SharedMemo,
    memo_bytes: u64,
    endgames: &'a Endgames,
    run: Run,
    nodes: AtomicU64,
    stage: Option<Stage>,
    /// What saves the state, and when it is next due.
    autosave: Option<(Save<'a>, Instant)>,
}

impl<'a> Solver<'a> {
    pub fn new(endgames: &'a Endgames, run: &Run) -> Result<Self> {
        let fixed = PROGRAM_BYTES + endgames.bytes();
        run.reserve((fixed + LEAST_MEMO_BYTES) as f64, "the Boxing Match solver")?;
        // The last quarter is for the copies that saving makes.
        let memo_bytes = (run.memory - fixed) / 4 * 3;
        let limit = memo_bytes.try_into().unwrap_or(usize::MAX);
        Ok(Solver {
            memo: SharedMemo::new(Memo::new(run.threads, limit, endgames.small.clone())?),
            memo_bytes,
            endgames,
            run: run.clone(),
            nodes: AtomicU64::new(0),
            stage: None,
            autosave: None,
        })
    }

    pub fn knowledge(&mut self) -> Knowledge<'_> {
        Knowledge { endgames: self.endgames.index(), memo: self.memo() }
    }

    pub fn memo(&mut self) -> &mut Memo {
        self.memo.get_mut()
    }

    /// The nodes searched so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Shows progress from now on, under this name.
    pub fn announce(&mut self, task: &str) {
        self.stage = None;
        self.stage = Some(self.run.stage(&format!("nodes ({task})"), 0));
    }

    /// Takes the progress off the screen.
    pub fn conclude(&mut self) {
        self.stage = None;
    }

    /// The hardest part of what has been proved.
    pub fn state(&mut self) -> Entries {
        let bytes = MOST_SAVED.min(self.memo_bytes / 32);
        self.memo().largest(bytes as usize)
    }

    pub fn restore(&mut self, state: &Entries) {
        self.memo().restore(state);
    }

    /// Has the state saved every few minutes.
    pub fn autosave(&mut self, save: impl FnMut(&Entries) -> Result<()> + 'a) {
        self.autosave = Some((Box::new(save), Instant::now() + SAVE_EVERY));
    }

    /// The answer to `question`, unless the limit comes first.
    pub fn ask<T: Send>(
        &mut self,
        limit: Limit,
        question: impl Fn(&mut Search) -> Searched<T> + Sync,
    ) -> Result<Option<T>> {
        let solo_until = if self.run.threads > 1 { self.nodes() + SOLO_NODES } else { u64::MAX };
        while !limit.is_reached(self.nodes()) {
            let solo = self.nodes() < solo_until;
            let due = self.autosave.as_ref().map(|(_, due)| *due);
            let round = Limit {
                nodes: if solo { limit.nodes.min(solo_until) } else { limit.nodes },
                deadline: limit.deadline.into_iter().chain(due).min(),
            };
            match self.round(round, solo, &question) {
                Ok(answer) => return Ok(Some(answer)),
                Err(Halt::TooLarge) => break,
                Err(Halt::Paused) => self.run.check()?,
            }
            if due.is_some_and(|due| Instant::now() >= due) {
                let state = self.state();
                if let Some((save, due)) = &mut self.autosave {
                    save(&state)?;
                    *due = Instant::now() + SAVE_EVERY;
                }
            }
        }
        Ok(None)
    }

    /// Every thread takes up the same question. The first to stop, for any reason, stops the rest.
    fn round<T: Send>(
        &self,
        limit: Limit,
        solo: bool,
        question: &(impl Fn(&mut Search) -> Searched<T> + Sync),
    ) -> Searched<T> {
        let (run, total, stage) = (&self.run, &self.nodes, &self.stage);
        let stopped = AtomicBool::new(false);
        let supervisor = |nodes, memo: &Memo| {
            let total = total.fetch_add(nodes, Relaxed) + nodes;
            if let Some(stage) = stage {
                stage.advance(nodes);
                if total >> 20 != (total - nodes) >> 20 {
                    stage.remark(format!("{} regions held", grouped(memo.len() as u64)));
                }
            }
            !stopped.load(Relaxed) && !limit.is_reached(total) && run.check().is_ok()
        };
        let flags = if solo { 0 } else { BUSY_FLAGS };
        let busy: Vec<_> = iter::repeat_with(AtomicU64::default).take(flags).collect();
        let (memo, endgames) = (&self.memo, self.endgames.index());
        let team =
            Team { memo, endgames, kernel: run.kernel, busy: &busy, supervisor: &supervisor };
        if solo {
            return question(&mut Search::new(team, 0));
        }
        let results = run.on_each_thread(|thread| {
            let result = question(&mut Search::new(team, thread));
            stopped.store(true, Relaxed);
            result
        });
        let rank = |result: &Searched<T>| (result.is_ok(), matches!(result, Err(Halt::TooLarge)));
        results.into_iter().max_by_key(rank).unwrap_or(Err(Halt::Paused))
    }
}
