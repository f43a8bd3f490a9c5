//! `gametab cram`.

use super::verdict::SearchOptions;
use crate::cli::shared::{GameOptions, PlayOptions, TableReport, search};
use crate::error::{Result, bad_input};
use crate::games::graph_kayles::{self, Board, Series};
use crate::text::number;

const USUAL_BOARD: &str = "5x5";

/// Cram: place dominoes either way round, and win with the last
#[derive(clap::Args)]
#[command(after_help = "\
A position is a rectangle, such as 5x8, or an arena: rows of - (free) and o (blocked),
which end at / or a line end. It may have up to 128 free cells.

Examples:
  gametab cram --position 5x6
  gametab cram --position ----o--/----o--/-------
  gametab cram --rows 4 --cols 7          the value of every rectangle up to 4×7")]
pub struct Args {
    /// Tabulate the rectangles of up to R rows
    #[arg(long, value_name = "R", value_parser = number::positive, requires = "cols")]
    #[arg(conflicts_with_all = ["position", "search"])]
    rows: Option<u64>,

    /// … and up to C columns
    #[arg(long, value_name = "C", value_parser = number::positive, requires = "rows")]
    #[arg(conflicts_with_all = ["position", "search"])]
    cols: Option<u64>,

    #[command(flatten)]
    search: SearchOptions,

    #[command(flatten)]
    game: GameOptions,
}

pub fn run(args: Args) -> Result<()> {
    let (store, options) = (args.game.open()?, &args.game);
    match (options.start.text()?, args.rows.zip(args.cols)) {
        (Some(typed), _) => args.search.judge(&Board::of_cram(&typed)?, None, &store, options),
        (_, Some((rows, cols))) => {
            let series = Series::of_cram(rows, cols)?;
            let table = series.table(&store)?;
            let mut report = TableReport::new(&table, rows * cols, series.name, series.title);
            report.body = search::grid(&table, rows, cols)?;
            report.deliver(&store, options)
        }
        _ => bad_input!("give --position P for one board, or --rows R --cols C for a table"),
    }
}

/// Cram; on 5×5, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play cram --position 4x7
  gametab play cram --position ------/------/--o---/------ --second")]
pub struct PlayArgs {
    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(PlayArgs { play }: PlayArgs) -> Result<()> {
    let board = Board::of_cram(play.start.text()?.as_deref().unwrap_or(USUAL_BOARD))?;
    play.converse(&mut *graph_kayles::start(&board, board.start(None)?, &play.open()?.run)?)
}
