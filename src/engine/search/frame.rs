//! The open options of one part on the search path.

use super::candidates::Candidates;
use super::packed::hash;
use super::scan::{Piece, Scan, Searchable};
use crate::nimber::mex;

/// Ends a list of pieces.
pub const END: u32 = u32::MAX;

/// An option with pieces of unknown value.
#[derive(Clone, Copy)]
pub struct Open {
    pub effort: f32,
    /// The head of the list of pieces, which is the hardest.
    pub hardest: u32,
    /// The xor of everything but the pieces on the list.
    pub known: u64,
}

pub type Draft<G> = <<G as Searchable>::Scan as Scan<G>>::Draft;

pub struct Frame<G: Searchable> {
    /// The easiest first.
    pub options: Vec<Open>,
    pub pieces: Vec<Piece<Draft<G>>>,
    pub source: <G::Scan as Scan<G>>::Source,
    /// For each piece, the next in its option.
    pub next: Vec<u32>,
    /// The values of the other options that are too large for [`Candidates`] to rule out.
    large: Vec<u64>,
}

impl<G: Searchable> Default for Frame<G> {
    fn default() -> Self {
        let (options, pieces, next, large) = Default::default();
        Frame { options, pieces, source: Default::default(), next, large }
    }
}

impl<G: Searchable> Frame<G> {
    /// Gathers the open pieces of a whole scan by option. A `seed` other than 0 changes each
    /// option's effort by up to half, and so the order.
    pub fn fill(&mut self, scan: &mut G::Scan, seed: u64) {
        self.pieces.clear();
        scan.take_open(&mut self.pieces, &mut self.source);
        self.next.clear();
        self.next.resize(self.pieces.len(), END);
        self.options.clear();
        self.options.extend(scan.known().map(|known| Open { effort: 0.0, known, hardest: END }));
        for (index, piece) in self.pieces.iter().enumerate() {
            let option = &mut self.options[piece.option as usize];
            let hardest = option.hardest as usize;
            if option.hardest == END || piece.effort > self.pieces[hardest].effort {
                self.next[index] = option.hardest;
                option.hardest = index as u32;
            } else {
                self.next[index] = self.next[hardest];
                self.next[hardest] = index as u32;
            }
            option.effort += piece.effort;
        }
        self.large.clear();
        self.options.retain(|option| {
            if option.known >= Candidates::LIMIT && option.hardest == END {
                self.large.push(option.known);
            }
            option.hardest != END
        });
        if seed != 0 {
            for option in &mut self.options {
                let chance = hash(&[seed, option.hardest.into(), option.effort.to_bits().into()]);
                option.effort *= 1.0 + (chance >> 56) as f32 / 512.0;
            }
        }
        let order =
            |option: &Open| u64::from(option.effort.to_bits()) << 32 | u64::from(option.hardest);
        self.options.sort_unstable_by_key(order);
    }

    /// Whether the scan guessed that an option has some other value than this.
    #[inline(always)]
    pub fn is_unlikely(&self, index: usize, value: u64) -> bool {
        let option = || self.pieces[self.options[index].hardest as usize].option;
        G::Scan::GUESSES
            && G::Scan::guess(&self.source, option()).is_some_and(|guess| guess != value)
    }

    /// The mex, once every option is solved and every value below the limit is among them.
    pub fn large_mex(&self) -> u64 {
        let value =
            |option: &Open| option.known ^ self.pieces[option.hardest as usize].candidates.least();
        mex((0..Candidates::LIMIT)
            .chain(self.large.iter().copied())
            .chain(self.options.iter().map(value)))
    }
}
