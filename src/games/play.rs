//! What a game provides so that it can be played.

use crate::error::Result;
use crate::nimber::Outcome;

/// A move, in words such as `take 4`, and the position that it reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Move<Position> {
    pub words: String,
    pub to: Position,
}

/// The best move found, and the mover's outcome if the position is solved.
pub struct Advice<Position> {
    pub choice: Move<Position>,
    pub outcome: Option<Outcome>,
}

pub trait Playable {
    type Position: Clone;

    /// How to type a move, with an example.
    fn instructions(&self) -> String;

    /// The board, as whole lines.
    fn draw(&self, position: &Self::Position) -> String;

    /// If the game is over, the outcome for the player whose turn it would be.
    fn ending(&self, position: &Self::Position) -> Option<Outcome>;

    /// Reads a typed move. [`crate::Error::Input`] explains one that is not legal.
    fn read_move(&self, position: &Self::Position, typed: &str) -> Result<Move<Self::Position>>;

    /// Chooses a move in a game that is not over: a perfect one wherever the position is solved.
    fn advise(&mut self, position: &Self::Position) -> Result<Advice<Self::Position>>;
}
