//! Runs the guesser and the checker side by side, a batch apart.

use super::bitmaps::SEGMENT;
use super::check::{Checker, WARM_UP};
use super::far_terms::CHUNK;
use super::guess::Guesser;
use super::ranks;
use crate::games::heap::octal::classifier::Classifier;
use crate::games::heap::values::Values;
use crate::run::{Kernel, Run};

/// Past this bound on the values, the dense method is used.
const LARGEST_BOUND: usize = 1 << 12;
/// Rare heaps come in clusters, so at least this many heaps after one are left to the dense method.
/// A start costs more the more values there are, so there are also this many for each value.
const GAP_AFTER_RARE: usize = 512;
const GAP_PER_VALUE: usize = 4;
const LONGEST_BATCH: usize = 1 << 16;
/// Nearer terms lie close enough together to share the cache lines of a matrix.
const LEAST_REMOTE: usize = 1 << 15;

pub struct Sparse {
    guesser: Guesser,
    checker: Checker,
    /// The ranks of the next heaps, guessed but not checked.
    guessed: Vec<u16>,
    spare: Vec<u16>,
    batch: usize,
    longest_batch: usize,
    /// The guesser and the checker are tuned to the frequencies of the ranks at their start, so
    /// they are replaced after this many more heaps.
    lifetime: usize,
}

impl Sparse {
    /// Prepares to solve the heaps after `values`, unless the dense method would do better.
    pub fn start(values: &Values, classifier: &Classifier, run: &Run) -> Option<Self> {
        let (len, last_rare, moves) = (values.len(), classifier.last_rare(), &classifier.moves);
        let rows = classifier.bound().div_ceil(16);
        // The cost of a heap, in marks of the dense method. That method needs one for each rare
        // heap, and about 4,000 more.
        let cost = classifier.rare.len() * rows / run.kernel.vector_bytes();
        let longest_batch = ((1 << 25) / (cost + 1)).clamp(SEGMENT, LONGEST_BATCH);
        // A term that reaches this far back reads only heaps that have been checked.
        let remote = LEAST_REMOTE.max(2 * (longest_batch + CHUNK));
        let depth = last_rare.min(remote);
        let gap = GAP_AFTER_RARE.max(GAP_PER_VALUE * classifier.bound());
        let is_past_rare = len > last_rare + depth / 256 + moves.largest_take + gap;
        let fits = classifier.bound() <= LARGEST_BOUND && (rows * depth) as u64 <= run.memory / 16;
        if !is_past_rare || !fits || cost > (classifier.rare.len() + 4000).min(len / 2) {
            return None;
        }
        let frequencies = &ranks::frequencies(values, classifier);
        Some(Sparse {
            guesser: Guesser::new(values, classifier, frequencies, remote, run.kernel),
            checker: Checker::new(values, classifier, frequencies, longest_batch + CHUNK),
            guessed: Vec::new(),
            spare: Vec::new(),
            batch: SEGMENT / 2,
            longest_batch,
            lifetime: if len < WARM_UP { WARM_UP } else { len.saturating_mul(64) },
        })
    }

    pub fn is_stale(&self) -> bool {
        self.lifetime == 0
    }

    /// Solves a batch of heaps below `end`. Returns false if the next heap needs the dense method.
    pub fn advance(
        &mut self,
        values: &mut Values,
        classifier: &mut Classifier,
        end: usize,
        kernel: Kernel,
        meanwhile: impl FnOnce(&Values) + Send,
    ) -> bool {
        let due = self.guessed.len().min(end - values.len());
        let wanted = if due < self.guessed.len() { 0 } else { self.batch };
        let mut next = std::mem::take(&mut self.spare);
        next.clear();
        self.guesser.prepare((values.len() + due, wanted), values, classifier, kernel);
        let ((), passed) = rayon::join(
            || self.guesser.guess(wanted, &mut next, kernel),
            || {
                let passed =
                    self.checker.append_checked(&self.guessed[..due], values, classifier, kernel);
                kernel.vectorise(
                    #[inline(always)]
                    || classifier.add_common(values),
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
