//! Looking for the law of a sequence.
//!
//! Each kind of law is fitted to the first terms, and kept only if all the others bear it out.

mod beatty;
mod expression;
mod law;
mod recurrence;
mod search;
mod terms;
#[cfg(test)]
mod tests;

pub use law::Law;
pub use terms::Terms;

use super::Selection;
use crate::error::Result;
use crate::period::{self, Cycle};
use crate::run::Run;

/// The laws that the terms follow, the simplest first.
pub fn guess(terms: &Terms, selection: &Selection, run: &Run) -> Result<Vec<Law>> {
    let mut period = period(&terms.values);
    if terms.are_texts {
        return Ok(Vec::from_iter(
            period.filter(|law| matches!(law, Law::Period { saltus: 0, .. })),
        ));
    }
    let beatty = beatty::find(&terms.values, run)?;
    // The steps of a Beatty sequence nearly repeat, with each convergent of its slope.
    period.take_if(|period| beatty.as_ref().is_some_and(|beatty| beatty.explains(period.from())));
    // Every period is a recurrence too.
    let recurrence = if period.is_none() { recurrence::find(&terms.values, run)? } else { None };
    let formula = search::find(terms, selection, run)?;
    let mut laws = Vec::from_iter(
        [period, recurrence, beatty.map(Law::Beatty), formula].into_iter().flatten(),
    );
    laws.sort_by_key(Law::size);
    Ok(laws)
}

fn period(terms: &[i128]) -> Option<Law> {
    let steps = terms.windows(2).map(|pair| pair[1].checked_sub(pair[0]));
    let steps: Vec<i128> = steps.collect::<Option<_>>()?;
    let is_constant = steps.iter().all(|&step| step == 0);
    let Cycle { preperiod, period } =
        if is_constant { period::of_steps(&steps) } else { period::observe(&steps) }?;
    let saltus = terms[preperiod + period].checked_sub(terms[preperiod])?;
    Some(Law::Period { from: preperiod + 1, period, saltus })
}
