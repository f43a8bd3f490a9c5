//! `gametab takeaway`.

use super::impartial::{Request, Words};
use super::shared::{GameOptions, PositionReport, TableReport};
use crate::engine::Notation;
use crate::error::{Result, bad_input};
use crate::games::takeaway::{Factor, Layout, PileTable, PileValues, Takeaway, Wanted};
use crate::text::number;
use crate::text::show::grouped;

pub const WORDS: Words = Words {
    name: "takeaway",
    about: "The take-away game and Fibonacci Nim",
    help: "\
The first move takes some of the pile but not all. Each later move takes at most C times what the
one before took. Whoever takes the last chip wins.

Examples:
  gametab takeaway --max 20
  gametab takeaway --max 100 --factor 2
  gametab takeaway --position 44:8      44 chips, of which up to 8 may be taken
  gametab takeaway --position 44:8,17   a sum of piles, each with its own limit",
    start: "The take-away game; from 44 chips",
    has_remoteness: true,
    play_examples: &["--position 100 --factor 2"],
};

#[derive(clap::Args, Default)]
pub struct Options {
    /// Tabulate the piles up to N
    #[arg(long, value_name = "N", value_parser = number::whole, conflicts_with = "position")]
    max: Option<u64>,

    /// Tabulate every limit for each pile, not just the opening
    #[arg(long, conflicts_with = "position")]
    grid: bool,

    /// Find the Grundy value of --position, however long that takes
    #[arg(long, requires = "position")]
    grundy: bool,
}

#[derive(clap::Args)]
pub struct Rules {
    /// A move takes at most C times the last; 2 is Fibonacci Nim, and 5/2 is allowed
    #[arg(long, value_name = "C", default_value = "1")]
    factor: Factor,
}

pub fn run(Rules { factor }: Rules, own: Options, request: Request) -> Result<()> {
    let (game, run) = (Takeaway { factor }, &request.store.run);
    if let Some(options) = request.table() {
        return tabulate(game, &own, &request, options);
    }
    let piles = request.position(&game, "44")?;
    request.admit_search(piles.iter().map(|pile| pile.least_reachable()).fold(0.0, f64::max))?;
    let wanted = match request.report() {
        Some(_) if own.grundy => Wanted::Always,
        Some(_) => Wanted::IfCheap,
        None => Wanted::Never,
    };
    let mut solved = PileValues::new(game, &piles, wanted, run)?;
    request.serve(&game, piles, &mut solved, |piles, verdict| {
        let board = format!("{}: {}", request.title(&game.title()), game.draw(piles));
        Ok(PositionReport::new(board, verdict).offering_value())
    })
}

fn tabulate(game: Takeaway, own: &Options, request: &Request, options: &GameOptions) -> Result<()> {
    request.require_normal_play()?;
    let max = match own.max {
        Some(0) if !own.grid => bad_input!("--max: the openings start at a pile of 1"),
        Some(max) => max,
        None => bad_input!("give --max N for a table, or --position P for one position"),
    };
    let (layout, holds) = match own.grid {
        true => (Layout::Grid, "values by pile and limit"),
        false => (Layout::Openings, "opening values"),
    };
    let (of, store, is_plain) =
        (PileTable { game, layout }, &request.store, request.fold.is_plain());
    let (table, name) = match is_plain {
        true => of.table(max, store).map(|(table, name)| (table, format!("{name}-{max}"))),
        false => of.folded(max, request.fold, store),
    }?;
    let title = format!("{}: {holds}, to {} chips", game.title(), grouped(max));
    let mut report = TableReport::new(&table, layout.rows(max), name, title);
    if layout == Layout::Grid && is_plain {
        report.show_grid([0, 1], 2)?;
    }
    report.deliver(&request.store, options)
}
