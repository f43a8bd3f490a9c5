//! Rows as CSV or as an OEIS b-file.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use super::{Cell, Header, Kind, Table};
use crate::error::{Result, bad_input};
use crate::run::interrupt;

/// Cells that one thread formats at a time.
const BATCH: u64 = 1 << 17;

/// Writes the header line and the rows in `spans`.
pub fn csv(table: &Table, spans: &[Range<u64>], out: &mut dyn Write) -> Result<()> {
    csv_header(table, out)?;
    let columns = &table.header().columns;
    in_batches(table, spans, out, |rows, text| {
        let mut csv = csv::Writer::from_writer(text);
        let mut line = csv::ByteRecord::new();
        let mut digits = itoa::Buffer::new();
        table.for_each_row(rows, |codes| {
            line.clear();
            for (place, &code) in codes.iter().enumerate() {
                match table.cell(place, code)? {
                    Cell::Null => line.push_field(b""),
                    Cell::Integer(number) => line.push_field(digits.format(number).as_bytes()),
                    Cell::Text(text) if columns[place].kind == Kind::Text => {
                        line.push_field(inert(&text).as_bytes());
                    }
                    Cell::Text(text) => line.push_field(text.as_bytes()),
                }
            }
            Ok(csv.write_byte_record(&line).map_err(io::Error::from)?)
        })?;
        Ok(csv.flush()?)
    })
}

pub fn csv_header(table: &Table, out: &mut dyn Write) -> Result<()> {
    csv_line(table.columns().map(inert), out)
}

/// Writes one row as [`csv`] would.
pub fn csv_row(table: &Table, cells: &[Cell], out: &mut dyn Write) -> Result<()> {
    let fields = cells.iter().zip(&table.header().columns).map(|(cell, column)| match cell {
        Cell::Text(text) if column.kind == Kind::Text => inert(text).into_owned(),
        _ => cell.to_string(),
    });
    csv_line(fields, out)
}

/// Writes one CSV line, quoting the fields that need it.
pub fn csv_line<T: AsRef<str>>(
    fields: impl IntoIterator<Item = T>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut csv = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    let fields = fields.into_iter().map(|field| field.as_ref().to_owned());
    csv.write_record(fields).map_err(io::Error::from)?;
    Ok(out.write_all(&csv.into_inner().map_err(|error| error.into_error())?)?)
}

/// Someone's text, with a `'` in front if a spreadsheet would run it as a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_formula && text.parse::<i128>().is_err() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Writes the lines `n value` for the rows in `spans`.
pub fn bfile(table: &Table, spans: &[Range<u64>], out: &mut dyn Write) -> Result<()> {
    check_bfile(table.header())?;
    in_batches(table, spans, out, |rows, text| {
        let mut digits = itoa::Buffer::new();
        table.for_each_row(rows, |codes| {
            for (code, end) in [(codes[0], b' '), (codes[1], b'\n')] {
                text.extend_from_slice(digits.format(code).as_bytes());
                text.push(end);
            }
            Ok(())
        })
    })
}

/// Refuses a table that is not a sequence of numbers.
pub fn check_bfile(header: &Header) -> Result<()> {
    let numbers = header.columns.iter().take_while(|c| c.kind == Kind::Integer && !c.is_nullable());
    if header.key.arity() != 1 || numbers.count() < 2 {
        bad_input!(
            "a b-file holds one number for each n, and this table does not; use --format csv"
        );
    }
    Ok(())
}

/// Formats batches of rows on all threads, and writes them in order.
fn in_batches(
    table: &Table,
    spans: &[Range<u64>],
    out: &mut dyn Write,
    format: impl Fn(Range<u64>, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    let step = BATCH.div_ceil(table.header().columns.len() as u64);
    let mut batches = spans.iter().flat_map(|span| {
        span.clone().step_by(step as usize).map(move |start| start..span.end.min(start + step))
    });
    let mut texts = vec![Vec::new(); 2 * rayon::current_num_threads()];
    loop {
        interrupt::check()?;
        let round: Vec<_> = batches.by_ref().take(texts.len()).collect();
        if round.is_empty() {
            return Ok(());
        }
        // Waking the threads would take longer than a few rows do.
        let few = round.iter().all(|rows| rows.end - rows.start < 256);
        let work = |(rows, text)| format(rows, text);
        if few {
            round.into_iter().zip(&mut texts).try_for_each(work)?;
        } else {
            round.into_par_iter().zip(&mut texts).try_for_each(work)?;
        }
        for text in &mut texts {
            out.write_all(text)?;
            text.clear();
        }
    }
}
