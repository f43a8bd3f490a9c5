//! Grundy values: of every position inside a shape, or of a few.
//!
//! A shape's value is the mex of the values of the shapes that one bite leaves. This file chooses
//! between two methods by their time and memory: [`Passes`] sieves once for each value, on all
//! threads, and [`Mexes`] finds all values in one pass, for up to four rows.

use std::fmt::Display;

use super::search::{check_countable, workers_that_fit};
use super::shape::Shape;
use super::sieve::{LeafBatch, Mexes, Passes, Record};
use crate::error::{Result, refuse};
use crate::run::Run;
use crate::run::simd::with_simd;
use crate::run::zeroed::Zeroed;
use crate::text::show::grouped;

/// Values are less than the number of squares, and a table of them all is kept in 16 bits.
const MOST_SQUARES: u64 = 1 << 16;

/// The one-pass method has one thread, and is about as fast as this many workers of [`Passes`].
const ONE_PASS_IN_WORKERS: usize = 6;

/// A computation that has been found to fit in memory.
pub struct Grundy {
    passes: Passes,
    /// The one-pass method, where it is the faster and fits.
    pub(super) mexes: Option<Mexes>,
    positions: u64,
    workers: usize,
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
        let useful = passes.useful_workers(run.threads);
        let fits = |mexes: &Mexes| mexes.bytes() + extra <= run.memory as f64;
        let mexes =
            Mexes::new(bound.rows()).filter(|mexes| useful <= ONE_PASS_IN_WORKERS && fits(mexes));
        let workers = match &mexes {
            Some(mexes) => workers_that_fit(1, |_| mexes.bytes() + extra, job, run)?,
            None => workers_that_fit(useful, |workers| passes.bytes(workers) + extra, job, run)?,
        };
        Ok(Grundy { positions: passes.rank(bound.rows()), passes, mexes, workers })
    }

    /// Every value, in lexicographic order of the shapes. The empty shape has the first place.
    pub fn of_all(self, run: &Run) -> Result<Zeroed<u16>> {
        let mut values = Zeroed::new(self.positions as usize + 1)?;
        if let Some(mexes) = &self.mexes {
            let mut places = values[1..].iter_mut();
            let mut record = |found: &[u32]| {
                found.iter().zip(&mut places).for_each(|(&value, place)| *place = value as u16);
            };
            self.in_one_pass(mexes, &mut record, run)?;
            return Ok(values);
        }
        let mut rest = &mut values[..];
        let mut outputs = Vec::new();
        for ranks in self.passes.steps() {
            let count = (ranks.end - ranks.start) as usize;
            outputs.push((ranks.start, rest.split_off_mut(..count).unwrap_or_default()));
        }
        let positions = self.positions;
        let record = |(start, values): &mut (u64, &mut [u16]), value, batch: &LeafBatch| {
            batch.ranks().for_each(|rank| values[(rank - *start) as usize] = value as u16);
            batch.ranks().len()
        };
        self.in_passes(&mut outputs, positions, record, run)?;
        Ok(values)
    }

    /// The values of `shapes`, which are all different and inside the bound.
    pub fn of_some(self, shapes: impl Iterator<Item = Shape>, run: &Run) -> Result<Vec<u32>> {
        let ranks: Vec<u64> = shapes.map(|shape| self.passes.rank(shape.rows())).collect();
        let mut entries: Vec<(u64, u32)> = ranks.iter().map(|&rank| (rank, 0)).collect();
        entries.sort();
        match &self.mexes {
            Some(mexes) => {
                let (mut waiting, mut first) = (entries.iter_mut().peekable(), 1);
                let mut record = |found: &[u32]| {
                    let end = first + found.len() as u64;
                    while let Some((rank, value)) = waiting.next_if(|(rank, _)| *rank < end) {
                        *value = found[(*rank - first) as usize];
                    }
                    first = end;
                };
                self.in_one_pass(mexes, &mut record, run)?;
            }
            None => self.pick(&mut entries, run)?,
        }
        let value = |&wanted| entries[entries.partition_point(|&(rank, _)| rank < wanted)].1;
        Ok(ranks.iter().map(value).collect())
    }

    /// Makes passes until each of `entries`, which are sorted by rank, has its value.
    fn pick(self, mut entries: &mut [(u64, u32)], run: &Run) -> Result<()> {
        let (wanted, mut outputs) = (entries.len() as u64, Vec::new());
        for ranks in self.passes.steps() {
            let count = entries.partition_point(|&(rank, _)| rank < ranks.end);
            outputs.push(entries.split_off_mut(..count).unwrap_or_default());
        }
        let record = |output: &mut &mut [(u64, u32)], value, batch: &LeafBatch| {
            let span = batch.span();
            let first = output.partition_point(|&(rank, _)| rank < *span.start());
            let near = output[first..].iter_mut().take_while(|(rank, _)| rank <= span.end());
            let hits = near.filter(|(wanted, _)| batch.ranks().any(|rank| rank == *wanted));
            hits.map(|entry| entry.1 = value).count()
        };
        self.in_passes(&mut outputs, wanted, record, run)
    }

    fn in_one_pass(&self, mexes: &Mexes, record: &mut dyn FnMut(&[u32]), run: &Run) -> Result<()> {
        let (stage, mut unshown) = (run.stage("values", self.positions), 0);
        let record: Record = &mut |values| {
            record(values);
            unshown += values.len() as u64;
            if unshown >= 1 << 16 {
                stage.advance(std::mem::take(&mut unshown));
            }
            run.check()
        };
        with_simd!(run.kernel, |simd| mexes.solve(simd, record))
    }

    fn in_passes<Output: Send>(
        self,
        outputs: &mut [Output],
        wanted: u64,
        record: impl Fn(&mut Output, u32, &LeafBatch) -> usize + Send + Sync,
        run: &Run,
    ) -> Result<()> {
        let stage = run.stage("values", self.positions);
        let advance = &|values| {
            stage.advance(values);
            run.check()
        };
        let (passes, workers) = (self.passes, self.workers);
        run.parallel(|| {
            with_simd!(run.kernel, |simd| {
                passes.solve((simd, workers), outputs, wanted, record, advance)
            })
        })
    }
}
