//! A bare list of values: one to a line, all on one, or as the OEIS, Python or Mathematica print them.

use super::number::is_numeric;
use crate::text::delimited::Record;

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 6] = [']', '}', ')', '.', '…', ';'];

/// Whether these rows, which are the first of a file with no header, hold one list and not columns.
pub fn is_list(rows: &[Record], is_whole_file: bool) -> bool {
    let Some((last, before)) = rows.split_last() else { return false };
    let runs_on = |record: &Record| record.width() > 1 && record.width() < record.fields.len();
    let is_bracketed = rows[0].field(0).starts_with(OPENING)
        && rows[1..].iter().all(|record| !record.field(0).starts_with(OPENING));
    let has_the_shape = match before {
        [] => last.width() != 2,
        _ => before.iter().all(runs_on) && !runs_on(last) && is_whole_file,
    };
    (has_the_shape || is_bracketed) && rows.iter().flat_map(terms).all(is_numeric)
}

/// The terms in one row. An empty field before the last stays, for it holds a place.
pub fn terms(record: &Record) -> impl Iterator<Item = &str> {
    let fields = record.fields.iter().take(record.width());
    let bare = fields
        .map(|field| (field, field.trim_start_matches(OPENING).trim_end_matches(CLOSING).trim()));
    bare.filter(|(field, term)| field.is_empty() || !term.is_empty()).map(|(_, term)| term)
}
