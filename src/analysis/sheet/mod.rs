//! A CSV or a b-file as people save it, read into memory and sorted by its key.

mod column;
mod header;
mod heading;
mod list;
mod number;
mod rows;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use column::{Column, NULL};
use heading::{Heading, SAMPLE, Source};
pub use heading::{Hints, Model};
use number::Marks;
use rows::Rows;

use super::Glossary;
use super::value::{Field, Value};
use crate::error::Result;
use crate::run::Run;
use crate::table::{GRUNDY, INDEX, OUTCOME};
use crate::text::delimited::{Delimited, Record, SPACES};
use crate::text::printed;
use crate::text::show::{counted, joined};

pub struct Sheet {
    /// The key's come first.
    columns: Vec<Column>,
    arity: usize,
    /// The places of the rows in their columns, by ascending key, without repeats.
    order: Vec<usize>,
    /// The line of the file for each place.
    lines: Vec<usize>,
    /// What was left out or assumed, each as the end of a sentence about the file.
    pub remarks: Vec<String>,
}

impl Sheet {
    /// Whether a file says for itself what its columns and its keys are.
    pub fn has_header(text: &str, glossary: &Glossary) -> bool {
        let text = &*printed::as_csv(text);
        let sample = Delimited::new(text).first(SAMPLE).unwrap_or_default();
        !sample.is_empty()
            && header::top(text, &sample, glossary).header.is_some_and(|header| header.width() > 1)
    }

    pub fn read(text: &str, hints: Hints, glossary: &Glossary, run: &Run) -> Result<Sheet> {
        let text = &*printed::as_csv(text);
        let file = Delimited::new(text);
        let sample = file.first(SAMPLE)?;
        let heading = Heading::find(text, &sample, hints, glossary)?;
        let ends_row = |c: char| c == '\n' || heading.runs_along && c == file.separator();
        let most_rows = text.matches(ends_row).count() + 1;
        let per_row = size_of::<i128>() * heading.names.len() + 2 * size_of::<usize>();
        run.reserve((text.len() + most_rows * per_row) as f64, "reading it")?;
        let marks = marks(&sample[heading.skipped..], file.separator());

        let usual_names = glossary.usual_names(&heading.names);
        let named = heading.names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        let mut columns: Vec<Column> =
            named.map(|(k, name)| Column::new(name, k, most_rows, glossary)).collect();
        columns.iter_mut().for_each(|column| column.field.usual_name = usual_names[column.place]);
        let rows = Rows { file, heading: &heading, glossary, run };
        let mut lines = Vec::with_capacity(most_rows);
        rows.for_each(|row| {
            lines.push(row.line());
            columns.iter_mut().for_each(|column| column.push(row, marks));
        })?;
        for column in columns.iter_mut().filter(|column| column.field.fault.is_some()) {
            column.read_again_as_text(&rows)?;
        }
        let (order, remarks) =
            ((0..lines.len()).collect(), remarks(&heading, &sample, file.separator()));
        let mut sheet = Sheet { columns, arity: 1, order, lines, remarks };
        if heading.counts_from.is_some()
            && let Some(line) = first_gap(text, &sheet.lines)
        {
            sheet.remarks.push(format!(
                "has nothing on line {line}, which counts as no value; NA would hold a place"
            ));
        }
        let modelled =
            hints.model.filter(|_| heading.source == Source::Model).map(|model| model.key.len());
        sheet.choose_key(heading.counts_from.map(|_| 1).or(modelled), glossary)?;
        match sheet.lines.len() - sheet.order.len() {
            0 => {}
            repeats => sheet.remarks.push(format!(
                "has {} just like an earlier one, left out",
                counted(repeats as u64, "row")
            )),
        }
        Ok(sheet)
    }

    pub fn fields(&self) -> Vec<Field> {
        self.columns.iter().map(Column::described).collect()
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn rows(&self) -> usize {
        self.order.len()
    }

    pub fn row(&self, row: usize) -> Vec<Value<'_>> {
        self.columns.iter().map(|column| column.value(self.order[row])).collect()
    }

    pub fn find(&self, key: &[Value]) -> Option<usize> {
        let codes = self.columns.iter().zip(key).map(|(column, part)| column.code(part));
        let codes: Vec<i128> = codes.collect::<Option<_>>()?;
        let compare = |&place: &usize| self.codes(place, self.arity).cmp(codes.iter().copied());
        self.order.binary_search_by(compare).ok()
    }

