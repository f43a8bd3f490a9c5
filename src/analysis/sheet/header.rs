//! What shows a line of a table to be its header, and the names in it.

use super::outcome::is_outcome;
use crate::analysis::Glossary;
use crate::error::{Result, bad_input};
use crate::input::number::is_numeric;
use crate::input::{Delimited, Record, Sample, Top};
use crate::table::{GRUNDY, INDEX, OUTCOME};
use crate::text::show::quoted;

/// The parts of `text`, and any header that is a comment, as `numpy.savetxt` writes it.
pub fn find<'a>(
    text: &'a str,
    sample: &'a Sample<'a>,
    glossary: &Glossary,
) -> Result<(Top<'a>, Option<Record<'a>>)> {
    // The outcome N has a key's name too, but no numbers come under it.
    let has_numbers = sample.records.iter().any(|record| record.filled().any(is_numeric));
    let is_lone_outcome =
        |record: &Record| sample.width == 1 && !has_numbers && is_outcome(record.field(0));
    let is_row = |record: &Record| {
        record.filled().count() >= sample.width.min(2) && record.filled().all(is_term)
            || is_lone_outcome(record)
    };
    let is_header = |record: &Record| {
        let may_name_key =
            (has_numbers || sample.width == 1) && sample.fits(record) && !is_row(record);
        let names: Vec<String> = record.filled().map(name).collect();
        is_known(record, glossary) || may_name_key && glossary.key(&names).is_some()
    };
    let top = sample.at_header(is_header, is_row)?.unwrap_or_else(|| sample.above_rows(is_row));
    let comment =
        top.rows.first().filter(|row| top.header.is_none() && row.width() > 1).and_then(|row| {
            let above =
                text.lines().take(row.line - 1).filter(|line| !line.trim().is_empty()).last()?;
            let header = Delimited::new(above.strip_prefix('#')?).next()?.ok()?;
            let ends_in_value =
                [GRUNDY, OUTCOME].contains(&header.filled().last()?) && !is_prose(&header);
            (header.width() == row.width() && (ends_in_value || is_known(&header, glossary)))
                .then_some(header)
        });
    Ok((top, comment))
}

/// Whether a record has a key, and a value that gametab's tables have.
fn is_known(record: &Record, glossary: &Glossary) -> bool {
    let names: Vec<String> = record.filled().map(name).collect();
    let has_key =
        glossary.key(&names).is_some() || glossary.usual_names(&names).contains(&Some(INDEX));
    has_key && names.iter().any(|name| glossary.is_value(name)) && !is_prose(record)
}

fn is_prose(record: &Record) -> bool {
    record.filled().any(|word| is_numeric(word) || ["of", "for", "=", "the"].contains(&word))
}

/// Whether a field is a number, or says that others are not shown.
pub fn is_term(field: &str) -> bool {
    is_numeric(field) || is_dots(field)
}

pub fn is_dots(field: &str) -> bool {
    matches!(field, "..." | "…")
}

/// A heading as formulas name it: in lower case, with `_` between its words.
pub fn name(heading: &str) -> String {
    let lower = heading.trim().to_lowercase();
    if ["a(n)", "g(n)"].contains(&lower.as_str()) {
        return GRUNDY.to_owned();
    }
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}

/// A name for each field of a row. An empty one marks a column to leave out.
pub fn names(header: &Record, rows: &[Record], glossary: &Glossary) -> Result<Vec<String>> {
    let mut names: Vec<String> =
        (0..header.width()).map(|place| name(header.field(place))).collect();
    // pandas and R put the row's number first, and R may leave out even its empty name.
    let is_numbered = |(row, number): (&Record, u64)| {
        row.width() == names.len() + 1 && row.field(0).parse() == Ok(number)
    };
    if rows.len() > 1 && rows.iter().zip(1..).all(is_numbered) {
        names.insert(0, String::new());
    }
    // That number is only wanted if nothing else is a key.
    let has_key = glossary.key(&names).is_some();
    let is_series = names.len() == 2 && names[0].is_empty();
    for (place, name) in names.iter_mut().enumerate() {
        if name.is_empty() || name == "index" || name.starts_with("unnamed_") {
            *name = match () {
                () if has_key || place > 0 => String::new(),
                () if is_series => INDEX.to_owned(),
                () => "index".to_owned(),
            };
        }
    }
    require_distinct(names).map_err(|error| error.at(format!("line {}", header.line)))
}

/// Requires some name, and none twice.
pub fn require_distinct(names: Vec<String>) -> Result<Vec<String>> {
    let mut seen = std::collections::HashSet::new();
    if let Some(twice) = names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
        bad_input!("two columns are named {}; tell them apart with --columns", quoted(twice));
    } else if seen.is_empty() {
        bad_input!("no column has a name");
    }
    Ok(names)
}
