//! `gametab quotient`.

use serde_json::json;

use crate::cli::shared::{GameOptions, TableReport, seconds};
use crate::error::{Result, bad_input};
use crate::games::heap::Rules;
use crate::games::heap::period::Pattern;
use crate::games::heap::quotient::{Limit, Quotient, Report, USUAL_MAX, covers};
use crate::text::number;
use crate::text::show::{aligned, counted, grouped, wrapped};

/// A list in the text is cut after this many items, and Φ after this many rows.
const MOST_LISTED: usize = 200;
const MOST_ROWS: usize = 40;
/// Φ comes in rows of ten if its period is longer than this.
const LONGEST_ROW: usize = 48;

/// The misère quotient of a heap game, which solves all its sums
#[derive(clap::Args)]
#[command(mut_arg("position", |arg| arg.hide(true)), mut_arg("moves", |arg| arg.hide(true)))]
#[command(after_help = "\
It goes heap by heap until a period is proved. If it is stopped first, the game is undecided, and
the last partial quotient is kept. The same command then carries on.

Examples:
  gametab quotient kayles
  gametab quotient 0.07 --max 33
  gametab verify tables/quotient-0.77.gtab --deep")]
pub struct Args {
    /// A code, a set or a name, as gametab heap takes it
    #[arg(value_parser = super::rules)]
    rules: Rules,

    /// Stop with the partial quotient of the heaps up to N [default: 2^24]
    #[arg(long, value_name = "N", value_parser = number::whole)]
    max: Option<u64>,

    /// Search for this long at most
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: f64,

    #[command(flatten)]
    game: GameOptions,
}

pub fn run(Args { rules, max, time_limit, game }: Args) -> Result<()> {
    if game.start.position.is_some() {
        bad_input!("a quotient has no position; gametab heap --misere judges one");
    }
    let store = game.open()?;
    let Report { quotient, limit, name, table, further } =
        Report::of(&rules, max.unwrap_or(USUAL_MAX), time_limit, &store)?;
    let (monoid, last) = (&quotient.monoid, quotient.last_heap());
    let title = match quotient.period {
        Some(_) => format!("{}: the misère quotient", rules.title()),
        None => format!("{}: the partial misère quotient to heap {}", rules.title(), grouped(last)),
    };
    let stored = further.as_ref().unwrap_or(&table);
    let mut report = TableReport::derived(&table, stored, format!("{name}-{last}"), title);
    let generators: Vec<String> = monoid.generators().collect();
    let relations = Vec::from_iter(monoid.relations().iter().map(|(a, b)| format!("{a}={b}")));
    let p_portion: Vec<String> = monoid.p_portion.iter().map(|&x| monoid.word(x)).collect();
    let (order, p_size) = (monoid.order() as u64, p_portion.len() as u64);
    let parts = [
        format!("Order {}, with {}.\n", grouped(order), counted(p_size, "P-element")),
        listed("Generators", &generators),
        listed("Relations", &relations),
        listed("P-portion", &p_portion),
        format!("Φ, the class of each heap:\n{}", classes(&quotient)),
    ];
    report.body = Some(parts.join("\n"));
    report.summary = standing(&rules, &quotient, limit);
    let period = |Pattern { preperiod, period, .. }| json!({"preperiod": preperiod, "period": period, "proved": true});
    report.fact("solved", quotient.period.is_some());
    report.fact("to_heap", last);
    report.fact("order", order);
    report.fact("p_size", p_size);
    report.fact("period", quotient.period.map(period));
    report.fact("partial", json!(quotient.growth));
    report.fact("generators", generators);
    report.fact("relations", relations);
    report.fact("p_portion", p_portion);
    report.deliver(&store, &game)
}

fn listed(heading: &str, items: &[String]) -> String {
    let shown = &items[..items.len().min(MOST_LISTED)];
    let Some((last, others)) = shown.split_last() else { return format!("{heading}: none\n") };
    let list = wrapped(others.iter().map(|item| format!("{item},")).chain([last.clone()]));
    match items.len() - shown.len() {
        0 => format!("{heading}:\n{list}"),
        more => format!("{heading}:\n{list}  … and {} more, in --json\n", grouped(more as u64)),
    }
}

/// Φ in rows of one period, as far as a row that repeats the one before.
fn classes(quotient: &Quotient) -> String {
    let period = quotient.period.filter(|pattern| pattern.period <= LONGEST_ROW);
    let width = period.map_or(10, |pattern| pattern.period);
    let last = match period {
        Some(Pattern { preperiod, .. }) => ((preperiod - 1).div_ceil(width) + 2) * width,
        None => quotient.last_heap() as usize,
    };
    let row = |row: usize| {
        let heaps = row * width + 1..=last.min((row + 1) * width);
        let words = heaps.map(|heap| quotient.monoid.word(quotient.class(heap as u64)));
        [format!("{}+", row * width)].into_iter().chain(words).collect()
    };
    let mut lines = vec![Vec::from_iter((0..=width.min(last)).map(|place| place.to_string()))];
    lines[0][0] = "n".to_owned();
    match last.div_ceil(width) {
        rows @ 0..=MOST_ROWS => lines.extend((0..rows).map(row)),
        rows => {
            lines.extend((0..MOST_ROWS / 2).map(row));
            lines.push(vec!["…".to_owned()]);
            lines.extend((rows - MOST_ROWS / 2..rows).map(row));
        }
    }
    aligned(&lines)
}

/// What is proved, and what is not.
fn standing(rules: &Rules, quotient: &Quotient, limit: Option<Limit>) -> String {
    let (last, next) = (grouped(quotient.last_heap()), grouped(quotient.last_heap() + 1));
    if let Some(pattern @ Pattern { preperiod, period, .. }) = quotient.period {
        let end = grouped(quotient.last_heap() - period as u64);
        let (from, period) = (grouped(preperiod as u64), grouped(period as u64));
        return format!(
            "Proved: {pattern}, by the Plambeck–Siegel theorem, so this is the whole quotient.\n\
             Compared: Φ(n + {period}) = Φ(n) for n = {from} to {end}, in the quotient to heap {last}.\n"
        );
    }
    let cause = match limit {
        None | Some(Limit::LastHeap) => format!("no period is proved by heap {last}"),
        Some(Limit::Time) => format!("the time limit came at heap {next}"),
        Some(Limit::Memory) => format!("heap {next} needs more memory than --memory allows"),
        Some(Limit::Levels) => format!("heap {next} is past the limit of 1000 unlike heaps"),
        Some(Limit::Products) => format!("the quotient at heap {next} is too large to store"),
    };
    let theorem = match covers(rules) {
        Some(_) => "",
        None => "No theorem here covers these rules, so they have only partial quotients.\n",
    };
    format!(
        "The whole quotient is undecided: {cause}.\n\
         This one judges every sum of heaps up to {last}.\n{theorem}"
    )
}