    /// A row whose key the next row has too, and the lines of the two.
    pub fn clash(&self) -> Option<(usize, [usize; 2])> {
        let same_key = |pair: &[usize]| self.compare(pair[0], pair[1], self.arity).is_eq();
        let row = self.order.windows(2).position(same_key)?;
        let lines = [row, row + 1].map(|row| self.lines[self.order[row]]);
        Some((row, [lines[0].min(lines[1]), lines[0].max(lines[1])]))
    }

    /// Moves the key to the front and sorts by it. With unknown names and no known `arity`, the key
    /// is as many of the first columns as tell the rows apart.
    fn choose_key(&mut self, arity: Option<usize>, glossary: &Glossary) -> Result<()> {
        let names: Vec<String> = self.columns.iter().map(|c| c.field.name.clone()).collect();
        let renamed = self.columns.iter().position(|column| column.field.usual_name == Some(INDEX));
        let known = arity
            .map(|arity| (0..arity).collect())
            .or(glossary.key(&names))
            .or(renamed.map(|key| vec![key]));
        self.sort_by_key(known.as_deref(), &names)?;
        // A game of the user's own may have a variable that is named like another game's key.
        let is_variable = |c: &Column| !c.field.is_text && !c.codes.contains(&NULL);
        let is_own = names.len() > self.arity + 2
            && names.ends_with(&[GRUNDY, OUTCOME].map(String::from))
            && self.columns[..names.len() - 2].iter().all(is_variable);
        if known.is_some() && is_own && self.clash().is_some() {
            self.columns.sort_by_key(|column| column.place);
            self.sort_by_key(Some(&Vec::from_iter(0..names.len() - 2)), &names)?;
        }
        Ok(())
    }

    fn sort_by_key(&mut self, known: Option<&[usize]>, names: &[String]) -> Result<()> {
        if let Some(key) = known {
            let rank = |c: &Column| key.iter().position(|&k| names[k] == c.field.name);
            self.columns.sort_by_cached_key(|column| rank(column).unwrap_or(key.len()));
            self.arity = key.len();
            self.columns[..key.len()].iter().try_for_each(|c| c.require_key(&self.lines))?;
        }
        let mut order = std::mem::take(&mut self.order);
        order.sort_unstable_by(|&a, &b| self.compare(a, b, names.len()).then(a.cmp(&b)));
        order.dedup_by(|a, b| {
            self.columns.iter().all(|column| column.value(*a) == column.value(*b))
        });
        self.order = order;
        while known.is_none() && self.arity + 1 < names.len() && self.clash().is_some() {
            self.arity += 1;
        }
        Ok(())
    }

    fn codes(&self, place: usize, columns: usize) -> impl Iterator<Item = i128> {
        self.columns[..columns].iter().map(move |column| column.codes[place])
    }

    fn compare(&self, a: usize, b: usize, columns: usize) -> Ordering {
        self.codes(a, columns).cmp(self.codes(b, columns))
    }
}

/// What the first rows show about decimal marks.
fn marks(rows: &[Record], separator: char) -> Marks {
    let fields = || rows.iter().flat_map(|record| &record.fields);
    // In a file split by commas, 1.000 is taken for 1 only on the same evidence as elsewhere.
    let has_points = separator == ',' && !fields().any(|field| field.ends_with(".000"));
    let mut marks = Marks { decimal: has_points.then_some('.') };
    fields().for_each(|field| marks.learn(field));
    marks
}

fn remarks(heading: &Heading, sample: &[Record], separator: char) -> Vec<String> {
    let Heading { names, titles, source, .. } = heading;
    let is_filled =
        |place: usize| sample[heading.skipped..].iter().any(|row| !row.field(place).is_empty());
    let unnamed = (0..names.len()).find(|&place| names[place].is_empty() && is_filled(place));
    let is_assumed = *source == Source::Model || *source == Source::Custom && separator != SPACES;
    let remarks = [
        titles
            .checked_sub(1)
            .map(|last| format!("has a title down to line {}, left out", sample[last].line)),
        unnamed
            .filter(|_| *source == Source::Header)
            .map(|place| format!("has no name for its column {}, left out", place + 1)),
        match heading.counts_from {
            Some(first) => {
                Some(format!("is a list of values, counted from {} = {first}", names[0]))
            }
            None => {
                is_assumed.then(|| format!("has no header, and is read as {}", joined(names, ",")))
            }
        },
    ];
    remarks.into_iter().flatten().collect()
}

/// The first line that lies between rows, which are on `lines`, and is neither a row nor a comment.
fn first_gap(text: &str, lines: &[usize]) -> Option<usize> {
    let mut between = (1..).zip(text.lines()).take(*lines.last()?).skip(lines[0]);
    between
        .find(|(_, line)| line.trim_matches([' ', '\t', '"', ',', ';']).is_empty())
        .map(|(number, _)| number)
}
