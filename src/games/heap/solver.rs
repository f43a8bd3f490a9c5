//! The choice of solver for a set of rules.

use super::Rules;
use super::general::General;
use super::octal::{Census, Octal, best_space};
use super::rules::{Form, NOTHING, THREE_HEAPS, TWO_HEAPS};
use super::subtraction::Subtraction;
use super::values::{Values, at_any_width};
use crate::engine::Convention;
use crate::error::Result;
use crate::run::{Growth, Run};
use crate::text::show::grouped;

/// The heaps that show whether rare ones are still coming.
const LATEST: usize = 1 << 15;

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
    /// The values are held `copies` times.
    pub fn admit(&self, values: &Values, copies: usize, end: usize, run: &Run) -> Result<()> {
        let own = match self {
            Solver::General(general) => general.memory(end),
            Solver::Subtraction(subtraction) => subtraction.memory(values.len(), end),
            Solver::Octal(_) => 0.0,
        };
        let job = format_args!("solving to heap {}", grouped(end as u64 - 1));
        run.reserve(own + end as f64 * (copies * values.width()) as f64, job)
    }

    /// How its time grows, as far as that is known before it is measured.
    pub fn growth(&self, rules: &Rules, values: &Values) -> Growth {
        let has_no_sparse_space = || {
            let (mut census, first) =
                (Census::default(), values.len().saturating_sub(LATEST).max(1));
            at_any_width!(values, values => census.add(first, &values[first..]));
            best_space(rules, &census).1 > LATEST as u64 / 64
        };
        match self {
            Solver::Octal(_) if values.len() > LATEST && has_no_sparse_space() => Growth::Quadratic,
            Solver::General(_) if rules.splits() => Growth::Quadratic,
            _ => Growth::Unknown,
        }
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
            Solver::Subtraction(subtraction) => subtraction.advance(values, end, run),
            Solver::General(general) => general.advance(values, end, run),
        }
        meanwhile(values);
    }
}

impl Rules {
    /// Whether some move splits a heap, never in more than two, and only a bounded amount can be
    /// taken short of the whole heap.
    pub(super) fn has_sparse_solver(&self) -> bool {
        let is_bounded = match &self.0 {
            Form::Code { tail, .. } => tail.iter().all(|digit| digit & !NOTHING == 0),
            _ => true,
        };
        is_bounded && self.may_leave(TWO_HEAPS) && !self.may_leave(THREE_HEAPS)
    }

    /// Whether the values take the misère search, which proves no period. A finite subtraction set
    /// is solved in misère play just as in normal play.
    pub fn needs_misere_search(&self, convention: Convention) -> bool {
        convention.is_misere() && !matches!(self.0, Form::Subtraction(_))
    }

    /// Whether the same moves are open to all large heaps too, as the window theorem requires.
    pub(super) fn has_window(&self) -> bool {
        self.has_sparse_solver() && self.largest_take().is_some()
    }
}
