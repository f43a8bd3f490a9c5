//! The sparse-space method, for a stretch in which every heap is common.
//!
//! A common option comes from a split with exactly one rare part, or from a move that does not
//! split. So in codes, with a term (d, x) for each of those few moves,
//!
//! ```text
//! c(n) = mex { c(n − d) xor x }
//! ```
//!
//! That is a guess: it is G(n) only if each rare value below it is an option. One batch is
//! guessed while the batch before is checked, and only what has passed is handed on.
//!
//! Guessing costs a bit for each term and each code, and checking a few hundred for each rare
//! value, in vectors whose lanes are consecutive heaps.

mod guess;
mod looks;
mod near;
mod planes;
mod slices;
mod witness;

use guess::Guesser;
use witness::Witnesses;

use super::survey::Survey;
use crate::games::heap::values::{Value, Values, at_any_width};
use crate::run::{Kernel, Run};

/// Stands for the code of a rare or an empty heap. Xored with any code, it is past them all.
const NO_CODE: u16 = 1 << 15;
/// Past this bound on the values, the dense method is used.
const LARGEST_BOUND: usize = 1 << 12;
/// The heaps that follow a rare one are left to the dense method: another is likely.
const QUIET: usize = 512;
/// Until there are this many heaps, their frequencies say little of the later ones.
const YOUNG: usize = 1 << 16;
const LONGEST_BATCH: usize = 1 << 17;
/// The latest heaps, which show how often each code occurs.
const SAMPLE: usize = 1 << 14;

/// The option `c(n − distance) xor code`.
#[derive(Clone, Copy)]
struct Term {
    distance: usize,
    code: usize,
}

pub struct Sparse {
    guesser: Guesser,
    witnesses: Witnesses,
    /// The codes of the next heaps, guessed but not checked.
    guessed: Vec<u16>,
    spare: Vec<u16>,
    batch: usize,
    longest_batch: usize,
    /// The plan suits the frequencies at its start, so it is made anew after this many heaps.
    lifetime: usize,
}

impl Sparse {
    /// Plans for the heaps after `values`, unless the dense method would do better.
    pub fn start(values: &Values, survey: &Survey, run: &Run) -> Option<Self> {
        let (len, last_rare, moves) = (values.len(), survey.last_rare(), &survey.moves);
        let planes = survey.bound().div_ceil(16);
        let is_quiet = len > last_rare + last_rare / 256 + moves.largest_take + QUIET;
        let fits = survey.bound() <= LARGEST_BOUND
            && last_rare < 1 << 31
            && (planes * last_rare) as u64 <= run.memory / 8;
        // In marks, for each heap. A dense heap needs about 4,000 besides those of the rare heaps.
        let cost = survey.rare.len() * planes / run.kernel.vector_bytes();
        if !is_quiet || !fits || cost > (survey.rare.len() + 4000).min(len / 2) {
            return None;
        }
        let sample = &mut vec![0; (survey.bound() / 2).max(8)];
        for code in latest_codes(values, survey, SAMPLE) {
            if let Some(count) = sample.get_mut(usize::from(code)) {
                *count += 1;
            }
        }
        let longest_batch = ((1 << 25) / (cost + 1)).clamp(slices::BLOCK, LONGEST_BATCH);
        Some(Sparse {
            guesser: Guesser::new(values, survey, sample, run.kernel),
            witnesses: Witnesses::new(values, survey, sample, longest_batch + guess::CHUNK),
            guessed: Vec::new(),
            spare: Vec::new(),
            batch: slices::BLOCK / 2,
            longest_batch,
            lifetime: if len < YOUNG { YOUNG } else { len.saturating_mul(64) },
        })
    }

    pub fn is_stale(&self) -> bool {
        self.lifetime == 0
    }

    /// Settles a batch of heaps below `end`. False if the next heap is one for the dense method.
    pub fn advance(
        &mut self,
        values: &mut Values,
        survey: &mut Survey,
        end: usize,
        kernel: Kernel,
        meanwhile: impl FnOnce(&Values) + Send,
    ) -> bool {
        let due = self.guessed.len().min(end - values.len());
        let wanted = if due < self.guessed.len() { 0 } else { self.batch };
        let mut next = std::mem::take(&mut self.spare);
        next.clear();
        let ((), passed) = rayon::join(
            || self.guesser.guess(wanted, &mut next),
            || {
                let passed = self.witnesses.settle(&self.guessed[..due], values, survey, kernel);
                kernel.vectorise(
                    #[inline(always)]
                    || survey.add_common(values),
                );
                meanwhile(values);
                passed
            },
        );
        if wanted == 0 {
            self.guessed.drain(..due);
        } else {
            self.spare = std::mem::replace(&mut self.guessed, next);
        }
        self.batch = (self.batch + self.batch / 2).min(self.longest_batch);
        self.lifetime = self.lifetime.saturating_sub(due);
        passed && !self.guessed.is_empty()
    }
}

/// The codes of the last `count` heaps, with [`NO_CODE`] for any that would come before heap 1.
fn latest_codes(values: &Values, survey: &Survey, count: usize) -> Vec<u16> {
    let first = values.len().saturating_sub(count).max(1);
    let mut codes = vec![NO_CODE; count - (values.len() - first)];
    let space = survey.space;
    at_any_width!(values, values => {
        codes.extend(values[first..].iter().map(|value| space.code(value.index()) as u16));
    });
    for heap in survey.rare.iter().rev().take_while(|&&heap| heap >= first) {
        codes[count + heap - values.len()] = NO_CODE;
    }
    codes
}
