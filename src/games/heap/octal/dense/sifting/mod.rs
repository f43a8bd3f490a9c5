//! Solves heap by heap by trying every split, which needs no sparse space.
//!
//! A sample of a heap's splits is marked, which gives most of its options. All the others are then
//! put through a [`sieve`], which passes only those with a value that is still missing.
//!
//! A heap costs about n/64 vector steps, once or twice over, for each amount that a
//! splitting move may take.

mod decks;
mod sieve;
mod solver;
#[cfg(test)]
mod tests;

pub use solver::Sifting;
