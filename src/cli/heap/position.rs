//! One position of a heap game: judged, or played.

use super::{Options, name};
use crate::cli::play::{PlayOptions, at_terminal};
use crate::cli::shared::{Verdict, written};
use crate::error::Result;
use crate::games::heap::play::{Judge, Match};
use crate::games::heap::position::Solved;
use crate::games::heap::{Board, Goal, Rules, Until, table};
use crate::store::Store;
use crate::text::show::joined;

/// A sum of more heaps than this is not spelled out.
const MOST_SHOWN: usize = 12;

/// A judge for `board` and all that follows from it. It reads a stored table, but writes none.
fn judge_of<'a>(
    rules: &'a Rules,
    board: &Board,
    (misere, max): (bool, Option<u64>),
    store: &'a Store,
) -> Result<Judge<'a>> {
    let solve = || {
        max.map(|max| Goal::new(max, Until::Proof)).transpose()?;
        let stored = store.stored(&name(rules), &table::header(rules))?;
        let largest = board.heaps().into_iter().max().unwrap_or(0);
        Solved::new(rules, largest, max, stored.as_ref(), &store.run)
    };
    Ok(Judge { rules, solved: (!misere).then(solve).transpose()?, run: &store.run })
}

pub fn judge(rules: &Rules, typed: &str, options: &Options, store: &Store) -> Result<()> {
    let board = Board::read(rules, typed)?;
    let judge = judge_of(rules, &board, (options.misere, options.max), store)?;
    let (value, moves) = judge.judge(&board, options.game.most_moves())?;
    let moves = moves.into_iter().map(written);
    let play = if options.misere { ", misère" } else { "" };
    let mut verdict =
        Verdict::of_grundy(format!("{}{play}: {board}\n", rules.title()), value, moves.collect());
    let heaps = board.heaps();
    if let Some(solved) = judge.solved.filter(|_| (2..=MOST_SHOWN).contains(&heaps.len())) {
        let terms = joined(heaps.iter().map(|heap| format!("G({heap})")), " xor ");
        let values = joined(heaps.iter().map(|&heap| solved.value(heap)), " xor ");
        verdict.reason = format!("  {terms} = {values}\n");
    }
    verdict.deliver(&options.game)
}

/// Any heap game; from heaps of 7, 11 and 13, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play heap grundy --position 5,8,13
  gametab play heap sub:1..3 --position 21 --misere")]
pub struct PlayArgs {
    /// A code, a set or a name, as gametab heap takes it
    rules: Rules,

    #[command(flatten)]
    options: PlayKaylesArgs,

    #[arg(skip = "7,11,13")]
    usual_start: &'static str,
}

/// Kayles; from 13 pins with the second down, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play kayles --position IIIIIIIII --second")]
pub struct PlayKaylesArgs {
    /// The last move loses
    #[arg(long)]
    misere: bool,

    #[command(flatten)]
    play: PlayOptions,
}

impl From<PlayKaylesArgs> for PlayArgs {
    fn from(options: PlayKaylesArgs) -> Self {
        PlayArgs { rules: Rules::kayles(), options, usual_start: "I.IIIIIIIIIII" }
    }
}

pub fn play(PlayArgs { rules, options, usual_start }: PlayArgs) -> Result<()> {
    let board = Board::read(&rules, options.play.start.text()?.as_deref().unwrap_or(usual_start))?;
    let store = options.play.store()?;
    let judge = judge_of(&rules, &board, (options.misere, None), &store)?;
    at_terminal(Match { judge, has_pins: matches!(board, Board::Pins(_)) }, board, &options.play)
}
