//! The take-away game: one pile, and each move takes at most C times what the last one took.

mod position;
mod rules;
mod steps;
mod table;

pub use position::Solved;
pub use rules::{Position, Takeaway};
pub use table::{ENTRY, Layout, Tabulation};
