//! One position of a graph: its value, its winning moves, and play from it.

use super::{Graph, Node, values};
use crate::error::{Result, bad_input};
use crate::games::play::{Advice, Move, Playable};
use crate::nimber::Outcome;
use crate::run::Run;
use crate::text::show::{printable, quoted, wrapped};

/// Further options of a position are not listed in play.
const MOST_SHOWN: usize = 200;

/// A graph with the values of all its positions.
pub struct Solved {
    pub graph: Graph,
    values: Vec<u32>,
}

impl Solved {
    pub fn new(graph: Graph, run: &Run) -> Result<Self> {
        Ok(Solved { values: values::solve(&graph, run)?, graph })
    }

    pub fn position(&self, name: &str) -> Result<Node> {
        match self.graph.find(name.trim()) {
            Some(node) => Ok(node),
            None => bad_input!("the graph has no position {}", quoted(name.trim())),
        }
    }

    /// The first position to which no move leads. A graph without a cycle has one.
    pub fn start(&self) -> Node {
        let mut is_reached = vec![false; self.values.len()];
        self.graph.options.iter().for_each(|&to| is_reached[to as usize] = true);
        is_reached.iter().take_while(|&&reached| reached).count() as Node
    }

    pub fn grundy(&self, node: Node) -> u64 {
        self.values[node as usize].into()
    }

    pub fn winning_moves(&self, from: Node) -> impl Iterator<Item = Move<Node>> {
        self.graph.options(from).iter().filter(|&&to| self.grundy(to) == 0).map(|&to| self.go(to))
    }

    fn go(&self, to: Node) -> Move<Node> {
        Move { words: format!("move to {}", self.graph.name(to)), to }
    }
}

impl Playable for Solved {
    type Position = Node;

    fn instructions(&self) -> String {
        "Type the position to move to. A player who cannot move loses.".to_owned()
    }

    fn draw(&self, &node: &Node) -> String {
        let name = |&node: &Node| printable(self.graph.name(node));
        let options = self.graph.options(node);
        if options.is_empty() {
            return format!("From {} there is no move.\n", name(&node));
        }
        let shown = options.iter().take(MOST_SHOWN).map(|option| format!("[{}]", name(option)));
        let more = options.get(MOST_SHOWN).map(|_| "…".to_owned());
        format!("From {} the moves lead to:\n{}", name(&node), wrapped(shown.chain(more)))
    }

    fn ending(&self, &node: &Node) -> Option<Outcome> {
        self.graph.options(node).is_empty().then_some(Outcome::P)
    }

    fn read_move(&self, &from: &Node, typed: &str) -> Result<Move<Node>> {
        let bare = typed.trim_start_matches("move to ").trim_matches(['[', ']']);
        let mut named = [typed, bare].into_iter().filter_map(|name| self.graph.find(name));
        match named.find(|to| self.graph.options(from).contains(to)) {
            Some(to) => Ok(self.go(to)),
            None => bad_input!("no move leads from here to {}", quoted(typed)),
        }
    }

    fn advise(&mut self, &from: &Node) -> Result<Advice<Node>> {
        let any = || self.go(self.graph.options(from)[0]);
        let choice = self.winning_moves(from).next().unwrap_or_else(any);
        Ok(Advice { choice, outcome: Some(Outcome::of_grundy(self.grundy(from))) })
    }
}
