//! Heap games: octal and hexadecimal codes, subtraction sets, and Grundy's game.

mod board;
mod general;
pub mod misere;
mod notation;
mod octal;
pub mod period;
mod plain;
pub mod play;
pub mod position;
mod rules;
mod sequence;
mod solver;
mod subtraction;
pub mod sweep;
pub mod table;
mod tally;
#[cfg(test)]
mod tests;
mod values;
mod verify;
pub mod window;

pub use board::Board;
pub use rules::Rules;
pub use table::{Goal, Until};
pub use tally::Tally;
pub use values::Values;
pub use verify::verify;
