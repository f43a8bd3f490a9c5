//! Widening a set of shapes by a column: each new shape takes the bit of its cut to the old width.
//!
//! The new shapes whose first k rows have the new width are cut to the old shapes whose first k
//! rows have the old width, and those come last. So widening appends ever shorter ends of the old
//! set. Ends that are whole blocks are plain copies. The rest lie within the last leaf, and are
//! made by a prepared list of word moves.

use super::layout::Layout;
use crate::bitset::low_bits;
use crate::run::simd::{BLOCK_BITS, Block};

pub struct Widening {
    /// `plans[row][width]` widens the leaf `(row, width)`.
    plans: Vec<Vec<Vec<Move>>>,
}

/// The bits of word `from`, rotated, replace those under `mask` in word `to`.
#[derive(Clone, Copy)]
struct Move {
    from: u32,
    to: u32,
    rotation: u32,
    mask: u64,
}

impl Widening {
    pub fn new(layout: &Layout) -> Self {
        let plans_of = |row| {
            let widths = (layout.leaf_width(row) + 1).min(layout.longest(row));
            // Sets are kept of the rows below some row, so never of the top one.
            let widths = if row == 0 { 0 } else { widths };
            (0..widths).map(|width| plan(layout, row, width)).collect()
        };
        Widening { plans: (0..layout.height()).map(plans_of).collect() }
    }

    /// Turns the node `(row, width − 1)` at the start of `set` into the node `(row, width)`.
    #[inline(always)]
    pub fn widen(&self, layout: &Layout, mut row: usize, width: usize, set: &mut [Block]) {
        let end = layout.blocks(row, width - 1);
        let mut cursor = end;
        while width <= layout.longest(row) {
            if layout.is_leaf(row, width - 1) {
                let leaf = cursor - layout.blocks(row, width - 1);
                return self.widen_leaf(row, width, &mut set[leaf..]);
            }
            row += 1;
            let blocks = layout.blocks(row, width - 1);
            set.copy_within(end - blocks..end, cursor);
            cursor += blocks;
        }
    }

    /// The same for a leaf. Padding is left as it is.
    #[inline(always)]
    pub fn widen_leaf(&self, row: usize, width: usize, set: &mut [Block]) {
        let words = set.as_flattened_mut();
        for &Move { from, to, rotation, mask } in &self.plans[row][width - 1] {
            let moved = words[from as usize].rotate_left(rotation);
            let word = &mut words[to as usize];
            *word = *word & !mask | moved & mask;
        }
    }
}

fn plan(layout: &Layout, mut row: usize, width: usize) -> Vec<Move> {
    let end = layout.shapes(row, width) as usize;
    let (mut moves, mut to) = (Vec::new(), end);
    while width < layout.longest(row) {
        if !layout.is_leaf(row, width + 1) {
            to = to.next_multiple_of(BLOCK_BITS);
        }
        row += 1;
        let mut from = end - layout.shapes(row, width) as usize;
        while from < end {
            let bits = (end - from).min(64 - from % 64).min(64 - to % 64);
            moves.push(Move {
                from: (from / 64) as u32,
                to: (to / 64) as u32,
                rotation: ((to - from) % 64) as u32,
                mask: low_bits(bits) << (to % 64),
            });
            (from, to) = (from + bits, to + bits);
        }
    }
    moves
}
