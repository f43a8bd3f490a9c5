//! `gametab nim`.

use super::play::{PlayOptions, at_terminal};
use super::shared::{RowOptions, Verdict};
use crate::error::Result;
use crate::games::classics::nim::{self, Nim};
use crate::text::number;

/// Nim: the piles in binary, their nim-sum, and the winning moves
#[derive(clap::Args)]
#[command(after_help = "\
A move takes any number of counters from one pile. Whoever takes the last one wins.

Examples:
  gametab nim --position 3,4,5,6
  gametab nim 12 19 27 --misere")]
pub struct Args {
    /// The last move loses
    #[arg(long)]
    misere: bool,

    #[command(flatten)]
    row: RowOptions,
}

pub fn run(Args { misere, row }: Args) -> Result<()> {
    let (game, piles) = (Nim { misere }, row.numbers()?);
    let title = if misere { "Misère Nim" } else { "Nim" };
    let board = format!("{title}\n\n{}", nim::binary_columns(&piles));
    let moves = row.listed(&piles, game.winning_moves(&piles))?;
    let mut verdict = Verdict::of_grundy(board, game.grundy(&piles), moves);
    if game.is_reversed(&piles) {
        verdict.reason = "No pile has more than 1, so a nim-sum of 0 wins and 1 loses.\n".into();
    }
    verdict.fact("nim_sum", Nim { misere: false }.grundy(&piles));
    verdict.deliver(&row.game)
}

/// Nim; from the piles 3,4,5, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play nim
  gametab play nim --position 1,3,5,7 --misere --second")]
pub struct PlayArgs {
    /// The last move loses
    #[arg(long)]
    misere: bool,

    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(PlayArgs { misere, play }: PlayArgs) -> Result<()> {
    let piles = number::list(play.start.text()?.as_deref().unwrap_or("3,4,5"))?;
    at_terminal(Nim { misere }, piles, &play)
}
