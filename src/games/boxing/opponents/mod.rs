//! Opponents that lack the theory: they never split the arena, and know no Grundy values.
//!
//! The two that search do see that loose cells are all alike and that a pair of them changes
//! nothing, as any competent program would.

mod alphabeta;
mod board;
mod mcts;
mod strategy;

pub use strategy::{Opponent, Strategy};
