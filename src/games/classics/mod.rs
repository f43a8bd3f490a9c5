//! The classic exercises, and any finite game given by its moves.

pub mod coinrow;
pub mod fifteen;
pub mod graph;
pub mod nim;
mod piles;
pub mod staircase;
pub mod token;

use sha2::{Digest, Sha256};

use crate::error::Result;
use crate::run::Run;
use crate::table::Table;

/// What to call the player who moves first from the starting position, and the other.
pub type Seats = [&'static str; 2];

/// The digits of a digest that go into a table's name. The header has them all.
const SHORT_DIGEST: usize = 12;

pub fn verify(table: &Table, deep: bool, run: &Run) -> Result<Vec<String>> {
    match table.game() {
        "token" => token::verify(table, deep, run),
        _ => graph::verify(table, deep, run),
    }
}

/// The SHA-256 of what `feed` supplies, in hexadecimal.
fn digest(feed: impl FnOnce(&mut Sha256)) -> String {
    let mut hasher = Sha256::new();
    feed(&mut hasher);
    format!("{:x}", hasher.finalize())
}
