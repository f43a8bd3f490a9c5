//! The table `position,grundy,outcome`, and those of the other folds.

use serde_json::json;

use super::rules::{Graph, numeral};
use crate::analysis::Columns;
use crate::engine::fold::{Fold, Node};
use crate::error::Result;
use crate::games::entry::Entry;
use crate::input::graph::EdgeList;
use crate::job::{Job, Tabulation, Verifier};
use crate::run::Run;
use crate::store::{Store, digest};
use crate::table::{Cell, Certificate, Column, Header, Key, Kind, Table};
use crate::text::show::{grouped, quoted};

/// The table of a graph with no more moves than this keeps them, for `verify`.
const MOST_KEPT_MOVES: usize = 10_000;

const GAME: &str = "graph";
pub const ENTRY: Entry = Entry::new(GAME, recognise, COLUMNS);
const COLUMNS: Columns = Columns { keys: &[&["position"]], names: &["position"], ..Columns::NONE };

/// The stored table of a graph, and its name. That holds the digest, so a changed graph gets a new table.
pub fn table(graph: &Graph, fold: Fold, store: &Store) -> Result<(Table, String)> {
    let of = GraphTable::of(graph, fold);
    let name = format!(
        "graph-{}{}{}",
        digest::shortened(&of.sha256),
        fold.convention.mark("-misere"),
        fold.suffix()
    );
    Job::new(name, of.header(), store).fill(|rows| {
        let (solution, mut codes) = (graph.solve(fold, &store.run)?, Vec::new());
        if of.keeps_moves() {
            let options: Vec<_> = graph.nodes().map(|node| graph.targets(node)).collect();
            let evidence = [json!(options), json!(graph.scores)];
            rows.certify(Certificate::new(None, of.kept().iter().copied().zip(evidence)))?;
        }
        graph.nodes().try_for_each(|node| {
            let number = numeral(graph.name(node)).filter(|_| graph.has_numerals);
            codes.clear();
            codes.push(number.unwrap_or_else(|| rows.text(graph.name(node))));
            fold.push_codes(solution.answer(node).unwrap_or_default(), &mut codes);
            rows.push(&codes)
        })
    })
}

/// What a header says of its graph.
#[derive(PartialEq)]
struct GraphTable {
    sha256: String,
    moves: u64,
    has_numerals: bool,
    fold: Fold,
}

fn recognise(header: &Header) -> Option<Box<dyn Tabulation>> {
    Some(Box::new(GraphTable {
        sha256: header.text("sha256")?.to_owned(),
        moves: header.number("moves")?,
        has_numerals: header.columns[0].kind == Kind::Integer,
        fold: Fold { bound: None, ..header.fold() },
    }))
}

impl Tabulation for GraphTable {
    fn header(&self) -> Header {
        let names = if self.has_numerals { Kind::Integer } else { Kind::Text };
        let columns = vec![Column::stored("position", names)];
        let parameters = json!({"moves": self.moves, "sha256": self.sha256});
        let header = Header::new(GAME, parameters, Key::Sorted { columns: 1 }, columns);
        header.under(self.fold.convention).folded(self.fold).checking(self.kept())
    }

    fn check(&self, table: &Table, run: &Run) -> Result<Vec<String>> {
        let mut last = Cell::Null;
        table.for_each_row(0..table.rows(), |codes| {
            run.check()?;
            let name = table.cell(0, codes[0])?;
            let ascends = std::mem::replace(&mut last, name) < last;
            table.require(ascends, "its positions are out of order")
        })?;
        if self.keeps_moves() { self.verify_by_kept_moves(table, run) } else { Ok(Vec::new()) }
    }

    fn recompute(&self, _: &Table, _: &Run) -> Result<Vec<String>> {
        let excuse = format!(
            "No value was recomputed: a table keeps up to {} moves, and this graph has more.",
            grouped(MOST_KEPT_MOVES as u64)
        );
        Ok(Vec::from_iter((!self.keeps_moves()).then_some(excuse)))
    }
}

impl GraphTable {
    fn of(graph: &Graph, fold: Fold) -> Self {
        let (moves, has_numerals) = (graph.move_count() as u64, graph.has_numerals);
        GraphTable { sha256: graph.digest(), moves, has_numerals, fold }
    }

    fn keeps_moves(&self) -> bool {
        self.moves <= MOST_KEPT_MOVES as u64
    }

