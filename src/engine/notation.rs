//! An impartial game as its players see it.

use super::ruleset::{Convention, Ruleset, for_options_while};
use crate::error::{Result, bad_input};
use crate::text::show::quoted;

/// A move, in words such as `take 4`, and the position that it reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Move<Position> {
    pub words: String,
    pub to: Position,
}

impl<Position> Move<Position> {
    /// The same move, with its position in another form.
    pub fn map<T>(self, change: impl FnOnce(Position) -> T) -> Move<T> {
        Move { words: self.words, to: change(self.to) }
    }
}

/// How a ruleset's positions and moves are written. A position keeps what its parts forget, such as
/// where each one lies.
pub trait Notation: Ruleset {
    type Position: Clone;

    fn parts(&self, position: &Self::Position) -> Vec<Self::Part>;

    /// The moves that leave `left` of the part at `index`. There is one, unless the same option
    /// can be had in several places.
    fn moves(
        &self,
        position: &Self::Position,
        index: usize,
        left: &[Self::Part],
    ) -> Vec<Move<Self::Position>>;

    /// Whether the moves in the part at `index` only repeat those in an earlier one.
    fn repeats(&self, _position: &Self::Position, _index: usize) -> bool {
        false
    }

    /// The position as `--position` takes it.
    fn write(&self, position: &Self::Position) -> String;

    /// The position as a picture, in whole lines.
    fn draw(&self, position: &Self::Position) -> String {
        format!("  {}\n", self.write(position))
    }

    /// How to type a move, and who wins.
    fn instructions(&self, _start: &Self::Position, convention: Convention) -> String {
        let result = convention.last_mover();
        format!(
            "Type the position to move to, or a move as a hint words it. The last move {result}."
        )
    }

    /// Reads a typed move. [`crate::Error::Input`] explains one that is not legal.
    ///
    /// Unless a game knows better, this looks through all its moves for one that has these words,
    /// or that leads to the position so written.
    fn read_move(&self, position: &Self::Position, typed: &str) -> Result<Move<Self::Position>>
    where
        Self: Sized,
    {
        let wanted = without_spacing(typed);
        let is_typed = |choice: &Move<Self::Position>| {
            [&choice.words, &self.write(&choice.to)]
                .iter()
                .any(|text| without_spacing(text) == wanted)
        };
        let mut found = None;
        for (index, part) in self.parts(position).iter().enumerate() {
            for_options_while(self, part, |left| {
                found = self.moves(position, index, left).into_iter().find(is_typed);
                Ok(found.is_none())
            })?;
            if let Some(choice) = found {
                return Ok(choice);
            }
        }
        bad_input!("no move from here is {}, or leads there", quoted(typed))
    }
}

/// The words and numbers of some text, whether commas or spaces part them.
fn without_spacing(text: &str) -> Vec<String> {
    text.split([' ', '\t', ',']).filter(|item| !item.is_empty()).map(str::to_lowercase).collect()
}
