//! The inner loop: looks up the pieces of every option of a region, without searching.

use std::hint::select_unpredictable;
use std::iter::zip;

use super::candidates::Candidates;
use super::endgames::Index;
use super::memo::Memo;
use super::options::{Options, Sides};
use super::region::{Region, effort};
use super::small::Small;
use super::words::prefetch;
use crate::run::Kernel;

/// Marks, for a while, an option that has a piece of unknown value.
const OPEN: u8 = 64;
/// A value below this is often ruled out by the squares of side 2 and up, so those are made first.
const LIKELY: u8 = 16;

/// Where values are looked up.
#[derive(Clone, Copy)]
pub struct Knowledge<'a> {
    pub memo: &'a Memo,
    pub endgames: Index<'a>,
}

impl Knowledge<'_> {
    #[inline(always)]
    pub fn get(&self, region: &Region) -> Candidates {
        match region {
            Region::Tile(tile) if let Some(value) = self.memo.small().get(*tile) => {
                Candidates::only(value)
            }
            Region::Tile(tile) if let Some(value) = self.endgames.get(*tile) => value,
            _ => self.memo.get(region),
        }
    }
}

/// A piece of an option whose value is not known yet.
#[derive(Clone, Copy)]
pub struct Piece {
    pub region: Region,
    pub candidates: Candidates,
    pub effort: f32,
    pub option: u16,
}

/// The options of the region scanned last.
#[derive(Default)]
pub struct Scan {
    batches: [Batch; 2],
    used: usize,
}

#[derive(Default)]
struct Batch {
    options: Options,
    /// The candidates of the options' tiles, and then of their large pieces.
    found: Vec<Candidates>,
    /// Whether the value of any piece is unknown.
    is_open: bool,
}

impl Scan {
    /// Scans `region`, and rules out the value of each option that is fully known. If they all
    /// are, the result is their mex. The scan may stop once `asked` is ruled out.
    pub fn run(
        &mut self,
        region: &Region,
        asked: Option<u8>,
        knowledge: Knowledge,
        kernel: Kernel,
    ) -> Candidates {
        let asked = asked.filter(|&value| value < LIKELY);
        let plan = if asked.is_some() { &[Sides::TwoAndUp, Sides::One][..] } else { &[Sides::All] };
        let (mut candidates, mut is_open) = (Candidates::ANY, false);
        self.used = 0;
        for (batch, &sides) in zip(&mut self.batches, plan) {
            if asked.is_some_and(|value| !candidates.allows(value)) {
                return candidates;
            }
            candidates.0 &= batch.run(region, sides, knowledge, kernel).0;
            is_open |= batch.is_open;
            self.used += 1;
        }
        if is_open { candidates } else { Candidates::only(candidates.least()) }
    }

    /// The work done: a node for each option, and another for each piece that overflows a tile.
    pub fn nodes(&self) -> u64 {
        let nodes = |Batch { options, .. }: &Batch| options.known.len() + options.large.len();
        self.batches[..self.used].iter().map(nodes).sum::<usize>() as u64
    }

    /// For each option, the xor of its loose cells and of its pieces with known values.
    pub fn known(&self) -> impl Iterator<Item = u8> {
        self.batches[..self.used].iter().flat_map(|batch| &batch.options.known).copied()
    }

    /// Appends the pieces of unknown value.
    pub fn open_pieces(&self, pieces: &mut Vec<Piece>) {
        let mut first = 0;
        for Batch { options, found, .. } in &self.batches[..self.used] {
            let (of_tiles, of_large) = found.split_at(options.tiles.len());
            for ((&tile, option), &candidates) in
                zip(&options.tiles, &options.tile_options).zip(of_tiles)
            {
                if candidates.value().is_none() {
                    let (region, effort) = (Region::Tile(tile), effort(tile));
                    pieces.push(Piece { region, candidates, effort, option: first + option });
                }
            }
            for (&(region, option), &candidates) in zip(&options.large, of_large) {
                if candidates.value().is_none() {
                    let effort = region.effort();
                    pieces.push(Piece { region, candidates, effort, option: first + option });
                }
            }
            first += options.known.len() as u16;
        }
    }
}

