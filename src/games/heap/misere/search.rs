//! The search of sums, each made as small as three exact identities of misère play allow.
//!
//! Write *k for a Nim heap of k.
//!
//! 1. A game whose options are all Nim heaps, with *0 or *1 among them, is the Nim heap of their
//!    mex. So many small heaps, and all heaps of a subtraction game, are Nim heaps.
//! 2. *k + *1 = *(k xor 1). The value of G is the k for which G + *k is lost, so adding *1 to any
//!    sum flips the last bit of its value, and only even Nim heaps need be kept.
//! 3. Nim heaps of 2 or more add up to the xor of their sizes (Bouton).
//!
//! Every other sum that play reaches is remembered. Where moves split heaps, their number grows
//! like the partitions of n, as exp(c·√n).

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result, refuse};
use crate::games::heap::Rules;
use crate::run::{Run, Stage};
use crate::text::show::{grouped, size};

const LARGEST_HEAP: u64 = 1_000_000_000;

/// A term of a sum: an even Nim heap or, with the bit [`SEARCHED`], a heap of the game itself.
type Term = u32;
const SEARCHED: Term = 1 << 31;

#[derive(Clone, Copy)]
struct Heap {
    /// The Nim heap that it equals, which may be odd, or else itself.
    equals: Term,
    value: u32,
}

/// Terms in ascending order, and whether *1 is to be added.
#[derive(Default)]
struct Sum {
    terms: Vec<Term>,
    odd: bool,
}

impl Sum {
    fn set(&mut self, before: &[Term], after: &[Term]) {
        self.terms.clear();
        self.terms.extend(before.iter().chain(after));
        self.odd = false;
    }

    fn add(&mut self, mut term: Term) {
        if term < SEARCHED {
            self.odd ^= term & 1 == 1;
            term &= !1;
        }
        if term != 0 {
            self.terms.insert(self.terms.partition_point(|&other| other <= term), term);
        }
    }

    fn as_nim_heap(&self) -> Option<u32> {
        match self.terms[..] {
            [] => Some(self.odd.into()),
            [term] if term < SEARCHED => Some(term | u32::from(self.odd)),
            _ => None,
        }
    }
}

/// The values of some options.
#[derive(Default)]
struct Options(Vec<bool>);

impl Options {
    fn insert(&mut self, value: u32) {
        if value as usize >= self.0.len() {
            self.0.resize(value as usize + 1, false);
        }
        self.0[value as usize] = true;
    }

    fn mex(&self) -> u32 {
        self.0.iter().take_while(|&&present| present).count() as u32
    }

    fn misere_value(&self) -> u32 {
        if self.0.is_empty() { 1 } else { self.mex() }
    }
}

pub struct Search<'a> {
    rules: &'a Rules,
    run: &'a Run,
    stage: Stage,
    heaps: Vec<Heap>,
    known: FxHashMap<Box<[Term]>, u32>,
    /// What `heaps` and the terms of all sums, known or waiting, take.
    bytes: u64,
}

impl<'a> Search<'a> {
    /// A search that will go up to the heap `largest`.
    pub fn new(rules: &'a Rules, largest: u64, run: &'a Run) -> Result<Self> {
        if largest > LARGEST_HEAP {
            refuse!("misère heaps go up to {}", grouped(LARGEST_HEAP));
        }
        let bytes = (largest + 1) * size_of::<Heap>() as u64;
        run.reserve(bytes as f64, format!("a misère heap of {}", grouped(largest)))?;
        let (stage, heaps) =
            (run.stage("heaps", largest + 1), Vec::with_capacity(largest as usize + 1));
        Ok(Search { rules, run, stage, heaps, known: FxHashMap::default(), bytes })
    }

    /// The value of the heap after the last one solved, starting from 0.
    pub fn next_heap(&mut self) -> Result<u64> {
        self.run.check()?;
        let n = self.heaps.len() as u64;
        let (mut values, mut nim_heaps) = (Options::default(), Some(Options::default()));
        self.for_each_move(n, &Sum::default(), |_, option, value| {
            values.insert(value);
            match (&mut nim_heaps, option.as_nim_heap()) {
                (Some(sizes), Some(size)) => sizes.insert(size),
                _ => nim_heaps = None,
            }
        })?;
        let equals = match nim_heaps {
            Some(sizes) if matches!(sizes.0[..], [] | [true, ..] | [_, true, ..]) => sizes.mex(),
            _ => SEARCHED | n as Term,
        };
        self.heaps.push(Heap { equals, value: values.misere_value() });
        self.stage.set(n + 1);
        Ok(values.misere_value().into())
    }

    /// The value of a sum of solved heaps.
    pub fn value_of(&mut self, heaps: &[u64]) -> Result<u64> {
        self.solve(&self.sum_of(heaps.iter())).map(Into::into)
    }

