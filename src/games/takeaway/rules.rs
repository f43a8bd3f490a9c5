//! The rules, and positions and moves as they are typed.

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use crate::engine::{Convention, Move, Notation, Ruleset};
use crate::error::{Error, Result, bad_input, refuse};
use crate::run::Run;
use crate::text::number;
use crate::text::show::{counted, grouped};

const LARGEST_PILE: u64 = 1_000_000_000;
const LARGEST_FACTOR: u64 = 1_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Takeaway {
    factor: u32,
}

impl Takeaway {
    pub fn new(factor: u64) -> Result<Self> {
        if !(1..=LARGEST_FACTOR).contains(&factor) {
            refuse!("the factor goes from 1 to {}", grouped(LARGEST_FACTOR));
        }
        Ok(Takeaway { factor: factor as u32 })
    }

    pub fn title(self) -> String {
        match self.factor {
            1 => "Take-away".to_owned(),
            2 => "Fibonacci Nim".to_owned(),
            factor => format!("Take-away with factor {factor}"),
        }
    }

    pub fn factor(self) -> u32 {
        self.factor
    }

    /// Refuses a pile that is past the limit, or past the memory.
    pub fn admit(self, pile: u64, run: &Run) -> Result<()> {
        if pile > LARGEST_PILE {
            refuse!("take-away piles go up to {}", grouped(LARGEST_PILE));
        }
        run.reserve(64.0 * pile as f64, format!("a pile of {}", grouped(pile)))
    }

    /// The reduced position after each move, the smallest take first.
    pub(super) fn successors(self, from: Position) -> impl Iterator<Item = Position> {
        (1..=from.largest_take()).map(move |take| self.take(from, take).reduced())
    }

    fn take(self, from: Position, take: u64) -> Position {
        Position { chips: from.chips - take, limit: u64::from(self.factor) * take }
    }

    fn taking(self, from: Position, take: u64) -> Move<Position> {
        Move { words: format!("take {take}"), to: self.take(from, take) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub chips: u64,
    /// The most that the next move may take.
    pub limit: u64,
}

impl Position {
    fn largest_take(self) -> u64 {
        self.limit.min(self.chips)
    }

    /// The same game, with no limit above the pile.
    pub(super) fn reduced(self) -> Self {
        Position { limit: self.largest_take(), ..self }
    }
}

impl FromStr for Position {
    type Err = Error;

    /// `44:8`, or `44` for an opening, in which anything but the whole pile may be taken.
    fn from_str(typed: &str) -> Result<Self> {
        let (chips, limit) = typed.split_once(':').map_or((typed, None), |(a, b)| (a, Some(b)));
        let chips = number::whole(chips)?;
        Ok(Position { chips, limit: limit.map_or(Ok(chips.saturating_sub(1)), number::whole)? })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.chips, self.limit)
    }
}

impl Ruleset for Takeaway {
    type Part = Position;

    fn options(
        &self,
        &from: &Position,
        mut visit: impl FnMut(&[Position]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.successors(from).try_for_each(|left| visit(&[left]))
    }
}

impl Notation for Takeaway {
    type Position = Position;

    fn parts(&self, position: &Position) -> Vec<Position> {
        vec![position.reduced()]
    }

    fn moves(&self, &from: &Position, _: usize, left: &[Position]) -> Vec<Move<Position>> {
        vec![self.taking(from, from.chips - left[0].chips)]
    }

    fn read(&self, typed: &str) -> Result<Position> {
        typed.parse()
    }

    fn write(&self, position: &Position) -> String {
        position.to_string()
    }

    fn instructions(&self, _: &Position, _: Convention) -> String {
        "Type how many chips to take. Whoever takes the last one wins.".to_owned()
    }

    fn draw(&self, position: &Position) -> String {
        let chips = counted(position.chips, "chip");
        match position.largest_take() {
            0 => format!("{chips}; nothing may be taken.\n"),
            most => format!("{chips}; a move may take up to {most}.\n"),
        }
    }

    fn read_move(&self, position: &Position, typed: &str) -> Result<Move<Position>> {
        match number::whole(typed.trim_start_matches("take"))? {
            take if (1..=position.largest_take()).contains(&take) => {
                Ok(self.taking(*position, take))
            }
            _ => bad_input!("take from 1 to {}", position.largest_take()),
        }
    }
}
