//! One thread's share of a sieve: a node that it takes piece by piece, behind other threads.

use super::layout::{LEAF_BITS, Layout};
use super::recursion::{Found, LARGE, Level, Prepared, Sieve, strike};
use crate::error::Result;
use crate::run::simd::{Block, Simd};
use crate::run::zeroed::Zeroed;

/// Below this many blocks in its largest piece, a node is not worth handing between threads.
const WORTH_SHARING: usize = 1 << 8;

/// A worker's memory, in blocks.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub copy: usize,
    pub scratch: usize,
}

impl Footprint {
    pub fn for_node(layout: &Layout, row: usize, width: usize) -> Self {
        let blocks = |piece| {
            let ((row, width), _) = layout.piece(row, width, piece);
            layout.blocks(row, width)
        };
        let copy = blocks(0).max(blocks(layout.pieces(row, width) - 1));
        Footprint { copy, scratch: layout.scratch(row, width) }
    }

    pub fn blocks(self) -> usize {
        self.copy + self.scratch
    }

    pub fn is_worth_sharing(self) -> bool {
        self.copy >= WORTH_SHARING
    }
}

/// A piece of a node, and the candidates in it.
pub struct Piece<'a> {
    pub node: (usize, usize),
    /// The rank at which the node starts.
    pub rank: u64,
    pub index: usize,
    pub candidates: &'a mut [Block],
    /// Whether the candidates that are not P-positions are wanted afterwards.
    pub keep: bool,
}

pub struct Worker {
    pub upper: Vec<u32>,
    ranks: Box<[u32; LEAF_BITS]>,
    has_barred: bool,
    copy: Zeroed<Block>,
    scratch: Zeroed<Block>,
}

impl Worker {
    pub fn new(layout: &Layout, footprint: Footprint) -> Result<Self> {
        Ok(Worker {
            upper: vec![0; layout.height()],
            ranks: Box::new([0; LEAF_BITS]),
            has_barred: false,
            copy: Zeroed::new(footprint.copy)?,
            scratch: Zeroed::new(footprint.scratch)?,
        })
    }

    /// Sieves the next piece of a node, and takes the P-positions out of its candidates.
    pub fn sieve<S: Simd>(
        &mut self,
        prepared: &Prepared,
        simd: S,
        Piece { node: (row, width), rank, index, candidates, keep }: Piece,
        found: Found,
        reached: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let layout = &prepared.layout;
        let ((below, length), start) = layout.piece(row, width, index);
        let is_last = index + 1 == layout.pieces(row, width);
        let mut level = Level { row, rank, has_barred: self.has_barred };
        let (upper, ranks, scratch) = (&mut self.upper[..], &mut *self.ranks, &mut *self.scratch);
        let mut sieve = Sieve { prepared, simd, upper, ranks, found, reached };
        let set = if keep {
            let copy = &mut self.copy[..candidates.len()];
            copy.copy_from_slice(candidates);
            copy
        } else {
            &mut *candidates
        };
        let any = simd.run(
            #[inline(always)]
            || match (index, is_last) {
                (0, true) => sieve.node((row, width), rank, set, scratch),
                (0, false) => sieve.first_leaf(&mut level, set, scratch),
                (_, false) => sieve.part(&mut level, length, set, scratch),
                _ if level.has_barred && !sieve.strike_last(below, length, set, scratch) => {
                    Ok(false)
                }
                _ => {
                    sieve.upper[row] = length as u32;
                    sieve.node((below, length), rank + start, set, scratch)
                }
            },
        )?;
        self.has_barred = level.has_barred;
        if any && keep {
            simd.run(
                #[inline(always)]
                || strike(simd, candidates, &self.copy),
            );
        }
        if is_last || candidates.len() >= LARGE {
            (sieve.reached)(rank + start + layout.shapes(below, length))?;
        }
        Ok(())
    }
}

/// Cuts the set of a node into its pieces.
pub fn pieces<'a>(
    layout: &Layout,
    (row, width): (usize, usize),
    mut set: &'a mut [Block],
) -> impl Iterator<Item = &'a mut [Block]> {
    (0..layout.pieces(row, width)).filter_map(move |index| {
        let ((row, width), _) = layout.piece(row, width, index);
        set.split_off_mut(..layout.blocks(row, width))
    })
}
