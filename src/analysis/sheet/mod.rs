//! A CSV or a b-file as people save it, read into memory and sorted by its key.

mod heading;
mod number;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use heading::Heading;
use number::{Marks, is_numeric, numeral};
use rustc_hash::FxHashMap;

use super::Glossary;
use super::value::{Field, Value};
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::table::export::from_inert;
use crate::table::{GRUNDY, INDEX, OUTCOME};
use crate::text::delimited::{Record, Records, records};
use crate::text::show::{counted, printable};

/// The records among which the header is looked for.
const SAMPLE: usize = 200;
/// A text column with no more different texts than this can be drawn.
const MOST_LABELS: usize = 12;
const NULL: i128 = i128::MIN;

pub struct Sheet {
    /// The key's come first.
    columns: Vec<Column>,
    arity: usize,
    /// The places of the rows in their columns, by ascending key, without repeats.
    order: Vec<usize>,
    /// The line of the file for each place.
    lines: Vec<usize>,
}

/// Numbers, or indices into `texts`.
#[derive(Default)]
struct Column {
    field: Field,
    /// Its place among the fields of a record.
    place: usize,
    holds_names: bool,
    codes: Vec<i128>,
    texts: Vec<String>,
    indices: FxHashMap<String, usize>,
}

impl Sheet {
    pub fn read(text: &str, glossary: &Glossary, run: &Run) -> Result<(Sheet, Vec<Field>)> {
        let records = records(text);
        let sample: Vec<Record> = records.clone().take(SAMPLE).collect::<Result<_>>()?;
        let heading = Heading::find(text, &sample, glossary)?;
        let per_line = size_of::<i128>() as f64 * (heading.names.len() + 1) as f64;
        run.reserve(text.len() as f64 + text.lines().count() as f64 * per_line, "reading it")?;
        let mut marks = Marks { decimal: (records.separator() == ',').then_some('.') };
        let fields = || sample[heading.skipped..].iter().flat_map(|record| &record.fields);
        // In a file split by commas, 1.000 is taken for 1 only on the same evidence as elsewhere.
        if fields().any(|field| field.ends_with(".000")) {
            marks = Marks::default();
        }
        fields().for_each(|field| marks.learn(field));

        let named = heading.names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        let mut columns: Vec<Column> =
            named.map(|(k, name)| Column::new(name, k, glossary)).collect();
        let rows = Rows { records, heading: &heading, glossary, run };
        let mut lines = Vec::new();
        rows.for_each(|record| {
            lines.push(record.line);
            columns.iter_mut().for_each(|column| column.push(record, marks));
        })?;
        for column in columns.iter_mut().filter(|column| column.field.fault.is_some()) {
            column.read_again_as_text(&rows)?;
        }
        let mut sheet = Sheet { columns, arity: 1, order: (0..lines.len()).collect(), lines };
        sheet.choose_key(glossary)?;
        let fields = sheet.columns.iter().map(Column::described).collect();
        Ok((sheet, fields))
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

    /// Moves the key to the front and sorts by it. With unknown names, the key is as many of the
    /// first columns as tell the rows apart.
    fn choose_key(&mut self, glossary: &Glossary) -> Result<()> {
        let names: Vec<String> = self.columns.iter().map(|c| c.field.name.clone()).collect();
        let known = glossary.key(&names);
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
        order.sort_by(|&a, &b| self.compare(a, b, names.len()));
        order.dedup_by(|a, b| self.compare(*a, *b, names.len()).is_eq());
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

/// The records below the header.
struct Rows<'a> {
    records: Records<'a>,
    heading: &'a Heading,
    glossary: &'a Glossary,
    run: &'a Run,
}

impl Rows<'_> {
    fn for_each(&self, mut visit: impl FnMut(&Record)) -> Result<()> {
        let names = &self.heading.names;
        let named = || names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        // Some programs leave out empty fields at the end of a line.
        let may_be_empty = |name: &str| self.glossary.lists(|game| game.optional, name);
        let needed = named().rfind(|(_, name)| !may_be_empty(name)).map_or(0, |n| n.0 + 1);
        let width = named().next_back().map_or(0, |(place, _)| place + 1);
        for record in self.records.clone().skip(self.heading.skipped) {
            self.run.check()?;
            let record = record?;
            let fields = &record.fields;
            let extra = fields.iter().skip(width).find(|field| !field.is_empty());
            if fields.len() < needed || extra.is_some_and(|field| !field.starts_with('#')) {
                let (line, found) = (record.line, counted(fields.len() as u64, "field"));
                bad_input!("line {line} has {found}, where {width} are expected");
            }
            // Files that were joined end to end repeat their header.
            let is_name = |field: &str, name| !is_numeric(field) && heading::name(field) == name;
            if !named().all(|(k, name)| fields.get(k).is_some_and(|f| is_name(f, name.as_str()))) {
                visit(&record);
            }
        }
        Ok(())
    }
}

impl Column {
    fn new(name: &str, place: usize, glossary: &Glossary) -> Self {
        let is_text = glossary.lists(|game| game.texts, name);
        let holds_names = glossary.lists(|game| game.names, name);
        let field = Field { name: name.to_owned(), is_text, ..Field::default() };
        Column { field, place, holds_names, ..Column::default() }
    }

