//! The games. Each has its rules, a fast solver, and a plain one to hold it against.

pub mod boxing;
pub mod chomp;
pub mod classics;
pub mod heap;
pub mod play;
pub mod sos;
pub mod takeaway;

use crate::error::Result;
use crate::run::Run;
use crate::table::Table;

/// Has a table's own game check its certificate and, if `deep`, recompute rows from the rules.
///
/// The lines returned say what was found to hold. A fault is [`crate::Error::Damaged`].
pub fn verify(table: &Table, deep: bool, run: &Run) -> Result<Vec<String>> {
    let verify = match table.game() {
        "takeaway" => takeaway::verify,
        "heap" => heap::verify,
        "sweep" => heap::sweep::verify,
        "chomp" => chomp::verify,
        "sos" => sos::verify,
        "boxing" => boxing::verify,
        "token" | "graph" => classics::verify,
        _ => return Err(table.damaged("it names a game that this gametab does not have")),
    };
    verify(table, deep, run)
}
