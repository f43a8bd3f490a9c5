//! The memory of the narrow solvers: tiles of 64 × 64 bits. Each has a one-word summary, so that
//! most tiles can be skipped unread.

use crate::error::Result;
use crate::run::simd::Tile;
use crate::run::zeroed::Zeroed;
use crate::store::Transfer;

/// The bytes of a tile and its summary.
pub const TILE_BYTES: f64 = (size_of::<Tile>() + size_of::<u64>()) as f64;

/// A bit is set while its shape is *open*: no P-position found so far has barred it.
pub struct Tiles<'a> {
    pub open: &'a mut [Tile],
    /// For each tile, the union of its rows. It may hold more, until the tile is next summarised.
    pub summary: &'a mut [u64],
}

pub struct TileMemory(Zeroed<Tile>, Zeroed<u64>);

impl TileMemory {
    pub fn new(tiles: usize) -> Result<Self> {
        Ok(TileMemory(Zeroed::new(tiles)?, Zeroed::new(tiles)?))
    }

    pub fn tiles(&mut self) -> Tiles<'_> {
        Tiles { open: &mut self.0, summary: &mut self.1 }
    }
}

impl<'a> Tiles<'a> {
    /// Splits off the first `count` tiles.
    pub fn take(&mut self, count: usize) -> Tiles<'a> {
        Tiles {
            open: self.open.split_off_mut(..count).unwrap_or_default(),
            summary: self.summary.split_off_mut(..count).unwrap_or_default(),
        }
    }

    pub fn transfer(&mut self, transfer: &mut Transfer) -> Result<()> {
        transfer.slice(self.open).and_then(|()| transfer.slice(self.summary))
    }

    #[inline(always)]
    pub fn summarise(&mut self, tile: usize) {
        self.summary[tile] = self.open[tile].iter().fold(0, |any, row| any | row);
    }
}
