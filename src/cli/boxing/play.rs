//! `gametab play boxing`.

use super::budget::Budget;
use crate::cli::shared::PlayOptions;
use crate::error::Result;
use crate::games::boxing::{CONTEST_ARENA, Player, stored_endgames};

/// The Boxing Match; on the contest arena, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play boxing
  gametab play boxing --position ------/------/--o---/------ --second")]
pub struct PlayArgs {
    #[command(flatten)]
    budget: Budget,

    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(args: PlayArgs) -> Result<()> {
    let start = args.play.start.text()?.as_deref().unwrap_or(CONTEST_ARENA).parse()?;
    let store = args.play.open()?;
    let endgames = stored_endgames(&store)?.0;
    args.play.host(Player::new(&endgames, args.budget.nodes, &store.run)?, start)
}
