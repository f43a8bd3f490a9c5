//! Grundy values by sieving again and again: pass g finds the shapes of value g.
//!
//! Among the shapes that have no value below g, those of value g are the ones with no bite to
//! another of value g. That is the rule for P-positions, with fewer candidates. Each pass is a job
//! of the wavefront, and the lengths of the top row are its stops.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::layout::Layout;
use super::worker::{self, Piece, Room, Worker};
use super::{LeafBatch, Tables};
use crate::error::Result;
use crate::games::chomp::wavefront::{self, Call, lock};
use crate::run::simd::{Block, Simd};
use crate::run::zeroed::Zeroed;

pub struct Passes {
    layout: Layout,
    room: Room,
}

impl Passes {
    /// There must be fewer than 2^60 shapes inside `bound`.
    pub fn new(bound: &[u32]) -> Self {
        let layout = Layout::new(bound);
        Passes { room: Room::for_node(&layout, 0, layout.longest(0)), layout }
    }

    /// A pass spends its time on its last few stops, which leaves room for only so many others.
    pub fn useful_workers(&self, threads: usize) -> usize {
        let share = self.layout.blocks(0, self.layout.longest(0)).div_ceil(self.room.copy);
        if self.room.is_worth_sharing() { threads.min(share) } else { 1 }
    }

    pub fn bytes(&self, workers: usize) -> f64 {
        let all = self.layout.blocks(0, self.layout.longest(0)) as f64;
        let blocks = all + workers as f64 * self.room.blocks() as f64;
        blocks * size_of::<Block>() as f64 + self.layout.overhead()
    }

    /// The rank of a shape, among those inside the bound. The empty shape has rank 0.
    pub fn rank(&self, rows: &[u32]) -> u64 {
        rows.iter().enumerate().map(|(row, &length)| self.layout.before(row, length as usize)).sum()
    }

    /// The ranks at each stop.
    pub fn stops(&self) -> impl Iterator<Item = Range<u64>> {
        let width = self.layout.longest(0);
        (0..self.layout.pieces(0, width)).map(move |index| {
            let ((row, width), start) = self.layout.piece(0, width, index);
            start..start + self.layout.shapes(row, width)
        })
    }

    /// Makes passes until `wanted` values are known.
    ///
    /// `record` gets the ledger of a stop, a value, and shapes that have it, and says how many of
    /// them were wanted. `advance` is told of all values found, and may stop the work.
    pub fn solve<Ledger: Send>(
        self,
        (simd, workers): (impl Simd, usize),
        ledgers: &mut [Ledger],
        wanted: u64,
        record: impl Fn(&mut Ledger, u32, &LeafBatch) -> usize + Sync,
        advance: &(dyn Fn(u64) -> Result<()> + Sync),
    ) -> Result<()> {
        let workers = (0..workers).map(|_| Worker::new(&self.layout, self.room));
        let mut workers = workers.collect::<Result<Vec<_>>>()?;
        let tables = Tables::new(self.layout);
        let (layout, node) = (&tables.layout, (0, tables.layout.longest(0)));
        let mut open = Zeroed::<Block>::new(layout.blocks(node.0, node.1))?;
        layout.fill(node.0, node.1, &mut open);
        // The empty board is no position.
        open[0][0] &= !1;
        let stops: Vec<_> =
            worker::pieces(layout, node, &mut open).zip(ledgers).map(Mutex::new).collect();
        // A value is at most the number of bites, and so less than the number of squares.
        let passes = layout.bound.iter().map(|&length| length as usize).sum();
        let wanted = AtomicU64::new(wanted);
        wavefront::run(
            &mut workers,
            passes,
            |_| stops.len(),
            |worker, Call { job, stop }| {
                if wanted.load(Ordering::Relaxed) == 0 {
                    return Ok(());
                }
                let (candidates, ledger) = &mut *lock(&stops[stop]);
                let piece = Piece { node, rank: 0, index: stop, candidates, keep: true };
                let (mut found, mut settled) = (0, 0);
                worker.sieve(
                    &tables,
                    simd,
                    piece,
                    &mut |batch| {
                        found += batch.ranks().len() as u64;
                        settled += record(ledger, job as u32, batch) as u64;
                        Ok(())
                    },
                    &mut |_| advance(0),
                )?;
                if found == 0 {
                    return Ok(());
                }
                wanted.fetch_sub(settled, Ordering::Relaxed);
                advance(found)
            },
        )
    }
}
