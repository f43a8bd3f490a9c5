//! Checking guesses: each rare value below a heap's guess needs a witness, a move that reaches it.
//!
//! One look at a slice tries one move for a whole block of heaps. Looks are taken until few heaps
//! are left open, and each of those is hunted on its own.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::looks::{self, Burst, Candidates, HEAD};
use super::slices::{self, BLOCK, Heaps, Slices, WORDS};
use super::{YOUNG, latest_codes};
use crate::bitset;
use crate::games::heap::octal::hunt;
use crate::games::heap::octal::space::Space;
use crate::games::heap::octal::survey::Survey;
use crate::games::heap::values::Values;
use crate::run::Kernel;

/// The most looks that a rare code is given.
const LOOKS: usize = 2048;
/// With no more heaps than this open in a block, hunting them is quicker than another burst.
const FEW_OPEN: usize = 8;
/// The blocks that looks are chosen on, and about what that costs for each code, in bursts.
const LESSON: usize = 8;
const LESSON_COST: usize = 3000;

pub struct Witnesses {
    space: Space,
    slices: Slices,
    candidates: Candidates,
    /// For each rare code, its looks, made when first needed.
    bursts: Vec<OnceLock<Vec<Burst>>>,
    /// For each rare code, the bursts taken so far; `None` once its looks have been chosen anew.
    spent: Vec<Option<AtomicUsize>>,
    decoded: Vec<u16>,
}

impl Witnesses {
    pub fn new(values: &Values, survey: &Survey, sample: &[usize], longest_batch: usize) -> Self {
        let largest_take = survey.moves.largest_take;
        let head = HEAD.min(survey.reach).min((values.len() - largest_take - 1) / 2);
        let earlier = latest_codes(values, survey, (head + largest_take).next_multiple_of(64));
        Witnesses {
            space: survey.space,
            slices: Slices::new(earlier, sample.len(), longest_batch),
            candidates: Candidates::new(values, survey, head, sample),
            bursts: vec![OnceLock::new(); sample.len()],
            spent: sample.iter().map(|_| Some(AtomicUsize::new(0))).collect(),
            decoded: Vec::new(),
        }
    }

    /// Adds to `values` the guesses before the first that is not borne out. True if that is all.
    pub fn settle(
        &mut self,
        guessed: &[u16],
        values: &mut Values,
        survey: &Survey,
        kernel: Kernel,
    ) -> bool {
        let start = values.len();
        kernel.vectorise(
            #[inline(always)]
            || {
                self.slices.fill(guessed);
                self.decode(guessed, start);
                values.extend(&self.decoded);
            },
        );
        if guessed.len() >= LESSON * BLOCK && start >= 2 * YOUNG {
            self.learn(start, kernel);
        }
        let settled: &Values = values;
        let failed = (0..guessed.len().div_ceil(BLOCK)).into_par_iter().find_map_first(|block| {
            let mut doubts = kernel.vectorise(
                #[inline(always)]
                || self.doubts(start, block),
            );
            // A wrong guess casts doubt on many later ones, and each might take a full scan.
            doubts.sort_unstable();
            let doubts = doubts.into_iter().map(|(lane, value)| {
                (start + block * BLOCK + usize::from(lane), usize::from(value))
            });
            { doubts }.find(|&doubt| !has_witness(settled, survey, doubt, kernel))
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
        for (place, (value, &code)) in self.decoded.iter_mut().zip(guessed).enumerate() {
            *value = space.common_value(code, (start as u16).wrapping_add(place as u16));
        }
    }

    /// Calls `visit` with each rare value, and the heaps of a block that need it as an option.
    #[inline(always)]
    fn for_each_need(&self, start: usize, block: usize, mut visit: impl FnMut(usize, Heaps)) {
        let guesses = self.decoded[block * BLOCK..].iter().take(BLOCK);
        let mut above = [0; WORDS];
        for value in (0..=usize::from(guesses.fold(0, |most, &guess| guess.max(most)))).rev() {
            let alternate = |side| u64::from(self.space.is_rare(value, start + side)) << side;
            let rare = (alternate(0) | alternate(1)) * (u64::MAX / 3);
            if rare != 0 {
                let mut needy = above;
                slices::clear(&mut needy, &[!rare; WORDS]);
                visit(value, needy);
            }
            if rare != u64::MAX {
                let here = self.slices.any(block, &[self.slices.look(self.space.code(value), 0)]);
                for word in 0..WORDS {
                    above[word] |= here[word] & !rare;
                }
            }
        }
    }

    /// The lanes and rare values of a block for which the looks show no witness.
    #[inline(always)]
    fn doubts(&self, start: usize, block: usize) -> Vec<(u16, u16)> {
        let mut doubts = Vec::new();
        self.for_each_need(
            start,
            block,
            #[inline(always)]
            |value, mut open| {
                let code = self.space.code(value);
                let first_choice = || self.candidates.looks(code, LOOKS, &self.slices);
                let bursts = self.bursts[code].get_or_init(|| looks::in_bursts(&first_choice()));
                let mut taken = 0;
                while taken < bursts.len() && words_in_use(&open) > FEW_OPEN {
                    slices::clear(&mut open, &self.slices.any(block, &bursts[taken]));
                    taken += 1;
                }
                if let Some(spent) = &self.spent[code] {
                    spent.fetch_add(taken, Ordering::Relaxed);
                }
                for (word, &heaps) in open.iter().enumerate() {
                    doubts.extend(
                        bitset::ones(heaps).map(|at| ((64 * word + at) as u16, value as u16)),
                    );
                }
            },
        );
        doubts
    }

    /// Chooses anew, on this batch, the looks of each code that has cost as much as that does.
    fn learn(&mut self, start: usize, kernel: Kernel) {
        let is_due = |spent: &mut AtomicUsize| *spent.get_mut() > LESSON_COST;
        let due = self.spent.iter_mut().map(|spent| spent.take_if(is_due).is_some());
        let mut lessons: Vec<_> = due.map(|due| due.then(|| vec![[0; WORDS]; LESSON])).collect();
        if lessons.iter().all(Option::is_none) {
            return;
        }
        for block in 0..LESSON {
            self.for_each_need(start, block, |value, needy| {
                if let Some(open) = &mut lessons[self.space.code(value)] {
                    open[block].iter_mut().zip(needy).for_each(|(all, word)| *all |= word);
                }
            });
        }
        let due = self.bursts.iter_mut().zip(lessons).enumerate();
        let due: Vec<_> =
            due.filter_map(|(code, (bursts, open))| Some((code, bursts, open?))).collect();
        due.into_par_iter().for_each(|(code, bursts, open)| {
            let open = open.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect();
            let looks = self.candidates.looks(code, LOOKS, &self.slices);
            let looks = kernel.vectorise(
                #[inline(always)]
                || looks::by_greedy_cover(&looks, open, &self.slices),
            );
            *bursts = looks::in_bursts(&looks).into();
        });
    }
}

/// When few heaps are open this is about their number, and much quicker to find.
#[inline(always)]
fn words_in_use(heaps: &Heaps) -> usize {
    heaps.iter().map(|&word| usize::from(word != 0)).sum()
}

fn has_witness(values: &Values, survey: &Survey, doubt: (usize, usize), kernel: Kernel) -> bool {
    let ((heap, value), moves) = (doubt, &survey.moves);
    let splits = |taken: &usize| {
        let parts = 1..moves.half(heap - taken).min(survey.reach) + 1;
        hunt::among_splits(values, (heap - taken, value), parts, kernel).is_some()
    };
    moves.unsplit_options(values, heap).any(|option| option == value)
        || moves.splitting.iter().any(splits)
}
