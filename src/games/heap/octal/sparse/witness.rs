//! Checking guesses: each rare value below a heap's guess needs a witness, a move that reaches it.
//!
//! A slice has a bit for each heap, set where the heap has one particular code. If a small heap i
//! has code r xor s, then slice s, moved on by i and the take, shows the heaps that reach rare
//! code r by splitting off i. The slices of the most frequent codes soon cover a whole block. Any
//! heap that they leave open is hunted on its own.

use rayon::prelude::*;

use super::{NO_CODE, latest_codes};
use crate::games::heap::bitset;
use crate::games::heap::octal::space::Space;
use crate::games::heap::octal::survey::Survey;
use crate::games::heap::values::Values;
use crate::run::Kernel;

const WORDS: usize = 8;
const BLOCK: usize = 64 * WORDS;
/// The small heaps that slices are tried with go up to this.
const HEAD: usize = 1 << 13;
/// How many witnesses are tried between two looks at what is still open.
const BURST: usize = 4;

/// A bit for each heap of a block.
type Heaps = [u64; WORDS];

pub struct Witnesses {
    space: Space,
    /// For each code, the distances of the moves that xor an earlier heap's code with it.
    distances: Vec<Vec<u32>>,
    /// The codes seen lately, the most frequent first.
    frequent: Vec<usize>,
    /// The codes of the last heaps settled, a whole number of blocks.
    latest: Vec<u16>,
    /// `stride` bytes for each code, from the first of `latest`.
    slices: Vec<u8>,
    stride: usize,
    decoded: Vec<u16>,
}

impl Witnesses {
    pub fn new(values: &Values, survey: &Survey, sample: &[usize]) -> Self {
        let (space, moves) = (survey.space, &survey.moves);
        let head = HEAD.min(survey.reach).min((values.len() - moves.largest_take - 1) / 2);
        let mut distances = vec![Vec::new(); sample.len()];
        let changes_class = |taken: &&usize| space.parity.is_some() && *taken % 2 == 1;
        distances[0].extend(moves.shortening.iter().filter(changes_class).map(|&k| k as u32));
        for heap in (1..=head).filter(|&heap| !space.is_rare(values.get(heap), heap)) {
            let splits = moves.splitting.iter().map(|taken| (heap + taken) as u32);
            distances[space.code(values.get(heap))].extend(splits);
        }
        let mut frequent: Vec<usize> = (0..sample.len()).filter(|&code| sample[code] > 0).collect();
        frequent.sort_by_key(|&code| std::cmp::Reverse(sample[code]));
        let depth = (head + moves.largest_take).next_multiple_of(BLOCK);
        let (latest, slices) = (latest_codes(values, survey, depth), Vec::new());
        Witnesses { space, distances, frequent, latest, slices, stride: 0, decoded: Vec::new() }
    }

    /// Adds to `values` the guesses before the first that is not borne out. True if that is all.
    pub fn settle(
        &mut self,
        guessed: &[u16],
        values: &mut Values,
        survey: &Survey,
        kernel: Kernel,
    ) -> bool {
        let start = values.len();
        kernel.vectorise(
            #[inline(always)]
            || {
                self.slice(guessed);
                self.decode(guessed, start);
                values.extend(&self.decoded);
            },
        );
        let settled: &Values = values;
        let blocks = self.decoded.par_chunks(BLOCK).enumerate().with_min_len(8);
        let failed = blocks.find_map_first(|(block, guesses)| {
            let mut open = kernel.vectorise(
                #[inline(always)]
                || self.left_open(start, block * BLOCK, guesses),
            );
            open.sort_unstable();
            open.into_iter().find(|&doubt| !has_witness(settled, survey, doubt, kernel))
        });
        if let Some((heap, _)) = failed {
            values.truncate(heap);
        }
        let kept = guessed.len().min(self.latest.len());
        self.latest.drain(..kept);
        self.latest.extend_from_slice(&guessed[guessed.len() - kept..]);
        failed.is_none()
    }

