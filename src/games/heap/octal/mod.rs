//! The solver for finite octal codes that split, and for Grundy's game.
//!
//! G(n) = mex({G(n − k)} ∪ {G(i) xor G(n − k − i)}), over the takes k that allow each. While rare
//! heaps keep coming, [`dense`] solves heap by heap. Between them and after them, [`sparse`] solves
//! many at a time, at a cost that does not grow with n.

mod dense;
mod hunt;
mod moves;
mod space;
mod sparse;
mod survey;

use dense::Dense;
use moves::Moves;
pub use space::{Census, Space};
use sparse::Sparse;
pub use survey::OutOfReach;
use survey::Survey;

use super::Rules;
use super::values::Values;
use crate::run::Run;

pub struct Octal {
    survey: Survey,
    dense: Dense,
    sparse: Option<Sparse>,
    /// The heap at which the sparse method last gave up.
    gave_up_at: Option<usize>,
}

impl Octal {
    pub fn new(rules: &Rules) -> Self {
        Octal::after_cut(rules, Census::default(), 0, usize::MAX)
    }

    /// Carries on from `len` values, out of which heaps past `reach` were cut.
    pub fn after_cut(rules: &Rules, census: Census, len: usize, reach: usize) -> Self {
        let survey = Survey::new(Moves::of(rules), census, len, reach);
        Octal { survey, dense: Dense::new(), sparse: None, gave_up_at: None }
    }

    /// Solves some more heaps below `end`, then calls `meanwhile` as later ones are guessed.
    pub fn advance(
        &mut self,
        values: &mut Values,
        end: usize,
        run: &Run,
        meanwhile: impl FnOnce(&Values) + Send,
    ) -> Result<(), OutOfReach> {
        if self.survey.update(values)? {
            self.dense.forget();
            self.sparse = None;
        }
        if self.sparse.as_ref().is_none_or(|sparse| sparse.is_stale()) {
            let may_start = self.gave_up_at != Some(values.len());
            self.sparse = may_start.then(|| Sparse::start(values, &self.survey, run)).flatten();
        }
        match &mut self.sparse {
            Some(sparse) => {
                if !sparse.advance(values, &mut self.survey, end, run.kernel, meanwhile) {
                    (self.sparse, self.gave_up_at) = (None, Some(values.len()));
                }
            }
            None => {
                self.dense.advance(values, &self.survey, end, run)?;
                if self.survey.update(values)? {
                    self.dense.forget();
                }
                meanwhile(values);
            }
        }
        Ok(())
    }

    /// Cuts out an even `count` of the heaps that follow heap `reach`.
    ///
    /// Over `reach` heaps must remain after them, with room for the largest take and a block.
    pub fn cut(
        &mut self,
        values: &mut Values,
        reach: usize,
        count: usize,
    ) -> Result<(), OutOfReach> {
        if self.survey.update(values)? || self.survey.is_whole() {
            self.sparse = None;
        }
        if self.survey.last_rare() > reach {
            return Err(OutOfReach);
        }
        values.remove(reach + 1..reach + 1 + count);
        self.survey.cut(reach, count);
        self.dense.forget();
        self.gave_up_at = None;
        Ok(())
    }

    pub fn census(&self) -> &Census {
        &self.survey.census
    }

    pub fn rare_heaps(&self) -> &[usize] {
        &self.survey.rare
    }
}

/// The space with the fewest rare heaps in `census`, and their number.
pub fn best_space(rules: &Rules, census: &Census) -> (Space, u64) {
    census.best_space(Moves::of(rules).split_parity())
}
