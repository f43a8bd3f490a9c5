//! What the games that the nimber search solves have in common: the words for what is not settled,
//! and tables of rectangles.

use serde_json::Value;

use crate::engine::search::{Analysis, Candidates};
use crate::error::Result;
use crate::nimber::Outcome;
use crate::table::Table;
use crate::text::show::aligned;

/// A table of rectangles is shown as a grid if it is no wider or taller than this.
const LARGEST_GRID: u64 = 32;

/// Lines on whatever is not settled, with the game's own `remark` among them.
pub fn remarks(analysis: &Analysis, with_moves: bool, remark: &str) -> String {
    let mut text = String::new();
    if analysis.outcome().is_none() {
        text += "Outcome: not settled\n";
    }
    if analysis.total.value().is_none() {
        let known = analysis.total.exclusions().map(|values| format!("; it is not {values}"));
        text += &format!("Grundy value: not settled{}\n", known.unwrap_or_default());
    }
    text += remark;
    if with_moves && !analysis.all_winning && analysis.outcome() == Some(Outcome::N) {
        text += match analysis.winning.is_empty() {
            true => "No winning move was found in time.\n",
            false => "Not every move is settled, so others may win too.\n",
        };
    }
    text
}

/// The values ruled out, of one that is not settled.
pub fn ruled_out(candidates: Candidates) -> Value {
    candidates.value().is_none().then(|| candidates.ruled_out().collect::<Vec<_>>()).into()
}

/// The table `rows,cols,grundy` as a grid, unless that would be too large.
pub fn grid(table: &Table, rows: u64, cols: u64) -> Result<Option<String>> {
    if rows.max(cols) > LARGEST_GRID {
        return Ok(None);
    }
    let heading =
        std::iter::once("rows \\ cols".to_owned()).chain((1..=cols).map(|c| c.to_string()));
    let mut lines: Vec<Vec<String>> = vec![heading.collect()];
    lines.extend((1..=rows).map(|rows| vec![rows.to_string()]));
    table.for_each_row(0..rows * cols, |codes| {
        lines[codes[0] as usize].push(codes[2].to_string());
        Ok(())
    })?;
    Ok(Some(aligned(&lines)))
}
