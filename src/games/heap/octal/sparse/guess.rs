//! Guesses ranks by the recurrence. The longer a term's distance, the earlier it can be evaluated.
//!
//! - *Remote* terms are evaluated for a whole batch, before it is begun.
//! - *Far* terms are evaluated a chunk of heaps ahead, on any thread.
//! - *Middle* terms are evaluated for a block of heaps, just before it is solved.
//! - *Short* terms reach into the block itself, so they are evaluated heap by heap.

use super::far_terms::{CHUNK, ChunkRow, FarTerms};
use super::matrix::{self, Matrix};
use super::middle_terms::MiddleTerms;
use super::ranks::{self, Term};
use super::remote_terms::RemoteTerms;
use super::short_terms::{BLOCK, BlockRow, ShortTerms};
use crate::games::heap::octal::classifier::Classifier;
use crate::games::heap::values::Values;
use crate::run::Kernel;
use crate::run::simd::{Simd, with_simd};

/// Less work than this, in terms times rows, is not worth sharing between threads.
const LEAST_FAR_WORK: usize = 600;
/// This many more ranks are kept than the terms need, so that they are seldom moved.
const SLACK: usize = 1 << 12;

pub struct Guesser {
    serial: Serial,
    far: Option<FarTerms>,
    remote: RemoteTerms,
    /// The options of the next chunk from the far terms.
    ready: Vec<ChunkRow>,
    is_stuck: bool,
}

/// The work that must be done in order, on one thread.
struct Serial {
    short: ShortTerms,
    middle: Option<MiddleTerms>,
    sets: Vec<BlockRow>,
    /// Every term that is not remote, one for each move.
    terms: Vec<Term>,
    /// The ranks of at least the last `depth` heaps. Every guess is below `bound`.
    ranks: Vec<u16>,
    depth: usize,
    bound: usize,
}

impl Guesser {
    /// `frequencies` says how often each rank has lately occurred. A term is remote if its distance
    /// is at least `remote`, which must be more than two batches.
    pub fn new(
        values: &Values,
        classifier: &Classifier,
        frequencies: &[usize],
        remote: usize,
        kernel: Kernel,
    ) -> Self {
        let (moves, bound) = (&classifier.moves, frequencies.len());
        let split = |&heap: &usize| Term {
            distance: heap + moves.least_split(),
            rank: classifier.space.rank(values.get(heap)),
        };
        let splits: Vec<Term> = classifier.rare.iter().map(split).collect();
        let shorter = |limit| splits.partition_point(|term| term.distance < limit);
        let for_each_take = |splits: &[Term]| -> Vec<Term> {
            let terms = moves.offsets().flat_map(|later| {
                splits.iter().map(move |term| Term { distance: term.distance + later, ..*term })
            });
            terms.collect()
        };
        // Where parity counts, an odd take turns a common value into a rare one.
        let keeps_class =
            |taken: &&usize| classifier.space.parity.is_none() || taken.is_multiple_of(2);
        let unsplit = moves.shortening.iter().filter(keeps_class);
        let unsplit: Vec<Term> = unsplit.map(|&distance| Term { distance, rank: 0 }).collect();
        let (short, remote) = (shorter(BLOCK), shorter(remote));
        let terms = [for_each_take(&splits[..remote]), unsplit.clone()].concat();
        let longest = terms.iter().map(|term| term.distance).max().unwrap_or(0);
        let depth = Matrix::history(longest, moves) + CHUNK;
        let ranks = ranks::latest(values, classifier, depth);
        let rows = rows_to_keep(frequencies, moves.splitting.len(), kernel);
        let mut far = shorter(2 * CHUNK);
        if (remote - far) * rows < LEAST_FAR_WORK {
            far = remote;
        }
        let (mut ready, size) = (vec![[[0; _]; _]; rows], (bound, rows));
        let (middle_terms, far_terms) = with_simd!(kernel, |simd| {
            let mut far_terms =
                FarTerms::new(&splits[far..remote], moves, size, &ranks[..depth - CHUNK], simd);
            if let Some(far_terms) = &mut far_terms {
                far_terms.gather(simd);
                far_terms.collect(&mut ready, &ranks, simd);
            }
            (MiddleTerms::new(&splits[short..far], moves, size, &ranks, simd), far_terms)
        });
        let short_terms = [for_each_take(&splits[..short]), unsplit].concat();
        let serial = Serial {
            short: ShortTerms::new(&short_terms, bound, rows, &ranks),
            middle: middle_terms,
            sets: vec![[[0; _]; _]; rows],
            terms,
            ranks,
            depth,
            bound,
        };
        let remote = RemoteTerms::new(&splits[remote..], bound, classifier);
        Guesser { serial, far: far_terms, remote, ready, is_stuck: false }
    }

