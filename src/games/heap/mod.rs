//! Heap games: octal and hexadecimal codes, subtraction sets, and Grundy's game.

pub mod misere;
mod notation;
mod plain;
mod rules;

pub use rules::Rules;

use crate::error::{Result, refuse};
use crate::run::Run;
use crate::table::Table;

pub fn verify(_: &Table, _deep: bool, _: &Run) -> Result<Vec<String>> {
    refuse!("heap is not built yet")
}
