//! A graph: its positions' names, and its moves.

use std::fmt::Display;
use std::ops::ControlFlow;

use sha2::Digest;

use crate::engine::Ruleset;
use crate::engine::fold::Node;
use crate::error::Result;
use crate::input::graph::{self, DIRECTED, EdgeList, GraphFile};
use crate::run::Run;
use crate::store::digest::sha256;
use crate::text::show::counted;

/// Its positions are numbered in the order of the table's rows.
#[derive(Debug, PartialEq)]
pub struct Graph {
    /// Ascending: by value if all are numerals, and else by their bytes.
    names: Vec<Box<str>>,
    pub(super) has_numerals: bool,
    /// Where each position's options start in `options`, and then where the last ones end.
    starts: Vec<usize>,
    /// Each position's are ascending and distinct.
    options: Vec<Node>,
    /// What the mover gains by each of `options`, if the game has scores.
    pub(super) scores: Vec<i64>,
}

impl Graph {
    /// The most text that a file may have. A `Node` can number every position in 4 GiB.
    pub fn longest_text(run: &Run) -> u64 {
        (run.memory / 2).min(4 << 30)
    }

    pub fn of_file(file: &GraphFile, run: &Run) -> Result<Graph> {
        graph::read(file, DIRECTED, run).map(Graph::new)
    }

    /// The order of the moves does not matter. Of a repeated one, the mover takes the best score.
    pub(super) fn new(EdgeList { names, pairs: mut moves, scores }: EdgeList) -> Self {
        let has_numerals = names.iter().all(|name| numeral(name).is_some());
        let mut named: Vec<(Box<str>, usize)> = names.into_iter().zip(0..).collect();
        named.sort_unstable_by(|a, b| {
            sort_key(&a.0, has_numerals).cmp(&sort_key(&b.0, has_numerals))
        });
        let mut renumbered = vec![0; named.len()];
        named.iter().zip(0..).for_each(|(&(_, old), new)| renumbered[old] = new);
        // A counting sort by `from`. Each start counts down from the end of its options.
        let (mut starts, mut options) = (vec![0; named.len() + 1], vec![0; moves.len()]);
        for pair in &mut moves {
            *pair = pair.map(|node| renumbered[node as usize]);
            starts[pair[0] as usize] += 1;
        }
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        for &[from, to] in &moves {
            starts[from as usize] -= 1;
            options[starts[from as usize]] = to;
        }
        let mut kept = 0;
        for node in 0..named.len() {
            let own = std::mem::replace(&mut starts[node], kept)..starts[node + 1];
            options[own.clone()].sort_unstable();
            for place in own {
                if kept == starts[node] || options[kept - 1] != options[place] {
                    options[kept] = options[place];
                    kept += 1;
                }
            }
        }
        starts[named.len()] = kept;
        options.truncate(kept);
        let names = named.into_iter().map(|(name, _)| name).collect();
        let mut best = vec![i64::MIN; kept.min(scores.len())];
        for ([from, to], score) in moves.into_iter().zip(scores) {
            let own = starts[from as usize]..starts[from as usize + 1];
            let place = own.start + options[own].partition_point(|&other| other < to);
            best[place] = best[place].max(score);
        }
        Graph { names, has_numerals, starts, options, scores: best }
    }

    pub fn size(&self) -> impl Display {
        let (positions, moves) = (self.names.len() as u64, self.options.len() as u64);
        format!("{} and {}", counted(positions, "position"), counted(moves, "move"))
    }

    pub fn name(&self, node: Node) -> &str {
        &self.names[node as usize]
    }

    pub fn move_count(&self) -> usize {
        self.options.len()
    }

    /// The same graph, in another order or dialect, has the same digest.
    pub(super) fn digest(&self) -> String {
        sha256(|hasher| {
            for node in self.nodes() {
                let (name, options) = (self.name(node), self.targets(node));
                hasher.update((name.len() as u64).to_le_bytes());
                hasher.update(name);
                hasher.update((options.len() as u64).to_le_bytes());
                options.iter().for_each(|option| hasher.update(option.to_le_bytes()));
            }
            self.scores.iter().for_each(|score| hasher.update(score.to_le_bytes()));
        })
    }

    pub(super) fn nodes(&self) -> std::ops::Range<Node> {
        0..self.names.len() as Node
    }

    pub(super) fn targets(&self, node: Node) -> &[Node] {
        &self.options[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    /// Each option, with what the mover gains by it.
    pub(super) fn gains(&self, node: Node) -> impl Iterator<Item = (Node, i64)> {
        let places = self.starts[node as usize]..self.starts[node as usize + 1];
        places.map(|place| (self.options[place], self.scores.get(place).copied().unwrap_or(0)))
    }

    pub(super) fn find(&self, name: &str) -> Option<Node> {
        let wanted = sort_key(name, self.has_numerals);
        let place =
            self.names.binary_search_by(|other| sort_key(other, self.has_numerals).cmp(&wanted));
        place.ok().map(|place| place as Node)
    }
}

/// The number that `name` is, if it is spelled just as that number prints.
pub(super) fn numeral(name: &str) -> Option<u64> {
    name.parse().ok().filter(|_| name == "0" || !name.starts_with(['0', '+']))
}

fn sort_key(name: &str, is_numeral: bool) -> (usize, &str) {
    (if is_numeral { name.len() } else { 0 }, name)
}

impl Ruleset for Graph {
    type Part = Node;

    fn options(
        &self,
        &node: &Node,
        visit: impl FnMut(&[Node]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.targets(node).chunks(1).try_for_each(visit)
    }
}
