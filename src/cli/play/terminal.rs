//! The conversation: boards out, moves in.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

use super::PlayOptions;
use crate::cli::shared::print;
use crate::error::{During, Error, Result};
use crate::games::play::{Advice, Playable};
use crate::nimber::Outcome;
use crate::text::show::printable;

const LONGEST_LINE: u64 = 1 << 16;

enum Turn<Position> {
    Moved(Position),
    Undo,
    Quit,
}

/// Plays `game` from `start` until it ends, or the input does.
pub fn at_terminal<G: Playable>(
    mut game: G,
    start: G::Position,
    options: &PlayOptions,
) -> Result<()> {
    let help = format!("{}\nYou may also type hint, undo, help or quit.\n", game.instructions());
    print(&help)?;
    let (mut position, mut yours) = (start, !options.second);
    // The positions that you have moved from.
    let mut history = Vec::new();
    loop {
        print(&format!("\n{}", game.draw(&position)))?;
        if let Some(outcome) = game.ending(&position) {
            return print(match outcome {
                Outcome::D => "The game is a draw.\n",
                _ if (outcome == Outcome::N) == yours => "You win.\n",
                _ => "The computer wins.\n",
            });
        }
        if !yours {
            let choice = game.advise(&position)?.choice;
            print(&format!("Computer: {}\n", printable(&choice.words)))?;
            (position, yours) = (choice.to, true);
            continue;
        }
        match ask(&mut game, &position, &help)? {
            Turn::Moved(next) => {
                history.push(std::mem::replace(&mut position, next));
                yours = false;
            }
            Turn::Undo => match history.pop() {
                Some(earlier) => position = earlier,
                None => print("There is no move of yours to take back.\n")?,
            },
            Turn::Quit => return print("The game is left unfinished.\n"),
        }
    }
}

fn ask<G: Playable>(game: &mut G, position: &G::Position, help: &str) -> Result<Turn<G::Position>> {
    loop {
        let Some(typed) = prompt()? else { return Ok(Turn::Quit) };
        // A legal move comes first, since a graph may have a position called `quit`.
        let fault = match game.read_move(position, &typed) {
            Ok(legal) => return Ok(Turn::Moved(legal.to)),
            Err(Error::Input(fault) | Error::Refused(fault)) => fault,
            Err(error) => return Err(error),
        };
        match typed.to_ascii_lowercase().as_str() {
            "quit" | "exit" | "q" => return Ok(Turn::Quit),
            "undo" | "u" => return Ok(Turn::Undo),
            "hint" | "h" => print(&hint(&game.advise(position)?))?,
            "help" | "?" | "" => print(help)?,
            _ => print(&format!("That is not a move: {fault}.\n"))?,
        }
    }
}

fn hint<Position>(advice: &Advice<Position>) -> String {
    let prospect = match advice.outcome {
        Some(Outcome::N) => "That wins.",
        Some(Outcome::D) => "That holds the draw.",
        Some(Outcome::P) => "But every move loses to best play.",
        None => "The position is not solved yet.",
    };
    format!("Hint: {}. {prospect}\n", printable(&advice.choice.words))
}

/// The next line typed, or `None` at the end of the input.
fn prompt() -> Result<Option<String>> {
    print("Your move: ")?;
    let mut line = Vec::new();
    let mut input = io::stdin().lock().take(LONGEST_LINE);
    input.read_until(b'\n', &mut line).during("read", Path::new("stdin"))?;
    let typed = String::from_utf8_lossy(&line).trim().to_owned();
    // Moves from a pipe are echoed, so that the transcript reads like a game.
    if line.is_empty() || !io::stdin().is_terminal() {
        print(&format!("{}\n", printable(&typed)))?;
    }
    Ok((!line.is_empty()).then_some(typed))
}
