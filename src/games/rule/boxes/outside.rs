//! The cells of points outside the grid, in a hash table with open addressing.
//!
//! A slot is a point's numbers, each as wide as the largest so far needs, and then its cell. So a
//! position of 32 bits takes one word. The cell plus 1 is in the top half of the last word, so that an
//! empty slot is zeros.

use bytemuck::cast;
use wide::{u32x4, u64x2};

use crate::bitset::low_bits;
use crate::error::Result;
use crate::games::rule::grid::UNKNOWN;
use crate::games::rule::language::Point;
use crate::run::words::prefetch_own;
use crate::run::zeroed::Zeroed;

const FEWEST_SLOTS: usize = 256;
/// A table of fewer slots grows fourfold, to spare some copying.
const SMALL: usize = 1 << 20;
/// A search starts at a multiple of this many slots.
const BUCKET: usize = 8;

pub struct Outside {
    arity: usize,
    /// The bits of each number. It is a power of two, so none lies in two words.
    width: usize,
    slot_words: usize,
    /// A power of two.
    slots: usize,
    words: Zeroed<u64>,
    len: usize,
}

impl Outside {
    pub fn new(arity: usize) -> Result<Self> {
        Outside::sized(arity, 4, FEWEST_SLOTS)
    }

    fn sized(arity: usize, width: usize, slots: usize) -> Result<Self> {
        let slot_words = slot_words(arity, width);
        Ok(Outside {
            arity,
            width,
            slot_words,
            slots,
            words: Zeroed::new(slots * slot_words)?,
            len: 0,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> f64 {
        (8 * self.slots * self.slot_words) as f64
    }

    /// Where to start looking for a point.
    #[inline(always)]
    fn first_slot(&self, point: &[u64]) -> usize {
        let mix = |hash: u64, &number: &u64| {
            (hash ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
        };
        let hash = point.iter().fold(0, mix).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash >> (64 - self.slots.trailing_zeros())) as usize & !(BUCKET - 1)
    }

    /// One word of a point's slot, without the cell.
    #[inline(always)]
    fn packed(&self, point: &[u64], word: usize) -> u64 {
        if let ([number], 0) = (point, word) {
            return *number;
        }
        let count = 64 >> self.width.trailing_zeros();
        let numbers = &point[point.len().min(word * count)..point.len().min((word + 1) * count)];
        numbers.iter().rfold(0, |packed, &number| packed << 1 << (self.width - 1) | number)
    }

    /// The first word of the point's slot, or of the empty one where it belongs; and its last word.
    #[inline(always)]
    fn find(&self, point: &[u64]) -> (usize, u64) {
        let (last, mut slot) = (self.slot_words - 1, self.first_slot(point));
        let tail = self.packed(point, last) as u32;
        loop {
            let found = &self.words[slot * self.slot_words..][..=last];
            let end = found[last];
            let is_same = || (0..last).all(|word| found[word] == self.packed(point, word));
            if end == 0 || end as u32 == tail && is_same() {
                return (slot * self.slot_words, end);
            }
            slot = (slot + 1) & (self.slots - 1);
        }
    }

    /// `point` has no padding.
    #[inline(always)]
    pub fn get(&self, point: &[u64]) -> u32 {
        if point.iter().any(|&number| number > low_bits(self.width)) {
            return UNKNOWN;
        } else if self.slot_words > 1 {
            return cell(self.find(point).1);
        }
        // Looking at a whole bucket leaves no branch to mispredict. Most are found in their first.
        let (key, mut slot) = (u32x4::splat(self.packed(point, 0) as u32), self.first_slot(point));
        let matched = |pair: u32x4| -> u64x2 {
            cast::<_, u64x2>(pair.simd_eq(key)) << 32_u32 & cast::<_, u64x2>(pair)
        };
        loop {
            let bucket: &[u64; BUCKET] = self.words[slot..].first_chunk().expect("it is aligned");
            let pairs = cast::<_, [u32x4; 4]>(*bucket).into_iter();
            let [a, b] = pairs.fold(u64x2::ZERO, |all, pair| all | matched(pair)).to_array();
            if (a | b != 0) | (bucket[BUCKET - 1] == 0) {
                return cell(a | b);
            }
            slot = (slot + BUCKET) & (self.slots - 1);
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, point: &[u64]) {
        prefetch_own(&self.words[self.first_slot(point) * self.slot_words]);
    }

    /// Sets a cell to anything but [`UNKNOWN`]. A larger table is first shown to `reserve`, in bytes.
    pub fn set(
        &mut self,
        point: &Point,
        cell: u32,
        reserve: impl FnOnce(f64) -> Result<()>,
    ) -> Result<()> {
        let is_full = 8 * self.len >= 5 * self.slots;
        let needed = point.iter().fold(1, |all, number| all | number).ilog2() as usize + 1;
        if is_full || needed > self.width {
            let (width, slots) = (
                needed.next_power_of_two().max(self.width),
                if is_full {
                    self.slots * if self.slots < SMALL { 4 } else { 2 }
                } else {
                    self.slots
                },
            );
            reserve((8 * slots * slot_words(self.arity, width)) as f64)?;
            let old = std::mem::replace(self, Outside::sized(self.arity, width, slots)?);
            old.cells().for_each(|(point, cell)| self.insert(&point, cell));
        }
        self.insert(point, cell);
        Ok(())
    }

    fn insert(&mut self, point: &Point, cell: u32) {
        let point = &point[..self.arity];
        let (start, end) = self.find(point);
        self.len += usize::from(end == 0);
        for word in 0..self.slot_words {
            let top = if word + 1 == self.slot_words { u64::from(cell + 1) << 32 } else { 0 };
            self.words[start + word] = top | self.packed(point, word);
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = (Point, u32)> {
        self.words.chunks(self.slot_words).filter_map(|slot| {
            let cell = Some(cell(slot[self.slot_words - 1])).filter(|&it| it != UNKNOWN)?;
            let mut point = Point::default();
            for (number, bit) in point[..self.arity].iter_mut().zip((0..).step_by(self.width)) {
                *number = slot[bit / 64] >> (bit % 64) & low_bits(self.width);
            }
            Some((point, cell))
        })
    }
}

fn slot_words(arity: usize, width: usize) -> usize {
    (arity * width + 32).div_ceil(64)
}

#[inline(always)]
fn cell(last_word: u64) -> u32 {
    ((last_word >> 32) as u32).wrapping_sub(1)
}
