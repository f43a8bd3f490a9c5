//! The two tables: empty rectangles, and every region in a box.

use rayon::prelude::*;
use serde_json::json;

use super::arena::{Arena, LONG_SIDE, SHORT_SIDE};
use super::blocks::{self, Search};
use super::endgames::Endgames;
use super::grid::{Field, Grid, Tile};
use super::region::Region;
use crate::engine::search::{Limit, value_of};
use crate::error::{Result, refuse};
use crate::run::Run;
use crate::table::{Column, Header, Key, Kind, Table, Writer};
use crate::text::show::grouped;

const ROWS_AT_ONCE: u64 = 1 << 12;
pub(super) const GAME: &str = "boxing";
/// The longest rectangle of one or two rows.
const LONGEST_STRIP: u64 = 10_000;
/// The most that (short side − 2) × long side may be. 9×9, at 63, is already out of reach.
const LARGEST_BULK: u64 = 100;

/// The empty rectangles within `rows` × `cols`.
#[derive(Clone, Copy)]
pub struct Rectangles {
    pub rows: u64,
    pub cols: u64,
}

impl Rectangles {
    pub fn new(rows: u64, cols: u64) -> Result<Self> {
        let (short, long) = (rows.min(cols), rows.max(cols));
        let fits =
            long <= LONGEST_STRIP && (short <= 2 || Arena::fits(rows as usize, cols as usize));
        if short == 0 || !fits {
            let strip = grouped(LONGEST_STRIP);
            refuse!(
                "rectangles go up to {SHORT_SIDE}×{LONG_SIDE}, or to 2×{strip}, either way round"
            );
        }
        if short.saturating_sub(2) * long > LARGEST_BULK {
            refuse!(
                "{rows}×{cols} is far beyond what can be solved; --position shows what can be said of it"
            );
        }
        Ok(Rectangles { rows, cols })
    }

    /// A search has no known end, but each cell more makes it take about 1.4 times as long, and 72
    /// take a minute.
    pub fn may_take_hours(self) -> bool {
        self.rows.min(self.cols) > 2 && self.rows * self.cols > 80
    }

    pub fn name(self) -> String {
        format!("boxing-{}x{}", self.rows, self.cols)
    }

    pub fn header(self) -> Header {
        let columns = vec![
            Column::key("rows"),
            Column::key("cols"),
            Column::integer("grundy"),
            Column::outcome(),
        ];
        let key = Key::Grid { start: 1, width: self.cols };
        Header::new(GAME, json!({"rows": self.rows, "cols": self.cols}), key, columns)
    }

    /// Writes the rows that the table still lacks.
    pub(super) fn tabulate(self, search: &mut Search, writer: &mut Writer) -> Result<()> {
        let strips = two_rows(self.rows.max(self.cols) as usize);
        for row in writer.rows()..self.rows * self.cols {
            let (rows, cols) = ((row / self.cols + 1) as usize, (row % self.cols + 1) as usize);
            let value = match (rows.min(cols), rows.max(cols)) {
                (1, long) => long as u64 & 1,
                (2, long) => strips[long].into(),
                _ => {
                    search.announce(&format!("{rows}×{cols}"));
                    value_of(&[rectangle(rows, cols)], search, Limit::NONE)?.expect("no limit")
                }
            };
            writer.push(&[value])?;
            writer.commit_if_due()?;
        }
        Ok(())
    }
}

/// The region that is a rectangle with both sides at least 2.
pub(super) fn rectangle(rows: usize, cols: usize) -> Region {
    Region::new(Field::window(0, rows.max(cols) - 1, 0, rows.min(cols) - 1))
}

