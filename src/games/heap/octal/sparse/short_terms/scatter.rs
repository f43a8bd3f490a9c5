//! For wider option sets: each heap, once solved, sets one bit in a later heap's set for each short
//! term.

use super::sets::{BLOCK, Sets, transpose};
use crate::games::heap::octal::sparse::ranks::Term;

pub struct Scatter {
    /// For each term, the place of the bit that a heap of rank 0 sets, counted from that heap's own
    /// set.
    places: Vec<usize>,
    /// The sets of this block and of the heaps that its terms reach, `words` words each.
    sets: Vec<u64>,
    words: usize,
}

impl Scatter {
    pub fn new(terms: &[Term], bound: usize, history: &[u16]) -> Self {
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
    pub fn solve(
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
