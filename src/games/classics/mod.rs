//! The classic exercises, which are solved by formula and store no table.

pub mod coinrow;
pub mod fifteen;
pub mod nim;
pub(super) mod piles;
pub mod staircase;

/// What to call the player who moves first from the starting position, and the other.
pub type Seats = [&'static str; 2];
