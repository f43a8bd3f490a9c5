//! The end of the recursion: a leaf is sieved with prepared masks.
//!
//! The first candidate that is left is a P-position. Strike it and every shape with a bite to it,
//! and repeat.

use super::layout::{LEAF_BITS, LEAF_BLOCKS, Layout};
use crate::games::chomp::shape;
use crate::run::simd::{BLOCK_BITS, Block, Simd};

/// A set of the shapes of a leaf.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Mask(pub [Block; LEAF_BLOCKS]);

/// What is known of each shape in the widest leaf of a row. A narrower leaf is a prefix of it.
/// The last row needs none of this, as a shape there is one length, which is its rank.
#[derive(Default)]
pub struct Leaf {
    /// The row lengths of all the shapes, one shape after another.
    pub shapes: Vec<u32>,
    /// How many rows of the shape are not empty.
    pub heights: Vec<u16>,
    /// The shape, and those with a bite to it.
    parents: Vec<Mask>,
    /// What the shape bars if it is a P-position: the lower rows over which any longer first row
    /// has a bite, in that row, to the shape.
    pub bars: Vec<Mask>,
}

impl Mask {
    fn insert(&mut self, rank: u64) {
        self.0.as_flattened_mut()[rank as usize / 64] |= 1 << (rank % 64);
    }
}

impl Leaf {
    pub fn new(layout: &Layout, first: usize) -> Self {
        let width = layout.leaf_width(first);
        let bound: Vec<u32> = layout.bound[first..].iter().map(|&b| b.min(width as u32)).collect();
        let masks = vec![Mask::default(); layout.shapes(first, width) as usize];
        let mut leaf = Leaf { parents: masks.clone(), bars: masks, ..Leaf::default() };
        let before = |row: usize, length: u32| layout.before(first + row, length as usize);
        let mut rows = vec![0; bound.len()];
        for rank in 0.. {
            leaf.shapes.extend(&rows);
            leaf.heights.push(rows.partition_point(|&length| length > 0) as u16);
            leaf.parents[rank as usize].insert(rank);
            let lower = (rows[0] == bound[0]).then(|| rank - before(0, rows[0]));
            for length in 0..=rows[0] {
                // A bite in a higher row also cuts the rows below, so the rank keeps falling.
                let mut child = rank;
                for row in (0..rows.partition_point(|&longer| longer > length)).rev() {
                    child -= before(row, rows[row]) - before(row, length);
                    leaf.parents[child as usize].insert(rank);
                }
                if let Some(lower) = lower {
                    leaf.bars[child as usize].insert(lower);
                }
            }
            if !shape::step(&mut rows, &bound) {
                break;
            }
        }
        leaf
    }

    /// Leaves only the P-positions in `set`, lists them in `ranks`, and says how many there are.
    #[inline(always)]
    pub fn sieve(&self, simd: impl Simd, set: &mut [Block], ranks: &mut [u32; LEAF_BITS]) -> usize {
        match set.len() {
            _ if self.parents.is_empty() => sieve_last_row(simd, set, ranks),
            1 => self.sieve_blocks::<1>(simd, set, ranks),
            2 => self.sieve_blocks::<2>(simd, set, ranks),
            3 => self.sieve_blocks::<3>(simd, set, ranks),
            _ => self.sieve_blocks::<LEAF_BLOCKS>(simd, set, ranks),
        }
    }

    #[inline(always)]
    fn sieve_blocks<const BLOCKS: usize>(
        &self,
        simd: impl Simd,
        set: &mut [Block],
        ranks: &mut [u32; LEAF_BITS],
    ) -> usize {
        let set = &mut set[..BLOCKS];
        let mut live: [Block; BLOCKS] = std::array::from_fn(|k| std::mem::take(&mut set[k]));
        let mut count = 0;
        loop {
            let occupied = simd.occupied_words(&live);
            if occupied == 0 {
                return count;
            }
            let word = occupied.trailing_zeros() as usize;
            let bit = live.as_flattened()[word].trailing_zeros();
            let rank = 64 * word + bit as usize;
            for (block, &parents) in live.iter_mut().zip(&self.parents[rank].0) {
                *block = simd.minus(*block, parents);
            }
            set.as_flattened_mut()[word] |= 1 << bit;
            ranks[count % LEAF_BITS] = rank as u32;
            count += 1;
        }
    }
}

/// In a single row, every longer length has a bite to the shortest candidate.
#[inline(always)]
fn sieve_last_row(simd: impl Simd, set: &mut [Block], ranks: &mut [u32; LEAF_BITS]) -> usize {
    for (k, &block) in set.iter().enumerate() {
        let occupied = simd.occupied(block);
        if occupied != 0 {
            let word = occupied.trailing_zeros() as usize;
            let bit = block[word].trailing_zeros();
            set[k..].fill(Block::default());
            set[k][word] = 1 << bit;
            ranks[0] = (k * BLOCK_BITS + 64 * word) as u32 + bit;
            return 1;
        }
    }
    0
}
