//! The pieces of sixteen options at once, with a fingerprint of each.
//!
//! Each option has a lane of a vector, and each vertex a vector. A pass over the graph then does a
//! round of colour refinement, or of labelling components, for all sixteen. A piece's fingerprint
//! is the sum of its colours: isomorphic pieces have the same, and others seldom do.

use super::form::{MIXER, OWN_WEIGHT, ROUNDS};
use super::graph::{Graph, Lists, MOST_VERTICES, WIDE};
use super::rules::{Choice, Kayles};
use crate::run::simd::{LANES, Lanes, Row, Simd};

/// The label of a vertex that is gone, or has no neighbour.
const NO_PIECE: u16 = u16::MAX;

/// A row for each vertex, and after the last a neutral one for the padding of the graph's lists.
type Layer = [Row; MOST_VERTICES + 1];

/// A piece of each option that has so many.
#[derive(Clone, Copy)]
pub struct Pieces {
    /// The lanes that have one with three vertices or more.
    pub lanes: u16,
    /// Its least vertex.
    pub root: Row,
    pub order: Row,
    /// Twice its number of edges.
    pub degrees: Row,
    pub sums: [Row; 3],
    /// It is 0 if the colours come in pairs.
    pub unpaired: Row,
}

pub struct Survey {
    /// For each option, the value of its lone vertices and lone edges.
    pub known: Row,
    /// The first piece of each option, then the second, and so on.
    pub pieces: Vec<Pieces>,
    layers: Box<Layers>,
}

struct Layers {
    /// All ones where the vertex is left.
    left: Layer,
    degrees: Layer,
    labels: Layer,
    /// Those of the last three rounds.
    colours: [Layer; 3],
}

impl Default for Survey {
    fn default() -> Self {
        let blank = [Row::ZERO; MOST_VERTICES + 1];
        let layers = Layers { left: blank, degrees: blank, labels: blank, colours: [blank; 3] };
        Survey { known: Row::ZERO, pieces: Vec::new(), layers: Box::new(layers) }
    }
}

impl Survey {
    /// Surveys up to [`LANES`] options. In Node-Kayles their vertices must be consecutive.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, rules: Kayles, graph: &Graph, choices: &[Choice]) {
        let (pass, layers) = (Pass { simd, lists: graph.lists() }, &mut *self.layers);
        pass.make_moves(rules, graph, choices, &mut layers.left);
        pass.count_degrees(layers);
        if rules == Kayles::Arc {
            pass.drop_spare_leaves(layers);
            pass.count_degrees(layers);
        }
        let lone_vertices = pass.label(layers);
        pass.refine(layers);
        self.pieces.clear();
        let lone_edges = pass.sum_pieces(layers, &mut self.pieces);
        let moves = if rules == Kayles::Node { lone_edges.xor(lone_vertices) } else { lone_edges };
        self.known = moves.and(simd.all(1)).row();
    }

    /// For each vertex, the root of its piece and its colour.
    #[inline(always)]
    pub fn vertices(&self, order: usize) -> impl Iterator<Item = [Row; 2]> {
        let Layers { labels, colours, .. } = &*self.layers;
        labels[..order].iter().zip(&colours[ROUNDS % 3]).map(|(&label, &colour)| [label, colour])
    }
}

/// Passes over the vertices of a graph.
#[derive(Clone, Copy)]
struct Pass<'a, S> {
    simd: S,
    lists: Lists<'a>,
}

