//! The genus of a position G: its normal value, and the misère values of G, G + *2, G + *2 + *2, …
//! (Winning Ways, chapter 13).
//!
//! A move in *2 leaves *0 or *1, and adding *1 flips the last bit of a value. So term k is the mex
//! of the options' terms k, term k − 1, and that xor 1. Once the options' terms alternate, a term that
//! equals the one before last shows that G's do too, for ever.

use std::fmt;

use rustc_hash::FxHashMap;

use super::misere::Measure;
use crate::nimber::Mex;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    normal: u32,
    /// It ends with the first two that alternate.
    terms: Vec<u32>,
}

impl Genus {
    fn term(&self, k: usize) -> u32 {
        let last_pair = self.terms.len() - 2;
        self.terms[k.checked_sub(last_pair).map_or(k, |past| last_pair + past % 2)]
    }

    /// That of the position plus a Nim heap of `size`, which is 0 or 1.
    fn plus(&self, size: u32) -> Genus {
        Genus { normal: self.normal ^ size, terms: self.terms.iter().map(|t| t ^ size).collect() }
    }

    fn ended() -> Genus {
        Genus { normal: 0, terms: vec![1, 2, 0] }
    }

    /// That of a sum of Nim heaps with this xor, not all of which are 1.
    fn of_nim(xor: u32) -> Genus {
        Genus { normal: xor, terms: vec![xor, xor ^ 2] }
    }

    /// Whether `text` is the genus of some position of Nim.
    pub fn is_of_nim(text: &str) -> bool {
        let normal = text.split('^').next().and_then(|normal| normal.parse().ok());
        let of_nim = [Genus::ended(), Genus::ended().plus(1)].into_iter();
        of_nim.chain(normal.map(Genus::of_nim)).any(|genus| genus.to_string() == text)
    }

    /// The genus with this normal value and these terms, whose last two alternate.
    pub fn new(normal: u32, mut terms: Vec<u32>) -> Genus {
        while matches!(terms[..], [.., before_last, _, last] if before_last == last) {
            terms.pop();
        }
        Genus { normal, terms }
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^", self.normal)?;
        self.terms.iter().try_for_each(|term| match term {
            0..10 => write!(f, "{term}"),
            _ => write!(f, "({term})"),
        })
    }
}

/// The genera that a search has met, of even normal value. Each has an even number from [`LISTED`].
pub struct Genera {
    list: Vec<Genus>,
    numbers: FxHashMap<Genus, u32>,
}

const LISTED: u32 = 1 << 31;

impl Default for Genera {
    fn default() -> Self {
        let numbers = FxHashMap::from_iter([(Genus::ended(), LISTED)]);
        Genera { list: vec![Genus::ended()], numbers }
    }
}

impl Genera {
    pub fn genus(&self, number: u32) -> Genus {
        self.listed(number).map_or_else(|| Genus::of_nim(number), |genus| genus.plus(number & 1))
    }

    fn listed(&self, number: u32) -> Option<&Genus> {
        Some(&self.list[number.checked_sub(LISTED)? as usize / 2])
    }
}

impl Measure for Genera {
    const ENDED: u32 = LISTED;
    type Options = Vec<u32>;

    fn insert(options: &mut Vec<u32>, number: u32) {
        options.push(number);
    }

    fn clear(options: &mut Vec<u32>) {
        options.clear();
    }

    fn settle(&mut self, options: &mut Vec<u32>) -> u32 {
        options.sort_unstable();
        options.dedup();
        if options.is_empty() {
            return Self::ENDED;
        }
        let mut values = Mex::default();
        let mut mex = |more: &[u32], of: &dyn Fn(u32) -> u32| {
            values.clear();
            let all = options.iter().map(|&number| of(number)).chain(more.iter().copied());
            all.for_each(|value| values.insert(value.into()));
            values.mex() as u32
        };
        let normal =
            mex(&[], &|number| self.listed(number).map_or(number, |g| g.normal ^ number & 1));
        let term = |number: u32, k: usize| match self.listed(number) {
            Some(genus) => genus.term(k) ^ number & 1,
            None => number ^ (k as u32 % 2 * 2),
        };
        let listed = options.iter().filter_map(|&number| self.listed(number));
        let longest = listed.map(|genus| genus.terms.len()).max().unwrap_or(2);
        let mut terms = vec![mex(&[], &|number| term(number, 0))];
        while terms.len() < longest || !matches!(terms[..], [.., a, _, b] if a == b) {
            let last = terms[terms.len() - 1];
            terms.push(mex(&[last, last ^ 1], &|number| term(number, terms.len())));
        }
        let even = Genus::new(normal, terms).plus(normal & 1);
        let number = *self.numbers.entry(even).or_insert_with_key(|genus| {
            self.list.push(genus.clone());
            LISTED + 2 * (self.list.len() as u32 - 1)
        });
        number | normal & 1
    }
}
