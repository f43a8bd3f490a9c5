//! For option sets that fit in a word: a table of what a heap leaves missing for each later heap,
//! by its rank and their distance.
//!
//! With it, the cost of a heap does not depend on the number of short terms.

use super::sets::{BLOCK, Sets, Word, transpose};
use crate::games::heap::octal::sparse::ranks::Term;
use crate::run::simd::{Block, Simd, load};

/// This many heaps are solved with scalars, and then their options are passed on in vectors.
const GROUP: usize = 8;
/// The longest distance that there is room for, and the length of the rows, which have margins.
pub const LONGEST: usize = 72;
const ROW_LENGTH: usize = LONGEST + 3 * GROUP;
/// There is a row for each rank that fits in a byte, which saves the bounds checks.
pub const RANKS: usize = 256;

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

    pub fn new(terms: &[Term], bound: usize, history: &[u16]) -> Self {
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
    pub fn solve(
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
