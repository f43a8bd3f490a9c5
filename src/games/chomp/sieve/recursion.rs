//! The four steps of the sieve, applied to each row in turn from the top down.

use std::ops::RangeInclusive;

use super::layout::{LEAF_BITS, Layout};
use super::leaf::{self, Leaf};
use super::widen::Widening;
use crate::error::Result;
use crate::games::chomp::sink::Batch;
use crate::run::simd::{Block, Simd};

/// A node of at least this many blocks reports progress and checks for an interruption.
pub const LARGE: usize = 1 << 14;

/// All that is prepared once for a bound.
pub struct Prepared {
    pub layout: Layout,
    pub widening: Widening,
    leaves: Vec<Leaf>,
}

impl Prepared {
    pub fn new(layout: Layout) -> Self {
        let leaf =
            |row| if row + 1 < layout.height() { Leaf::new(&layout, row) } else { Leaf::default() };
        let leaves = (0..layout.rows_with_leaves()).map(leaf).collect();
        Prepared { widening: Widening::new(&layout), leaves, layout }
    }
}

/// The P-positions of one leaf, in order.
pub struct LeafBatch<'a> {
    upper: &'a [u32],
    leaf: &'a Leaf,
    lower_rows: usize,
    first_rank: u64,
    ranks: &'a [u32],
}

impl LeafBatch<'_> {
    /// Their ranks among the shapes inside the bound. The empty shape has rank 0.
    #[inline(always)]
    pub fn ranks(&self) -> impl ExactSizeIterator<Item = u64> {
        self.ranks.iter().map(|&rank| self.first_rank + u64::from(rank))
    }

    /// From the first of their ranks to the last.
    #[inline(always)]
    pub fn span(&self) -> RangeInclusive<u64> {
        let rank = |place: usize| self.first_rank + u64::from(self.ranks[place]);
        rank(0)..=rank(self.ranks.len() - 1)
    }
}

impl Batch for LeafBatch<'_> {
    #[inline(always)]
    fn upper(&self) -> &[u32] {
        self.upper
    }

    #[inline(always)]
    fn lower(&self) -> impl Iterator<Item = &[u32]> {
        self.ranks.iter().map(|rank| match self.lower_rows {
            1 => std::slice::from_ref(rank),
            rows => &self.leaf.shapes[*rank as usize * rows..][..rows],
        })
    }

    #[inline(always)]
    fn count_by_height(&self, counts: &mut [u64]) {
        for rank in self.ranks.iter().map(|&rank| rank as usize) {
            counts[self.leaf.heights.get(rank).map_or(rank.min(1), |&rows| rows.into())] += 1;
        }
    }
}

/// Takes the P-positions of each leaf. It is dynamic so that the sieve is compiled only once.
pub type Found<'a> = &'a mut dyn FnMut(&LeafBatch) -> Result<()>;

/// The state of one row as it grows, with the rows above it fixed. Its barred set is at the start
/// of the scratch space.
pub struct Level {
    pub row: usize,
    /// The rank of the first shape with these upper rows.
    pub rank: u64,
    /// Until the first P-position nothing is barred, and the set is not even written.
    pub has_barred: bool,
}

/// One thread's state in the recursion.
pub struct Sieve<'a, S> {
    pub prepared: &'a Prepared,
    pub simd: S,
    pub upper: &'a mut [u32],
    pub ranks: &'a mut [u32; LEAF_BITS],
    pub found: Found<'a>,
    /// Reports progress: every shape below the given rank is done.
    pub reached: &'a mut dyn FnMut(u64) -> Result<()>,
}

