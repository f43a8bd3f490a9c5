//! Sets as blocks of bits, with the vector instructions that the compiler does not find by itself.
#![allow(unsafe_code)]

/// The unit in which bits are stored and combined.
pub type Block = [u64; 4];
pub const BLOCK_BITS: usize = 256;

/// A square of 64 × 64 bits, a word to a row.
pub type Tile = [u64; 64];

/// An instruction set. The methods given here are the portable ones.
pub trait Simd: Copy + Send + Sync {
    /// Runs `work`, which must be `#[inline(always)]`, compiled for this instruction set.
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn union(self, a: Block, b: Block) -> Block {
        std::array::from_fn(|word| a[word] | b[word])
    }

    #[inline(always)]
    fn both(self, a: Block, b: Block) -> Block {
        std::array::from_fn(|word| a[word] & b[word])
    }

    #[inline(always)]
    fn minus(self, a: Block, b: Block) -> Block {
        std::array::from_fn(|word| a[word] & !b[word])
    }

    /// A bit for each word of `block` that is not zero.
    #[inline(always)]
    fn occupied(self, block: Block) -> u32 {
        (0..4).fold(0, |bits, word| bits | u32::from(block[word] != 0) << word)
    }

    /// A bit for each row in which some bit of `wanted` is set in both tiles.
    #[inline(always)]
    fn rows_that_intersect(self, a: &Tile, b: &Tile, wanted: u64) -> u64 {
        (0..64).fold(0, |rows, row| rows | u64::from(wanted & a[row] & b[row] != 0) << row)
    }
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {}

/// Evaluates `$work` with `$simd` bound to the instruction set that `$kernel` names.
macro_rules! with_simd {
    ($kernel:expr, |$simd:ident| $work:expr) => {
        match $kernel {
            #[cfg(x86_kernels)]
            kernel if let Some($simd) = kernel.avx2() => $work,
            _ => {
                let $simd = $crate::run::simd::Portable;
                $work
            }
        }
    };
}

pub(crate) use with_simd;

#[cfg(x86_kernels)]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Block, Simd, Tile};
    use crate::run::kernel::Avx2;

    /// It serves for AVX-512 too, since a block is 256 bits.
    impl Simd for Avx2 {
        #[inline(always)]
        fn run<T>(self, work: impl FnOnce() -> T) -> T {
            self.vectorise(work)
        }

        #[inline(always)]
        fn union(self, a: Block, b: Block) -> Block {
            // SAFETY: `self` exists, so the processor has AVX2.
            cast(unsafe { _mm256_or_si256(cast(a), cast(b)) })
        }

        #[inline(always)]
        fn both(self, a: Block, b: Block) -> Block {
            // SAFETY: `self` exists, so the processor has AVX2.
            cast(unsafe { _mm256_and_si256(cast(a), cast(b)) })
        }

        #[inline(always)]
        fn minus(self, a: Block, b: Block) -> Block {
            // SAFETY: `self` exists, so the processor has AVX2.
            cast(unsafe { _mm256_andnot_si256(cast(b), cast(a)) })
        }

        #[inline(always)]
        fn occupied(self, block: Block) -> u32 {
            // SAFETY: `self` exists, so the processor has AVX2.
            unsafe {
                let empty = _mm256_cmpeq_epi64(cast(block), _mm256_setzero_si256());
                _mm256_movemask_pd(_mm256_castsi256_pd(empty)) as u32 ^ 0b1111
            }
        }

        #[inline(always)]
        fn rows_that_intersect(self, a: &Tile, b: &Tile, wanted: u64) -> u64 {
            let (a, b) = (a.as_chunks().0, b.as_chunks().0);
            let mut rows = 0;
            for k in 0..16 {
                let room = self.both([wanted; 4], self.both(a[k], b[k]));
                rows |= u64::from(self.occupied(room)) << (4 * k);
            }
            rows
        }
    }
}
