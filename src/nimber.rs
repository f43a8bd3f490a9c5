//! Outcomes, and the minimum excluded value.

use serde::{Deserialize, Serialize};

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// The previous player: whoever is to move loses.
    P,
    /// The next player, who is to move.
    N,
    /// A draw.
    D,
}

impl Outcome {
    /// The labels of an outcome column, whose codes are `outcome as u64`.
    pub const LABELS: [&str; 3] = ["P", "N", "D"];

    pub fn of_grundy(value: u64) -> Self {
        if value == 0 { Outcome::P } else { Outcome::N }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Outcome::P => "the player to move loses",
            Outcome::N => "the player to move wins",
            Outcome::D => "a draw with best play",
        }
    }
}

/// The least whole number that is not among `options`.
pub fn mex(options: impl IntoIterator<Item = u64>) -> u64 {
    let options: Vec<u64> = options.into_iter().collect();
    let mut present = vec![false; options.len() + 1];
    for &value in options.iter().filter(|&&value| value <= options.len() as u64) {
        present[value as usize] = true;
    }
    present.iter().take_while(|&&present| present).count() as u64
}
