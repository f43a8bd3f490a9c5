//! Checks guesses. Each rare value below a heap's guess needs a *witness*: a move that reaches it.
//!
//! One probe tries one move for a whole segment of heaps. Probes are applied until few heaps are
//! still *open*, that is, without a witness. The splits of each of those are then searched.
//!
//! Common values are not checked: by the recurrence, the guess is no option and every smaller
//! common value is one. So a guess that passes is the mex, provided that all those before it
//! passed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::bitmaps::{self, BLOCKS, Bitmaps, Heaps, SEGMENT};
use super::probes::{self, Candidates, LARGEST_PART, ProbeGroup};
use super::ranks;
use super::witness::{self, SmallParts};
use crate::bitset;
use crate::games::heap::octal::classifier::Classifier;
use crate::games::heap::octal::moves::Moves;
use crate::games::heap::octal::space::Space;
use crate::games::heap::values::Values;
use crate::run::Kernel;
use crate::run::simd::{Portable, Simd, with_simd};

/// Until there are this many heaps, the frequencies of their values say little about later ones.
pub const WARM_UP: usize = 1 << 16;
/// The most probes that are prepared for one rare value: at first, and for training to choose from.
const FIRST_PROBES: usize = 768;
const MOST_PROBES: usize = 2048;
/// With no more heaps than this open in a segment, searching is quicker than more probes.
const FEW_OPEN: usize = 16;
/// Probes are trained on this many segments.
pub const TRAINING_SEGMENTS: usize = 8;
/// Training the probes of one value takes about as long as applying this many groups.
const TRAINING_COST: usize = 250;

pub struct Checker {
    space: Space,
    bitmaps: Bitmaps,
    candidates: Candidates,
    small_parts: SmallParts,
    /// For each rank, the probes for its rare value. They are made when first needed.
    groups: Vec<OnceLock<Vec<ProbeGroup>>>,
    /// For each rank, how many groups have been applied; `None` once its probes are trained.
    spent: Vec<Option<AtomicUsize>>,
    /// The guessed values of the batch.
    decoded: Vec<u16>,
}

impl Checker {
    pub fn new(
        values: &Values,
        classifier: &Classifier,
        frequencies: &[usize],
        longest_batch: usize,
    ) -> Self {
        let largest_take = classifier.moves.largest_take;
        let largest_part =
            LARGEST_PART.min(classifier.head).min((values.len() - largest_take - 1) / 2);
        let earlier =
            ranks::latest(values, classifier, (largest_part + largest_take).next_multiple_of(64));
        Checker {
            space: classifier.space,
            bitmaps: Bitmaps::new(&earlier, frequencies.len(), longest_batch),
            candidates: Candidates::new(values, classifier, largest_part, frequencies),
            small_parts: SmallParts::new(values, classifier, largest_part),
            groups: vec![OnceLock::new(); frequencies.len()],
            spent: frequencies.iter().map(|_| Some(AtomicUsize::new(0))).collect(),
            decoded: Vec::new(),
        }
    }

    /// Appends to `values` the guesses before the first wrong one. Returns whether all were right.
    pub fn append_checked(
        &mut self,
        guessed: &[u16],
        values: &mut Values,
        classifier: &Classifier,
        kernel: Kernel,
    ) -> bool {
        let start = values.len();
        with_simd!(kernel, |simd| simd.run(
            #[inline(always)]
            || self.bitmaps.fill(guessed, simd),
        ));
        kernel.vectorise(
            #[inline(always)]
            || {
                self.decode(guessed, start);
                values.extend(&self.decoded);
            },
        );
        if guessed.len() >= TRAINING_SEGMENTS * SEGMENT && start >= 2 * WARM_UP {
            self.train(start, kernel);
        }
        let with_guesses: &Values = values;
        let failed =
            (0..guessed.len().div_ceil(SEGMENT)).into_par_iter().find_map_first(|segment| {
                let mut open = with_simd!(kernel, |simd| simd.run(
                    #[inline(always)]
                    || self.unwitnessed((start, segment), with_guesses, &classifier.moves, simd),
                ));
                // After a wrong guess many later ones lack a witness too, and each would cost a
                // search of all its splits. Only the first is wanted, so the heaps are searched in
                // order.
                open.sort_unstable();
                open.into_iter()
                    .find(|&need| !witness::exists(with_guesses, classifier, need, kernel))
            });
        if let Some((heap, _)) = failed {
            values.truncate(heap);
        }
        failed.is_none()
    }

    #[inline(always)]
    fn decode(&mut self, guessed: &[u16], start: usize) {
        let space = self.space;
        self.decoded.resize(guessed.len(), 0);
        for (place, (value, &rank)) in self.decoded.iter_mut().zip(guessed).enumerate() {
            *value = space.common_value(rank, (start as u16).wrapping_add(place as u16));
        }
    }

