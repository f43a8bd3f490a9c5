//! The options of the games whose position is a row of numbers, and which store no table.

use super::GameOptions;
use crate::error::{Result, bad_input};
use crate::text::number;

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
}
