//! Four rows (a, b, c, d), in a bit for each (b, c, d).
//!
//! This is the layered sieve with its three levels fused. A *sheet* is a set of (c, d). Each b
//! has a sheet of what the shorter top rows have barred, and each a has one of what the shorter
//! second rows have. Over a, b and c, the P-position has the least d that is in neither sheet and
//! that no shorter c has used. After (a, b, k, k), no d ≥ k is left.
//!
//! Sheets are cut into tiles of 64 c by 64 d, and a summary of each tile skips most of them. Each
//! a is a job of the wavefront, and its stops are runs of b.

use std::sync::Mutex;

use super::super::bits::{Simd, Tile, Zeroed, low_bits, ones};
use super::super::sink::{Listed, Sink};
use super::super::wavefront::{self, Call, lock};
use crate::error::Result;

/// Sheets to a stop.
const STOP: usize = 16;

/// Tiles lie strip after strip, so a sheet is a prefix of a wider one.
struct Sheet<'a> {
    /// Bit k of `tiles[start(strip) + word][i]` bars c = 64·strip + i with d = 64·word + k.
    tiles: &'a mut [Tile],
    /// For each tile, d that are barred with all its c.
    barred: &'a mut [u64],
}

#[derive(Clone, Copy)]
struct Bound([usize; 4]);

impl Bound {
    /// The words of d in a strip of c.
    fn words(self, strip: usize) -> usize {
        strip.min(self.0[3] / 64) + 1
    }

    /// The number of tiles before a strip.
    fn start(self, strip: usize) -> usize {
        let widest = self.words(strip);
        widest * (widest - 1) / 2 + (strip + 1 - widest) * widest
    }

    /// The tiles of the sheet under a second row.
    fn tiles(self, second: usize) -> usize {
        self.start(second.min(self.0[2]) / 64 + 1)
    }

    fn all_tiles(self, lanes: usize) -> usize {
        (0..=self.0[1]).map(|b| self.tiles(b)).sum::<usize>() + lanes * self.tiles(self.0[1])
    }

    /// The (c, d) under a second row.
    fn cells(self, second: usize) -> u64 {
        let (c, d) = (second.min(self.0[2]) as u64, second.min(self.0[3]) as u64);
        (d + 1) * (d + 2) / 2 + (c - d) * (d + 1)
    }

    /// Widens a sheet to c = `width`: the new (c, d) take the bits of their cuts.
    fn widen(self, sheet: &mut Sheet, width: usize) {
        if width > self.0[2] {
            return;
        }
        let (old, new) = (self.start((width - 1) / 64), self.start(width / 64));
        for word in 0..self.words((width - 1) / 64) {
            sheet.tiles[new + word][width % 64] = sheet.tiles[old + word][(width - 1) % 64];
        }
        if width <= self.0[3] {
            let corner =
                sheet.tiles[old + (width - 1) / 64][(width - 1) % 64] >> ((width - 1) % 64);
            sheet.tiles[new + width / 64][width % 64] |= (corner & 1) << (width % 64);
        }
    }
}

struct Lane<'a, K> {
    sink: &'a mut K,
    sheet: Sheet<'a>,
    /// By word, the d that this a and b have left.
    free: Vec<u64>,
}

pub fn useful_lanes(bound: [usize; 4], threads: usize) -> usize {
    threads.min(bound[2] / (8 * STOP) + 1)
}

pub fn bytes(bound: [usize; 4], lanes: usize) -> f64 {
    Bound(bound).all_tiles(lanes) as f64 * (size_of::<Tile>() + 8) as f64
}