    #[inline(always)]
    fn slice(&mut self, guessed: &[u16]) {
        let blocks = (self.latest.len() + guessed.len()).div_ceil(BLOCK);
        // Room for a load that runs a word past the last block, in an odd number of cache lines.
        self.stride = ((blocks + 1) | 1) * BLOCK / 8;
        self.slices.clear();
        self.slices.resize(self.distances.len() * self.stride, 0);
        for (codes, first) in [(&*self.latest, 0), (guessed, self.latest.len())] {
            let (octets, rest) = codes.as_chunks::<8>();
            let mut last = [NO_CODE; 8];
            last[..rest.len()].copy_from_slice(rest);
            let slices = &mut self.slices[first / 8..];
            for (column, octet) in octets.iter().chain([&last]).enumerate() {
                for (bit, &code) in octet.iter().enumerate() {
                    // `NO_CODE` falls outside.
                    if let Some(byte) = slices.get_mut(usize::from(code) * self.stride + column) {
                        *byte |= 1 << bit;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn decode(&mut self, guessed: &[u16], start: usize) {
        self.decoded.resize(guessed.len(), 0);
        for (place, (value, &code)) in self.decoded.iter_mut().zip(guessed).enumerate() {
            *value = self.space.common_value(code, (start as u16).wrapping_add(place as u16));
        }
    }

    /// The heaps and rare values of one block for which the slices show no witness.
    #[inline(always)]
    fn left_open(&self, start: usize, offset: usize, guesses: &[u16]) -> Vec<(usize, usize)> {
        let (first, column) = (start + offset, self.latest.len() + offset);
        let (mut left_open, mut above) = (Vec::new(), [0; WORDS]);
        for value in (0..=guesses.iter().copied().reduce(Ord::max).map_or(0, usize::from)).rev() {
            let code = self.space.code(value);
            let alternate = |side| u64::from(self.space.is_rare(value, first + side)) << side;
            let rare = (alternate(0) | alternate(1)) * (u64::MAX / 3);
            if rare != 0 {
                let open = self.cover(code, column, above.map(|heaps| heaps & rare));
                for (word, heaps) in open.into_iter().enumerate().filter(|_| !is_empty(&open)) {
                    left_open.extend(bitset::ones(heaps).map(|at| (first + 64 * word + at, value)));
                }
            }
            let here = self.load(code * self.stride + column / 8);
            for word in 0..WORDS {
                above[word] |= here[word] & !rare;
            }
        }
        left_open
    }

    /// Clears from `open` the heaps, from `column`, that are seen to reach the rare code `wanted`.
    #[inline(always)]
    fn cover(&self, wanted: usize, column: usize, mut open: Heaps) -> Heaps {
        for &source in &self.frequent {
            for burst in self.distances[source ^ wanted].chunks(BURST) {
                if is_empty(&open) {
                    return open;
                }
                for &distance in burst {
                    let bit = 8 * source * self.stride + column - distance as usize;
                    // A byte further on, the same word has the bits that the shift brings in.
                    let (low, high) = (self.load(bit / 8), self.load(bit / 8 + 1));
                    for word in 0..WORDS {
                        open[word] &= !(low[word] >> (bit % 8) | high[word] << (8 - bit % 8));
                    }
                }
            }
        }
        open
    }

    #[inline(always)]
    fn load(&self, byte: usize) -> Heaps {
        let bytes = self.slices[byte..][..8 * WORDS].as_chunks().0;
        std::array::from_fn(|word| u64::from_le_bytes(bytes[word]))
    }
}

#[inline(always)]
fn is_empty(heaps: &Heaps) -> bool {
    heaps.iter().fold(0, |any, word| any | word) == 0
}

fn has_witness(values: &Values, survey: &Survey, doubt: (usize, usize), kernel: Kernel) -> bool {
    let ((heap, value), moves) = (doubt, &survey.moves);
    moves.unsplit_options(values, heap).any(|option| option == value)
        || moves.hunt(values, doubt, 1..survey.reach.saturating_add(1), kernel).is_some()
}
