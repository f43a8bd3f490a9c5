//! Not built yet.

use crate::cli::shared::Session;
use crate::error::{Result, refuse};
use crate::games::heap::Rules;
use crate::table::Table;

pub fn table(_: &Session, _name: &str, _: &Rules, _max: u64) -> Result<Table> {
    refuse!("misère play is not built yet")
}
