//! One position, and the options of its search.

use crate::cli::impartial::Request;
use crate::cli::shared::{Format, PositionReport, search, seconds};
use crate::engine::search::Limit;
use crate::engine::{Notation, Verdict};
use crate::error::{Result, bad_input};
use crate::games::graph_kayles::{self, Board, Study, Wide};
use crate::job::Method;
use crate::text::number;

#[derive(clap::Args, Default)]
#[group(id = "search", conflicts_with = "misere")]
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
    /// Judges or plays the position `left`.
    pub fn serve(&self, board: &Board, left: Wide, request: &Request) -> Result<()> {
        let run = &request.store.run;
        let report = |verdict, is_settled: bool, ruled_out| {
            let mut report =
                PositionReport::new(board.describe(&request.title(&board.title), left), verdict);
            let [vertices, edges] = board.counts(left);
            report.fact("all_moves_settled", is_settled);
            report.fact("ruled_out", ruled_out);
            report.fact("vertices", vertices);
            report.fact("edges", edges);
            report
        };
        if request.convention.is_misere() {
            let describe = |_: &Wide, verdict| Ok(report(verdict, true, serde_json::Value::Null));
            return board
                .with_misere_judge(run, |judge| request.serve(board, left, judge, describe));
        }
        let Some(options) = request.report() else {
            return request.play(board, left, &mut *graph_kayles::player(board, run)?);
        };
        if !options.json && options.format == Format::Bfile {
            bad_input!("a position has no b-file; use --format csv or --json");
        }
        let (limit, with_moves) =
            (self.time_limit.map_or(Limit::NONE, Limit::of_seconds), options.moves > 0);
        let method =
            Method { limit, is_full_mex: self.full_mex, seed: self.order.unwrap_or(0), with_moves };
        let Study { analysis, winning, has_mirror } =
            Study::of(board, left, method, &request.store)?;
        let moves = winning.iter().take(options.most_moves());
        let moves =
            moves.map(|&choice| board.after(left, choice).map(|to| board.write(&to))).collect();
        let verdict =
            Verdict { outcome: analysis.outcome(), grundy: analysis.total.value(), moves };
        let mut report = report(verdict, analysis.all_winning, search::ruled_out(analysis.total));
        let mirror = "The other player wins by mirroring: a symmetry pairs off the vertices.\n";
        report.reason =
            search::remarks(&analysis, with_moves, if has_mirror { mirror } else { "" });
        report.deliver(options)
    }
}
