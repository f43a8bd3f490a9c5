//! One take-away position: its value, its winning moves, and play from it.

use std::fmt;
use std::str::FromStr;

use super::Takeaway;
use super::steps::{Rows, value_at};
use crate::error::{Error, Result, bad_input};
use crate::games::play::{Advice, Move, Playable};
use crate::nimber::Outcome;
use crate::run::Run;
use crate::text::number;
use crate::text::show::counted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub chips: u64,
    /// The most that the next move may take.
    pub limit: u64,
}

impl Position {
    fn largest_take(self) -> u64 {
        self.limit.min(self.chips)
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

/// A position's value, and the outcome of every position that can follow it.
pub struct Solved {
    pub grundy: u64,
    factor: u64,
    /// For each pile, the least limit with which it is won.
    least_win: Vec<u32>,
}

impl Solved {
    pub fn new(game: Takeaway, position: Position, run: &Run) -> Result<Self> {
        game.admit(position.chips, run)?;
        let stage = run.stage("piles", position.chips);
        let mut rows = Rows::new(game.factor, position.chips as u32);
        let mut solved = Solved { grundy: 0, factor: game.factor.into(), least_win: Vec::new() };
        for n in 0..=position.chips {
            let row = rows.next_row();
            solved.least_win.push(row.get(1).map_or(u32::MAX, |step| step.limit));
            if n == position.chips {
                solved.grundy = value_at(row, position.limit);
            } else if n % 1024 == 0 {
                stage.set(n);
                run.check()?;
            }
        }
        Ok(solved)
    }

    pub fn winning_moves(&self, position: Position) -> impl Iterator<Item = Move<Position>> {
        let loses = move |&take: &u64| {
            let left = position.chips - take;
            left == 0 || self.factor * take < self.least_win[left as usize].into()
        };
        (1..=position.largest_take()).filter(loses).map(move |take| self.take(position, take))
    }

    fn take(&self, position: Position, take: u64) -> Move<Position> {
        let to = Position { chips: position.chips - take, limit: self.factor * take };
        Move { words: format!("take {take}"), to }
    }
}

impl Playable for Solved {
    type Position = Position;

    fn instructions(&self) -> String {
        "Type how many chips to take. Whoever takes the last one wins.".to_owned()
    }

    fn draw(&self, position: &Position) -> String {
        let chips = counted(position.chips, "chip");
        match position.largest_take() {
            0 => format!("{chips}; nothing may be taken.\n"),
            most => format!("{chips}; a move may take up to {most}.\n"),
        }
    }

    fn ending(&self, position: &Position) -> Option<Outcome> {
        (position.largest_take() == 0).then_some(Outcome::P)
    }

    fn read_move(&self, position: &Position, typed: &str) -> Result<Move<Position>> {
        match number::whole(typed.trim_start_matches("take"))? {
            take if (1..=position.largest_take()).contains(&take) => Ok(self.take(*position, take)),
            _ => bad_input!("take from 1 to {}", position.largest_take()),
        }
    }

    fn advise(&mut self, position: &Position) -> Result<Advice<Position>> {
        Ok(match self.winning_moves(*position).last() {
            Some(choice) => Advice { choice, outcome: Some(Outcome::N) },
            None => Advice { choice: self.take(*position, 1), outcome: Some(Outcome::P) },
        })
    }
}
