//! The nodes and the edges that have been read so far.

use rustc_hash::FxHashMap;

use crate::error::{Result, bad_input, refuse};
use crate::run::{Growth, Run, Stage};
use crate::text::show::quoted;

/// Bytes of memory, at the peak of reading or of solving, besides the text itself.
const PER_EDGE: usize = 12;
const PER_SCORE: usize = 24;
const PER_NODE: usize = 120;

/// The kind of graph that a game wants, and its words for the things in one.
#[derive(Clone, Copy)]
pub struct Kind {
    pub is_directed: bool,
    pub most_nodes: usize,
    pub node: &'static str,
    pub edge: &'static str,
}

pub const DIRECTED: Kind =
    Kind { is_directed: true, most_nodes: u32::MAX as usize, node: "position", edge: "move" };
pub const UNDIRECTED: Kind = Kind { is_directed: false, node: "vertex", edge: "edge", ..DIRECTED };

/// The end of a message about a file in no known format.
pub const FORMATS: &str = "gametab reads edges as a,b, adjacency lists, printed lists, DOT, DIMACS \
    and nauty's graph6, sparse6 and digraph6; networkx converts the rest, with write_adjlist";
pub const LITERAL: &str = "if it is meant so, give --literal";

pub struct EdgeList {
    pub names: Vec<Box<str>>,
    /// Places in `names`.
    pub pairs: Vec<[u32; 2]>,
    /// One for each pair, if any were asked for.
    pub scores: Vec<i64>,
}

pub struct Edges<'a> {
    pub kind: Kind,
    run: &'a Run,
    stage: Stage,
    /// The nodes are numbered as they first appear.
    nodes: FxHashMap<Box<str>, u32>,
    /// The line on which each node first appears.
    lines: Vec<u32>,
    pub pairs: Vec<[u32; 2]>,
    pub scores: Vec<i64>,
    /// The line and the node. It is reported last, since a misread format often has loops.
    first_loop: Option<(usize, u32)>,
    /// The memory that the text and the nodes take.
    bytes: usize,
    /// What to tell the user, if the graph is read in the end.
    pub notes: Vec<String>,
}

impl<'a> Edges<'a> {
    pub fn new(text: &str, kind: Kind, run: &'a Run) -> Result<Self> {
        let lines = text.bytes().filter(|&byte| byte == b'\n').count() + 1;
        run.reserve((text.len() + PER_EDGE * lines) as f64, "the graph")?;
        Ok(Edges {
            kind,
            run,
            stage: run.stage("lines", lines as u64).growing(Growth::Even),
            nodes: FxHashMap::default(),
            lines: Vec::new(),
            pairs: Vec::with_capacity(lines),
            scores: Vec::new(),
            first_loop: None,
            bytes: text.len(),
            notes: Vec::new(),
        })
    }

    /// Fails unless a format's edges have a direction just where the game's do.
    pub fn require_direction(&self, is_directed: bool) -> Result<()> {
        match (is_directed, self.kind.is_directed) {
            (false, true) => {
                bad_input!("its edges have no direction; a game is a digraph, with ->")
            }
            (true, false) => bad_input!("this is a digraph; Kayles is played on a graph, with --"),
            _ => Ok(()),
        }
    }

    /// Adds a node, unless it is there.
    pub fn node(&mut self, line: usize, name: &str) -> Result<u32> {
        if let Some(node) = self.find(name) {
            return Ok(node);
        } else if name.is_empty() {
            bad_input!("line {line}: a {} has no name", self.kind.node);
        }
        let node = self.lines.len() as u32;
        self.nodes.insert(name.into(), node);
        self.lines.push(line as u32);
        self.bytes += PER_NODE + name.len();
        self.account(line, self.lines.len()).map(|()| node)
    }

    /// Adds `count` nodes that are numbered from `first`.
    pub fn numbered_nodes(&mut self, line: usize, first: u64, count: u64) -> Result<()> {
        self.require_order(count)?;
        self.run.reserve(count as f64 * PER_NODE as f64, "the graph")?;
        (first..first + count).try_for_each(|number| self.node(line, &number.to_string()).map(drop))
    }

    pub fn add(&mut self, line: usize, from: u32, to: &str) -> Result<()> {
        self.node(line, to).and_then(|to| self.join(line, [from, to]))
    }

    pub fn join(&mut self, line: usize, pair: [u32; 2]) -> Result<()> {
        self.first_loop = self.first_loop.or((pair[0] == pair[1]).then_some((line, pair[0])));
        self.pairs.push(pair);
        self.account(line, self.pairs.len())
    }

    /// Now and then, shows progress and checks the budget.
    fn account(&self, line: usize, count: usize) -> Result<()> {
        if !count.is_multiple_of(4096) {
            return Ok(());
        }
        self.stage.set(line as u64);
        self.run.check()?;
        let bytes = self.bytes + PER_EDGE * self.pairs.len() + PER_SCORE * self.scores.len();
        self.run.reserve(bytes as f64, format_args!("the graph, by line {line},"))
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.nodes.get(name).copied()
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = (&str, usize)> + Clone {
        self.nodes.iter().map(|(name, &node)| (&**name, node as usize))
    }

    /// The line, the name and the result of the first node for which `find` returns `Some`.
    pub fn first<T: Ord>(&self, find: impl Fn(&str, usize) -> Option<T>) -> Option<(u32, &str, T)> {
        self.names()
            .filter_map(|(name, node)| Some((self.lines[node], name, find(name, node)?)))
            .min()
    }

    /// For each node, whether it is the source of one of `pairs`; and whether it is a target.
    pub fn ends(&self, pairs: &[[u32; 2]]) -> Vec<[bool; 2]> {
        let mut ends = vec![[false; 2]; self.lines.len()];
        pairs.iter().for_each(|pair| (0..2).for_each(|end| ends[pair[end] as usize][end] = true));
        ends
    }

    /// Gives the nodes new names. Those that get the same one become one node.
    pub fn rename(&mut self, new_name: impl Fn(&str) -> String) -> Result<()> {
        let (names, lines) = (self.take_names(), std::mem::take(&mut self.lines));
        let named =
            names.iter().zip(&lines).map(|(name, &line)| self.node(line as usize, &new_name(name)));
        let renumbered = named.collect::<Result<Vec<_>>>()?;
        self.first_loop = self.first_loop.map(|(line, node)| (line, renumbered[node as usize]));
        for old in std::mem::take(&mut self.pairs) {
            let line = lines[old[0].max(old[1]) as usize];
            self.join(line as usize, old.map(|node| renumbered[node as usize]))?;
        }
        Ok(())
    }

    fn take_names(&mut self) -> Vec<Box<str>> {
        let mut names = vec![Box::default(); self.nodes.len()];
        self.nodes.drain().for_each(|(name, node)| names[node as usize] = name);
        names
    }

    fn require_order(&self, order: u64) -> Result<()> {
        let most = self.kind.most_nodes;
        if order > most as u64 {
            refuse!("the graph has {order} nodes; the limit is {most}");
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<EdgeList> {
        let names = self.take_names();
        if let Some((line, node)) = self.first_loop.filter(|_| !self.kind.is_directed) {
            let name = quoted(&names[node as usize]);
            bad_input!("line {line}: there is a loop at {name}, and Kayles has none");
        }
        self.require_order(names.len() as u64)?;
        self.notes.iter().for_each(|note| self.run.note(note));
        Ok(EdgeList { names, pairs: self.pairs, scores: self.scores })
    }
}
