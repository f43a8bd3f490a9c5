//! Judging a board, in normal or misère play, and playing on it.

use std::ops::ControlFlow;

use super::board::{Board, HeapMove};
use super::position::Solved;
use super::{Rules, misere};
use crate::error::{Result, refuse};
use crate::games::play::{Advice, Move, Playable};
use crate::nimber::Outcome;
use crate::run::Run;
use crate::text::show::wrapped;

pub struct Judge<'a> {
    pub rules: &'a Rules,
    /// `None` in misère play, where each sum is searched.
    pub solved: Option<Solved>,
    pub run: &'a Run,
}

impl Judge<'_> {
    /// The value of `board`, and up to `most` of its winning moves.
    pub fn judge(&self, board: &Board, most: usize) -> Result<(u64, Vec<Move<Board>>)> {
        let heaps = board.heaps();
        let is_new = |index: usize| !board.repeats(index);
        let (value, wins) = match &self.solved {
            Some(solved) => {
                (solved.sum(&heaps), solved.winning_moves(&heaps, is_new, most, self.run)?)
            }
            None => misere::judge(self.rules, &heaps, self.run)?,
        };
        // Each move spells out a board, which the report holds several times over.
        let bytes = 20.0 * board.to_string().len() as f64 * most.min(2 * wins.len()) as f64;
        self.run.reserve(bytes, "the list of moves")?;
        let ways = wins.iter().filter(|win| is_new(win.0)).flat_map(|win| board.ways(win));
        Ok((value, ways.take(most).collect()))
    }

    fn any_move(&self, board: &Board) -> Option<HeapMove> {
        board.heaps().into_iter().enumerate().rev().find_map(|(index, heap)| {
            self.rules
                .for_each_move(heap, |left| ControlFlow::Break((index, left.to_vec())))
                .break_value()
        })
    }
}

/// A game of heaps or of pins, as the board at its start says.
pub struct Match<'a> {
    pub judge: Judge<'a>,
    pub has_pins: bool,
}

impl Playable for Match<'_> {
    type Position = Board;

    fn instructions(&self) -> String {
        let how = match self.has_pins {
            true => "Type the pin to fell, or two neighbours, such as 6 or 6 7.",
            false => "Type a heap and what to leave of it, such as 11: 3 7, or 2: 0.",
        };
        let end = if self.judge.solved.is_some() { "wins" } else { "loses" };
        format!("{}. The last move {end}.\n{how}", self.judge.rules.title())
    }

    fn draw(&self, board: &Board) -> String {
        let Board::Pins(pins) = board else { return format!("Heaps:\n{}", wrapped(board.heaps())) };
        let width = pins.len().to_string().len() + 1;
        let row = |(row, pins): (usize, &[bool])| {
            let marks =
                pins.iter().map(|&stands| format!("{:>width$}", if stands { 'I' } else { '.' }));
            let numbers = (1..=pins.len()).map(|pin| format!("{:>width$}", 20 * row + pin));
            format!(" {}\n {}\n", marks.collect::<String>(), numbers.collect::<String>())
        };
        pins.chunks(20).enumerate().map(row).collect()
    }

    fn ending(&self, board: &Board) -> Option<Outcome> {
        let outcome = if self.judge.solved.is_some() { Outcome::P } else { Outcome::N };
        self.judge.any_move(board).is_none().then_some(outcome)
    }

    fn read_move(&self, board: &Board, typed: &str) -> Result<Move<Board>> {
        board.read_move(self.judge.rules, typed)
    }

    fn advise(&mut self, board: &Board) -> Result<Advice<Board>> {
        let (value, mut wins) = self.judge.judge(board, 1)?;
        let fallback = || board.ways(&self.judge.any_move(board)?).pop();
        let Some(choice) = wins.pop().or_else(fallback) else { refuse!("no move is left") };
        Ok(Advice { choice, outcome: Some(Outcome::of_grundy(value)) })
    }
}
