//! Chomp: a bite removes a square and all to its right and below. The last square is poison.
//!
//! `shape` has the rules. `search` finds P-positions, by the `sieve` or a `narrow` route, and
//! hands them to a `sink`; `openings`, `position` and `tables` each bring their own. `grundy`
//! runs the sieve once for each value, or on a narrow board once for all.

mod grundy;
mod narrow;
mod openings;
mod plain;
pub mod position;
mod search;
mod shape;
mod sieve;
mod sink;
mod tables;
mod tall;
#[cfg(test)]
mod tests;
mod verify;
mod wavefront;

pub use shape::Shape;
pub use tables::{Contents, Tabulation};
pub use verify::verify;
