//! One or two rows, in linear time.
//!
//! Under a top row p, the P-position has the least second row q ≤ p that no shorter top row has
//! used. So each q is used in turn, and it never catches up with p. This gives q = p − 1, as in
//! David Gale's paper on the game.

use crate::error::Result;
use crate::games::chomp::sink::{Listed, Sink};

pub fn find(bound: &[u32], sink: &mut impl Sink) -> Result<()> {
    let longest_second = bound.get(1).copied().unwrap_or(0);
    let mut unused = 0..=longest_second;
    for top in 1..=bound[0] {
        let Some(second) = unused.next() else { break };
        match bound.len() {
            1 => sink.take(&Listed { upper: &[top], lower: &[[]] })?,
            _ => sink.take(&Listed { upper: &[top], lower: &[[second]] })?,
        }
    }
    Ok(())
}
