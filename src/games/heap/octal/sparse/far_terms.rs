//! Evaluates the far terms for a chunk of heaps, while the chunk before it is being solved.
//!
//! These terms are many, and only one row of what they read fits in the first-level cache. So all
//! of them are applied to one row after another. The threads share out the rows.

use std::sync::Mutex;

use rayon::prelude::*;

use super::matrix::{self, LANES, Matrix, Reads, Row};
use super::ranks::Term;
use crate::games::heap::octal::moves::Moves;
use crate::run::lock;
use crate::run::simd::Simd;

/// The heaps that are evaluated at once.
pub const CHUNK: usize = 768;
/// So many unions fit in the registers.
const LOADS: usize = 12;

pub type ChunkRow = Row<{ CHUNK / LANES }>;

/// A store that crosses a cache line is slow too.
#[derive(Clone)]
#[repr(align(64))]
struct AlignedRow(ChunkRow);

pub struct FarTerms {
    matrix: Matrix,
    /// Each row that the rank of a term is in, and what those terms read in any row.
    reads: Vec<(usize, Reads)>,
    /// The options that each thread has found. They are empty if it took no part.
    found: Vec<Mutex<Vec<AlignedRow>>>,
    rows: usize,
}

impl FarTerms {
    /// `terms` ascend by distance, from two chunks. Only `rows` of their options are wanted.
    ///
    /// The terms run a chunk ahead, so the first chunk to be gathered is the second after `history`.
    pub fn new(
        terms: &[Term],
        moves: &Moves,
        (bound, rows): (usize, usize),
        history: &[u16],
        simd: impl Simd,
    ) -> Option<Self> {
        let matrix = Matrix::new(terms.last()?.distance - CHUNK, moves, bound, history, simd);
        let mut terms = terms.to_vec();
        terms.sort_by_key(|term| term.rank);
        let reads = terms.chunk_by(|a, b| a.rank / 8 == b.rank / 8).map(|group| {
            let read = |term: &Term| (term.rank, matrix.place(0, term.distance - CHUNK));
            (group[0].rank / 8, Reads::new(group.iter().map(read)))
        });
        let found = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Some(FarTerms { reads: reads.collect(), matrix, found, rows })
    }

    pub fn gather(&self, simd: impl Simd) {
        (0..self.matrix.rows_used()).into_par_iter().with_max_len(1).for_each(|row| {
            let thread = rayon::current_thread_index().unwrap_or(0);
            let mut sets = lock(&self.found[thread % self.found.len()]);
            sets.resize(self.rows, AlignedRow([[0; _]; _]));
            simd.run(
                #[inline(always)]
                || self.gather_row(row, &mut sets, simd),
            );
        });
    }

    #[inline(always)]
    fn gather_row(&self, row: usize, sets: &mut [AlignedRow], simd: impl Simd) {
        for part in 0..CHUNK / LANES / LOADS {
            let recent = self.matrix.recent(row, LOADS * part);
            for (by, reads) in &self.reads {
                if let Some(AlignedRow(set)) = sets.get_mut(row ^ by) {
                    let options = reads.options::<LOADS>(recent, simd);
                    matrix::add(&mut set.as_chunks_mut().0[part], &options, simd);
                }
            }
        }
    }

    /// Puts what was gathered in `sets`, and moves on past the chunk that `ranks` ends with.
    #[inline(always)]
    pub fn collect(&mut self, sets: &mut [ChunkRow], ranks: &[u16], simd: impl Simd) {
        sets.fill([[0; _]; _]);
        for found in &self.found {
            for (set, AlignedRow(more)) in sets.iter_mut().zip(lock(found).drain(..)) {
                matrix::add(set, &more, simd);
            }
        }
        self.matrix.record(ranks, CHUNK, simd);
    }
}
