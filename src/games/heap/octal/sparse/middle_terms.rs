//! Evaluates the middle terms for some heaps, just before they are solved.
//!
//! These terms are few, and all that they read stays in the cache. So the options are made a row at
//! a time, and each row is permuted only once for each residue.

use super::matrix::{self, LANES, Matrix, Reads, Row};
use super::ranks::Term;
use super::short_terms::{BLOCK, BlockRow};
use crate::games::heap::octal::moves::Moves;
use crate::run::simd::Simd;

/// The terms whose distance allows it are evaluated for this many blocks at once.
const BLOCKS_AT_ONCE: usize = 4;
const SPAN: usize = BLOCKS_AT_ONCE * BLOCK;

pub struct MiddleTerms {
    matrix: Matrix,
    /// For each row of options, what the terms shorter than [`SPAN`] read, and what the others do.
    shorter: Vec<Reads>,
    longer: Vec<Reads>,
    /// The options from the longer terms, and which of their blocks is the next.
    ahead: Vec<Row<{ SPAN / LANES }>>,
    block: usize,
}

impl MiddleTerms {
    /// `terms` ascend by distance, from [`BLOCK`]. Only `rows` of their options are wanted.
    pub fn new(
        terms: &[Term],
        moves: &Moves,
        (bound, rows): (usize, usize),
        history: &[u16],
        simd: impl Simd,
    ) -> Option<Self> {
        let matrix = Matrix::new(terms.last()?.distance, moves, bound, history, simd);
        let reads = |terms: &[Term]| -> Vec<Reads> {
            let place = |term: &Term, row| matrix.place(row ^ (term.rank / 8), term.distance);
            let of_row = |row| Reads::new(terms.iter().map(|term| (term.rank, place(term, row))));
            (0..rows).map(of_row).collect()
        };
        let (shorter, longer) = terms.split_at(terms.partition_point(|term| term.distance < SPAN));
        let (shorter, longer, ahead) = (reads(shorter), reads(longer), vec![[[0; _]; _]; rows]);
        Some(MiddleTerms { matrix, shorter, longer, ahead, block: 0 })
    }

    /// Adds the options of the next block to `sets`.
    #[inline(always)]
    pub fn gather(&mut self, sets: &mut [BlockRow], simd: impl Simd) {
        let recent = self.matrix.recent(0, 0);
        if self.block == 0 {
            for (ahead, reads) in self.ahead.iter_mut().zip(&self.longer) {
                *ahead = reads.options(recent, simd);
            }
        }
        for ((set, ahead), reads) in sets.iter_mut().zip(&self.ahead).zip(&self.shorter) {
            matrix::add(set, &ahead.as_chunks().0[self.block], simd);
            matrix::add(set, &reads.options(recent, simd), simd);
        }
    }

    /// Moves on past the block that `ranks` ends with.
    #[inline(always)]
    pub fn record(&mut self, ranks: &[u16], simd: impl Simd) {
        self.matrix.record(ranks, BLOCK, simd);
        self.block = (self.block + 1) % BLOCKS_AT_ONCE;
    }
}
