//! Graphs, in the formats that this field's tools write.

mod dimacs;
mod dot;
mod edges;
mod file;
mod first_line;
mod lists;
mod names;
pub mod nauty;
mod printed;
#[cfg(test)]
mod tests;

use dot::Dot;
pub use edges::{DIRECTED, EdgeList, Kind, UNDIRECTED};
use edges::{Edges, FORMATS};
pub use file::GraphFile;

use super::printed::Printed;
use crate::error::{Result, bad_input};
use crate::run::Run;

/// Formats that are not read, by how their first line starts.
const FOREIGN: [(&[&str], &str); 6] = [
    (&["<?xml", "<graphml", "<gexf"], "XML, such as GraphML or GEXF"),
    (&["graph [", "creator \""], "GML"),
    (&["*vertices", "*network"], "Pajek's format"),
    (&["graph 1, order"], "the output of nauty's showg, whose input would do"),
    (&["%%matrixmarket"], "a Matrix Market file"),
    (&["+-- ", "╙── ", "╟── "], "a drawing of a tree"),
];

pub fn read(file: &GraphFile, kind: Kind, run: &Run) -> Result<EdgeList> {
    let (text, mut edges) = (&*file.text, Edges::new(&file.text, kind, run)?);
    let first = text.trim_start().chars().take(20).collect::<String>().to_lowercase();
    if let Some((_, format)) =
        FOREIGN.iter().find(|(signs, _)| signs.iter().any(|s| first.starts_with(s)))
    {
        bad_input!("this is {format}; {FORMATS}");
    }
    // Only a format that declares its nodes shows a graph with no edge to be one.
    let is_list = file.has_counts || file.extension == "adjlist";
    let mut may_be_empty = !kind.is_directed;
    if let Some(dot) = Dot::start(text, file.is_literal) {
        dot.read(&mut edges)?;
    } else if let Some(problem) = dimacs::problem(text) {
        dimacs::read(text, problem, &mut edges)?;
    } else if !is_list && nauty::is_used(text, &file.extension) {
        nauty::read_only_graph(text, &mut edges)?;
    } else {
        let items = Printed::start(text).filter(|_| !is_list);
        match items {
            Some(items) => printed::read(items, file.is_literal, &mut edges)?,
            None => lists::read(file, &mut edges)?,
        }
        may_be_empty &= (is_list || items.is_some()) && edges.names().len() > 0;
        if !file.is_literal {
            names::settle(&mut edges)?;
        }
    }
    if edges.pairs.is_empty() && !may_be_empty {
        bad_input!("there are no {}s in it; {FORMATS}", kind.edge);
    } else if file.score.is_some() && edges.scores.is_empty() {
        bad_input!("--score names a column, so list the moves under a header, as from,to,score");
    }
    edges.finish()
}
