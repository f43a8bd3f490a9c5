//! The game on whole arenas, as its players see it.

use std::ops::ControlFlow;

use super::arena::{Arena, Square};
use super::blocks::Blocks;
use super::region::Region;
use super::split::regions;
use crate::engine::{ByParts, Convention, Judge, Move, Notation, Ruleset};
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::text::number;

pub struct Boxing;

/// Hands `work` a judge of misère play. It searches sums of regions, with no mirror strategy.
pub fn with_misere_judge<T>(run: &Run, work: impl FnOnce(&mut dyn Judge<Arena>) -> T) -> T {
    let parts = |arena: &Arena| {
        let loose = (arena.loose_cells() % 2 == 1).then_some(Region::LOOSE_CELL);
        regions(arena.blocks()).map(|placed| placed.region).chain(loose).collect()
    };
    work(&mut ByParts::new(&Boxing, &Blocks::new(run), &parts, run))
}

/// A low estimate of the sums that play can reach, by the blocks of the largest region.
pub fn least_reachable(arena: &Arena) -> f64 {
    let blocks = regions(arena.blocks()).map(|placed| placed.blocks.count()).max().unwrap_or(0);
    (f64::from(blocks) / 2.0).exp2()
}

impl Ruleset for Boxing {
    type Part = Arena;

    fn options(
        &self,
        arena: &Arena,
        mut visit: impl FnMut(&[Arena]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        arena.squares().into_iter().try_for_each(|square| visit(&[arena.after(square)]))
    }
}

impl Notation for Boxing {
    type Position = Arena;

    fn parts(&self, &arena: &Arena) -> Vec<Arena> {
        vec![arena]
    }

    fn moves(&self, arena: &Arena, _: usize, left: &[Arena]) -> Vec<Move<Arena>> {
        let squares = arena.squares().into_iter().filter(|&square| arena.after(square) == left[0]);
        squares.map(|square| Move { words: square.to_string(), to: left[0] }).collect()
    }

    fn read(&self, typed: &str) -> Result<Arena> {
        typed.parse()
    }

    fn write(&self, arena: &Arena) -> String {
        arena.to_string()
    }

    fn draw(&self, arena: &Arena) -> String {
        arena.picture(|_, _| '-')
    }

    fn instructions(&self, _: &Arena, convention: Convention) -> String {
        format!(
            "Capture a square of free cells (-); the last cell {}. Type the row and column of its \
             top left cell,\nand its side: 2 5 3 takes the 3×3 square at row 2, column 5.",
            convention.last_mover()
        )
    }

    fn read_move(&self, arena: &Arena, typed: &str) -> Result<Move<Arena>> {
        let whole = |item| Ok(usize::try_from(number::whole(item)?).unwrap_or(usize::MAX));
        let square = match number::items(typed).map(whole).collect::<Result<Vec<_>>>().as_deref() {
            Ok(&[row @ 1..=usize::MAX, col @ 1..=usize::MAX, ref side @ ..]) if side.len() <= 1 => {
                Square { row: row - 1, col: col - 1, side: side.first().copied().unwrap_or(1) }
            }
            _ => bad_input!("type a row, a column and a side, each from 1, such as 2 5 3"),
        };
        Ok(Move { to: arena.try_after(square)?, words: square.to_string() })
    }
}
