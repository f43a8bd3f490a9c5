//! `gametab boxing --position`, with or without `--best-move`.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Args, show, state};
use crate::cli::shared::{Format, Verdict};
use crate::error::{Result, bad_input};
use crate::games::boxing::{
    Analysis, Arena, Candidates, Decision, Endgames, Entries, Limit, Player, Solver, Square,
    analyse, solve_by_full_mex,
};
use crate::games::play::Move;
use crate::nimber::Outcome;
use crate::store::Store;

const USUAL_SECONDS: f64 = 10.0;
/// A position that takes fewer nodes than this never touches the folder of tables.
const QUICK_NODES: u64 = 500_000;
/// Where the player keeps its latest proof between runs.
const PROOF: &str = "boxing-proof";

pub fn judge(arena: &Arena, store: &Store, args: &Args) -> Result<()> {
    if !args.game.json && args.game.format == Format::Bfile
        || args.best_move && !args.game.json && args.game.format == Format::Csv
    {
        bad_input!("that --format has no place for this report; use --json");
    }
    // A limit too long for the clock is no limit.
    let seconds = Duration::try_from_secs_f64(args.time_limit.unwrap_or(USUAL_SECONDS));
    let deadline = seconds.ok().and_then(|seconds| Instant::now().checked_add(seconds));
    let (endgames, table) =
        if args.full_mex { (Endgames::none(), None) } else { state::stored_endgames(store)? };
    let (analysis, decision) = match args.best_move {
        true => choose(arena, &endgames, store, args)?,
        false => (search(arena, &endgames, Limit { deadline, ..Limit::NONE }, store, args)?, None),
    };

    let described = |square: Square| Move {
        words: show::words(arena, square),
        to: arena.after(square).to_string(),
    };
    let listed = analysis.winning.iter().take(args.game.most_moves());
    let mut verdict = Verdict {
        board: show::analysis(arena, &analysis),
        outcome: analysis.outcome(),
        grundy: analysis.total.value().map(u64::from),
        reason: show::remarks(arena, &analysis, args.game.moves > 0),
        moves: listed.copied().map(described).collect(),
        ..Verdict::default()
    };
    if args.best_move {
        let best = decision.map(|decision| (described(decision.square), decision.outcome));
        if let Some((best, outcome)) = &best {
            verdict.reason += &show::best_move(&best.words, *outcome);
        }
        let as_json = |(best, outcome): (Move<String>, _)| json!({"move": best.words, "to": best.to, "proved": outcome == Some(Outcome::N)});
        verdict.fact("best_move", best.map(as_json));
    }
    verdict.fact("all_moves_settled", analysis.all_winning);
    verdict.fact("ruled_out", ruled_out(analysis.total));
    verdict.fact("loose_cells", arena.loose_cells());
    verdict.fact("regions", regions(&analysis));
    verdict.fact("endgame_table", table.map(|path| path.display().to_string()));
    verdict.deliver(&args.game)
}

fn search(
    arena: &Arena,
    endgames: &Endgames,
    limit: Limit,
    store: &Store,
    args: &Args,
) -> Result<Analysis> {
    let with_moves = args.game.moves > 0;
    let mut solver = Solver::new(endgames, &store.run)?;
    solver.announce("searching");
    if args.full_mex {
        solve_by_full_mex(arena, &mut solver, limit)?;
        return analyse(arena, with_moves, &mut solver, limit);
    }
    let quick = analyse(arena, with_moves, &mut solver, Limit { nodes: QUICK_NODES, ..limit })?;
    if quick.is_complete(with_moves) {
        return Ok(quick);
    }
    let name = format!("boxing-position-{:08x}", crc32fast::hash(arena.to_string().as_bytes()));
    let checkpoint = state::optional_checkpoint(store, &name);
    state::resumable(solver, checkpoint.as_ref(), &store.run, |solver| {
        let analysis = analyse(arena, with_moves, solver, limit)?;
        let complete = analysis.is_complete(with_moves);
        Ok((analysis, complete))
    })
}

/// The player's move. A win that an earlier run proved is not lost: where the search falls short,
/// the stored proof has the reply.
fn choose(
    arena: &Arena,
    endgames: &Endgames,
    store: &Store,
    args: &Args,
) -> Result<(Analysis, Option<Decision>)> {
    let wins = |decision: &Option<Decision>| {
        decision.as_ref().is_some_and(|d| d.outcome == Some(Outcome::N))
    };
    let nodes = args.budget.nodes;
    let mut player = Player::new(endgames, nodes, &store.run)?;
    let mut decision = player.decide(arena)?;
    let stored = store.path(PROOF, "checkpoint").is_some_and(|path| path.exists());
    if !wins(&decision)
        && stored
        && let Some(proof) = state::optional_checkpoint(store, PROOF)
    {
        let mut reader = Player::new(endgames, 0, &store.run)?;
        reader.solver.restore(&proof.load::<Entries>()?.unwrap_or_default());
        let reply = reader.decide(arena)?;
        if wins(&reply) {
            (player, decision) = (reader, reply);
        }
    }
    // A little more search fills in the report, and now and then finds the win after all.
    let limit = Limit { nodes: player.solver.nodes() + nodes / 8, ..Limit::NONE };
    let analysis = analyse(arena, args.game.moves > 0, &mut player.solver, limit)?;
    if !wins(&decision)
        && let Some(decision) = &mut decision
    {
        decision.square = analysis.winning.first().copied().unwrap_or(decision.square);
        decision.outcome = analysis
            .outcome()
            .filter(|&outcome| outcome == Outcome::P || !analysis.winning.is_empty());
    }
    if wins(&decision)
        && !analysis.regions.is_empty()
        && let Some(proof) = state::optional_checkpoint(store, PROOF)
    {
        proof.save(&player.solver.state())?;
    }
    Ok((analysis, decision))
}

/// The values ruled out, of one that is not settled.
fn ruled_out(candidates: Candidates) -> Value {
    candidates.value().is_none().then(|| candidates.ruled_out().collect::<Vec<_>>()).into()
}

fn regions(analysis: &Analysis) -> Vec<Value> {
    let regions = analysis.regions.iter().enumerate().map(|(index, region)| {
        json!({
            "label": show::label(index),
            "row": region.cells[0].0 + 1,
            "col": region.cells[0].1 + 1,
            "cells": region.cells.len(),
            "blocks": region.blocks,
            "grundy": region.candidates.value(),
            "ruled_out": ruled_out(region.candidates),
        })
    });
    regions.collect()
}
