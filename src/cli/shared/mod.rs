//! The options, storage and rendering that subcommands share.

mod options;
mod output;
mod progress;
mod report;
mod row;
mod scan;
pub mod signals;
mod verdict;

use std::io::{self, BufWriter, Write};

pub use options::{
    Format, GameOptions, MachineOptions, PositionOptions, StoreOptions, signalled_run,
};
pub use output::guard_output;
pub use report::TableReport;
pub use row::RowOptions;
pub use scan::{ScanOptions, SelectOptions};
pub use verdict::{Verdict, written};

use crate::error::Result;

/// How a subcommand that did its job ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Done,
    /// A counterexample, a difference, a damaged table or a wrong check digit: exit code 1.
    Negative,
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
