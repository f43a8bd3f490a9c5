//! Finding the header of a CSV among titles and notes.

use super::list::is_dots;
use super::number::is_numeric;
use crate::analysis::Glossary;
use crate::table::{GRUNDY, INDEX};
use crate::text::delimited::{Delimited, Record};

/// What stands above a file's first row.
pub struct Top {
    /// It may have been a comment.
    pub header: Option<Record>,
    /// The records above the first row, and how many of them are no header.
    pub skipped: usize,
    pub titles: usize,
}

/// `sample` is the first records of `text`, and has at least one.
pub fn top(text: &str, sample: &[Record], glossary: &Glossary) -> Top {
    match place_of_header(sample, glossary) {
        Some(place) => {
            Top { header: Some(sample[place].clone()), skipped: place + 1, titles: place }
        }
        None => without_header(text, sample, glossary),
    }
}

fn place_of_header(sample: &[Record], glossary: &Glossary) -> Option<usize> {
    let (width, last) = (usual_width(sample), &sample[sample.len() - 1]);
    let is_row =
        |record: &Record| filled(record).count() >= width.min(2) && filled(record).all(is_term);
    let above = &sample[..sample.iter().position(is_row).unwrap_or(sample.len())];
    // A title is one field, or in a file split by spaces has a field for each word.
    let fits = |record: &Record| {
        let names = filled(record).count();
        // pandas has no name for the index above a series.
        let is_series = width == 2 && record.width() == 2 && record.field(0).is_empty();
        let is_alone = record.line == last.line || is_series;
        (is_alone || (width.min(2)..=width + 1).contains(&names) || knows_all(record, glossary))
            && !filled(record).any(is_term)
    };
    // A row of text with the outcome N has a key's name too, but no numbers come under it.
    let tops_numbers = |k: usize| sample.get(k + 1).is_some_and(|r| filled(r).any(is_numeric));
    let known = above.iter().enumerate().position(|(place, record)| {
        fits(record)
            && has_key(record, glossary)
            && (knows_all(record, glossary) || tops_numbers(place))
    });
    let is_only_name = |record: &Record| fits(record) && record.width() == 1;
    known.or_else(|| match width {
        // Above one column of numbers, a title looks just like the header that comes after it.
        1 if above.len() < sample.len() => above.iter().rposition(is_only_name),
        1 => above.iter().position(is_only_name),
        _ => above.iter().position(|record| fits(record) && filled(record).count() + 1 >= width),
    })
}

fn without_header(text: &str, sample: &[Record], glossary: &Glossary) -> Top {
    let width = usual_width(sample);
    let is_whole = |field: &str| field.parse::<i128>().is_ok();
    let is_row = |record: &Record| {
        is_term(record.field(0)) && filled(record).count() >= width.min(2)
            || filled(record).count() == width && filled(record).any(is_whole)
    };
    // `numpy.savetxt` writes the header as a comment.
    let skipped = sample.iter().position(is_row).unwrap_or(0);
    let above =
        text.lines().take(sample[skipped].line - 1).filter(|line| !line.trim().is_empty()).last();
    let comment =
        above.and_then(|last| Delimited::new(last.strip_prefix('#')?).first(1).ok()?.pop());
    let header =
        comment.filter(|header| filled(header).count() == width && knows_all(header, glossary));
    Top { header, skipped, titles: skipped }
}

fn is_term(field: &str) -> bool {
    is_numeric(field) || is_dots(field)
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

fn filled(record: &Record) -> impl Iterator<Item = &str> {
    let fields = record.fields.iter().enumerate();
    let before_comment = fields.take_while(|(place, field)| *place == 0 || !field.starts_with('#'));
    before_comment.map(|(_, field)| field).filter(|field| !field.is_empty())
}

fn has_key(record: &Record, glossary: &Glossary) -> bool {
    glossary.key(&filled(record).map(name).collect::<Vec<_>>()).is_some()
}

/// Whether a record is surely a header: it has a key, and a value that gametab's tables have.
fn knows_all(record: &Record, glossary: &Glossary) -> bool {
    let names: Vec<String> = filled(record).map(name).collect();
    let is_value = |name: &String| glossary.is_value(name);
    let has_key =
        glossary.key(&names).is_some() || glossary.usual_names(&names).contains(&Some(INDEX));
    let is_prose = filled(record).any(|word| ["of", "for", "=", "the"].contains(&word));
    has_key && names.iter().any(is_value) && !is_prose
}

/// The number of filled fields that most records have. The later records settle a tie.
pub fn usual_width(sample: &[Record]) -> usize {
    let widths: Vec<usize> = sample.iter().map(|record| filled(record).count()).collect();
    let votes = |width: &&usize| widths.iter().filter(|other| other == width).count();
    widths.iter().max_by_key(votes).map_or(0, |&width| width)
}
