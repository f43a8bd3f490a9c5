//! The solver's memory: the candidates of each region met, under its exact key.
//!
//! All threads read it and add to it at once. When it is crowded they pause (see `lease`), and it
//! is grown or thinned out. A search keeps its own path, so forgetting never makes it start over.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::{hint, iter};

use super::candidates::Candidates;
use super::region::Region;
use super::small::Small;
use super::words::Words;
use crate::error::Result;

const FREE: u64 = 0;
/// A slot whose key is being written. As candidates it would say nothing, so it is never stored.
const CLAIMED: u64 = Candidates::ANY.0;
const FIRST_SLOTS: usize = 1 << 12;
/// One slot in this many is counted, which spares the threads a fight over the counter.
const SAMPLE: usize = 16;

/// One hash table for each variant of [`Region`].
pub struct Memo {
    shelves: [Shelf; 5],
    /// A quicker copy of the values of small regions.
    small: Small,
    /// The bytes that the tables may take.
    limit: usize,
}

/// Entries taken out of a memo: for each variant, the candidates and then the key of each.
pub type Entries = [Vec<u64>; 5];

/// Open addressing with linear probing. A slot is the candidates, then the key.
struct Shelf {
    words: Words,
    stride: usize,
    slots: usize,
    filled: AtomicUsize,
}

/// A shelf's address and size, copied so that a loop of atomic loads keeps them in registers.
#[derive(Clone, Copy)]
pub struct View<'a> {
    words: &'a [AtomicU64],
    slots: usize,
}

#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash, word| {
        let mixed = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

impl Memo {
    /// Even a crowded table has room for all `threads` to add a region at once.
    pub fn new(threads: usize, limit: usize, small: Small) -> Result<Self> {
        let slots = FIRST_SLOTS.max(32 * threads);
        let [a, b, c, d, e] = Region::WORDS.map(|words| Shelf::new(words + 1, slots));
        Ok(Self { shelves: [a?, b?, c?, d?, e?], small, limit })
    }

    /// Makes room for this many regions that fit a tile.
    pub fn reserve_tiles(&mut self, regions: usize) -> Result<()> {
        let tiles = &mut self.shelves[0];
        tiles.grow(tiles.slots + 2 * regions)
    }

    #[inline(always)]
    pub fn get(&self, region: &Region) -> Candidates {
        let (shelf, key) = region.key();
        self.shelves[shelf].view().get(key)
    }

    /// The word where a search for `region` starts.
    #[inline(always)]
    pub fn first_word(&self, region: &Region) -> &AtomicU64 {
        let (shelf, key) = region.key();
        self.shelves[shelf].view().first_word(key)
    }

    #[inline(always)]
    pub fn small(&self) -> &Small {
        &self.small
    }

    /// The table of the regions that fit a tile.
    #[inline(always)]
    pub fn tiles(&self) -> View<'_> {
        self.shelves[0].view()
    }

    /// Adds to what is known of `region`. Returns whether there is room for more.
    #[inline]
    pub fn narrow(&self, region: &Region, candidates: Candidates) -> bool {
        let (shelf, key) = region.key();
        let shelf = &self.shelves[shelf];
        if let (Region::Tile(tile), Some(value)) = (region, candidates.value()) {
            self.small.learn(*tile, value);
        }
        if candidates != Candidates::ANY {
            shelf.narrow(key, candidates.0);
        }
        !shelf.is_crowded()
    }

    /// About how many regions are held.
    pub fn len(&self) -> usize {
        self.shelves.iter().map(|shelf| shelf.filled.load(Relaxed)).sum()
    }

    pub fn is_crowded(&self) -> bool {
        self.shelves.iter().any(Shelf::is_crowded)
    }

    fn bytes(&self) -> usize {
        self.shelves.iter().map(|shelf| 8 * shelf.words.len()).sum()
    }

    /// Grows each crowded table while old and new together fit the limit. After that it forgets
    /// the smaller half of the regions, which are the cheapest to solve again.
    pub fn make_room(&mut self) {
        for i in 0..self.shelves.len() {
            let spare = self.limit.saturating_sub(self.bytes());
            let shelf = &mut self.shelves[i];
            if !shelf.is_crowded() {
                continue;
            }
            let wanted = shelf.slots * if shelf.slots < 1 << 22 { 4 } else { 2 };
            let slots = wanted.min(spare / (8 * shelf.stride));
            if slots <= shelf.slots + shelf.slots / 4 || shelf.grow(slots).is_err() {
                shelf.forget_below(shelf.size_of_largest(shelf.filled.load(Relaxed) / 2));
            }
        }
    }

    /// The largest regions, within `bytes` for each variant.
    pub fn largest(&self, bytes: usize) -> Entries {
        self.shelves.each_ref().map(|shelf| {
            let least = shelf.size_of_largest(bytes / (8 * shelf.stride));
            let slots = shelf.entries().filter(|slot| blocks(slot) >= least);
            slots.flatten().map(|word| word.load(Relaxed)).collect()
        })
    }

    /// Takes in entries from [`Self::largest`].
    pub fn restore(&mut self, entries: &Entries) {
        for (i, words) in entries.iter().enumerate() {
            // The entries come in the order of their hashes, and would pile up at one end of a
            // small table. A stride that is prime to their number spreads them out.
            let stride = self.shelves[i].stride;
            let count = words.len() / stride;
            for step in 0..count as u64 {
                let slot =
                    &words[(step * 2_654_435_761 % count as u64) as usize * stride..][..stride];
                if slot[0] != FREE && slot[0] != CLAIMED {
                    self.shelves[i].narrow(&slot[1..], slot[0]);
                }
                if self.shelves[i].is_crowded() {
                    self.make_room();
                }
            }
        }
    }

    /// The blocks and candidates of every region that fits a tile.
    pub fn tile_entries(&self) -> impl Iterator<Item = (u64, Candidates)> {
        self.shelves[0]
            .entries()
            .map(|slot| (slot[1].load(Relaxed), Candidates(slot[0].load(Relaxed))))
    }
}

