//! One game of a sweep: a heap game, or a user's rules in one number.

use std::str::FromStr;

use crate::engine::Convention;
use crate::engine::fold::Fold;
use crate::error::{Error, Result};
use crate::games::heap::Rules;
use crate::games::rule::{Request, Source};
use crate::run::Run;
use crate::store::Store;
use crate::table::{NULL, signed_code};

#[derive(PartialEq, Eq, Hash)]
pub enum Game {
    Heap(Rules),
    /// The text of its rules, which is also its code.
    Own(String),
}

/// Whether this is the text of a user's rules.
pub fn is_own(code: &str) -> bool {
    code.contains("->") || code.contains('→')
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(code: &str) -> Result<Self> {
        if is_own(code) { Ok(Game::Own(code.to_owned())) } else { code.parse().map(Game::Heap) }
    }
}

/// The row of some rules, in the columns of a sweep for patterns. Scores may be negative, so `largest` is signed.
pub fn pattern_of(rules: &str, max_n: u64, run: &Run) -> Result<Vec<u64>> {
    let source = Source::new(rules, &[])?;
    let fold = Fold { has_scores: source.program.has_scores(), ..Fold::of(Convention::Normal) };
    let request = Request::new(&source, fold.convention, &[max_n], None)?;
    let (found, _) = request.seek_period(fold, Some(max_n), &Store::new(None, run.silent()))?;
    let [preperiod, period, saltus] = found
        .pattern
        .map_or([NULL; 3], |it| [it.preperiod, it.period, it.saltus].map(|k| k as u64));
    Ok(vec![
        max_n,
        preperiod,
        period,
        signed_code(found.largest(max_n)),
        saltus,
        found.proof.is_some().into(),
    ])
}
