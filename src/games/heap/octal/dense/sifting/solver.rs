//! Seeks the mex of a call's heaps in advance, and then settles each in turn.

use rayon::prelude::*;

use super::parts::{self, Parts};
use super::sample::{Sample, first_solved};
use super::sieve::Sieve;
use super::slots::{PAGE, Page, Slots};
use super::tiles::{self, HEAPS, Tiles};
use crate::games::heap::octal::classifier::Classifier;
use crate::games::heap::octal::moves::Moves;
use crate::games::heap::octal::search;
use crate::games::heap::values::{Values, at_any_width};
use crate::run::simd::{Avx2, Simd};
use crate::run::{Kernel, Run};

/// No processor sifts more splits than this in the time of a mark.
const SIFTED_PER_MARK: usize = 16;
/// A heap's sample has this many splits for each value up to the mean of the latest heaps.
const MARKS_PER_VALUE: usize = 8;
/// So many heaps go through the sieve together: the most that leave each thread four such groups.
const SMALLEST_GROUP: usize = 4;
const LARGEST_GROUP: usize = 32;

#[derive(Default)]
pub struct Sifting {
    parts: Parts,
    /// For each heap of a call, the values that are not yet known to be options.
    missing: Vec<Page>,
}

impl Sifting {
    /// Whether it applies from `heap` on, and could take less time than so many `marks`.
    pub fn may_beat(marks: usize, classifier: &Classifier, heap: usize, run: &Run) -> bool {
        let splits = tiles::parts(&classifier.moves, heap).len();
        classifier.is_whole()
            && classifier.bound() <= parts::BOUND
            && (parts::BYTES_PER_HEAP * heap) as u64 <= run.memory / 4
            && splits >= tiles::FEWEST_SPLITS
            && splits * classifier.moves.splitting.len() < SIFTED_PER_MARK * marks
    }

    /// Solves some heaps below `end`. Stops after a value that reaches the bound.
    pub fn advance(
        &mut self,
        values: &mut Values,
        classifier: &Classifier,
        end: usize,
        run: &Run,
        simd: Avx2,
    ) {
        let (solved, moves, bound) = (values.len(), &classifier.moves, classifier.bound());
        let end = end.min(solved + HEAPS);
        at_any_width!(&*values, values => self.parts.extend(values));
        let latest: usize = (solved - HEAPS..solved).map(|heap| values.get(heap)).sum();
        let tiles = &Tiles::new(moves, solved, MARKS_PER_VALUE * latest / HEAPS);
        let (parts, pages) = (&self.parts, bound.div_ceil(PAGE));
        let sample = Sample { parts, tiles, moves, solved, pages };
        let sieve = &Sieve { parts, tiles, bound };
        let group = (HEAPS / (4 * run.threads)).clamp(SMALLEST_GROUP, LARGEST_GROUP);
        self.missing.resize(pages * (end - solved), [0; _]);
        let groups = self.missing.par_chunks_mut(pages * group).with_max_len(1).enumerate();
        let groups = groups.map(|(nth, missing)| {
            let first = solved + nth * group;
            simd.run(
                #[inline(always)]
                || sample.find_missing(missing, first, simd),
            );
            simd.run(
                #[inline(always)]
                move || {
                    let mut heaps = Vec::with_capacity(group);
                    for missing in missing.chunks_mut(pages) {
                        heaps.push(Slots::new(missing, tiles.round.len()));
                    }
                    sieve.sift(&mut heaps, first, simd);
                    heaps
                },
            )
        });
        let mut groups: Vec<Vec<Slots>> = groups.collect();
        for (heap, slots) in (solved..).zip(groups.iter_mut().flatten()) {
            let mex = loop {
                let absent = slots.absent.expect("sifting ends at an absent value");
                if absent == bound {
                    return values.push(bound);
                }
                if !is_late_option(values, moves, (absent, solved), run.kernel) {
                    break absent;
                }
                simd.run(
                    #[inline(always)]
                    || {
                        slots.strike(absent);
                        sieve.sift(std::slice::from_mut(slots), heap, simd);
                    },
                );
            };
            values.push(mex);
        }
    }
}

/// Whether the next heap reaches `value` without splitting, or by a split that could not be tried
/// when only so many heaps were `solved`.
fn is_late_option(
    values: &Values,
    moves: &Moves,
    (value, solved): (usize, usize),
    kernel: Kernel,
) -> bool {
    let has_split = |left: usize| {
        search::among_splits(values, (left, value), 1..first_solved(left, solved), kernel).is_some()
    };
    moves.unsplit_options(values, values.len()).any(|option| option == value)
        || moves.splitting.iter().any(|taken| has_split(values.len() - taken))
}
