//! Not built yet.

use crate::error::{Result, refuse};
use crate::run::Run;
use crate::table::Table;

pub fn verify(_: &Table, _deep: bool, _: &Run) -> Result<Vec<String>> {
    refuse!("misère play is not built yet")
}

/// The misère nim value of a sum of heaps, and its winning moves: the index of the heap moved
/// in, and what is left of it.
pub fn judge(_: &super::Rules, _heaps: &[u64], _: &Run) -> Result<(u64, Vec<(usize, Vec<u64>)>)> {
    refuse!("misère play is not built yet")
}
