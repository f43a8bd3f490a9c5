//! Evaluates the short terms and takes the mex, one heap after another.
//!
//! This is the only part of the sparse method that cannot run in parallel, so it limits the speed
//! of games with few rare heaps.

mod lookup;
mod scatter;

use bytemuck::Pod;
use lookup::{LONGEST, Lookup, RANKS};
use scatter::Scatter;

use super::matrix::{LANES, Row};
use super::ranks::Term;
use crate::run::simd::Simd;

/// The heaps solved in one call.
pub const BLOCK: usize = 64;

pub type BlockRow = Row<{ BLOCK / LANES }>;
/// The option sets of a block, with a row for every eight ranks.
type Sets = [BlockRow];

pub enum ShortTerms {
    Ranks16(Box<Lookup<u16>>),
    Ranks32(Box<Lookup<u32>>),
    Ranks64(Box<Lookup<u64>>),
    More(Scatter),
}

impl ShortTerms {
    /// Keeps only the options of rank below `8 * rows`. `history` ends with the latest ranks, which
    /// are below `bound`.
    pub fn new(terms: &[Term], bound: usize, rows: usize, history: &[u16]) -> Self {
        let depth = terms.iter().map(|term| term.distance).max().unwrap_or(0);
        let history = &history[history.len() - depth..];
        match rows {
            _ if bound > RANKS || depth > LONGEST => {}
            ..=2 => return ShortTerms::Ranks16(Lookup::new(terms, bound, history).into()),
            3..=4 => return ShortTerms::Ranks32(Lookup::new(terms, bound, history).into()),
            5..=8 => return ShortTerms::Ranks64(Lookup::new(terms, bound, history).into()),
            _ => {}
        }
        ShortTerms::More(Scatter::new(terms, bound, history))
    }

    /// Fills in the last [`BLOCK`] of `ranks`, given their options from the longer terms, and
    /// returns how many it filled in.
    ///
    /// If a mex is too high for the rows, `slow_mex` finds it from the earlier ranks. If that fails
    /// too, the block ends there.
    #[inline(always)]
    pub fn solve(
        &mut self,
        sets: &Sets,
        ranks: &mut [u16],
        slow_mex: impl Fn(&[u16]) -> Option<u16>,
        simd: impl Simd,
    ) -> usize {
        match self {
            ShortTerms::Ranks16(lookup) => lookup.solve(sets, ranks, slow_mex, simd),
            ShortTerms::Ranks32(lookup) => lookup.solve(sets, ranks, slow_mex, simd),
            ShortTerms::Ranks64(lookup) => lookup.solve(sets, ranks, slow_mex, simd),
            ShortTerms::More(scatter) => scatter.solve(sets, ranks, slow_mex),
        }
    }
}

/// A set of ranks that fits in one integer.
pub trait Word: Pod + Into<u64> {
    /// The low bits of `bits`.
    fn of(bits: u64) -> Self;
}

macro_rules! impl_word {
    ($($integer:ty),*) => {$(
        impl Word for $integer {
            #[inline(always)]
            fn of(bits: u64) -> Self {
                bits as $integer
            }
        }
    )*};
}
impl_word!(u16, u32, u64);

/// Turns the first rows into one word for each heap.
#[inline(always)]
fn transpose<W: Word>(sets: &Sets) -> [W; BLOCK] {
    let mut words = [W::of(0); BLOCK];
    for (index, row) in sets.iter().take(size_of::<W>()).enumerate() {
        let bytes: &[u8; BLOCK] = bytemuck::cast_ref(row);
        for (word, &byte) in words.iter_mut().zip(bytes) {
            *word = W::of((*word).into() | u64::from(byte) << (8 * index));
        }
    }
    words
}
