//! A graph as people save it: a list of moves, a list of each position's options, or DOT.

mod lists;
mod moves;
#[cfg(test)]
mod tests;

use moves::Moves;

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
        let moves = match Dot::start(text) {
            Some(dot) => from_dot(dot, Moves::new(text, run)?)?,
            None => lists::read(&printed::as_csv(text), is_adjacency_list, run)?,
        };
        moves.into_graph()
    }
}

fn from_dot<'a>(mut dot: Dot, mut moves: Moves<'a>) -> Result<Moves<'a>> {
    if !dot.is_directed {
        bad_input!("the edges of this graph have no direction; a game is a digraph, with ->");
    }
    dot.read(&mut |line, from, to| moves.add(line, from, to))?;
    if let Some((line, name)) = dot.telling_attribute {
        moves.notes.push(format!("Attributes are left out, such as the {name} on line {line}."));
    }
    Ok(moves)
}
