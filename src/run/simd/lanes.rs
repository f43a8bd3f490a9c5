//! Sixteen numbers of 16 bits, in a register. Left to itself, the compiler vectorises a loop over
//! arrays of these across its steps, which is far slower.

use std::ops::Not;

use bytemuck::cast;

pub const LANES: usize = 16;

/// The numbers as they lie in memory, and as the portable code works on them.
pub type Row = wide::u16x16;

/// Each operation acts on every lane by itself, and wraps around.
pub trait Lanes: Copy {
    fn row(self) -> Row;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// And not.
    fn without(self, other: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    /// All ones where the two are equal, and else 0.
    fn equals(self, other: Self) -> Self;
    fn shifted_down(self, bits: u32) -> Self;
    /// The top bit of each lane.
    fn tops(self) -> u16;
}

macro_rules! portable {
    ($($name:ident($a:ident, $b:ident) = $result:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $b: Row) -> Row {
            let $a = self;
            $result
        }
    )*};
}

impl Lanes for Row {
    #[inline(always)]
    fn row(self) -> Row {
        self
    }

    portable! {
        and(a, b) = a & b;
        or(a, b) = a | b;
        xor(a, b) = a ^ b;
        without(a, b) = a & b.not();
        plus(a, b) = a + b;
        minus(a, b) = a - b;
        times(a, b) = a * b;
        least(a, b) = a.min(b);
        equals(a, b) = a.simd_eq(b);
    }

    #[inline(always)]
    fn shifted_down(self, bits: u32) -> Row {
        self >> bits
    }

    #[inline(always)]
    fn tops(self) -> u16 {
        cast::<Row, wide::i16x16>(self).to_bitmask() as u16
    }
}
