//! The values of the heaps as bytes, laid out so that a vector holds the parts of 32 splits.
//!
//! Values are set out in rows of 64 columns. A value's *row byte* is the low eight bits of its row.
//! Its *column byte* has the column, and the two other bits of the row. The bytes of an xor are the
//! xors of the bytes.

use crate::games::heap::values::Value;
use crate::run::simd::{Aligned, Avx2, Block, Simd, load};

pub const COLUMNS: usize = 64;
/// A column and a row byte tell apart the values below this.
pub const NARROW: usize = 256 * COLUMNS;
/// Values must be below this.
pub const BOUND: usize = 4 * NARROW;
pub const BYTES_PER_HEAP: usize = 6;
/// The splits in a vector, and in a *run*, which has a bit for each in one word.
pub const VECTOR: usize = 32;
pub const RUN: usize = 2 * VECTOR;

#[derive(Default)]
pub struct Parts {
    /// The row bytes and the column bytes of the heaps: ascending, and descending from `room` − 1.
    smaller: [Aligned; 2],
    larger: [Aligned; 2],
    room: usize,
    heaps: usize,
}

/// Consecutive splits of one number of counters: the bytes of their smaller and larger parts.
#[derive(Clone, Copy)]
pub struct Splits<'a> {
    rows: [&'a [u8]; 2],
    columns: [&'a [u8]; 2],
}

/// The column goes to the bits that [`Avx2::look_up`] heeds.
#[inline(always)]
pub const fn column_byte(value: usize) -> u8 {
    (value & 0x0f | value >> 10 & 0x30 | value << 2 & 0xc0) as u8
}

#[inline(always)]
pub const fn column(byte: u8) -> usize {
    (byte & 0x0f | byte >> 2 & 0x30) as usize
}

impl Parts {
    /// Enters the values that are new.
    pub fn extend<V: Value>(&mut self, values: &[V]) {
        if values.len() > self.room {
            let room = values.len() + values.len() / 2;
            let zeros = || [(); 2].map(|()| Aligned::zeros(room));
            *self = Parts { smaller: zeros(), larger: zeros(), room, heaps: 0 };
        }
        for (heap, value) in (self.heaps..).zip(&values[self.heaps..]) {
            let value = value.index();
            for (kind, byte) in [(0, (value / COLUMNS) as u8), (1, column_byte(value))] {
                self.smaller[kind][heap] = byte;
                self.larger[kind][self.room - 1 - heap] = byte;
            }
        }
        self.heaps = values.len();
    }

    /// The splits of `left` counters, from that whose smaller part is `first`.
    #[inline(always)]
    pub fn splits(&self, left: usize, first: usize) -> Splits<'_> {
        let other = self.room - 1 - (left - first);
        Splits {
            rows: [&self.smaller[0][first..], &self.larger[0][other..]],
            columns: [&self.smaller[1][first..], &self.larger[1][other..]],
        }
    }
}

impl Splits<'_> {
    /// So many `runs` of them, after the first `skipped` splits.
    #[inline(always)]
    pub fn runs(self, skipped: usize, runs: usize) -> Self {
        let (Splits { rows: [a, b], columns: [c, d] }, count) = (self, RUN * runs);
        Splits {
            rows: [&a[skipped..][..count], &b[skipped..][..count]],
            columns: [&c[skipped..][..count], &d[skipped..][..count]],
        }
    }

    /// The row bytes and the column bytes of the values of one vector of splits.
    #[inline(always)]
    pub fn values(&self, vector: usize, simd: Avx2) -> (Block, Block) {
        (xor(self.rows, vector, simd), xor(self.columns, vector, simd))
    }

    /// The column byte of the value of one split.
    #[inline(always)]
    pub fn column_byte(&self, split: usize) -> u8 {
        self.columns[0][split] ^ self.columns[1][split]
    }
}

#[inline(always)]
fn xor([a, b]: [&[u8]; 2], vector: usize, simd: Avx2) -> Block {
    simd.sum(load(&a.as_chunks::<VECTOR>().0[vector]), load(&b.as_chunks::<VECTOR>().0[vector]))
}
