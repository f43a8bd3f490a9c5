//! What any impartial game gets from its rules alone.
//!
//! A [`Ruleset`] lists the options of a part. From that come three solvers: `plain`, which is the
//! definition, the nimber `search`, and the `misere` search, which also finds a `genus`. A [`Judge`]
//! is any of these, or a game's own table or formula, put to work on sums. With a [`Notation`] to
//! read and write positions, it gives a `verdict` and an opponent to `play`. A game that never splits may also
//! have cycles, a remoteness or scores, which are each a `fold`.

mod by_parts;
mod by_values;
pub mod cycle;
pub mod fold;
pub mod genus;
mod judge;
pub mod misere;
mod notation;
mod numbering;
pub mod plain;
pub mod play;
mod ruleset;
pub mod search;
mod solver;
#[cfg(test)]
mod tests;
mod verdict;

pub use by_parts::ByParts;
pub use by_values::judge_by_values;
pub use judge::{Judge, Values};
pub use notation::{Move, Notation};
pub use numbering::Identity;
pub use ruleset::{Convention, Ruleset, footprint, for_each_option};
pub use solver::{Solver, judge_by_search, misere_judge};
pub use verdict::{Verdict, reserve_moves};
