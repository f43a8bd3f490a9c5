//! The known values of regions of up to 4×4 blocks, indexed by the blocks themselves.
//!
//! Half of all pieces are this small, and here they need no canonical form and no hashing.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::grid::Tile;

const CORNER: u64 = 0x0f0f_0f0f;
const UNKNOWN: u8 = u8::MAX;

pub struct Small(Box<[AtomicU8]>);

impl Small {
    pub fn new() -> Self {
        Small((0..=u16::MAX).map(|_| AtomicU8::new(UNKNOWN)).collect())
    }

    /// The value of a region in the top left corner, any way round.
    #[inline(always)]
    pub fn get(&self, region: Tile) -> Option<u8> {
        Some(self.0[index(region)].load(Relaxed)).filter(|&value| value != UNKNOWN)
    }

    /// Keeps the value of a region in the top left corner, if the region is small.
    #[inline]
    pub fn learn(&self, region: Tile, value: u8) {
        if index(region) != 0 {
            region
                .images()
                .into_iter()
                .for_each(|image| self.0[index(image)].store(value, Relaxed));
        }
    }
}

impl Clone for Small {
    fn clone(&self) -> Self {
        Small(self.0.iter().map(|value| AtomicU8::new(value.load(Relaxed))).collect())
    }
}

/// The four rows in 16 bits; or 0, which is no region, if the blocks are too large.
#[inline(always)]
fn index(region: Tile) -> usize {
    let [blocks] = region.0;
    select_unpredictable(blocks & !CORNER == 0, (blocks | blocks >> 12) as u16, 0).into()
}
