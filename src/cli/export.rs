//! `gametab export`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::shared::{ScanOptions, SelectOptions, guard_output, with_stdout};
use crate::analysis::Data;
use crate::disk;
use crate::error::{Result, bad_input};
use crate::table::Table;
use crate::table::export::{Filter, Rows};

/// Write a table's rows in another format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab export tables/heap-0.6.gtab --format csv -o officers.csv
  gametab export tables/heap-0.77.gtab --format bfile --range 1..100
  gametab export tables/heap-0.6.gtab --where 'grundy == 0'
  gametab export tables/takeaway.gtab --format npy -o takeaway.npy")]
pub struct Args {
    /// A .gtab file
    file: PathBuf,

    /// The format to write [default: npy if OUT ends in .npy, else csv]
    #[arg(long, value_enum)]
    format: Option<Format>,

    #[command(flatten)]
    rows: SelectOptions,

    /// Write to this file, not to stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    scan: ScanOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Csv,
    Bfile,
    Npy,
}

pub fn run(args: Args) -> Result<()> {
    let extension = args.output.as_ref().and_then(|path| path.extension());
    let usual = if extension.is_some_and(|e| e == "npy") { Format::Npy } else { Format::Csv };
    let format = args.format.unwrap_or(usual);
    match &args.output {
        Some(path) => guard_output(path, &[&args.file])?,
        None if format == Format::Npy && io::stdout().is_terminal() => {
            bad_input!("an npy file is not for a terminal; give -o OUT.npy");
        }
        None => {}
    }
    let run = args.scan.start()?;
    let data = Data::from(Table::open(&args.file)?);
    let Some(table) = data.table() else { unreachable!("the data is a table") };
    let selection = args.rows.select(&data)?;
    // Counting first also finds any error in --where before a byte is written.
    let is_counted = selection.has_condition() || format == Format::Npy;
    let count = if is_counted { selection.count(&run)? } else { 0 };
    let filter: Filter = &|rows| selection.spans(rows);
    let filter = selection.has_condition().then_some(filter);
    let rows = Rows { table, spans: &[selection.rows()], filter, run: &run };
    let write = |out: &mut (dyn Write + Send)| {
        let written = match format {
            Format::Csv => rows.csv(out),
            Format::Bfile => rows.bfile(out),
            Format::Npy => rows.npy(count, out),
        };
        table.require_unchanged().and(written)
    };
    match &args.output {
        None => with_stdout(write),
        Some(path) => disk::replace(path, &run, write),
    }
}
