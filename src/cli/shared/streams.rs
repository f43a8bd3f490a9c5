//! Stdout, stderr and the exit code.

use std::io::{self, BufWriter, IsTerminal, Write};

use crate::error::Result;
use crate::text::harmless::{Harmless, is_command};

/// How a subcommand that did its job ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Done,
    /// A counterexample, a difference, a damaged table or a wrong check digit: exit code 1.
    Negative,
}

impl From<()> for Status {
    fn from((): ()) -> Self {
        Status::Done
    }
}

/// Gives `write` a buffered stdout, for data. Unlike `print!`, this survives a closed pipe. A pipe or
/// a file gets the data exactly, and a terminal gets it [`Harmless`].
pub fn with_stdout(write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout());
    if io::stdout().is_terminal() { write(&mut Harmless(&mut out)) } else { write(&mut out) }?;
    Ok(out.flush()?)
}

/// Prints words for people, which may reach a terminal through a pager or a log too.
pub fn print(text: &str) -> Result<()> {
    with_stdout(|out| Ok(Harmless(out).write_all(text.as_bytes())?))
}

pub fn print_json(object: &serde_json::Value) -> Result<()> {
    let mut line = String::new();
    for c in object.to_string().chars() {
        if is_command(c) { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    with_stdout(|out| Ok(writeln!(out, "{line}")?))
}

/// Writes a line to stderr that `--quiet` does not silence.
pub fn complain(line: impl std::fmt::Display) {
    to_stderr(&format!("gametab: {line}"));
}

/// A closed stderr is no reason to stop the job.
pub(super) fn to_stderr(line: &str) {
    let _ = writeln!(Harmless(BufWriter::new(io::stderr())), "{line}");
}
