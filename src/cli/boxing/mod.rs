//! `gametab boxing`.

mod play;
mod position;
mod show;
mod state;

pub use play::{PlayArgs, play};
pub use state::stored_endgames;

use super::shared::{GameOptions, TableReport};
use crate::error::{Result, bad_input, refuse};
use crate::games::boxing::tables::{Rectangles, Regions};
use crate::games::boxing::{NODES, Solver};
use crate::store::Store;
use crate::table::Table;
use crate::text::number;
use crate::text::show::{aligned, counted};

/// A table of rectangles is shown as a grid if it is no wider or taller than this.
const LARGEST_GRID: u64 = 32;
const MOST_NODES: u64 = 1_000_000_000;

/// The Boxing Match: capture squares, and win with the last cell
#[derive(clap::Args)]
#[command(after_help = "\
A move captures any square of free cells. Whoever captures the last cell wins. An arena is rows of
- (free) and o (blocked), which end at / or a line end, up to 32×16 or 16×32.

Examples:
  gametab boxing --position ----o--/----o--/-------
  gametab boxing --position @arena.txt --best-move
  gametab boxing --rows 4 --cols 10       the value of every empty rectangle up to 4×10
  gametab boxing --regions 7              the endgame table, which later runs use")]
pub struct Args {
    /// Tabulate the empty rectangles of up to R rows
    #[arg(long, value_name = "R", value_parser = number::positive, requires = "cols")]
    #[arg(conflicts_with_all = ["position", "regions"])]
    rows: Option<u64>,

    /// … and up to C columns
    #[arg(long, value_name = "C", value_parser = number::positive, requires = "rows")]
    #[arg(conflicts_with_all = ["position", "regions"])]
    cols: Option<u64>,

    /// Tabulate every region in a K×K box, for K up to 7
    #[arg(long, value_name = "K", value_parser = number::whole, conflicts_with = "position")]
    regions: Option<u64>,

    /// Search a position for this long at most [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "position")]
    #[arg(allow_negative_numbers = true, conflicts_with_all = ["rows", "regions"])]
    time_limit: Option<f64>,

    /// Choose a move at playing speed, whether or not the position can be solved
    #[arg(long, requires = "position", conflicts_with_all = ["rows", "regions"])]
    best_move: bool,

    /// Solve by a full mex, with no pruning: much slower, and a check on the usual search
    #[arg(long, requires = "position", conflicts_with_all = ["rows", "regions", "best_move"])]
    full_mex: bool,

    #[command(flatten)]
    budget: Budget,

    #[command(flatten)]
    game: GameOptions,
}

#[derive(clap::Args)]
pub struct Budget {
    /// The player's budget for a move; the default takes about 50 ms
    #[arg(long, value_name = "N", default_value_t = NODES, value_parser = nodes)]
    pub nodes: u64,
}

fn seconds(typed: &str) -> Result<f64> {
    match typed.parse::<f64>().or_else(|_| number::whole(typed).map(|whole| whole as f64)) {
        Ok(seconds) if seconds >= 0.0 => Ok(seconds),
        _ => bad_input!("expected a number of seconds, such as 60 or 0.5"),
    }
}

fn nodes(typed: &str) -> Result<u64> {
    match number::positive(typed)? {
        nodes if nodes <= MOST_NODES => Ok(nodes),
        _ => refuse!("the budget goes up to 1e9 nodes"),
    }
}

pub fn run(args: Args) -> Result<()> {
    let store = args.game.open()?;
    match (args.game.start.text()?, args.rows.zip(args.cols), args.regions) {
        (Some(typed), ..) => position::judge(&typed.parse()?, &store, &args),
        (_, Some((rows, cols)), _) => rectangles(Rectangles::new(rows, cols)?, &store, &args.game),
        (_, _, Some(side)) => regions(Regions::new(side)?, &store, &args.game),
        _ => bad_input!(
            "give --position P for one arena, or --rows R --cols C or --regions K for a table"
        ),
    }
}

fn rectangles(size: Rectangles, store: &Store, options: &GameOptions) -> Result<()> {
    let (name, rows) = (format!("boxing-{}x{}", size.rows, size.cols), size.rows * size.cols);
    let table = store.growing(
        &name,
        size.header(),
        |stored| stored.rows() >= rows,
        |_, writer| {
            let endgames = stored_endgames(store)?.0;
            let checkpoint = store.checkpoint(&name, state::JOB)?;
            let solver = Solver::new(&endgames, &store.run)?;
            state::resumable(solver, checkpoint.as_ref(), &store.run, |solver| {
                Ok((size.tabulate(solver, writer)?, true))
            })
        },
    )?;
    let title = format!("The Boxing Match: empty rectangles up to {}×{}", size.rows, size.cols);
    let mut report = TableReport::new(&table, rows, name, title);
    if size.rows.max(size.cols) <= LARGEST_GRID {
        report.body = Some(grid(&table, size)?);
    }
    report.deliver(store, options)
}

fn grid(table: &Table, size: Rectangles) -> Result<String> {
    let heading =
        std::iter::once("rows \\ cols".to_owned()).chain((1..=size.cols).map(|c| c.to_string()));
    let mut lines: Vec<Vec<String>> = vec![heading.collect()];
    lines.extend((1..=size.rows).map(|rows| vec![rows.to_string()]));
    table.for_each_row(0..size.rows * size.cols, |codes| {
        lines[codes[0] as usize].push(codes[2].to_string());
        Ok(())
    })?;
    Ok(aligned(&lines))
}

fn regions(regions: Regions, store: &Store, options: &GameOptions) -> Result<()> {
    let name = regions.name();
    let table =
        store.table(&name, regions.header(), |writer| regions.tabulate(writer, &store.run))?;
    let (mut largest, mut values) = (0, Vec::new());
    for start in (0..table.rows()).step_by(1 << 16) {
        table.codes(2, start..table.rows().min(start + (1 << 16)), &mut values)?;
        largest = values.iter().fold(largest, |largest, &value| largest.max(value));
    }
    let title = format!("The Boxing Match: the regions in a {0}×{0} box", regions.side);
    let mut report = TableReport::new(&table, table.rows(), name, title);
    let count = counted(table.rows(), "region");
    report.summary = format!("{count}, up to symmetry. The largest value is {largest}.\n");
    report.fact("largest", largest);
    report.deliver(store, options)
}
