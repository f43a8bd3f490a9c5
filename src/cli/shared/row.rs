//! The options of the games whose position is a row of numbers, and which store no table.

use super::GameOptions;
use crate::error::{Result, bad_input};
use crate::games::play::Move;
use crate::text::number;
use crate::text::show::joined;

#[derive(clap::Args)]
pub struct RowOptions {
    /// The position, as --position takes it
    #[arg(value_name = "NUMBER", conflicts_with = "position")]
    numbers: Vec<String>,

    #[command(flatten)]
    pub game: GameOptions,
}

impl RowOptions {
    /// The position as it was typed, which may be as nothing.
    pub fn text(&self) -> Result<String> {
        Ok(self.game.start.text()?.unwrap_or_else(|| self.numbers.join(" ")))
    }

    pub fn numbers(&self) -> Result<Vec<u64>> {
        match self.text()?.trim() {
            "" => bad_input!("give a position, as in --position 3,4,5,6"),
            typed => number::list(typed),
        }
    }

    /// As many of `moves` from `row` as a verdict needs. Each spells out a whole row.
    pub fn listed(
        &self,
        row: &[u64],
        moves: impl ExactSizeIterator<Item = Move<Vec<u64>>>,
    ) -> Result<Vec<Move<String>>> {
        let moves = moves.take(self.game.most_moves());
        let length: u64 = row.iter().map(|&number| u64::from(number.max(1).ilog10()) + 2).sum();
        // The report holds each row up to four times over.
        let bytes = 4.0 * length as f64 * moves.len() as f64;
        let store = self.game.open()?;
        store.run.reserve(bytes, format!("a list of {} moves", moves.len()))?;
        Ok(moves.map(|Move { words, to }| Move { words, to: joined(to, ",") }).collect())
    }
}
