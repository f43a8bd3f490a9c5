//! Deep verification: stored values, held to the rules.

use std::fmt::Display;

use super::plain::{Plain, by_options};
use super::ruleset::{Convention, Ruleset};
use crate::error::Result;
use crate::run::Run;
use crate::table::Table;

/// Checks rows of one table. A wrong row is [`crate::Error::Damaged`].
pub struct Verifier<'a, R: Ruleset> {
    table: &'a Table,
    rules: &'a R,
    convention: Convention,
    run: &'a Run,
    plain: Plain<'a, R>,
}

impl<'a, R: Ruleset> Verifier<'a, R> {
    pub fn new(table: &'a Table, rules: &'a R, convention: Convention, run: &'a Run) -> Self {
        Verifier { table, rules, convention, run, plain: Plain::new(rules, run) }
    }

    /// Solves `sum` from nothing by the plain solver, which suits only small positions. The row
    /// has the value `found`, and `name` names its position.
    pub fn afresh(&mut self, sum: &[R::Part], found: u64, name: impl Display) -> Result<()> {
        let right = self.plain.of_sum(sum, self.convention)?;
        agree(self.table, name, right, found)
    }

    /// Requires that a row have the mex of its options' `stored` values. That suits a position of
    /// any size; and if every row passes, the table is right, by induction.
    pub fn by_options(
        &self,
        part: &R::Part,
        found: u64,
        name: impl Display,
        mut stored: impl FnMut(&R::Part) -> Result<u64>,
    ) -> Result<()> {
        let stored = |part: &R::Part| self.run.check().and_then(|()| stored(part));
        agree(self.table, name, by_options(self.rules, self.convention, part, stored)?, found)
    }
}

/// Requires that the position `name`, whose value is `right`, has it in `table`.
pub fn agree(table: &Table, name: impl Display, right: u64, found: u64) -> Result<()> {
    if right == found {
        return Ok(());
    }
    Err(table.damaged(format!("{name} should have the value {right}, but it has {found}")))
}
