//! Evaluates the short terms and takes the mex, one heap after another.
//!
//! This is the only part of the sparse method that cannot run in parallel, so it limits the speed
//! of games with few rare heaps.

use std::ops::{BitOr, Not};

use super::long_terms::Row;
use super::ranks::Term;

/// The heaps solved in one call.
pub const BLOCK: usize = 64;
/// [`Lookup`] holds the option sets of this many consecutive heaps in one vector.
const GROUP: usize = 8;
const ROW_LENGTH: usize = 120;
const TABLE_LENGTH: usize = (1 << 16) + 2 * ROW_LENGTH;

/// The option sets of a block, with a row for every eight ranks.
pub type Sets = [Row<{ BLOCK / 8 }>];

pub enum ShortTerms {
    Narrow(Box<Lookup<u32>>),
    Medium(Box<Lookup<u64>>),
    Wide(Scatter),
}

impl ShortTerms {
    /// Keeps only the options of rank below `8 * rows`. `history` ends with the latest ranks, which
    /// are below `bound`.
    pub fn new(terms: &[Term], bound: usize, rows: usize, history: &[u16]) -> Self {
        let depth = terms.iter().map(|term| term.distance).max().unwrap_or(0);
        match rows {
            _ if bound > 512 || depth + 2 * GROUP > ROW_LENGTH => {}
            ..=4 => return ShortTerms::Narrow(Lookup::new(terms, depth, bound, history).into()),
            5..=8 => return ShortTerms::Medium(Lookup::new(terms, depth, bound, history).into()),
            _ => {}
        }
        ShortTerms::Wide(Scatter::new(terms, depth, bound, history))
    }

    /// Fills in the last [`BLOCK`] of `ranks`, given their options from the long terms, and returns
    /// how many it filled in.
    ///
    /// If a mex is too high for the rows, `slow_mex` finds it from the earlier ranks. If that fails
    /// too, the block ends there.
    #[inline(always)]
    pub fn solve(
        &mut self,
        sets: &Sets,
        ranks: &mut [u16],
        slow_mex: impl Fn(&[u16]) -> Option<u16>,
    ) -> usize {
        match self {
            ShortTerms::Narrow(lookup) => lookup.solve(sets, ranks, slow_mex),
            ShortTerms::Medium(lookup) => lookup.solve(sets, ranks, slow_mex),
            ShortTerms::Wide(scatter) => scatter.solve(sets, ranks, slow_mex),
        }
    }
}

/// A set of ranks that fits in one integer.
pub trait Word: Copy + Default + BitOr<Output = Self> + Not<Output = Self> {
    /// The byte moved up by `shift` bits, or nothing if that is past the word.
    fn shifted(byte: u8, shift: usize) -> Self;
    fn least(self) -> usize;
}

macro_rules! impl_word {
    ($($integer:ty),*) => {$(
        impl Word for $integer {
            #[inline(always)]
            fn shifted(byte: u8, shift: usize) -> Self {
                <$integer>::from(byte).unbounded_shl(shift as u32)
            }

            #[inline(always)]
            fn least(self) -> usize {
                self.trailing_zeros() as usize
            }
        }
    )*};
}
impl_word!(u32, u64);

/// Turns the first rows into one word for each heap.
#[inline(always)]
fn transpose<W: Word>(sets: &Sets) -> [W; BLOCK] {
    let mut words = [W::default(); BLOCK];
    for (index, row) in sets.iter().take(size_of::<W>()).enumerate() {
        let bytes = row.map(u64::to_le_bytes);
        for (word, &byte) in words.iter_mut().zip(bytes.as_flattened()) {
            *word = *word | W::shifted(byte, 8 * index);
        }
    }
    words
}

/// For option sets that fit in a word: a table of the options that a heap gives to each later heap,
/// by its rank and their distance.
///
/// With it, the cost of a heap does not depend on the number of short terms.
pub struct Lookup<W> {
    /// A row of `ROW_LENGTH` words for each rank. Any `u16` is in bounds, which saves the checks.
    table: Vec<W>,
    /// Where the row of each recent heap starts, and then of each heap of the block.
    recent: [u16; ROW_LENGTH + BLOCK],
    /// The longest distance of a term, in groups.
    depth: usize,
}

impl<W: Word> Lookup<W> {
    fn new(terms: &[Term], depth: usize, bound: usize, history: &[u16]) -> Self {
        let mut table = vec![W::default(); TABLE_LENGTH];
        for (rank, row) in table.chunks_mut(ROW_LENGTH).take(bound).enumerate() {
            for term in terms {
                row[term.distance] = row[term.distance] | W::shifted(1, rank ^ term.rank);
            }
        }
        let mut recent = [0; _];
        for (row, &rank) in recent.iter_mut().zip(&history[history.len() - ROW_LENGTH..]) {
            *row = rank * ROW_LENGTH as u16;
        }
        Lookup { table, recent, depth: depth.div_ceil(GROUP) }
    }

    #[inline(always)]
    fn solve(
        &mut self,
        sets: &Sets,
        ranks: &mut [u16],
        slow_mex: impl Fn(&[u16]) -> Option<u16>,
    ) -> usize {
        let (start, kept, table) =
            (ranks.len() - BLOCK, 8 * sets.len(), &self.table[..TABLE_LENGTH]);
        let recent = self.recent.as_chunks_mut::<GROUP>().0;
        for (group, long) in transpose::<W>(sets).as_chunks::<GROUP>().0.iter().enumerate() {
            let (first, mut options) = (start + GROUP * group, *long);
            // The latest heaps come last, so that the rest need not wait for them.
            for back in (1..self.depth.min(ROW_LENGTH / GROUP - 1) + 1).rev() {
                for (place, &row) in recent[ROW_LENGTH / GROUP + group - back].iter().enumerate() {
                    let adds = &table[usize::from(row) + GROUP * back - place..][..GROUP];
                    for heap in 0..GROUP {
                        options[heap] = options[heap] | adds[heap];
                    }
                }
            }
            let mut solved = [0; GROUP];
            for heap in 0..GROUP {
                let mut set = options[heap];
                for (before, &row) in solved.iter().enumerate() {
                    if before < heap {
                        set = set | table[usize::from(row) + heap - before];
                    }
                }
                let mut rank = (!set).least() as u16;
                if usize::from(rank) >= kept {
                    std::hint::cold_path();
                    let Some(high) = slow_mex(&ranks[..first + heap]) else {
                        return GROUP * group + heap;
                    };
                    rank = high;
                }
                ranks[first + heap] = rank;
                solved[heap] = rank * ROW_LENGTH as u16;
                recent[ROW_LENGTH / GROUP + group][heap] = solved[heap];
            }
        }
        self.recent.copy_within(BLOCK.., 0);
        BLOCK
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
    fn new(terms: &[Term], depth: usize, bound: usize, history: &[u16]) -> Self {
        let words = bound.div_ceil(64);
        let places = terms.iter().map(|term| 64 * words * term.distance + term.rank).collect();
        let mut scatter = Scatter { places, sets: vec![0; (BLOCK + depth) * words], words };
        for &rank in &history[history.len() - depth..] {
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
