//! Delimited text as people save it, split into records.
//!
//! The `csv` crate has to be told the separator, and takes neither runs of spaces between fields
//! nor spaces around quotes.

use std::borrow::Cow;

use crate::error::{Result, bad_input};

/// The lines from which the separator is guessed.
const SAMPLE: usize = 200;
/// Stands for any run of white space.
const SPACES: char = ' ';
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// One row, without the quotes and the spaces around its fields. It has at least one field.
#[derive(Debug, PartialEq)]
pub struct Record<'a> {
    /// The line on which it starts, counted from 1.
    pub line: usize,
    pub fields: Vec<Cow<'a, str>>,
}

/// The records of a text. It ends after an error.
#[derive(Clone)]
pub struct Records<'a> {
    rest: &'a str,
    line: usize,
    separator: char,
    skips_remarks: bool,
}

/// The records of `text`, which has LF line ends, leaving out empty rows and `#` comments.
///
/// Commas, semicolons, tabs or spaces separate the fields: what Excel's `sep=` line names, or
/// else what most lines use.
pub fn records(text: &str) -> Records<'_> {
    Records::new(text, true)
}

/// Like [`records`], for text in which `#` and empty rows are data, such as a board.
pub fn all_records(text: &str) -> Records<'_> {
    Records::new(text, false)
}

impl<'a> Records<'a> {
    fn new(text: &'a str, skips_remarks: bool) -> Self {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        match declared(first) {
            Some(separator) => Records { rest, line: 2, separator, skips_remarks },
            None => {
                let lines = text.lines().filter(|line| !(skips_remarks && is_comment(line)));
                Records { rest: text, line: 1, separator: sniff(lines), skips_remarks }
            }
        }
    }

    /// A comma, a semicolon, a tab, or a space for any white space.
    pub fn separator(&self) -> char {
        self.separator
    }

    fn record(&mut self) -> Result<Record<'a>> {
        let mut record = Record { line: self.line, fields: Vec::with_capacity(4) };
        loop {
            record.fields.push(self.field()?);
            self.rest = self.unpadded(self.rest);
            if self.rest.is_empty() || self.rest.starts_with('\n') {
                self.end_line();
                return Ok(record);
            }
            self.rest = self.rest.strip_prefix(self.separator).unwrap_or(self.rest);
        }
    }

    fn field(&mut self) -> Result<Cow<'a, str>> {
        let text = self.unpadded(self.rest);
        if let Some(inside) = text.strip_prefix('"') {
            let Some(end) = closing_quote(inside) else {
                self.rest = "";
                bad_input!("line {}: a quote is opened and never closed", self.line);
            };
            let (field, after) = (&inside[..end], &inside[end + 1..]);
            let ends_here = |rest: &str| rest.chars().next().is_none_or(|c| self.ends_field(c));
            // Otherwise the quotes are part of the text, as in `"Kayles" values`.
            if ends_here(after) || ends_here(self.unpadded(after)) {
                self.line += field.matches('\n').count();
                self.rest = after;
                let has_quotes = field.contains('"');
                return Ok(if has_quotes {
                    field.replace("\"\"", "\"").into()
                } else {
                    field.into()
                });
            }
        }
        let (field, rest) = text.split_at(text.find(|c| self.ends_field(c)).unwrap_or(text.len()));
        self.rest = rest;
        Ok(field.trim_end_matches(is_blank).into())
    }

    fn ends_field(&self, c: char) -> bool {
        c == self.separator || c == '\n' || self.separator == SPACES && is_blank(c)
    }

    fn unpadded(&self, text: &'a str) -> &'a str {
        text.trim_start_matches(|c| is_blank(c) && (c != self.separator || c == SPACES))
    }

    fn end_line(&mut self) {
        self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
        self.line += 1;
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            if self.skips_remarks && is_comment(self.rest) {
                self.end_line();
                continue;
            }
            match self.record() {
                Ok(record) if self.skips_remarks && record.fields.iter().all(|f| f.is_empty()) => {}
                other => return Some(other),
            }
        }
        None
    }
}

