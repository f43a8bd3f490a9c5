//! Sifts splits, 32 at a time, for the values that a set still lacks.
//!
//! Values are sought by *decks* of 16, which differ only in their lowest four bits. A byte shuffle
//! looks up four bits of the values of the splits, and gives a bit for each of eight decks. The
//! lookups of all the bits, joined by and, show which splits have a value that is sought.
//!
//! The splits come in *tiles*, which are taken in a scattered order, round and round. A deck is
//! sought until all its values are seen, or until it has met every tile. Then the next takes its
//! place, in ascending order, so that little is spent on values above the mex.

use std::ops::Range;

use rayon::prelude::*;

use super::decks::Decks;
use crate::bitset;
use crate::formula::gcd;
use crate::games::heap::octal::moves::Moves;
use crate::games::heap::values::Value;
use crate::run::simd::{Avx2, BLOCK_BITS, Block, Simd, load};

/// A round has about this many tiles, of these lengths.
const TILES: usize = 20;
pub const SHORTEST_TILE: usize = 2 * BLOCK_BITS;
const LONGEST_TILE: usize = 16 * BLOCK_BITS;
/// Values must be below this.
pub const BOUND: usize = 1 << 16;
pub const BYTES_PER_SPLIT: usize = 8;
/// With fewer parts than this, one thread prepares them.
const FEWEST_TO_SHARE: usize = 1 << 14;
const LINE: usize = 64;

/// The values of the parts of some splits, four bits to a byte.
#[derive(Default)]
pub struct Sieve {
    /// Two rows for each four bits: the smaller parts, ascending from `first`, and then the larger
    /// parts, descending from `last`.
    bytes: Vec<u8>,
    origin: usize,
    stride: usize,
    nibbles: usize,
    first: usize,
    last: usize,
    /// The amounts that a splitting move may take, and the splits for each.
    takes: Vec<usize>,
    splits: usize,
}

impl Sieve {
    /// Prepares for the splits from `heaps` with a smaller part in `parts`.
    pub fn prepare<V: Value>(
        &mut self,
        values: &[V],
        bound: usize,
        moves: &Moves,
        (heaps, parts): (Range<usize>, Range<usize>),
        simd: Avx2,
    ) {
        self.nibbles = bound.ilog2().div_ceil(4).max(2) as usize;
        (self.takes, self.splits) = (moves.splitting.clone(), parts.len());
        let lefts =
            heaps.start - moves.least_split() - moves.spread()..heaps.end - moves.least_split();
        (self.first, self.last) = (parts.start, lefts.end - 1 - parts.start);
        let larger = &values[lefts.start + 1 - parts.end..=self.last];
        let smaller = &values[parts];
        self.stride = larger.len().max(smaller.len()).next_multiple_of(LINE);
        self.bytes.resize(2 * self.nibbles * self.stride + LINE, 0);
        self.origin = self.bytes.as_ptr().addr().wrapping_neg() % LINE;
        let rows =
            self.bytes[self.origin..].par_chunks_exact_mut(self.stride).take(2 * self.nibbles);
        let fewest = if smaller.len() < FEWEST_TO_SHARE { usize::MAX } else { 1 };
        rows.enumerate().with_min_len(fewest).for_each(|(row, bytes)| {
            let bits = |value: &V| (value.index() as u16 >> (row / 2 * 4)) as u8 & 15;
            simd.run(
                #[inline(always)]
                || match row % 2 {
                    0 => {
                        bytes.iter_mut().zip(smaller).for_each(|(byte, value)| *byte = bits(value))
                    }
                    _ => bytes
                        .iter_mut()
                        .zip(larger.iter().rev())
                        .for_each(|(byte, value)| *byte = bits(value)),
                },
            );
        });
    }

    /// Seeks the options of the heaps from `first`.
    pub fn sift(&self, sets: &mut [Decks], first: usize, simd: Avx2) {
        simd.run(
            #[inline(always)]
            || match self.nibbles {
                2 => self.go_round::<2>(sets, first, simd),
                3 => self.go_round::<3>(sets, first, simd),
                _ => self.go_round::<4>(sets, first, simd),
            },
        )
    }

    /// The heaps take each tile together, while it is in the cache.
    #[inline(always)]
    fn go_round<const NIBBLES: usize>(&self, sets: &mut [Decks], first: usize, simd: Avx2) {
        let Sieve { takes, splits, .. } = self;
        let blocks = splits * takes.len() / TILES / BLOCK_BITS;
        let length = (BLOCK_BITS * blocks)
            .clamp(SHORTEST_TILE, LONGEST_TILE.min(splits / BLOCK_BITS * BLOCK_BITS));
        let tiles = splits.div_ceil(length);
        // A step near the golden section scatters them evenly.
        let meets_all = |&step: &usize| gcd(step as u128, tiles as u128) == 1;
        let step = (tiles * 38 / 100..).find(meets_all).unwrap_or(1);
        let mut held = [[0; 4]; LONGEST_TILE / BLOCK_BITS];
        for turn in 0.. {
            let start = (length * (turn / takes.len() * step % tiles)).min(splits - length);
            let mut is_over = true;
            for (left, set) in (first - takes[turn % takes.len()]..).zip(&mut *sets) {
                if set.is_seeking(turn, tiles * takes.len(), simd) {
                    let starts = [start, self.last - (left - self.first - start)];
                    self.sift_tile::<NIBBLES>(set, starts, &mut held[..length / BLOCK_BITS], simd);
                    is_over = false;
                }
            }
            if is_over {
                return;
            }
        }
    }

    /// The tile begins at `starts` in the two kinds of row. `held` has a bit for each split.
    #[inline(always)]
    fn sift_tile<const NIBBLES: usize>(
        &self,
        set: &mut Decks,
        starts: [usize; 2],
        held: &mut [Block],
        simd: Avx2,
    ) {
        let masks: &mut [u32] = bytemuck::cast_slice_mut(held);
        let mut rows = [([0; 4], &[][..], &[][..]); NIBBLES];
        for (nibble, rows) in rows.iter_mut().enumerate() {
            let row = |kind: usize| {
                let start = self.origin + (2 * nibble + kind) * self.stride + starts[kind];
                &self.bytes[start..].as_chunks::<32>().0[..masks.len()]
            };
            *rows = (bytemuck::cast([set.tables[nibble]; 2]), row(0), row(1));
        }
        for vector in 0..masks.len() {
            let mut slots = [u64::MAX; 4];
            for (table, smaller, larger) in rows {
                let bits = simd.sum(load(&smaller[vector]), load(&larger[vector]));
                slots = simd.both(slots, simd.look_up(table, bits));
            }
            masks[vector] = simd.bit_of_each_byte(simd.equal_bytes(slots, [0; 4]), 7);
        }
        let mut words = 0;
        for (at, &block) in held.iter().enumerate() {
            words |= u64::from(simd.occupied(simd.minus([u64::MAX; 4], block))) << (4 * at);
        }
        for word in bitset::ones(words) {
            for place in bitset::ones(!held.as_flattened()[word]) {
                let (vector, lane, mut value) = (2 * word + place / 32, place % 32, 0);
                for (nibble, (_, smaller, larger)) in rows.into_iter().enumerate() {
                    value |=
                        usize::from(smaller[vector][lane] ^ larger[vector][lane]) << (4 * nibble);
                }
                set.see(value);
            }
        }
    }
}
