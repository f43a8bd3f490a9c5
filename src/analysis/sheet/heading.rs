//! Naming the columns of a text file: by its header, by `--columns`, or after another table.

use super::header::{Top, name, top, usual_width};
use super::list::is_list;
use crate::analysis::Glossary;
use crate::analysis::value::Field;
use crate::error::{Result, bad_input};
use crate::table::{GRUNDY, INDEX};
use crate::text::delimited::Record;
use crate::text::show::{counted, quoted};

/// The records among which the header is looked for.
pub const SAMPLE: usize = 200;

/// What is known of a file's columns from outside it.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// Their names, in place of any header.
    pub names: Option<&'a [String]>,
    /// The table that the file is to be compared with. It names the columns if nothing else does.
    pub model: Option<Model<'a>>,
}

#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub key: &'a [Field],
    pub values: &'a [Field],
    /// Its first key, if that is one number.
    pub start: Option<i128>,
}

pub struct Heading {
    /// A name for each field of a row. An empty one marks a column to leave out.
    pub names: Vec<String>,
    /// The records before the first row, and how many of them are no header.
    pub skipped: usize,
    pub titles: usize,
    pub source: Source,
    /// For a bare list, its first key. Its rows are then a key and a term.
    pub counts_from: Option<i128>,
    /// Whether such a list runs along its lines, and not just down them.
    pub runs_along: bool,
}

/// Where the names come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Header,
    Given,
    Model,
    /// They are those of a b-file.
    Custom,
}

impl Heading {
    /// `sample` is the first records of `text`.
    pub fn find(
        text: &str,
        sample: &[Record],
        hints: Hints,
        glossary: &Glossary,
    ) -> Result<Heading> {
        if sample.is_empty() {
            bad_input!("the file has no rows");
        }
        let Top { header, skipped, titles } = top(text, sample, glossary);
        let rows = &sample[skipped..];
        let is_model_row = |model: Model| {
            model.key.len() > 1 && rows[0].width() <= model.key.len() + model.values.len()
        };
        let runs_along = header.as_ref().is_none_or(|header| header.width() == 1)
            && hints.names.is_none_or(|names| names.len() == 1)
            && is_list(rows, sample.len() < SAMPLE)
            && !hints.model.is_some_and(is_model_row);
        let width = if runs_along { 1 } else { usual_width(sample) };
        let (names, source) = match (hints.names, header) {
            (Some(names), _) => {
                (given(names, rows.first().filter(|_| !runs_along))?, Source::Given)
            }
            (None, Some(header)) => (named(&header, rows, glossary)?, Source::Header),
            (None, None) => unnamed(&rows[0], width, hints.model)?,
        };
        let mut heading = Heading { names, skipped, titles, source, counts_from: None, runs_along };
        let holds_values =
            |name: &String| runs_along || source == Source::Model || glossary.is_value(name);
        if matches!(Vec::from_iter(heading.names.iter().filter(|name| !name.is_empty()))[..], [only] if holds_values(only))
        {
            heading.count_rows(hints.model);
        }
        Ok(heading)
    }

    /// Gives a bare list its key: that of the model, or else n from 0.
    fn count_rows(&mut self, model: Option<Model>) {
        let start = model.and_then(|model| Some((&*model.key[0].name, model.start?)));
        let (key, first) = start.unwrap_or((INDEX, 0));
        let key = if self.names.iter().any(|name| name == key) { "place" } else { key };
        self.names.insert(0, key.to_owned());
        self.counts_from = Some(first);
    }
}

fn named(header: &Record, rows: &[Record], glossary: &Glossary) -> Result<Vec<String>> {
    let mut names: Vec<String> = header.fields.iter().take(header.width()).map(name).collect();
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

fn given(names: &[String], first_row: Option<&Record>) -> Result<Vec<String>> {
    if let Some(row) =
        first_row.filter(|row| !(row.width()..=row.fields.len()).contains(&names.len()))
    {
        let (given, found) = (counted(names.len() as u64, "column"), row.width());
        bad_input!("--columns names {given}, but line {} has {found}; _ leaves one out", row.line);
    }
    require_distinct(names.iter().map(|typed| name(typed)).collect())
        .map_err(|error| error.at("--columns"))
}

fn unnamed(
    first_row: &Record,
    width: usize,
    model: Option<Model>,
) -> Result<(Vec<String>, Source)> {
    let of_model = model.and_then(|Model { key, values, start }| {
        let value = values.iter().find(|field| field.name == GRUNDY).or(values.first());
        let fields: Vec<&Field> = match width {
            1 => vec![value.filter(|_| start.is_some())?],
            _ if width == key.len() + 1 => key.iter().chain(value).collect(),
            _ => key.iter().chain(values).take(width).collect(),
        };
        let fits = fields.len() == width && (width == 1 || width >= key.len());
        fits.then(|| fields.iter().map(|field| field.name.clone()).collect::<Vec<_>>())
    });
    match (of_model, width) {
        (Some(names), _) if names != [INDEX, GRUNDY] => Ok((names, Source::Model)),
        (_, 1) => Ok((vec![GRUNDY.into()], Source::Custom)),
        (_, 2) => Ok((vec![INDEX.into(), GRUNDY.into()], Source::Custom)),
        _ => bad_input!(
            "line {}: expected a header that names the columns; or name them with --columns",
            first_row.line
        ),
    }
}

/// Requires some name, and none twice.
fn require_distinct(names: Vec<String>) -> Result<Vec<String>> {
    let mut seen = std::collections::HashSet::new();
    if let Some(twice) = names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
        bad_input!("two columns are named {}", quoted(twice));
    } else if seen.is_empty() {
        bad_input!("no column has a name");
    }
    Ok(names)
}
