//! `gametab graph`.

use std::path::PathBuf;

use super::impartial::{CycleOptions, Request, Words};
use super::shared::{GraphFileOptions, PositionReport, TableReport};
use crate::engine::Notation;
use crate::error::{Result, bad_input};
use crate::games::graph::{self, Graph};
use crate::input::graph::GraphFile;
use crate::text::show::printable;

pub const WORDS: Words = Words {
    name: "graph",
    about: "Any finite game, from a list of its moves",
    help: "\
Each line of FILE is a move: the names of two positions, from,to. A header is optional. Adjacency
lists, printed lists, DOT, DIMACS and digraph6 are read too. A player with no move loses. --position
may place several tokens, of which a move moves one.

Examples:
  gametab graph moves.csv
  gametab graph moves.csv --position summit
  gametab graph moves.csv --position summit,hut,hut --misere
  gametab graph moves.csv --loopy --remoteness
  gametab graph moves.csv --score points
  python3 my_game.py | gametab graph - --format csv",
    start: "Any finite game; from a position to which no move leads",
    has_remoteness: true,
    play_examples: &["moves.csv --position summit"],
};

#[derive(clap::Args)]
pub struct Source {
    /// The moves, or - to read them from stdin
    file: PathBuf,

    #[command(flatten)]
    options: GraphFileOptions,
}

#[derive(clap::Args, Default)]
#[command(mut_arg("bound", |arg| arg.hide(true)))]
pub struct Options {
    #[command(flatten)]
    cycles: CycleOptions,

    /// Play for points: each move gains the mover the number in this column
    #[arg(long, value_name = "COLUMN")]
    score: Option<String>,
}

pub fn run(
    Source { file, options }: Source,
    Options { cycles, score }: Options,
    mut request: Request,
) -> Result<()> {
    if cycles.bound.is_some() {
        bad_input!("--bound is for rules that rise for ever, and a graph is finite");
    }
    request.add_folds(&cycles, score.is_some())?;
    let (store, convention, run) = (&request.store, request.convention, &request.store.run);
    let text = GraphFile { score, ..options.open(&file, Graph::longest_text(run))? };
    let graph = Graph::of_file(&text, run).map_err(|error| error.at(file.display()))?;
    drop(text);
    if let Some(options) = request.table() {
        let (table, name) = graph::table(&graph, request.fold, store)?;
        let title =
            format!("{}: {}", request.title(&printable(&file.display().to_string())), graph.size());
        return TableReport::new(&table, table.rows(), name, title).deliver(store, options);
    }
    let describe = |tokens: &Vec<_>, verdict| {
        let heading = convention.mark("Misère play: the last move loses.\n");
        Ok(PositionReport::new(format!("{heading}{}", graph.draw(tokens)), verdict))
    };
    let tokens = || {
        request.typed.as_ref().map_or_else(|| Ok(vec![graph.start()]), |typed| graph.read(typed))
    };
    if !request.fold.is_plain() {
        return request.serve_fold(&graph, graph.met(run), tokens()?, describe);
    }
    let mut judge = graph::judge(&graph, convention, run)?;
    request.serve(&graph, tokens()?, &mut *judge, describe)
}
