//! `gametab fifteen`.

use super::shared::PlayOptions;
use super::shared::{PositionReport, RowOptions};
use crate::error::Result;
use crate::games::classics::fifteen::{Fifteen, Position};

/// Fifteen, which is tic-tac-toe on a magic square
#[derive(clap::Args)]
#[command(after_help = "\
The players take the cards 1 to 9 in turn. Whoever holds three that sum to 15 wins. A position is
the cards in the order taken.

Examples:
  gametab fifteen
  gametab fifteen --position 5,1")]
pub struct Args {
    #[command(flatten)]
    row: RowOptions,
}

pub fn run(Args { row }: Args) -> Result<()> {
    let position: Position = row.text()?.parse()?;
    let board = format!(
        "Fifteen: three cards sum to 15 just if they lie on a line of the magic square\n\n{}",
        position.picture(["First player", "Second player"])
    );
    PositionReport::new(board, position.verdict()).deliver(&row.game)
}

/// Fifteen; from the start, unless --position gives the cards already taken
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play fifteen --second")]
pub struct PlayArgs {
    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(PlayArgs { play }: PlayArgs) -> Result<()> {
    let start: Position = play.start.text()?.unwrap_or_default().parse()?;
    let mut seats = play.seats();
    seats.rotate_left(start.mover());
    play.host(Fifteen { seats }, start)
}
