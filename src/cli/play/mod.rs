//! `gametab play`: a game against the computer. Each game's own file sets up its board.

mod terminal;

pub use terminal::at_terminal;

use super::shared::{MachineOptions, PositionOptions, StoreOptions};
use super::{boxing, chomp, coinrow, fifteen, graph, heap, nim, sos, staircase, takeaway, token};
use crate::error::Result;
use crate::store::Store;

/// Play against the computer in the terminal
#[derive(clap::Args)]
#[command(
    subcommand_value_name = "GAME",
    subcommand_help_heading = "Games",
    after_help = "\
Examples:
  gametab play nim --position 3,4,5
  gametab play chomp --rows 3 --cols 4 --second"
)]
pub struct Args {
    #[command(subcommand)]
    game: Game,
}

#[derive(clap::Subcommand)]
enum Game {
    Takeaway(takeaway::PlayArgs),
    Kayles(heap::PlayKaylesArgs),
    Heap(heap::PlayArgs),
    Chomp(chomp::PlayArgs),
    Sos(sos::PlayArgs),
    Boxing(boxing::PlayArgs),
    Nim(nim::PlayArgs),
    Staircase(staircase::PlayArgs),
    Token(token::PlayArgs),
    Coinrow(coinrow::PlayArgs),
    Fifteen(fifteen::PlayArgs),
    Graph(graph::PlayArgs),
}

/// What every game takes under `play`.
#[derive(clap::Args)]
pub struct PlayOptions {
    #[command(flatten)]
    pub start: PositionOptions,

    /// Move second: the computer starts
    #[arg(long)]
    pub second: bool,

    #[command(flatten)]
    store: StoreOptions,

    #[command(flatten)]
    machine: MachineOptions,
}

impl PlayOptions {
    pub fn store(&self) -> Result<Store> {
        self.store.open(&self.machine)
    }

    /// The names of the player who moves first, and of the other.
    pub fn seats(&self) -> [&'static str; 2] {
        if self.second { ["Computer", "You"] } else { ["You", "Computer"] }
    }
}

pub fn run(args: Args) -> Result<()> {
    match args.game {
        Game::Takeaway(args) => takeaway::play(args),
        Game::Kayles(args) => heap::play(args.into()),
        Game::Heap(args) => heap::play(args),
        Game::Chomp(args) => chomp::play(args),
        Game::Sos(args) => sos::play(args),
        Game::Boxing(args) => boxing::play(args),
        Game::Nim(args) => nim::play(args),
        Game::Staircase(args) => staircase::play(args),
        Game::Token(args) => token::play(args),
        Game::Coinrow(args) => coinrow::play(args),
        Game::Fifteen(args) => fifteen::play(args),
        Game::Graph(args) => graph::play(args),
    }
}
