//! Not built yet.

use crate::error::{Result, refuse};
use crate::run::Run;
use crate::table::Table;

pub fn verify(_: &Table, _deep: bool, _: &Run) -> Result<Vec<String>> {
    refuse!("classics is not built yet")
}
