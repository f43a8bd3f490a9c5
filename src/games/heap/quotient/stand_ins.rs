//! Which heaps are, in every sum, like one that has a level.
//!
//! A heap *wins against* an element z if one of its options times z is in P. It may join the class x
//! of some heaps with levels if it wins against no z with x·z in P, and against every z that those
//! all win against. For if a sum outside P then had no move into P, nor would the sum in which each
//! such heap gave way to one with a level that fails against the same rest.

use rustc_hash::FxHashMap;

use super::monoid::{Element, Monoid};
use crate::bitset;

/// A set of elements, as bits.
pub type Elements = Vec<u64>;

/// What is known of the heaps with levels, in one monoid.
#[derive(Default)]
pub struct StandIns {
    /// For some x, the z with x·z in P.
    partners: FxHashMap<Element, Elements>,
    /// From level 1: the heap's class, and what it wins against.
    levels: Vec<(Element, Elements)>,
    /// For each class, what all its heaps win against.
    by_class: FxHashMap<Element, Elements>,
}

impl StandIns {
    pub fn levels(&self) -> usize {
        self.levels.len()
    }

    pub fn add_level(&mut self, monoid: &Monoid, class: Element, options: &Elements) {
        let wins = self.wins(monoid, options);
        let common = self.by_class.entry(class).or_insert_with(|| wins.clone());
        common.iter_mut().zip(&wins).for_each(|(common, wins)| *common &= wins);
        self.levels.push((class, wins));
    }

    /// The class of a heap with these options, if it may join one; and the level in that class that
    /// it is most like, which is the least likely to part from it later.
    pub fn find(&mut self, monoid: &Monoid, options: &Elements) -> Option<(Element, u16)> {
        let wins = self.wins(monoid, options);
        let lacking = |needed: &Elements| -> u32 {
            needed.iter().zip(&wins).map(|(needed, wins)| (needed & !wins).count_ones()).sum()
        };
        let (&class, _) = self.by_class.iter().find(|&(&class, common)| {
            let is_apart = |(partners, wins): (&u64, &u64)| partners & wins == 0;
            lacking(common) == 0
                && partners(&mut self.partners, monoid, class).iter().zip(&wins).all(is_apart)
        })?;
        let levels = self.levels.iter().zip(1..).filter(|(level, _)| level.0 == class);
        Some((class, levels.min_by_key(|(level, _)| lacking(&level.1))?.1))
    }

    fn wins(&mut self, monoid: &Monoid, options: &Elements) -> Elements {
        let mut wins = vec![0; options.len()];
        for option in bitset::members(options) {
            let more = partners(&mut self.partners, monoid, option as Element);
            wins.iter_mut().zip(more).for_each(|(wins, more)| *wins |= more);
        }
        wins
    }

    /// How many sets of elements it holds.
    pub fn sets(&self) -> usize {
        self.partners.len() + 2 * self.levels.len()
    }
}

fn partners<'a>(
    known: &'a mut FxHashMap<Element, Elements>,
    monoid: &Monoid,
    x: Element,
) -> &'a Elements {
    known.entry(x).or_insert_with(|| {
        let (products, mut partners) = (monoid.multiples(x), vec![0; monoid.order().div_ceil(64)]);
        let in_p = (0..products.len()).filter(|&z| monoid.is_p(products[z]));
        in_p.for_each(|z| bitset::insert(&mut partners, z));
        partners
    })
}
