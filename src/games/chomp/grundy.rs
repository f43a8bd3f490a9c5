//! Grundy values: of every position inside a shape, or of a few.

use std::fmt::Display;

use super::bits::{Zeroed, with_simd};
use super::search::{check_countable, lanes_that_fit};
use super::shape::Shape;
use super::sieve::{LeafBatch, Passes};
use crate::error::{Result, refuse};
use crate::run::Run;
use crate::text::show::grouped;

/// Values are less than the number of squares, and a table of them all is kept in 16 bits.
const MOST_SQUARES: u64 = 1 << 16;

/// A computation that has been found to fit in memory.
pub struct Grundy {
    passes: Passes,
    positions: u64,
    lanes: usize,
}

impl Grundy {
    /// Plans [`Grundy::of_all`] inside `bound`, which is not tall.
    pub fn plan_all(bound: &Shape, extra: f64, job: &dyn Display, run: &Run) -> Result<Self> {
        let plan = Grundy::plan(bound, 2.0 * bound.positions() + extra, job, run)?;
        if bound.squares() > MOST_SQUARES {
            refuse!(
                "a table of Grundy values is for a box of up to {} squares",
                grouped(MOST_SQUARES)
            );
        }
        Ok(plan)
    }

    /// Plans [`Grundy::of_some`] inside `bound`, which is not tall, beside `extra` bytes.
    pub fn plan(bound: &Shape, extra: f64, job: &dyn Display, run: &Run) -> Result<Self> {
        check_countable(bound, bound.positions() + 8.0 * extra, job, run)?;
        let passes = Passes::new(bound.rows());
        let bytes = |lanes| passes.bytes(lanes) + extra;
        let lanes = lanes_that_fit(passes.useful_lanes(run.threads), bytes, job, run)?;
        Ok(Grundy { positions: passes.rank(bound.rows()), passes, lanes })
    }

    /// Every value, in lexicographic order of the shapes. The empty shape has the first place.
    pub fn of_all(self, run: &Run) -> Result<Zeroed<u16>> {
        let mut values = Zeroed::new(self.positions as usize + 1)?;
        let mut rest = &mut values[..];
        let mut ledgers = Vec::new();
        for ranks in self.passes.stops() {
            let count = (ranks.end - ranks.start) as usize;
            ledgers.push((ranks.start, rest.split_off_mut(..count).unwrap_or_default()));
        }
        let positions = self.positions;
        let record = |(start, values): &mut (u64, &mut [u16]), value, batch: &LeafBatch| {
            batch.ranks().for_each(|rank| values[(rank - *start) as usize] = value as u16);
            batch.ranks().len()
        };
        self.solve(&mut ledgers, positions, record, run)?;
        Ok(values)
    }

    /// The values of `shapes`, which are all different and inside the bound.
    pub fn of_some(self, shapes: impl Iterator<Item = Shape>, run: &Run) -> Result<Vec<u32>> {
        let ranks: Vec<u64> = shapes.map(|shape| self.passes.rank(shape.rows())).collect();
        let mut entries: Vec<(u64, u32)> = ranks.iter().map(|&rank| (rank, 0)).collect();
        entries.sort();
        let mut rest = &mut entries[..];
        let mut ledgers = Vec::new();
        for ranks in self.passes.stops() {
            let count = rest.partition_point(|&(rank, _)| rank < ranks.end);
            ledgers.push(rest.split_off_mut(..count).unwrap_or_default());
        }
        let record = |ledger: &mut &mut [(u64, u32)], value, batch: &LeafBatch| {
            let span = batch.span();
            let first = ledger.partition_point(|&(rank, _)| rank < *span.start());
            let near = ledger[first..].iter_mut().take_while(|(rank, _)| rank <= span.end());
            let hits = near.filter(|(wanted, _)| batch.ranks().any(|rank| rank == *wanted));
            hits.map(|entry| entry.1 = value).count()
        };
        self.solve(&mut ledgers, ranks.len() as u64, record, run)?;
        let value = |&wanted| entries[entries.partition_point(|&(rank, _)| rank < wanted)].1;
        Ok(ranks.iter().map(value).collect())
    }

    fn solve<Ledger: Send>(
        self,
        ledgers: &mut [Ledger],
        wanted: u64,
        record: impl Fn(&mut Ledger, u32, &LeafBatch) -> usize + Sync,
        run: &Run,
    ) -> Result<()> {
        let stage = run.stage("values", self.positions);
        let advance = &|values| {
            stage.advance(values);
            run.check()
        };
        with_simd!(run.kernel, |simd| {
            self.passes.solve((simd, self.lanes), ledgers, wanted, record, advance)
        })
    }
}
