//! Minimax, straight from the rules. Time and memory grow as 3 to the number of empty squares.

use rustc_hash::FxHashMap;

use super::board::{Board, Label, for_the_mover};
use crate::nimber::Outcome;

pub fn label(board: &Board) -> Label {
    solve(board, &mut FxHashMap::default())
}

fn solve(board: &Board, known: &mut FxHashMap<Board, Outcome>) -> Label {
    if board.sos().is_some() {
        return None;
    }
    if let Some(&outcome) = known.get(board) {
        return Some(outcome);
    }
    let mut best = if board.empty_squares() == 0 { Outcome::D } else { Outcome::P };
    for writing in board.moves() {
        match for_the_mover(solve(&board.after(writing), known)) {
            Outcome::P => {}
            Outcome::D => best = Outcome::D,
            Outcome::N => {
                best = Outcome::N;
                break;
            }
        }
    }
    known.insert(board.clone(), best);
    Some(best)
}
