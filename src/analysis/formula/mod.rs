//! Exact integer formulas over the columns of a table.
//!
//! `plain` defines what a formula means, one row at a time. `lanes` works out thousands of rows
//! at once, and leaves to `plain` each row that it cannot vouch for.

mod lanes;
mod operator;
mod parse;
mod plain;
mod selection;
#[cfg(test)]
mod tests;
mod token;

use std::ops::Range;

use lanes::Lane;
use operator::{Binary, Unary};
pub use selection::Selection;

use super::{Data, Value};
use crate::error::{Error, Result, bad_input};

#[derive(Debug)]
enum Node {
    Number(i128),
    /// An index into the formula's words.
    Word(usize),
    Column(usize),
    Unary(Unary, Box<Node>),
    /// Of two numbers or, for `==` and `!=`, of two texts.
    Binary(Binary, Box<[Node; 2]>),
    /// Only the branch taken is evaluated. `&&` and `||` are made of this.
    If(Box<[Node; 3]>),
    IsNull(Box<Node>),
    Length(Box<Node>),
    /// How often the second text occurs in the first.
    Count(Box<[Node; 2]>),
    /// The k-th number in a text, counted from 1, or null.
    Part(Box<[Node; 2]>),
    /// A column of the row with this key.
    Lookup(usize, Vec<Node>),
    /// Whether a row has this key.
    Has(Vec<Node>),
}

/// A formula whose names and types have been checked against one table.
pub struct Formula<'a> {
    data: &'a Data,
    root: Node,
    is_text: bool,
    /// The formula's strings, and the labels of its columns.
    words: Vec<String>,
}

impl<'a> Formula<'a> {
    /// A formula that gives a number or text.
    pub fn new(typed: &str, data: &'a Data) -> Result<Self> {
        parse::parse(typed, data)
    }

    /// A formula that is true or false. Any number but 0 is true.
    pub fn condition(typed: &str, data: &'a Data) -> Result<Self> {
        let formula = Formula::new(typed, data)?;
        if formula.is_text {
            bad_input!("the expression gives text; compare it, as in outcome == \"P\"");
        }
        Ok(formula)
    }

    /// Clears the mark of each of `rows` where the formula is false. Unmarked rows cannot fail.
    pub fn retain(&self, rows: Range<u64>, marks: &mut [bool]) -> Result<()> {
        if !marks.contains(&true) {
            return Ok(());
        }
        let doubts = (self.in_lanes::<u8>(&rows, marks).map(|batch| batch.retain(marks)))
            .or_else(|| Some(self.in_lanes::<u16>(&rows, marks)?.retain(marks)))
            .or_else(|| Some(self.in_lanes::<i32>(&rows, marks)?.retain(marks)))
            .or_else(|| Some(self.in_lanes::<i64>(&rows, marks)?.retain(marks)))
            .unwrap_or_else(|| marked(marks));
        for lane in doubts {
            marks[lane] = plain::truth(self, rows.start + lane as u64)?;
        }
        Ok(())
    }

    /// The values of the marked rows, for drawing. A row with no value loses its mark.
    ///
    /// Text comes as its place among [`Formula::labels`].
    pub fn points(&self, rows: Range<u64>, marks: &mut [bool]) -> Result<Vec<f64>> {
        let (values, doubts) = match self.in_lanes::<i64>(&rows, marks) {
            Some(batch) => batch.values(marks.len()),
            None => (vec![0; marks.len()], marked(marks)),
        };
        let mut points: Vec<f64> = values.into_iter().map(|value| value as f64).collect();
        for lane in doubts {
            match plain::value(self, rows.start + lane as u64)? {
                Value::Number(number) => points[lane] = number as f64,
                value if value.is_empty() => marks[lane] = false,
                value => {
                    let is_it = |word: &String| value == Value::Text(word.into());
                    let fault = || Error::Input(format!("text such as {value} cannot be drawn"));
                    points[lane] = self.words.iter().position(is_it).ok_or_else(fault)? as f64;
                }
            }
        }
        Ok(points)
    }

    /// What a formula that gives text can give.
    pub fn labels(&self) -> Option<&[String]> {
        self.is_text.then_some(&self.words)
    }

    fn in_lanes<T: Lane>(&self, rows: &Range<u64>, marks: &[bool]) -> Option<lanes::Batch<T>> {
        lanes::evaluate(&self.root, self.data.table()?, &self.words, rows.clone(), marks)
    }
}

fn marked(marks: &[bool]) -> Vec<usize> {
    (0..marks.len()).filter(|&lane| marks[lane]).collect()
}
