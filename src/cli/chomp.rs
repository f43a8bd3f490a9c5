//! `gametab chomp`.

use std::cell::RefCell;
use std::cmp::Reverse;

use serde_json::json;

use super::impartial::{Request, Words};
use super::shared::{GameOptions, PositionReport, TableReport, seconds};
use crate::error::{Result, bad_input};
use crate::games::chomp::{self, BoxTable, Chomp, Contents, Shape, Sieve};
use crate::store::Store;
use crate::table::Table;
use crate::text::number;
use crate::text::show::{aligned, counted, grouped};

/// The text lists this many of the boards that have several winning openings.
const MOST_LISTED: usize = 20;

pub const WORDS: Words = Words {
    name: "chomp",
    about: "Chomp: P-positions, Grundy values and winning openings",
    help: "\
A bite at row:col removes that square and all to its right and below. Whoever is left with the
poison, at 1:1, loses. A position is its row lengths, top row first, or RxC for a full board.

Examples:
  gametab chomp --rows 3 --cols 4               the P-positions that fit in the box
  gametab chomp --rows 3 --cols 4 --grundy      the value of every position
  gametab chomp --rows 8 --cols 10 --openings   the winning bites of every board
  gametab chomp --position 8,5,1",
    start: "Chomp; on a 4×7 board or that of --rows and --cols",
    has_remoteness: false,
    play_examples: &["--rows 3 --cols 4", "--position 8,5,1 --second"],
};

#[derive(clap::Args, Default)]
pub struct Options {
    /// Give Grundy values: of every position, of every board with --openings, or of --position
    #[arg(long)]
    grundy: bool,

    /// Tabulate each board's winning bites and its count of P-positions
    #[arg(long, conflicts_with = "position")]
    openings: bool,

    /// Save a table's work this often [default: about once a minute]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with_all = ["position", "no_save"])]
    #[arg(help_heading = "Storage")]
    checkpoint_every: Option<f64>,
}

#[derive(clap::Args)]
pub struct BoxOptions {
    /// The height of the box
    #[arg(long, value_name = "R", value_parser = number::whole, conflicts_with = "position")]
    rows: Option<u64>,

    /// The width of the box
    #[arg(long, value_name = "C", value_parser = number::whole, conflicts_with = "position")]
    cols: Option<u64>,
}

impl BoxOptions {
    fn sides(&self) -> Result<Option<(u64, u64)>> {
        if self.rows.is_some() != self.cols.is_some() {
            bad_input!("a box needs both --rows and --cols");
        }
        Ok(self.rows.zip(self.cols))
    }
}

pub fn run(board: BoxOptions, args: Options, request: Request) -> Result<()> {
    if request.convention.is_misere() {
        bad_input!("Chomp is misère already: its poison makes the last bite lose");
    }
    let Some(options) = request.table() else { return serve(&board, args.grundy, &request) };
    let Some((rows, cols)) = board.sides()? else {
        bad_input!("give --rows R --cols C for a table, or --position P for one position");
    };
    let contents = match (args.openings, args.grundy) {
        (true, with_values) => Contents::Openings { with_values },
        (false, true) => Contents::Values,
        (false, false) => Contents::PPositions,
    };
    let interval = args.checkpoint_every.map(|seconds| seconds.min(1e9));
    tabulate(&BoxTable::new(rows, cols, contents)?, interval, &request.store, options)
}

fn tabulate(
    job: &BoxTable,
    interval: Option<f64>,
    store: &Store,
    options: &GameOptions,
) -> Result<()> {
    let (table, name) = job.table(interval, store)?;
    let holds = match job.contents {
        Contents::PPositions => "the P-positions",
        Contents::Values => "the Grundy values",
        Contents::Openings { .. } => "the openings of the boards",
    };
    let size = format!("{}×{}", job.board.height(), job.board.width());
    let title = format!("Chomp: {holds} in the {size} box");
    let mut report = TableReport::new(&table, table.rows(), name, title);
    match job.contents {
        Contents::PPositions => {
            let all = counted(job.board.positions() as u64, "position");
            report.summary = format!("{} among {all}.\n", counted(table.rows(), "P-position"));
        }
        Contents::Values => {
            let column = job.board.height();
            let last = table.rows().checked_sub(1).map_or(Ok(0), |row| table.code(column, row))?;
            let largest = table.largest(column)?;
            report.summary = format!(
                "{}, with values up to {}. The full {size} board has value {}.\n",
                counted(table.rows(), "position"),
                grouped(largest),
                grouped(last)
            );
            report.fact("last_value", last);
            report.fact("largest", largest);
        }
        Contents::Openings { .. } => summarise_openings(&table, &mut report)?,
    }
    report.deliver(store, options)
}

/// A full board and its winning bites, such as `2:3`.
#[derive(Clone, Default, serde::Serialize)]
struct Board {
    rows: u64,
    cols: u64,
    winning_bites: Vec<String>,
}

fn summarise_openings(table: &Table, report: &mut TableReport) -> Result<()> {
    // The last row is that of the whole box.
    let (mut p_positions, mut last, mut several) = (0, Board::default(), Vec::new());
    table.for_each_row(0..table.rows(), |codes| {
        let bites = table.cell(3, codes[3])?.to_string();
        let winning_bites = bites.split_whitespace().map(str::to_owned).collect();
        (p_positions, last) = (codes[2], Board { rows: codes[0], cols: codes[1], winning_bites });
        several.extend((last.winning_bites.len() > 1).then(|| last.clone()));
        Ok(())
    })?;
    several.sort_by_key(|board| Reverse(board.winning_bites.len()));
    report.summary = several_openings(&several);
    report.fact("p_positions", p_positions);
    report.fact("winning_bites", last.winning_bites);
    report.fact("several_openings", json!(several));
    Ok(())
}

fn several_openings(boards: &[Board]) -> String {
    if boards.is_empty() {
        return "No board has more than one winning opening.\n".to_owned();
    }
    let line = |Board { rows, cols, winning_bites: bites }: &Board| {
        [&[format!("{rows}×{cols}")], &bites[..]].concat()
    };
    let lines: Vec<Vec<String>> = boards.iter().take(MOST_LISTED).map(line).collect();
    let more = boards.len() - lines.len();
    let more = if more > 0 { format!("  … and {more} more\n") } else { String::new() };
    let boards = counted(boards.len() as u64, "board");
    format!("More than one winning opening, on {boards}:\n{}{more}", aligned(&lines))
}

fn serve(board: &BoxOptions, wants_value: bool, request: &Request) -> Result<()> {
    let shape = match (&request.typed, board.sides()?.unwrap_or((4, 7))) {
        (Some(typed), _) => Shape::parse(typed)?,
        (None, (rows, cols)) => Shape::rectangle(rows, cols)?,
    };
    let (bites, run) = (RefCell::default(), &request.store.run);
    let wants_value = wants_value || request.report().is_some() && chomp::has_cheap_value(&shape);
    let mut sieve = Sieve::new(&shape, wants_value, &bites, run)?;
    request.serve(&Chomp, shape, &mut sieve, |shape, verdict| {
        let key = if bites.borrow().is_empty() { "" } else { ", and * a winning bite" };
        let board =
            format!("Chomp: X is the poison{key}\n\n{}", chomp::draw(shape, &bites.borrow()));
        Ok(PositionReport::new(board, verdict).offering_value())
    })
}
