//! Evaluates the short terms and takes the mex, one heap after another.
//!
//! This is the only part of the sparse method that cannot run in parallel, so it limits the speed
//! of games with few rare heaps.

use bytemuck::Pod;

use super::matrix::{LANES, Row};
use super::ranks::Term;
use crate::run::simd::{Block, Simd, load};

/// The heaps solved in one call.
pub const BLOCK: usize = 64;
/// [`Lookup`] solves this many heaps with scalars, and then passes their options on in vectors.
const GROUP: usize = 8;
/// The longest distance that it has room for, and the length of its rows, which have margins.
const LONGEST: usize = 72;
const ROW_LENGTH: usize = LONGEST + 3 * GROUP;
/// It has a row for each rank that fits in a byte, which saves the bounds checks.
const RANKS: usize = 256;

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

/// For option sets that fit in a word: a table of what a heap leaves missing for each later heap,
/// by its rank and their distance.
///
/// With it, the cost of a heap does not depend on the number of short terms.
#[repr(C, align(64))]
pub struct Lookup<W> {
    /// The ranks that are not yet options, for this block and the heaps that its terms reach.
    missing: [W; BLOCK + ROW_LENGTH],
    /// By rank, and then by `GROUP` plus the distance.
    table: Box<[[W; ROW_LENGTH]; RANKS]>,
    /// The same by distance and then by rank, within a group. One load is all that a heap waits for.
    near: [[u64; 65]; GROUP],
    /// The shortest distance of a term.
    shortest: usize,
}

impl<W: Word> Lookup<W> {
    const LANES: usize = size_of::<Block>() / size_of::<W>();
    /// How many sets a group changes.
    const REACH: usize = LONGEST.next_multiple_of(Self::LANES);

    fn new(terms: &[Term], bound: usize, history: &[u16]) -> Self {
        let (all, depth) = (W::of(u64::MAX), history.len());
        let (mut table, mut near) = (Box::new([[all; _]; RANKS]), [[u64::MAX; _]; GROUP]);
        let mut missing = [all; _];
        let remove = |set: &mut W, rank: usize| {
            *set = W::of((*set).into() & !1_u64.unbounded_shl(rank as u32));
        };
        for term in terms {
            for (rank, row) in table.iter_mut().enumerate().take(bound) {
                remove(&mut row[GROUP + term.distance], rank ^ term.rank);
                if let Some(near) = near.get_mut(term.distance).and_then(|near| near.get_mut(rank))
                {
                    *near = row[GROUP + term.distance].into();
                }
            }
            for (set, &rank) in missing.iter_mut().zip(&history[depth - term.distance..]) {
                remove(set, usize::from(rank) ^ term.rank);
            }
        }
        let shortest = terms.iter().map(|term| term.distance).min().unwrap_or(GROUP);
        Lookup { missing, table, near, shortest }
    }

    #[inline(always)]
    fn solve(
        &mut self,
        sets: &Sets,
        ranks: &mut [u16],
        slow_mex: impl Fn(&[u16]) -> Option<u16>,
        simd: impl Simd,
    ) -> usize {
        for (missing, options) in self.missing.iter_mut().zip(transpose::<W>(sets)) {
            *missing = W::of((*missing).into() & !options.into());
        }
        let (start, kept) = (ranks.len() - BLOCK, 8 * sets.len());
        for first in (0..BLOCK).step_by(GROUP) {
            // A heap need not wait for those that are too near to give it an option.
            let mut solved = match self.shortest {
                ..=1 => self.solve_group::<1>(first),
                2..=3 => self.solve_group::<2>(first),
                _ => self.solve_group::<4>(first),
            };
            if solved.iter().fold(false, |any, &rank| any | (rank >= kept)) {
                std::hint::cold_path();
                for heap in 0..GROUP {
                    let place = start + first + heap;
                    let left = |before: usize| self.table[solved[before]][GROUP + heap - before];
                    let sets = (0..heap).map(left).chain([self.missing[first + heap]]);
                    let least = sets.fold(u64::MAX, |all, set| all & set.into()).trailing_zeros();
                    let low = Some(least as u16).filter(|&rank| usize::from(rank) < kept);
                    let Some(rank) = low.or_else(|| slow_mex(&ranks[..place])) else {
                        return first + heap;
                    };
                    (ranks[place], solved[heap]) = (rank, rank.into());
                }
            }
            for (rank, &solved) in ranks[start + first..][..GROUP].iter_mut().zip(&solved) {
                *rank = solved as u16;
            }
            self.pass_on(first, solved, simd);
        }
        self.missing.copy_within(BLOCK.., 0);
        self.missing[ROW_LENGTH..].fill(W::of(u64::MAX));
        BLOCK
    }

