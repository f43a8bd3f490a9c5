//! The open options of one part on the search path.

use super::candidates::Candidates;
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

pub struct Frame<Part> {
    /// The easiest first.
    pub options: Vec<Open>,
    pub pieces: Vec<Piece<Part>>,
    /// For each piece, the next in its option.
    pub next: Vec<u32>,
    /// The values of the other options that are too large for [`Candidates`] to rule out.
    large: Vec<u64>,
}

impl<Part> Default for Frame<Part> {
    fn default() -> Self {
        Frame { options: Vec::new(), pieces: Vec::new(), next: Vec::new(), large: Vec::new() }
    }
}

impl<Part> Frame<Part> {
    /// Gathers the open pieces of a whole scan by option.
    pub fn fill<G: Searchable<Part = Part>>(&mut self, scan: &mut G::Scan) {
        self.pieces.clear();
        scan.take_open(&mut self.pieces);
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
        let order =
            |option: &Open| u64::from(option.effort.to_bits()) << 32 | u64::from(option.hardest);
        self.options.sort_unstable_by_key(order);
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
