//! The error for a cycle of moves, in games whose moves the user gives.

use crate::error::Error;
use crate::text::show::{counted, joined};

/// A longer cycle is shown by its two ends.
const LONGEST_SHOWN: usize = 20;

/// Each of `positions` has a move to the next, and the last has one to the first.
pub fn error<T: Copy>(
    mut positions: Vec<T>,
    has_scores: bool,
    name: impl Fn(T) -> String,
) -> Error {
    let length = counted(positions.len() as u64, "move");
    positions.push(positions[0]);
    let path = |positions: &[T]| joined(positions.iter().copied().map(&name), " → ");
    let shown = match positions.len() {
        ..=LONGEST_SHOWN => path(&positions),
        all => format!("{} → … → {}", path(&positions[..5]), path(&positions[all - 5..])),
    };
    let advice = if has_scores { "a game with scores must end" } else { "--loopy allows cycles" };
    Error::Input(format!(
        "the game need not end, since it has a cycle of {length}: {shown}; {advice}"
    ))
}