    fn cell<'a>(&self, record: &'a Record) -> &'a str {
        record.fields.get(self.place).map_or("", |field| field)
    }

    fn push(&mut self, record: &Record, marks: Marks) {
        let cell = self.cell(record);
        if self.field.is_text {
            self.push_text(cell);
        } else if self.field.fault.is_none() {
            let read = match self.holds_names {
                true => numeral(cell).map(Some).ok_or_else(String::new),
                false => marks.read(cell),
            };
            match read {
                Ok(number) => self.codes.push(number.unwrap_or(NULL)),
                Err(cause) => {
                    let (line, name) = (record.line, printable(&self.field.name));
                    self.field.fault = Some(format!("line {line}, column {name}: {cause}"));
                }
            }
        }
    }

    fn push_text(&mut self, cell: &str) {
        let text = from_inert(cell);
        let index = self.indices.get(text).copied().unwrap_or_else(|| {
            self.indices.insert(text.to_owned(), self.texts.len());
            self.texts.push(text.to_owned());
            self.texts.len() - 1
        });
        self.codes.push(index as i128);
    }

    /// For a column that is not all whole numbers. If few are numbers at all, that is no fault.
    fn read_again_as_text(&mut self, rows: &Rows) -> Result<()> {
        self.codes.clear();
        self.field.is_text = true;
        let mut lead_of_numbers = 0_i64;
        rows.for_each(|record| {
            let cell = self.cell(record);
            lead_of_numbers += if is_numeric(cell) { 1 } else { -i64::from(!cell.is_empty()) };
            self.push_text(cell);
        })?;
        let name = self.field.name.as_str();
        if self.holds_names || lead_of_numbers < 0 && ![INDEX, GRUNDY].contains(&name) {
            self.field.fault = None;
        }
        Ok(())
    }

    fn require_key(&self, lines: &[usize]) -> Result<()> {
        if let Some(fault) = &self.field.fault {
            bad_input!("{fault}");
        }
        match (0..lines.len()).find(|&place| self.value(place).is_empty()) {
            Some(place) => bad_input!("line {}: {} has no value", lines[place], self.field.name),
            None => Ok(()),
        }
    }

    fn described(&self) -> Field {
        let mut field = self.field.clone();
        if self.texts.len() <= MOST_LABELS {
            field.labels = self.texts.iter().filter(|text| !text.is_empty()).cloned().collect();
            // This gives P, N, D: the order of a stored table.
            field.labels.sort_by(|a, b| b.cmp(a));
        }
        field
    }

    fn value(&self, place: usize) -> Value<'_> {
        match self.codes[place] {
            NULL => Value::Null,
            index if self.field.is_text => Value::Text((&self.texts[index as usize]).into()),
            number => Value::Number(number),
        }
    }

    fn code(&self, value: &Value) -> Option<i128> {
        match value {
            Value::Null => None,
            Value::Number(number) => Some(*number).filter(|&number| number != NULL),
            Value::Text(text) => self.indices.get(text.as_ref()).map(|&index| index as i128),
        }
    }
}