impl Batch {
    /// What the options that are fully known rule out.
    fn run(
        &mut self,
        region: &Region,
        sides: Sides,
        knowledge: Knowledge,
        kernel: Kernel,
    ) -> Candidates {
        let options = &mut self.options;
        match *region {
            Region::Tile(blocks) => options.make_with(kernel, blocks, sides),
            Region::Strip(blocks) => options.make_with(kernel, blocks, sides),
            Region::Band(blocks) => options.make_with(kernel, blocks, sides),
            // Too rare to be worth compiling for each instruction set.
            Region::Sheet(blocks) => options.make(blocks, sides),
            Region::Field(blocks) => options.make(blocks, sides),
        }
        kernel.vectorise(
            #[inline(always)]
            || {
                self.sift(knowledge.memo.small());
                self.look_up(knowledge);
                self.tally()
            },
        )
    }

    /// Pushes each tile into its corner, and takes out the small ones of known value.
    #[inline(always)]
    fn sift(&mut self, small: &Small) {
        let Options { known, tiles, tile_options, .. } = &mut self.options;
        let mut kept = 0;
        {
            let (known, tiles, tile_options) =
                (&mut known[..], &mut tiles[..], &mut tile_options[..]);
            for i in 0..tiles.len().min(tile_options.len()) {
                let (tile, option) = (tiles[i].cornered(), tile_options[i]);
                let value = small.get(tile);
                known[usize::from(option)] ^= value.unwrap_or(0);
                (tiles[kept], tile_options[kept]) = (tile, option);
                kept += usize::from(value.is_none());
            }
        }
        tiles.truncate(kept);
    }

    /// Asks for every slot before it reads any, so that the cache misses overlap.
    #[inline(always)]
    fn look_up(&mut self, knowledge: Knowledge) {
        let (memo, endgames) = (knowledge.memo.tiles(), knowledge.endgames);
        let Options { tiles, large, .. } = &mut self.options;
        for (region, _) in &*large {
            prefetch(knowledge.memo.first_word(region));
        }
        for tile in &mut *tiles {
            *tile = tile.least_image();
            prefetch(match endgames.covers(*tile) {
                true => endgames.first_word(*tile),
                false => memo.first_word(&tile.0),
            });
        }
        self.found.resize(tiles.len() + large.len(), Candidates::ANY);
        let (of_tiles, of_large) = self.found.split_at_mut(tiles.len());
        for (found, (region, _)) in zip(of_large, &*large) {
            *found = knowledge.memo.get(region);
        }
        for (found, &tile) in zip(of_tiles, &*tiles) {
            *found = endgames.get(tile).unwrap_or_else(|| memo.get(&tile.0));
        }
    }

    /// Adds the values found to their options.
    #[inline(always)]
    fn tally(&mut self) -> Candidates {
        let Options { known, tiles, tile_options, large, .. } = &mut self.options;
        let (known, (of_tiles, of_large)) = (&mut known[..], self.found.split_at(tiles.len()));
        let mut note = |found: Candidates, option: u16| {
            let solved =
                (found.0 & found.0.wrapping_sub(1) == 0) & (found.least() < Candidates::LIMIT);
            let known = &mut known[usize::from(option)];
            *known = select_unpredictable(solved, *known ^ found.least(), *known | OPEN);
        };
        zip(of_tiles, &*tile_options).for_each(|(&found, &option)| note(found, option));
        zip(of_large, &*large).for_each(|(&found, &(_, option))| note(found, option));

        let (mut seen, mut flags) = (0, 0);
        for known in known {
            seen |= 1u64.unbounded_shl(u32::from(*known));
            flags |= *known;
            *known &= !OPEN;
        }
        self.is_open = flags & OPEN != 0;
        Candidates(!seen | 1 << Candidates::LIMIT)
    }
}
