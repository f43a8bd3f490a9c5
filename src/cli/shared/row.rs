//! The options of the games whose position is a row of numbers.

use super::GameOptions;
use crate::error::{Result, bad_input};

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

    pub fn required(&self) -> Result<String> {
        match self.text()?.trim() {
            "" => bad_input!("give a position, as in --position 3,4,5,6"),
            typed => Ok(typed.to_owned()),
        }
    }
}
