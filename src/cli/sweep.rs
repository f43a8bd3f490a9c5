//! `gametab sweep`.

use std::collections::HashMap;
use std::fs;

use super::shared::{GameOptions, TableReport};
use crate::error::{Error, Result, bad_input};
use crate::games::heap::sweep::{self, Findings, Games, Plan, Shard};
use crate::games::heap::{Goal, Rules, Until};
use crate::store::Store;
use crate::table::Table;
use crate::text::show::{counted, grouped, printable};
use crate::text::{file, number};

/// Patterns that spell out a longer name than this give way to their digest.
const LONGEST_NAME: usize = 60;

/// Classify many heap games by their periods
#[derive(clap::Args)]
#[command(mut_arg("position", |arg| arg.hide(true)), mut_arg("moves", |arg| arg.hide(true)))]
#[command(after_help = "\
Each game is solved until its period is proved, or to --max. A game that an earlier sweep in the
same folder finished is not solved again.

Examples:
  gametab sweep '0.???' '4.???' --max 20000
  gametab sweep @games.txt --max 1e6 --shard 2/8")]
pub struct Args {
    /// Rules, in which ? is any octal digit; or @FILE, with one pattern on each line
    #[arg(value_name = "PATTERN", required = true)]
    patterns: Vec<String>,

    /// Solve each game up to heap N at most
    #[arg(long, value_name = "N", value_parser = number::whole)]
    max: u64,

    /// Do only part I of K, counting from 1; gametab merge joins the parts
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,

    #[command(flatten)]
    game: GameOptions,
}

pub fn run(args: Args) -> Result<()> {
    if args.game.start.position.is_some() {
        bad_input!("a sweep has no position; gametab heap judges one");
    }
    let max_n = Goal::new(args.max, Until::Proof)?.max;
    let all = read(&args.patterns)?;
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let plan =
        Plan { games: all.by_code.len(), digest: Games::digest(all.by_code.keys()), max_n, shard };
    let (name, games) = (name(&args.patterns, &plan), all.shard(shard));
    let store = args.game.open()?;
    let job = format!("sweep {} to {max_n}, shard {}/{}", plan.digest, shard.index, shard.count);
    let mut checkpoint = None;
    let table = store.table(&name, plan.header(), |writer| {
        checkpoint = store.checkpoint(&name, &job)?;
        let mut known = finished_before(&games, max_n, &store);
        if let Some(checkpoint) = &checkpoint {
            known.extend(checkpoint.load::<Findings>()?.unwrap_or_default());
        }
        if !known.is_empty() {
            store
                .run
                .note(format!("Skipping {}, done before.", counted(known.len() as u64, "game")));
        }
        let save = |known: &Findings| checkpoint.as_ref().map_or(Ok(()), |place| place.save(known));
        let findings = sweep::classify(&games, max_n, known, &store.run, save);
        if matches!(findings, Err(Error::Interrupted)) && checkpoint.is_some() {
            store.run.note("The finished games are saved; the same command carries on.");
        }
        plan.write(&findings?, writer)
    })?;
    checkpoint.map_or(Ok(()), |checkpoint| checkpoint.discard())?;
    let part = args.shard.map(|shard| format!(", shard {} of {}", shard.index, shard.count));
    let (games, part) = (counted(table.rows(), "game"), part.unwrap_or_default());
    let title = format!("Sweep to heap {}{part}: {games}", grouped(max_n));
    let mut report = TableReport::new(&table, table.rows(), name, title);
    let periodic = Plan::read(&table)?.1.values().filter_map(|found| found.period).count() as u64;
    report.summary =
        format!("Proved periodic: {} of {}.\n", grouped(periodic), grouped(table.rows()));
    report.fact("periodic", periodic);
    report.deliver(&store, &args.game)
}

fn read(patterns: &[String]) -> Result<Games> {
    let mut games = Games::default();
    for pattern in patterns {
        match pattern.strip_prefix('@') {
            Some(path) => {
                games.add_lines(&file::argument(pattern)?).map_err(|e| e.at(printable(path)))?
            }
            None => games.add_pattern(pattern)?,
        }
    }
    if games.by_code.is_empty() {
        bad_input!("the list has no games");
    }
    Ok(games)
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

/// What the other sweeps in the folder settle. One that cannot be read only costs time.
fn finished_before(games: &Games, max_n: u64, store: &Store) -> Findings {
    let folder = store.path("sweep", "gtab").and_then(|path| fs::read_dir(path.parent()?).ok());
    let paths = folder.into_iter().flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        (name.starts_with("sweep-") && name.ends_with(".gtab")).then(|| entry.path())
    });
    let earlier = paths.filter_map(|path| Plan::read(&Table::open(path).ok()?).ok());
    let wanted: HashMap<&Rules, &String> =
        games.by_code.iter().map(|(code, rules)| (rules, code)).collect();
    let carried = earlier.flat_map(|(_, findings)| findings).filter_map(|(code, finding)| {
        let rules: Rules = code.parse().ok()?;
        Some((wanted.get(&rules)?.to_string(), finding.carried_to(&rules, max_n)?))
    });
    carried.collect()
}
