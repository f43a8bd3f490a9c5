//! How the solvers hand over P-positions: in batches, to a sink that each thread has to itself.

use crate::error::Result;

/// P-positions that share their upper rows.
pub trait Batch {
    /// The shared rows. There is at least one, and none is empty.
    fn upper(&self) -> &[u32];

    /// The other rows of each position, empty ones included.
    fn lower(&self) -> impl Iterator<Item = &[u32]>;

    /// Adds to `counts[h]` the positions in which `h` of the lower rows are not empty.
    fn count_by_height(&self, counts: &mut [u64]);
}

pub trait Sink: Send {
    /// Whether the positions must come in lexicographic order. Such a sink works alone.
    const ORDERED: bool = false;

    fn take(&mut self, batch: &impl Batch) -> Result<()>;
}

/// A batch with the last `ROWS` rows of each position written out.
pub struct Listed<'a, const ROWS: usize> {
    pub upper: &'a [u32],
    pub lower: &'a [[u32; ROWS]],
}

impl<const ROWS: usize> Batch for Listed<'_, ROWS> {
    #[inline(always)]
    fn upper(&self) -> &[u32] {
        self.upper
    }

    #[inline(always)]
    fn lower(&self) -> impl Iterator<Item = &[u32]> {
        self.lower.iter().map(|rows| &rows[..])
    }

    #[inline(always)]
    fn count_by_height(&self, counts: &mut [u64]) {
        counts[ROWS] += self.lower.len() as u64;
        for rows in self.lower.iter().filter(|rows| rows.last() == Some(&0)) {
            counts[ROWS] -= 1;
            counts[rows.partition_point(|&length| length > 0)] += 1;
        }
    }
}

type Visit<'a> = &'a mut (dyn FnMut(&[u32]) -> Result<()> + Send);

/// Hands each position, in order, to a function.
pub struct Each<'a> {
    rows: Vec<u32>,
    visit: Visit<'a>,
}

impl<'a> Each<'a> {
    pub fn new(visit: Visit<'a>) -> Self {
        Each { rows: Vec::new(), visit }
    }
}

impl Sink for Each<'_> {
    const ORDERED: bool = true;

    fn take(&mut self, batch: &impl Batch) -> Result<()> {
        batch.upper().clone_into(&mut self.rows);
        for lower in batch.lower() {
            self.rows.truncate(batch.upper().len());
            self.rows.extend_from_slice(lower);
            (self.visit)(&self.rows)?;
        }
        Ok(())
    }
}
