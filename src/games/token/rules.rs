//! The token's moves, and how they are typed.

use std::ops::ControlFlow;

use super::board::{Board, Square};
use crate::engine::{Convention, Move, Notation, Ruleset};
use crate::error::{Result, bad_input};
use crate::text::number;

/// Up, right, and both.
pub(super) const DIRECTIONS: [(usize, usize); 3] = [(1, 0), (0, 1), (1, 1)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    King,
    Queen,
}

impl Piece {
    /// Undoes [`Piece::name`]. Any other name is taken for a king.
    pub fn named(name: &str) -> Self {
        if name == Piece::Queen.name() { Piece::Queen } else { Piece::King }
    }

    pub fn name(self) -> &'static str {
        match self {
            Piece::King => "king",
            Piece::Queen => "queen",
        }
    }
}

pub struct Token {
    pub board: Board,
    pub piece: Piece,
}

impl Token {
    pub fn title(&self) -> String {
        let Board { rows, cols, .. } = self.board;
        let swamp = if self.board.has_swamp() { " with a swamp" } else { "" };
        format!("Token: a {} on a board of {rows}×{cols}{swamp}", self.piece.name())
    }

    /// The squares that one move reaches from `from`.
    fn reachable(&self, from: Square) -> impl Iterator<Item = Square> {
        let reach = if self.piece == Piece::King { 1 } else { usize::MAX };
        DIRECTIONS.into_iter().flat_map(move |direction| {
            let line = (1..=reach).map_while(move |steps| from.moved(direction, steps));
            line.take_while(|&square| self.board.is_open(square))
        })
    }
}

impl Ruleset for Token {
    type Part = Square;

    fn options(
        &self,
        &from: &Square,
        mut visit: impl FnMut(&[Square]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.reachable(from).try_for_each(|to| visit(&[to]))
    }
}

pub(super) fn step(from: Square, to: Square) -> Move<Square> {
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

impl Notation for Token {
    type Position = Square;

    fn parts(&self, &token: &Square) -> Vec<Square> {
        vec![token]
    }

    fn moves(&self, &from: &Square, _: usize, left: &[Square]) -> Vec<Move<Square>> {
        vec![step(from, left[0])]
    }

    fn read(&self, typed: &str) -> Result<Square> {
        typed.parse().and_then(|square| self.board.admit(square).map(|()| square))
    }

    fn write(&self, token: &Square) -> String {
        token.to_string()
    }

    fn instructions(&self, _: &Square, convention: Convention) -> String {
        let how = match self.piece {
            Piece::King => {
                "Type up, right or diagonal (r, d) to step the token @ toward the goal *."
            }
            Piece::Queen => {
                "Type up, right or diagonal (r, d) and a distance, as in up 3, to slide the token @."
            }
        };
        format!("{how}\nA player who cannot move {}.", convention.stuck_player())
    }

    fn draw(&self, token: &Square) -> String {
        self.board.picture(*token, |square| match square {
            _ if square == *token => '@',
            Square { up: 0, right: 0 } => '*',
            _ => '.',
        })
    }

    fn read_move(&self, token: &Square, typed: &str) -> Result<Move<Square>> {
        let to = destination(*token, typed)?;
        self.board.admit(to)?;
        match self.piece {
            _ if self.reachable(*token).any(|option| option == to) => Ok(step(*token, to)),
            Piece::King => bad_input!("a king goes one square up, right or diagonally"),
            Piece::Queen => {
                bad_input!("no line up, right or diagonal leads to {to} clear of swamp")
            }
        }
    }
}
