//! Where each shape has its bit.
//!
//! A *node* `(row, width)` is the set of ways to fill the rows from `row` down, inside the bound,
//! with none longer than `width`. Its shapes are in lexicographic order, so it is the node
//! `(row, width − 1)` followed by the *part* whose first row is `width`, a copy of the node
//! `(row + 1, width)`. A node of up to [`LEAF_BITS`] shapes, or of one row, is a *leaf*. Only
//! leaves are padded to whole blocks, so all else is aligned.

use crate::run::simd::{BLOCK_BITS, Block};

pub const LEAF_BLOCKS: usize = 4;
pub const LEAF_BITS: usize = LEAF_BLOCKS * BLOCK_BITS;

pub struct Layout {
    pub bound: Vec<u32>,
    /// One for each row of the bound, and an empty one below them.
    rows: Vec<Row>,
    /// Blocks enough for any leaf after it has been widened once.
    slack: usize,
}

struct Row {
    leaf_width: usize,
    /// By width.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    shapes: u64,
    blocks: usize,
    scratch: usize,
}

impl Layout {
    /// There must be fewer than 2^60 shapes inside `bound`.
    pub fn new(bound: &[u32]) -> Self {
        let empty = Node { shapes: 1, blocks: 1, scratch: 0 };
        let mut rows = vec![Row { leaf_width: 0, nodes: vec![empty] }];
        for &length in bound.iter().rev() {
            let (below, is_last) = (&rows[rows.len() - 1], rows.len() == 1);
            let mut row = Row { leaf_width: 0, nodes: vec![empty] };
            for width in 1..=length as usize {
                let (before, part) = (row.node(width - 1), below.node(width));
                let shapes = before.shapes + part.shapes;
                row.nodes.push(if is_last || shapes <= LEAF_BITS as u64 {
                    row.leaf_width = width;
                    Node { shapes, blocks: (shapes as usize).div_ceil(BLOCK_BITS), scratch: 0 }
                } else {
                    let earlier = below.node(width - 1);
                    let scratch = part.scratch.max(earlier.blocks + earlier.scratch);
                    Node { shapes, blocks: before.blocks + part.blocks, scratch }
                });
            }
            rows.push(row);
        }
        rows.reverse();
        let slack = rows.iter().map(|row| row.node(row.leaf_width + 1).blocks).max().unwrap_or(0);
        Layout { bound: bound.to_vec(), rows, slack }
    }

    pub fn height(&self) -> usize {
        self.bound.len()
    }

    /// The most that `row` may hold: 0 below the bound.
    #[inline(always)]
    pub fn longest(&self, row: usize) -> usize {
        self.rows[row].nodes.len() - 1
    }

    /// The widest node of `row` that is a leaf.
    #[inline(always)]
    pub fn leaf_width(&self, row: usize) -> usize {
        self.rows[row].leaf_width
    }

    #[inline(always)]
    pub fn is_leaf(&self, row: usize, width: usize) -> bool {
        width.min(self.longest(row)) <= self.leaf_width(row)
    }

    #[inline(always)]
    pub fn shapes(&self, row: usize, width: usize) -> u64 {
        self.rows[row].node(width).shapes
    }

    /// The number of shapes from `row` down whose first row is shorter than `length`. A shape's
    /// rank is the sum of these over its rows.
    #[inline(always)]
    pub fn before(&self, row: usize, length: usize) -> u64 {
        if length == 0 { 0 } else { self.shapes(row, length - 1) }
    }

    #[inline(always)]
    pub fn blocks(&self, row: usize, width: usize) -> usize {
        self.rows[row].node(width).blocks
    }

    /// The working space, in blocks, for sieving a node.
    pub fn scratch(&self, row: usize, width: usize) -> usize {
        self.rows[row].node(width).scratch + self.slack + LEAF_BLOCKS
    }

    /// A node's first leaf is its piece 0, and its parts follow.
    pub fn pieces(&self, row: usize, width: usize) -> usize {
        width.min(self.longest(row)).saturating_sub(self.leaf_width(row)) + 1
    }

    /// A piece of the node `(row, width)`, as a node of its own, and the rank at which it starts.
    pub fn piece(&self, row: usize, width: usize, piece: usize) -> ((usize, usize), u64) {
        let length = self.leaf_width(row) + piece;
        match piece {
            0 => ((row, length.min(width)), 0),
            _ => ((row + 1, length), self.before(row, length)),
        }
    }

    /// Sets the bit of every shape in a node, and no bit of its padding.
    pub fn fill(&self, row: usize, width: usize, set: &mut [Block]) {
        let (leaf, _) = self.piece(row, width, 0);
        let bits = self.shapes(leaf.0, leaf.1) as usize;
        let words = set.as_flattened_mut();
        words[..bits / 64].fill(u64::MAX);
        if !bits.is_multiple_of(64) {
            words[bits / 64] = (1 << (bits % 64)) - 1;
        }
        for length in self.leaf_width(row) + 1..=width.min(self.longest(row)) {
            self.fill(row + 1, length, &mut set[self.blocks(row, length - 1)..]);
        }
    }

    /// Bytes for the layout itself and the tables of its leaves, at most.
    pub fn overhead(&self) -> f64 {
        let nodes: usize = self.rows.iter().map(|row| row.nodes.len()).sum();
        let leaf = LEAF_BITS * (LEAF_BITS / 4 + 4 * self.height());
        (nodes * 64 + self.rows_with_leaves() * leaf) as f64
    }

    /// No leaf is ever sieved in a row below these.
    pub fn rows_with_leaves(&self) -> usize {
        let has_parts = |&row: &usize| row == 0 || self.leaf_width(row) < self.longest(row);
        self.height().min((0..).take_while(has_parts).count() + 1)
    }
}

impl Row {
    #[inline(always)]
    fn node(&self, width: usize) -> Node {
        self.nodes[width.min(self.nodes.len() - 1)]
    }
}
