//! Staircase Nim: a move shifts coins from one stack to the next on its right. The rightmost
//! stack is dead.
//!
//! The value is the nim-sum of the stacks at an odd distance from the rightmost: every move
//! changes just one of them, and any of them can be made any smaller size. It takes one pass.

use super::piles;
use crate::error::{Result, bad_input, refuse};
use crate::games::play::{Advice, Move, Playable};
use crate::nimber::Outcome;

pub struct Staircase;

/// Refuses stacks whose coins could not all be counted in one.
pub fn admit(stacks: &[u64]) -> Result<()> {
    match stacks.iter().try_fold(0_u64, |total, &stack| total.checked_add(stack)) {
        Some(_) => Ok(()),
        None => refuse!("a staircase may hold up to 2^64-1 coins in all"),
    }
}

pub fn grundy(stacks: &[u64]) -> u64 {
    counting(stacks).fold(0, |sum, (_, stack)| sum ^ stack)
}

pub fn binary_columns(stacks: &[u64]) -> String {
    piles::binary_columns("stack", counting(stacks))
}

pub fn winning_moves(stacks: &[u64]) -> impl ExactSizeIterator<Item = Move<Vec<u64>>> {
    let sum = grundy(stacks);
    let win = |(index, stack): (usize, u64)| match stack ^ sum {
        wanted if wanted < stack => Some((index, stack - wanted)),
        wanted if wanted > stack && index > 0 && stacks[index - 1] >= wanted - stack => {
            Some((index - 1, wanted - stack))
        }
        _ => None,
    };
    let wins: Vec<_> = counting(stacks).filter_map(win).collect();
    wins.into_iter().map(|(index, amount)| shift(stacks, index, amount))
}

/// The stacks at an odd distance from the rightmost, with their indices.
fn counting(stacks: &[u64]) -> impl Iterator<Item = (usize, u64)> + Clone {
    stacks.iter().copied().enumerate().skip(stacks.len() % 2).step_by(2)
}

fn shift(stacks: &[u64], index: usize, amount: u64) -> Move<Vec<u64>> {
    let mut to = stacks.to_vec();
    to[index] -= amount;
    to[index + 1] += amount;
    Move { words: format!("move {amount} from stack {}", index + 1), to }
}

fn last_live(stacks: &[u64]) -> Option<usize> {
    stacks.split_last()?.1.iter().rposition(|&stack| stack > 0)
}

impl Playable for Staircase {
    type Position = Vec<u64>;

    fn instructions(&self) -> String {
        "Type a stack and how many of its coins go to the next, as in 2 3. The last move wins."
            .to_owned()
    }

    fn draw(&self, stacks: &Vec<u64>) -> String {
        format!("{}  (dead)\n", piles::tallies("stack", stacks).trim_end())
    }

    fn ending(&self, stacks: &Vec<u64>) -> Option<Outcome> {
        last_live(stacks).is_none().then_some(Outcome::P)
    }

    fn read_move(&self, stacks: &Vec<u64>, typed: &str) -> Result<Move<Vec<u64>>> {
        match piles::read_move("stack", stacks, typed)? {
            (index, _) if index + 1 == stacks.len() => bad_input!("the last stack is dead"),
            (index, amount) => Ok(shift(stacks, index, amount)),
        }
    }

    fn advise(&mut self, stacks: &Vec<u64>) -> Result<Advice<Vec<u64>>> {
        let stall = || shift(stacks, last_live(stacks).unwrap_or(0), 1);
        let choice = winning_moves(stacks).next().unwrap_or_else(stall);
        Ok(Advice { choice, outcome: Some(Outcome::of_grundy(grundy(stacks))) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nimber::mex;

    #[test]
    fn values_and_winning_moves_obey_the_definition() {
        for length in 1..=6 {
            for code in 0..5_u64.pow(length) {
                let stacks = &(0..length).map(|k| code / 5_u64.pow(k) % 5).collect::<Vec<_>>();
                let from = |index| (1..=stacks[index]).map(move |k| shift(stacks, index, k));
                let mut moves: Vec<_> = (0..stacks.len() - 1).flat_map(from).collect();
                assert_eq!(grundy(stacks), mex(moves.iter().map(|m| grundy(&m.to))), "{stacks:?}");
                moves.retain(|m| grundy(&m.to) == 0);
                assert_eq!(winning_moves(stacks).collect::<Vec<_>>(), moves);
            }
        }
    }
}
