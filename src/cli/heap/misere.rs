//! The table of `gametab heap --misere`.

use crate::cli::shared::Session;
use crate::error::Result;
use crate::games::heap::{Rules, misere};
use crate::table::Table;

/// The stored table `name`, extended if need be to the heap `max`.
pub fn table(session: &Session, name: &str, rules: &Rules, max: u64) -> Result<Table> {
    session.growing(
        name,
        misere::header(rules),
        |stored| stored.rows() > max,
        |_, writer| misere::tabulate(rules, max, writer, &session.run),
    )
}
