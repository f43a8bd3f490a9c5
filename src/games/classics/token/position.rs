//! The token on one square: its value, its winning moves, and play from there.

use super::{Piece, Square, Token, values};
use crate::error::{Result, bad_input};
use crate::games::play::{Advice, Move, Playable};
use crate::nimber::Outcome;
use crate::run::Run;
use crate::text::number;

/// A game with the values of all its squares.
pub struct Solved {
    pub game: Token,
    values: Vec<u32>,
}

impl Solved {
    pub fn new(game: Token, run: &Run) -> Result<Self> {
        Ok(Solved { values: values::solve(&game, run)?, game })
    }

    pub fn grundy(&self, square: Square) -> u64 {
        self.values[self.game.board.index(square)].into()
    }

    pub fn winning_moves(&self, from: Square) -> impl Iterator<Item = Move<Square>> {
        self.game.options(from).filter(|&to| self.grundy(to) == 0).map(move |to| step(from, to))
    }
}

fn step(from: Square, to: Square) -> Move<Square> {
    let words = match (from.up - to.up, from.right - to.right) {
        (steps, 0) => format!("up {steps}"),
        (0, steps) => format!("right {steps}"),
        (steps, _) => format!("diagonal {steps}"),
    };
    Move { words, to }
}

/// The square that `up`, `diagonal 3` or `4,2` names.
fn destination(from: Square, typed: &str) -> Result<Square> {
    let typed = typed.to_lowercase();
    let (word, steps) =
        typed.split_at(typed.find(|c: char| !c.is_alphabetic()).unwrap_or(typed.len()));
    let direction = match word {
        "" => return typed.parse(),
        "up" => (1, 0),
        "right" | "r" => (0, 1),
        "diagonal" | "diag" | "d" => (1, 1),
        _ => bad_input!("the directions are up, right and diagonal"),
    };
    let steps = if steps.is_empty() { 1 } else { number::whole(steps)? };
    match steps.try_into().ok().and_then(|steps| from.moved(direction, steps)) {
        Some(to) => Ok(to),
        None => bad_input!("the token would leave the board"),
    }
}

impl Playable for Solved {
    type Position = Square;

    fn instructions(&self) -> String {
        let how = match self.game.piece {
            Piece::King => {
                "Type up, right or diagonal (r, d) to step the token @ toward the goal *."
            }
            Piece::Queen => {
                "Type up, right or diagonal (r, d) and a distance, as in up 3, to slide the token @."
            }
        };
        format!("{how}\nA player who cannot move loses.")
    }

    fn draw(&self, token: &Square) -> String {
        self.game.board.picture(*token, |square| match square {
            _ if square == *token => '@',
            Square { up: 0, right: 0 } => '*',
            _ => '.',
        })
    }

    fn ending(&self, token: &Square) -> Option<Outcome> {
        self.game.options(*token).next().is_none().then_some(Outcome::P)
    }

    fn read_move(&self, token: &Square, typed: &str) -> Result<Move<Square>> {
        let to = destination(*token, typed)?;
        self.game.board.admit(to)?;
        match self.game.piece {
            _ if self.game.options(*token).any(|option| option == to) => Ok(step(*token, to)),
            Piece::King => bad_input!("a king goes one square up, right or diagonally"),
            Piece::Queen => {
                bad_input!("no line up, right or diagonal leads to {to} clear of swamp")
            }
        }
    }

    fn advise(&mut self, token: &Square) -> Result<Advice<Square>> {
        let any = self.game.options(*token).map(|to| step(*token, to));
        let Some(choice) = self.winning_moves(*token).chain(any).next() else {
            bad_input!("the token cannot move from {token}")
        };
        Ok(Advice { choice, outcome: Some(Outcome::of_grundy(self.grundy(*token))) })
    }
}
