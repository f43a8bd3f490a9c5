//! One thread's search.
//!
//! g(R) = mex { g(option) }, where an option's value is the xor of its pieces and loose cells. A
//! full mex visits every region inside R. It is far cheaper to ask "is g(R) = n?" (Lemoine and
//! Viennot, "Nimbers are inevitable"): one option of value n says no, and such an option is sought
//! among the easiest first. In an option, all pieces but the hardest are solved, which leaves one
//! question for the hardest. The work still grows exponentially with the size of R.
//!
//! The memo rules a value out only for an option that is known to have it, or because the region
//! is solved. So a proof can always be played out from the memo, without searching again.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::candidates::Candidates;
use super::endgames::Index;
use super::lease::{Lease, SharedMemo};
use super::memo::{Memo, hash};
use super::region::Region;
use super::scan::{Knowledge, Piece, Scan};
use crate::run::Kernel;

/// Why a search stopped short. What it had proved is in the memo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// Out of nodes or time, or told to stop.
    Paused,
    /// A value reached [`Candidates::LIMIT`].
    TooLarge,
}

pub type Searched<T> = Result<T, Halt>;

/// Nodes between two calls of the supervisor.
const POLL: u64 = 1 << 12;
/// Values from here up are rare among options. Seeking one would solve nearly every option, so it
/// is cheaper to work up from the least candidate, and stop at the region's own value.
const RARE: u8 = 8;
/// Threads keep out of each other's way in options that take this much effort.
const SHARED_EFFORT: f32 = 4096.0;

/// An option with pieces of unknown value.
#[derive(Clone, Copy)]
struct Open {
    effort: f32,
    /// The xor of everything but the pieces on the list.
    known: u8,
    /// The head of the list of pieces, which is the hardest.
    hardest: u16,
}

const END: u16 = u16::MAX;

/// The open options of one region on the search path.
#[derive(Default)]
struct Frame {
    options: Vec<Open>,
    pieces: Vec<Piece>,
    /// For each piece, the next in its option.
    next: Vec<u16>,
}

/// What the threads of one search share.
#[derive(Clone, Copy)]
pub struct Team<'a> {
    pub memo: &'a SharedMemo,
    pub endgames: Index<'a>,
    pub kernel: Kernel,
    /// Hashes of the regions that threads are working on; empty for a lone thread.
    pub busy: &'a [AtomicU64],
    /// Is told the nodes spent since its last call, and says whether to go on.
    pub supervisor: &'a (dyn Fn(u64, &Memo) -> bool + Sync),
}

pub struct Search<'a> {
    team: Team<'a>,
    lease: Lease<'a>,
    thread: usize,
    nodes: u64,
    scan: Scan,
    spare_frames: Vec<Frame>,
}

impl<'a> Search<'a> {
    pub fn new(team: Team<'a>, thread: usize) -> Self {
        let lease = team.memo.lease();
        Self { team, lease, thread, nodes: 0, scan: Scan::default(), spare_frames: Vec::new() }
    }

    /// The Grundy value of `region`.
    pub fn value(&mut self, region: &Region) -> Searched<u8> {
        self.settle(region, None)?.value().ok_or(Halt::TooLarge)
    }

    /// Whether the Grundy value of `region` is `value`.
    pub fn has_value(&mut self, region: &Region, value: u8) -> Searched<bool> {
        if value >= Candidates::LIMIT {
            return Ok(self.value(region)? == value);
        }
        Ok(self.settle(region, Some(value))?.allows(value))
    }

    /// Rules out what the options of known value do, without searching.
    pub fn glance(&mut self, region: &Region) -> Searched<()> {
        let known = self.recall(region);
        if known != Candidates::ANY {
            return Ok(());
        }
        let candidates = self.scan(region, None)?;
        self.record(region, candidates);
        Ok(())
    }

    /// The value of `region` by a full mex, which leaves every region inside it in the memo.
    pub fn full_mex(&mut self, region: &Region) -> Searched<u8> {
        if let Some(value) = self.recall(region).value() {
            return Ok(value);
        }
        let mut candidates = self.scan(region, None)?;
        if candidates.value().is_none() {
            let mut values = self.scan.known().collect::<Vec<_>>();
            let mut pieces = Vec::new();
            self.scan.open_pieces(&mut pieces);
            // Each thread starts somewhere else, so that they seldom meet.
            let start = self.thread * 7 % pieces.len().max(1);
            for piece in pieces[start..].iter().chain(&pieces[..start]) {
                values[usize::from(piece.option)] ^= self.full_mex(&piece.region)?;
            }
            values.into_iter().for_each(|value| candidates.rule_out(value));
            candidates = Candidates::only(candidates.least());
        }
        self.record(region, candidates);
        candidates.value().ok_or(Halt::TooLarge)
    }

    /// Searches until `region` is solved, or `asked` is ruled out.
    fn settle(&mut self, region: &Region, asked: Option<u8>) -> Searched<Candidates> {
        let mut candidates = self.recall(region);
        if is_answer(candidates, asked) {
            return Ok(candidates);
        }
        // A region that comes up a second time is scanned in full.
        let enough = asked.filter(|_| candidates == Candidates::ANY);
        candidates.0 &= match region.is_won_by_mirroring() {
            true => Candidates::only(0).0,
            false => self.scan(region, enough)?.0,
        };
        if !is_answer(candidates, asked) {
            let mut frame = self.spare_frames.pop().unwrap_or_default();
            frame.fill(&self.scan);
            let searched = self.search_options(region, &mut frame, &mut candidates, asked);
            self.spare_frames.push(frame);
            if let Err(halt) = searched {
                self.record(region, candidates);
                return Err(halt);
            }
        }
        self.record(region, candidates);
        Ok(candidates)
    }

