//! The game as the nimber search has it: on shapes.

use std::ops::ControlFlow;

use super::shape::{Bits, Layout, Shape};
use crate::engine::Ruleset;
use crate::games::graph_kayles::forms::power_of_two;
use crate::run::{Kernel, Run};

/// The shape that lasts for one move.
const LONE_STEM: Shape = Shape { cells: 1, stems: 1 };

#[derive(Clone, Copy)]
pub struct Dominoes {
    pub(super) layout: Layout,
    /// Whether to use the mirror strategy. A full mex does without.
    pub is_clever: bool,
    pub(super) kernel: Kernel,
}

impl Dominoes {
    /// The game within a box, if a word holds that.
    pub fn new(rows: usize, cols: usize, run: &Run) -> Option<Self> {
        let layout = Layout::new(rows.min(cols), rows.max(cols))?;
        Some(Dominoes { layout, is_clever: true, kernel: run.kernel })
    }

    pub fn width(&self) -> usize {
        self.layout.stride as usize - 1
    }

    /// The parts of some cells, on a board of `cols` columns that fits the box either way round.
    pub fn parts(&self, places: impl Iterator<Item = [usize; 2]>, cols: usize) -> Vec<Shape> {
        let stride = self.width() + 1;
        let bit = |[row, col]: [usize; 2]| {
            if cols < stride { row * stride + col } else { col * stride + row }
        };
        self.pieces(Shape { cells: places.map(|place| 1 << bit(place)).sum(), stems: 0 })
    }

    fn pieces(&self, shape: Shape) -> Vec<Shape> {
        let mut parts = Vec::new();
        let value = self.layout.split(shape, |piece| parts.push(self.layout.canonical(piece).0));
        parts.extend((value == 1).then_some(LONE_STEM));
        parts
    }

    /// The shape with its last column empty.
    #[inline(always)]
    pub(super) fn aligned(&self, shape: &Shape) -> Shape {
        let offset = self.layout.offset(shape.cells);
        Shape { cells: shape.cells << offset, stems: shape.stems << offset }
    }

    /// The three kinds of move: where one can start, and how far on its other cell is.
    #[inline(always)]
    pub(super) fn moves<B: Bits>(&self, Shape { cells, stems }: Shape<B>) -> [(B, u32); 3] {
        let stride = self.layout.stride;
        [(cells & cells >> stride, stride), (cells & cells >> 1, 1), (stems, 0)]
    }
}

#[inline(always)]
pub(super) fn after<B: Bits>(shape: Shape<B>, start: B, gap: u32) -> Shape<B> {
    let kept = !(start | start << gap);
    Shape { cells: shape.cells & kept, stems: shape.stems & kept }
}

impl Ruleset for Dominoes {
    type Part = Shape;

    fn options(
        &self,
        shape: &Shape,
        mut visit: impl FnMut(&[Shape]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let shape = self.aligned(shape);
        for (starts, gap) in self.moves(shape) {
            for start in (0..128).map(|bit| starts & 1 << bit).filter(|&start| start != 0) {
                visit(&self.pieces(after(shape, start, gap)))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The weights were fitted to the cost of solving rectangles. They serve to compare options,
    /// and grow far more slowly than the true cost.
    #[inline(always)]
    fn effort(&self, &Shape { cells, stems }: &Shape) -> f32 {
        let [left, right, above, below] = self.layout.sides(cells);
        let count = |bits: u128| (bits & cells).count_ones() as f32;
        let edges = 0.3 * count(left) + 0.36 * count(above);
        let (blocks, inner) = (left & above & above << 1, left & right & above & below);
        let rest = 0.13 * count(stems) + 0.15 * count(inner) - 0.36 * count(blocks);
        power_of_two(edges + rest - 0.22 * count(cells))
    }
}