    /// Reads from `values` what is needed to guess a batch, given as its first heap and its length.
    pub fn prepare(
        &mut self,
        batch: (usize, usize),
        values: &Values,
        classifier: &Classifier,
        kernel: Kernel,
    ) {
        self.remote.gather(batch, values, classifier, kernel);
    }

    /// Adds about `count` ranks to `guessed`. Stops for good at a rank that reaches the bound.
    pub fn guess(&mut self, count: usize, guessed: &mut Vec<u16>, kernel: Kernel) {
        for chunk in 0..count.div_ceil(CHUNK) {
            if !self.is_stuck {
                with_simd!(kernel, |simd| self.guess_chunk(chunk, guessed, simd));
            }
        }
    }

    fn guess_chunk(&mut self, chunk: usize, guessed: &mut Vec<u16>, simd: impl Simd) {
        let Guesser { serial, far, remote, ready, is_stuck } = self;
        let mut solve = || {
            simd.run(
                #[inline(always)]
                || serial.solve(ready, remote.options(chunk), simd),
            )
        };
        let done = match far {
            Some(far) => rayon::join(solve, || far.gather(simd)).0,
            None => solve(),
        };
        guessed.extend_from_slice(&serial.ranks[serial.ranks.len() - done..]);
        *is_stuck = done < CHUNK;
        if let (Some(far), false) = (far, *is_stuck) {
            simd.run(
                #[inline(always)]
                || far.collect(ready, &serial.ranks, simd),
            );
        }
    }
}

impl Serial {
    /// Adds a chunk of ranks, or those before one that reaches the bound, and returns their number.
    #[inline(always)]
    fn solve(&mut self, far: &[ChunkRow], remote: &[ChunkRow], simd: impl Simd) -> usize {
        if self.ranks.len() > 2 * self.depth + SLACK {
            self.ranks.drain(..self.ranks.len() - self.depth);
        }
        let first = self.ranks.len();
        self.ranks.extend([0; CHUNK]);
        for block in 0..CHUNK / BLOCK {
            for (set, far) in self.sets.iter_mut().zip(far) {
                *set = far.as_chunks().0[block];
            }
            for (set, remote) in self.sets.iter_mut().zip(remote) {
                matrix::add(set, &remote.as_chunks().0[block], simd);
            }
            if let Some(middle) = &mut self.middle {
                middle.gather(&mut self.sets, simd);
            }
            let slow_mex = |earlier: &[u16]| {
                mex(&self.terms, earlier, (remote, earlier.len() - first), self.bound)
            };
            let ranks = &mut self.ranks[..first + BLOCK * (block + 1)];
            let done = self.short.solve(&self.sets, ranks, slow_mex, simd);
            if done < BLOCK {
                self.ranks.truncate(first + BLOCK * block + done);
                return BLOCK * block + done;
            }
            if let Some(middle) = &mut self.middle {
                middle.record(ranks, simd);
            }
        }
        CHUNK
    }
}

/// The rank of the heap after `earlier`, straight from the recurrence, if it is below `bound`. Its
/// options from the remote terms are at `place` in their chunk.
#[inline(never)]
fn mex(
    terms: &[Term],
    earlier: &[u16],
    (remote, place): (&[ChunkRow], usize),
    bound: usize,
) -> Option<u16> {
    let mut is_option = vec![false; bound];
    for term in terms {
        let option = usize::from(earlier[earlier.len() - term.distance]) ^ term.rank;
        if let Some(mark) = is_option.get_mut(option) {
            *mark = true;
        }
    }
    let remote: &[[u8; CHUNK]] = bytemuck::cast_slice(remote);
    let is_remote =
        |rank: usize| remote.get(rank / 8).is_some_and(|row| row[place] >> (rank % 8) & 1 == 1);
    (0..bound).find(|&rank| !is_option[rank] && !is_remote(rank)).map(|rank| rank as u16)
}

/// The cheapest number of rows, of eight ranks each, to evaluate in vectors. Higher ranks are left
/// to [`mex`], which is slow but seldom needed.
fn rows_to_keep(frequencies: &[usize], takes: usize, kernel: Kernel) -> usize {
    let heaps: usize = frequencies.iter().sum();
    let cost = |rows: usize| {
        let higher: usize = frequencies.iter().skip(8 * rows).sum();
        rows * heaps + higher * 4 * takes * kernel.vector_bytes()
    };
    (1..=frequencies.len().div_ceil(8)).min_by_key(|&rows| cost(rows)).unwrap_or(1)
}
