//! `gametab diff`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::check::verdict;
use super::shared::{ColumnsOption, ScanOptions, Status, print, print_json};
use crate::analysis::diff::{Comparison, Pair};
use crate::analysis::{Data, Value};
use crate::error::{Result, bad_input};
use crate::games::glossary;
use crate::text::number;
use crate::text::show::{counted, grouped, joined, printable};

/// Compare two tables, on the keys and the columns that both have
#[derive(clap::Args)]
#[command(after_help = "\
The exit code is 0 if they are the same, 1 if they differ, and 2 if nothing can be compared.

Examples:
  gametab diff tables/heap-0.161.gtab tables/heap-0.36.gtab
  gametab diff tables/heap-0.77.gtab b002186.txt
  gametab diff tables/heap-0.07.gtab tables/heap-0.137.gtab --shift 1")]
pub struct Args {
    /// A .gtab file, a CSV or an OEIS b-file; - reads text from stdin
    a: PathBuf,

    /// Another
    b: PathBuf,

    /// Add K, which may be negative, to B's keys
    #[arg(long, value_name = "K", default_value = "0", value_parser = signed)]
    #[arg(allow_hyphen_values = true)]
    shift: i128,

    #[command(flatten)]
    columns: ColumnsOption,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    scan: ScanOptions,
}

/// The first place at which the tables differ.
struct Difference<'a> {
    key: Vec<Value<'a>>,
    /// The column's name in each.
    columns: [&'a str; 2],
    values: [Value<'a>; 2],
}

pub fn run(args: Args) -> Result<Status> {
    if args.a == Path::new("-") && args.b == args.a {
        bad_input!("only one of the two can be stdin");
    }
    let run = args.scan.start()?;
    let tables = Data::open_pair([&args.a, &args.b], args.columns.names(), &glossary(), &run)?;
    let [a, b] = &tables;
    let pair = Pair::new(a, b, args.shift)?;
    let comparison = pair.compare(&run)?;
    let Comparison { compared, differing, first } = comparison;
    let first = first.map(|rows| difference(&tables, &pair, rows)).transpose()?.flatten();
    let columns: Vec<&str> = pair.columns().iter().map(|c| &*a.fields()[c[0]].name).collect();
    let unmatched = [a.count()? - compared, b.count()? - compared];
    let (left_out, remarks) = (pair.left_out(), Vec::from_iter(a.remarks().chain(b.remarks())));
    a.require_unchanged().and(b.require_unchanged())?;
    if args.json {
        let first = first.map(|Difference { key, columns, values: [in_a, in_b] }| {
            json!({"key": a.json(&key), "column": columns[0], "a": in_a.json(), "b": in_b.json()})
        });
        let report = json!({
            "same": differing == 0,
            "compared": compared,
            "first_difference": first,
            "differing": differing,
            "columns": columns,
            "only_in_a": unmatched[0],
            "only_in_b": unmatched[1],
            "columns_only_in_a": left_out[0],
            "columns_only_in_b": left_out[1],
            "remarks": remarks,
        });
        return verdict(differing == 0, print_json(&report));
    }
    let (keys, paths) = (counted(compared, "key"), [args.a.display(), args.b.display()]);
    let mut text = match first {
        None if columns.is_empty() => format!("Both list {keys}, with no values to compare.\n"),
        None => {
            let name =
                |&[in_a, in_b]: &[usize; 2]| match (&a.fields()[in_a].name, &b.fields()[in_b].name)
                {
                    (own, other) if own == other => own.clone(),
                    (own, other) => format!("{own} = {other}"),
                };
            let columns = printable(&joined(pair.columns().iter().map(name), ", "));
            format!("The same on the {keys} that both have, in {columns}.\n")
        }
        Some(Difference { key, columns, values }) => {
            let (count, key) = (grouped(differing), a.name_row(&key));
            let line = |side: usize| {
                format!("  {} is {} in {}\n", printable(columns[side]), values[side], paths[side])
            };
            let lines = line(0) + &line(1);
            format!(
                "Different on {count} of the {keys} that both have.\nFirst difference: {key}\n{lines}"
            )
        }
    };
    for (&count, path) in unmatched.iter().zip(&paths).filter(|(count, _)| **count > 0) {
        text += &format!("Not compared: {} only in {path}.\n", counted(count, "key"));
    }
    for (names, path) in left_out.iter().zip(&paths).filter(|(names, _)| !names.is_empty()) {
        text += &format!("Not compared: {}, only in {path}.\n", printable(&joined(names, ", ")));
    }
    text.extend(remarks.into_iter().map(|remark| remark + "\n"));
    verdict(differing == 0, print(&text))
}

fn difference<'a>(
    [a, b]: &'a [Data; 2],
    pair: &Pair,
    rows: [u64; 2],
) -> Result<Option<Difference<'a>>> {
    let (Some(row_a), Some(row_b)) = (a.row(rows[0])?, b.row(rows[1])?) else { return Ok(None) };
    Ok(pair.difference(&row_a, &row_b).map(|[in_a, in_b]| Difference {
        key: row_a[..a.key().len()].to_vec(),
        columns: [&a.fields()[in_a].name, &b.fields()[in_b].name],
        values: [row_a[in_a].clone(), row_b[in_b].clone()],
    }))
}

fn signed(typed: &str) -> Result<i128> {
    match typed.trim().strip_prefix(['-', '−']) {
        Some(size) => number::whole(size).map(|size| -i128::from(size)),
        None => number::whole(typed).map(i128::from),
    }
}
