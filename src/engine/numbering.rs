//! Small numbers for parts, so that a sum of them is a short list.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::ruleset::footprint;

/// Gives each part a number of its own, with few gaps between the numbers.
pub trait Numbering<Part> {
    fn number(&mut self, part: &Part) -> usize;

    fn part(&self, number: usize) -> Part;

    /// The memory that it takes.
    fn bytes(&self) -> usize {
        0
    }
}

/// For parts that are such numbers already, like heaps.
pub struct Identity;

impl<Part: Copy + Into<u64> + TryFrom<usize>> Numbering<Part> for Identity {
    #[inline]
    fn number(&mut self, &part: &Part) -> usize {
        part.into() as usize
    }

    #[inline]
    fn part(&self, number: usize) -> Part {
        Part::try_from(number).ok().expect("the number came from a part")
    }
}

/// For any parts: numbers them as they are met.
pub struct AsMet<Part> {
    numbers: FxHashMap<Part, usize>,
    parts: Vec<Part>,
    bytes: usize,
}

impl<Part> Default for AsMet<Part> {
    fn default() -> Self {
        AsMet { numbers: FxHashMap::default(), parts: Vec::new(), bytes: 0 }
    }
}

impl<Part: Clone + Eq + Hash> Numbering<Part> for AsMet<Part> {
    fn number(&mut self, part: &Part) -> usize {
        self.numbers.get(part).copied().unwrap_or_else(|| {
            self.numbers.insert(part.clone(), self.parts.len());
            self.parts.push(part.clone());
            // The map and the list each have up to as much room again.
            self.bytes += 2 * (footprint(part) + size_of::<Part>() + size_of::<usize>());
            self.parts.len() - 1
        })
    }

    fn part(&self, number: usize) -> Part {
        self.parts[number].clone()
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