    /// The ranks of a group. They are right up to the first that is too high for the rows.
    #[inline(always)]
    fn solve_group<const SHORTEST: usize>(&self, first: usize) -> [usize; GROUP] {
        let (mut solved, missing) = ([0; GROUP], &self.missing[first..][..GROUP]);
        for heap in 0..GROUP {
            let mut missing: u64 = missing[heap].into();
            for (before, &rank) in solved.iter().enumerate() {
                if before + SHORTEST <= heap {
                    missing &= self.near[heap - before][rank];
                }
            }
            solved[heap] = missing.trailing_zeros() as usize;
        }
        solved
    }

    /// Removes the options that a group gives from the sets of the later heaps.
    #[inline(always)]
    fn pass_on(&mut self, first: usize, solved: [usize; GROUP], simd: impl Simd) {
        // The next vector may begin within this group, for which the rows have a margin.
        let behind = (first + GROUP) % Self::LANES;
        let later = &mut self.missing[first + GROUP - behind..][..Self::REACH];
        let later = bytemuck::cast_slice_mut::<W, u8>(later).as_chunks_mut::<32>().0;
        let mut missing = [[0; 4]; LONGEST / 4];
        for vector in 0..Self::REACH / Self::LANES {
            missing[vector] = load(&later[vector]);
        }
        for (heap, rank) in solved.into_iter().enumerate() {
            let row = &self.table[rank % RANKS][2 * GROUP - behind - heap..][..Self::REACH];
            let row = bytemuck::cast_slice::<W, u8>(row).as_chunks::<32>().0;
            for vector in 0..Self::REACH / Self::LANES {
                missing[vector] = simd.both(missing[vector], load(&row[vector]));
            }
        }
        for vector in 0..Self::REACH / Self::LANES {
            later[vector] = bytemuck::cast(missing[vector]);
        }
    }
}

/// For wider option sets: each heap, once solved, sets one bit in a later heap's set for each short
/// term.
pub struct Scatter {
    /// For each term, the place of the bit that a heap of rank 0 sets, counted from that heap's own
    /// set.
    places: Vec<usize>,
    /// The sets of this block and of the heaps that its terms reach, `words` words each.
    sets: Vec<u64>,
    words: usize,
}

impl Scatter {
    fn new(terms: &[Term], bound: usize, history: &[u16]) -> Self {
        let (words, depth) = (bound.div_ceil(64), history.len());
        let places = terms.iter().map(|term| 64 * words * term.distance + term.rank).collect();
        let mut scatter = Scatter { places, sets: vec![0; (BLOCK + depth) * words], words };
        for &rank in history {
            scatter.push(0, rank);
            scatter.shift(1);
        }
        scatter
    }

    #[inline(always)]
    fn push(&mut self, heap: usize, rank: u16) {
        let sets = &mut self.sets[heap * self.words..];
        for place in &self.places {
            crate::bitset::insert(sets, place ^ usize::from(rank));
        }
    }

    #[inline(always)]
    fn shift(&mut self, heaps: usize) {
        let (gone, len) = (heaps * self.words, self.sets.len());
        self.sets.copy_within(gone.., 0);
        self.sets[len - gone..].fill(0);
    }

    #[inline(always)]
    fn solve(
        &mut self,
        sets: &Sets,
        ranks: &mut [u16],
        slow_mex: impl Fn(&[u16]) -> Option<u16>,
    ) -> usize {
        let (start, kept) = (ranks.len() - BLOCK, 8 * sets.len());
        for (word, rows) in sets.chunks(8).enumerate() {
            for (heap, long) in transpose::<u64>(rows).into_iter().enumerate() {
                self.sets[heap * self.words + word] |= long;
            }
        }
        for heap in 0..BLOCK {
            // Without a branch, as the word that holds the mex is hard to predict.
            let set = self.sets[heap * self.words..][..self.words].iter().rev();
            let mex = set.fold(0, |above, &word| {
                let here = word.trailing_ones() as usize;
                here + (above & (here / 64).wrapping_neg())
            });
            let rank = if mex < kept { Some(mex as u16) } else { slow_mex(&ranks[..start + heap]) };
            let Some(rank) = rank else { return heap };
            ranks[start + heap] = rank;
            self.push(heap, rank);
        }
        self.shift(BLOCK);
        BLOCK
    }
}
