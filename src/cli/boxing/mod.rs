//! `gametab boxing`.

mod position;
mod show;

use super::impartial::{Request, Words};
use super::shared::{GameOptions, PositionReport, TableReport, seconds};
use crate::engine::Notation;
use crate::engine::search::Limit;
use crate::error::{Result, bad_input, refuse};
use crate::games::boxing::{self, Boxing, CONTEST_ARENA, NODES, Player, Rectangles, Regions};
use crate::job::Method;
use crate::store::Store;
use crate::text::number;
use crate::text::show::counted;

const MOST_NODES: u64 = 1_000_000_000;
const USUAL_SECONDS: f64 = 10.0;
const MISERE_START: &str = "-----/-----/-----/-----/-----";

pub const WORDS: Words = Words {
    name: "boxing",
    about: "The Boxing Match: capture squares, and win with the last cell",
    help: "\
A move captures any square of free cells. Whoever captures the last cell wins. An arena is rows of
- (free) and o (blocked), which end at / or a line end, up to 32×16 or 16×32.

Examples:
  gametab boxing --position ----o--/----o--/-------
  gametab boxing --position @arena.txt --best-move
  gametab boxing --rows 4 --cols 10       the value of every empty rectangle up to 4×10
  gametab boxing --regions 7              the endgame table, which later runs use",
    start: "The Boxing Match; on the contest arena, or with --misere on 5×5",
    has_remoteness: false,
    play_examples: &["--second", "--position ------/------/--o---/------"],
};

#[derive(clap::Args)]
pub struct Budget {
    /// The player's budget for a move; the default takes about 50 ms
    #[arg(long, value_name = "N", default_value_t = NODES, value_parser = nodes)]
    pub nodes: u64,
}

fn nodes(typed: &str) -> Result<u64> {
    match number::positive(typed)? {
        nodes if nodes <= MOST_NODES => Ok(nodes),
        _ => refuse!("the budget goes up to 1e9 nodes"),
    }
}

#[derive(clap::Args, Default)]
pub struct Options {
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
    #[arg(allow_negative_numbers = true, conflicts_with_all = ["rows", "regions", "misere"])]
    time_limit: Option<f64>,

    /// Choose a move at playing speed, whether or not the position can be solved
    #[arg(long, requires = "position", conflicts_with_all = ["rows", "regions", "misere"])]
    best_move: bool,

    /// Solve by a full mex, with no pruning: much slower, and a check on the usual search
    #[arg(long, requires = "position", conflicts_with_all = ["rows", "regions", "misere", "best_move"])]
    full_mex: bool,

    /// Search in another order, which N chooses: a check on the usual search
    #[arg(long, value_name = "N", value_parser = number::whole, requires = "position")]
    #[arg(conflicts_with_all = ["rows", "regions", "misere", "best_move", "full_mex"])]
    order: Option<u64>,
}

pub fn run(Budget { nodes }: Budget, args: Options, request: Request) -> Result<()> {
    let store = &request.store;
    if let Some(options) = request.table() {
        request.require_normal_play()?;
        return match (args.rows.zip(args.cols), args.regions) {
            (Some((rows, cols)), _) => rectangles(Rectangles::new(rows, cols)?, store, options),
            (_, Some(side)) => regions(Regions::new(side)?, store, options),
            _ => bad_input!(
                "give --position P for one arena, or --rows R --cols C or --regions K for a table"
            ),
        };
    } else if request.convention.is_misere() {
        return serve_misere(&request);
    }
    let arena = request.position(&Boxing, CONTEST_ARENA)?;
    let Some(options) = request.report() else {
        let endgames = boxing::stored_endgames(store)?.0;
        let mut player = Player::new(&endgames, nodes, &store.run)?;
        return request.play(&Boxing, arena, &mut |arena| player.advise(arena));
    };
    let limit = Limit::of_seconds(args.time_limit.unwrap_or(USUAL_SECONDS));
    let (seed, with_moves) = (args.order.unwrap_or(0), options.moves > 0);
    let method = Method { limit, is_full_mex: args.full_mex, seed, with_moves };
    position::judge(&arena, method, args.best_move.then_some(nodes), store, options)
}

fn serve_misere(request: &Request) -> Result<()> {
    let arena = request.position(&Boxing, MISERE_START)?;
    request.admit_search(boxing::least_reachable(&arena))?;
    boxing::with_misere_judge(&request.store.run, |judge| {
        request.serve(&Boxing, arena, judge, |arena, verdict| {
            let board = format!(
                "The Boxing Match, misère: {}\n\n{}",
                show::size(arena),
                Boxing.draw(arena)
            );
            Ok(PositionReport::new(board, verdict))
        })
    })
}

fn rectangles(size: Rectangles, store: &Store, options: &GameOptions) -> Result<()> {
    let ((table, name), rows) = (size.table(store)?, size.rows * size.cols);
    let title = format!("The Boxing Match: empty rectangles up to {}×{}", size.rows, size.cols);
    let mut report = TableReport::new(&table, rows, name, title);
    report.show_grid([0, 1], 2)?;
    report.deliver(store, options)
}

fn regions(regions: Regions, store: &Store, options: &GameOptions) -> Result<()> {
    let (table, name) = regions.table(store)?;
    let largest = table.largest(2)?;
    let title = format!("The Boxing Match: the regions in a {0}×{0} box", regions.side);
    let mut report = TableReport::new(&table, table.rows(), name, title);
    let count = counted(table.rows(), "region");
    report.summary = format!("{count}, up to symmetry. The largest value is {largest}.\n");
    report.fact("largest", largest);
    report.deliver(store, options)
}
