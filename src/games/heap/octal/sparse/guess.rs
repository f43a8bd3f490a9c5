//! Guessing codes. The longer a term, the further ahead it can be worked out.
//!
//! Far terms are gathered a chunk ahead, on any thread. Middle terms are gathered for each block.
//! Near terms are followed from heap to heap.

use rayon::prelude::*;

use super::near::{BLOCK, Near};
use super::planes::{CLASSES, Lanes, Planes};
use super::{Term, latest_codes};
use crate::games::heap::octal::survey::Survey;
use crate::games::heap::values::Values;
use crate::run::Kernel;

pub const CHUNK: usize = 256;
/// Less work than this, in terms times planes, is not worth sharing between threads.
const LEAST_FAR_WORK: usize = 600;
/// The codes kept beyond those that a term reaches, so that they are seldom moved.
const SLACK: usize = 1 << 14;

type ChunkLanes = Lanes<{ CHUNK / 8 }>;
type BlockLanes = Lanes<{ BLOCK / 8 }>;

pub struct Guesser {
    chain: Chain,
    far: Option<Far>,
    /// The options of the next chunk from the far terms.
    ready: Vec<ChunkLanes>,
    kernel: Kernel,
    is_stuck: bool,
}

/// The part that goes block by block.
struct Chain {
    near: Near,
    middle: Option<Planes>,
    sets: Vec<BlockLanes>,
    scratch: Vec<BlockLanes>,
    /// Every term, one for each move.
    terms: Vec<Term>,
    /// The latest codes: at least `depth`, and all below `bound`.
    codes: Vec<u16>,
    depth: usize,
    bound: usize,
}

struct Far {
    planes: Planes,
    /// For each class of terms, its scratch and then its options.
    classes: Vec<[Vec<ChunkLanes>; 2]>,
}

impl Guesser {
    /// `sample` says how often each code has lately occurred.
    pub fn new(values: &Values, survey: &Survey, sample: &[usize], kernel: Kernel) -> Self {
        let (moves, bound) = (&survey.moves, sample.len());
        let split = |&heap: &usize| Term {
            distance: heap + moves.least_split(),
            code: survey.space.code(values.get(heap)),
        };
        let splits: Vec<Term> = survey.rare.iter().map(split).collect();
        let shorter = |limit| splits.partition_point(|term| term.distance < limit);
        let for_each_take = |splits: &[Term]| -> Vec<Term> {
            let later = moves.splitting.iter().map(|taken| taken - moves.least_split());
            let split = later.flat_map(|later| {
                splits.iter().map(move |term| Term { distance: term.distance + later, ..*term })
            });
            // Where parity counts, an odd take turns a common value into a rare one.
            let keeps_class =
                |taken: &&usize| survey.space.parity.is_none() || taken.is_multiple_of(2);
            let unsplit = moves.shortening.iter().filter(keeps_class);
            split.chain(unsplit.map(|&distance| Term { distance, code: 0 })).collect()
        };
        let depth = survey.last_rare() + moves.largest_take + moves.spread() + CHUNK;
        let codes = latest_codes(values, survey, depth);
        let followed = planes_to_follow(sample, moves.splitting.len(), kernel);
        let (near, mut far) = (shorter(BLOCK), shorter(2 * CHUNK));
        if (splits.len() - far) * followed < LEAST_FAR_WORK {
            far = splits.len();
        }
        let planes =
            |terms: &[Term]| (!terms.is_empty()).then(|| Planes::new(terms, moves, bound, &codes));
        let mut ready = vec![[0; _]; followed];
        let classes = vec![[ready.clone(), ready.clone()]; CLASSES];
        let mut far_terms = planes(&splits[far..]).map(|planes| Far { planes, classes });
        if let Some(far) = &mut far_terms {
            far.gather(0, kernel);
            far.collect(&mut ready);
        }
        let chain = Chain {
            near: Near::new(&for_each_take(&splits[..near]), bound, followed, &codes),
            middle: planes(&splits[near..far]),
            sets: vec![[0; _]; followed],
            scratch: vec![[0; _]; followed],
            terms: for_each_take(&splits),
            codes,
            depth,
            bound,
        };
        Guesser { chain, far: far_terms, ready, kernel, is_stuck: false }
    }

