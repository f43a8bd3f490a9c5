//! Routes for boards of up to four rows, whose rows are too long for the sieve's leaves.
//!
//! Each fixes every row but the last. At most one length of the last row then makes a P-position:
//! the least one that is *free*, which means that no P-position lies straight behind it in the
//! direction of any other row.

pub mod four_rows;
pub mod three_rows;
pub mod two_rows;
