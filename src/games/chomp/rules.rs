//! Chomp for the engine: its options, its picture, and bites as they are typed.

use std::ops::ControlFlow;

use super::shape::{Bite, Shape};
use crate::engine::{Convention, Move, Notation, Ruleset};
use crate::error::{Result, bad_input};
use crate::text::show::{aligned, counted, quoted};

/// A shape is drawn square by square up to this size, and cut off beyond it.
const WIDEST_DRAWN: usize = 20;
const TALLEST_DRAWN: usize = 30;

pub struct Chomp;

impl Ruleset for Chomp {
    type Part = Shape;

    /// The smallest bite is first: in a lost game it leaves the most room for a mistake.
    fn options(
        &self,
        shape: &Shape,
        mut visit: impl FnMut(&[Shape]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        shape.bites().rev().try_for_each(|bite| visit(&[shape.after(bite)]))
    }
}

impl Notation for Chomp {
    type Position = Shape;

    fn parts(&self, shape: &Shape) -> Vec<Shape> {
        vec![shape.clone()]
    }

    fn moves(&self, shape: &Shape, _: usize, left: &[Shape]) -> Vec<Move<Shape>> {
        let mut rows = left[0].rows().to_vec();
        rows.resize(shape.height(), 0);
        Vec::from_iter(shape.bite_to(&rows).map(|bite| after(shape, bite)))
    }

    fn read(&self, typed: &str) -> Result<Shape> {
        Shape::parse(typed)
    }

    fn write(&self, shape: &Shape) -> String {
        shape.to_string()
    }

    fn instructions(&self, _: &Shape, _: Convention) -> String {
        "Type a square as row:col, such as 2:3, to bite it off with all to its right and below. \
         Whoever is left with the poison, X, loses."
            .to_owned()
    }

    fn draw(&self, shape: &Shape) -> String {
        draw(shape, &[])
    }

    fn read_move(&self, shape: &Shape, typed: &str) -> Result<Move<Shape>> {
        let square = typed.trim().trim_start_matches("bite");
        let parts = square.split([':', ',', ' ']).filter(|part| !part.is_empty());
        let Ok(&[row, col]) =
            parts.map(str::parse).collect::<std::result::Result<Vec<_>, _>>().as_deref()
        else {
            bad_input!("{} is not a square like 2:3", quoted(typed));
        };
        match (Bite { row, col }) {
            bite if shape.allows(bite) => Ok(after(shape, bite)),
            Bite { row: 1, col: 1 } => bad_input!("1:1 is the poison"),
            bite => bad_input!("there is no square at {bite}"),
        }
    }
}

/// The board, with `X` for the poison and `*` for the `marked` squares.
pub fn draw(shape: &Shape, marked: &[Bite]) -> String {
    let square = |row, col| match (Bite { row, col }) {
        Bite { row: 1, col: 1 } => "X",
        bite if marked.contains(&bite) => "*",
        _ => "#",
    };
    let heading = (1..=shape.width().min(WIDEST_DRAWN)).map(|col| col.to_string());
    let mut lines = vec![std::iter::once(String::new()).chain(heading).collect::<Vec<_>>()];
    for (row, &length) in (1..).zip(shape.rows()).take(TALLEST_DRAWN) {
        let squares = (1..=length).take(WIDEST_DRAWN).map(|col| square(row, col).to_owned());
        let mut line: Vec<_> = std::iter::once(row.to_string()).chain(squares).collect();
        line.extend((length as usize > WIDEST_DRAWN).then(|| format!("… {length}")));
        lines.push(line);
    }
    let hidden = shape.height().saturating_sub(TALLEST_DRAWN) as u64;
    let below = (hidden > 0).then(|| format!("  … and {}\n", counted(hidden, "more row")));
    aligned(&lines) + &below.unwrap_or_default()
}

fn after(shape: &Shape, bite: Bite) -> Move<Shape> {
    Move { words: format!("bite {bite}"), to: shape.after(bite) }
}
