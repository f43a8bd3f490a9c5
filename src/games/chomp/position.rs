//! One position: the verdict from a search of the shapes inside it, its picture, and play.

use super::grundy::Grundy;
use super::search::Search;
use super::shape::{Bite, Shape};
use super::sink::{Batch, Sink};
use crate::error::{Result, bad_input};
use crate::games::play::{Advice, Move, Playable};
use crate::nimber::Outcome;
use crate::run::Run;
use crate::text::show::{aligned, counted, quoted};

/// Up to this many positions times squares, the Grundy value takes a small part of a second.
const CHEAP_VALUE: f64 = 2e9;

/// A shape is drawn square by square up to this size, and cut off beyond it.
const WIDEST_DRAWN: usize = 20;
const TALLEST_DRAWN: usize = 30;

const JOB: &str = "this position";

/// The bites that leave a P-position, in reading order. There are none if `shape` is itself one.
pub fn winning_bites(shape: &Shape, run: &Run) -> Result<Vec<Bite>> {
    let flat = shape.laid_flat();
    let search = Search::plan(&flat, |_| 0.0, &JOB, run)?;
    let mut lookouts =
        vec![Lookout { shape: &flat, rows: Vec::new(), bites: Vec::new() }; search.workers];
    search.run(&mut lookouts, run)?;
    let bites = lookouts.into_iter().flat_map(|lookout| lookout.bites);
    let mut bites: Vec<Bite> =
        if shape.is_tall() { bites.map(Bite::transposed).collect() } else { bites.collect() };
    bites.sort();
    Ok(bites)
}

/// The value takes up to a pass for each square, where the outcome takes one.
pub fn value_is_cheap(shape: &Shape) -> bool {
    shape.positions() * shape.squares() as f64 <= CHEAP_VALUE
}

pub fn value(shape: &Shape, run: &Run) -> Result<u64> {
    let flat = shape.laid_flat();
    let plan = Grundy::plan(&flat, 0.0, &"the Grundy value of this position", run)?;
    Ok(plan.of_some([flat].into_iter(), run)?[0].into())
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

pub fn after(shape: &Shape, bite: Bite) -> Move<Shape> {
    Move { words: format!("bite {bite}"), to: shape.after(bite) }
}

/// Chomp against a perfect player.
pub struct Game<'a>(&'a Run);

impl<'a> Game<'a> {
    /// Refuses a start that is too large to solve.
    pub fn new(start: &Shape, run: &'a Run) -> Result<Self> {
        Search::plan(&start.laid_flat(), |_| 0.0, &JOB, run).map(|_| Game(run))
    }
}

impl Playable for Game<'_> {
    type Position = Shape;

    fn instructions(&self) -> String {
        "Type a square as row:col, such as 2:3, to bite it off with all to its right and below. \
         Whoever is left with the poison, X, loses."
            .to_owned()
    }

    fn draw(&self, shape: &Shape) -> String {
        draw(shape, &[])
    }

    fn ending(&self, shape: &Shape) -> Option<Outcome> {
        (shape.squares() == 1).then_some(Outcome::P)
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

    fn advise(&mut self, shape: &Shape) -> Result<Advice<Shape>> {
        // In a lost game, the smallest bite leaves the most room for a mistake.
        let smallest = Bite { row: shape.height() as u32, col: shape.rows()[shape.height() - 1] };
        let (bite, outcome) = match winning_bites(shape, self.0)?.first() {
            Some(&bite) => (bite, Outcome::N),
            None => (smallest, Outcome::P),
        };
        Ok(Advice { choice: after(shape, bite), outcome: Some(outcome) })
    }
}

/// Watches for P-positions that are one bite away from `shape`.
#[derive(Clone)]
struct Lookout<'a> {
    shape: &'a Shape,
    rows: Vec<u32>,
    bites: Vec<Bite>,
}

impl Sink for Lookout<'_> {
    #[inline(always)]
    fn take(&mut self, batch: &impl Batch) -> Result<()> {
        let upper = batch.upper();
        if self.shape.rows().starts_with(upper) || self.shape.bite_to(upper).is_some() {
            // Below the bite no row is longer than the cut, nor shorter than it has to be.
            let (lowest, second) = (upper[upper.len() - 1], self.shape.rows().get(upper.len()));
            let next = second
                .filter(|_| !self.shape.rows().starts_with(upper))
                .map(|&row| row.min(lowest));
            for lower in batch.lower().filter(|lower| next.is_none_or(|next| lower[0] == next)) {
                upper.clone_into(&mut self.rows);
                self.rows.extend_from_slice(lower);
                self.bites.extend(self.shape.bite_to(&self.rows));
            }
        }
        Ok(())
    }
}
