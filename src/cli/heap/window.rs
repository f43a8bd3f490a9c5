//! A run with `--window`.

use serde_json::json;

use super::findings::{self, Period};
use super::{Options, name, table};
use crate::cli::shared::TableReport;
use crate::error::{Error, Result};
use crate::games::heap::window::{self, Job, State, Summary};
use crate::games::heap::{Goal, Rules, Until};
use crate::store::Store;
use crate::table::Table;
use crate::text::show::grouped;

pub fn run(rules: &Rules, goal: Goal, options: &Options, store: &Store) -> Result<()> {
    let name = format!("{}-window", name(rules));
    let mut found = None;
    let is_enough = |table: &Table| {
        let goes_far =
            |s: Summary| s.max_n >= goal.max || s.proof.is_some() && goal.until != Until::Max;
        Summary::read(table).map_or(true, goes_far)
    };
    let stored = store.replacing(&name, window::header(rules), is_enough, |writer| {
        found.insert(solve(rules, goal, &name, store)?).write(writer)
    })?;
    let summary = match found.map_or_else(|| Summary::read(&stored), Ok)? {
        summary if summary.max_n == last_heap(&summary, goal) => summary,
        // Counts cannot be cut short, and the stored ones go further.
        _ => solve(rules, goal, &name, store)?,
    };
    let (max, counts) = (summary.max_n, table::histogram(&summary.tally)?);
    let title = format!("{}: the values of heaps 1 to {}, counted", rules.title(), grouped(max));
    let mut report = TableReport::new(&counts, counts.rows(), format!("{name}-{max}"), title);
    report.path = stored.path();
    let period = summary.proof.map_or(Period::None, Period::InWindow);
    findings::report(&mut report, max, &summary.tally, &period, options.period_check);
    report.fact("rare", json!(summary.rare));
    if let Some(rare) = summary.rare {
        let parity = if rare.parity { " and the parity of n" } else { "" };
        let last = rare.last.map(|last| format!("; the last is {}", grouped(last as u64)));
        let (count, mask, last) = (grouped(rare.count), rare.mask, last.unwrap_or_default());
        report.summary += &format!("Rare heaps: {count}, under mask {mask:#x}{parity}{last}.\n");
    }
    report.deliver(store, &options.game)
}

/// Where a run for `goal` ends, as far as `summary` shows.
fn last_heap(summary: &Summary, goal: Goal) -> u64 {
    let proof = summary.proof.as_ref().filter(|_| goal.until != Until::Max);
    proof.map_or(goal.max, |proof| proof.last_heap.min(goal.max))
}

fn solve(rules: &Rules, goal: Goal, name: &str, store: &Store) -> Result<Summary> {
    let open = |name: &str| {
        let checkpoint = store.checkpoint(name, &format!("the window of {rules}"))?;
        let state = checkpoint.as_ref().map(|place| place.load::<State>()).transpose()?;
        Ok::<_, Error>((checkpoint, state.flatten().unwrap_or_default()))
    };
    let (mut checkpoint, mut state) = open(name)?;
    // A state that has gone further is kept for later, and this run gets one of its own.
    let is_aside = !state.can_reach(goal);
    if is_aside {
        (checkpoint, state) = open(&format!("{name}-{}", goal.max))?;
    }
    let job = Job { rules, goal, head: window::HEAD, checkpoint: checkpoint.as_ref() };
    let summary = job.run(state, &store.run);
    match (&summary, &checkpoint) {
        (Ok(_), Some(checkpoint)) if is_aside => checkpoint.discard()?,
        (Err(Error::Interrupted), Some(checkpoint)) => {
            let path = checkpoint.path().display();
            store.run.note(format!("{path} has the work so far; the same command carries on."));
        }
        _ => {}
    }
    summary
}
