//! Graphs from files.

use super::graph::{Graph, MOST_VERTICES};
use crate::error::Result;
use crate::input::graph::{self, EdgeList, GraphFile, Kind, UNDIRECTED, nauty};
use crate::run::Run;

/// The graph in a file, and the names of its vertices. Those are put in order, so that the order of
/// the lines does not matter.
pub fn one_graph(file: &GraphFile, run: &Run) -> Result<(Graph, Vec<String>)> {
    let EdgeList { names, pairs, .. } =
        graph::read(file, Kind { most_nodes: MOST_VERTICES, ..UNDIRECTED }, run)?;
    let mut sorted: Vec<String> = names.iter().map(|name| name.to_string()).collect();
    sorted.sort_by_cached_key(|name| (name.parse::<i64>().ok(), name.clone()));
    let place = |name: &str| sorted.iter().take_while(|other| *other != name).count();
    let vertices: Vec<usize> = names.iter().map(|name| place(name)).collect();
    let edges = pairs.iter().map(|pair| pair.map(|end| vertices[end as usize]));
    Ok((Graph::new(sorted.len(), edges), sorted))
}

/// The graph on a line of graph6 or sparse6.
pub fn from_nauty(number: usize, line: &str) -> Result<Graph> {
    let read = nauty::simple_graph(line, MOST_VERTICES);
    read.map(|(order, edges)| Graph::new(order, edges))
        .map_err(|error| error.at(format!("line {number}")))
}
