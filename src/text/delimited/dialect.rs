//! How people's files depart from strict CSV, and the undoing of that.
//!
//! The `csv` crate has to be told the separator, and takes neither runs of spaces between fields,
//! nor padding around quotes, nor comments that are indented.

use std::io::{self, Read};

/// The lines from which the separator is guessed.
const SAMPLE: usize = 200;
/// Stands for any run of white space.
pub const SPACES: char = ' ';
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: char,
    pub has_comments: bool,
    /// Whether what stands in brackets is one field, as `(1, 2)` is.
    pub has_brackets: bool,
}

/// A text as strict CSV, line for line.
pub struct Strict<'a> {
    dialect: Dialect,
    rest: &'a str,
    ready: String,
    /// How much of `ready` has been read.
    taken: usize,
}

impl Dialect {
    /// The separator that most lines have. A comma loses a tie, since `3,0` may be a number.
    pub fn sniff(self, text: &str) -> char {
        let mut votes = [(SPACES, 0), (',', 0), (';', 0), ('\t', 0)];
        let lines = text.lines().filter(|line| !line.trim().is_empty() && !self.is_comment(line));
        for line in lines.take(SAMPLE) {
            let (unquoted, mut depth) =
                (line.split('"').step_by(2).collect::<Vec<_>>().join("_"), 0);
            let bare: String =
                unquoted.chars().filter(|&c| !self.is_enclosed(c, &mut depth)).collect();
            // A tab beside another separator, or at the end of a line, only pads.
            let tight: Vec<&str> = bare.split([',', ';']).map(str::trim).collect();
            let used = [
                tight.len() == 1 && tight[0].contains(is_blank) && !tight[0].contains('\t'),
                bare.contains(','),
                bare.contains(';'),
                tight.iter().any(|part| part.contains('\t')),
            ];
            votes.iter_mut().zip(used).for_each(|((_, count), used)| *count += usize::from(used));
        }
        let winner = votes.into_iter().filter(|vote| vote.1 > 0).max_by_key(|vote| vote.1);
        winner.map_or(',', |vote| vote.0)
    }

    pub fn strict(self, text: &str) -> Strict<'_> {
        Strict { dialect: self, rest: text, ready: String::new(), taken: 0 }
    }

    /// A Markdown fence counts as one.
    fn is_comment(self, line: &str) -> bool {
        let line = line.trim_start_matches(is_blank);
        self.has_comments && (starts_comment(line) || line.starts_with("```"))
    }

    /// Whether the next character lies after an open bracket. `depth` counts those.
    #[inline]
    fn is_enclosed(self, c: char, depth: &mut usize) -> bool {
        let was_enclosed = *depth > 0;
        match c {
            '(' | '[' | '{' if self.has_brackets => *depth += 1,
            ')' | ']' | '}' if was_enclosed => *depth -= 1,
            _ => {}
        }
        was_enclosed
    }

    #[inline]
    fn ends_field(self, c: char) -> bool {
        c == self.separator || c == '\n' || self.separator == SPACES && is_blank(c)
    }

    #[inline]
    fn unpadded(self, text: &str) -> &str {
        text.trim_start_matches(|c| is_blank(c) && (c != self.separator || c == SPACES))
    }
}

impl Strict<'_> {
    fn copy_record(&mut self) -> io::Result<()> {
        let (dialect, start) = (self.dialect, self.ready.len());
        if dialect.is_comment(self.rest) {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
        loop {
            self.copy_field()?;
            self.rest = dialect.unpadded(self.rest);
            if self.rest.is_empty() || self.rest.starts_with('\n') {
                break;
            }
            self.rest = self.rest.strip_prefix(dialect.separator).unwrap_or(self.rest);
            self.ready.push(',');
        }
        self.rest = self.rest.get(1..).unwrap_or_default();
        // The crate would skip an empty line, and lose count.
        self.ready += if self.ready.len() == start { "\"\"\n" } else { "\n" };
        Ok(())
    }

    fn copy_field(&mut self) -> io::Result<()> {
        let (dialect, mut depth) = (self.dialect, 0);
        let text = dialect.unpadded(self.rest);
        if let Some(inside) = text.strip_prefix('"') {
            let unclosed = || io::Error::other("a quote is opened and never closed");
            let (field, after) = text.split_at(closing_quote(inside).ok_or_else(unclosed)? + 2);
            let ends_here = |rest: &str| rest.chars().next().is_none_or(|c| dialect.ends_field(c));
            // Otherwise the quotes are part of the text, as in `"Kayles" values`.
            if ends_here(after) || ends_here(dialect.unpadded(after)) {
                self.ready += field;
                self.rest = after;
                return Ok(());
            }
        }
        let end = text
            .find(|c| !dialect.is_enclosed(c, &mut depth) && dialect.ends_field(c) || c == '\n');
        // A bracket that its line never closes is a plain character.
        let end = if depth > 0 { text.find(|c| dialect.ends_field(c)) } else { end };
        let (field, after) = text.split_at(end.unwrap_or(text.len()));
        match field.trim_end_matches(is_blank) {
            field if field.bytes().any(|byte| byte == b',' || byte == b'"') => {
                self.ready += &format!("\"{}\"", field.replace('"', "\"\""));
            }
            field => self.ready += field,
        }
        self.rest = after;
        Ok(())
    }
}

/// A read ends with a record, so that a fault in the next comes only when that is wanted.
impl Read for Strict<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.taken == self.ready.len() && !self.rest.is_empty() {
            self.ready.clear();
            self.taken = 0;
            self.copy_record()?;
        }
        let count = (&self.ready.as_bytes()[self.taken..]).read(buffer)?;
        self.taken += count;
        Ok(count)
    }
}

/// A line up to any `#` comment.
pub fn before_comment(line: &str) -> &str {
    let start = line.match_indices('#').find(|(place, _)| starts_comment(&line[*place..]));
    start.map_or(line, |(place, _)| &line[..place])
}

/// A spreadsheet's error is no comment, for its row must not vanish.
#[inline]
fn starts_comment(text: &str) -> bool {
    text.starts_with('#') && !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// White space within a line, with the invisible kinds that come along with pasted text.
#[inline]
fn is_blank(c: char) -> bool {
    c != '\n' && c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

/// The place of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut end = text.find('"')?;
    while text[end + 1..].starts_with('"') {
        end += 2 + text[end + 2..].find('"')?;
    }
    Some(end)
}
