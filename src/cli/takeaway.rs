//! `gametab takeaway`.

use super::shared::PlayOptions;
use super::shared::{GameOptions, PositionReport, TableReport};
use crate::engine::{Notation, Verdict};
use crate::error::{Result, bad_input};
use crate::games::takeaway::{Layout, Position, Solved, Tabulation, Takeaway};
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
  gametab takeaway --position 44:8      44 chips, of which up to 8 may be taken")]
pub struct Args {
    /// Tabulate the piles up to N
    #[arg(long, value_name = "N", value_parser = number::whole, conflicts_with = "position")]
    max: Option<u64>,

    /// Tabulate every limit for each pile, not just the opening
    #[arg(long, conflicts_with = "position")]
    grid: bool,

    #[command(flatten)]
    rules: Rules,

    #[command(flatten)]
    game: GameOptions,
}

#[derive(clap::Args)]
struct Rules {
    /// A move takes at most C times the last; 2 is Fibonacci Nim
    #[arg(long, value_name = "C", default_value = "1", value_parser = number::positive)]
    factor: u64,
}

pub fn run(args: Args) -> Result<()> {
    let game = Takeaway::new(args.rules.factor)?;
    let store = args.game.open()?;
    match (args.game.start.text()?, args.max) {
        (Some(typed), _) => judge(game, typed.parse()?, &store, &args.game),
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

fn judge(game: Takeaway, position: Position, store: &Store, options: &GameOptions) -> Result<()> {
    let mut solved = Solved::new(game, position, &store.run)?;
    let verdict = Verdict::of(&game, &mut solved, &position, options.most_moves(), &store.run)?;
    PositionReport::new(format!("{}: {}", game.title(), game.draw(&position)), verdict)
        .deliver(options)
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
    let start = args.play.start.text()?.as_deref().unwrap_or("44").parse()?;
    let (game, run) = (Takeaway::new(args.rules.factor)?, &args.play.open()?.run);
    args.play.host_impartial(&game, &mut Solved::new(game, start, run)?, start, run)
}
