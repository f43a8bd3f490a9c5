//! The layered sieve: the P-positions among the shapes inside a bound, at a bit for each shape.
//!
//! Fix the rows above some row, and let that row grow. The row keeps a set of *barred* lower
//! rows: those over which a bite in this row reaches a P-position. For each length in turn:
//!
//! 1. Widen the barred set. A bite cuts the lower rows too, so a wider shape is barred if its cut is.
//! 2. Strike the barred shapes from the candidates that the rows above have left.
//! 3. Sieve the survivors one row down. What remains has no bite, in any row, to a P-position.
//! 4. Bar those P-positions.
//!
//! Each row costs three passes over the bits that reach it, 256 at a time, and each P-position
//! one mask. Memory is about a bit for each way to fill the rows below the top one.

mod layout;
mod leaf;
mod mexes;
mod passes;
mod recursion;
mod tops;
mod widen;
mod worker;

pub use mexes::{Mexes, Record};
pub use passes::Passes;
pub use recursion::LeafBatch;
pub use tops::Tops;
