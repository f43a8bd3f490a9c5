//! A run that stores every heap's value.

use serde_json::json;

use super::findings::{self, Period};
use super::{Options, name};
use crate::cli::shared::TableReport;
use crate::error::Result;
use crate::games::heap::period;
use crate::games::heap::{Goal, Rules, Tally, Until, misere, table};
use crate::store::Store;
use crate::table::{Table, Writer};
use crate::text::show::grouped;

pub fn run(rules: &Rules, goal: Goal, options: &Options, store: &Store) -> Result<()> {
    let run = &store.run;
    let (name, title) = match options.misere {
        true => (format!("{}-misere", name(rules)), format!("{}, misère", rules.title())),
        false => (name(rules), rules.title()),
    };
    let header = if options.misere { misere::header(rules) } else { table::header(rules) };
    let extend = |stored: Option<&Table>, writer: &mut Writer| match options.misere {
        true => misere::tabulate(rules, goal.max, writer, run),
        false => table::tabulate(rules, goal, stored, writer, run),
    };
    let stored = store.growing(&name, header, |table| goal.is_met_by(table), extend)?;
    let (max, period) = period_within(rules, goal, &stored, store)?;
    let tally = table::tally(&stored, max, options.histogram, run)?;
    let counts = options.histogram.then(|| histogram(&tally)).transpose()?;
    let heaps = format!("heaps {} to {}", u8::from(options.histogram), grouped(max));
    let mut report = match &counts {
        Some(counts) => TableReport {
            path: stored.path(),
            ..TableReport::new(
                counts,
                counts.rows(),
                format!("{name}-histogram-{max}"),
                format!("{title}: the values of {heaps}, counted"),
            )
        },
        None => {
            TableReport::new(&stored, max + 1, format!("{name}-{max}"), format!("{title}: {heaps}"))
        }
    };
    if options.period_check && !options.histogram && !matches!(period, Period::None) {
        report.body = Some(String::new());
    }
    findings::report(&mut report, max, &tally, &period, options.period_check);
    report.deliver(store, &options.game)
}

/// The last heap to report, and the period that the heaps up to it prove or show.
fn period_within(
    rules: &Rules,
    goal: Goal,
    stored: &Table,
    store: &Store,
) -> Result<(u64, Period)> {
    let mut max = goal.max.min(stored.rows() - 1);
    if stored.header().certificate.period.is_some() {
        let sequence = table::resume(rules, Some(stored), 0, &store.run)?;
        if let Some(proof) = sequence.proof.filter(|proof| proof.heaps as u64 <= goal.max + 1) {
            max = if goal.until == Until::Max { max } else { proof.heaps as u64 - 1 };
            return Ok((max, Period::Proved(proof, sequence.values)));
        }
    }
    let Some(values) = table::searched(rules, goal, stored, &store.run)? else {
        return Ok((max, Period::None));
    };
    let max = values.len() as u64 - 1;
    Ok((max, period::observe(&values).map_or(Period::None, |seen| Period::Observed(seen, values))))
}

pub fn histogram(tally: &Tally) -> Result<Table> {
    let mut writer = Writer::create(None, Tally::header(json!({})))?;
    tally.write_counts(&mut writer)?;
    writer.finish()
}
