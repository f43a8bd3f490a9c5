//! Judging one position, which may be a sum.

use rustc_hash::FxHashSet;

use super::boxes::{Solver, fill};
use super::game::Game;
use super::grid::{Bounds, UNKNOWN};
use super::language::{Point, Program, Source, largest};
use super::methods::Methods;
use super::outcomes::Outcomes;
use super::periodic;
use super::proof::{self, ByLaw, Subject};
use super::shapes::reaches_all;
use crate::engine::{Convention, Judge, for_each_option, judge_by_values, misere_judge};
use crate::error::{Error, Result};
use crate::run::Run;
use crate::store::Store;

/// A position starts with a grid for its whole box if that has no more points than this.
const LARGEST_FIRST_GRID: usize = 1 << 24;
/// The box is solved once play has met so many unsolved options: a 16th of it, or at least this many.
const LEAST_PATIENCE: usize = 1 << 16;
/// A position whose box is no larger than this is solved, even if a proof would judge it.
const LARGEST_UNPROVED: usize = 1 << 20;

/// A judge for `sum`. If `outcomes` are all that is wanted, its values may only tell P from N, and only
/// for `sum` and its options.
pub fn judge<'a>(
    source: &Source,
    game: &'a Game,
    sum: &[Point],
    convention: Convention,
    outcomes: bool,
    proofs: Option<&Store>,
) -> Result<Box<dyn Judge<Point> + 'a>> {
    let is_small = Bounds::new(&largest(sum)).is_some_and(|it| it.volume() <= LARGEST_UNPROVED);
    let mut judge = match proofs.filter(|_| !is_small) {
        Some(store) if sum.len() == 1 || !convention.is_misere() => {
            by_proof(source, game, sum.len(), convention, store)?
        }
        _ => None,
    };
    if let (None, [point]) = (&judge, sum)
        && outcomes
        && !game.program.splits()
    {
        judge = or_none(by_outcomes(game, point, convention))?.flatten();
    }
    judge.map_or_else(|| by_values(game, sum, convention), |judge| Ok(Box::new(Distinct(judge))))
}

/// A judge for a sum of so many `parts`, by a stored period with no saltus or by a stored law.
fn by_proof<'a>(
    source: &Source,
    game: &'a Game,
    parts: usize,
    convention: Convention,
    store: &Store,
) -> Result<Option<Box<dyn Judge<Point> + 'a>>> {
    if let Some(value) = periodic::stored_values(source, convention, store)? {
        return Ok(Some(Box::new(judge_by_values(game, convention, value))));
    }
    let mut laws = proof::find(source, convention, store)?.into_iter();
    let law = laws.find(|law| parts == 1 || law.subject == Subject::Values);
    law.map(|law| Ok(Box::new(ByLaw::new(law, source, convention, game.run)?) as _)).transpose()
}

/// A judge for `sum` and all that follows from it.
pub(super) fn by_values<'a>(
    game: &'a Game,
    sum: &[Point],
    convention: Convention,
) -> Result<Box<dyn Judge<Point> + 'a>> {
    if convention.is_misere() && (sum.len() > 1 || game.program.splits()) {
        // Normal play meets the same positions, and names any at which the rules go wrong.
        solve(game.program, sum, Convention::Normal, game.run)?;
        return Ok(Box::new(Distinct(misere_judge(game, game.run))));
    }
    let known = solve(game.program, sum, convention, game.run)?.known;
    let judge = judge_by_values(game, convention, move |point| known.get(point));
    Ok(Box::new(Distinct(Box::new(judge))))
}

/// `None` unless the box below `point` holds all that it needs.
fn by_outcomes<'a>(
    game: &'a Game,
    point: &Point,
    convention: Convention,
) -> Result<Option<Box<dyn Judge<Point> + 'a>>> {
    let (program, run, mut wanted) = (game.program, game.run, vec![*point]);
    let bounds = Bounds::within_limit(&point[..program.arity()])?;
    let outcomes = Outcomes::new(program, convention, bounds, Methods::ALL, run)?;
    // Offsets alone may reach little of the box, and listed moves cost no less there.
    if !outcomes.has_lines_alone() {
        let cheaper = if outcomes.lists_moves() { 16 } else { 1 << 14 };
        let patience = LEAST_PATIENCE.max(bounds.volume() / cheaper);
        if let Some(solver) =
            or_none(as_needed(program, &[*point], convention, patience, run))?.flatten()
        {
            let known = solver.known;
            return Ok(Some(Box::new(judge_by_values(game, convention, move |point| {
                known.get(point)
            }))));
        }
    }
    for_each_option(game, point, |parts| {
        wanted.extend(parts);
        run.reserve(2.0 * size_of_val(&wanted[..]) as f64, "the list of options")
    })?;
    wanted.sort_unstable();
    let is_wanted = |first: &Point, last: &Point| {
        wanted.get(wanted.partition_point(|it| it < first)).is_some_and(|it| it <= last)
    };
    let mut lost = FxHashSet::default();
    let is_solved = wanted.iter().all(|option| bounds.contains(option))
        && outcomes.solve(None, &is_wanted, &mut |found| {
            lost.extend(found.points.into_iter().filter(|it| is_wanted(it, it)));
            Ok(())
        })?;
    let judge = judge_by_values(game, convention, move |point| (!lost.contains(point)).into());
    Ok(is_solved.then(|| Box::new(judge) as _))
}

