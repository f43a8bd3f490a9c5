//! The choice of solver for a set of rules.

use super::Rules;
use super::general::General;
use super::octal::Octal;
use super::rules::{Form, THREE_HEAPS, TWO_HEAPS};
use super::subtraction::Subtraction;
use super::values::Values;
use crate::error::Result;
use crate::run::Run;
use crate::text::show::grouped;

pub enum Solver {
    Octal(Box<Octal>),
    Subtraction(Subtraction),
    General(General),
}

impl Solver {
    /// Carries on after `values`, for heaps below `end`.
    pub fn new(rules: &Rules, values: &Values, end: usize) -> Self {
        match rules.0 {
            _ if rules.has_sparse_solver() => Solver::Octal(Box::new(Octal::new(rules))),
            Form::Code { .. } => Solver::General(General::new(rules)),
            _ => Solver::Subtraction(Subtraction::new(rules, values, end)),
        }
    }

    /// Refuses to go as far as `end` if that cannot fit, even were the values to rise no further.
    pub fn admit(&self, values: &Values, end: usize, run: &Run) -> Result<()> {
        let own = match self {
            Solver::General(general) => general.memory(end),
            _ => 0.0,
        };
        let job = format_args!("solving to heap {}", grouped(end as u64 - 1));
        run.reserve(own + end as f64 * values.width() as f64, job)
    }

    /// Works for a moment on the heaps below `end`, and shows `meanwhile` those that are settled.
    pub fn advance(
        &mut self,
        values: &mut Values,
        end: usize,
        run: &Run,
        meanwhile: impl FnOnce(&Values) + Send,
    ) {
        match self {
            Solver::Octal(octal) => {
                let advanced = octal.advance(values, end, run, meanwhile);
                return advanced.expect("with no heap cut out, every split is within reach");
            }
            Solver::Subtraction(subtraction) => subtraction.advance(values, end),
            Solver::General(general) => general.advance(values, end),
        }
        meanwhile(values);
    }
}

impl Rules {
    /// Whether moves take a bounded amount, and some split a heap, never in more than two.
    pub(super) fn has_sparse_solver(&self) -> bool {
        self.largest_take().is_some() && self.may_leave(TWO_HEAPS) && !self.may_leave(THREE_HEAPS)
    }
}
