//! Finding the header of a CSV among titles and notes, and the key among its columns.

use super::number::is_numeric;
use crate::analysis::Glossary;
use crate::error::{Result, bad_input};
use crate::table::{GRUNDY, INDEX};
use crate::text::delimited::{Record, records};
use crate::text::show::quoted;

pub struct Heading {
    /// A name for each field of a row. An empty one marks a column to leave out.
    pub names: Vec<String>,
    /// The records before the first row.
    pub skipped: usize,
}

impl Heading {
    /// `sample` is the first records of `text`.
    pub fn find(text: &str, sample: &[Record], glossary: &Glossary) -> Result<Heading> {
        let Some(last) = sample.last() else { bad_input!("the file has no rows") };
        let width = usual_width(sample);
        let is_row = |record: &Record| {
            filled(record).count() >= width.min(2) && filled(record).all(is_numeric)
        };
        let above = &sample[..sample.iter().position(is_row).unwrap_or(sample.len())];
        // A title is one field, or in a file split by spaces has a field for each word.
        let fits = |record: &Record| {
            let names = filled(record).count();
            let is_alone = record.line == last.line;
            (is_alone || (width.min(2)..=width + 1).contains(&names) || knows_all(record, glossary))
                && !filled(record).any(is_numeric)
        };
        // A row of text with the outcome N has a key's name too, but no numbers come under it.
        let tops_numbers = |k: usize| sample.get(k + 1).is_some_and(|r| filled(r).any(is_numeric));
        let known = above.iter().enumerate().position(|(place, record)| {
            fits(record)
                && has_key(record, glossary)
                && (knows_all(record, glossary) || tops_numbers(place))
        });
        let unknown = || above.iter().position(|r| fits(r) && filled(r).count() + 1 >= width);
        match known.or_else(unknown) {
            Some(place) => Heading::named(&sample[place], place + 1, glossary),
            None => Heading::unnamed(text, sample, width, glossary),
        }
    }

    fn named(record: &Record, skipped: usize, glossary: &Glossary) -> Result<Heading> {
        let mut names: Vec<String> = record.fields.iter().map(|field| name(field)).collect();
        let has_key = glossary.key(&names).is_some();
        // pandas and R put the row's number first. It is only wanted if nothing else is a key.
        for (place, name) in names.iter_mut().enumerate() {
            if name.is_empty() || name == "index" || name.starts_with("unnamed_") {
                *name = if has_key || place > 0 { String::new() } else { "index".to_owned() };
            }
        }
        let mut seen = std::collections::HashSet::new();
        if let Some(twice) = names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            bad_input!("line {}: two columns are named {}", record.line, quoted(twice));
        } else if seen.is_empty() {
            bad_input!("line {}: no column has a name", record.line);
        }
        Ok(Heading { names, skipped })
    }

    /// A b-file, or a file whose header is a comment, as `numpy.savetxt` writes it.
    fn unnamed(
        text: &str,
        sample: &[Record],
        width: usize,
        glossary: &Glossary,
    ) -> Result<Heading> {
        let is_whole = |field: &str| field.parse::<i128>().is_ok();
        let is_row = |record: &Record| {
            is_numeric(&record.fields[0]) && filled(record).count() >= width.min(2)
                || filled(record).count() == width && filled(record).any(is_whole)
        };
        let skipped = sample.iter().position(is_row).unwrap_or(0);
        let line = sample[skipped].line;
        let comment = text.lines().take(line - 1).last().and_then(|last| last.strip_prefix('#'));
        match comment.and_then(|comment| records(comment).next()?.ok()) {
            Some(header) if filled(&header).count() == width && knows_all(&header, glossary) => {
                Heading::named(&header, skipped, glossary)
            }
            _ if width == 2 => Ok(Heading { names: vec![INDEX.into(), GRUNDY.into()], skipped }),
            _ => bad_input!(
                "line {line}: expected a header that names the columns, or a b-file's two numbers"
            ),
        }
    }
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

fn filled<'a>(record: &'a Record) -> impl Iterator<Item = &'a str> {
    let fields = record.fields.iter().map(|field| field.as_ref()).enumerate();
    let before_comment = fields.take_while(|(place, field)| *place == 0 || !field.starts_with('#'));
    before_comment.map(|(_, field)| field).filter(|field| !field.is_empty())
}

fn has_key(record: &Record, glossary: &Glossary) -> bool {
    glossary.key(&filled(record).map(name).collect::<Vec<_>>()).is_some()
}

/// Whether a record is surely a header: it has a key, and a value that gametab's tables have.
fn knows_all(record: &Record, glossary: &Glossary) -> bool {
    let names: Vec<String> = filled(record).map(name).collect();
    let is_value = |name: &String| glossary.lists(|game| game.values, name);
    let is_prose = filled(record).any(|word| ["of", "for", "=", "the"].contains(&word));
    glossary.key(&names).is_some() && names.iter().any(is_value) && !is_prose
}

/// The number of filled fields that most records have. The later records settle a tie.
fn usual_width(sample: &[Record]) -> usize {
    let widths: Vec<usize> = sample.iter().map(|record| filled(record).count()).collect();
    let votes = |width: &&usize| widths.iter().filter(|other| other == width).count();
    widths.iter().max_by_key(votes).map_or(0, |&width| width)
}