/// `None` where a whole box fails. The rules may fail only at positions that play does not reach, and
/// those that it does reach may fit where the box does not.
fn or_none<T>(solved: Result<T>) -> Result<Option<T>> {
    match solved {
        Err(Error::Input(_) | Error::Refused(_) | Error::OverBudget(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// Solves only the positions that play reaches. If they are much of the box, it fills the box, which
/// is faster.
fn solve<'a>(
    program: &'a Program,
    sum: &[Point],
    convention: Convention,
    run: &'a Run,
) -> Result<Solver<'a>> {
    let largest = largest(sum);
    let most = &largest[..program.arity()];
    let filled = || {
        let bounds = Bounds::within_memory(most, run)?;
        let mut solver = Solver::new(program, convention, bounds, largest, Methods::ALL, run)?;
        solver.stage = run.stage("positions", bounds.volume() as u64);
        fill(&mut solver, bounds, &mut |solver, rows| {
            solver.stage.set(rows.end as u64);
            Ok(())
        })?;
        solver.stage = Default::default();
        Ok(solver)
    };
    if sum.contains(&largest) && reaches_all(program, most) {
        return filled();
    }
    if let Ok(hull) = Bounds::within_memory(most, run) {
        let solved =
            as_needed(program, sum, convention, LEAST_PATIENCE.max(hull.volume() / 16), run)?;
        if let Some(solver) = solved.map_or_else(|| or_none(filled()), |solver| Ok(Some(solver)))? {
            return Ok(solver);
        }
    }
    Ok(as_needed(program, sum, convention, usize::MAX, run)?.expect("this patience never runs out"))
}

/// `None` if play meets more unsolved options than its `patience`.
fn as_needed<'a>(
    program: &'a Program,
    sum: &[Point],
    convention: Convention,
    patience: usize,
    run: &'a Run,
) -> Result<Option<Solver<'a>>> {
    let (largest, arity) = (largest(sum), program.arity());
    let is_small = |hull: &Bounds| {
        hull.volume() <= LARGEST_FIRST_GRID && 16 * hull.volume() as u64 <= run.memory
    };
    let grid = Bounds::new(&largest[..arity])
        .filter(is_small)
        .map_or_else(|| Bounds::within_limit(&vec![0; arity]), Ok)?;
    let mut solver = Solver::new(program, convention, grid, largest, Methods::ALL, run)?;
    (solver.patience, solver.counts_all, solver.stage) =
        (patience, true, run.stage("positions", 0));
    for point in sum {
        if solver.solve(point)? == UNKNOWN {
            return Ok(None);
        }
    }
    solver.stage = Default::default();
    Ok(Some(solver))
}

/// A judge that lists an option once, however many turns of the loops give it.
struct Distinct<'a>(Box<dyn Judge<Point> + 'a>);

impl Judge<Point> for Distinct<'_> {
    fn convention(&self) -> Convention {
        self.0.convention()
    }

    fn value(&mut self, sum: &[Point]) -> Result<Option<u64>> {
        self.0.value(sum)
    }

    fn prepare(&mut self, sum: &[Point]) -> Result<()> {
        self.0.prepare(sum)
    }

    fn wins_in(
        &mut self,
        sum: &[Point],
        index: usize,
        value: Option<u64>,
        most: usize,
    ) -> Result<Vec<Vec<Point>>> {
        let mut asked = most;
        loop {
            let mut wins = self.0.wins_in(sum, index, value, asked)?;
            let (is_all, mut seen) = (wins.len() < asked, FxHashSet::default());
            wins.retain(|parts| {
                let mut parts = parts.clone();
                parts.sort_unstable();
                seen.insert(parts)
            });
            if is_all || wins.len() >= most {
                wins.truncate(most);
                return Ok(wins);
            }
            asked = asked.saturating_mul(4);
        }
    }
}
