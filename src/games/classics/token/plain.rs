//! The definition: each square's value is the mex of those of its options.

use super::{Square, Token};
use crate::nimber::mex;

/// The values, by `up` and then `right`, of the squares less than `reach` from the goal each way.
pub fn values(game: &Token, reach: usize) -> Vec<Vec<u64>> {
    let mut values = vec![vec![0; game.board.cols.min(reach)]; game.board.rows.min(reach)];
    for up in 0..values.len() {
        for right in 0..values[up].len() {
            let options = game.options(Square { up, right });
            values[up][right] = mex(options.map(|option| values[option.up][option.right]));
        }
    }
    values
}
