//! The rows below a header, each with the cells that the heading names.

use super::header::name;
use super::heading::{Heading, Source};
use super::list::terms;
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
            Row::Term(_, cells) => cells[place],
        }
    }
}

impl Rows<'_> {
    pub fn for_each(&self, mut visit: impl FnMut(&Row)) -> Result<()> {
        let Heading { names, counts_from, runs_along, .. } = self.heading;
        let Some(mut key) = *counts_from else {
            return self.for_each_record(names, |record| visit(&Row::Record(record)));
        };
        let mut count = |line, term: &str| {
            visit(&Row::Term(line, [itoa::Buffer::new().format(key), term]));
            key = key.saturating_add(1);
        };
        match runs_along {
            true => self.below_header(|record| {
                terms(record).for_each(|term| count(record.line, term));
                Ok(())
            }),
            false => {
                self.for_each_record(&names[1..], |record| count(record.line, record.field(0)))
            }
        }
    }

    fn for_each_record(&self, names: &[String], mut visit: impl FnMut(&Record)) -> Result<()> {
        let named = || names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        // Some programs leave out empty fields at the end of a line.
        let may_be_empty = |name: &str| self.glossary.lists(|game| game.optional, name);
        let needed = named().rfind(|(_, name)| !may_be_empty(name)).map_or(0, |n| n.0 + 1);
        let last_named = named().next_back().map_or(0, |(place, _)| place + 1);
        let width = if self.heading.source == Source::Given { names.len() } else { last_named };
        self.below_header(|record| {
            let fields = &record.fields;
            let extra = fields.iter().skip(width).find(|field| !field.is_empty());
            if fields.len() < needed || extra.is_some_and(|field| !field.starts_with('#')) {
                let (line, found) = (record.line, counted(fields.len() as u64, "field"));
                bad_input!("line {line} has {found}, where {width} are expected");
            }
            // Files that were joined end to end repeat their header.
            let is_name = |field: &str, own: &str| !is_numeric(field) && name(field) == own;
            if !named().all(|(place, own)| is_name(record.field(place), own)) {
                visit(record);
            }
            Ok(())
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