    fn search_options(
        &mut self,
        region: &Region,
        frame: &mut Frame,
        candidates: &mut Candidates,
        asked: Option<u8>,
    ) -> Searched<()> {
        if let Some(asked) = asked.filter(|&asked| asked > candidates.least() && asked < RARE) {
            self.seek(region, frame, candidates, asked)?;
        }
        // The mex is the least value that no option has.
        while !is_answer(*candidates, asked) {
            let least = candidates.least();
            if least >= Candidates::LIMIT {
                return Err(Halt::TooLarge);
            }
            self.seek(region, frame, candidates, least)?;
            if candidates.allows(least) {
                *candidates = Candidates::only(least);
            }
        }
        Ok(())
    }

    /// Looks for an option of value `wanted`, and rules out the value of each option it solves.
    /// If `wanted` is still a candidate afterwards, no option has it.
    fn seek(
        &mut self,
        region: &Region,
        frame: &mut Frame,
        candidates: &mut Candidates,
        wanted: u8,
    ) -> Searched<()> {
        let mut put_off = Vec::new();
        let mut tried = 0;
        let count = frame.options.len();
        let mut step = 0;
        while step < count + put_off.len() && candidates.allows(wanted) {
            let index = if step < count { step } else { put_off[step - count] };
            step += 1;
            let Open { effort, known, hardest } = frame.options[index];
            let piece = &frame.pieces[usize::from(hardest)];
            if frame.next[usize::from(hardest)] == END
                && known ^ wanted < Candidates::LIMIT
                && !piece.candidates.allows(known ^ wanted)
            {
                continue;
            }
            if self.team.busy.is_empty() || effort < SHARED_EFFORT {
                self.try_option(frame, index, candidates, wanted)?;
                continue;
            }
            // All threads help with the first option, which most often decides. A later one that
            // is taken is put off to the end.
            let mark = hash(piece.region.key().1);
            let flag = &self.team.busy[(mark >> 32) as usize % self.team.busy.len()];
            tried += 1;
            if tried > 1 && step <= count && flag.load(Relaxed) == mark {
                put_off.push(index);
                continue;
            }
            flag.store(mark, Relaxed);
            let tried = self.try_option(frame, index, candidates, wanted);
            flag.store(0, Relaxed);
            tried?;
            self.record(region, *candidates);
            candidates.0 &= self.recall(region).0;
        }
        Ok(())
    }

    fn try_option(
        &mut self,
        frame: &mut Frame,
        index: usize,
        candidates: &mut Candidates,
        wanted: u8,
    ) -> Searched<()> {
        let option = &mut frame.options[index];
        let hardest = usize::from(option.hardest);
        while frame.next[hardest] != END {
            let easier = usize::from(frame.next[hardest]);
            option.known ^= self.value(&frame.pieces[easier].region)?;
            frame.next[hardest] = frame.next[easier];
        }
        let piece = &mut frame.pieces[hardest];
        let asked = Some(option.known ^ wanted).filter(|&value| value < Candidates::LIMIT);
        piece.candidates = self.settle(&piece.region, asked)?;
        if let Some(value) = piece.candidates.value() {
            candidates.rule_out(option.known ^ value);
        }
        Ok(())
    }

    fn scan(&mut self, region: &Region, asked: Option<u8>) -> Searched<Candidates> {
        if self.nodes >= POLL {
            self.lease.make_room();
            if !(self.team.supervisor)(std::mem::take(&mut self.nodes), self.lease.memo()) {
                return Err(Halt::Paused);
            }
        }
        let knowledge = Knowledge { memo: self.lease.memo(), endgames: self.team.endgames };
        let candidates = self.scan.run(region, asked, knowledge, self.team.kernel);
        self.nodes += self.scan.nodes();
        Ok(candidates)
    }

    fn recall(&self, region: &Region) -> Candidates {
        Knowledge { memo: self.lease.memo(), endgames: self.team.endgames }.get(region)
    }

    fn record(&mut self, region: &Region, candidates: Candidates) {
        if !self.lease.memo().narrow(region, candidates) {
            self.lease.make_room();
        }
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        (self.team.supervisor)(self.nodes, self.lease.memo());
    }
}

fn is_answer(candidates: Candidates, asked: Option<u8>) -> bool {
    candidates.value().is_some() || asked.is_some_and(|value| !candidates.allows(value))
}

impl Frame {
    /// Gathers the open pieces by option, and puts the easiest options first.
    fn fill(&mut self, scan: &Scan) {
        self.pieces.clear();
        scan.open_pieces(&mut self.pieces);
        self.next.clear();
        self.next.resize(self.pieces.len(), END);
        self.options.clear();
        self.options.extend(scan.known().map(|known| Open { effort: 0.0, known, hardest: END }));
        for (index, piece) in self.pieces.iter().enumerate() {
            let option = &mut self.options[usize::from(piece.option)];
            let hardest = usize::from(option.hardest);
            if option.hardest == END || piece.effort > self.pieces[hardest].effort {
                self.next[index] = option.hardest;
                option.hardest = index as u16;
            } else {
                self.next[index] = self.next[hardest];
                self.next[hardest] = index as u16;
            }
            option.effort += piece.effort;
        }
        self.options.retain(|option| option.hardest != END);
        self.options.sort_unstable_by_key(|option| (option.effort.to_bits(), option.hardest));
    }
}
