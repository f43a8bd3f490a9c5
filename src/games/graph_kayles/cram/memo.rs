//! The candidates of each shape, under its own bits.

use super::shape::Shape;
use crate::engine::search::{Candidates, Memo, PackedMemo, hash, prefetch};
use crate::error::Result;
use crate::store::Checkpoint;

/// It has a table for the shapes that fit 64 bits, and one for the others.
pub struct ShapeMemo(PackedMemo);

impl ShapeMemo {
    pub fn new(threads: usize, bytes: usize) -> Result<Self> {
        Ok(ShapeMemo(PackedMemo::new(&[2, 4], threads, bytes)?))
    }

    #[inline(always)]
    pub fn prefetch(&self, shape: &Shape) {
        with_key(
            shape,
            #[inline(always)]
            |table, key| prefetch(self.0.view(table).first_word(key)),
        );
    }
}

#[inline(always)]
fn with_key<T>(&Shape { cells, stems }: &Shape, act: impl Fn(usize, &[u64]) -> T) -> T {
    match cells >> 64 {
        0 => act(0, &[cells as u64, stems as u64]),
        high => act(1, &[cells as u64, stems as u64, high as u64, (stems >> 64) as u64]),
    }
}

impl Memo<Shape> for ShapeMemo {
    #[inline(always)]
    fn get(&self, shape: &Shape) -> Candidates {
        with_key(
            shape,
            #[inline(always)]
            |table, key| self.0.view(table).get(key),
        )
    }

    #[inline]
    fn narrow(&self, shape: &Shape, candidates: Candidates) -> bool {
        with_key(
            shape,
            #[inline(always)]
            |table, key| self.0.narrow(table, key, candidates),
        )
    }

    fn is_crowded(&self) -> bool {
        self.0.is_crowded()
    }

    fn make_room(&mut self) -> Result<()> {
        self.0.make_room();
        Ok(())
    }

    fn len(&self) -> usize {
        self.0.len_of(0) + self.0.len_of(1)
    }

    fn hash(&self, shape: &Shape) -> u64 {
        with_key(shape, |_, key| hash(key))
    }

    fn save(&self, checkpoint: &Checkpoint) -> Result<()> {
        self.0.save(checkpoint)
    }

    fn load(&mut self, checkpoint: &Checkpoint) -> Result<bool> {
        self.0.load(checkpoint)
    }
}
