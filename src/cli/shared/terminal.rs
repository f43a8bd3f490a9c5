//! The conversation of `play`: boards out, moves in.

use super::keyboard::Keyboard;
use super::options::{MachineOptions, PositionOptions, StoreOptions};
use super::print;
use crate::engine::play::{self, Advice, Match, Perfect, Playable};
use crate::engine::{Judge, Notation};
use crate::error::{Error, Result};
use crate::nimber::Outcome;
use crate::run::Run;
use crate::store::Store;
use crate::text::show::printable;

/// What every game takes under `play`.
#[derive(clap::Args)]
pub struct PlayOptions {
    #[command(flatten)]
    pub start: PositionOptions,

    /// Move second: the computer starts
    #[arg(long)]
    second: bool,

    #[command(flatten)]
    store: StoreOptions,

    #[command(flatten)]
    machine: MachineOptions,
}

impl PlayOptions {
    pub fn open(&self) -> Result<Store> {
        self.store.open(&self.machine)
    }

    /// The names of the player who moves first, and of the other.
    pub fn seats(&self) -> [&'static str; 2] {
        if self.second { ["Computer", "You"] } else { ["You", "Computer"] }
    }

    /// Plays any game from `start`.
    pub fn host<G: Playable>(&self, game: G, start: G::Position) -> Result<()> {
        self.converse(&mut play::start(game, start))
    }

    /// Plays an impartial game from `start`, with `judge` for the computer.
    pub fn host_impartial<G: Notation>(
        &self,
        game: &G,
        judge: &mut dyn Judge<G::Part>,
        start: G::Position,
        run: &Run,
    ) -> Result<()> {
        self.host(Perfect { game, judge, run }, start)
    }

    /// Plays until the game ends, or the input does.
    pub fn converse(&self, game: &mut dyn Match) -> Result<()> {
        let help =
            format!("{}\nYou may also type hint, undo, help or quit.\n", game.instructions());
        print(&help)?;
        let (mut is_yours, mut keyboard) = (!self.second, Keyboard::new());
        loop {
            print(&format!("\n{}", game.draw()))?;
            if let Some(outcome) = game.ending() {
                return print(match outcome {
                    Outcome::D => "The game is a draw.\n",
                    _ if (outcome == Outcome::N) == is_yours => "You win.\n",
                    _ => "The computer wins.\n",
                });
            }
            if !is_yours {
                print(&format!("Computer: {}\n", printable(&game.reply()?)))?;
                is_yours = true;
                continue;
            }
            match ask(game, &mut keyboard, &help)? {
                Turn::Moved => is_yours = false,
                Turn::Undo if game.undo() => {}
                Turn::Undo => print("There is no move of yours to take back.\n")?,
                Turn::Quit => return print("The game is left unfinished.\n"),
            }
        }
    }
}

enum Turn {
    Moved,
    Undo,
    Quit,
}

fn ask(game: &mut dyn Match, keyboard: &mut Keyboard, help: &str) -> Result<Turn> {
    loop {
        let Some(typed) = keyboard.line("Your move: ")? else { return Ok(Turn::Quit) };
        // A legal move comes first, since a graph may have a position called `quit`.
        let fault = match game.make(&typed) {
            Ok(()) => return Ok(Turn::Moved),
            Err(Error::Input(fault) | Error::Refused(fault)) => fault,
            Err(error) => return Err(error),
        };
        match typed.to_ascii_lowercase().as_str() {
            "quit" | "exit" | "q" => return Ok(Turn::Quit),
            "undo" | "u" => return Ok(Turn::Undo),
            "hint" | "h" => print(&hint(&game.hint()?))?,
            "help" | "?" | "" => print(help)?,
            _ => print(&format!("That is not a move: {fault}.\n"))?,
        }
    }
}

fn hint(advice: &Advice<()>) -> String {
    let prospect = match advice.outcome {
        Some(Outcome::N) => "That wins.",
        Some(Outcome::D) => "That holds the draw.",
        Some(Outcome::P) => "But every move loses to best play.",
        None => "The position is not solved yet.",
    };
    format!("Hint: {}. {prospect}\n", printable(&advice.choice.words))
}
