//! Stdout, stderr and the exit code.

use std::io::{self, BufWriter, Write};

use crate::error::Result;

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

/// Gives `write` a buffered stdout. Unlike `print!`, this survives a closed pipe.
pub fn with_stdout(write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout());
    write(&mut out)?;
    Ok(out.flush()?)
}

pub fn print(text: &str) -> Result<()> {
    with_stdout(|out| Ok(out.write_all(text.as_bytes())?))
}

pub fn print_json(object: &serde_json::Value) -> Result<()> {
    print(&format!("{object}\n"))
}

/// Writes a line to stderr that `--quiet` does not silence.
pub fn complain(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "gametab: {line}");
}
