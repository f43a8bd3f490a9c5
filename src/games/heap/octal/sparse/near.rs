//! The step from one heap to the next: the short terms, and the mex.
//!
//! This is the only part that cannot run side by side, so it bounds games with few rare heaps.

use std::ops::{BitOr, Not};

use super::Term;
use super::planes::Lanes;

/// The heaps solved in one call.
pub const BLOCK: usize = 64;
/// The heaps whose sets share a vector, in [`Patterns`].
const GROUP: usize = 8;
const PATTERN: usize = 120;
const ROWS: usize = (1 << 16) + 2 * PATTERN;

/// The option sets of a block, in planes.
pub type Sets = [Lanes<{ BLOCK / 8 }>];

pub enum Near {
    Narrow(Box<Patterns<u32>>),
    Medium(Box<Patterns<u64>>),
    Wide(Pushes),
}

impl Near {
    /// Only options below `8 * planes` are followed. `history` ends with the latest codes.
    pub fn new(terms: &[Term], codes: usize, planes: usize, history: &[u16]) -> Self {
        let depth = terms.iter().map(|term| term.distance).max().unwrap_or(0);
        match planes {
            _ if codes > 512 || depth + 2 * GROUP > PATTERN => {}
            ..=4 => return Near::Narrow(Patterns::new(terms, depth, codes, history).into()),
            5..=8 => return Near::Medium(Patterns::new(terms, depth, codes, history).into()),
            _ => {}
        }
        Near::Wide(Pushes::new(terms, depth, codes, history))
    }

    /// Fills in the last [`BLOCK`] of `codes`, given their options from the longer terms.
    ///
    /// Where the mex is past the planes, `slowly` finds it from the codes before. If that fails
    /// too, this stops and returns how many it filled in.
    #[inline(always)]
    pub fn solve(
        &mut self,
        sets: &Sets,
        codes: &mut [u16],
        slowly: impl Fn(&[u16]) -> Option<u16>,
    ) -> usize {
        match self {
            Near::Narrow(patterns) => patterns.solve(sets, codes, slowly),
            Near::Medium(patterns) => patterns.solve(sets, codes, slowly),
            Near::Wide(pushes) => pushes.solve(sets, codes, slowly),
        }
    }
}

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

/// Gathers the first planes into a word for each heap.
#[inline(always)]
fn transpose<W: Word>(sets: &Sets) -> [W; BLOCK] {
    let mut words = [W::default(); BLOCK];
    for (plane, lanes) in sets.iter().take(size_of::<W>()).enumerate() {
        let bytes = lanes.map(u64::to_le_bytes);
        for (word, &byte) in words.iter_mut().zip(bytes.as_flattened()) {
            *word = *word | W::shifted(byte, 8 * plane);
        }
    }
    words
}

/// For sets that fit a word: what a heap with each code adds to the set of each later heap.
///
/// A heap then costs the same however many short terms there are.
pub struct Patterns<W> {
    /// A row of `PATTERN` words for each code. Any `u16` is in bounds, which saves the checks.
    rows: Vec<W>,
    /// Where the row of each recent heap starts, and then of each heap of the block.
    recent: [u16; PATTERN + BLOCK],
    /// The longest term, in groups.
    depth: usize,
}

impl<W: Word> Patterns<W> {
    fn new(terms: &[Term], depth: usize, codes: usize, history: &[u16]) -> Self {
        let mut rows = vec![W::default(); ROWS];
        for (code, row) in rows.chunks_mut(PATTERN).take(codes).enumerate() {
            for term in terms {
                row[term.distance] = row[term.distance] | W::shifted(1, code ^ term.code);
            }
        }
        let mut recent = [0; _];
        for (row, &code) in recent.iter_mut().zip(&history[history.len() - PATTERN..]) {
            *row = code * PATTERN as u16;
        }
        Patterns { rows, recent, depth: depth.div_ceil(GROUP) }
    }

