//! Keeping other people's text from steering a terminal.

use std::io::{self, Write};

/// Whether a terminal would obey a character, or reorder its neighbours for it, and not show it.
pub fn is_command(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A writer that spells out such characters, but for line ends and tabs. Each write must hold whole
/// characters.
pub struct Harmless<W>(pub W);

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_spelled = |c: char| is_command(c) && c != '\n' && c != '\t';
        for piece in String::from_utf8_lossy(bytes).split_inclusive(is_spelled) {
            let last = piece.chars().next_back().filter(|&last| is_spelled(last));
            self.0.write_all(piece.trim_end_matches(is_spelled).as_bytes())?;
            last.map_or(Ok(()), |last| write!(self.0, "{}", last.escape_default()))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