    /// The entries of the certificate.
    fn kept(&self) -> &'static [&'static str] {
        match (self.keeps_moves(), self.fold.has_scores) {
            (false, _) => &[],
            (true, false) => &["options"],
            (true, true) => &["options", "scores"],
        }
    }

    fn verify_by_kept_moves(&self, table: &Table, run: &Run) -> Result<Vec<String>> {
        let kept = |name| table.header().certificate.evidence.get(name).cloned();
        let scores = serde_json::from_value(kept("scores").unwrap_or_default()).unwrap_or_default();
        let options = serde_json::from_value::<Vec<Vec<Node>>>(kept("options").unwrap_or_default());
        let options = (options.ok())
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
        let list = EdgeList { names, pairs: moves.collect(), scores };
        let count = if self.fold.has_scores { list.pairs.len() } else { 0 };
        table.require(list.scores.len() == count, "its scores do not fit its moves")?;
        let graph = Graph::new(list);
        table.require(
            GraphTable::of(&graph, self.fold) == *self,
            "its moves do not have its digest",
        )?;
        if !self.fold.is_plain() {
            return self.solve_again(&graph, table, run);
        }
        let verifier = Verifier::new(table, &graph, self.fold.convention, run);
        for (node, &found) in graph.nodes().zip(&values) {
            verifier.by_options(&node, found, quoted(graph.name(node)), |&to| {
                Ok(values[to as usize])
            })?;
        }
        Ok(vec!["Every value is the mex of its options, by the moves that the table keeps.".into()])
    }

    fn solve_again(&self, graph: &Graph, table: &Table, run: &Run) -> Result<Vec<String>> {
        let solution = graph.solve(self.fold, run)?;
        for node in graph.nodes() {
            let (mut right, mut found) = (Vec::new(), table.row_codes(node.into())?.split_off(1));
            self.fold.push_codes(solution.answer(node).unwrap_or_default(), &mut right);
            if !self.fold.is_loopy && !self.fold.has_scores {
                // That outcome is not stored.
                found.remove(1);
            }
            table.require(
                found == right,
                format_args!("{} comes out differently", quoted(graph.name(node))),
            )?;
        }
        Ok(vec!["Solving the moves that the table keeps gives the same rows.".into()])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::values;
    use super::*;
    use crate::engine::Convention::{self, Misere, Normal};
    use crate::engine::Notation;
    use crate::engine::plain::Plain;
    use crate::games::verify;
    use crate::input::graph::GraphFile;
    use crate::nimber::mex;
    use crate::testing::{assert_judged_rightly, seeded};

    fn graph(text: &str) -> Graph {
        let file = GraphFile { text: text.into(), is_literal: true, ..GraphFile::default() };
        Graph::of_file(&file, &Run::default()).unwrap()
    }

    fn unsaved(graph: &Graph, convention: Convention) -> (Table, String) {
        table(graph, Fold::of(convention), &Store::new(None, Run::default())).unwrap()
    }

    #[test]
    fn the_digest_follows_the_game_and_not_its_spelling() {
        let name = |text| unsaved(&graph(text), Normal).1;
        assert_eq!(name("a,b\nb,c\na,c"), name("to;from\nc;a\nc;b\nb;a\nb;a"));
        for other in ["a,b\nb,c", "a,b\nc,b\na,c", "a,b\nb,d\na,d"] {
            assert_ne!(name("a,b\nb,c\na,c"), name(other));
        }
    }

    #[test]
    fn tokens_are_read_back_as_they_are_written() {
        let game = graph("a;b\n\"a,b\";a\nb;\"say \"\"b\"\"\"\nb;a b");
        assert_eq!(game.read("a,b").unwrap().len(), 1);
        for tokens in game.nodes().flat_map(|a| game.nodes().map(move |b| vec![a, b])) {
            assert_eq!(game.read(&game.write(&tokens)).unwrap(), tokens);
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn values_are_those_of_the_definition(
            pairs in prop::collection::vec((0..30_usize, 1..12_usize), 1..200),
            prefix in "p?",
            tokens in prop::collection::vec(any::<prop::sample::Index>(), 1..4),
        ) {
            let line = |&(to, gap): &(usize, usize)| format!("{prefix}{},{prefix}{to}\n", to + gap);
            let game = graph(&pairs.iter().map(line).collect::<String>());
            let (fast, mut plain) = (game.solve(Fold::of(Normal), &Run::default()).unwrap().values, Vec::new());
            for from in 0..42 {
                let options = pairs.iter().filter(|(to, gap)| to + gap == from);
                plain.push(mex(options.map(|&(to, _)| plain[to])));
                if let Some(node) = game.find(&format!("{prefix}{from}")) {
                    prop_assert_eq!(u64::from(fast[node as usize]), plain[from]);
                } else {
                    prop_assert!(pairs.iter().all(|&(to, gap)| to != from && to + gap != from));
                }
            }
            let run = Run::default();
            let tokens: Vec<Node> = tokens.iter().map(|at| at.index(game.nodes().len().min(14)) as Node).collect();
            for convention in [Normal, Misere] {
                let (table, mut plain) = (unsaved(&game, convention).0, Plain::new(&game, &run));
                verify(&table, true, &run).unwrap();
                for node in game.nodes() {
                    prop_assert_eq!(table.code(1, node.into()).unwrap(), plain.of_sum(&[node], convention).unwrap());
                }
                assert_judged_rightly(&game, &mut *values::judge(&game, convention, &run).unwrap(), [tokens.clone()]);
            }
        }
    }
}