    /// Calls `visit` with each rare value, and the heaps of a segment that need it as an option.
    #[inline(always)]
    fn for_each_need(
        &self,
        (start, segment): (usize, usize),
        simd: impl Simd,
        mut visit: impl FnMut(usize, Heaps),
    ) {
        let guesses = self.decoded[segment * SEGMENT..].iter().take(SEGMENT);
        let mut above = [[0; 4]; BLOCKS];
        for value in (0..=usize::from(guesses.fold(0, |most, &guess| guess.max(most)))).rev() {
            let alternate = |side| u64::from(self.space.is_rare(value, start + side)) << side;
            let rare = (alternate(0) | alternate(1)) * (u64::MAX / 3);
            if rare != 0 {
                let mut needy = above;
                for block in &mut needy {
                    *block = simd.both(*block, [rare; 4]);
                }
                needy[BLOCKS - 1][3] = 0;
                visit(value, needy);
            }
            if rare != u64::MAX {
                let probe = self.bitmaps.probe(self.space.rank(value), 0);
                let here = self.bitmaps.any(segment, &[probe], simd);
                for block in 0..BLOCKS {
                    above[block] = simd.union(above[block], simd.minus(here[block], [rare; 4]));
                }
            }
        }
    }

    /// The heaps of a segment, each with a rare value that it needs, for which neither the probes
    /// nor the small parts give a witness.
    #[inline(always)]
    fn unwitnessed(
        &self,
        (start, segment): (usize, usize),
        values: &Values,
        moves: &Moves,
        simd: impl Simd,
    ) -> Vec<(usize, usize)> {
        // The probes and the searches each have the cache to themselves.
        let mut open = Vec::with_capacity(2 * SEGMENT);
        self.for_each_need(
            (start, segment),
            simd,
            #[inline(always)]
            |value, needy| {
                let heaps = self.after_probes(needy, segment, self.space.rank(value), simd);
                for word in bitset::ones(simd.occupied_words(&heaps)) {
                    for bit in bitset::ones(heaps.as_flattened()[word]) {
                        open.push((start + SEGMENT * segment + 64 * word + bit, value));
                    }
                }
            },
        );
        let mut unwitnessed = Vec::new();
        'needs: for (heap, value) in open {
            for &taken in &moves.splitting {
                let recent = self.bitmaps.before(heap - start, taken);
                let split = (heap - taken, value, self.space.rank(value));
                if self.small_parts.reach(split, recent, values, simd) {
                    continue 'needs;
                }
            }
            unwitnessed.push((heap, value));
        }
        unwitnessed
    }

    /// Applies the probes for `rank` until few of the heaps are open, and returns those.
    #[inline(always)]
    fn after_probes(&self, mut open: Heaps, segment: usize, rank: usize, simd: impl Simd) -> Heaps {
        let first_choice = || self.candidates.probes(rank, FIRST_PROBES, &self.bitmaps);
        let groups = self.groups[rank].get_or_init(|| probes::grouped(&first_choice()));
        let mut taken = 0;
        while taken < groups.len() && bitmaps::about(&open, simd) > FEW_OPEN {
            bitmaps::clear(&mut open, &self.bitmaps.any(segment, &groups[taken], simd), simd);
            taken += 1;
        }
        if let Some(spent) = &self.spent[rank] {
            spent.fetch_add(taken, Ordering::Relaxed);
        }
        open
    }

    /// Makes the next long batch train the probes of every value.
    #[cfg(test)]
    pub fn force_training(&mut self) {
        self.spent.fill_with(|| Some(AtomicUsize::new(TRAINING_COST + 1)));
    }

    /// Trains, on this batch, the probes of each value whose checks have been slow. Training is
    /// costly, so a value waits until its checks have taken that much time.
    fn train(&mut self, start: usize, kernel: Kernel) {
        let is_due = |spent: &mut AtomicUsize| *spent.get_mut() > TRAINING_COST;
        let due = self.spent.iter_mut().map(|spent| spent.take_if(is_due).is_some());
        let mut training_sets: Vec<_> =
            due.map(|due| due.then(|| vec![[0; 4 * BLOCKS - 1]; TRAINING_SEGMENTS])).collect();
        if training_sets.iter().all(Option::is_none) {
            return;
        }
        for segment in 0..TRAINING_SEGMENTS {
            self.for_each_need((start, segment), Portable, |value, needy| {
                if let Some(open) = &mut training_sets[self.space.rank(value)] {
                    open[segment]
                        .iter_mut()
                        .zip(needy.as_flattened())
                        .for_each(|(all, word)| *all |= word);
                }
            });
        }
        let due = self.groups.iter_mut().zip(training_sets).enumerate();
        let due: Vec<_> =
            due.filter_map(|(rank, (groups, open))| Some((rank, groups, open?))).collect();
        due.into_par_iter().for_each(|(rank, groups, open)| {
            let mut open = open.concat();
            open.resize((open.len() + 1).next_multiple_of(4), 0);
            let open = (open.as_chunks().0.to_vec(), TRAINING_SEGMENTS * FEW_OPEN / 2);
            let probes = self.candidates.probes(rank, MOST_PROBES, &self.bitmaps);
            *groups = OnceLock::from(with_simd!(kernel, |simd| simd.run(
                #[inline(always)]
                || probes::by_greedy_cover(&probes, open, &self.bitmaps, simd),
            )));
        });
    }
}
