//! `gametab graph`.

use std::path::{Path, PathBuf};

use super::play::{PlayOptions, at_terminal};
use super::shared::{GameOptions, TableReport, Verdict};
use crate::error::Result;
use crate::games::classics::graph::{Graph, Solved};
use crate::games::play::{Move, Playable};
use crate::run::Run;
use crate::text::{self, show::printable};

/// Any finite game, from a list of its moves
#[derive(clap::Args)]
#[command(after_help = "\
Each line of FILE is a move: the names of two positions, from,to. A header is optional. A player
with no move loses.

Examples:
  gametab graph moves.csv
  gametab graph moves.csv --position summit
  python3 my_game.py | gametab graph - --format csv")]
pub struct Args {
    /// The moves, or - to read them from stdin
    file: PathBuf,

    #[command(flatten)]
    game: GameOptions,
}

pub fn run(Args { file, game: options }: Args) -> Result<()> {
    let store = options.open()?;
    if let Some(name) = options.start.text()? {
        return judge(&solve(&file, &store.run)?, &name, &options);
    }
    let graph = read(&file, &store.run)?;
    let (name, header) = graph.identity();
    let table = store.table(&name, header, |writer| graph.tabulate(writer, &store.run))?;
    let title = format!("{}: {}", printable(&file.display().to_string()), graph.size());
    TableReport::new(&table, table.rows(), name, title).deliver(&store, &options)
}

fn read(file: &Path, run: &Run) -> Result<Graph> {
    let text = text::file::read(file, Graph::longest_text(run))?;
    Graph::parse(&text, run).map_err(|error| error.at(file.display()))
}

fn solve(file: &Path, run: &Run) -> Result<Solved> {
    Solved::new(read(file, run)?, run)
}

fn judge(solved: &Solved, name: &str, options: &GameOptions) -> Result<()> {
    let node = solved.position(name)?;
    let moves = solved.winning_moves(node).take(options.most_moves());
    let moves = moves.map(|Move { words, to }| Move { words, to: solved.graph.name(to).into() });
    Verdict::of_grundy(solved.draw(&node), solved.grundy(node), moves.collect()).deliver(options)
}

/// Any finite game; from a position to which no move leads, unless --position names another
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play graph moves.csv --position summit")]
pub struct PlayArgs {
    /// The moves, as lines from,to
    file: PathBuf,

    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(PlayArgs { file, play }: PlayArgs) -> Result<()> {
    let solved = solve(&file, &play.store()?.run)?;
    let start =
        play.start.text()?.map_or_else(|| Ok(solved.start()), |name| solved.position(&name))?;
    at_terminal(solved, start, &play)
}
