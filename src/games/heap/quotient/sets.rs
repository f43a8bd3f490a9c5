//! The sets of sums at one level, each held once.
//!
//! *Slice* k of a set is what is left of its sums that have just k copies of the level's heap, once
//! those are taken away. It is a set of the level below. The slices of every set here are periodic
//! in the end, so a set is its first slice and the set of the rest, which in time comes round.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The number of a set at its level. Equal sets have the same number.
pub type Set = u32;
/// At every level: the set with no sum, and the set of the empty sum alone.
pub const EMPTY: Set = 0;
pub const ENDED: Set = 1;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Slices {
    pub first: Set,
    pub rest: Set,
    /// Both are the least.
    pub preperiod: u32,
    pub period: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct Sets {
    slices: Vec<Slices>,
    #[serde(skip)]
    by_first_and_rest: FxHashMap<(Set, Set), Set>,
    #[serde(skip)]
    by_period: FxHashMap<Box<[Set]>, Set>,
    #[serde(skip)]
    period_bytes: usize,
}

impl Default for Sets {
    fn default() -> Self {
        let (by_first_and_rest, by_period) = Default::default();
        let mut sets = Sets { slices: Vec::new(), by_first_and_rest, by_period, period_bytes: 0 };
        sets.of(&[ENDED], &[EMPTY]);
        sets
    }
}

impl Sets {
    pub fn len(&self) -> usize {
        self.slices.len()
    }

    #[inline]
    pub fn slices(&self, set: Set) -> Slices {
        self.slices[set as usize]
    }

    /// The set whose slices are `before`, and then `repeated` for ever.
    pub fn of(&mut self, before: &[Set], repeated: &[Set]) -> Set {
        let rest = self.periodic(repeated);
        before.iter().rev().fold(rest, |rest, &first| self.preceded(first, rest))
    }

    /// The set with this first slice, and then those of `rest`.
    pub fn preceded(&mut self, first: Set, rest: Set) -> Set {
        self.by_first_and_rest.get(&(first, rest)).copied().unwrap_or_else(|| {
            let Slices { preperiod, period, .. } = self.slices(rest);
            self.add(Slices { first, rest, preperiod: preperiod + 1, period })
        })
    }

    fn periodic(&mut self, slices: &[Set]) -> Set {
        let len = slices.len();
        let repeats = |&by: &usize| len.is_multiple_of(by) && slices[by..] == slices[..len - by];
        let slices = &slices[..(1..len).find(repeats).unwrap_or(len)];
        if let Some(&set) = self.by_period.get(slices) {
            return set;
        }
        let (start, period) = (self.len() as Set, slices.len() as u32);
        for (phase, &first) in slices.iter().enumerate() {
            let rest = start + (phase as u32 + 1) % period;
            let set = self.add(Slices { first, rest, preperiod: 0, period });
            self.by_period.insert([&slices[phase..], &slices[..phase]].concat().into(), set);
            self.period_bytes += size_of_val(slices) + 16;
        }
        start
    }

    fn add(&mut self, slices: Slices) -> Set {
        let set = self.len() as Set;
        self.slices.push(slices);
        self.by_first_and_rest.insert((slices.first, slices.rest), set);
        set
    }

    /// Some number of slices after which all of `sets` are periodic, and their common period.
    pub fn common_pattern(&self, sets: &[Set]) -> (usize, usize) {
        sets.iter().map(|&set| self.slices(set)).fold((0, 1), |(preperiod, period), slices| {
            let own = slices.period as usize;
            let factor =
                (1..own).find(|factor| (period % own * factor).is_multiple_of(own)).unwrap_or(own);
            (preperiod.max(slices.preperiod as usize), period.saturating_mul(factor))
        })
    }

    pub fn bytes(&self) -> usize {
        self.slices.capacity() * size_of::<Slices>()
            + self.by_first_and_rest.capacity() * 15
            + self.by_period.capacity() * 29
            + self.period_bytes
    }
}

#[derive(Deserialize)]
struct Saved {
    slices: Vec<Slices>,
}

impl TryFrom<Saved> for Sets {
    type Error = &'static str;

    fn try_from(Saved { slices }: Saved) -> Result<Self, Self::Error> {
        let (mut sets, fault) = (Sets::default(), "the sets make no sense");
        while let Some(next) = slices.get(sets.len()) {
            let number = sets.len();
            let set = if (next.rest as usize) < number {
                sets.preceded(next.first, next.rest)
            } else {
                let period = slices[number..].iter().take(next.period.max(1) as usize);
                sets.periodic(&period.map(|slices| slices.first).collect::<Vec<_>>())
            };
            if set as usize != number {
                return Err(fault);
            }
        }
        if sets.slices == slices { Ok(sets) } else { Err(fault) }
    }
}
