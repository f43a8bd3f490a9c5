//! For each code, a bit for each recent heap: set where the heap has that code.

use super::NO_CODE;

/// The heaps of a block. One load brings them and a word more, which a shift then uses up.
pub const WORDS: usize = 31;
pub const BLOCK: usize = 64 * WORDS;
/// Looks that share their shift are taken this many at a time.
pub const BURST: usize = 16;

/// A bit for each heap of a block.
pub type Heaps = [u64; WORDS];

/// A place in the slices, in bits, from which the first heap of a batch is seen.
pub type Look = u32;

pub struct Slices {
    /// The codes of the heaps before the batch, a whole number of bytes of them.
    earlier: Vec<u16>,
    bytes: Vec<u8>,
    stride: usize,
}

impl Slices {
    pub fn new(earlier: Vec<u16>, codes: usize, longest_batch: usize) -> Self {
        // An odd number of cache lines, lest the slices compete for the same few.
        let stride = ((earlier.len() + longest_batch + 2 * BLOCK).div_ceil(512) | 1) * 64;
        Slices { earlier, bytes: vec![0; codes * stride], stride }
    }

    /// The look that shows, for each heap, whether the heap `distance` before it has `code`.
    #[inline(always)]
    pub fn look(&self, code: usize, distance: usize) -> Look {
        (8 * code * self.stride + self.earlier.len() - distance) as Look
    }

    /// Moves on to the next batch.
    #[inline(always)]
    pub fn fill(&mut self, batch: &[u16]) {
        let (depth, stride) = (self.earlier.len(), self.stride);
        for slice in self.bytes.chunks_exact_mut(stride) {
            slice[..stride.min((depth + batch.len() + 2 * BLOCK) / 8)].fill(0);
        }
        for (codes, first) in [(&*self.earlier, 0), (batch, depth)] {
            let (octets, rest) = codes.as_chunks::<8>();
            let mut last = [NO_CODE; 8];
            last[..rest.len()].copy_from_slice(rest);
            let bytes = &mut self.bytes[first / 8..];
            for (column, octet) in octets.iter().chain([&last]).enumerate() {
                for (bit, &code) in octet.iter().enumerate() {
                    // `NO_CODE` falls outside.
                    if let Some(byte) = bytes.get_mut(usize::from(code) * stride + column) {
                        *byte |= 1 << bit;
                    }
                }
            }
        }
        let kept = batch.len().min(depth);
        self.earlier.drain(..kept);
        self.earlier.extend_from_slice(&batch[batch.len() - kept..]);
    }

    /// What a look shows of the first heaps, still shifted.
    #[inline(always)]
    pub fn bytes(&self, look: Look, count: usize) -> &[u8] {
        &self.bytes[look as usize / 8..][..count]
    }

    /// The heaps of a block that any of `looks` shows. All the looks are the same modulo 8.
    #[inline(always)]
    pub fn any<const LOOKS: usize>(&self, block: usize, looks: &[Look; LOOKS]) -> Heaps {
        let (bytes, mut union) = (&self.bytes[block * BLOCK / 8..], [0; WORDS + 1]);
        for &look in looks {
            let words = bytes[look as usize / 8..][..8 * (WORDS + 1)].as_chunks().0;
            for word in 0..union.len() {
                union[word] |= u64::from_le_bytes(words[word]);
            }
        }
        let (shift, mut heaps) = (looks[0] % 8, [0; WORDS]);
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
