//! `gametab chomp`.

use serde_json::json;

use super::play::{PlayOptions, at_terminal};
use super::shared::{GameOptions, TableReport, Verdict, written};
use crate::error::{Result, bad_input};
use crate::games::chomp::position::{self, Game};
use crate::games::chomp::{Contents, Shape, Tabulation};
use crate::nimber::Outcome;
use crate::store::Store;
use crate::table::Table;
use crate::text::number;
use crate::text::show::{aligned, counted, grouped};

/// The text lists this many of the boards that have several winning openings.
const MOST_LISTED: usize = 20;

/// Chomp: P-positions, Grundy values and winning openings
#[derive(clap::Args)]
#[command(after_help = "\
A bite at row:col removes that square and all to its right and below. Whoever is left with the
poison, at 1:1, loses. A position is its row lengths, top row first, or RxC for a full board.

Examples:
  gametab chomp --rows 3 --cols 4               the P-positions that fit in the box
  gametab chomp --rows 3 --cols 4 --grundy      the value of every position
  gametab chomp --rows 8 --cols 10 --openings   the winning bites of every board
  gametab chomp --position 8,5,1")]
pub struct Args {
    #[command(flatten)]
    board: BoxOptions,

    /// Give Grundy values: of every position, of every board with --openings, or of --position
    #[arg(long)]
    grundy: bool,

    /// Tabulate each board's winning bites and its count of P-positions
    #[arg(long, conflicts_with = "position")]
    openings: bool,

    #[command(flatten)]
    game: GameOptions,
}

#[derive(clap::Args)]
struct BoxOptions {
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

pub fn run(args: Args) -> Result<()> {
    let store = args.game.open()?;
    if let Some(typed) = args.game.start.text()? {
        return judge(&Shape::parse(&typed)?, &store, &args);
    }
    let Some((rows, cols)) = args.board.sides()? else {
        bad_input!("give --rows R --cols C for a table, or --position P for one position");
    };
    let contents = match (args.openings, args.grundy) {
        (true, with_values) => Contents::Openings { with_values },
        (false, true) => Contents::Values,
        (false, false) => Contents::PPositions,
    };
    tabulate(&Tabulation::new(rows, cols, contents)?, &store, &args.game)
}

fn tabulate(job: &Tabulation, store: &Store, options: &GameOptions) -> Result<()> {
    let (name, saved) = (job.name(), !options.store.no_save);
    let table = store.table(&name, job.header(), |writer| job.write(writer, saved, &store.run))?;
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
            let positions = job.board.positions() as u64;
            let (found, all) =
                (counted(table.rows(), "P-position"), counted(positions, "position"));
            report.summary = format!("{found} among {all}.\n");
        }
        Contents::Values => summarise_values(&table, &size, &mut report)?,
        Contents::Openings { .. } => summarise_openings(&table, &mut report)?,
    }
    report.deliver(store, options)
}

fn summarise_values(table: &Table, size: &str, report: &mut TableReport) -> Result<()> {
    const PIECE: u64 = 1 << 12;
    let (column, mut values, mut largest) = (table.header().key.arity(), Vec::new(), 0);
    for start in (0..table.rows()).step_by(PIECE as usize) {
        table.codes(column, start..table.rows().min(start + PIECE), &mut values)?;
        largest = values.iter().copied().fold(largest, u64::max);
    }
    let last = values.last().copied().unwrap_or(0);
    let positions = counted(table.rows(), "position");
    report.summary = format!(
        "{positions}, with values up to {}. The full {size} board has value {}.\n",
        grouped(largest),
        grouped(last)
    );
    report.fact("last_value", last);
    report.fact("largest", largest);
    Ok(())
}

fn summarise_openings(table: &Table, report: &mut TableReport) -> Result<()> {
    let (mut several, mut last) = (Vec::new(), (0, String::new()));
    table.for_each_row(0..table.rows(), |codes| {
        last = (codes[2], table.cell(3, codes[3])?.to_string());
        if last.1.contains(' ') {
            several.push((codes[0], codes[1], last.1.clone()));
        }
        Ok(())
    })?;
    let line = |(rows, cols, bites): &(u64, u64, String)| {
        [format!("{rows}×{cols}")].into_iter().chain(bites.split(' ').map(str::to_owned)).collect()
    };
    // Those with the most openings are the news, so they come first.
    several.sort_by_key(|(.., bites)| std::cmp::Reverse(bites.split(' ').count()));
    let lines: Vec<Vec<String>> = several.iter().take(MOST_LISTED).map(line).collect();
    report.summary = match several.len() {
        0 => "No board has more than one winning opening.\n".to_owned(),
        count => {
            let more = count.saturating_sub(MOST_LISTED);
            let more = if more > 0 { format!("  … and {more} more\n") } else { String::new() };
            let boards = counted(count as u64, "board");
            format!("More than one winning opening, on {boards}:\n{}{more}", aligned(&lines))
        }
    };
    let bites = |bites: &str| json!(bites.split_whitespace().collect::<Vec<_>>());
    let board = |(rows, cols, text): &(u64, u64, String)| {
        let bites = bites(text);
        json!({"rows": rows, "cols": cols, "winning_bites": bites})
    };
    report.fact("p_positions", last.0);
    report.fact("winning_bites", bites(&last.1));
    report.fact("several_openings", several.iter().map(board).collect::<Vec<_>>());
    Ok(())
}

fn judge(shape: &Shape, store: &Store, args: &Args) -> Result<()> {
    let run = &store.run;
    // The value comes first: it needs the more memory, so a refusal comes before any work.
    let wanted = args.grundy || position::value_is_cheap(shape);
    let value = wanted.then(|| position::value(shape, run)).transpose()?;
    let bites = position::winning_bites(shape, run)?;
    let outcome = if bites.is_empty() { Outcome::P } else { Outcome::N };
    let grundy = value.or(bites.is_empty().then_some(0));
    let moves = bites.iter().map(|&bite| position::after(shape, bite));
    let key = if bites.is_empty() { "" } else { ", and * a winning bite" };
    let verdict = Verdict {
        board: format!("Chomp: X is the poison{key}\n\n{}", position::draw(shape, &bites)),
        outcome: Some(outcome),
        grundy,
        reason: grundy
            .map_or("The Grundy value takes far longer; --grundy computes it.\n", |_| "")
            .into(),
        moves: moves.map(written).collect(),
        ..Verdict::default()
    };
    verdict.deliver(&args.game)
}

/// Chomp; on a 4×7 board, unless --rows and --cols or --position say otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play chomp --rows 3 --cols 4
  gametab play chomp --position 8,5,1 --second")]
pub struct PlayArgs {
    #[command(flatten)]
    board: BoxOptions,

    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(args: PlayArgs) -> Result<()> {
    let start = match (args.play.start.text()?, args.board.sides()?.unwrap_or((4, 7))) {
        (Some(typed), _) => Shape::parse(&typed)?,
        (None, (rows, cols)) => Shape::rectangle(rows, cols)?,
    };
    let store = args.play.store()?;
    at_terminal(Game::new(&start, &store.run)?, start, &args.play)
}
