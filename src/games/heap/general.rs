//! The solver for any code: hexadecimal digits, repeating tails, or no splits at all.
//!
//! Let S₂(m) and S₃(m) be the values of the splits of m into two and three heaps. G(n) is the mex
//! of G(n − k), S₂(n − k) and S₃(n − k), over the amounts k whose digits allow each. This is the
//! definition of Sprague and Grundy, for the codes of Guy and Smith, with each set computed once.
//!
//! S₂(m) costs m/2 steps, most of them taken in advance on all threads. S₃(m) is the union of
//! G(a) xor S₂(m − a) for a ≤ m/3, so it costs m/3 steps for every 64 values. A tail of q digits
//! reaches from heap n all that it reaches from n − q, so its options are gathered in q sets that
//! only grow.

use std::collections::VecDeque;
use std::ops::Range;

use super::Rules;
use super::marks::{self, SETS_AT_ONCE};
use super::rules::{Form, NOTHING, ONE_HEAP, THREE_HEAPS, TWO_HEAPS};
use super::values::{Value, Values, at_any_width};
use crate::bitset;
use crate::run::Run;

/// About how many steps one call takes.
const STEPS: usize = 1 << 22;

/// S₂ is begun for so many heaps at once. A split with no part this small has both parts solved by then.
const AHEAD: usize = 128;
/// Smaller heaps have too few splits for that to pay.
const LEAST_AHEAD: usize = 16 * AHEAD;

type Set = Vec<u64>;

pub struct General {
    /// The digits, with the repeating tail written once, and the place where the tail starts.
    digits: Vec<u8>,
    tail_start: usize,
    /// S₂ and S₃ up to the present heap, newest last. All of S₂ is kept if S₃ needs it.
    pairs: VecDeque<Set>,
    triples: VecDeque<Set>,
    /// The next sets S₂, last first, of the splits whose smaller part is one of `marked`.
    begun: Vec<Set>,
    marked: Range<usize>,
    /// For each residue of n, what the tail reaches, and how many of its words are full.
    tails: Vec<(Set, usize)>,
    /// The number of heaps whose sets are made, and a power of two, at least 64, above their
    /// values.
    done: usize,
    bound: usize,
}

impl General {
    pub fn new(rules: &Rules) -> Self {
        let Form::Code { digits, tail } = &rules.0 else { unreachable!("sets have other solvers") };
        General {
            digits: [&digits[..], tail].concat(),
            tail_start: digits.len(),
            pairs: VecDeque::new(),
            triples: VecDeque::new(),
            begun: Vec::new(),
            marked: 1..1,
            tails: vec![(Vec::new(), 0); tail.len().max(1)],
            done: 0,
            bound: 64,
        }
    }

    /// The bytes that the sets will take by `end`, if the values rise no further.
    pub fn memory(&self, end: usize) -> f64 {
        let sets = if self.allows(0, THREE_HEAPS) { end } else { 2 * self.digits.len() };
        (sets + self.tails.len() + AHEAD) as f64 * (self.bound / 8 + 48) as f64
    }

    /// Solves some more heaps below `end`. The sets of heaps already in `values` are rebuilt first.
    pub fn advance(&mut self, values: &mut Values, end: usize, run: &Run) {
        let mut steps = 0;
        while self.done < end && steps < STEPS {
            let heap = self.done;
            // An old heap's S₃ matters only to the tail, or to the next few heaps.
            let matters = heap + self.digits.len() >= values.len();
            let triples = self.allows(if matters { 0 } else { self.tail_start }, THREE_HEAPS);
            steps += 16 + at_any_width!(&*values, values => self.split(values, triples, run));
            self.extend_tail(values);
            if heap == values.len() {
                values.push(self.mex(values));
            }
            self.bound = self.bound.max((values.get(heap) + 1).next_power_of_two());
            self.done += 1;
        }
    }

    /// Whether a digit from `taken` on has one of these bits.
    fn allows(&self, taken: usize, bits: u8) -> bool {
        self.digits[taken..].iter().any(|digit| digit & bits != 0)
    }

