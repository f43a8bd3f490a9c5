//! A graph as people save it: a list of moves, a list of each position's options, or DOT. The
//! undirected graphs of Kayles are read in the same way, and in their own terms.

mod lists;
mod moves;
#[cfg(test)]
mod tests;

pub use moves::EdgeList;
use moves::{DIRECTED, Moves, Terms, UNDIRECTED};

use super::rules::Graph;
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::text::dot::Dot;
use crate::text::printed;

/// Small enough that a `Node` can number every position.
const LARGEST_FILE: u64 = 4 << 30;

impl Graph {
    /// The most text that [`Graph::parse`] may be given.
    pub fn longest_text(run: &Run) -> u64 {
        LARGEST_FILE.min(run.memory / 4 * 3)
    }

    /// The text shows its own format, unless it `is_adjacency_list` with no line for some position.
    pub fn parse(text: &str, is_adjacency_list: bool, run: &Run) -> Result<Graph> {
        read(text, is_adjacency_list, &DIRECTED, run)?.into_graph()
    }
}

/// The same, for a graph whose edges have no direction.
pub fn edge_list(text: &str, is_adjacency_list: bool, run: &Run) -> Result<EdgeList> {
    read(text, is_adjacency_list, &UNDIRECTED, run)?.into_list()
}

fn read<'a>(
    text: &str,
    is_adjacency_list: bool,
    terms: &'a Terms,
    run: &'a Run,
) -> Result<Moves<'a>> {
    match Dot::start(text) {
        Some(dot) => from_dot(dot, Moves::new(text, terms, run)?),
        None => lists::read(&printed::as_csv(text), is_adjacency_list, terms, run),
    }
}

fn from_dot<'a>(mut dot: Dot, mut moves: Moves<'a>) -> Result<Moves<'a>> {
    match (dot.is_directed, moves.terms.is_directed) {
        (false, true) => {
            bad_input!("the edges of this graph have no direction; a game is a digraph, with ->")
        }
        (true, false) => bad_input!("this is a digraph; Kayles is played on a graph, with --"),
        _ => {}
    }
    dot.read(&mut |line, from, to| moves.add(line, from, to))?;
    if let Some((line, name)) = dot.telling_attribute {
        moves.notes.push(format!("Attributes are left out, such as the {name} on line {line}."));
    }
    Ok(moves)
}
