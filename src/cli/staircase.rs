//! `gametab staircase`.

use super::shared::PlayOptions;
use super::shared::{PositionReport, RowOptions};
use crate::engine::{Notation, Verdict};
use crate::error::Result;
use crate::games::classics::staircase::{self, OddStacks, Staircase};

/// Staircase Nim: the stacks that count, and the winning moves
#[derive(clap::Args)]
#[command(after_help = "\
A move shifts coins from one stack to the next on its right. The rightmost stack is dead, so
list it even if it is empty. The last move wins.

Examples:
  gametab staircase --position 3,4,5,6
  gametab staircase 2 0 7 1 0 --json")]
pub struct Args {
    #[command(flatten)]
    row: RowOptions,
}

pub fn run(Args { row }: Args) -> Result<()> {
    let run = &row.game.open()?.run;
    let stacks = Staircase.read(&row.required()?)?;
    let board = format!(
        "Staircase: only the stacks at an odd distance from stack {}, the dead one, count\n\n{}",
        stacks.len(),
        staircase::binary_columns(&stacks)
    );
    let verdict =
        Verdict::of(&Staircase, &mut OddStacks(run), &stacks, row.game.most_moves(), run)?;
    PositionReport::new(board, verdict).deliver(&row.game)
}

/// Staircase Nim; from the stacks 3,4,5,6,0, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play staircase --position 2,0,7,1,0")]
pub struct PlayArgs {
    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(PlayArgs { play }: PlayArgs) -> Result<()> {
    let stacks = Staircase.read(play.start.text()?.as_deref().unwrap_or("3,4,5,6,0"))?;
    let run = &play.open()?.run;
    play.host_impartial(&Staircase, &mut OddStacks(run), stacks, run)
}
