//! For each rank, a bitmap of the recent heaps that have it.

use super::ranks::NO_RANK;

/// The words of a segment. With the one more word that a shift needs, they fill whole vectors.
pub const WORDS: usize = 31;
/// This many consecutive heaps are checked together.
pub const SEGMENT: usize = 64 * WORDS;
/// Probes that are equal modulo 8 need the same shift, so they are applied this many at a time.
pub const PROBES_PER_GROUP: usize = 16;

/// A bit for each heap of a segment.
pub type Heaps = [u64; WORDS];

/// Asks of every heap whether the heap at some distance before it has some rank, and *hits* those
/// for which it has. It is stored as the place of the bit that answers for the first heap of a
/// batch.
pub type Probe = u32;

pub struct Bitmaps {
    /// The ranks of the heaps before the batch. Their number is a multiple of 8.
    earlier: Vec<u16>,
    bytes: Vec<u8>,
    stride: usize,
}

impl Bitmaps {
    pub fn new(earlier: Vec<u16>, bound: usize, longest_batch: usize) -> Self {
        // An odd number of cache lines, so that the bitmaps fall in different cache sets.
        let stride = ((earlier.len() + longest_batch + 2 * SEGMENT).div_ceil(512) | 1) * 64;
        Bitmaps { earlier, bytes: vec![0; bound * stride], stride }
    }

    /// The probe that hits each heap n for which heap n − `distance` has `rank`.
    #[inline(always)]
    pub fn probe(&self, rank: usize, distance: usize) -> Probe {
        (8 * rank * self.stride + self.earlier.len() - distance) as Probe
    }

    /// Moves on to the next batch.
    #[inline(always)]
    pub fn fill(&mut self, batch: &[u16]) {
        let (depth, stride) = (self.earlier.len(), self.stride);
        for bitmap in self.bytes.chunks_exact_mut(stride) {
            bitmap[..stride.min((depth + batch.len() + 2 * SEGMENT) / 8)].fill(0);
        }
        for (ranks, first) in [(&*self.earlier, 0), (batch, depth)] {
            let (octets, rest) = ranks.as_chunks::<8>();
            let mut last = [NO_RANK; 8];
            last[..rest.len()].copy_from_slice(rest);
            let bytes = &mut self.bytes[first / 8..];
            for (column, octet) in octets.iter().chain([&last]).enumerate() {
                for (bit, &rank) in octet.iter().enumerate() {
                    // `NO_RANK` is out of bounds, and so is skipped.
                    if let Some(byte) = bytes.get_mut(usize::from(rank) * stride + column) {
                        *byte |= 1 << bit;
                    }
                }
            }
        }
        let kept = batch.len().min(depth);
        self.earlier.drain(..kept);
        self.earlier.extend_from_slice(&batch[batch.len() - kept..]);
    }

    /// The hits of a probe among the first heaps of the batch, starting at bit `probe % 8`.
    #[inline(always)]
    pub fn bytes(&self, probe: Probe, count: usize) -> &[u8] {
        &self.bytes[probe as usize / 8..][..count]
    }

    /// The heaps of a segment that any of `probes` hits. The probes must be equal modulo 8.
    #[inline(always)]
    pub fn any<const PROBES: usize>(&self, segment: usize, probes: &[Probe; PROBES]) -> Heaps {
        let (bytes, mut union) = (&self.bytes[segment * SEGMENT / 8..], [0; WORDS + 1]);
        for &probe in probes {
            let words = bytes[probe as usize / 8..][..8 * (WORDS + 1)].as_chunks().0;
            for word in 0..union.len() {
                union[word] |= u64::from_le_bytes(words[word]);
            }
        }
        let (shift, mut heaps) = (probes[0] % 8, [0; WORDS]);
        for word in 0..WORDS {
            heaps[word] = union[word] >> shift | union[word + 1] << 1 << (63 - shift);
        }
        heaps
    }
}

#[inline(always)]
pub fn clear(heaps: &mut Heaps, gone: &Heaps) {
    for word in 0..WORDS {
        heaps[word] &= !gone[word];
    }
}
