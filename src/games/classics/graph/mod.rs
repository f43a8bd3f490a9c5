//! Any finite impartial game, given by its moves. A player with no move loses.

mod position;
mod read;
mod values;

use std::fmt::Display;

pub use position::Solved;
use serde_json::json;
use sha2::Digest;

use crate::error::Result;
use crate::nimber::mex;
use crate::run::Run;
use crate::table::{Cell, Certificate, Column, Header, Key, Kind, Table, Writer};
use crate::text::show::{counted, grouped, quoted};

/// The table of a graph with no more moves than this keeps them, for `verify`.
const MOST_KEPT_MOVES: usize = 10_000;

/// A position's number. Positions are numbered in the order of the table's rows.
pub type Node = u32;

#[derive(Debug, PartialEq)]
pub struct Graph {
    /// Ascending: by value if all are numerals, and else by their bytes.
    names: Vec<Box<str>>,
    has_numerals: bool,
    /// Where each position's options start in `options`, and then where the last ones end.
    starts: Vec<usize>,
    /// Each position's are ascending and distinct.
    options: Vec<Node>,
}

impl Graph {
    /// `moves` are pairs of indices into `names`. The order and repeats of either do not matter.
    fn new(names: Vec<Box<str>>, mut moves: Vec<[Node; 2]>) -> Self {
        let has_numerals = names.iter().all(|name| numeral(name).is_some());
        let mut named: Vec<(Box<str>, usize)> = names.into_iter().zip(0..).collect();
        named.sort_unstable_by(|a, b| {
            sort_key(&a.0, has_numerals).cmp(&sort_key(&b.0, has_numerals))
        });
        let mut renumbered = vec![0; named.len()];
        for (namesakes, new) in named.chunk_by(|a, b| a.0 == b.0).zip(0..) {
            namesakes.iter().for_each(|&(_, old)| renumbered[old] = new);
        }
        named.dedup_by(|a, b| a.0 == b.0);
        // A counting sort by `from`. Each start counts down from the end of its options.
        let (mut starts, mut options) = (vec![0; named.len() + 1], vec![0; moves.len()]);
        for pair in &mut moves {
            *pair = pair.map(|node| renumbered[node as usize]);
            starts[pair[0] as usize] += 1;
        }
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        for [from, to] in moves {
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
        Graph { names, has_numerals, starts, options }
    }

    pub fn size(&self) -> impl Display {
        let (positions, moves) = (self.names.len() as u64, self.options.len() as u64);
        format!("{} and {}", counted(positions, "position"), counted(moves, "move"))
    }

    pub fn name(&self, node: Node) -> &str {
        &self.names[node as usize]
    }

    /// The name and the header of its table. Both hold its digest, so a changed graph gets a new
    /// table, and the same graph in another order or dialect does not.
    pub fn identity(&self) -> (String, Header) {
        let digest = super::digest(|hasher| {
            for node in self.nodes() {
                let (name, options) = (self.name(node), self.options(node));
                hasher.update((name.len() as u64).to_le_bytes());
                hasher.update(name);
                hasher.update((options.len() as u64).to_le_bytes());
                options.iter().for_each(|option| hasher.update(option.to_le_bytes()));
            }
        });
        let name = format!("graph-{}", &digest[..super::SHORT_DIGEST]);
        (name, header(&digest, self.options.len() as u64, self.has_numerals))
    }

    pub fn tabulate(&self, writer: &mut Writer, run: &Run) -> Result<()> {
        let values = values::solve(self, run)?;
        if self.options.len() <= MOST_KEPT_MOVES {
            let options: Vec<_> = self.nodes().map(|node| self.options(node)).collect();
            let evidence = [("options".to_owned(), json!(options))].into_iter().collect();
            writer.certify(Certificate { period: None, evidence })?;
        }
        self.names.iter().zip(values).try_for_each(|(name, value)| {
            let number = numeral(name).filter(|_| self.has_numerals);
            let code = number.unwrap_or_else(|| writer.text(name));
            writer.push(&[code, value.into()])
        })
    }

    fn nodes(&self) -> std::ops::Range<Node> {
        0..self.names.len() as Node
    }

    fn options(&self, node: Node) -> &[Node] {
        &self.options[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    fn find(&self, name: &str) -> Option<Node> {
        let wanted = sort_key(name, self.has_numerals);
        let place =
            self.names.binary_search_by(|other| sort_key(other, self.has_numerals).cmp(&wanted));
        place.ok().map(|place| place as Node)
    }
}

/// The number that `name` is, if it is spelled just as that number prints.
fn numeral(name: &str) -> Option<u64> {
    name.parse().ok().filter(|_| name == "0" || !name.starts_with(['0', '+']))
}

fn sort_key(name: &str, is_numeral: bool) -> (usize, &str) {
    (if is_numeral { name.len() } else { 0 }, name)
}

fn header(digest: &str, moves: u64, has_numerals: bool) -> Header {
    let position =
        Column::stored("position", if has_numerals { Kind::Integer } else { Kind::Text });
    let columns = vec![position, Column::integer("grundy"), Column::outcome()];
    let parameters = json!({"moves": moves, "sha256": digest});
    Header::new("graph", parameters, Key::Sorted { columns: 1 }, columns)
}

pub fn verify(table: &Table, deep: bool, run: &Run) -> Result<Vec<String>> {
    let found = table.header();
    let digest = found.parameters.get("sha256").and_then(|hex| hex.as_str()).unwrap_or("");
    let moves = found.parameters.get("moves").and_then(|moves| moves.as_u64()).unwrap_or(0);
    if !header(digest, moves, found.columns[0].kind == Kind::Integer).same_table(found) {
        return Err(table.damaged("its header is not that of a graph's table"));
    }
    let mut last = Cell::Null;
    table.for_each_row(0..table.rows(), |codes| {
        run.check()?;
        let name = table.cell(0, codes[0])?;
        let ascends = std::mem::replace(&mut last, name) < last;
        if ascends { Ok(()) } else { Err(table.damaged("its positions are out of order")) }
    })?;
    if moves <= MOST_KEPT_MOVES as u64 {
        return verify_by_kept_moves(table);
    }
    let excuse = format!(
        "No value was recomputed: a table keeps up to {} moves, and this graph has more.",
        grouped(MOST_KEPT_MOVES as u64)
    );
    Ok(Vec::from_iter(deep.then_some(excuse)))
}

fn verify_by_kept_moves(table: &Table) -> Result<Vec<String>> {
    let kept = table.header().certificate.evidence.get("options").cloned().unwrap_or_default();
    let options = (serde_json::from_value::<Vec<Vec<Node>>>(kept).ok())
        .filter(|options| options.len() as u64 == table.rows())
        .filter(|options| options.iter().flatten().all(|&to| u64::from(to) < table.rows()))
        .ok_or_else(|| table.damaged("its moves do not fit its rows"))?;
    let (mut names, mut values) = (Vec::new(), Vec::new());
    table.for_each_row(0..table.rows(), |codes| {
        names.push(table.cell(0, codes[0])?.to_string().into());
        values.push(codes[1]);
        Ok(())
    })?;
    let moves =
        options.iter().zip(0..).flat_map(|(own, from)| own.iter().map(move |&to| [from, to]));
    let graph = Graph::new(names, moves.collect());
    if !graph.identity().1.same_table(table.header()) {
        return Err(table.damaged("its moves do not have its digest"));
    }
    for (node, &found) in graph.nodes().zip(&values) {
        let right = mex(graph.options(node).iter().map(|&to| values[to as usize]));
        if right != found {
            let name = quoted(graph.name(node));
            return Err(table.damaged(format!("G({name}) should be {right}, but it has {found}")));
        }
    }
    Ok(vec!["Every value is the mex of its options, by the moves that the table keeps.".into()])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn graph(text: &str) -> Graph {
        Graph::parse(text, &Run::default()).unwrap()
    }

    #[test]
    fn the_digest_follows_the_game_and_not_its_spelling() {
        let name = |text| graph(text).identity().0;
        assert_eq!(name("a,b\nb,c\na,c"), name("to;from\nc;a\nc;b\nb;a\nb;a"));
        for other in ["a,b\nb,c", "a,b\nc,b\na,c", "a,b\nb,d\na,d"] {
            assert_ne!(name("a,b\nb,c\na,c"), name(other));
        }
    }

    #[test]
    fn a_forged_value_is_found() {
        let (game, run) = (graph("2,1\n1,0\n2,0"), Run::default());
        let mut writer = Writer::create(None, game.identity().1).unwrap();
        game.tabulate(&mut writer, &run).unwrap();
        let mut forger = Writer::create(None, writer.finish().unwrap().header().clone()).unwrap();
        [[0, 0], [1, 1], [2, 3]].iter().for_each(|row| forger.push(row).unwrap());
        let fault = verify(&forger.finish().unwrap(), false, &run).unwrap_err();
        assert!(fault.to_string().contains("G('2') should be 2"), "{fault}");
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn values_are_those_of_the_definition(
            pairs in prop::collection::vec((0..30_usize, 1..12_usize), 1..200),
            prefix in "p?",
        ) {
            let line = |&(to, gap): &(usize, usize)| format!("{prefix}{},{prefix}{to}\n", to + gap);
            let game = graph(&pairs.iter().map(line).collect::<String>());
            let (fast, mut plain) = (values::solve(&game, &Run::default()).unwrap(), Vec::new());
            for from in 0..42 {
                let options = pairs.iter().filter(|(to, gap)| to + gap == from);
                plain.push(mex(options.map(|&(to, _)| plain[to])));
                if let Some(node) = game.find(&format!("{prefix}{from}")) {
                    prop_assert_eq!(u64::from(fast[node as usize]), plain[from]);
                } else {
                    prop_assert!(pairs.iter().all(|&(to, gap)| to != from && to + gap != from));
                }
            }
            let mut writer = Writer::create(None, game.identity().1).unwrap();
            game.tabulate(&mut writer, &Run::default()).unwrap();
            verify(&writer.finish().unwrap(), true, &Run::default()).unwrap();
        }
    }
}
