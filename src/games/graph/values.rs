//! The values of a graph's positions, and a judge for tokens on them.

use super::rules::Graph;
use crate::engine::fold::{self, Fold, Listing, Met, Node, Numbered, Options, Solution, Visit};
use crate::engine::misere::MisereSearch;
use crate::engine::{Convention, Identity, Judge, judge_by_values};
use crate::error::Result;
use crate::run::Run;
use crate::text::show::quoted;

/// A judge for any number of tokens. A graph with a cycle is refused.
pub fn judge<'a>(
    graph: &'a Graph,
    convention: Convention,
    run: &'a Run,
) -> Result<Box<dyn Judge<Node> + 'a>> {
    let values = graph.solve(Fold::of(Convention::Normal), run)?.values;
    if convention.is_misere() {
        return Ok(Box::new(MisereSearch::new(graph, Identity, run)));
    }
    Ok(Box::new(judge_by_values(graph, convention, move |&node| values[node as usize])))
}

impl Graph {
    /// Solves one token on each position.
    pub(super) fn solve(mut self: &Graph, fold: Fold, run: &Run) -> Result<Solution> {
        let roots = self.nodes().end;
        fold::solve(&mut self, roots, fold, run)
    }

    /// The positions that play meets.
    pub fn met<'a>(&'a self, run: &'a Run) -> Met<'a, Node> {
        let list = |&node: &Node, visit: &mut Visit<Node>| {
            self.gains(node).try_for_each(|(to, gain)| visit(Some(&to), gain))?;
            Ok(Listing::Position)
        };
        Met::new(list, move |&node| Numbered::name(&self, node), run)
    }
}

impl Numbered for &Graph {
    fn list(&mut self, node: Node, options: &mut Options) -> Result<Listing> {
        options.extend(self.gains(node));
        Ok(Listing::Position)
    }

    fn count(&self) -> usize {
        self.nodes().len()
    }

    /// As [`quoted`] escapes and shortens it, without the quotes.
    fn name(&self, node: Node) -> String {
        let quoted = quoted(Graph::name(self, node));
        quoted[1..quoted.len() - 1].to_owned()
    }
}
