//! Makes every move in a region, and splits what is left into pieces.
//!
//! Each step is a loop over all the options, with few branches, so that the compiler vectorises it.

use std::iter::zip;

use super::grid::{Grid, Tile};
use super::region::Region;
use crate::run::Kernel;

/// Options split at a time.
const LANES: usize = 8;

/// Which moves to make.
#[derive(Clone, Copy, PartialEq)]
pub enum Sides {
    All,
    One,
    TwoAndUp,
}

/// Some options of one region, and the space to work them out in.
#[derive(Default)]
pub struct Options {
    /// For each option, the parity of its loose cells. The values of pieces are added later.
    pub known: Vec<u8>,
    /// The pieces that fit a tile, not yet in canonical form, and the option of each.
    pub tiles: Vec<Tile>,
    pub tile_options: Vec<u16>,
    pub large: Vec<(Region, u16)>,
    queue: Vec<u64>,
    queue_options: Vec<u16>,
    firsts: Vec<u64>,
}

impl Options {
    pub fn make(&mut self, region: &Region, sides: Sides, kernel: Kernel) {
        match *region {
            Region::Tile(blocks) => self.make_with(kernel, blocks, sides),
            Region::Strip(blocks) => self.make_with(kernel, blocks, sides),
            Region::Band(blocks) => self.make_with(kernel, blocks, sides),
            // Too rare to be worth compiling for each instruction set.
            Region::Sheet(blocks) => self.make_portably(blocks, sides),
            Region::Field(blocks) => self.make_portably(blocks, sides),
        }
    }

    #[inline(never)]
    fn make_portably<const W: usize, const N: usize>(&mut self, blocks: Grid<W, N>, sides: Sides) {
        self.make_moves(blocks, sides);
        self.split::<W, N>();
    }

    /// The same, compiled for each instruction set.
    #[inline(never)]
    fn make_with<const W: usize, const N: usize>(
        &mut self,
        kernel: Kernel,
        blocks: Grid<W, N>,
        sides: Sides,
    ) {
        kernel.vectorise(
            #[inline(always)]
            || {
                self.make_moves(blocks, sides);
                self.split::<W, N>();
            },
        );
    }

    /// Queues the blocks that each move leaves, and starts `known` with the loose cells.
    #[inline(always)]
    fn make_moves<const W: usize, const N: usize>(&mut self, blocks: Grid<W, N>, sides: Sides) {
        self.queue.clear();
        self.known.clear();
        if sides != Sides::One {
            let (mut corners, mut side) = (blocks, 2);
            while !corners.is_empty() {
                self.capture(blocks, corners, side, (0, 0));
                (corners, side) = (corners.eroded(), side + 1);
            }
        }
        if sides != Sides::TwoAndUp {
            for (corner, cells) in distinct_cells(blocks).into_iter().enumerate() {
                self.capture(blocks, cells, 1, (corner / 2, corner % 2));
            }
        }
        let before = blocks.cell_parity();
        for (known, left) in zip(&mut self.known, self.queue.as_chunks::<N>().0) {
            *known ^= before ^ Grid::<W, N>(*left).cell_parity();
        }
    }

    /// Captures a square at each of `corners`, moved down and to the right by `offset`.
    #[inline(always)]
    fn capture<const W: usize, const N: usize>(
        &mut self,
        blocks: Grid<W, N>,
        corners: Grid<W, N>,
        side: usize,
        offset: (usize, usize),
    ) {
        let queue = &mut self.queue;
        corners.for_each(
            #[inline(always)]
            |row, col| {
                // A square of side k spoils the blocks in a window of side k + 1.
                let (row, col) = (row + offset.0, col + offset.1);
                let (top, left) = (row.saturating_sub(1), col.saturating_sub(1));
                let spoiled = Grid::window(top, row + side, left, col + side);
                queue.extend_from_slice(&(blocks & !spoiled).0);
            },
        );
        self.known.resize(queue.len() / N, side as u8 & 1);
    }

