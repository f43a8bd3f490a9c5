//! Finding the period with which a sequence ends. Heap games, `guess` and `plot` all use this.

pub mod finder;

/// A period must show this often, over this many terms, to be worth reporting without a proof.
const FEWEST_REPEATS: usize = 3;
const FEWEST_OBSERVED: usize = 16;

/// All but the first `preperiod` terms repeat with this `period`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cycle {
    pub preperiod: usize,
    pub period: usize,
}

/// The least period with which the terms from `from` on repeat earlier ones, from its least preperiod.
pub fn repeating_from<T: Copy + PartialEq>(terms: &[T], from: usize) -> Option<Cycle> {
    let run = terms.get(from..).filter(|run| !run.is_empty())?;
    let start = finder::last(terms, run, 0..from)?;
    let period = from - start;
    let differs = finder::last_difference(&terms[..start], &terms[period..from]);
    Some(Cycle { preperiod: differs.map_or(0, |place| place + 1), period })
}

/// The least period, with any saltus, that the first half of a sequence shows and the second keeps.
/// `steps` are the differences between its terms.
pub fn of_steps<T: Copy + PartialEq>(steps: &[T]) -> Option<Cycle> {
    repeating_from(steps, steps.len().div_ceil(2))
}

/// The same, if it goes on for long enough to tell.
pub fn observe<T: Copy + PartialEq>(steps: &[T]) -> Option<Cycle> {
    of_steps(steps).filter(|cycle| {
        steps.len() + 1 - cycle.preperiod >= FEWEST_OBSERVED.max(FEWEST_REPEATS * cycle.period)
    })
}
