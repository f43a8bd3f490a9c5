//! Evaluates the long terms, middle or far, for many consecutive heaps at once.
//!
//! The recent ranks are kept in a matrix of bytes with a column for each heap. Rank 8p + b sets bit
//! b in row p. So one unaligned load evaluates one term for eight ranks and a vector of heaps.
//!
//! The xor with the term's rank sends the result to another row, and permutes the bits of each
//! byte. The permutation depends only on that rank's *residue* modulo 8, so the terms are sorted by
//! residue, and each permutation is done once.

use super::ranks::{NO_RANK, Term};
use crate::bitset;
use crate::games::heap::octal::moves::Moves;

pub const RESIDUES: usize = 8;

/// One row of the option sets of 8 × `WORDS` heaps: a byte for each heap, a bit for each of eight
/// ranks.
pub type Row<const WORDS: usize> = [u64; WORDS];

pub struct LongTerms {
    /// The terms of each residue: a rank divided by 8, and the distances of the terms with that
    /// rank.
    by_residue: [Vec<(usize, Vec<u32>)>; RESIDUES],
    /// A heap is entered once for each amount that a splitting move may take, this many columns on.
    /// One term for each rare heap then serves for all those amounts.
    offsets: Vec<usize>,
    bytes: Vec<u8>,
    stride: usize,
    /// The rows from this one on are empty.
    rows_used: usize,
    /// The column of the next heap, and how far before it a term may read.
    column: usize,
    depth: usize,
}

impl LongTerms {
    /// `history` ends with the ranks of the heaps that the terms reach. All are below `bound`.
    pub fn new(terms: &[Term], moves: &Moves, bound: usize, history: &[u16]) -> Self {
        let mut by_residue: [Vec<(usize, Vec<u32>)>; RESIDUES] = Default::default();
        let mut terms = terms.to_vec();
        terms.sort_by_key(|term| term.rank);
        for group in terms.chunk_by(|a, b| a.rank == b.rank) {
            let distances = group.iter().map(|term| term.distance as u32).collect();
            by_residue[group[0].rank % RESIDUES].push((group[0].rank / RESIDUES, distances));
        }
        let offsets = moves.splitting.iter().map(|taken| taken - moves.least_split()).collect();
        let depth = terms.iter().map(|term| term.distance).max().unwrap_or(0) + moves.spread();
        // An odd number of cache lines, so that the rows fall in different cache sets.
        let stride = (depth + depth / 4 + moves.spread() + 4096).next_multiple_of(128) + 64;
        let bytes = vec![0; bound.div_ceil(8) * stride];
        let mut long_terms =
            LongTerms { by_residue, offsets, bytes, stride, rows_used: 0, column: 0, depth };
        long_terms.record(&history[history.len() - depth..]);
        long_terms
    }

    /// Enters the ranks of the next heaps.
    #[inline(always)]
    pub fn record(&mut self, ranks: &[u16]) {
        let spread = self.offsets[self.offsets.len() - 1];
        if self.column + ranks.len() + spread > self.stride {
            for row in self.bytes.chunks_mut(self.stride).take(self.rows_used) {
                row.copy_within(self.column - self.depth..self.column + spread, 0);
                row[self.depth + spread..].fill(0);
            }
            self.column = self.depth;
        }
        let largest = ranks.iter().fold(0, |largest, rank| largest.max(rank & !NO_RANK));
        self.rows_used = self.rows_used.max(usize::from(largest) / 8 + 1);
        for &offset in &self.offsets {
            let bytes = &mut self.bytes[self.column + offset..];
            for (column, &rank) in ranks.iter().enumerate() {
                // `NO_RANK` is out of bounds, and so is skipped.
                if let Some(byte) = bytes.get_mut(usize::from(rank / 8) * self.stride + column) {
                    *byte |= 1 << (rank % 8);
                }
            }
        }
        self.column += ranks.len();
    }

    /// Adds to `sets` the options from the terms of one residue, for 8 × `WORDS` heaps that start
    /// `lead` after the next heap.
    ///
    /// Every distance must be at least `lead` + 8 × `WORDS`, so that only known ranks are read.
    #[inline(always)]
    pub fn gather<const WORDS: usize>(
        &self,
        residue: usize,
        lead: usize,
        scratch: &mut [Row<WORDS>],
        sets: &mut [Row<WORDS>],
    ) {
        if self.by_residue[residue].is_empty() {
            return;
        }
        scratch.fill([0; WORDS]);
        let column = self.column + lead;
        for (source, row) in self.bytes.chunks_exact(self.stride).take(self.rows_used).enumerate() {
            for (high, distances) in &self.by_residue[residue] {
                let Some(target) = scratch.get_mut(source ^ high) else { continue };
                let mut union = *target;
                for &distance in distances {
                    let bytes = row[column - distance as usize..][..8 * WORDS].as_chunks().0;
                    for word in 0..WORDS {
                        union[word] |= u64::from_le_bytes(bytes[word]);
                    }
                }
                *target = union;
            }
        }
        let (from, to) = (scratch.as_flattened(), sets.as_flattened_mut());
        match residue {
            0 => permute::<0>(from, to),
            1 => permute::<1>(from, to),
            2 => permute::<2>(from, to),
            3 => permute::<3>(from, to),
            4 => permute::<4>(from, to),
            5 => permute::<5>(from, to),
            6 => permute::<6>(from, to),
            _ => permute::<7>(from, to),
        }
    }
}

#[inline(always)]
fn permute<const RESIDUE: usize>(from: &[u64], to: &mut [u64]) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to |= bitset::xor_places(from, RESIDUE);
    }
}
