//! A set whose amounts are in a file.

use super::notation::{MOST_AMOUNTS, amounts, too_many};
use super::rules::{Form, Rules};
use crate::error::{Result, bad_input};
use crate::text::delimited::{Delimited, Record, before_comment};
use crate::text::show::{joined, quoted};
use crate::text::{number, printed};

impl Rules {
    /// The set `sub` or `allbut` of the amounts in a file's text, which may have a heading.
    pub(crate) fn of_listed_set(kind: &str, text: &str) -> Result<Self> {
        let form = match &*kind.trim().to_lowercase() {
            "sub" => Form::Subtraction,
            "allbut" => Form::AllBut,
            _ => bad_input!("a set from a file is sub:@FILE or allbut:@FILE"),
        };
        let records = Delimited::new(&printed::as_csv(text)).first(2 * MOST_AMOUNTS)?;
        if records.len() == 2 * MOST_AMOUNTS {
            return too_many();
        }
        let is_amount = |field: &str| field.starts_with(|c: char| c.is_ascii_digit());
        let is_heading = |row: &&Record| {
            let first = row.field(0);
            (first.is_empty() || first.starts_with(char::is_alphabetic))
                && !row.fields.iter().any(is_amount)
        };
        let (heading, rows) = records.split_at(records.iter().take_while(is_heading).count());
        if has_columns(heading.last(), rows) {
            bad_input!(
                "it has several columns, as a table or a b-file does; give the amounts alone"
            );
        }
        let mut listed = Vec::new();
        for row in rows {
            listed.extend(amounts_in(row).map_err(|error| error.at(format!("line {}", row.line)))?);
            if listed.len() > 2 * MOST_AMOUNTS {
                listed = amounts(listed)?;
            }
        }
        amounts(listed).map(form).map(Rules)
    }
}

/// Whether the rows line up under a heading of several names, or are numbered.
fn has_columns(heading: Option<&Record>, rows: &[Record]) -> bool {
    let all_have = |width| width > 1 && rows.iter().all(|row| row.width() == width);
    let number = |row: &Record| row.field(0).parse::<u64>().ok();
    let counts_on = |pair: &[Record]| {
        number(&pair[0]).is_some_and(|first| first.checked_add(1) == number(&pair[1]))
    };
    heading.is_some_and(|heading| all_have(heading.width()))
        || rows.len() > 1 && all_have(2) && rows.windows(2).all(counts_on)
}

fn amounts_in(row: &Record) -> Result<Vec<u64>> {
    let is_grouped = |field: &&str| field.split_once(',').is_some_and(|parts| parts.1.len() == 3);
    if let Some(field) = row.fields.iter().find(is_grouped) {
        bad_input!("{} could be one amount or two; save it as plain digits", quoted(field));
    }
    number::list(before_comment(&joined(
        row.fields.iter().map(|field| field.strip_suffix(".0").unwrap_or(field)),
        ",",
    )))
}