    /// What each winning move in the heap at `index` leaves of it.
    pub fn wins_in(&mut self, heaps: &[u64], index: usize) -> Result<Vec<Vec<u64>>> {
        self.run.check()?;
        let others = self.sum_of(heaps[..index].iter().chain(&heaps[index + 1..]));
        let mut wins = Vec::new();
        self.for_each_move(heaps[index], &others, |left, _, value| {
            if value == 0 {
                wins.push(left.to_vec());
            }
        })?;
        Ok(wins)
    }

    fn sum_of<'h>(&self, heaps: impl Iterator<Item = &'h u64>) -> Sum {
        let mut terms: Vec<Term> = heaps.map(|&heap| self.heaps[heap as usize].equals).collect();
        terms.sort_unstable();
        let mut sum = Sum::default();
        terms.into_iter().for_each(|term| sum.add(term));
        sum
    }

    /// Visits what each move leaves of `heap`, the sum of that and `others`, and the sum's value.
    fn for_each_move(
        &mut self,
        heap: u64,
        others: &Sum,
        mut visit: impl FnMut(&[u64], &Sum, u32),
    ) -> Result<()> {
        let mut option = Sum::default();
        let failure = self.rules.for_each_move(heap, |left| {
            option.terms.clone_from(&others.terms);
            option.odd = others.odd;
            left.iter().for_each(|&part| option.add(self.heaps[part as usize].equals));
            match self.solve(&option) {
                Ok(value) => visit(left, &option, value),
                Err(error) => return ControlFlow::Break(error),
            }
            ControlFlow::Continue(())
        });
        failure.break_value().map_or(Ok(()), Err)
    }

    #[inline]
    fn lookup(&self, terms: &[Term]) -> Option<u32> {
        match *terms {
            [] => Some(1),
            [.., last] if last < SEARCHED => Some(terms.iter().fold(0, |sum, term| sum ^ term)),
            [heap] => Some(self.heaps[(heap - SEARCHED) as usize].value),
            _ => self.known.get(terms).copied(),
        }
    }

    #[inline]
    fn solve(&mut self, sum: &Sum) -> Result<u32> {
        let value = self.lookup(&sum.terms).map_or_else(|| self.explore(&sum.terms), Ok)?;
        Ok(value ^ u32::from(sum.odd))
    }

    /// Depth first, on a stack of its own: a game may last a million moves.
    fn explore(&mut self, root: &[Term]) -> Result<u32> {
        let (mut waiting, mut value) = (vec![Box::from(root)], 0);
        self.bytes += footprint(root);
        let (mut option, mut values) = (Sum::default(), Options::default());
        while let Some(terms) = waiting.pop() {
            self.run.check()?;
            if self.known.contains_key(&terms) {
                self.bytes -= footprint(&terms);
                continue;
            }
            let (place, mut bytes) = (waiting.len(), self.bytes);
            values.0.clear();
            self.for_each_option(&terms, &mut option, |option| {
                if let Some(value) = self.lookup(&option.terms) {
                    values.insert(value ^ u32::from(option.odd));
                } else if bytes <= self.run.memory {
                    bytes += footprint(&option.terms);
                    waiting.push(option.terms.as_slice().into());
                }
            });
            self.bytes = bytes;
            self.check_memory(waiting.capacity())?;
            if waiting.len() > place {
                waiting.insert(place, terms);
                continue;
            }
            value = values.misere_value();
            self.known.insert(terms, value);
            if self.known.len().is_multiple_of(1 << 14) {
                self.stage.remark(format!("({} sums)", grouped(self.known.len() as u64)));
                self.stage.advance(0);
            }
        }
        // The root was the last to be solved.
        Ok(value)
    }

    fn for_each_option(&self, terms: &[Term], option: &mut Sum, mut visit: impl FnMut(&Sum)) {
        for (place, &term) in terms.iter().enumerate() {
            let (before, after) = (&terms[..place], &terms[place + 1..]);
            if after.first() == Some(&term) {
                continue;
            }
            let Some(heap) = term.checked_sub(SEARCHED) else {
                for smaller in 0..term {
                    option.set(before, after);
                    option.add(smaller);
                    visit(option);
                }
                continue;
            };
            let _ = self.rules.for_each_move::<()>(heap.into(), |left| {
                option.set(before, after);
                left.iter().for_each(|&part| option.add(self.heaps[part as usize].equals));
                visit(option);
                ControlFlow::Continue(())
            });
        }
    }

    fn check_memory(&self, waiting: usize) -> Result<()> {
        // A full hash table is copied to one of twice its size, and both exist for a moment.
        let copies = if self.known.len() == self.known.capacity() { 3 } else { 1 };
        let table = self.known.capacity() * 8 / 7 * (size_of::<(Box<[Term]>, u32)>() + 1);
        let stack = waiting * size_of::<Box<[Term]>>();
        if self.bytes + (copies * table + stack) as u64 <= self.run.memory {
            return Ok(());
        }
        Err(Error::Refused(format!(
            "the misère search needs more memory than the limit (--memory) of {}",
            size(self.run.memory as f64)
        )))
    }
}

/// What the allocator takes for a sum's terms.
fn footprint(terms: &[Term]) -> u64 {
    (size_of_val(terms) + 8).next_multiple_of(16).max(32) as u64
}
