//! The arena as the opponents that search see it.

use crate::games::boxing::arena::Square;
use crate::games::boxing::grid::Field;

/// The free cells, with at most one of them loose.
#[derive(Clone, Copy, Hash)]
pub struct Board(pub Field);

impl Board {
    pub fn new(free: Field) -> Self {
        let covered = free.eroded().covered();
        let loose = free ^ covered;
        match loose.nth(0) {
            Some((row, col)) if loose.count() % 2 == 1 => {
                Board(covered | Square { row, col, side: 1 }.cells())
            }
            _ => Board(covered),
        }
    }

    pub fn after(self, square: Square) -> Self {
        Board::new(self.0 & !square.cells())
    }

    /// Whether the mover wins, once no block is left and so no choice.
    pub fn ending(self) -> Option<bool> {
        self.0.eroded().is_empty().then(|| !self.0.is_empty())
    }

    /// Appends the moves, the largest last.
    pub fn squares(self, squares: &mut Vec<Square>) {
        let (mut corners, mut side) = (self.0, 1);
        while !corners.is_empty() {
            corners.for_each(|row, col| squares.push(Square { row, col, side }));
            (corners, side) = (corners.eroded(), side + 1);
        }
    }
}
