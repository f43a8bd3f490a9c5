//! Games that users state as rules, such as `n -> n - k for k in {1, 3, 4}`.
//!
//! `language` reads rules and defines what they mean, and `game` offers that definition to the engine.
//! There are two fast solvers: `boxes` for values, and `outcomes` for P-positions alone. Both take the
//! moves that have `shapes` in bulk, and `compile` the others. `position` judges one position, and a
//! `request` finds or fills a table: of `values`, or a `list`. A `proof` covers all positions.
//!
//! Cycles, remoteness, scores and each `partition` are the engine's `folds`, over the moves of a `lister`.

mod bands;
mod boxes;
mod compile;
mod folds;
mod game;
mod grid;
mod language;
mod list;
mod lister;
mod methods;
mod outcomes;
mod pace;
mod partition;
mod period;
mod periodic;
mod position;
pub mod proof;
mod request;
mod shapes;
mod stamps;
mod sum;
mod table;
#[cfg(test)]
mod tests;
mod values;
mod verify;

pub use game::Game;
pub use language::{EXAMPLES, Program, Setting, Source};
pub use partition::Partitions;
pub use period::{LookBack, Period, Theorem, require_sequence};
pub use position::judge;
pub use request::{Request, Tabulated};
pub use table::ENTRY;
