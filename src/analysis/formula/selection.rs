//! The rows that `--range` and `--where` choose.

use std::ops::{Range, RangeInclusive};

use super::columns::Formula;
use crate::analysis::scan::{BATCH, count, pieces, scan};
use crate::analysis::{Data, Value};
use crate::error::{Error, Result, bad_input};
use crate::run::Run;
use crate::table::partition_point;
use crate::text::show::printable;

pub struct Selection<'a> {
    data: &'a Data,
    rows: Range<u64>,
    condition: Option<Formula<'a>>,
}

impl<'a> Selection<'a> {
    /// The rows whose first column lies in `range`, and where `condition` is true.
    pub fn new(
        data: &'a Data,
        range: Option<RangeInclusive<u64>>,
        condition: Option<&str>,
    ) -> Result<Self> {
        let condition = condition.map(|typed| Formula::condition(typed, data)).transpose();
        let condition = condition.map_err(|error| error.at("--where"))?;
        let rows = range.map_or(Ok(data.all()), |range| rows_in(data, range))?;
        Ok(Selection { data, rows, condition })
    }

    pub fn data(&self) -> &'a Data {
        self.data
    }

    /// The rows among which the chosen ones lie.
    pub fn rows(&self) -> Range<u64> {
        self.rows.clone()
    }

    pub fn has_condition(&self) -> bool {
        self.condition.is_some()
    }

    /// Marks the chosen ones among a batch of [`Selection::rows`].
    pub fn marks(&self, rows: Range<u64>) -> Result<Vec<bool>> {
        let mut marks = self.data.present(rows.clone())?;
        if let Some(condition) = &self.condition {
            condition.retain(rows, &mut marks).map_err(|error| error.at("--where"))?;
        }
        Ok(marks)
    }

    /// The chosen ones among some of [`Selection::rows`], as runs.
    pub fn spans(&self, rows: Range<u64>) -> Result<Vec<Range<u64>>> {
        let mut spans = Vec::new();
        for batch in pieces(rows, BATCH) {
            let mut start = batch.start;
            for run in self.marks(batch)?.chunk_by(|a, b| a == b) {
                let end = start + run.len() as u64;
                spans.extend(run[0].then_some(start..end));
                start = end;
            }
        }
        Ok(spans)
    }

    /// The number of rows chosen. None is an error.
    pub fn count(&self, run: &Run) -> Result<u64> {
        let mut all = 0;
        let work = |rows, sum: &mut u64| self.marks(rows).map(|marks| *sum += count(&marks));
        scan(self.rows(), run, work, |sum| all += sum)?;
        if all == 0 { Err(self.nothing()) } else { Ok(all) }
    }

    /// The error for having chosen no row.
    pub fn nothing(&self) -> Error {
        let path = self.data.path().display();
        Error::Input(match self.condition {
            Some(_) if !self.rows.is_empty() => format!("--where selects no row of {path}"),
            _ => format!("{path} has no rows"),
        })
    }
}

/// The rows whose first column lies in `range`. They are together, since keys ascend.
fn rows_in(data: &Data, range: RangeInclusive<u64>) -> Result<Range<u64>> {
    let name = printable(&data.key()[0].name);
    if data.key()[0].is_text {
        bad_input!("--range needs numbers in the first column, and {name} is text");
    }
    let rows_below = |bound: i128| {
        partition_point(data.all(), |row| {
            Ok(
                !matches!(data.row(row)?.as_deref(), Some([Value::Number(key), ..]) if *key >= bound),
            )
        })
    };
    let (first, last) = range.into_inner();
    let rows = rows_below(first.into())?..rows_below(i128::from(last) + 1)?;
    if rows.is_empty() {
        bad_input!("no row has {name} in {first}..{last}");
    }
    Ok(rows)
}
