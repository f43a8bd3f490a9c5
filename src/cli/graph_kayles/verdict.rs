//! The verdict on one position, and the options of its search.

use crate::cli::shared::{Format, GameOptions, PositionReport, search, seconds};
use crate::engine::Verdict;
use crate::engine::search::Limit;
use crate::error::{Result, bad_input};
use crate::games::graph_kayles::{Board, Method, Study};
use crate::store::Store;
use crate::text::number;

#[derive(clap::Args)]
#[group(id = "search")]
pub struct SearchOptions {
    /// Search for this long at most [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<f64>,

    /// Solve by a full mex, with no pruning: much slower, and a check on the usual search
    #[arg(long)]
    full_mex: bool,

    /// Search in another order, which N chooses: a check on the usual search
    #[arg(long, value_name = "N", value_parser = number::whole)]
    order: Option<u64>,
}

impl SearchOptions {
    pub fn judge(
        &self,
        board: &Board,
        typed: Option<&str>,
        store: &Store,
        options: &GameOptions,
    ) -> Result<()> {
        if !options.json && options.format == Format::Bfile {
            bad_input!("a position has no b-file; use --format csv or --json");
        }
        let (left, with_moves) = (board.start(typed)?, options.moves > 0);
        let limit = self.time_limit.map_or(Limit::NONE, Limit::of_seconds);
        let method =
            Method { limit, is_full_mex: self.full_mex, seed: self.order.unwrap_or(0), with_moves };
        let Study { analysis, winning, has_mirror } = Study::of(board, left, method, store)?;
        let moves = winning.iter().take(options.most_moves());
        let moves =
            moves.map(|&choice| board.after(left, choice).map(|to| board.write(to))).collect();
        let verdict =
            Verdict { outcome: analysis.outcome(), grundy: analysis.total.value(), moves };
        let mut report = PositionReport::new(board.describe(left), verdict);
        let mirror = "The other player wins by mirroring: a symmetry pairs off the vertices.\n";
        report.reason =
            search::remarks(&analysis, with_moves, if has_mirror { mirror } else { "" });
        let [vertices, edges] = board.counts(left);
        report.fact("all_moves_settled", analysis.all_winning);
        report.fact("ruled_out", search::ruled_out(analysis.total));
        report.fact("vertices", vertices);
        report.fact("edges", edges);
        report.deliver(options)
    }
}
