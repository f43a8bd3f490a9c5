//! A game of your own. Run it with `cargo run --release --example own_game`.
//!
//! The game is Grundy's: a move splits a heap into two of different sizes.

use std::ops::ControlFlow;

use gametab::{Ruleset, Run, Solver};

/// The rules need no data.
pub struct UnequalSplits;

impl Ruleset for UnequalSplits {
    /// A position is a sum of parts. Here a part is one heap.
    type Part = u32;

    /// Shows `visit` the heaps that each move leaves.
    fn options(
        &self,
        &heap: &u32,
        mut visit: impl FnMut(&[u32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for smaller in 1..heap.div_ceil(2) {
            visit(&[smaller, heap - smaller])?;
        }
        ControlFlow::Continue(())
    }
}

fn main() -> gametab::Result<()> {
    let run = Run::new(0)?;
    let mut solver = Solver::new(&UnequalSplits, &run);

    let values: gametab::Result<Vec<u64>> = (0..=20).map(|heap| solver.value(&[heap])).collect();
    println!("Heaps 0 to 20: {:?}", values?);

    let position = [8, 13];
    println!("{position:?} has the value {}.", solver.value(&position)?);
    if let Some(after) = solver.winning_moves(&position)?.first() {
        println!("A winning move leaves {after:?}.");
    }

    let misere = Solver::misere(&UnequalSplits, &run).value(&position)?;
    println!("In misère play it has the value {misere}.");
    Ok(())
}
