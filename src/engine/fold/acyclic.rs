//! Solving each position after its options, in a game that ends.
//!
//! The value is the mex of the options' values. The remoteness is 1 more than the least of those of the options that
//! lose, or else than the greatest (C. A. B. Smith 1966). The score is the most that a move gains, less the score of
//! its option.
//!
//! The search is depth first, on a stack of its own. A position waits for a few of its unsolved options, and is
//! listed again; each wait is for more. So the stack stays short, and no position is listed over eight times.

use super::met::{Listing, Node, Numbered, Options};
use super::solution::{EXCLUDED, Fold, Solution};
use crate::engine::cycle;
use crate::error::{Result, bad_input};
use crate::run::Run;

const UNSEEN: u32 = u32::MAX;
const BEGUN: u32 = u32::MAX - 1;
/// A position first waits for this many options, and each time for so many times as many.
const AWAITED: usize = 16;

pub fn solve(game: &mut dyn Numbered, roots: Node, fold: Fold, run: &Run) -> Result<Solution> {
    let (mut solution, mut options, mut seen) = (Solution::new(fold), Options::new(), Vec::new());
    let bytes = 4 + 4 * usize::from(fold.has_remoteness) + 8 * usize::from(fold.has_scores);
    run.reserve((bytes * game.count()) as f64, "solving the table")?;
    solution.grow_to(game.count());
    // Positions, each with the number of times that it has been listed.
    let (mut stack, stage) = (Vec::<(Node, u32)>::new(), run.stage("positions", roots.into()));
    for root in 0..roots {
        stage.set(root.into());
        stack.push((root, 0));
        while let Some((node, listings)) = stack.pop() {
            if listings == 0 && solution.values[node as usize] != UNSEEN {
                continue;
            }
            run.check()?;
            options.clear();
            let listing = game.list(node, &mut options)?;
            solution.grow_to(game.count());
            let values = &mut solution.values;
            values[node as usize] = if listing == Listing::Position { BEGUN } else { EXCLUDED };
            if options.iter().all(|it| values[it.0 as usize] < BEGUN) {
                if listing == Listing::Position
                    && solution.settle(node, &options, &mut seen).is_none()
                {
                    bad_input!("overflow: the score of {} is beyond ±2^63", game.name(node));
                }
                continue;
            }
            stack.push((node, listings + 1));
            if let Some(&(again, _)) = options.iter().find(|it| values[it.0 as usize] == BEGUN) {
                let path = stack.iter().filter(|it| it.1 > 0).map(|it| it.0);
                let cycle = path.skip_while(|&it| it != again).collect();
                return Err(cycle::error(cycle, fold.has_scores, |it| game.name(it)));
            }
            options.retain(|it| values[it.0 as usize] == UNSEEN);
            options.truncate(AWAITED.saturating_pow(listings + 1));
            stack.extend(options.iter().rev().map(|it| (it.0, 0)));
        }
    }
    Ok(solution)
}

impl Solution {
    #[inline]
    fn grow_to(&mut self, count: usize) {
        if count > self.values.len() {
            self.values.resize(count, UNSEEN);
            self.remoteness.resize(if self.fold.has_remoteness { count } else { 0 }, 0);
            self.scores.resize(if self.fold.has_scores { count } else { 0 }, 0);
        }
    }

    /// Solves a position whose options are solved, unless its score overflows. For each value, `seen` has the last
    /// position that had an option with it.
    #[inline]
    fn settle(&mut self, node: Node, options: &Options, seen: &mut Vec<Node>) -> Option<()> {
        let (own, nodes) = (node as usize, || options.iter().map(|it| it.0 as usize));
        if options.is_empty() {
            self.values[own] = self.fold.convention.final_value() as u32;
            return Some(());
        }
        seen.resize(seen.len().max(options.len() + 1), UNSEEN);
        for option in nodes() {
            seen[options.len().min(self.values[option] as usize)] = node;
        }
        self.values[own] =
            seen[..options.len()].iter().take_while(|&&last| last == node).count() as u32;
        if self.fold.has_remoteness {
            let of = |option: usize| self.remoteness[option];
            let quickest = nodes().filter(|&it| self.values[it] == 0).map(of).min();
            self.remoteness[own] = 1 + quickest.or_else(|| nodes().map(of).max())?;
        }
        if self.fold.has_scores {
            let net =
                |&(to, gain): &(Node, i64)| i128::from(gain) - i128::from(self.scores[to as usize]);
            self.scores[own] = options.iter().map(net).max()?.try_into().ok()?;
        }
        Some(())
    }
}
