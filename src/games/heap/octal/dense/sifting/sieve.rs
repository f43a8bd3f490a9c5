//! Sifts splits, 32 at a time, for the values in a heap's slots.
//!
//! Byte shuffles look up the column of each split's value, and give the row that is sought there.
//! The split *passes* if that is its own row.

use super::parts::{self, NARROW, Parts, RUN, Splits};
use super::slots::Slots;
use super::tiles::{LONGEST, Tiles};
use crate::bitset;
use crate::run::simd::{Avx2, Block, Simd};

/// A bit for each split of a tile.
type Passed = [Block; LONGEST / 4];

/// For each column byte, the bit of its slot.
static SLOT: [u64; 256] = {
    let (mut slots, mut byte) = ([0; 256], 0);
    while byte < 256 {
        slots[byte] = 1 << parts::column(byte as u8);
        byte += 1;
    }
    slots
};

pub struct Sieve<'a> {
    pub parts: &'a Parts,
    pub tiles: &'a Tiles,
    pub bound: usize,
}

impl Sieve<'_> {
    /// Goes round the tiles until each of the heaps from `first` has an absent value. They must have
    /// had as many turns, and take each further one together, while its tile is in the cache.
    #[inline(always)]
    pub fn sift(&self, heaps: &mut [Slots], first: usize, simd: Avx2) {
        let Tiles { round, runs, .. } = self.tiles;
        let turns = round.iter().cycle().skip(heaps[0].turn % round.len());
        let mut passed: [Passed; 2] = [[[0; 4]; _]; _];
        let mut open: Vec<_> = (first..).zip(heaps).collect();
        for &(taken, start) in turns {
            open.retain(|(_, slots)| slots.absent.is_none());
            if open.is_empty() {
                return;
            }
            for at in 0..=open.len() {
                if let Some((heap, slots)) = open.get(at) {
                    let splits = self.parts.splits(heap - taken, start);
                    sift_tile((splits, *runs), slots, &mut passed[at % 2], simd);
                }
                // A heap behind, since a vector load would wait for narrow stores just before it.
                let Some((heap, slots)) = open.get_mut(at.wrapping_sub(1)) else { continue };
                let (splits, passed) =
                    (self.parts.splits(*heap - taken, start).runs(0, *runs), &passed[(at - 1) % 2]);
                slots.end_turn(match self.bound > NARROW {
                    true => found::<true>(splits, slots, passed, simd),
                    false => found::<false>(splits, slots, passed, simd),
                });
            }
        }
    }
}

#[inline(always)]
fn sift_tile((splits, runs): (Splits, usize), slots: &Slots, passed: &mut Passed, simd: Avx2) {
    let [a, b, c, d]: [[u8; 16]; 4] = bytemuck::cast(slots.row_bytes());
    let sought: [Block; 4] = bytemuck::cast([a, a, b, b, c, c, d, d]);
    let passed: &mut [[u32; 2]] = &mut bytemuck::cast_slice_mut(passed)[..runs];
    let splits = splits.runs(0, passed.len());
    for (run, passed) in passed.iter_mut().enumerate() {
        for (half, passed) in passed.iter_mut().enumerate() {
            let (rows, columns) = splits.values(2 * run + half, simd);
            let equal = simd.equal_bytes(simd.look_up(sought, columns), rows);
            *passed = simd.bit_of_each_byte(equal, 7);
        }
    }
}

/// The slots whose values the splits that `passed` have, a bit for each. If values are `WIDE`, a
/// split may have passed with another.
#[inline(always)]
fn found<const WIDE: bool>(splits: Splits, slots: &Slots, passed: &Passed, simd: Avx2) -> u64 {
    let mut found = 0;
    for run in bitset::ones(simd.occupied_words(passed)) {
        let (passed, splits) = (passed.as_flattened()[run], splits.runs(RUN * run, 1));
        let slot = |split: usize| {
            let byte = splits.column_byte(split % RUN);
            let is_sought = !WIDE || parts::column_byte(slots.value(parts::column(byte))) == byte;
            SLOT[usize::from(byte)] * u64::from(is_sought)
        };
        // Most runs have one or two, which then need no branch.
        found |= slot(passed.trailing_zeros() as usize) | slot(passed.ilog2() as usize);
        if passed.count_ones() > 2 {
            found |= bitset::ones(passed).fold(0, |found, split| found | slot(split));
        }
    }
    found
}
