//! The games as the nimber search has them: on the forms of connected graphs.

use std::ops::ControlFlow;

use super::dense;
use super::form::{Form, colours};
use super::graph::{Graph, WIDE, Wide};
use super::rules::{Choice, Kayles};
use super::vertices::Vertices;
use crate::engine::Ruleset;
use crate::run::{Kernel, Run};

#[derive(Clone, Copy)]
pub struct Forms {
    pub rules: Kayles,
    /// Whether to use mirror strategies, to reduce graphs, and to search dense ones by
    /// themselves. A full mex does none of these.
    pub is_clever: bool,
    pub kernel: Kernel,
}

impl Forms {
    pub fn new(rules: Kayles, run: &Run) -> Self {
        Forms { rules, is_clever: true, kernel: run.kernel }
    }

    /// The parts of the subgraph on `left`.
    pub fn parts(&self, graph: &Graph, left: Wide) -> Vec<Form> {
        graph.components(left).map(|piece| self.of_component(graph, piece)).collect()
    }

    pub fn of_component(&self, graph: &Graph, piece: Wide) -> Form {
        if graph.is_small() {
            return self.form::<1, 64>(graph, Vertices([piece.0[0]]));
        }
        self.kernel.vectorise(
            #[inline(always)]
            || self.form::<WIDE, { 64 * WIDE }>(graph, piece),
        )
    }

    /// The piece that has the vertex `root`, of those that a move leaves.
    #[inline(never)]
    pub fn piece(&self, graph: &Graph, choice: Choice, root: u8) -> Form {
        if !graph.is_small() {
            let left = !self.rules.removed(graph, choice);
            return self.of_component(graph, graph.component(root.into(), left));
        }
        self.kernel.vectorise(
            #[inline(always)]
            || {
                let left = !self.rules.removed(graph, choice);
                self.form::<1, 64>(graph, graph.component(root.into(), left))
            },
        )
    }

    #[inline(always)]
    fn form<const W: usize, const N: usize>(&self, graph: &Graph, piece: Vertices<W>) -> Form {
        let piece = if self.is_clever { self.rules.reduced(graph, piece) } else { piece };
        let colours = colours::<W, N>(graph, piece);
        Form::of::<W, N>(graph, piece, |vertex| colours[vertex % N])
    }

    /// Whether a graph is left to the [`dense`] search, given the sum of its degrees.
    #[inline(always)]
    pub fn is_dense(&self, order: usize, degrees: usize) -> bool {
        self.is_clever && self.rules == Kayles::Node && dense::suits(order, degrees)
    }

    /// About how many nodes it takes to solve a graph, given the sum of its degrees.
    #[inline(always)]
    pub fn effort_of(&self, order: usize, degrees: usize) -> f32 {
        let (order, size) = (order as f32, degrees as f32 / 2.0);
        power_of_two(match self.rules {
            Kayles::Node => 0.15 * (order + size.min(2.0 * order)),
            Kayles::Arc => 0.25 * (order + size.min(3.0 * order)),
        })
    }
}

/// Nearly so, by way of the exponent of a float.
#[inline(always)]
pub fn power_of_two(exponent: f32) -> f32 {
    f32::from_bits(((exponent.clamp(0.0, 100.0) + 127.0) * (1 << 23) as f32) as u32)
}

impl Ruleset for Forms {
    type Part = Form;

    fn options(
        &self,
        form: &Form,
        mut visit: impl FnMut(&[Form]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut graph = Graph::default();
        graph.refill(|edges| form.list_edges(edges));
        let after = |choice| graph.vertices() & !self.rules.removed(&graph, choice);
        let mut choices = self.rules.choices(&graph, graph.vertices()).into_iter();
        choices.try_for_each(|choice| visit(&self.parts(&graph, after(choice))))
    }

    fn effort(&self, form: &Form) -> f32 {
        self.effort_of(form.order.into(), 2 * form.size())
    }
}
