//! The take-away game: one pile, and each move takes at most C times what the last one took.

mod plain;
mod position;
mod steps;

pub use position::{Position, Solved};
use serde_json::json;
use steps::{Rows, value_at};

use crate::error::{Result, refuse};
use crate::run::Run;
use crate::table::{Column, Header, Key, Table, Writer};
use crate::text::show::grouped;

const LARGEST_PILE: u64 = 1_000_000_000;
const LARGEST_FACTOR: u64 = 1_000_000;
/// The piles that `verify --deep` recomputes from the definition.
const DEEP_PILES: u64 = 3000;

#[derive(Clone, Copy, Debug)]
pub struct Takeaway {
    factor: u32,
}

/// Which values a table holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// G(n, n − 1) for n from 1.
    Openings,
    /// G(n, limit) for 0 ≤ limit ≤ n.
    Grid,
}

impl Layout {
    /// The rows of a table that reaches the pile `max`.
    pub fn rows(self, max: u64) -> u64 {
        match self {
            Layout::Openings => max,
            Layout::Grid => (max + 1) * (max + 2) / 2,
        }
    }

    /// The limits that the table holds for the pile `n`.
    fn limits(self, n: u64) -> std::ops::Range<u64> {
        match self {
            Layout::Openings => n.saturating_sub(1)..n,
            Layout::Grid => 0..n + 1,
        }
    }
}

impl Takeaway {
    pub fn new(factor: u64) -> Result<Self> {
        if !(1..=LARGEST_FACTOR).contains(&factor) {
            refuse!("the factor goes from 1 to {}", grouped(LARGEST_FACTOR));
        }
        Ok(Takeaway { factor: factor as u32 })
    }

    pub fn title(self) -> String {
        match self.factor {
            1 => "Take-away".to_owned(),
            2 => "Fibonacci Nim".to_owned(),
            factor => format!("Take-away with factor {factor}"),
        }
    }

    pub fn header(self, layout: Layout) -> Header {
        let (n, grundy) = (Column::key("n"), Column::integer("grundy"));
        let (key, columns) = match layout {
            Layout::Openings => (Key::Counter { start: 1 }, vec![n, grundy, Column::outcome()]),
            Layout::Grid => (Key::Triangle, vec![n, Column::key("limit"), grundy]),
        };
        Header::new("takeaway", json!({"factor": self.factor}), key, columns)
    }

    /// Refuses a pile that is past the limit, or past the memory.
    pub fn admit(self, pile: u64, run: &Run) -> Result<()> {
        if pile > LARGEST_PILE {
            refuse!("take-away piles go up to {}", grouped(LARGEST_PILE));
        }
        run.reserve(64.0 * pile as f64, format!("a pile of {}", grouped(pile)))
    }

    /// Extends a table to the pile `max`. The steps are not stored, so earlier piles are replayed.
    pub fn tabulate(self, layout: Layout, max: u64, writer: &mut Writer, run: &Run) -> Result<()> {
        let stored = writer.rows();
        writer.reserve((layout.rows(max) - stored) as f64, run)?;
        let stage = run.stage("piles", max);
        let mut rows = Rows::new(self.factor, max as u32);
        for n in 0..=max {
            let row = rows.next_row();
            if layout.rows(n) > stored {
                layout.limits(n).try_for_each(|limit| writer.push(&[value_at(row, limit)]))?;
            }
            if n % 1024 == 0 || layout == Layout::Grid {
                stage.set(n);
                run.check()?;
                writer.commit_if_due()?;
            }
        }
        Ok(())
    }
}

pub fn verify(table: &Table, deep: bool, _: &Run) -> Result<Vec<String>> {
    let factor = table.header().parameters.get("factor").and_then(|factor| factor.as_u64());
    let layout = if table.header().key == Key::Triangle { Layout::Grid } else { Layout::Openings };
    let game = (factor.and_then(|factor| Takeaway::new(factor).ok()))
        .filter(|game| game.header(layout).same_table(table.header()))
        .ok_or_else(|| table.damaged("its header is not that of a take-away table"))?;
    if !deep {
        return Ok(Vec::new());
    }
    let grid = plain::grid(game.factor, DEEP_PILES as usize);
    let mut last = 0;
    table.for_each_row(0..table.rows().min(layout.rows(DEEP_PILES)), |codes| {
        let (n, limit, found) = match layout {
            Layout::Openings => (codes[0], codes[0] - 1, codes[1]),
            Layout::Grid => (codes[0], codes[1], codes[2]),
        };
        last = n;
        match u64::from(grid[n as usize][limit as usize]) {
            right if right == found => Ok(()),
            right => Err(table.damaged(format!("G({n}, {limit}) is {right}, but it has {found}"))),
        }
    })?;
    Ok(vec![format!("Every pile up to {last} agrees with the definition.")])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_are_the_definition() {
        for factor in [1, 2, 3, 7, 1000] {
            let mut rows = Rows::new(factor, 700);
            for (n, plain) in plain::grid(factor, 700).iter().enumerate() {
                let row = rows.next_row();
                let stepped = (0..=n as u64).map(|limit| value_at(row, limit) as u32);
                assert_eq!(stepped.collect::<Vec<_>>(), *plain, "factor {factor}, pile {n}");
            }
        }
    }
}
