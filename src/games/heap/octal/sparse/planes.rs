//! The terms of many consecutive heaps at once.
//!
//! Byte m of plane p has bit b set if code 8p + b stands at column m. So one unaligned load is
//! one term, for eight codes and a vector of heaps. Xoring with the term's code picks another
//! plane for the result, and permutes the bits of each byte. The terms are sorted into eight
//! classes by that permutation, which is then done once for each class.

use super::{NO_CODE, Term};
use crate::bitset;
use crate::games::heap::octal::moves::Moves;

pub const CLASSES: usize = 8;

/// One plane of the option sets of 8 × `WORDS` heaps.
pub type Lanes<const WORDS: usize> = [u64; WORDS];

pub struct Planes {
    /// The terms of each class, grouped by the rest of their code.
    classes: [Vec<(usize, Vec<u32>)>; CLASSES],
    /// A heap is entered once for each splitting take, this many columns on. One term per rare
    /// heap then serves for all those takes.
    offsets: Vec<usize>,
    bytes: Vec<u8>,
    stride: usize,
    /// The planes that are not empty.
    used: usize,
    /// The column of the next heap, and how far before it a term may look.
    column: usize,
    depth: usize,
}

impl Planes {
    /// `history` ends with the codes of the heaps that the terms reach. All are below `codes`.
    pub fn new(terms: &[Term], moves: &Moves, codes: usize, history: &[u16]) -> Self {
        let mut classes: [Vec<(usize, Vec<u32>)>; CLASSES] = Default::default();
        let mut terms = terms.to_vec();
        terms.sort_by_key(|term| term.code);
        for group in terms.chunk_by(|a, b| a.code == b.code) {
            let distances = group.iter().map(|term| term.distance as u32).collect();
            classes[group[0].code % CLASSES].push((group[0].code / CLASSES, distances));
        }
        let offsets = moves.splitting.iter().map(|taken| taken - moves.least_split()).collect();
        let depth = terms.iter().map(|term| term.distance).max().unwrap_or(0) + moves.spread();
        // An odd number of cache lines, lest the planes compete for the same few.
        let stride = (depth + depth / 4 + moves.spread() + 4096).next_multiple_of(128) + 64;
        let bytes = vec![0; codes.div_ceil(8) * stride];
        let mut planes = Planes { classes, offsets, bytes, stride, used: 0, column: 0, depth };
        planes.record(&history[history.len() - depth..]);
        planes
    }

    /// Enters the codes of the next heaps.
    #[inline(always)]
    pub fn record(&mut self, codes: &[u16]) {
        let spread = self.offsets[self.offsets.len() - 1];
        if self.column + codes.len() + spread > self.stride {
            for plane in self.bytes.chunks_mut(self.stride).take(self.used) {
                plane.copy_within(self.column - self.depth..self.column + spread, 0);
                plane[self.depth + spread..].fill(0);
            }
            self.column = self.depth;
        }
        let largest = codes.iter().fold(0, |largest, code| largest.max(code & !NO_CODE));
        self.used = self.used.max(usize::from(largest) / 8 + 1);
        for &offset in &self.offsets {
            let bytes = &mut self.bytes[self.column + offset..];
            for (column, &code) in codes.iter().enumerate() {
                // `NO_CODE` falls outside.
                if let Some(byte) = bytes.get_mut(usize::from(code / 8) * self.stride + column) {
                    *byte |= 1 << (code % 8);
                }
            }
        }
        self.column += codes.len();
    }

    /// Adds to `sets` the options, from one class, of the heaps that start `lead` after the next.
    ///
    /// No term may be shorter than `lead` and the number of lanes together.
    #[inline(always)]
    pub fn gather<const WORDS: usize>(
        &self,
        class: usize,
        lead: usize,
        scratch: &mut [Lanes<WORDS>],
        sets: &mut [Lanes<WORDS>],
    ) {
        if self.classes[class].is_empty() {
            return;
        }
        scratch.fill([0; WORDS]);
        let column = self.column + lead;
        for (source, plane) in self.bytes.chunks_exact(self.stride).take(self.used).enumerate() {
            for (high, distances) in &self.classes[class] {
                let Some(target) = scratch.get_mut(source ^ high) else { continue };
                let mut union = *target;
                for &distance in distances {
                    let bytes = plane[column - distance as usize..][..8 * WORDS].as_chunks().0;
                    for word in 0..WORDS {
                        union[word] |= u64::from_le_bytes(bytes[word]);
                    }
                }
                *target = union;
            }
        }
        let (from, to) = (scratch.as_flattened(), sets.as_flattened_mut());
        match class {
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
fn permute<const CLASS: usize>(from: &[u64], to: &mut [u64]) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to |= bitset::xor_places(from, CLASS);
    }
}