impl<S: Simd> Pass<'_, S> {
    #[inline(always)]
    fn order(self) -> usize {
        self.lists.order().min(MOST_VERTICES)
    }

    /// A lane with no move has no vertex left.
    #[inline(always)]
    fn make_moves(self, rules: Kayles, graph: &Graph, choices: &[Choice], left: &mut Layer) {
        let simd = self.simd;
        let used = (1 << choices.len()) - 1;
        if rules == Kayles::Node {
            let first = usize::from(choices[0][0]);
            for (vertex, left) in left[..self.order()].iter_mut().enumerate() {
                let taken = match graph.is_small() {
                    true => rules.removed::<1>(graph, [vertex as u8; 2]).word_from(first),
                    false => rules.removed::<WIDE>(graph, [vertex as u8; 2]).word_from(first),
                };
                *left = self.spread(used & !taken).row();
            }
        } else {
            let mut ends = [[0; LANES]; 2];
            for (lane, choice) in choices.iter().enumerate().take(LANES) {
                (ends[0][lane], ends[1][lane]) = (choice[0].into(), choice[1].into());
            }
            let (a, b, used) = (
                simd.lanes(Row::from_array(ends[0])),
                simd.lanes(Row::from_array(ends[1])),
                self.spread(used),
            );
            for (vertex, left) in left[..self.order()].iter_mut().enumerate() {
                let vertex = simd.all(vertex as u16);
                *left = used.without(a.equals(vertex).or(b.equals(vertex))).row();
            }
        }
        left[self.order()] = Row::ZERO;
    }

    #[inline(always)]
    fn count_degrees(self, Layers { left, degrees, .. }: &mut Layers) {
        let zero = self.simd.all(0);
        for vertex in 0..self.order() {
            let degree = zero.minus(self.sum_near(vertex, left, zero));
            degrees[vertex] = degree.and(self.simd.lanes(left[vertex])).row();
        }
    }

    /// Leaves each vertex only the least of its leaves, as [`Kayles::reduced`] does.
    #[inline(always)]
    fn drop_spare_leaves(self, Layers { left, degrees, colours, .. }: &mut Layers) {
        let (simd, order, none) = (self.simd, self.order(), self.simd.all(NO_PIECE));
        let [leaves, least, _] = colours;
        (leaves[order], least[order]) = (none.row(), none.row());
        for vertex in 0..order {
            let is_leaf = simd.lanes(degrees[vertex]).equals(simd.all(1));
            leaves[vertex] = simd.all(vertex as u16).or(none.without(is_leaf)).row();
        }
        for vertex in 0..order {
            let is_gone = none.without(simd.lanes(left[vertex]));
            least[vertex] = self.least_near(vertex, leaves, none).or(is_gone).row();
        }
        for vertex in 0..order {
            let leaf = simd.lanes(leaves[vertex]);
            let is_kept = leaf.equals(none).or(self.least_near(vertex, least, none).equals(leaf));
            left[vertex] = simd.lanes(left[vertex]).and(is_kept).row();
        }
    }

    /// Labels each vertex with the least of its piece. Returns where an odd number are alone.
    #[inline(always)]
    fn label(self, Layers { left, degrees, labels, .. }: &mut Layers) -> S::Lanes {
        let (simd, order) = (self.simd, self.order());
        let (zero, none) = (simd.all(0), simd.all(NO_PIECE));
        let mut is_odd = zero;
        labels[order] = none.row();
        for vertex in 0..order {
            let is_alone = simd.lanes(degrees[vertex]).equals(zero);
            is_odd = is_odd.xor(is_alone.and(simd.lanes(left[vertex])));
            labels[vertex] = simd.all(vertex as u16).or(is_alone).row();
        }
        // Sweeps go up and down in turn, until one changes nothing.
        let mut is_upward = true;
        loop {
            let mut is_same = none;
            for step in 0..order {
                let vertex = if is_upward { step } else { order - 1 - step };
                let old = simd.lanes(labels[vertex]);
                let new = self.least_near(vertex, labels, old).or(old.equals(none));
                (labels[vertex], is_same) = (new.row(), is_same.and(new.equals(old)));
            }
            if is_same.tops() == u16::MAX {
                return is_odd;
            }
            is_upward = !is_upward;
        }
    }

    #[inline(always)]
    fn refine(self, Layers { left, degrees, colours, .. }: &mut Layers) {
        let (simd, order) = (self.simd, self.order());
        let [a, b, c] = colours;
        let (mut old, mut new, mut spare) = (a, b, c);
        (old[order], new[order], spare[order]) = (Row::ZERO, Row::ZERO, Row::ZERO);
        for vertex in 0..order {
            old[vertex] = self.mixed(simd.lanes(degrees[vertex])).row();
        }
        for _ in 0..ROUNDS {
            for vertex in 0..order {
                let sum =
                    self.sum_near(vertex, old, simd.lanes(old[vertex]).times(simd.all(OWN_WEIGHT)));
                new[vertex] = self.mixed(sum).and(simd.lanes(left[vertex])).row();
            }
            (old, new, spare) = (new, spare, old);
        }
    }

    /// Returns where an odd number of the pieces are lone edges.
    #[inline(always)]
    fn sum_pieces(
        self,
        Layers { degrees, labels, colours, .. }: &Layers,
        all: &mut Vec<Pieces>,
    ) -> S::Lanes {
        let simd = self.simd;
        let (zero, none) = (simd.all(0), simd.all(NO_PIECE));
        let (mut root, mut is_odd) = (none, zero);
        for &label in &labels[..self.order()] {
            root = root.least(simd.lanes(label));
        }
        while root.equals(none).tops() != u16::MAX {
            let ([mut order, mut degree, mut unpaired], mut sums, mut next) =
                ([zero; 3], [zero; 3], none);
            for vertex in 0..self.order() {
                let label = simd.lanes(labels[vertex]);
                let is_member = label.equals(root);
                order = order.minus(is_member);
                degree = degree.plus(simd.lanes(degrees[vertex]).and(is_member));
                for (sum, colours) in sums.iter_mut().zip(colours) {
                    *sum = sum.plus(simd.lanes(colours[vertex]).and(is_member));
                }
                unpaired = unpaired.xor(simd.lanes(colours[ROUNDS % 3][vertex]).and(is_member));
                next = next.least(label.or(label.least(root).equals(label)));
            }
            let is_edge = order.equals(simd.all(2)).without(root.equals(none));
            all.push(Pieces {
                lanes: !is_edge.or(root.equals(none)).tops(),
                root: root.row(),
                order: order.row(),
                degrees: degree.row(),
                sums: [sums[0].row(), sums[1].row(), sums[2].row()],
                unpaired: unpaired.row(),
            });
            (root, is_odd) = (next, is_odd.xor(is_edge));
        }
        is_odd
    }

    #[inline(always)]
    fn sum_near(self, vertex: usize, layer: &Layer, mut sum: S::Lanes) -> S::Lanes {
        self.lists.for_each_near(
            vertex,
            #[inline(always)]
            |near| sum = sum.plus(self.simd.lanes(layer[near])),
        );
        sum
    }

    #[inline(always)]
    fn least_near(self, vertex: usize, layer: &Layer, mut least: S::Lanes) -> S::Lanes {
        self.lists.for_each_near(
            vertex,
            #[inline(always)]
            |near| least = least.least(self.simd.lanes(layer[near])),
        );
        least
    }

    /// All ones in the lanes whose bits are set.
    #[inline(always)]
    fn spread(self, set: u64) -> S::Lanes {
        let bits = self.simd.lanes(Row::from_array(std::array::from_fn(|lane| 1 << lane)));
        self.simd.all(set as u16).and(bits).equals(bits)
    }

    /// It keeps 0.
    #[inline(always)]
    fn mixed(self, colour: S::Lanes) -> S::Lanes {
        let spread = colour.times(self.simd.all(MIXER.0));
        spread.xor(spread.shifted_down(MIXER.1))
    }
}
