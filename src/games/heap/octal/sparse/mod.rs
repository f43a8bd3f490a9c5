//! The sparse method, which solves many heaps at a time for as long as all of them are common.
//!
//! A common option comes from a split with exactly one rare part, or from a move that does not
//! split (Berlekamp, Conway and Guy, Winning Ways). Each of those few moves gives a *term* (d, x),
//! and the least common value that is no option of heap n has the rank
//!
//! ```text
//! r(n) = mex { r(n − d) xor x }
//! ```
//!
//! That value is a *guess*: it is G(n) only if each rare value below it is an option. One batch of
//! heaps is guessed while the batch before is checked, and only checked values are handed on.
//!
//! For each heap, guessing costs a bit operation for each term and each rank, and checking costs a
//! few hundred for each rare value. Both work on vectors of consecutive heaps.

mod bitmaps;
mod check;
mod far_terms;
mod guess;
mod matrix;
mod middle_terms;
mod probes;
mod ranks;
mod remote_terms;
mod short_terms;
mod solver;
#[cfg(test)]
mod tests;
mod witness;

pub use solver::Sparse;