    /// Adds the splits of the present heap, and returns the steps that took.
    fn split<V: Value>(&mut self, values: &[V], with_triples: bool, run: &Run) -> usize {
        let (whole, words) = (self.done, self.bound / 64);
        if !self.allows(0, TWO_HEAPS | THREE_HEAPS) {
            return 0;
        }
        if self.begun.is_empty() && whole >= LEAST_AHEAD {
            self.begin_pairs(values, run);
        }
        let mut pairs = self.begun.pop().unwrap_or_default();
        pairs.resize(words, 0);
        for a in (1..self.marked.start).chain(self.marked.end..whole / 2 + 1) {
            bitset::insert(&mut pairs, (values[a] ^ values[whole - a]).index());
        }
        self.pairs.push_back(pairs);
        let mut triples = Vec::new();
        if with_triples {
            // The sets are first joined by the low bits of G(a), which permute within a word.
            let mut by_low_bits = vec![0; 64 * words];
            for (a, value) in values.iter().enumerate().take(whole / 3 + 1).skip(1) {
                let (high, low) = (value.index() / 64, value.index() % 64);
                let union = &mut by_low_bits[low * words..][..words];
                for (at, word) in self.pairs[whole - a].iter().enumerate() {
                    union[at ^ high] |= word;
                }
            }
            triples.resize(words, 0);
            for (at, &word) in by_low_bits.iter().enumerate().filter(|(_, word)| **word != 0) {
                triples[at % words] |= bitset::xor_places(word, at / words);
            }
        }
        self.triples.push_back(triples);
        if self.triples.len() > self.digits.len() {
            self.triples.pop_front();
            if !self.allows(0, THREE_HEAPS) {
                self.pairs.pop_front();
            }
        }
        whole * if with_triples { words } else { 1 } + words
    }

    fn begin_pairs<V: Value>(&mut self, values: &[V], run: &Run) {
        let (first, bound) = (self.done, self.bound);
        self.marked = AHEAD..first / 2 + 1;
        let groups = run.map(AHEAD / SETS_AT_ONCE, |group| {
            let left = first + group * SETS_AT_ONCE;
            marks::sets(bound, run.kernel, |marks| {
                marks.add_range(values, left, self.marked.clone())
            })
        });
        self.begun = groups.into_iter().flatten().rev().collect();
    }

    /// The value left unsplit by taking `taken` from the present heap, and the sets of its splits.
    fn options(&self, values: &Values, taken: usize) -> (Option<usize>, [&[u64]; 2]) {
        let (digit, left) = (self.digits[taken], self.done - taken);
        let unsplit = match left {
            0 => (digit & NOTHING != 0).then_some(0),
            _ => (digit & ONE_HEAP != 0).then(|| values.get(left)),
        };
        let splits = [(TWO_HEAPS, &self.pairs), (THREE_HEAPS, &self.triples)];
        let allowed =
            splits.map(
                |(bit, sets)| {
                    if digit & bit == 0 { &[][..] } else { &sets[sets.len() - 1 - taken] }
                },
            );
        (unsplit, allowed)
    }

    fn extend_tail(&mut self, values: &Values) {
        let residue = self.done % self.tails.len();
        let (mut set, full) = std::mem::take(&mut self.tails[residue]);
        set.resize(self.bound / 64, 0);
        for taken in self.tail_start..self.digits.len().min(self.done + 1) {
            let (unsplit, splits) = self.options(values, taken);
            unsplit.into_iter().for_each(|value| bitset::insert(&mut set, value));
            for splits in splits {
                set.iter_mut().zip(splits).for_each(|(all, word)| *all |= word);
            }
        }
        let full = full + set[full..].iter().take_while(|&&word| word == u64::MAX).count();
        self.tails[residue] = (set, full);
    }

    fn mex(&self, values: &Values) -> usize {
        let (tail, full) = &self.tails[self.done % self.tails.len()];
        let word = |at: usize| {
            (0..self.tail_start.min(self.done + 1)).fold(tail[at], |word, taken| {
                let (unsplit, splits) = self.options(values, taken);
                let unsplit =
                    unsplit.filter(|value| value / 64 == at).map(|value| 1 << (value % 64));
                splits.iter().filter_map(|set| set.get(at)).chain(&unsplit).fold(word, |a, b| a | b)
            })
        };
        let mut words = (*full..tail.len()).map(|at| (at, word(at)));
        let found = words.find(|&(_, word)| word != u64::MAX);
        found.map_or(self.bound, |(at, word)| 64 * at + word.trailing_ones() as usize)
    }
}