    #[inline(always)]
    fn solve(
        &mut self,
        sets: &Sets,
        codes: &mut [u16],
        slowly: impl Fn(&[u16]) -> Option<u16>,
    ) -> usize {
        let (start, followed, rows) = (codes.len() - BLOCK, 8 * sets.len(), &self.rows[..ROWS]);
        let recent = self.recent.as_chunks_mut::<GROUP>().0;
        for (group, far) in transpose::<W>(sets).as_chunks::<GROUP>().0.iter().enumerate() {
            let (first, mut options) = (start + GROUP * group, *far);
            // The latest heaps come last, so that the rest need not wait for them.
            for back in (1..self.depth.min(PATTERN / GROUP - 1) + 1).rev() {
                for (place, &row) in recent[PATTERN / GROUP + group - back].iter().enumerate() {
                    let adds = &rows[usize::from(row) + GROUP * back - place..][..GROUP];
                    for lane in 0..GROUP {
                        options[lane] = options[lane] | adds[lane];
                    }
                }
            }
            let mut solved = [0; GROUP];
            for lane in 0..GROUP {
                let mut set = options[lane];
                for (before, &row) in solved.iter().enumerate() {
                    if before < lane {
                        set = set | rows[usize::from(row) + lane - before];
                    }
                }
                let mut code = (!set).least() as u16;
                if usize::from(code) >= followed {
                    std::hint::cold_path();
                    let Some(high) = slowly(&codes[..first + lane]) else {
                        return GROUP * group + lane;
                    };
                    code = high;
                }
                codes[first + lane] = code;
                solved[lane] = code * PATTERN as u16;
                recent[PATTERN / GROUP + group][lane] = solved[lane];
            }
        }
        self.recent.copy_within(BLOCK.., 0);
        BLOCK
    }
}

/// For wider sets: each heap, once solved, sets a bit in a later set for each short term.
pub struct Pushes {
    /// For each term, the place of its bit for code 0, counted from the heap's own set.
    places: Vec<usize>,
    /// The sets of this block and of the heaps that its terms reach, `words` words each.
    sets: Vec<u64>,
    words: usize,
}

impl Pushes {
    fn new(terms: &[Term], depth: usize, codes: usize, history: &[u16]) -> Self {
        let words = codes.div_ceil(64);
        let places = terms.iter().map(|term| 64 * words * term.distance + term.code).collect();
        let mut pushes = Pushes { places, sets: vec![0; (BLOCK + depth) * words], words };
        for &code in &history[history.len() - depth..] {
            pushes.push(0, code);
            pushes.shift(1);
        }
        pushes
    }

    #[inline(always)]
    fn push(&mut self, lane: usize, code: u16) {
        let sets = &mut self.sets[lane * self.words..];
        for place in &self.places {
            crate::bitset::insert(sets, place ^ usize::from(code));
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
        codes: &mut [u16],
        slowly: impl Fn(&[u16]) -> Option<u16>,
    ) -> usize {
        let (start, followed) = (codes.len() - BLOCK, 8 * sets.len());
        for (word, planes) in sets.chunks(8).enumerate() {
            for (lane, far) in transpose::<u64>(planes).into_iter().enumerate() {
                self.sets[lane * self.words + word] |= far;
            }
        }
        for lane in 0..BLOCK {
            // Without a branch, as the word that holds the mex is hard to predict.
            let set = self.sets[lane * self.words..][..self.words].iter().rev();
            let mex = set.fold(0, |above, &word| {
                let here = word.trailing_ones() as usize;
                here + (above & (here / 64).wrapping_neg())
            });
            let code =
                if mex < followed { Some(mex as u16) } else { slowly(&codes[..start + lane]) };
            let Some(code) = code else { return lane };
            codes[start + lane] = code;
            self.push(lane, code);
        }
        self.shift(BLOCK);
        BLOCK
    }
}
