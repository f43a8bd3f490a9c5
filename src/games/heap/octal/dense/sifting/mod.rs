//! Solves heap by heap by trying every split, which needs no sparse space.
//!
//! A [`sample`] of a heap's splits gives most of its options. All the others are then put through a
//! [`sieve`], which passes only those with one of the least values that are still missing.
//!
//! A heap costs about n/64 vector steps, once or twice over, for each amount that a splitting move
//! may take.

mod parts;
mod sample;
mod sieve;
mod slots;
mod solver;
#[cfg(test)]
mod tests;
mod tiles;

pub use solver::Sifting;
