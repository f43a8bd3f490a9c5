//! `gametab staircase`.

use super::play::{PlayOptions, at_terminal};
use super::shared::{RowOptions, Verdict};
use crate::error::Result;
use crate::games::classics::staircase::{self, Staircase};
use crate::text::number;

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
    let stacks = row.numbers()?;
    staircase::admit(&stacks)?;
    let board = format!(
        "Staircase: only the stacks at an odd distance from stack {}, the dead one, count\n\n{}",
        stacks.len(),
        staircase::binary_columns(&stacks)
    );
    let moves = row.listed(&stacks, staircase::winning_moves(&stacks))?;
    Verdict::of_grundy(board, staircase::grundy(&stacks), moves).deliver(&row.game)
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
    let stacks = number::list(play.start.text()?.as_deref().unwrap_or("3,4,5,6,0"))?;
    staircase::admit(&stacks)?;
    at_terminal(Staircase, stacks, &play)
}
