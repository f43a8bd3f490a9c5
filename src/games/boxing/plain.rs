//! The game straight from its rules, on lists of cells. It shares no code with the solver.

use std::collections::HashMap;

use crate::error::Result;
use crate::nimber::mex;

/// Row and column.
pub type Cell = (usize, usize);

/// The cells of each square that lies within `free`.
pub fn squares(free: &[Cell]) -> Vec<Vec<Cell>> {
    let all_at = |&(row, col): &Cell| {
        let square =
            move |side: usize| (0..side * side).map(|i| (row + i / side, col + i % side)).collect();
        (1..)
            .map(square)
            .take_while(|square: &Vec<Cell>| square.iter().all(|cell| free.contains(cell)))
    };
    free.iter().flat_map(all_at).collect()
}

/// The Grundy value, by way of every subset of the cells. For up to about 20 of them.
pub fn brute_force(free: &[Cell]) -> u64 {
    let as_bits = |square: Vec<Cell>| {
        (0..free.len()).filter(|&i| square.contains(&free[i])).map(|i| 1 << i).sum()
    };
    let moves: Vec<usize> = squares(free).into_iter().map(as_bits).collect();
    let mut values = vec![0_u8; 1 << free.len()];
    for left in 1..values.len() {
        let legal = moves.iter().filter(|&&square| square & !left == 0);
        let seen = legal.fold(0_u64, |seen, square| seen | 1 << values[left ^ square]);
        values[left] = seen.trailing_ones() as u8;
    }
    values[values.len() - 1].into()
}

/// The groups of cells that overlapping 2×2 blocks join.
pub fn regions(free: &[Cell]) -> Vec<Vec<Cell>> {
    let mut regions: Vec<Vec<Cell>> = Vec::new();
    for &(row, col) in free {
        let mut joined = vec![(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)];
        if joined.iter().all(|cell| free.contains(cell)) {
            let overlaps = |region: &mut Vec<Cell>| joined.iter().any(|cell| region.contains(cell));
            let overlapped: Vec<_> = regions.extract_if(.., overlaps).flatten().collect();
            joined.extend(overlapped);
            joined.sort();
            joined.dedup();
            regions.push(joined);
        }
    }
    regions
}

/// The eight turns and reflections of some cells, each sorted and pushed into the corner.
pub fn images(cells: &[Cell]) -> Vec<Vec<Cell>> {
    let mut images = Vec::new();
    let mut turned = cells.to_vec();
    for step in 0..8 {
        // Transposing and flipping in turn goes through all eight.
        let bottom = turned.iter().map(|cell| cell.0).max().unwrap_or(0);
        let left = turned.iter().map(|cell| cell.1).min().unwrap_or(0);
        for (row, col) in &mut turned {
            (*row, *col) = if step % 2 == 0 { (bottom - *row, *col - left) } else { (*col, *row) };
        }
        turned.sort();
        images.push(turned.clone());
    }
    images
}

/// The value of any cells, given the values of regions.
fn sum(free: &[Cell], of_region: &mut dyn FnMut(&[Cell]) -> Result<u64>) -> Result<u64> {
    let regions = regions(free);
    let loose = free.len() - regions.iter().map(Vec::len).sum::<usize>();
    regions.iter().try_fold(loose as u64 % 2, |sum, region| Ok(sum ^ of_region(region)?))
}

/// The mex of the options of `free`, given the values of smaller regions.
pub fn mex_of_options(
    free: &[Cell],
    of_region: &mut dyn FnMut(&[Cell]) -> Result<u64>,
) -> Result<u64> {
    let mut values = Vec::new();
    for square in squares(free) {
        let left: Vec<Cell> = free.iter().copied().filter(|cell| !square.contains(cell)).collect();
        values.push(sum(&left, of_region)?);
    }
    Ok(mex(values))
}

/// A full mex that splits into regions and remembers them. For regions of up to about 30 cells.
#[derive(Default)]
pub struct Splitter(HashMap<Vec<Cell>, u64>);

impl Splitter {
    pub fn value(&mut self, free: &[Cell]) -> Result<u64> {
        sum(free, &mut |region| self.of_region(region))
    }

    fn of_region(&mut self, region: &[Cell]) -> Result<u64> {
        let key = images(region).into_iter().min().unwrap_or_default();
        if let Some(&value) = self.0.get(&key) {
            return Ok(value);
        }
        let value = mex_of_options(region, &mut |smaller| self.of_region(smaller))?;
        self.0.insert(key, value);
        Ok(value)
    }
}
