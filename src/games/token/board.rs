//! The board and its squares.

use std::fmt;
use std::str::FromStr;

use sha2::Digest;

use crate::error::{Error, Result, bad_input, refuse};
use crate::store::digest::sha256;
use crate::text::number;
use crate::text::show::{grouped, quoted};

const MOST_SQUARES: u64 = 1_000_000_000;

/// A square, by its distances from the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Hash)]
pub struct Square {
    pub up: usize,
    pub right: usize,
}

impl Square {
    /// The square `steps` away in a direction, unless that is off the board.
    pub(super) fn moved(self, (up, right): (usize, usize), steps: usize) -> Option<Square> {
        let (up, right) =
            (self.up.checked_sub(up * steps)?, self.right.checked_sub(right * steps)?);
        Some(Square { up, right })
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let distance = |text| number::whole(text).map(|n| n.try_into().unwrap_or(usize::MAX));
        match number::items(typed).take(3).collect::<Vec<_>>()[..] {
            [up, right] => Ok(Square { up: distance(up)?, right: distance(right)? }),
            _ => bad_input!("{} is not a square: give up,right, as in 7,7", quoted(typed.trim())),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.up, self.right)
    }
}

#[derive(Debug, PartialEq)]
pub struct Board {
    pub rows: usize,
    pub cols: usize,
    /// Whether each square is swamp; empty if none is.
    swamp: Vec<bool>,
}

impl Board {
    /// A board with no swamp.
    pub fn clear(rows: u64, cols: u64) -> Result<Self> {
        if !(1..=MOST_SQUARES).contains(&rows.saturating_mul(cols)) {
            refuse!("a board may have from 1 to {} squares", grouped(MOST_SQUARES));
        }
        Ok(Board { rows: rows as usize, cols: cols as usize, swamp: Vec::new() })
    }

    /// Sets the swamp, which is in the order of [`Board::squares`].
    pub(super) fn flood(&mut self, swamp: Vec<bool>) {
        self.swamp = if swamp.contains(&true) { swamp } else { Vec::new() };
    }

    pub fn lower_left(&self) -> Square {
        Square { up: self.rows - 1, right: self.cols - 1 }
    }

    /// Refuses a square on which the token cannot stand.
    pub fn admit(&self, square: Square) -> Result<()> {
        if !self.contains(square) {
            bad_input!("{square} is off the board, whose lower left is {}", self.lower_left());
        }
        if !self.is_open(square) {
            bad_input!("{square} is in the swamp");
        }
        Ok(())
    }

    pub fn has_swamp(&self) -> bool {
        !self.swamp.is_empty()
    }

    pub(super) fn area(&self) -> usize {
        self.rows * self.cols
    }

    /// All squares, by `up` and then `right`.
    pub(super) fn squares(&self) -> impl Iterator<Item = Square> {
        (0..self.rows).flat_map(|up| (0..self.cols).map(move |right| Square { up, right }))
    }

    pub(super) fn index(&self, square: Square) -> usize {
        square.up * self.cols + square.right
    }

    pub(super) fn contains(&self, square: Square) -> bool {
        square.up < self.rows && square.right < self.cols
    }

    pub(super) fn is_open(&self, square: Square) -> bool {
        self.swamp.get(self.index(square)) != Some(&true)
    }

    /// The digest of the swamp, if there is one: of a byte for each square, 1 where it is swamp.
    pub(super) fn digest(&self) -> Option<String> {
        let bytes: &[u8] = bytemuck::cast_slice(&self.swamp);
        self.has_swamp().then(|| sha256(|hasher| hasher.update(bytes)))
    }
}
