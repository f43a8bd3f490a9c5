//! The Boxing Match: a move captures a square of free cells, and the last cell wins.
//!
//! `arena` has the rules. A `region` is solved by `search`: `options` makes its moves, and `scan`
//! looks their pieces up in `small`, `endgames` and `memo`. `solver` gives the search threads and
//! budgets. `sum` joins regions into positions, for `analysis` and the `player`. `plain` is the
//! definition that all this is held against.

mod analysis;
mod arena;
mod candidates;
mod endgames;
mod grid;
mod lease;
mod memo;
mod opponents;
mod options;
mod plain;
mod player;
mod region;
mod scan;
mod search;
mod small;
mod solver;
mod sum;
pub mod tables;
#[cfg(test)]
mod tests;
mod tournament;
mod verify;
mod words;

pub use analysis::{Analysis, analyse, solve_by_full_mex};
pub use arena::{Arena, Square};
pub use candidates::Candidates;
pub use endgames::Endgames;
pub use memo::Entries;
pub use opponents::Strategy;
pub use player::{Decision, NODES, Player};
pub use solver::{Limit, Solver};
pub use tournament::{Game, Tournament};
pub use verify::verify;

/// The sample arena of the Programmer of the Month contest of January 1994.
pub const CONTEST_ARENA: &str = include_str!("../../../examples/potm_arena.txt");