    /// Peels one component off each queued set of blocks, until none is left.
    #[inline(always)]
    fn split<const W: usize, const N: usize>(&mut self) {
        let Self { tiles, tile_options, large, queue, queue_options, firsts, .. } = self;
        tiles.clear();
        tile_options.clear();
        large.clear();
        let mut waiting = self.known.len();
        queue_options.clear();
        queue_options.extend(0..waiting as u16);
        queue.extend_from_slice([[0; N]; LANES].as_flattened());
        firsts.resize(firsts.len().max(queue.len()), 0);
        let (queue, firsts) = (queue.as_chunks_mut::<N>().0, firsts.as_chunks_mut::<N>().0);
        if queue[..waiting].iter().fold(false, |any, set| any | Grid::<W, N>(*set).is_empty()) {
            waiting = drop_empty(&mut queue[..waiting], queue_options);
        }
        while waiting > 0 {
            let padded = waiting.next_multiple_of(LANES);
            queue[waiting..][..LANES].fill([0; N]);
            for (sets, firsts) in zip(queue[..padded].as_chunks_mut().0, firsts.as_chunks_mut().0) {
                peel::<W, N>(sets, firsts);
            }
            let (firsts, options) = (&firsts[..waiting], &mut queue_options[..waiting]);
            if W == 8 {
                tiles.extend(firsts.iter().map(|first| Grid([first[0]])));
                tile_options.extend_from_slice(options);
            } else {
                for (&first, &option) in zip(firsts, &*options) {
                    let bounds = Grid::<16, N>(first).bounds();
                    let piece = Grid::<16, N>(first).moved(bounds.top, bounds.left);
                    if bounds.height.max(bounds.width) > 8 {
                        large.push((Region::large(piece, bounds), option));
                    } else {
                        tiles.push(piece.tile());
                        tile_options.push(option);
                    }
                }
            }
            waiting = drop_empty(&mut queue[..waiting], options);
        }
    }
}

/// One cell out of each group that lies in exactly the same blocks. A cell is given by the first
/// block that covers it, in the set for its corner of that block, in reading order.
#[inline(always)]
fn distinct_cells<const W: usize, const N: usize>(blocks: Grid<W, N>) -> [Grid<W, N>; 4] {
    let [top_left, top_right, bottom_left] = blocks.first_to_cover();
    // Whether each block has a neighbour on that side.
    let (east, south) = (blocks.left(), blocks.up());
    let (south_east, south_west) = (south.left(), south.right());
    // Besides the block itself, the corners lie in: nothing; east; south_west and south; and
    // east, south and south_east.
    let below_left = south_west | south;
    let below_right = south | south_east;
    [
        top_left,
        top_right & !(top_left & !east),
        bottom_left & !((top_left | top_right & !east) & !below_left),
        blocks
            & !((top_right | top_left & !east) & !below_right)
            & !(bottom_left & !(east | south_east | south_west)),
    ]
}

/// Moves the sets that are not empty to the front, with their options, and counts them.
#[inline(always)]
fn drop_empty<const N: usize>(sets: &mut [[u64; N]], options: &mut [u16]) -> usize {
    let mut kept = 0;
    for i in 0..sets.len().min(options.len()) {
        // Write first and count after: a branch here would be hard to predict.
        let set = sets[i];
        (sets[kept], options[kept]) = (set, options[i]);
        kept += usize::from(!Grid::<16, N>(set).is_empty());
    }
    kept
}

/// Moves to `firsts` the blocks of each set that overlap joins to its first block.
#[inline(always)]
fn peel<const W: usize, const N: usize>(
    sets: &mut [[u64; N]; LANES],
    firsts: &mut [[u64; N]; LANES],
) {
    let (mut allowed, mut reached) = ([[0; LANES]; N], [[0; LANES]; N]);
    let mut earlier = [0; LANES];
    for i in 0..N {
        for lane in 0..LANES {
            let word = sets[lane][i];
            allowed[i][lane] = word;
            reached[i][lane] = if earlier[lane] == 0 { word & word.wrapping_neg() } else { 0 };
            earlier[lane] |= word;
        }
    }
    // Several steps between tests cost less than the tests would.
    loop {
        spread::<W, N>(&mut reached, &allowed);
        spread::<W, N>(&mut reached, &allowed);
        if !spread::<W, N>(&mut reached, &allowed) {
            break;
        }
    }
    for i in 0..N {
        for lane in 0..LANES {
            firsts[lane][i] = reached[i][lane];
            sets[lane][i] = allowed[i][lane] ^ reached[i][lane];
        }
    }
}

/// Adds the allowed neighbours of the blocks reached. Returns whether there were any.
#[inline(always)]
fn spread<const W: usize, const N: usize>(
    reached: &mut [[u64; LANES]; N],
    allowed: &[[u64; LANES]; N],
) -> bool {
    let mut changed = [0; LANES];
    for i in 0..N {
        for lane in 0..LANES {
            let old = reached[i][lane];
            let above = if i > 0 { reached[i - 1][lane] >> (64 - W) } else { 0 };
            let below = if i + 1 < N { reached[i + 1][lane] << (64 - W) } else { 0 };
            let tall = old | old << W | old >> W | above | below;
            let left = (tall & !Grid::<W, N>::FIRST_COLUMN) >> 1;
            let right = (tall & !Grid::<W, N>::LAST_COLUMN) << 1;
            reached[i][lane] = (tall | left | right) & allowed[i][lane];
            changed[lane] |= reached[i][lane] ^ old;
        }
    }
    changed.iter().fold(0, |any, lane| any | lane) != 0
}
