//! What can be done with a formula: each job is tried in a batch, and finished row by row.

use std::ops::Range;

use super::batch::{self, Batch, Element};
use super::columns::Formula;
use super::plain;
use crate::analysis::{Data, Value};
use crate::error::{Error, Result, bad_input};

impl<'a> Formula<'a> {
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
        let undecided = (self.in_batch::<u8>(&rows, marks).map(|batch| batch.retain(marks)))
            .or_else(|| Some(self.in_batch::<u16>(&rows, marks)?.retain(marks)))
            .or_else(|| Some(self.in_batch::<i32>(&rows, marks)?.retain(marks)))
            .or_else(|| Some(self.in_batch::<i64>(&rows, marks)?.retain(marks)))
            .unwrap_or_else(|| marked(marks));
        for index in undecided {
            marks[index] = plain::truth(self, rows.start + index as u64)?;
        }
        Ok(())
    }

    /// The values of the marked rows, for drawing. A row with no value loses its mark.
    ///
    /// Text comes as its place among [`Formula::labels`].
    pub fn points(&self, rows: Range<u64>, marks: &mut [bool]) -> Result<Vec<f64>> {
        let (values, undecided) = match self.in_batch::<i64>(&rows, marks) {
            Some(batch) => batch.values(marks.len()),
            None => (vec![0; marks.len()], marked(marks)),
        };
        let mut points: Vec<f64> = values.into_iter().map(|value| value as f64).collect();
        for index in undecided {
            match plain::value(self, rows.start + index as u64)? {
                Value::Number(number) => points[index] = number as f64,
                value if value.is_empty() => marks[index] = false,
                value => {
                    let is_it = |word: &String| value == Value::Text(word.into());
                    let fault = || Error::Input(format!("text such as {value} cannot be drawn"));
                    points[index] = self.words.iter().position(is_it).ok_or_else(fault)? as f64;
                }
            }
        }
        Ok(points)
    }

    /// What a formula that gives text can give.
    pub fn labels(&self) -> Option<&[String]> {
        self.is_text.then_some(&self.words)
    }

    pub(super) fn in_batch<T: Element>(
        &self,
        rows: &Range<u64>,
        marks: &[bool],
    ) -> Option<Batch<T>> {
        batch::evaluate(&self.root, self.data.table()?, &self.words, rows.clone(), marks)
    }
}

fn marked(marks: &[bool]) -> Vec<usize> {
    (0..marks.len()).filter(|&index| marks[index]).collect()
}
