//! The rows below a header, each with the cells that the heading names.

use super::header::name;
use super::heading::Heading;
use super::list::{is_dots, terms};
use super::number::is_numeric;
use crate::analysis::Glossary;
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::text::delimited::{Delimited, Record};
use crate::text::show::counted;

pub struct Rows<'a> {
    pub file: Delimited<'a>,
    pub heading: &'a Heading,
    pub glossary: &'a Glossary,
    pub run: &'a Run,
}

pub enum Row<'a> {
    Record(&'a Record),
    /// The line, and the key and the term of a bare list.
    Term(usize, [&'a str; 2]),
}

impl Row<'_> {
    pub fn line(&self) -> usize {
        match self {
            Row::Record(record) => record.line,
            Row::Term(line, _) => *line,
        }
    }

    pub fn cell(&self, place: usize) -> &str {
        match self {
            Row::Record(record) => record.field(place),
            Row::Term(_, cells) => cells[place.min(1)],
        }
    }
}

impl Rows<'_> {
    pub fn for_each(&self, mut visit: impl FnMut(&Row)) -> Result<()> {
        let Heading { names, counts_from, runs_along, .. } = self.heading;
        let Some(mut key) = *counts_from else {
            return self.for_each_record(names, |record| {
                visit(&Row::Record(record));
                Ok(())
            });
        };
        let mut dots = None;
        let mut count = |line, term: &str| {
            if let Some(line) = dots {
                bad_input!("line {line}: dots stand for values that are not shown");
            } else if is_dots(term) {
                dots = Some(line);
            } else {
                visit(&Row::Term(line, [itoa::Buffer::new().format(key), term]));
                key = key.saturating_add(1);
            }
            Ok(())
        };
        let place = names[1..].iter().position(|name| !name.is_empty()).unwrap_or(0);
        match runs_along {
            true => self
                .below_header(|record| terms(record).try_for_each(|term| count(record.line, term))),
            false => {
                self.for_each_record(&names[1..], |record| count(record.line, record.field(place)))
            }
        }
    }

    fn for_each_record(
        &self,
        names: &[String],
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        let named = || names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        // Some programs leave out empty fields at the end of a line.
        let may_be_empty = |name: &str| self.glossary.lists(|game| game.optional, name);
        let needed = named().rfind(|(_, name)| !may_be_empty(name)).map_or(0, |n| n.0 + 1);
        let width = names.len();
        self.below_header(|record| {
            let fields = &record.fields;
            let extra = fields.iter().skip(width).find(|field| !field.is_empty());
            if fields.len() < needed || extra.is_some_and(|field| !field.starts_with('#')) {
                let (line, found) = (record.line, counted(fields.len() as u64, "field"));
                bad_input!("line {line} has {found}, where {width} are expected");
            }
            // Files that were joined end to end repeat their header.
            let is_name = |field: &str, own: &str| !is_numeric(field) && name(field) == own;
            let is_header = named().all(|(place, own)| is_name(record.field(place), own));
            if is_header { Ok(()) } else { visit(record) }
        })
    }

    fn below_header(&self, mut visit: impl FnMut(&Record) -> Result<()>) -> Result<()> {
        let mut above = 0..self.heading.skipped;
        self.file.for_each(|record| {
            self.run.check()?;
            if above.next().is_some() { Ok(()) } else { visit(record) }
        })
    }
}
