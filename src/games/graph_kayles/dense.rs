//! Node-Kayles on a small dense graph, searched as sets of its vertices.
//!
//! G(S) = n just when no option has the value n, and some option has each smaller one. Those that
//! leave the fewest vertices are asked first. Such a game ends in a few moves and seldom splits, so a
//! form would cost more than the search that it might save. A node costs a few steps for each vertex.

use super::graph::Graph;
use crate::bitset::{low_bits, ones};
use crate::run::simd::Simd;

/// A graph is dense if its mean degree is at least this, and so many mean moves would take it all.
const LEAST_DEGREE: usize = 8;
const MOST_MOVES: usize = 4;
/// It is asked about no larger value. Those take so many questions that the shared memo of forms pays.
pub const LARGEST_ASKED: u64 = 3;
/// The memo has 2 to the power of this many entries, for the sets of more than so many vertices.
const MEMO_BITS: u32 = 14;
const LARGEST_UNSAVED: u32 = 6;
/// The search gives up after so many nodes, or at a sparse set of so many vertices.
const MOST_NODES: u64 = 1 << 22;
const SMALLEST_SPARSE: u32 = 16;

/// Whether a graph is worth this search, given the sum of its degrees. Where moves take few vertices
/// each, the nimber search is better, since it solves each component once.
#[inline(always)]
pub fn suits(order: usize, degrees: usize) -> bool {
    order < 64 && degrees >= LEAST_DEGREE * order && order * order <= MOST_MOVES * (degrees + order)
}

pub struct Dense {
    /// For each vertex, those that are left when it is taken.
    left: [u64; 64],
    /// A set; and then the graph's number, a value, and a bit for whether the set has it.
    memo: Vec<(u64, u64)>,
    graphs: u64,
    /// The options that have been listed for this graph.
    pub nodes: u64,
}

impl Default for Dense {
    fn default() -> Self {
        Dense { left: [0; _], memo: Vec::new(), graphs: 0, nodes: 0 }
    }
}

impl Dense {
    /// Turns to `graph`, which must be small.
    pub fn load(&mut self, graph: &Graph) {
        for vertex in 0..graph.order() {
            self.left[vertex] = !(graph.neighbours::<1>(vertex).0[0] | 1 << vertex);
        }
        self.memo.resize(1 << MEMO_BITS, (0, 0));
        (self.graphs, self.nodes) = (self.graphs + 1, 0);
    }

    /// Whether the graph of this `order` has `value`, unless the search gives up.
    pub fn has(&mut self, order: usize, value: u64, simd: impl Simd) -> Option<bool> {
        self.is(low_bits(order), value, simd)
    }

    /// The value of at most three vertices depends only on how many pairs of them are not adjacent.
    #[inline(always)]
    fn is(&mut self, set: u64, value: u64, simd: impl Simd) -> Option<bool> {
        const VALUES: [[u64; 4]; 4] = [[0; 4], [1; 4], [1, 0, 0, 0], [1, 2, 0, 1]];
        let order = set.count_ones();
        if value > order.into() {
            return Some(false);
        } else if order > 3 {
            return self.search(set, value, simd);
        }
        let rest = set & set.wrapping_sub(1);
        let apart = |set: u64| (self.left[set.trailing_zeros() as usize % 64] & set).count_ones();
        Some(value == VALUES[order as usize][(apart(set) + apart(rest)) as usize % 4])
    }

    #[inline(never)]
    fn search(&mut self, set: u64, value: u64, simd: impl Simd) -> Option<bool> {
        simd.run(
            #[inline(always)]
            move || {
                let order = set.count_ones();
                if order <= LARGEST_UNSAVED {
                    return self.by_options(set, value, simd);
                }
                let slot = ((set ^ value << 57).wrapping_mul(0x9e37_79b9_7f4a_7c15)
                    >> (64 - MEMO_BITS)) as usize;
                let (question, (saved, answer)) = (self.graphs << 8 | value << 1, self.memo[slot]);
                if (saved, answer & !1) == (set, question) {
                    return Some(answer & 1 == 1);
                }
                let answer = self.by_options(set, value, simd)?;
                self.memo[slot] = (set, question | u64::from(answer));
                Some(answer)
            },
        )
    }

    #[inline(always)]
    fn by_options(&mut self, set: u64, value: u64, simd: impl Simd) -> Option<bool> {
        // Each option is the number of vertices that it leaves, and then the one that it takes.
        let order = set.count_ones();
        let (mut options, mut easiest, mut isolated) = ([u16::MAX; 64], u16::MAX, 0);
        for (option, vertex) in options.iter_mut().zip(ones(set)) {
            let left = (set & self.left[vertex % 64]).count_ones();
            *option = (left << 6) as u16 | vertex as u16;
            easiest = easiest.min(*option);
            isolated |= u64::from(left + 1 == order) << vertex;
        }
        if isolated != 0 {
            return self.is(set ^ isolated, value ^ u64::from(isolated.count_ones() % 2), simd);
        }
        self.nodes += u64::from(order);
        let most_taken = order - u32::from(easiest >> 6);
        if self.nodes > MOST_NODES
            || order >= SMALLEST_SPARSE && most_taken * (MOST_MOVES as u32 + 1) <= order
        {
            return None;
        }
        for wanted in std::iter::once(value).chain(0..value) {
            let mut next = easiest;
            while next != u16::MAX
                && !self.is(set & self.left[usize::from(next) % 64], wanted, simd)?
            {
                // Those that have been asked wrap around, to above the rest.
                let mut step = u16::MAX;
                for sixteen in &options.as_chunks::<16>().0[..order as usize / 16 + 1] {
                    step = sixteen
                        .iter()
                        .fold(step, |step, option| step.min(option.wrapping_sub(next + 1)));
                }
                next = step.wrapping_add(next + 1);
            }
            if (next == u16::MAX) != (wanted == value) {
                return Some(false);
            }
        }
        Some(true)
    }
}
