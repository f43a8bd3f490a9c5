//! `gametab nim`.

use super::shared::PlayOptions;
use super::shared::{MisereOption, PositionReport, RowOptions};
use crate::engine::{Notation, Verdict};
use crate::error::Result;
use crate::games::classics::nim::{self, Bouton, Nim};

/// Nim: the piles in binary, their nim-sum, and the winning moves
#[derive(clap::Args)]
#[command(after_help = "\
A move takes any number of counters from one pile. Whoever takes the last one wins.

Examples:
  gametab nim --position 3,4,5,6
  gametab nim 12 19 27 --misere")]
pub struct Args {
    #[command(flatten)]
    misere: MisereOption,

    #[command(flatten)]
    row: RowOptions,
}

pub fn run(Args { misere, row }: Args) -> Result<()> {
    let run = &row.game.open()?.run;
    let (mut judge, piles) = (Bouton(misere.convention()), Nim.read(&row.required()?)?);
    let verdict = Verdict::of(&Nim, &mut judge, &piles, row.game.most_moves(), run)?;
    let board =
        format!("{}Nim\n\n{}", misere.convention().mark("Misère "), nim::binary_columns(&piles));
    let mut report = PositionReport::new(board, verdict);
    if judge.is_reversed(&piles) {
        report.reason = "No pile has more than 1, so a nim-sum of 0 wins and 1 loses.\n".into();
    }
    report.fact("nim_sum", nim::nim_sum(&piles));
    report.deliver(&row.game)
}

/// Nim; from the piles 3,4,5, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play nim
  gametab play nim --position 1,3,5,7 --misere --second")]
pub struct PlayArgs {
    #[command(flatten)]
    misere: MisereOption,

    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(PlayArgs { misere, play }: PlayArgs) -> Result<()> {
    let piles = Nim.read(play.start.text()?.as_deref().unwrap_or("3,4,5"))?;
    play.host_impartial(&Nim, &mut Bouton(misere.convention()), piles, &play.open()?.run)
}
