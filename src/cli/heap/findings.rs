//! What a heap run says below its rows: the largest value, and the period with its proof.

use serde_json::json;

use crate::cli::shared::TableReport;
use crate::games::heap::period::{Pattern, Proof, Theorem};
use crate::games::heap::window::WindowProof;
use crate::games::heap::{Tally, Values};
use crate::text::show::{grouped, wrapped};

/// A block or a list of exceptions is cut after this many items.
const MOST_SHOWN: usize = 100;

pub enum Period {
    None,
    Observed(Pattern, Values),
    Proved(Proof, Values),
    InWindow(WindowProof),
}

/// Fills in the summary and the JSON keys. The proof is spelled out if it `was_sought`.
pub fn report(
    report: &mut TableReport,
    max: u64,
    tally: &Tally,
    period: &Period,
    was_sought: bool,
) {
    report.fact("max_n", max);
    report.fact("last_value", tally.last_value);
    report.fact("largest", tally.largest);
    report.fact("largest_at", tally.largest_at);
    let (pattern, theorem) = match period {
        Period::None => (None, None),
        Period::Observed(pattern, _) => (Some(pattern), None),
        Period::Proved(proof, _) => (Some(&proof.pattern), Some(proof.theorem.name())),
        Period::InWindow(proof) => (Some(&proof.pattern), Some(&*proof.theorem)),
    };
    let fact = pattern.map(|&Pattern { preperiod, period, saltus }| {
        json!({"preperiod": preperiod, "period": period, "saltus": saltus, "proved": theorem.is_some()})
    });
    report.fact("period", fact);
    report.summary = match (pattern, theorem) {
        (Some(pattern), Some(theorem)) => format!("Proved: {pattern}, by {theorem}.\n"),
        (Some(pattern), None) => format!("Observed up to heap {}: {pattern}.\n", grouped(max)),
        _ if was_sought => format!("No period is proved up to heap {}.\n", grouped(max)),
        _ => String::new(),
    };
    if was_sought {
        report.summary += &details(period);
    }
    let (largest, at) = (grouped(tally.largest), grouped(tally.largest_at));
    report.summary += &format!("Largest value: {largest}, first at heap {at}.\n");
}

fn details(period: &Period) -> String {
    let number = |n: usize| grouped(n as u64);
    match period {
        Period::None => String::new(),
        Period::Observed(pattern, values) => {
            format!("No theorem here says that it goes on.\n\n{}\n", block(*pattern, values))
        }
        Period::Proved(proof, values) => {
            let Pattern { period, saltus, .. } = proof.pattern;
            let rise = if saltus > 0 { format!(" + {saltus}") } else { String::new() };
            let (first, last) = (number(proof.compared().start), number(proof.compared().end - 1));
            let (theorem, block) = (statement(proof.theorem), block(proof.pattern, values));
            format!(
                "\nTheorem: {theorem}\n\
                 Compared: G(n + {period}) = G(n){rise} for n = {first} to {last}.\n\n{block}\n"
            )
        }
        Period::InWindow(WindowProof { recurrence: Some(recurrence), .. }) => format!(
            "The {} heaps before {} have the values of those before {}, and each heap between\n\
             was settled by its splits with a part up to {}.\n",
            number(recurrence.window),
            grouped(recurrence.second),
            grouped(recurrence.first),
            number(recurrence.head)
        ),
        Period::InWindow(proof) => {
            format!("The proof takes the heaps up to {}.\n", grouped(proof.last_heap))
        }
    }
}

fn statement(theorem: Theorem) -> String {
    match theorem {
        Theorem::GuySmith { parts, largest_take } => {
            let bound = if parts == 2 { "2·n0 + p" } else { "3·n0 + 2·p" };
            format!(
                "if G(n + p) = G(n) for n0 ≤ n < {bound} + t, where n0 ≥ 1 and no move\n\
                 takes more than t = {largest_take}, then it holds for all n ≥ n0."
            )
        }
        Theorem::Subtraction { largest_take } => format!(
            "if G(n + p) = G(n) for t = {largest_take} heaps in a row, where no move takes more\n\
             than t, then it holds for all later n."
        ),
        Theorem::AllBut { last_exception } => format!(
            "if any amount over t = {last_exception} may be taken, and both the last t values and\n\
             the set of older ones rise by s in p heaps, then G(n + p) = G(n) + s from there on."
        ),
    }
}

/// The repeating block, and the earlier heaps that depart from it.
fn block(pattern: Pattern, values: &Values) -> String {
    let Pattern { preperiod, period, saltus } = pattern;
    let departs = |&heap: &usize| {
        let rounds = (preperiod - heap).div_ceil(period);
        values.get(heap) + rounds * saltus != values.get(heap + rounds * period)
    };
    let exceptions = (0..preperiod).filter(departs);
    let (count, shown) =
        (exceptions.clone().count(), |heap| format!("G({heap})={}", values.get(heap)));
    let block = abridged(pattern.block().map(|heap| values.get(heap).to_string()), period);
    let from = format!("The block that repeats from n = {}:\n{block}", grouped(preperiod as u64));
    match count {
        0 => format!("{from}There are no exceptions.\n"),
        _ => format!(
            "{from}Exceptions ({}):\n{}",
            grouped(count as u64),
            abridged(exceptions.map(shown), count)
        ),
    }
}

fn abridged(items: impl Iterator<Item = String>, count: usize) -> String {
    wrapped(items.take(MOST_SHOWN).chain((count > MOST_SHOWN).then(|| "…".to_owned())))
}