/// White space within a line, with the invisible kinds that come along with pasted text.
fn is_blank(c: char) -> bool {
    c != '\n' && c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

/// A Markdown fence counts as one. A spreadsheet's error does not, for its row must not vanish.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(is_blank);
    let is_error = || SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error));
    line.starts_with('#') && !is_error() || line.starts_with("```")
}

/// The place of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut end = text.find('"')?;
    while text[end + 1..].starts_with('"') {
        end += 2 + text[end + 2..].find('"')?;
    }
    Some(end)
}

fn declared(line: &str) -> Option<char> {
    let (word, named) = line.trim_start_matches('"').split_once('=')?;
    let separator = named.chars().next().filter(|c| ",;\t| ".contains(*c))?;
    word.eq_ignore_ascii_case("sep").then_some(separator)
}

/// The separator that most lines have. A comma loses a tie, since `3,0` may be a number.
fn sniff<'a>(lines: impl Iterator<Item = &'a str>) -> char {
    let mut votes = [(SPACES, 0), (',', 0), (';', 0), ('\t', 0)];
    for line in lines.filter(|line| !line.trim().is_empty()).take(SAMPLE) {
        let unquoted = line.split('"').step_by(2).collect::<Vec<_>>().join("_");
        // A tab beside another separator, or at the end of a line, only pads.
        let tight: Vec<&str> = unquoted.split([',', ';']).map(str::trim).collect();
        let used = [
            tight.len() == 1 && tight[0].contains(is_blank) && !tight[0].contains('\t'),
            unquoted.contains(','),
            unquoted.contains(';'),
            tight.iter().any(|part| part.contains('\t')),
        ];
        votes.iter_mut().zip(used).for_each(|((_, count), used)| *count += usize::from(used));
    }
    let winner = votes.into_iter().filter(|vote| vote.1 > 0).max_by_key(|vote| vote.1);
    winner.map_or(',', |vote| vote.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn read(records: Records) -> Vec<String> {
        records.map(Result::unwrap).map(|r| format!("{} {}", r.line, r.fields.join("|"))).collect()
    }

    #[test]
    fn every_separator_gives_the_same_fields() {
        for text in ["a,b\n1,2", "a;b\n1;2\n", "a\tb\n1\t2", " a   b \n1 2", "a,\tb\n\"1\" , \"2\""]
        {
            assert_eq!(read(records(text)), ["1 a|b", "2 1|2"], "{text}");
        }
        assert_eq!(read(records("sep=;\na,b;c")), ["2 a,b|c"]);
        assert_eq!(read(records("1;3,0\n2;4,0")), ["1 1|3,0", "2 2|4,0"]);
        assert_eq!(read(records("Kayles, 1902\n1 1\n2 2"))[1..], ["2 1|1", "3 2|2"]);
    }

    #[test]
    fn lines_are_counted_through_remarks_and_quotes() {
        let text = "# a; b; c\n\n,,\n\"x\ny\",\"say \"\"no\"\"\",\n\"#\",\"b\" c";
        assert_eq!(read(records(text)), ["4 x\ny|say \"no\"|", "6 #|\"b\" c"]);
        assert_eq!(read(all_records("#,.\n,\n")), ["1 #|.", "2 |"]);
        let error = records("a,b\n\"1,2\n").last().unwrap().unwrap_err();
        assert_eq!(error.to_string(), "line 2: a quote is opened and never closed");
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn any_text_is_read_to_its_end(text in "(sep=)?[a1é,;\t \u{a0}\"#\n]{0,24}") {
            prop_assert!(all_records(&text).take(100).count() <= text.lines().count());
            prop_assert!(records(&text).flatten().all(|record| !record.fields.is_empty()));
        }

        #[test]
        fn quoted_fields_come_back(
            fields in prop::collection::vec("[aé,;\t \"#]{1,5}", 2..5),
            separator in "[,;\t ]",
        ) {
            let quoted: Vec<_> = fields.iter().map(|f| format!("\"{}\"", f.replace('"', "\"\""))).collect();
            let text = quoted.join(&separator);
            prop_assert_eq!(records(&text).next().unwrap().unwrap().fields, fields);
        }
    }
}
