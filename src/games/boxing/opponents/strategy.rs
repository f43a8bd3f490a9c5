//! The strategies, and an opponent that follows one.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::board::Board;
use super::{alphabeta, mcts};
use crate::games::boxing::arena::{Arena, Square};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    Random,
    Greedy,
    Ones,
    Alphabeta,
    Mcts,
}

impl Strategy {
    /// Each with its name, and what it plays.
    pub const ALL: [(Strategy, &str, &str); 5] = [
        (Strategy::Random, "random", "Any legal square, each as likely as another"),
        (Strategy::Greedy, "greedy", "A largest square"),
        (Strategy::Ones, "ones", "A 1×1 square"),
        (
            Strategy::Alphabeta,
            "alphabeta",
            "Iterative deepening alpha-beta, with a transposition table",
        ),
        (Strategy::Mcts, "mcts", "Monte Carlo tree search, which also proves wins and losses"),
    ];

    pub fn name(self) -> &'static str {
        Strategy::ALL[self as usize].1
    }
}

/// A strategy, with what it remembers during one game.
pub struct Opponent {
    strategy: Strategy,
    /// The player's budget, which this one's is made to match.
    nodes: u64,
    table: alphabeta::Table,
}

impl Opponent {
    pub fn new(strategy: Strategy, nodes: u64) -> Self {
        Opponent { strategy, nodes, table: alphabeta::Table::default() }
    }

    /// The move to make, unless the game is over.
    pub fn choose(&mut self, arena: &Arena, rng: &mut impl Rng) -> Option<Square> {
        let board = Board::new(arena.free());
        let searched = match self.strategy {
            Strategy::Alphabeta if board.ending().is_none() => {
                alphabeta::choose(board, &mut self.table, self.nodes, rng)
            }
            Strategy::Mcts if board.ending().is_none() => mcts::choose(board, self.nodes, rng),
            _ => None,
        };
        searched.map(|square| arena.turn(square)).or_else(|| {
            let mut squares = arena.squares();
            let largest = squares.first()?.side;
            match self.strategy {
                Strategy::Greedy => squares.retain(|square| square.side == largest),
                Strategy::Ones => squares.retain(|square| square.side == 1),
                _ => {}
            }
            squares.choose(rng).copied()
        })
    }
}
