//! The definition: G(n, k) = mex { G(n − j, C·j) : 1 ≤ j ≤ min(k, n) }, in n² time and memory.

/// `grid[n][k]` is G(n, k), for k ≤ n ≤ `max`.
pub fn grid(factor: u32, max: usize) -> Vec<Vec<u32>> {
    let mut grid: Vec<Vec<u32>> = Vec::new();
    for n in 0..=max {
        let (mut row, mut is_option, mut mex) = (vec![0], vec![false; n + 1], 0);
        for take in 1..=n {
            let left = n - take;
            is_option[grid[left][left.min(take * factor as usize)] as usize] = true;
            while is_option[mex] {
                mex += 1;
            }
            row.push(mex as u32);
        }
        grid.push(row);
    }
    grid
}
