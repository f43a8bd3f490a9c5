//! All that can be settled about one arena within a limit.

use super::arena::{Arena, Square};
use super::candidates::Candidates;
use super::solver::{Limit, Solver};
use super::sum::{Choice, Sum, choices, parts, recall};
use crate::error::Result;
use crate::nimber::Outcome;

pub struct Analysis {
    /// In reading order of their first cells.
    pub regions: Vec<RegionReport>,
    /// The value of the whole arena.
    pub total: Candidates,
    /// The moves proved to win, the largest square first.
    pub winning: Vec<Square>,
    /// Whether every other move is proved to lose.
    pub all_winning: bool,
}

pub struct RegionReport {
    /// Row and column, from 0, in reading order.
    pub cells: Vec<(usize, usize)>,
    pub blocks: u32,
    pub candidates: Candidates,
}

impl Analysis {
    pub fn outcome(&self) -> Option<Outcome> {
        match self.total.value() {
            Some(value) => Some(Outcome::of_grundy(value.into())),
            None => (!self.total.allows(0)).then_some(Outcome::N),
        }
    }

    /// Whether more time would add nothing.
    pub fn is_complete(&self, with_moves: bool) -> bool {
        let solved = self.regions.iter().all(|region| region.candidates.value().is_some());
        solved && (self.all_winning || !with_moves)
    }
}

/// Searches for the outcome first, then the values, then the winning moves if they are wanted.
pub fn analyse(
    arena: &Arena,
    with_moves: bool,
    solver: &mut Solver,
    limit: Limit,
) -> Result<Analysis> {
    let mut regions: Vec<_> = parts(arena.blocks()).map(|part| part.region).collect();
    regions.sort_by_cached_key(|region| region.effort().to_bits());
    // Glancing at every region, even when no time is given, settles the smallest ones.
    solver
        .ask(Limit::NONE, |search| regions.iter().try_for_each(|region| search.glance(region)))?;

    let mut moves = choices(arena, solver.knowledge(), |_, _| {});
    let sum = Sum::of(arena, solver.knowledge());
    if winning(&mut moves, solver).0.is_empty() {
        solver.ask(limit, |search| sum.is_zero(search))?;
    }
    // A region with a twin does not count toward the total, so it waits.
    for region in &sum.open {
        solver.ask(limit, |search| search.value(region))?;
    }
    let knowledge = solver.knowledge();
    if with_moves && Sum::of(arena, knowledge).known_zero(knowledge) != Some(true) {
        let mut easiest_first: Vec<_> = moves.iter().collect();
        easiest_first.sort_by_cached_key(|choice| choice.sum.effort().to_bits());
        for choice in easiest_first {
            solver.ask(limit, |search| choice.sum.is_zero(search))?;
        }
    }
    for region in &regions {
        solver.ask(limit, |search| search.value(region))?;
    }
    Ok(report(arena, &mut moves, solver))
}

/// Solves each region by a full mex, with no pruning. [`analyse`] then finds everything known.
pub fn solve_by_full_mex(arena: &Arena, solver: &mut Solver, limit: Limit) -> Result<()> {
    for part in parts(arena.blocks()) {
        solver.ask(limit, |search| search.full_mex(&part.region))?;
    }
    Ok(())
}

/// The moves known to win, and whether the rest are known to lose.
fn winning(moves: &mut [Choice], solver: &mut Solver) -> (Vec<Square>, bool) {
    let (mut winning, mut all_known) = (Vec::new(), true);
    for choice in moves {
        choice.sum.refresh(solver.knowledge());
        match choice.sum.known_zero(solver.knowledge()) {
            Some(true) => winning.push(choice.square),
            Some(false) => {}
            None => all_known = false,
        }
    }
    (winning, all_known)
}

fn report(arena: &Arena, moves: &mut [Choice], solver: &mut Solver) -> Analysis {
    let (winning, all_known) = winning(moves, solver);
    let knowledge = solver.knowledge();
    let sum = Sum::of(arena, knowledge);
    let mut total = match &sum.open[..] {
        [] => Candidates::only(sum.known),
        [region] => knowledge.get(region).xor(sum.known),
        _ => Candidates::ANY,
    };
    if !winning.is_empty() {
        total.rule_out(0);
    } else if all_known {
        total = Candidates::only(0);
    }
    let mut regions: Vec<_> = parts(arena.blocks())
        .map(|part| {
            let mut candidates = recall(&part.region, knowledge);
            if sum.open == [part.region] {
                candidates.0 &= total.xor(sum.known).0;
            }
            RegionReport {
                cells: arena.places(part.blocks.covered()),
                blocks: part.blocks.count(),
                candidates,
            }
        })
        .collect();
    regions.sort_by_key(|region| region.cells[0]);
    Analysis { regions, total, winning, all_winning: all_known || total.value() == Some(0) }
}
