//! Opponents that lack the theory: they never split the arena, and know no Grundy values.
//!
//! The two that search do see that loose cells are all alike and that a pair of them changes
//! nothing, as any competent program would.

mod alphabeta;
mod mcts;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::arena::{Arena, Square};
use super::grid::Field;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Strategy {
    /// Any legal square, each as likely as another
    Random,
    /// A largest square
    Greedy,
    /// A 1×1 square
    Ones,
    /// Iterative deepening alpha-beta, with a transposition table
    Alphabeta,
    /// Monte Carlo tree search, which also proves wins and losses
    Mcts,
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

/// The free cells, with at most one of them loose.
#[derive(Clone, Copy, Hash)]
struct Board(Field);

impl Board {
    fn new(free: Field) -> Self {
        let covered = free.eroded().covered();
        let loose = free ^ covered;
        match loose.nth(0) {
            Some((row, col)) if loose.count() % 2 == 1 => {
                Board(covered | Square { row, col, side: 1 }.cells())
            }
            _ => Board(covered),
        }
    }

    fn after(self, square: Square) -> Self {
        Board::new(self.0 & !square.cells())
    }

    /// Whether the mover wins, once no block is left and so no choice.
    fn ending(self) -> Option<bool> {
        self.0.eroded().is_empty().then(|| !self.0.is_empty())
    }

    /// Appends the moves, the largest last.
    fn squares(self, squares: &mut Vec<Square>) {
        let (mut corners, mut side) = (self.0, 1);
        while !corners.is_empty() {
            corners.for_each(|row, col| squares.push(Square { row, col, side }));
            (corners, side) = (corners.eroded(), side + 1);
        }
    }
}