fn blocks(slot: &[AtomicU64]) -> usize {
    slot[1..].iter().map(|word| word.load(Relaxed).count_ones() as usize).sum()
}

impl<'a> View<'a> {
    #[inline(always)]
    fn home(self, key: &[u64]) -> usize {
        ((u128::from(hash(key)) * self.slots as u128) >> 64) as usize
    }

    #[inline(always)]
    fn after(self, slot: usize) -> usize {
        if slot + 1 == self.slots { 0 } else { slot + 1 }
    }

    #[inline(always)]
    fn slot(self, index: usize, key: &[u64]) -> &'a [AtomicU64] {
        &self.words[index * (key.len() + 1)..][..key.len() + 1]
    }

    #[inline(always)]
    fn holds(slot: &[AtomicU64], key: &[u64]) -> bool {
        slot[1..].iter().zip(key).all(|(held, word)| held.load(Relaxed) == *word)
    }

    #[inline(always)]
    pub fn get(self, key: &[u64]) -> Candidates {
        let mut index = self.home(key);
        loop {
            let slot = self.slot(index, key);
            // Read first: the key is whole once the candidates are there. A claimed slot may
            // match by half a key, but then it reads as "anything".
            let candidates = slot[0].load(Acquire);
            if candidates == FREE {
                return Candidates::ANY;
            }
            if Self::holds(slot, key) {
                return Candidates(candidates);
            }
            index = self.after(index);
        }
    }

    #[inline(always)]
    pub fn first_word(self, key: &[u64]) -> &'a AtomicU64 {
        &self.words[self.home(key) * (key.len() + 1)]
    }
}

impl Shelf {
    fn new(stride: usize, slots: usize) -> Result<Self> {
        Ok(Self { words: Words::new(stride * slots)?, stride, slots, filled: AtomicUsize::new(0) })
    }

    #[inline(always)]
    fn view(&self) -> View<'_> {
        View { words: &self.words, slots: self.slots }
    }

    #[inline(always)]
    fn narrow(&self, key: &[u64], candidates: u64) {
        let mut index = self.view().home(key);
        loop {
            let slot = self.view().slot(index, key);
            match slot[0].load(Acquire) {
                FREE if slot[0].compare_exchange(FREE, CLAIMED, Acquire, Relaxed).is_ok() => {
                    iter::zip(&slot[1..], key).for_each(|(held, word)| held.store(*word, Relaxed));
                    slot[0].store(candidates, Release);
                    if index.is_multiple_of(SAMPLE) {
                        self.filled.fetch_add(SAMPLE, Relaxed);
                    }
                    return;
                }
                FREE | CLAIMED => hint::spin_loop(),
                _ if View::holds(slot, key) => {
                    slot[0].fetch_and(candidates, Release);
                    return;
                }
                _ => index = self.view().after(index),
            }
        }
    }

    #[inline(always)]
    fn is_crowded(&self) -> bool {
        self.filled.load(Relaxed) > self.slots / 8 * 5
    }

    fn entries(&self) -> impl Iterator<Item = &[AtomicU64]> {
        self.words.chunks_exact(self.stride).filter(|slot| slot[0].load(Relaxed) != FREE)
    }

    /// The least number of blocks that at most `count` entries reach.
    fn size_of_largest(&self, count: usize) -> usize {
        let mut census = [0; 513];
        self.entries().for_each(|slot| census[blocks(slot)] += 1);
        let mut total = 0;
        let too_many = census.iter().rposition(|entries| {
            total += entries;
            total > count
        });
        too_many.map_or(0, |size| size + 1)
    }

    /// Adds an entry that is known to be new.
    fn put(&mut self, entry: &[u64]) {
        let mut index = self.view().home(&entry[1..]);
        while self.words[index * self.stride].load(Relaxed) != FREE {
            index = self.view().after(index);
        }
        for (held, word) in self.words[index * self.stride..].iter().zip(entry) {
            held.store(*word, Relaxed);
        }
        *self.filled.get_mut() += if index.is_multiple_of(SAMPLE) { SAMPLE } else { 0 };
    }

    fn grow(&mut self, slots: usize) -> Result<()> {
        let old = std::mem::replace(self, Self::new(self.stride, slots)?);
        old.entries().for_each(|slot| self.put(&copy(slot)[..slot.len()]));
        Ok(())
    }

    /// Drops the regions with fewer than `least` blocks, in place.
    fn forget_below(&mut self, least: usize) {
        // From a free slot on, each survivor moves back only over slots that are already redone.
        let is_free = |slot: &[AtomicU64]| slot[0].load(Relaxed) == FREE;
        let start = self.words.chunks_exact(self.stride).position(is_free).unwrap_or(0);
        *self.filled.get_mut() = 0;
        for index in (start..self.slots).chain(0..start) {
            let slot = &self.words[index * self.stride..][..self.stride];
            let (entry, size) = (copy(slot), blocks(slot));
            slot.iter().for_each(|word| word.store(FREE, Relaxed));
            if entry[0] != FREE && size >= least {
                self.put(&entry[..self.stride]);
            }
        }
    }
}

fn copy(slot: &[AtomicU64]) -> [u64; 9] {
    let mut entry = [0; 9];
    iter::zip(&mut entry, slot).for_each(|(word, held)| *word = held.load(Relaxed));
    entry
}
