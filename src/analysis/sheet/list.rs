//! A bare list of values that runs along its lines, as the OEIS prints one.

use super::number::is_numeric;
use crate::text::delimited::Record;

/// Whether these rows, which are the first of a file with no header, hold one list and not columns.
pub fn is_list(rows: &[Record], is_whole_file: bool) -> bool {
    let Some((last, before)) = rows.split_last() else { return false };
    let runs_on = |record: &Record| record.width() > 2 && record.width() < record.fields.len();
    let has_the_shape = match before {
        [] => last.width() > 2,
        _ => {
            before.iter().all(runs_on)
                && last.width() <= before[0].width()
                && (!runs_on(last) && is_whole_file
                    || before.iter().any(|row| row.width() != last.width()))
        }
    };
    has_the_shape && rows.iter().flat_map(terms).all(|term| is_numeric(term) || is_dots(term))
}

/// The terms in one row. An empty field before the last stays, for it holds a place.
pub fn terms(record: &Record) -> impl Iterator<Item = &str> {
    record.fields.iter().take(record.width())
}

/// Whether a term says that others are not shown.
pub fn is_dots(term: &str) -> bool {
    matches!(term, "..." | "…")
}
