//! Graphs from files: graph6, DOT, or a list of edges or of neighbours.

use std::collections::BTreeMap;

use super::graph::{Graph, MOST_VERTICES};
use crate::error::{Error, Result, bad_input};
use crate::games::graph::{EdgeList, edge_list};
use crate::run::Run;
use crate::text::dot::Dot;
use crate::text::graph6;
use crate::text::show::quoted;

/// The graph in a file with this extension, and the names of its vertices.
pub fn one_graph(text: &str, extension: &str, run: &Run) -> Result<(Graph, Vec<String>)> {
    let is_one_word = |line: &str| !line.contains([' ', '\t', ',', ';']);
    let is_named_graph6 = ["g6", "graph6"].contains(&extension);
    let is_graph6 = is_named_graph6
        || extension != "adjlist"
            && Dot::start(text).is_none()
            && graph6::lines(text).next().is_some()
            && graph6::lines(text).all(|(_, line)| is_one_word(line));
    if !is_graph6 {
        return from_list(&edge_list(text, extension == "adjlist", run)?);
    }
    let explain = |error: Error| match error {
        Error::Input(cause) if !is_named_graph6 => {
            Error::Input(format!("{cause}; if these are edges, write each as a,b or a b"))
        }
        other => other,
    };
    let mut graphs =
        graph6::lines(text).map(|(number, line)| from_graph6(number, line).map_err(explain));
    match (graphs.next().transpose()?, graphs.next().transpose()?) {
        (Some(graph), None) => {
            let names = (0..graph.order()).map(|vertex| vertex.to_string()).collect();
            Ok((graph, names))
        }
        (None, _) => bad_input!("there is no graph in it"),
        _ => bad_input!("it holds more than one graph; --each solves them all"),
    }
}

pub fn from_graph6(number: usize, line: &str) -> Result<Graph> {
    let (order, edges) =
        graph6::read(line, MOST_VERTICES).map_err(|error| error.at(format!("line {number}")))?;
    Ok(Graph::new(order, edges))
}

/// The vertices are put in the order of their names, so that of the lines does not matter.
fn from_list(list: &EdgeList) -> Result<(Graph, Vec<String>)> {
    let key = |place: usize| (list.names[place].parse::<i64>().ok(), &*list.names[place]);
    let mut vertices = BTreeMap::new();
    for (place, line) in list.lines.iter().enumerate() {
        vertices.insert(key(place), 0);
        if vertices.len() > MOST_VERTICES {
            let name = quoted(&list.names[place]);
            let cause = format!("{name} is one vertex too many; the limit is {MOST_VERTICES}");
            return Err(Error::Refused(cause).at(format!("line {line}")));
        }
    }
    vertices.values_mut().enumerate().for_each(|(number, vertex)| *vertex = number);
    let edges = list.pairs.iter().map(|pair| pair.map(|end| vertices[&key(end as usize)]));
    let names = vertices.keys().map(|&(_, name)| name.to_owned()).collect();
    Ok((Graph::new(vertices.len(), edges), names))
}
