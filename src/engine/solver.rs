//! The solver that the library offers.

use super::judge::{self, Judge};
use super::misere::MisereSearch;
use super::numbering::AsMet;
use super::ruleset::{Convention, Ruleset};
use super::search::NimberSearch;
use crate::error::Result;
use crate::run::Run;

/// Solves the positions of any [`Ruleset`], and remembers what it learns from one to the next.
///
/// A position is a slice of parts. A game may be of any length, and its values of any size.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use gametab::{Ruleset, Run, Solver};
///
/// /// Take one pin, or two neighbours, from a row.
/// struct Kayles;
///
/// impl Ruleset for Kayles {
///     type Part = u32;
///
///     fn options(
///         &self,
///         &pins: &u32,
///         mut visit: impl FnMut(&[u32]) -> ControlFlow<()>,
///     ) -> ControlFlow<()> {
///         for left in [1, 2].into_iter().filter_map(|taken| pins.checked_sub(taken)) {
///             (0..=left / 2).try_for_each(|near| visit(&[near, left - near]))?;
///         }
///         ControlFlow::Continue(())
///     }
/// }
///
/// let run = Run::new(0)?;
/// let mut solver = Solver::new(&Kayles, &run);
/// assert_eq!(solver.value(&[1, 11])?, 7);
/// assert_eq!(solver.winning_moves(&[1, 11])?, [[1, 3, 7]]);
/// assert_eq!(Solver::misere(&Kayles, &run).value(&[8, 8])?, 0);
/// # Ok::<(), gametab::Error>(())
/// ```
pub struct Solver<'a, R: Ruleset> {
    judge: Box<dyn Judge<R::Part> + Send + 'a>,
    run: &'a Run,
}

impl<'a, R: Ruleset> Solver<'a, R> {
    /// A solver for normal play, in which the last move wins. It uses all the run's threads.
    pub fn new(rules: &'a R, run: &'a Run) -> Self {
        Solver { judge: judge_by_search(rules, Convention::Normal, run), run }
    }

    /// A solver for misère play, in which the last move loses. It has to search whole sums, and so
    /// reaches far less far in a game that splits.
    pub fn misere(rules: &'a R, run: &'a Run) -> Self {
        Solver { judge: misere_judge(rules, run), run }
    }

    /// The Grundy value of a position, or its misère nim value. Either is 0 just where the player
    /// to move loses.
    ///
    /// # Errors
    /// If the run is cancelled or its memory runs out, or the search meets a cycle of moves.
    pub fn value(&mut self, position: &[R::Part]) -> Result<u64> {
        Ok(self.judge.value(position)?.expect("a search finds every value"))
    }

    /// The position that each winning move leads to, in the order of the parts and their options.
    ///
    /// # Errors
    /// As for [`Solver::value`].
    pub fn winning_moves(&mut self, position: &[R::Part]) -> Result<Vec<Vec<R::Part>>> {
        let (_, wins) = judge::solve(&mut *self.judge, position, false, usize::MAX, self.run)?;
        let after = |(index, left): (usize, Vec<R::Part>)| {
            [&position[..index], &left, &position[index + 1..]].concat()
        };
        Ok(wins.into_iter().map(after).collect())
    }
}

impl<R: Ruleset> std::fmt::Debug for Solver<'_, R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").field("convention", &self.judge.convention()).finish()
    }
}

/// A judge that knows nothing of the game but its rules. It gives the value of every sum.
pub fn judge_by_search<'a, R: Ruleset>(
    rules: &'a R,
    convention: Convention,
    run: &'a Run,
) -> Box<dyn Judge<R::Part> + Send + 'a> {
    match convention {
        Convention::Normal => {
            let mut search = NimberSearch::of_any(rules, run);
            search.announce("searching");
            Box::new(search)
        }
        Convention::Misere => misere_judge(rules, run),
    }
}

/// The same in misère play. A game that needs only this is spared a copy of the nimber search.
pub fn misere_judge<'a, R: Ruleset>(
    rules: &'a R,
    run: &'a Run,
) -> Box<dyn Judge<R::Part> + Send + 'a> {
    let mut search = MisereSearch::new(rules, AsMet::default(), run);
    search.stage = run.stage("parts", 0);
    Box::new(search)
}