/// Runs a lane for each sink. `advance` is told of the shapes done, and may stop the work.
pub fn find(
    bound: [usize; 4],
    simd: impl Simd,
    sinks: &mut [impl Sink],
    advance: &(dyn Fn(u64) -> Result<()> + Sync),
) -> Result<()> {
    let ([longest_top, longest_second, ..], bound) = (bound, Bound(bound));
    let total = bound.all_tiles(sinks.len());
    let (mut tiles, mut barred) = (Zeroed::new(total)?, Zeroed::new(total)?);
    let (mut tiles, mut barred) = (&mut tiles[..], &mut barred[..]);
    let mut sheet = |second| Sheet {
        tiles: tiles.split_off_mut(..bound.tiles(second)).unwrap_or_default(),
        barred: barred.split_off_mut(..bound.tiles(second)).unwrap_or_default(),
    };
    let shared: Vec<_> = (0..=longest_second).map(&mut sheet).map(Mutex::new).collect();
    let lane = |sink| Lane { sink, sheet: sheet(longest_second), free: Vec::new() };
    let mut lanes: Vec<_> = sinks.iter_mut().map(lane).collect();
    let last_second = |job: usize| (job + 1).min(longest_second);
    let stops = |job| last_second(job) / STOP + 1;
    wavefront::run(&mut lanes, longest_top, stops, |lane, Call { job, stop }| {
        let (a, mut cells) = (job + 1, 0);
        if stop == 0 {
            lane.sheet.tiles[..bound.tiles(a)].fill([0; 64]);
            lane.sheet.barred[..bound.tiles(a)].fill(0);
        }
        for b in (stop * STOP..=last_second(job)).take(STOP) {
            let sheet = &mut *lock(&shared[b]);
            if b > 0 {
                bound.widen(&mut lane.sheet, b);
            }
            simd.run(
                #[inline(always)]
                || lane.sieve(simd, bound, [a, b], sheet),
            )?;
            if b == a && b < longest_second {
                let next = &mut *lock(&shared[b + 1]);
                next.tiles[..sheet.tiles.len()].copy_from_slice(sheet.tiles);
                next.barred[..sheet.barred.len()].copy_from_slice(sheet.barred);
                bound.widen(next, b + 1);
            }
            cells += bound.cells(b);
        }
        advance(cells)
    })
}

impl<K: Sink> Lane<'_, K> {
    /// Finds the P-positions with these two upper rows, and bars them in both sheets.
    #[inline(always)]
    fn sieve(
        &mut self,
        simd: impl Simd,
        bound: Bound,
        [a, b]: [usize; 2],
        shared: &mut Sheet,
    ) -> Result<()> {
        let longest_third = b.min(bound.0[2]);
        self.free.clear();
        let mut is_capped = false;
        let mut fourths = [0; 64];
        for strip in 0..=longest_third / 64 {
            if strip < bound.words(strip) && !is_capped {
                self.free.push(low_bits(bound.0[3] + 1 - 64 * strip));
            }
            let thirds = low_bits(longest_third + 1 - 64 * strip);
            let (mut waiting, start) = (thirds, bound.start(strip));
            for (word, free) in self.free.iter_mut().enumerate() {
                let k = start + word;
                if *free & !(shared.barred[k] | self.sheet.barred[k]) == 0 {
                    continue;
                }
                let (above, beside) = (&mut shared.tiles[k], &mut self.sheet.tiles[k]);
                let candidates = waiting & simd.rows_with_room(above, beside, *free);
                if candidates == 0 {
                    continue;
                }
                let mut left = *free;
                for i in ones(candidates) {
                    let mut room = left & !(above[i] | beside[i]);
                    if word == strip {
                        room &= low_bits(i + 1);
                    }
                    let taken = room & room.wrapping_neg();
                    left ^= taken;
                    above[i] |= taken;
                    beside[i] |= taken;
                    waiting ^= u64::from(room != 0) << i;
                    fourths[i] = 64 * word as u32 + room.trailing_zeros();
                    if word == strip && taken == 1 << i {
                        left &= taken - 1;
                        is_capped = true;
                    }
                    if left == 0 {
                        break;
                    }
                }
                *free = left;
                shared.barred[k] = above.iter().fold(u64::MAX, |all, row| all & row);
                self.sheet.barred[k] = beside.iter().fold(u64::MAX, |all, row| all & row);
                if waiting == 0 {
                    break;
                }
            }
            if waiting != thirds {
                let mut found = [[0; 2]; 64];
                let count = (thirds ^ waiting).count_ones() as usize;
                for (found, i) in found.iter_mut().zip(ones(thirds ^ waiting)) {
                    *found = [(64 * strip + i) as u32, fourths[i]];
                }
                if b == 0 {
                    self.sink.take(&Listed { upper: &[a as u32], lower: &[[0; 3]] })?;
                } else {
                    self.sink
                        .take(&Listed { upper: &[a as u32, b as u32], lower: &found[..count] })?;
                }
            }
        }
        Ok(())
    }
}
