//! The one reader of CSVs and their kin, as people save them.

mod dialect;

use csv::{ReaderBuilder, StringRecord};
use dialect::Dialect;
pub use dialect::{SPACES, before_comment};

use crate::error::{Error, Result};

/// The most records that may stand above a header.
const LONGEST_TITLE: usize = 20;

/// One row, without the quotes and the spaces around its fields. It has at least one field.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The line on which it starts, counted from 1.
    pub line: usize,
    pub fields: StringRecord,
}

impl Record {
    /// A field, which is empty past the last.
    pub fn field(&self, place: usize) -> &str {
        self.fields.get(place).unwrap_or_default()
    }

    /// The number of fields up to the last that is not empty.
    pub fn width(&self) -> usize {
        (0..self.fields.len())
            .rfind(|&place| !self.fields[place].is_empty())
            .map_or(0, |last| last + 1)
    }
}

/// A text with LF line ends, whose fields commas, semicolons, tabs or spaces separate: what Excel's
/// `sep=` line names, or else what most lines use.
#[derive(Clone, Copy)]
pub struct Delimited<'a> {
    text: &'a str,
    lines_above: usize,
    dialect: Dialect,
}

impl<'a> Delimited<'a> {
    /// Empty rows and `#` comments are left out.
    pub fn new(text: &'a str) -> Self {
        Delimited::of(text, true, false)
    }

    /// Likewise, and what stands in brackets is one field.
    pub fn with_brackets(text: &'a str) -> Self {
        Delimited::of(text, true, true)
    }

    /// For text in which `#` and empty rows are data, such as a board.
    pub fn without_comments(text: &'a str) -> Self {
        Delimited::of(text, false, false)
    }

    fn of(text: &'a str, has_comments: bool, has_brackets: bool) -> Self {
        let dialect = Dialect { separator: ',', has_comments, has_brackets };
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        let (text, lines_above, separator) = match declared(first) {
            Some(separator) => (rest, 1, separator),
            None => (text, 0, dialect.sniff(text)),
        };
        Delimited { text, lines_above, dialect: Dialect { separator, ..dialect } }
    }

    /// A comma, a semicolon, a tab, or [`SPACES`].
    pub fn separator(&self) -> char {
        self.dialect.separator
    }

    pub fn for_each(&self, mut visit: impl FnMut(&Record) -> Result<()>) -> Result<()> {
        self.visit_while(|record| visit(record).map(|()| true))
    }

    /// Visits the records below `header`, but for its repeats, as in files joined end to end.
    pub fn for_each_below(
        &self,
        header: &Record,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        let is_row = |record: &Record| record.line > header.line && record.fields != header.fields;
        self.for_each(|record| if is_row(record) { visit(record) } else { Ok(()) })
    }

    /// The records among which to look for a header.
    pub fn top(&self) -> Result<Vec<Record>> {
        self.first(LONGEST_TITLE + 1)
    }

    /// The first `most` records.
    pub fn first(&self, most: usize) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        self.visit_while(|record| {
            records.push(record.clone());
            Ok(records.len() < most)
        })?;
        Ok(records)
    }

    fn visit_while(&self, mut visit: impl FnMut(&Record) -> Result<bool>) -> Result<()> {
        let strict = self.dialect.strict(self.text);
        let mut reader = ReaderBuilder::new().has_headers(false).flexible(true).from_reader(strict);
        let mut record = Record::default();
        loop {
            record.line = self.lines_above + reader.position().line() as usize;
            let at_line =
                |fault: csv::Error| Error::Input(format!("line {}: {fault}", record.line));
            if !reader.read_record(&mut record.fields).map_err(at_line)? {
                return Ok(());
            }
            let is_skipped = self.dialect.has_comments && record.fields.as_slice().is_empty();
            if !is_skipped && !visit(&record)? {
                return Ok(());
            }
        }
    }
}

fn declared(line: &str) -> Option<char> {
    let (word, named) = line.trim_start_matches('"').split_once('=')?;
    let separator = named.chars().next().filter(|c| ",;\t| ".contains(*c))?;
    word.eq_ignore_ascii_case("sep").then_some(separator)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::text::show::joined;

    fn read(file: Delimited) -> Vec<String> {
        let line = |record: Record| format!("{} {}", record.line, joined(&record.fields, "|"));
        file.first(99).unwrap().into_iter().map(line).collect()
    }

    #[test]
    fn every_separator_gives_the_same_fields() {
        for text in ["a,b\n1,2", "a;b\n1;2\n", "a\tb\n1\t2", " a   b \n1 2", "a,\tb\n\"1\" , \"2\""]
        {
            assert_eq!(read(Delimited::new(text)), ["1 a|b", "2 1|2"], "{text}");
        }
        assert_eq!(read(Delimited::new("sep=;\na,b;c")), ["2 a,b|c"]);
        assert_eq!(read(Delimited::new("1;3,0\n2;4,0")), ["1 1|3,0", "2 2|4,0"]);
        assert_eq!(read(Delimited::new("Kayles, 1902\n1 1\n2 2"))[1..], ["2 1|1", "3 2|2"]);
        assert_eq!(
            read(Delimited::with_brackets("(1, 2) S(0, [2]) {}")),
            ["1 (1, 2)|S(0, [2])|{}"]
        );
    }

    #[test]
    fn lines_are_counted_through_remarks_and_quotes() {
        let text = "# a; b; c\n\n,,\n\"x\ny\",\"say \"\"no\"\"\",\n\"#\",\"b\" c";
        assert_eq!(read(Delimited::new(text)), ["4 x\ny|say \"no\"|", "6 #|\"b\" c"]);
        assert_eq!(read(Delimited::without_comments("#,.\n,\n")), ["1 #|.", "2 |"]);
        let error = Delimited::new("a,b\n\"1,2\n").first(9).unwrap_err();
        assert_eq!(error.to_string(), "line 2: a quote is opened and never closed");
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn any_text_is_read_to_its_end(text in "(sep=)?[a1é,;\t \u{a0}\"#\n()]{0,24}") {
            for file in [Delimited::without_comments(&text), Delimited::with_brackets(&text)] {
                let records = file.first(100).unwrap_or_default();
                prop_assert!(records.iter().all(|r| !r.fields.is_empty() && r.line <= text.lines().count()));
            }
        }

        #[test]
        fn quoted_fields_come_back(
            fields in prop::collection::vec("[aé,;\t \"#]{1,5}", 2..5),
            separator in "[,;\t ]",
        ) {
            let quoted: Vec<_> = fields.iter().map(|f| format!("\"{}\"", f.replace('"', "\"\""))).collect();
            let text = quoted.join(&separator);
            prop_assert_eq!(&Delimited::new(&text).first(1).unwrap()[0].fields, &fields);
        }
    }
}
