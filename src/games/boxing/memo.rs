//! Where the values of regions are looked up: the small ones, the endgame table, then the rest.

use super::endgames::{Endgames, Index};
use super::region::Region;
use super::small::Small;
use crate::engine::search::{Candidates, Memo, PackedMemo, hash};
use crate::error::Result;
use crate::store::Checkpoint;

/// The most that is saved of each variant of region.
const MOST_SAVED: u64 = 32 << 20;

/// What a checkpoint holds: for each variant of region, the candidates and then the key of each.
pub type State = [Vec<u64>; Region::WORDS.len()];

pub struct RegionMemo<'a> {
    /// A table for each variant of [`Region`].
    pub packed: PackedMemo,
    /// A quicker copy of the values of small regions.
    pub small: Small,
    pub endgames: Index<'a>,
    saved_bytes: u64,
}

impl<'a> RegionMemo<'a> {
    pub fn new(endgames: &'a Endgames, threads: usize, bytes: u64) -> Result<Self> {
        Ok(RegionMemo {
            packed: PackedMemo::new(
                &Region::WORDS,
                threads,
                bytes.try_into().unwrap_or(usize::MAX),
            )?,
            small: endgames.small.clone(),
            endgames: endgames.index(),
            saved_bytes: MOST_SAVED.min(bytes / 32),
        })
    }

    /// The hardest part of what has been proved.
    pub fn state(&self) -> State {
        self.packed.largest(self.saved_bytes as usize).try_into().unwrap_or_default()
    }
}

impl Memo<Region> for RegionMemo<'_> {
    #[inline(always)]
    fn get(&self, region: &Region) -> Candidates {
        match region {
            Region::Tile(tile) if let Some(value) = self.small.get(*tile) => {
                Candidates::only(value.into())
            }
            &Region::LOOSE_CELL => Candidates::only(1),
            Region::Tile(tile) if let Some(value) = self.endgames.get(*tile) => value,
            _ => {
                let (table, key) = region.key();
                self.packed.view(table).get(key)
            }
        }
    }

    #[inline]
    fn narrow(&self, region: &Region, candidates: Candidates) -> bool {
        if let (Region::Tile(tile), Some(value @ ..Candidates::LIMIT)) =
            (region, candidates.value())
        {
            self.small.learn(*tile, value as u8);
        }
        let (table, key) = region.key();
        self.packed.narrow(table, key, candidates)
    }

    fn is_crowded(&self) -> bool {
        self.packed.is_crowded()
    }

    fn make_room(&mut self) -> Result<()> {
        self.packed.make_room();
        Ok(())
    }

    fn len(&self) -> usize {
        (0..Region::WORDS.len()).map(|table| self.packed.len_of(table)).sum()
    }

    fn hash(&self, region: &Region) -> u64 {
        hash(region.key().1)
    }

    fn save(&self, checkpoint: &Checkpoint) -> Result<()> {
        checkpoint.save(&self.state())
    }

    fn load(&mut self, checkpoint: &Checkpoint) -> Result<bool> {
        Ok(checkpoint.load::<State>()?.map(|state| self.packed.restore(&state)).is_some())
    }
}
