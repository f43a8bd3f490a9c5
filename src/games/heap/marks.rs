//! Marks the options of several consecutive heaps together, at one store for each.

use std::cell::RefCell;
use std::ops::Range;

use super::values::Value;
use crate::run::Kernel;
use crate::run::simd::{Simd, load, with_simd};

pub const SETS_AT_ONCE: usize = 8;
/// The values of so many moves are found before any is marked, so that their loads overlap.
const MOVES_AT_ONCE: usize = 64;
/// With room for any value of 16 bits, a mark needs no bounds check. The rest keeps the sets from
/// sharing the same part of the cache.
const STRIDE: usize = (1 << 16) + 576;

thread_local! {
    /// It is all zeros between uses. Only the pages that get marks take any memory.
    static BYTES: RefCell<Vec<u8>> = RefCell::new(vec![0; SETS_AT_ONCE * STRIDE]);
}

/// A byte for each set and each value.
pub struct Marks<'a> {
    bytes: &'a mut [u8],
    stride: usize,
}

/// The sets that `mark` makes, as bits. Their values must be below `bound`.
pub fn sets(
    bound: usize,
    kernel: Kernel,
    mark: impl FnOnce(&mut Marks),
) -> [Vec<u64>; SETS_AT_ONCE] {
    BYTES.with_borrow_mut(|bytes| {
        let stride = STRIDE + bound.saturating_sub(1 << 16).next_multiple_of(64);
        bytes.resize(bytes.len().max(SETS_AT_ONCE * stride), 0);
        mark(&mut Marks { bytes, stride });
        take(bytes.chunks_mut(stride), bound.div_ceil(64), kernel)
    })
}

fn take(
    marks: std::slice::ChunksMut<u8>,
    words: usize,
    kernel: Kernel,
) -> [Vec<u64>; SETS_AT_ONCE] {
    let mut sets = std::array::from_fn(|_| vec![0; words]);
    with_simd!(kernel, |simd| simd.run(
        #[inline(always)]
        || {
            for (set, marks) in sets.iter_mut().zip(marks) {
                for (word, marks) in set.iter_mut().zip(marks.as_chunks_mut().0) {
                    *word = take_word(marks, simd);
                }
            }
        },
    ));
    sets
}

/// Turns 64 marks into bits, and clears them.
#[inline(always)]
pub fn take_word(marks: &mut [u8; 64], simd: impl Simd) -> u64 {
    let low = simd.bit_of_each_byte(load(marks), 7);
    let high = simd.bit_of_each_byte(load(&marks[32..]), 7);
    *marks = [0; _];
    u64::from(high) << 32 | u64::from(low)
}

impl Marks<'_> {
    /// Marks the splits that have one of `parts`, of each number of counters from `left`. If the two
    /// parts must be `unequal`, the value 0 is then unmarked wherever they could have been equal.
    pub fn add_parts<V: Value>(
        &mut self,
        values: &[V],
        left: usize,
        parts: &[usize],
        unequal: bool,
    ) {
        self.add(parts.len(), move |nth| (values[parts[nth]], &values[left - parts[nth]..]));
        if unequal {
            (left % 2..SETS_AT_ONCE).step_by(2).for_each(|set| self.bytes[set * self.stride] = 0);
        }
    }

    /// Marks those that have one of some consecutive parts.
    pub fn add_range<V: Value>(&mut self, values: &[V], left: usize, parts: Range<usize>) {
        self.add(parts.len(), move |nth| {
            (values[parts.start + nth], &values[left - parts.start - nth..])
        });
    }

    /// Each of so many `moves` is given as a value, and those that it is xored with, one for each set.
    #[inline(never)]
    pub fn add<'a, V: Value + 'a>(&mut self, moves: usize, nth: impl Fn(usize) -> (V, &'a [V])) {
        let (bits, per_word) = (8 * size_of::<V>(), 8 / size_of::<V>());
        let stride = if bits <= 16 { STRIDE } else { self.stride };
        let bytes = &mut self.bytes[..SETS_AT_ONCE * stride];
        let mut options = [[V::of(0); SETS_AT_ONCE]; MOVES_AT_ONCE];
        for first in (0..moves).step_by(MOVES_AT_ONCE) {
            let options = &mut options[..MOVES_AT_ONCE.min(moves - first)];
            for (place, options) in options.iter_mut().enumerate() {
                let (value, others) = nth(first + place);
                let others = others.first_chunk::<SETS_AT_ONCE>().expect("each set has one");
                *options = others.map(|other| value ^ other);
            }
            // With a load for each value, marks take a third as long again.
            for options in &*options {
                for (word, options) in options.chunks(per_word).enumerate() {
                    let options: u64 = bytemuck::pod_read_unaligned(bytemuck::cast_slice(options));
                    for place in 0..per_word {
                        let lane =
                            if cfg!(target_endian = "big") { per_word - 1 - place } else { place };
                        let option = V::of((options >> (bits * lane)) as usize).index();
                        bytes[(per_word * word + place) * stride + option] = u8::MAX;
                    }
                }
            }
        }
    }
}
