//! Guesses ranks by the recurrence. The longer a term's distance, the earlier it can be evaluated.
//!
//! - *Far* terms are evaluated a chunk of heaps ahead, on any thread.
//! - *Middle* terms are evaluated for a block of heaps, just before it is solved.
//! - *Short* terms reach into the block itself, so they are evaluated heap by heap.

use rayon::prelude::*;

use super::long_terms::{LongTerms, RESIDUES, Row};
use super::ranks::{self, Term};
use super::short_terms::{BLOCK, ShortTerms};
use crate::games::heap::octal::classifier::Classifier;
use crate::games::heap::values::Values;
use crate::run::Kernel;

/// The far terms are evaluated for this many heaps at once.
pub const CHUNK: usize = 256;
/// Less work than this, in terms times rows, is not worth sharing between threads.
const LEAST_FAR_WORK: usize = 600;
/// This many more ranks are kept than the terms need, so that they are seldom moved.
const SLACK: usize = 1 << 14;

type ChunkRow = Row<{ CHUNK / 8 }>;
type BlockRow = Row<{ BLOCK / 8 }>;

pub struct Guesser {
    serial: Serial,
    far: Option<Far>,
    /// The options of the next chunk from the far terms.
    ready: Vec<ChunkRow>,
    kernel: Kernel,
    is_stuck: bool,
}

/// The work that must be done in order, on one thread.
struct Serial {
    short: ShortTerms,
    middle: Option<LongTerms>,
    sets: Vec<BlockRow>,
    scratch: Vec<BlockRow>,
    /// Every term, one for each move.
    terms: Vec<Term>,
    /// The ranks of at least the last `depth` heaps. Every guess is below `bound`.
    ranks: Vec<u16>,
    depth: usize,
    bound: usize,
}

struct Far {
    terms: LongTerms,
    /// For each residue, scratch space and then the options from its terms.
    by_residue: Vec<[Vec<ChunkRow>; 2]>,
}

impl Guesser {
    /// `frequencies` says how often each rank has lately occurred.
    pub fn new(
        values: &Values,
        classifier: &Classifier,
        frequencies: &[usize],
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
            let later = moves.splitting.iter().map(|taken| taken - moves.least_split());
            let split = later.flat_map(|later| {
                splits.iter().map(move |term| Term { distance: term.distance + later, ..*term })
            });
            // Where parity counts, an odd take turns a common value into a rare one.
            let keeps_class =
                |taken: &&usize| classifier.space.parity.is_none() || taken.is_multiple_of(2);
            let unsplit = moves.shortening.iter().filter(keeps_class);
            split.chain(unsplit.map(|&distance| Term { distance, rank: 0 })).collect()
        };
        let depth = classifier.last_rare() + moves.largest_take + moves.spread() + CHUNK;
        let ranks = ranks::latest(values, classifier, depth);
        let rows = rows_to_keep(frequencies, moves.splitting.len(), kernel);
        let (short, mut far) = (shorter(BLOCK), shorter(2 * CHUNK));
        if (splits.len() - far) * rows < LEAST_FAR_WORK {
            far = splits.len();
        }
        let long_terms = |terms: &[Term]| {
            (!terms.is_empty()).then(|| LongTerms::new(terms, moves, bound, &ranks))
        };
        let mut ready = vec![[0; _]; rows];
        let by_residue = vec![[ready.clone(), ready.clone()]; RESIDUES];
        let mut far_terms = long_terms(&splits[far..]).map(|terms| Far { terms, by_residue });
        if let Some(far) = &mut far_terms {
            far.gather(0, kernel);
            far.collect(&mut ready);
        }
        let serial = Serial {
            short: ShortTerms::new(&for_each_take(&splits[..short]), bound, rows, &ranks),
            middle: long_terms(&splits[short..far]),
            sets: vec![[0; _]; rows],
            scratch: vec![[0; _]; rows],
            terms: for_each_take(&splits),
            ranks,
            depth,
            bound,
        };
        Guesser { serial, far: far_terms, ready, kernel, is_stuck: false }
    }

    /// Adds about `count` ranks to `guessed`. Stops for good at a rank that reaches the bound.
    pub fn guess(&mut self, count: usize, guessed: &mut Vec<u16>) {
        let Guesser { serial, far, ready, kernel, is_stuck } = self;
        while guessed.len() < count && !*is_stuck {
            let mut guess_chunk = || {
                kernel.vectorise(
                    #[inline(always)]
                    || serial.guess_chunk(ready),
                )
            };
            let done = match far {
                Some(far) => rayon::join(guess_chunk, || far.gather(CHUNK, *kernel)).0,
                None => guess_chunk(),
            };
            let ranks = &serial.ranks[serial.ranks.len() - done..];
            guessed.extend_from_slice(ranks);
            *is_stuck = done < CHUNK;
            if let Some(far) = far {
                kernel.vectorise(
                    #[inline(always)]
                    || {
                        far.terms.record(ranks);
                        far.collect(ready);
                    },
                );
            }
        }
    }
}

impl Serial {
    /// Adds a chunk of ranks, or those before one that reaches the bound, and returns their number.
    #[inline(always)]
    fn guess_chunk(&mut self, far: &[ChunkRow]) -> usize {
        if self.ranks.len() > 2 * self.depth + SLACK {
            self.ranks.drain(..self.ranks.len() - self.depth);
        }
        for block in 0..CHUNK / BLOCK {
            for (set, far) in self.sets.iter_mut().zip(far) {
                *set = far.as_chunks().0[block];
            }
            if let Some(middle) = &self.middle {
                for residue in 0..RESIDUES {
                    middle.gather(residue, 0, &mut self.scratch, &mut self.sets);
                }
            }
            let start = self.ranks.len();
            self.ranks.extend([0; BLOCK]);
            let slow_mex = |earlier: &[u16]| mex(&self.terms, earlier, self.bound);
            let done = self.short.solve(&self.sets, &mut self.ranks, slow_mex);
            if done < BLOCK {
                self.ranks.truncate(start + done);
                return block * BLOCK + done;
            }
            if let Some(middle) = &mut self.middle {
                middle.record(&self.ranks[start..]);
            }
        }
        CHUNK
    }
}

impl Far {
    fn gather(&mut self, lead: usize, kernel: Kernel) {
        self.by_residue.par_iter_mut().enumerate().for_each(|(residue, [scratch, sets])| {
            kernel.vectorise(
                #[inline(always)]
                || {
                    sets.fill([0; _]);
                    self.terms.gather(residue, lead, scratch, sets);
                },
            );
        });
    }

    #[inline(always)]
    fn collect(&self, ready: &mut [ChunkRow]) {
        ready.fill([0; _]);
        for [_, sets] in &self.by_residue {
            for (all, word) in ready.as_flattened_mut().iter_mut().zip(sets.as_flattened()) {
                *all |= word;
            }
        }
    }
}

/// The rank of the heap after `earlier`, straight from the recurrence, if it is below `bound`.
#[inline(never)]
fn mex(terms: &[Term], earlier: &[u16], bound: usize) -> Option<u16> {
    let mut is_option = vec![false; bound];
    for term in terms {
        let option = usize::from(earlier[earlier.len() - term.distance]) ^ term.rank;
        if let Some(mark) = is_option.get_mut(option) {
            *mark = true;
        }
    }
    is_option.iter().position(|&found| !found).map(|rank| rank as u16)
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
