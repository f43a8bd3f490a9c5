//! `gametab takeaway`.

use super::shared::PlayOptions;
use super::shared::{GameOptions, PositionReport, TableReport};
use crate::engine::{Notation, Verdict};
use crate::error::{Result, bad_input};
use crate::games::takeaway::{Factor, Layout, Solved, Tabulation, Takeaway, Wanted};
use crate::store::Store;
use crate::table::Table;
use crate::text::number;
use crate::text::show::{aligned, grouped};

/// A grid up to this pile is shown whole, as a triangle.
const LARGEST_TRIANGLE: u64 = 24;

/// The take-away game and Fibonacci Nim
#[derive(clap::Args)]
#[command(after_help = "\
The first move takes some of the pile but not all. Each later move takes at most C times what the
one before took. Whoever takes the last chip wins.

Examples:
  gametab takeaway --max 20
  gametab takeaway --max 100 --factor 2
  gametab takeaway --position 44:8      44 chips, of which up to 8 may be taken
  gametab takeaway --position 44:8,17   a sum of piles, each with its own limit")]
pub struct Args {
    /// Tabulate the piles up to N
    #[arg(long, value_name = "N", value_parser = number::whole, conflicts_with = "position")]
    max: Option<u64>,

    /// Tabulate every limit for each pile, not just the opening
    #[arg(long, conflicts_with = "position")]
    grid: bool,

    /// Find the Grundy value of --position, however long that takes
    #[arg(long, requires = "position")]
    grundy: bool,

    #[command(flatten)]
    rules: Rules,

    #[command(flatten)]
    game: GameOptions,
}

#[derive(clap::Args)]
struct Rules {
    /// A move takes at most C times the last; 2 is Fibonacci Nim, and 5/2 is allowed
    #[arg(long, value_name = "C", default_value = "1")]
    factor: Factor,
}

pub fn run(args: Args) -> Result<()> {
    let game = Takeaway { factor: args.rules.factor };
    let store = args.game.open()?;
    match (args.game.start.text()?, args.max) {
        (Some(typed), _) => judge(game, &typed, &store, &args),
        (_, Some(0)) if !args.grid => bad_input!("--max: the openings start at a pile of 1"),
        (_, Some(max)) => tabulate(game, max, &store, &args),
        (_, None) => bad_input!("give --max N for a table, or --position P for one position"),
    }
}

fn tabulate(game: Takeaway, max: u64, store: &Store, args: &Args) -> Result<()> {
    let (layout, holds) = match args.grid {
        true => (Layout::Grid, "values by pile and limit"),
        false => (Layout::Openings, "opening values"),
    };
    let job = Tabulation { game, layout };
    let (table, name, rows) = (job.table(max, store)?, job.name(), layout.rows(max));
    let title = format!("{}: {holds}, to {} chips", game.title(), grouped(max));
    let mut report = TableReport::new(&table, rows, format!("{name}-{max}"), title);
    if layout == Layout::Grid && max <= LARGEST_TRIANGLE {
        report.body = Some(triangle(&table, max)?);
    }
    report.deliver(store, &args.game)
}

fn triangle(table: &Table, max: u64) -> Result<String> {
    let heading = std::iter::once("n \\ limit".to_owned()).chain((0..=max).map(|k| k.to_string()));
    let mut lines: Vec<Vec<String>> = vec![heading.collect()];
    lines.extend((0..=max).map(|n| vec![n.to_string()]));
    table.for_each_row(0..Layout::Grid.rows(max), |codes| {
        lines[codes[0] as usize + 1].push(codes[2].to_string());
        Ok(())
    })?;
    Ok(aligned(&lines))
}

fn judge(game: Takeaway, typed: &str, store: &Store, args: &Args) -> Result<()> {
    let (piles, run) = (game.read(typed)?, &store.run);
    let mut solved =
        Solved::new(game, &piles, if args.grundy { Wanted::Always } else { Wanted::IfCheap }, run)?;
    let verdict = Verdict::of(&game, &mut solved, &piles, args.game.most_moves(), run)?;
    let board = format!("{}: {}", game.title(), game.draw(&piles));
    PositionReport::new(board, verdict).offering_value().deliver(&args.game)
}

/// The take-away game; from 44 chips, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play takeaway --position 100 --factor 2")]
pub struct PlayArgs {
    #[command(flatten)]
    rules: Rules,

    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(args: PlayArgs) -> Result<()> {
    let (game, run) = (Takeaway { factor: args.rules.factor }, &args.play.open()?.run);
    let start = game.read(args.play.start.text()?.as_deref().unwrap_or("44"))?;
    args.play.host_impartial(&game, &mut Solved::new(game, &start, Wanted::Never, run)?, start, run)
}
