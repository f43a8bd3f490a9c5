//! The player: wins by seeing the end first.
//!
//! It looks for a move to a total of 0, among the moves whose regions are within reach. Until one
//! is found it cuts the hard regions toward pieces that can be solved, and spends as few blocks as
//! it can, so that the opponent still has many chances to go wrong.
//!
//! The budget is counted in nodes and the search has one thread, so games repeat exactly. A proof
//! stays in the memo, where every later reply is found before any of the budget is spent.

use super::arena::{Arena, Square};
use super::endgames::Endgames;
use super::scan::Knowledge;
use super::solver::{Limit, Solver};
use super::sum::{Choice, Part, choices, recall};
use crate::error::Result;
use crate::nimber::Outcome;
use crate::run::Run;

/// Nodes a move: about 50 ms.
pub const NODES: u64 = 600_000;
/// The first try at a move gets one part in this many of the budget.
const SLICES: u64 = 16;

// The weights for cutting, in half blocks, as tuned in games against random play.
/// A block that is kept.
const BLOCK_WORTH: i32 = 4;
/// The bulk of a region that is usually solved within the budget.
const EASY_BULK: i32 = 50;
/// Having one more region that is not.
const HARD_REGION: i32 = 20;

pub struct Decision {
    pub square: Square,
    /// The mover's outcome, if the position is solved.
    pub outcome: Option<Outcome>,
}

pub struct Player<'a> {
    pub solver: Solver<'a>,
    nodes: u64,
    /// Where the latest move that was proved to win led.
    won: Option<Arena>,
}

impl<'a> Player<'a> {
    pub fn new(endgames: &'a Endgames, nodes: u64, run: &Run) -> Result<Self> {
        let solver = Solver::new(endgames, &Run { threads: 1, ..run.clone() })?;
        Ok(Player { solver, nodes, won: None })
    }

    /// The move to make, unless the game is over.
    pub fn decide(&mut self, arena: &Arena) -> Result<Option<Decision>> {
        let knowledge = self.solver.knowledge();
        let mut gains = Vec::new();
        let mut choices =
            choices(arena, knowledge, |part, pieces| gains.push(gain(part, pieces, knowledge)));
        // A memo short of memory may forget part of a proof. That is worked out again, at any cost.
        let leads_here = |won: Arena| won.squares().iter().any(|&reply| won.after(reply) == *arena);
        let nodes = if self.won.is_some_and(leads_here) { u64::MAX } else { self.nodes };
        if let Some(square) = self.find_win(&mut choices, nodes)? {
            self.won = Some(arena.after(square));
            return Ok(Some(Decision { square, outcome: Some(Outcome::N) }));
        }
        let knowledge = self.solver.knowledge();
        let may_win = |choice: &Choice| choice.sum.known_zero(knowledge).is_none();
        let best = choices.iter().zip(gains).max_by_key(|&(choice, gain)| (may_win(choice), gain));
        Ok(best.map(|(choice, _)| Decision {
            square: choice.square,
            outcome: (!may_win(choice)).then_some(Outcome::P),
        }))
    }

    /// Tries the easiest moves first. Proofs differ a hundredfold in cost, so each move gets only
    /// a slice of the `nodes` at a time; the memo keeps its progress.
    fn find_win(&mut self, choices: &mut [Choice], nodes: u64) -> Result<Option<Square>> {
        if let Some(square) = self.known_win(choices) {
            return Ok(Some(square));
        }
        let budget = self.solver.nodes().saturating_add(nodes);
        let mut hopeful: Vec<_> =
            choices.iter().filter(|choice| choice.sum.effort() <= nodes as f32).collect();
        hopeful.sort_by_cached_key(|choice| choice.sum.effort().to_bits());
        let mut slice = self.nodes / SLICES + 1;
        while !hopeful.is_empty() && slice / 2 < nodes {
            let mut undecided = Vec::new();
            for choice in hopeful {
                let nodes = budget.min(self.solver.nodes().saturating_add(slice));
                match self
                    .solver
                    .ask(Limit { nodes, ..Limit::NONE }, |search| choice.sum.is_zero(search))?
                {
                    Some(true) => return Ok(Some(choice.square)),
                    Some(false) => {}
                    None => undecided.push(choice),
                }
            }
            let Some(doubled) = slice.checked_mul(2) else { break };
            (hopeful, slice) = (undecided, doubled);
        }
        Ok(self.known_win(choices))
    }

    fn known_win(&mut self, choices: &mut [Choice]) -> Option<Square> {
        let knowledge = self.solver.knowledge();
        choices.iter_mut().for_each(|choice| choice.sum.refresh(knowledge));
        let won = choices.iter().find(|choice| choice.sum.known_zero(knowledge) == Some(true));
        won.map(|choice| choice.square)
    }
}

/// How much nearer a move brings the arena to being solved, less the blocks that it spends.
fn gain(part: Option<&Part>, pieces: &[Part], knowledge: Knowledge) -> i32 {
    let worth = |part: &Part| BLOCK_WORTH * part.blocks.count() as i32 - trouble(part, knowledge);
    pieces.iter().map(worth).sum::<i32>() - part.map_or(0, worth)
}

/// How far a region is from being solved. Thick regions are harder, so 3×3 squares add to its bulk.
fn trouble(part: &Part, knowledge: Knowledge) -> i32 {
    let bulk = 2 * part.blocks.count() as i32 + part.blocks.eroded().count() as i32;
    if bulk <= EASY_BULK || recall(&part.region, knowledge).value().is_some() {
        return 0;
    }
    bulk - EASY_BULK + HARD_REGION
}
