//! What a game tells the rest of the program about itself.

use super::basic::AnyBasic;
use crate::analysis::Columns;
use crate::error::Result;
use crate::run::Run;
use crate::table::{Header, Table};

/// A line of the list of games.
pub struct Entry {
    /// The `game` in the headers of its tables.
    pub name: &'static str,
    /// Which of its tables a header claims to be. The caller checks the claim.
    pub recognise: fn(&Header) -> Option<Box<dyn TableKind>>,
    /// What its columns mean, and how they are best drawn.
    pub columns: Columns,
    /// The game, if it has no subcommand of its own and takes the usual one.
    pub basic: Option<&'static dyn AnyBasic>,
}

impl Entry {
    pub const fn new(
        name: &'static str,
        recognise: fn(&Header) -> Option<Box<dyn TableKind>>,
        columns: Columns,
    ) -> Self {
        Entry { name, recognise, columns, basic: None }
    }
}

/// One table of one game, however far it has got.
pub trait TableKind {
    fn header(&self) -> Header;

    /// A title for its pictures, if there is a better one than the file's name.
    fn title(&self) -> Option<String>;

    /// Checks the certificate of `table`, which has this header, and if `deep` recomputes rows from
    /// the rules. The lines returned say what holds. A fault is [`crate::Error::Damaged`].
    fn verify(&self, table: &Table, deep: bool, run: &Run) -> Result<Vec<String>>;
}
