//! Nim: a move takes any number of counters from one pile.
//!
//! The value of a position is the nim-sum, or xor, of its piles (Bouton). The misère value is the
//! same, except that its last bit flips when no pile has more than 1. Both take one pass.

use super::piles;
use crate::error::Result;
use crate::games::play::{Advice, Move, Playable};
use crate::nimber::Outcome;

#[derive(Clone, Copy, Debug)]
pub struct Nim {
    /// Whether the last move loses.
    pub misere: bool,
}

impl Nim {
    pub fn grundy(self, piles: &[u64]) -> u64 {
        nim_sum(piles) ^ u64::from(self.is_reversed(piles))
    }

    /// Whether a nim-sum of 0 wins for the player to move, instead of losing.
    pub fn is_reversed(self, piles: &[u64]) -> bool {
        self.misere && piles.iter().all(|&pile| pile <= 1)
    }

    pub fn winning_moves(self, piles: &[u64]) -> impl ExactSizeIterator<Item = Move<Vec<u64>>> {
        let (sum, large) = (nim_sum(piles), piles.iter().filter(|&&pile| pile > 1).count());
        let win = |(index, &pile): (usize, &u64)| {
            let others_are_small = large == usize::from(pile > 1);
            let left = sum ^ pile ^ u64::from(self.misere && others_are_small);
            (left < pile).then(|| (index, pile - left))
        };
        let wins: Vec<_> = piles.iter().enumerate().filter_map(win).collect();
        wins.into_iter().map(|(index, amount)| take(piles, index, amount))
    }
}

pub fn binary_columns(piles: &[u64]) -> String {
    piles::binary_columns("pile", piles.iter().copied().enumerate())
}

fn nim_sum(piles: &[u64]) -> u64 {
    piles.iter().fold(0, |sum, pile| sum ^ pile)
}

fn take(piles: &[u64], index: usize, amount: u64) -> Move<Vec<u64>> {
    let mut to = piles.to_vec();
    to[index] -= amount;
    Move { words: format!("take {amount} from pile {}", index + 1), to }
}

impl Playable for Nim {
    type Position = Vec<u64>;

    fn instructions(&self) -> String {
        let result = if self.misere { "loses" } else { "wins" };
        format!("Type a pile and how many to take from it, as in 2 3. The last move {result}.")
    }

    fn draw(&self, piles: &Vec<u64>) -> String {
        piles::tallies("pile", piles)
    }

    fn ending(&self, piles: &Vec<u64>) -> Option<Outcome> {
        piles.iter().all(|&pile| pile == 0).then(|| Outcome::of_grundy(self.grundy(piles)))
    }

    fn read_move(&self, piles: &Vec<u64>, typed: &str) -> Result<Move<Vec<u64>>> {
        piles::read_move("pile", piles, typed).map(|(index, amount)| take(piles, index, amount))
    }

    fn advise(&mut self, piles: &Vec<u64>) -> Result<Advice<Vec<u64>>> {
        let largest = (0..piles.len()).max_by_key(|&index| piles[index]).unwrap_or(0);
        let choice = self.winning_moves(piles).next().unwrap_or_else(|| take(piles, largest, 1));
        Ok(Advice { choice, outcome: Some(Outcome::of_grundy(self.grundy(piles))) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nimber::mex;

    /// By induction on the piles, values that obey the definition everywhere are the true ones.
    #[test]
    fn values_and_winning_moves_obey_the_definition() {
        for game in [Nim { misere: false }, Nim { misere: true }] {
            for code in 0..9_u64.pow(4) {
                let piles = &[1, 9, 81, 729].map(|unit| code / unit % 9);
                let from = |index| (1..=piles[index]).map(move |k| take(piles, index, k));
                let mut moves: Vec<_> = (0..4).flat_map(from).collect();
                let value = match code {
                    0 => game.misere.into(),
                    _ => mex(moves.iter().map(|m| game.grundy(&m.to))),
                };
                assert_eq!(game.grundy(piles), value, "{game:?} {piles:?}");
                moves.retain(|m| game.grundy(&m.to) == 0);
                assert_eq!(game.winning_moves(piles).collect::<Vec<_>>(), moves);
            }
        }
    }
}
