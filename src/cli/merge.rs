//! `gametab merge`.

use std::path::{Path, PathBuf};

use super::shared::{guard_output, print, signalled_run};
use crate::disk::{self, Claim};
use crate::error::{Result, refuse};
use crate::games::heap::sweep::{self, Findings, Plan};
use crate::table::{Table, Writer, export::Rows};
use crate::text::show::counted;

/// Join the shards of a sweep
#[derive(clap::Args)]
#[command(after_help = "\
The result is the table that the sweep would have made in one piece. Missing or conflicting shards
are refused.

Examples:
  gametab merge tables/sweep-0.xxx-20000-shard*of8.gtab -o census.gtab
  gametab merge tables/sweep-0.xxx-20000-shard*of8.gtab -o census.csv")]
pub struct Args {
    /// The .gtab file of each shard
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The table to write, or a CSV if the name ends in .csv
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(Args { files, output }: Args) -> Result<()> {
    let run = signalled_run(1)?;
    let (plan, findings) = sweep::merge(files.iter().map(Table::open))?;
    let write = |claim| {
        let mut writer = Writer::create(claim, plan.header())?;
        plan.write(&findings, &mut writer)?;
        writer.finish()
    };
    if output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        guard_output(&output, &files.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
        let table = write(None)?;
        let rows = 0..table.rows();
        disk::replace(&output, &run, |out| Rows::new(&table, &[rows], &run).csv(out))?;
    } else {
        let claim = Claim::take(&output, &run)?;
        if !holds_already(&output, &plan, &findings)? {
            write(Some(claim))?;
        }
    }
    print(&format!("Merged {} into {}\n", counted(findings.len() as u64, "game"), output.display()))
}

/// Whether `path` holds this very sweep. Anything else there is kept, and the merge refused.
fn holds_already(path: &Path, plan: &Plan, findings: &Findings) -> Result<bool> {
    if path.metadata().map_or(true, |found| found.is_file() && found.len() == 0) {
        return Ok(false);
    }
    match Table::open(path).and_then(|table| Plan::read(&table)) {
        Ok(found) if (&found.0, &found.1) == (plan, findings) => Ok(true),
        _ => refuse!("{} holds something else; move it, or choose another name", path.display()),
    }
}
