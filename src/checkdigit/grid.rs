//! The parity grid: every row and every column has an even number of ones.

use std::fmt;
use std::str::FromStr;

use super::{digit, marks, spelled};
use crate::error::{Error, Result, bad_input};
use crate::text::show::{counted, joined};

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub(super) bits: Vec<u8>,
    pub(super) width: usize,
}

impl Grid {
    /// The rows and the columns that are odd, counted from 1.
    pub fn odd_lines(&self) -> [Vec<usize>; 2] {
        let odd = |parities: Vec<u8>| {
            (1..).zip(parities).filter(|line| line.1 == 1).map(|line| line.0).collect()
        };
        [odd(self.rows().map(parity).collect()), odd(self.column_parities())]
    }

    /// The grid with a column and a row of parity bits added.
    pub fn completed(&self) -> Grid {
        let bits = self.rows().flat_map(|row| row.iter().copied().chain([parity(row)])).collect();
        let mut grid = Grid { bits, width: self.width + 1 };
        grid.bits.extend(grid.column_parities());
        grid
    }

    /// The grid with the bit at a row and a column, counted from 1, flipped.
    pub fn flipped(&self, row: usize, column: usize) -> Grid {
        let mut grid = self.clone();
        grid.bits[(row - 1) * self.width + column - 1] ^= 1;
        grid
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.bits.chunks(self.width)
    }

    fn column_parities(&self) -> Vec<u8> {
        let column = |index| parity(self.bits.iter().skip(index).step_by(self.width));
        (0..self.width).map(column).collect()
    }
}

fn parity<'a>(bits: impl IntoIterator<Item = &'a u8>) -> u8 {
    bits.into_iter().fold(0, |parity, bit| parity ^ bit)
}

impl FromStr for Grid {
    type Err = Error;

    /// Rows end at a slash or a line end; if there is neither, at a comma or a space.
    fn from_str(typed: &str) -> Result<Self> {
        let ends = if typed.trim().contains(['/', '\n']) { ['/', '\n'] } else { [',', ' '] };
        let rows = typed.split(ends).filter(|row| marks(row).next().is_some());
        let mut grid = Grid { bits: Vec::new(), width: 0 };
        for (row, number) in rows.zip(1..) {
            let bits = marks(row).map(|mark| digit(mark, 2)).collect::<Result<Vec<u8>>>();
            let bits = bits.map_err(|error| error.at(format!("row {number}")))?;
            if number > 1 && bits.len() != grid.width {
                let found = counted(bits.len() as u64, "bit");
                bad_input!("row {number} has {found}, but row 1 has {}", grid.width);
            }
            grid.width = bits.len();
            grid.bits.extend(bits);
        }
        if grid.bits.is_empty() {
            bad_input!("the grid has no bits; give its rows, as in 011/101/110");
        }
        Ok(grid)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(self.rows().map(spelled), "/"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_flipped_bit_is_located(typed in "([01]{3}[/ \n]|[01/,é-]){0,6}", pick in 0..99_usize) {
            let Ok(grid) = typed.parse::<Grid>().map(|grid| grid.completed()) else { return Ok(()) };
            prop_assert_eq!(&grid.to_string().parse::<Grid>().unwrap(), &grid);
            prop_assert!(grid.odd_lines().concat().is_empty());
            let (row, column) = (1 + pick / grid.width % grid.rows().count(), 1 + pick % grid.width);
            prop_assert_eq!(grid.flipped(row, column).odd_lines(), [[row], [column]]);
        }
    }
}
