//! A sweep in the folder of tables: its name, its checkpoint, and what it reuses.

use std::collections::HashMap;
use std::path::Path;

use super::classify::classify;
use super::finding::Findings;
use super::list::{Games, Shard};
use super::table::Plan;
use crate::disk::Claim;
use crate::error::{Error, Result, refuse};
use crate::games::heap::{Goal, Rules, Until};
use crate::run::Run;
use crate::store::{Store, checkpoint, digest};
use crate::table::Table;
use crate::text::show::counted;

/// Patterns that spell out a longer name than this give way to their digest.
const LONGEST_NAME: usize = 60;

pub struct Sweep {
    pub table: Table,
    pub name: String,
    /// How many of its games are proved periodic.
    pub periodic: u64,
}

impl Sweep {
    /// Sweeps one shard of `all`, which are the games that `patterns` give, up to the heap `max`.
    pub fn run(
        patterns: &[String],
        all: Games,
        max: u64,
        shard: Shard,
        store: &Store,
    ) -> Result<Self> {
        let max_n = Goal::new(max, Until::Proof)?.max;
        let plan = Plan {
            games: all.by_code.len(),
            digest: digest::of_lines(all.by_code.keys()),
            max_n,
            shard,
        };
        let (name, games) = (name(patterns, &plan), all.shard(shard));
        let job =
            format!("sweep {} to {max_n}, shard {}/{}", plan.digest, shard.index, shard.count);
        let mut checkpoint = None;
        let table = store.table(&name, plan.header(), |writer| {
            checkpoint = store.checkpoint(&name, &job)?;
            let mut known = finished_before(&games, max_n, store);
            if let Some(checkpoint) = &checkpoint {
                known.extend(checkpoint.load::<Findings>()?.unwrap_or_default());
            }
            if !known.is_empty() {
                store.run.note(format!(
                    "Skipping {}, done before.",
                    counted(known.len() as u64, "game")
                ));
            }
            let save =
                |known: &Findings| checkpoint.as_ref().map_or(Ok(()), |place| place.save(known));
            let findings = classify(&games, max_n, known, &store.run, save);
            if matches!(findings, Err(Error::Interrupted)) && checkpoint.is_some() {
                store.run.note("The finished games are saved; the same command carries on.");
            }
            plan.write(&findings?, writer)
        })?;
        checkpoint.map_or(Ok(()), |checkpoint| checkpoint.discard())?;
        let periodic =
            Plan::read(&table)?.1.values().filter_map(|found| found.period).count() as u64;
        Ok(Sweep { table, name, periodic })
    }
}

/// Like `sweep-0.xxx-4.xxx-20000-shard2of8`. Every row depends on `--max`, so it is in the name.
fn name(patterns: &[String], plan: &Plan) -> String {
    let spelled = patterns.join("-").replace('?', "x");
    let is_plain =
        |pattern: &String| pattern.chars().all(|c| c.is_ascii_digit() || ".?".contains(c));
    let is_fit = spelled.len() <= LONGEST_NAME && patterns.iter().all(is_plain);
    let part = match plan.shard {
        Shard::WHOLE => String::new(),
        Shard { index, count } => format!("-shard{index}of{count}"),
    };
    format!("sweep-{}-{}{part}", if is_fit { &spelled } else { &plan.digest }, plan.max_n)
}

/// What the other sweeps in the folder settle, finished or not. One that cannot be read only costs
/// time.
fn finished_before(games: &Games, max_n: u64, store: &Store) -> Findings {
    let earlier = store.tables_named("sweep-").filter_map(|table| Plan::read(&table).ok());
    let unfinished = store
        .files("sweep-", ".checkpoint")
        .filter_map(|path| checkpoint::of_any_job::<Findings>(&path).ok());
    let wanted: HashMap<&Rules, &String> =
        games.by_code.iter().map(|(code, rules)| (rules, code)).collect();
    let carried = earlier.map(|(_, findings)| findings).chain(unfinished).flatten().filter_map(
        |(code, finding)| {
            let rules: Rules = code.parse().ok()?;
            Some((wanted.get(&rules)?.to_string(), finding.carried_to(&rules, max_n)?))
        },
    );
    carried.collect()
}

/// Stores a merged sweep at `path`. Anything else that is there is kept, and the merge refused.
pub fn store_merged(plan: &Plan, findings: &Findings, path: &Path, run: &Run) -> Result<()> {
    let claim = Claim::take(path, run)?;
    if path.metadata().map_or(true, |found| found.is_file() && found.len() == 0) {
        return plan.table(findings, Some(claim)).map(drop);
    }
    match Table::open(path).and_then(|table| Plan::read(&table)) {
        Ok(found) if (&found.0, &found.1) == (plan, findings) => Ok(()),
        _ => refuse!("{} holds something else; move it, or choose another name", path.display()),
    }
}