    /// Adds about `count` codes to `guessed`. It stops for good at a code past the bound.
    pub fn guess(&mut self, count: usize, guessed: &mut Vec<u16>) {
        let Guesser { chain, far, ready, kernel, is_stuck } = self;
        while guessed.len() < count && !*is_stuck {
            let mut follow = || {
                kernel.vectorise(
                    #[inline(always)]
                    || chain.follow(ready),
                )
            };
            let done = match far {
                Some(far) => rayon::join(follow, || far.gather(CHUNK, *kernel)).0,
                None => follow(),
            };
            let codes = &chain.codes[chain.codes.len() - done..];
            guessed.extend_from_slice(codes);
            *is_stuck = done < CHUNK;
            if let Some(far) = far {
                kernel.vectorise(
                    #[inline(always)]
                    || {
                        far.planes.record(codes);
                        far.collect(ready);
                    },
                );
            }
        }
    }
}

impl Chain {
    /// Adds a chunk of codes, or as many as are below the bound, and returns their number.
    #[inline(always)]
    fn follow(&mut self, far: &[ChunkLanes]) -> usize {
        if self.codes.len() > 2 * self.depth + SLACK {
            self.codes.drain(..self.codes.len() - self.depth);
        }
        for block in 0..CHUNK / BLOCK {
            for (set, far) in self.sets.iter_mut().zip(far) {
                *set = far.as_chunks().0[block];
            }
            if let Some(middle) = &self.middle {
                for class in 0..CLASSES {
                    middle.gather(class, 0, &mut self.scratch, &mut self.sets);
                }
            }
            let start = self.codes.len();
            self.codes.extend([0; BLOCK]);
            let slowly = |earlier: &[u16]| mex(&self.terms, earlier, self.bound);
            let done = self.near.solve(&self.sets, &mut self.codes, slowly);
            if done < BLOCK {
                self.codes.truncate(start + done);
                return block * BLOCK + done;
            }
            if let Some(middle) = &mut self.middle {
                middle.record(&self.codes[start..]);
            }
        }
        CHUNK
    }
}

impl Far {
    fn gather(&mut self, lead: usize, kernel: Kernel) {
        self.classes.par_iter_mut().enumerate().for_each(|(class, [scratch, sets])| {
            kernel.vectorise(
                #[inline(always)]
                || {
                    sets.fill([0; _]);
                    self.planes.gather(class, lead, scratch, sets);
                },
            );
        });
    }

    #[inline(always)]
    fn collect(&self, ready: &mut [ChunkLanes]) {
        ready.fill([0; _]);
        for [_, sets] in &self.classes {
            for (all, word) in ready.as_flattened_mut().iter_mut().zip(sets.as_flattened()) {
                *all |= word;
            }
        }
    }
}

/// The code of the heap after `earlier`, straight from the recurrence, if it is below `bound`.
#[inline(never)]
fn mex(terms: &[Term], earlier: &[u16], bound: usize) -> Option<u16> {
    let mut is_option = vec![false; bound];
    for term in terms {
        let option = usize::from(earlier[earlier.len() - term.distance]) ^ term.code;
        if let Some(mark) = is_option.get_mut(option) {
            *mark = true;
        }
    }
    is_option.iter().position(|&found| !found).map(|code| code as u16)
}

/// How many planes it is cheapest to follow in vectors, leaving higher codes to [`mex`].
fn planes_to_follow(sample: &[usize], takes: usize, kernel: Kernel) -> usize {
    let heaps: usize = sample.iter().sum();
    let cost = |planes: usize| {
        let higher: usize = sample.iter().skip(8 * planes).sum();
        planes * heaps + higher * 4 * takes * kernel.vector_bytes()
    };
    (1..=sample.len().div_ceil(8)).min_by_key(|&planes| cost(planes)).unwrap_or(1)
}