impl<S: Simd> Sieve<'_, S> {
    /// Leaves only the P-positions in `set`, the candidates of a node. True if there are any.
    pub fn node(
        &mut self,
        (mut row, width): (usize, usize),
        mut rank: u64,
        mut set: &mut [Block],
        scratch: &mut [Block],
    ) -> Result<bool> {
        let layout = &self.prepared.layout;
        self.simd.run(
            #[inline(always)]
            move || {
                let mut any = false;
                // The last part of a node is the largest, and needs nothing kept: hence a loop.
                while !layout.is_leaf(row, width) {
                    if set.len() >= LARGE {
                        (self.reached)(rank)?;
                    }
                    let (first, last) = (layout.leaf_width(row), width.min(layout.longest(row)));
                    let mut level = Level { row, rank, has_barred: false };
                    let mut part;
                    (part, set) = set.split_at_mut(layout.blocks(row, first));
                    self.first_leaf(&mut level, part, scratch)?;
                    for length in first + 1..last {
                        (part, set) = set.split_at_mut(layout.blocks(row + 1, length));
                        self.part(&mut level, length, part, scratch)?;
                    }
                    any |= level.has_barred;
                    if level.has_barred && !self.strike_last(row + 1, last, set, scratch) {
                        return Ok(any);
                    }
                    self.upper[row] = last as u32;
                    rank += layout.before(row, last);
                    row += 1;
                }
                Ok(any | (self.leaf(row, rank, set)? > 0))
            },
        )
    }

    #[inline(always)]
    fn leaf(&mut self, row: usize, first_rank: u64, set: &mut [Block]) -> Result<usize> {
        let leaf = &self.prepared.leaves[row];
        let count = leaf.sieve(self.simd, set, self.ranks);
        if count > 0 {
            let (upper, lower) = self.upper.split_at(row);
            let ranks = &self.ranks[..count];
            (self.found)(&LeafBatch { upper, leaf, lower_rows: lower.len(), first_rank, ranks })?;
        }
        Ok(count)
    }

    /// Sieves at once all the lengths of a row that fit in a leaf.
    #[inline(always)]
    pub fn first_leaf(
        &mut self,
        level: &mut Level,
        set: &mut [Block],
        scratch: &mut [Block],
    ) -> Result<bool> {
        let count = self.leaf(level.row, level.rank, set)?;
        level.has_barred = count > 0;
        let mut barred = leaf::Mask::default().0;
        for &rank in &self.ranks[..count] {
            let bars = &self.prepared.leaves[level.row].bars[rank as usize].0;
            barred = std::array::from_fn(
                #[inline(always)]
                |k| self.simd.union(barred[k], bars[k]),
            );
        }
        scratch[..barred.len()].copy_from_slice(&barred);
        Ok(level.has_barred)
    }

    /// Sieves the part in which the level's row has `length`, and readies the level for the next.
    #[inline(always)]
    pub fn part(
        &mut self,
        level: &mut Level,
        length: usize,
        set: &mut [Block],
        scratch: &mut [Block],
    ) -> Result<bool> {
        let Prepared { layout, widening, .. } = self.prepared;
        let (simd, below) = (self.simd, level.row + 1);
        let (barred, scratch) = scratch.split_at_mut(set.len());
        let survivors = if level.has_barred {
            widening.widen(layout, below, length, barred);
            strike(simd, set, barred)
        } else {
            set.iter().fold(
                Block::default(),
                #[inline(always)]
                |all, &block| simd.union(all, block),
            )
        };
        if simd.occupied(survivors) == 0 {
            return Ok(false);
        }
        self.upper[level.row] = length as u32;
        let rank = level.rank + layout.before(level.row, length);
        let any = if layout.is_leaf(below, length) {
            self.leaf(below, rank, set)? > 0
        } else {
            self.node((below, length), rank, set, scratch)?
        };
        if any && level.has_barred {
            for (barred, &found) in barred.iter_mut().zip(&*set) {
                *barred = simd.union(*barred, found);
            }
        } else if any {
            barred.copy_from_slice(set);
            level.has_barred = true;
        }
        Ok(any)
    }

    /// Strikes `barred` from `set` as if it had been widened to `width`, which would double it.
    /// `barred` is overwritten. True if anything survives.
    #[inline(always)]
    pub fn strike_last(
        &self,
        mut row: usize,
        width: usize,
        mut set: &mut [Block],
        barred: &mut [Block],
    ) -> bool {
        let Prepared { layout, widening, .. } = self.prepared;
        let end = layout.blocks(row, width - 1);
        let mut survivors = Block::default();
        while !set.is_empty() {
            let mut blocks = layout.blocks(row, width - 1);
            let barred = &mut barred[end - blocks..];
            if layout.is_leaf(row, width - 1) && width <= layout.longest(row) {
                widening.widen_leaf(row, width, barred);
                blocks = set.len();
            }
            let part;
            (part, set) = set.split_at_mut(blocks);
            survivors = self.simd.union(survivors, strike(self.simd, part, &barred[..blocks]));
            row += 1;
        }
        self.simd.occupied(survivors) != 0
    }
}

/// Removes `barred` from `set`, and returns the union of the blocks that are left.
#[inline(always)]
pub fn strike(simd: impl Simd, set: &mut [Block], barred: &[Block]) -> Block {
    let mut survivors = Block::default();
    for (block, &barred) in set.iter_mut().zip(barred) {
        *block = simd.minus(*block, barred);
        survivors = simd.union(survivors, *block);
    }
    survivors
}
