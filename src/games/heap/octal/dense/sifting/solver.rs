//! Finds the options of a call's heaps in advance, and then takes each mex in turn.

use std::ops::Range;

use rayon::prelude::*;

use super::decks::Decks;
use super::sieve::{self, Sieve};
use crate::bitset;
use crate::games::heap::octal::classifier::Classifier;
use crate::games::heap::octal::dense::marks::{self, Marks, SETS_AT_ONCE, SMALL_PART};
use crate::games::heap::octal::moves::Moves;
use crate::games::heap::values::{Value, Values, at_any_width};
use crate::run::Run;
use crate::run::simd::Avx2;

/// No processor sifts more splits than this in the time of a mark.
const SIFTED_PER_MARK: usize = 10;
/// The sample has this many splits for each value up to the highest of the latest heaps, in runs.
const MARKS_PER_VALUE: usize = 4;
const RUN: usize = 32;

#[derive(Default)]
pub struct Sifting {
    sieve: Sieve,
}

/// What is known in advance of the options of one heap.
struct Options {
    seen: Vec<u64>,
    /// A value below this is seen, if a split with no small part has it.
    sought: usize,
}

impl Sifting {
    /// Whether it applies from `heap` on, and could take less time than so many `marks`.
    pub fn may_beat(marks: usize, classifier: &Classifier, heap: usize, run: &Run) -> bool {
        let splits = sifted_parts(&classifier.moves, heap).len();
        classifier.is_whole()
            && classifier.bound() <= sieve::BOUND
            && (sieve::BYTES_PER_SPLIT * splits) as u64 <= run.memory / 4
            && splits >= 4 * sieve::SHORTEST_TILE
            && splits * classifier.moves.splitting.len() < SIFTED_PER_MARK * marks
    }

    /// Solves the heaps below `end`, or up to one whose value reaches the bound.
    pub fn advance(
        &mut self,
        values: &mut Values,
        classifier: &Classifier,
        end: usize,
        threads: usize,
        simd: Avx2,
    ) {
        let (start, moves, bound) = (values.len(), &classifier.moves, classifier.bound());
        let (heaps, parts) = (
            start..start + (end - start).next_multiple_of(SETS_AT_ONCE),
            sifted_parts(moves, start),
        );
        // The least missing value is the mex, unless a small part gives it. Then the other threads
        // must wait for a second sifting, so with many threads more values are found in advance.
        let enough = (1 + threads / 4).min(3);
        let ahead: Vec<Vec<Options>> = at_any_width!(&*values, values => {
            self.sieve.prepare(values, bound, moves, (heaps.clone(), parts.clone()), simd);
            let groups = heaps.into_par_iter().step_by(SETS_AT_ONCE).with_max_len(1).map(|first| {
                let mut sets = marked(values, classifier, first, parts.clone());
                let mut decks = sets.each_mut().map(|seen| Decks::new(seen, bound, enough));
                self.sieve.sift(&mut decks, first, simd);
                let sought = decks.map(|decks| decks.ceiling);
                sets.into_iter().zip(sought).map(|(seen, sought)| Options { seen, sought }).collect()
            });
            groups.collect()
        });
        for (heap, Options { mut seen, sought }) in (start..end).zip(ahead.into_iter().flatten()) {
            moves.unsplit_options(values, heap).for_each(|value| bitset::insert(&mut seen, value));
            for left in moves.splitting.iter().map(|taken| heap - taken) {
                let waiting = 1..first_solved(left + SETS_AT_ONCE, start);
                at_any_width!(&*values, values => marks::insert(&mut seen, values, left, waiting));
            }
            let least_missing =
                |seen: &[u64]| bitset::missing(seen).next().unwrap_or(bound).min(bound);
            if least_missing(&seen) >= sought {
                self.sieve.sift(&mut [Decks::new(&mut seen, bound, 1)], heap, simd);
            }
            values.push(least_missing(&seen));
            if values.get(heap) == bound {
                break;
            }
        }
    }
}

/// The smaller parts that are not small, and that every splitting move from `heap` allows.
fn sifted_parts(moves: &Moves, heap: usize) -> Range<usize> {
    SMALL_PART + 1..moves.half(heap.saturating_sub(moves.least_split() + moves.spread())) + 1
}

/// The least part that leaves a solved heap, of each number of counters below `lefts`.
fn first_solved(lefts: usize, solved: usize) -> usize {
    lefts.saturating_sub(solved).max(1)
}

/// The options of the heaps from `first`, by a sample of the splits with a smaller part in `sifted`,
/// and by all the other splits whose parts are solved.
fn marked<V: Value>(
    values: &[V],
    classifier: &Classifier,
    first: usize,
    sifted: Range<usize>,
) -> [Vec<u64>; SETS_AT_ONCE] {
    let (moves, mut marks) = (&classifier.moves, Marks::new(classifier.bound()));
    let highest = values[values.len() - SMALL_PART..]
        .iter()
        .copied()
        .reduce(Ord::max)
        .map_or(0, Value::index);
    let runs =
        (MARKS_PER_VALUE * highest / moves.splitting.len()).min(sifted.len() / 2).div_ceil(RUN);
    for left in moves.splitting.iter().map(|taken| first - taken) {
        marks.add_range(
            values,
            left,
            first_solved(left + SETS_AT_ONCE, values.len())..sifted.start,
        );
        // Neighbouring heaps have like values, so the runs are spread out.
        for part in (0..runs).map(|run| sifted.start + run * (sifted.len() - RUN) / runs) {
            marks.add_range(values, left, part..part + RUN);
        }
    }
    let mut sets = marks.sets();
    for (heap, set) in (first..).zip(&mut sets) {
        for left in moves.splitting.iter().map(|taken| heap - taken) {
            marks::insert(set, values, left, sifted.end..moves.half(left) + 1);
        }
    }
    sets
}
