//! `gametab info`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::shared::{print, print_json};
use crate::error::Result;
use crate::games;
use crate::table::{Column, Source, Table, VERSION};
use crate::text::show::{counted, grouped, joined, printable, size};

/// Describe a stored table
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab info tables/heap-0.77.gtab
  gametab info tables/heap-0.77.gtab --json")]
pub struct Args {
    /// A .gtab file
    file: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let table = Table::open(&args.file)?;
    let header = table.header();
    if args.json {
        let mut report =
            json!({"format_version": VERSION, "rows": table.rows(), "bytes": table.size()});
        for (key, value) in json!(header).as_object().into_iter().flatten() {
            report[key] = value.clone();
        }
        return print_json(&report);
    }
    let rules = games::rules(header);
    let rules = rules.as_deref();
    let parameters =
        header.parameters.iter().filter(|(_, value)| rules.is_none() || value.as_str() != rules);
    let parameters = parameters.map(|(name, value)| format!("{name} = {}", brief(value)));
    let mut lines = vec![("Game", header.game.clone())];
    let labels = std::iter::once("Rules").chain(std::iter::repeat(""));
    lines.extend(labels.zip(rules.unwrap_or_default().lines().map(str::to_owned)));
    lines.extend([
        ("Parameters", joined(parameters, ", ")),
        ("Columns", joined(header.columns.iter().map(describe), ", ")),
        ("Rows", grouped(table.rows())),
        ("Size", format!("{}, format version {VERSION}", size(table.size() as f64))),
    ]);
    if let Some(proved) = &header.certificate.period {
        let saltus =
            if proved.saltus > 0 { format!(", saltus {}", proved.saltus) } else { String::new() };
        let (period, from) = (grouped(proved.period), grouped(proved.preperiod));
        let theorem = &proved.theorem;
        lines.push((
            "Certificate",
            format!("period {period} from n = {from}{saltus}, by {theorem}"),
        ));
    }
    for (name, value) in &header.certificate.evidence {
        lines.push(("Certificate", format!("{name} = {}", brief(value))));
    }
    if lines.last().is_some_and(|line| line.0 != "Certificate") {
        lines.push(("Certificate", "none".into()));
    }
    let shown = lines.iter().filter(|line| !line.1.is_empty());
    print(&joined(shown.map(|(label, text)| format!("{label:<13}{}\n", printable(text))), ""))
}

fn describe(column: &Column) -> String {
    let source = match &column.source {
        Source::Key => "key".to_owned(),
        Source::Stored { width, .. } => counted(*width as u64, "byte"),
        Source::Nonzero { of } => format!("from {of}"),
    };
    format!("{} ({source})", column.name)
}

/// A JSON value on a short line; `--json` has it whole.
fn brief(value: &Value) -> String {
    match value {
        Value::String(text) if text.len() > 80 => {
            format!("({})", counted(text.len() as u64, "byte"))
        }
        Value::String(text) => text.clone(),
        Value::Array(items) if items.len() > 8 => {
            format!("({})", counted(items.len() as u64, "item"))
        }
        Value::Array(items) => format!("[{}]", joined(items.iter().map(brief), ", ")),
        Value::Object(fields) => {
            format!(
                "{{{}}}",
                joined(fields.iter().map(|(k, v)| format!("{k}: {}", brief(v))), ", ")
            )
        }
        other => other.to_string(),
    }
}
