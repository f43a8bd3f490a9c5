//! `gametab export`.

use std::io::Write;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use super::shared::with_stdout;
use crate::disk;
use crate::error::{Result, bad_input, refuse};
use crate::table::{Kind, MAGIC, Table, export};
use crate::text::number;

/// Write a table's rows in another format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab export tables/heap-0.6.gtab --format csv -o officers.csv
  gametab export tables/heap-0.77.gtab --format bfile --range 1..100")]
pub struct Args {
    /// A .gtab file
    file: PathBuf,

    /// The format to write
    #[arg(long, value_enum, default_value = "csv")]
    format: Format,

    /// Only the rows whose first column is from A to B
    #[arg(long, value_name = "A..B", value_parser = number::range)]
    range: Option<RangeInclusive<u64>>,

    /// Write to this file, not to stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Csv,
    Bfile,
}

pub fn run(args: Args) -> Result<()> {
    let table = Table::open(&args.file)?;
    let spans = [args.range.map_or(Ok(0..table.rows()), |range| rows_in(&table, range))?];
    let write = |out: &mut (dyn Write + Send)| match args.format {
        Format::Csv => export::csv(&table, &spans, out),
        Format::Bfile => export::bfile(&table, &spans, out),
    };
    match args.output {
        None => with_stdout(write),
        Some(path) if is_table(&path) => {
            refuse!("{} is a table, and is not overwritten", path.display())
        }
        Some(path) => disk::replace(&path, write),
    }
}

fn is_table(path: &std::path::Path) -> bool {
    use std::io::Read;
    let mut start = [0; MAGIC.len()];
    let read = |mut file: std::fs::File| file.read_exact(&mut start);
    path.is_file() && std::fs::File::open(path).and_then(read).is_ok() && start == *MAGIC
}

/// The rows whose first column lies in `range`. They are together, since keys ascend.
fn rows_in(table: &Table, range: RangeInclusive<u64>) -> Result<Range<u64>> {
    let first = &table.header().columns[0];
    if first.kind != Kind::Integer {
        bad_input!("--range needs numbers in the first column, and {} is text", first.name);
    }
    let rows_while = |holds: &dyn Fn(u64) -> bool| -> Result<u64> {
        let (mut low, mut high) = (0, table.rows());
        while low < high {
            let middle = low + (high - low) / 2;
            if holds(table.row_codes(middle)?[0]) { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    };
    let rows = rows_while(&|key| key < *range.start())?..rows_while(&|key| key <= *range.end())?;
    if rows.is_empty() {
        bad_input!("no row has {} in {}..{}", first.name, range.start(), range.end());
    }
    Ok(rows)
}
