//! One take-away position: its value, and the outcome of every position that can follow it.

use super::rules::{Position, Takeaway};
use super::steps::{Rows, value_at};
use crate::engine::Judge;
use crate::error::Result;
use crate::run::Run;

pub struct Solved {
    game: Takeaway,
    start: Position,
    grundy: u64,
    /// For each pile, the least limit with which it is won.
    least_win: Vec<u32>,
}

impl Solved {
    pub fn new(game: Takeaway, start: Position, run: &Run) -> Result<Self> {
        game.admit(start.chips, run)?;
        let stage = run.stage("piles", start.chips);
        let mut rows = Rows::new(game.factor(), start.chips as u32);
        let mut solved = Solved { game, start: start.reduced(), grundy: 0, least_win: Vec::new() };
        for n in 0..=start.chips {
            let row = rows.next_row();
            solved.least_win.push(row.get(1).map_or(u32::MAX, |step| step.limit));
            if n == start.chips {
                solved.grundy = value_at(row, start.limit);
            } else if n % 1024 == 0 {
                stage.set(n);
                run.check()?;
            }
        }
        Ok(solved)
    }
}

impl Judge<Position> for Solved {
    fn value(&mut self, sum: &[Position]) -> Result<Option<u64>> {
        Ok((sum == [self.start]).then_some(self.grundy))
    }

    fn wins_in(
        &mut self,
        sum: &[Position],
        index: usize,
        _: Option<u64>,
        most: usize,
    ) -> Result<Vec<Vec<Position>>> {
        let is_lost = |left: &Position| left.limit < self.least_win[left.chips as usize].into();
        Ok(self
            .game
            .successors(sum[index])
            .filter(is_lost)
            .take(most)
            .map(|left| vec![left])
            .collect())
    }

    /// The largest take ends the game soonest.
    fn prefers_last(&self) -> bool {
        true
    }
}