/// The values of 2×n for n up to `longest`. A 2×2 square takes two columns out of the strip. A
/// 1×1 square takes one, and leaves a loose cell. The values stay below 16.
pub(super) fn two_rows(longest: usize) -> Vec<u8> {
    let mut values = vec![0_u8];
    for n in 1..=longest {
        let cuts = |left: usize| (0..=left / 2).map(move |a| (a, left - a));
        let singles = cuts(n - 1).map(|(a, b)| values[a] ^ values[b] ^ 1);
        let doubles =
            n.checked_sub(2).into_iter().flat_map(cuts).map(|(a, b)| values[a] ^ values[b]);
        let seen = singles.chain(doubles).fold(0_u64, |seen, value| seen | 1 << value);
        values.push(seen.trailing_ones() as u8);
    }
    values
}

/// Every region within `side` × `side` cells, up to symmetry.
#[derive(Clone, Copy)]
pub struct Regions {
    pub side: usize,
}

impl Regions {
    pub fn new(side: u64) -> Result<Self> {
        if !(2..=Endgames::MAX_SIDE as u64).contains(&side) {
            refuse!("--regions goes from 2 to {}", Endgames::MAX_SIDE);
        }
        Ok(Regions { side: side as usize })
    }

    /// The tables that there can be, the largest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (2..=Endgames::MAX_SIDE).rev().map(|side| Regions { side })
    }

    pub fn name(self) -> String {
        format!("boxing-regions-{}", self.side)
    }

    pub fn header(self) -> Header {
        let columns = vec![
            Column::stored("region", Kind::Bitmap),
            Column::integer("cells"),
            Column::integer("grundy"),
        ];
        Header::new(GAME, json!({"regions": self.side}), Key::Sorted { columns: 1 }, columns)
    }

    /// A full mex of the box meets every region in it: taking the other cells one by one leaves
    /// that region. So the table is that search's memo.
    pub fn tabulate(self, writer: &mut Writer, run: &Run) -> Result<()> {
        // A little over the count, for every side up to the limit.
        let estimate = (0.6 * ((self.side - 1) * (self.side - 1)) as f64).exp2();
        run.reserve(80.0 * estimate + 16e6, format!("the regions of a {0}×{0} box", self.side))?;
        writer.reserve(16.0 * estimate, run)?;
        let endgames = Endgames::none();
        let mut search = blocks::search(&endgames, run)?;
        search.memo().packed.reserve(0, estimate as usize)?;
        search.announce(&format!("regions in {0}×{0}", self.side));
        let whole = rectangle(self.side, self.side);
        search.solve(|worker| worker.full_mex(&whole))?;

        let mut rows = Vec::with_capacity(estimate as usize);
        for (blocks, candidates) in search.memo().packed.entries(0) {
            let blocks: Tile = Grid([blocks]);
            // Seven rows of cells leave the lowest byte free for the value.
            rows.push(blocks.covered().canonical().0[0] << 8 | candidates.least());
        }
        drop(search);
        run.parallel(|| rows.par_sort_unstable());
        run.check()?;
        writer.make_room_for(&[rows.last().map_or(0, |row| row >> 8), 0, 0])?;
        rows.iter().try_for_each(|row| {
            writer.push(&[row >> 8, (row >> 8).count_ones().into(), row & 0xff])
        })
    }

    /// Indexes a stored table for the solver.
    pub fn endgames(self, table: &Table, run: &Run) -> Result<Endgames> {
        let endgames = Endgames::with_room(self.side, table.rows())?;
        let insert = |piece: u64| {
            let rows = piece * ROWS_AT_ONCE..table.rows().min((piece + 1) * ROWS_AT_ONCE);
            let (mut cells, mut values) = (Vec::new(), Vec::new());
            table.codes(0, rows.clone(), &mut cells)?;
            table.codes(2, rows, &mut values)?;
            match endgames.extend(&cells, &values) {
                true => Ok(()),
                false => Err(table.damaged("it has a row that is no region of its box")),
            }
        };
        let pieces = 0..table.rows().div_ceil(ROWS_AT_ONCE);
        run.parallel(|| pieces.into_par_iter().try_for_each(insert))?;
        Ok(endgames)
    }
}
