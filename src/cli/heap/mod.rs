//! `gametab heap` and `gametab kayles`.

mod findings;
mod genus;
mod options;
mod proof;
pub mod quotient;

pub use findings::Summary;
pub use options::{Options, rules};
pub use proof::repeating;

use super::impartial::{Request, Words};
use super::shared::{GameOptions, PositionReport, TableReport};
use crate::error::{Result, bad_input};
use crate::games::heap::period::Theorem;
use crate::games::heap::{self, Findings, Goal, HeapTable, Period, Rules, Until};
use crate::run::Run;
use crate::text::show::{grouped, joined};

/// How far `kayles` goes without `--max`.
const USUAL_KAYLES: u64 = 200;
const USUAL_MISERE_KAYLES: u64 = 40;
/// A sum of more heaps than this is not spelled out.
const MOST_SHOWN: usize = 12;

pub const WORDS: Words = Words {
    name: "heap",
    about: "Octal, hexadecimal and subtraction games, and their periods",
    help: "\
In a code, digit k says what may be left after taking k from a heap: add 1 for nothing, 2 for one
heap, 4 for two and 8 for three. The names are kayles, dawson-chess, dawson-kayles, officers,
treblecross, grundy, lasker and nim.

Examples:
  gametab heap officers --max 2^20 --histogram
  gametab heap 0.16 --period-check
  gametab heap sub:1,3,4 --position 10,1e18
  gametab heap 0.167 --window --max 2^32",
    start: "Any heap game; from heaps of 7, 11 and 13",
    has_remoteness: true,
    play_examples: &["grundy --position 5,8,13", "sub:1..3 --position 21 --misere"],
};

pub const KAYLES: Words = Words {
    name: "kayles",
    about: "Kayles, as a table or a row of pins",
    help: "\
A move fells one pin, or two neighbours. Whoever fells the last pin wins.

Examples:
  gametab kayles                              the table to 200 pins
  gametab kayles --period-check
  gametab kayles --position I.IIIIIIIIIII     I stands, . is down",
    start: "Kayles; from 13 pins with the second down",
    has_remoteness: false,
    play_examples: &["--position IIIIIIIII --second"],
};

#[derive(clap::Args)]
pub struct RulesArgument {
    /// A code (0.77, 4.007, 0.3F, 0.[3]), a set (sub:1,3,4, sub:primes, sub:@FILE, allbut:2,3) or a name
    #[arg(value_parser = rules)]
    rules: Rules,
}

pub fn run_kayles((): (), options: Options, request: Request) -> Result<()> {
    let usual_max = if request.convention.is_misere() { USUAL_MISERE_KAYLES } else { USUAL_KAYLES };
    match request.table() {
        Some(shared) => tabulate(Rules::kayles(), &options, Some(usual_max), &request, shared),
        None => serve(&Rules::kayles(), "I.IIIIIIIIIII", options.max, &request),
    }
}

pub fn run(
    RulesArgument { rules }: RulesArgument,
    options: Options,
    request: Request,
) -> Result<()> {
    if request.fold.has_remoteness && rules.splits() {
        bad_input!("--remoteness is for games that never split, and {rules} does");
    }
    match request.table() {
        Some(shared) if request.fold.has_remoteness => {
            remoteness(&rules, &options, &request, shared)
        }
        Some(shared) => tabulate(rules, &options, None, &request, shared),
        None => serve(&rules, "7,11,13", options.max, &request),
    }
}

fn serve(rules: &Rules, start: &str, max: Option<u64>, request: &Request) -> Result<()> {
    let (board, Request { store, convention, .. }) = (request.position(rules, start)?, request);
    let (heaps, mut judge) = (board.heaps(), heap::judge(rules, &board, *convention, max, store)?);
    let mut sum = String::new();
    if !convention.is_misere() && (2..=MOST_SHOWN).contains(&heaps.len()) {
        let values = heaps.iter().map(|&heap| judge.value(&[heap])).collect::<Result<Vec<_>>>()?;
        let terms = joined(heaps.iter().map(|heap| format!("G({heap})")), " xor ");
        sum = format!("  {terms} = {}\n", joined(values.into_iter().flatten(), " xor "));
    }
    request.serve(rules, board, &mut *judge, |board, mut verdict| {
        if verdict.grundy.is_none() {
            verdict.grundy = heap::misere_value(rules, &heaps, &store.run)?;
        }
        let mut report =
            PositionReport::new(format!("{}: {board}\n", request.title(&rules.title())), verdict);
        report.reason = sum;
        Ok(report)
    })
}

fn tabulate(
    rules: Rules,
    options: &Options,
    usual_max: Option<u64>,
    request: &Request,
    shared: &GameOptions,
) -> Result<()> {
    let (store, convention) = (&request.store, request.convention);
    if options.period_check && rules.needs_misere_search(convention) {
        bad_input!(
            "with --misere, --period-check is for finite subtraction sets, such as sub:1,3,4; \
             gametab quotient proves periods of octal games"
        );
    }
    if options.genus {
        let Some(max) = options.max.or(usual_max) else { bad_input!("--genus needs --max N") };
        return genus::deliver(&rules, max, store, shared);
    }
    let goal = match (options.period_check, options.max, usual_max) {
        (true, Some(max), _) => Goal::new(max, Until::Proof)?,
        (true, None, _) => Goal::open_search(&rules, options.window),
        (false, Some(max), _) | (false, None, Some(max)) => Goal::new(max, Until::Max)?,
        _ => bad_input!("give --max N for a table, --period-check, or --position P"),
    };
    let findings = match options.window {
        true => Findings::by_window(&rules, goal, store)?,
        false => Findings::by_table(&rules, goal, convention, options.histogram, store)?,
    };
    if goal.until == Until::Pattern && !options.window {
        explain_early_end(&rules, goal, &findings, &store.run);
    }
    findings::deliver(&findings, &request.title(&rules.title()), options, store, shared)
}

fn remoteness(
    rules: &Rules,
    options: &Options,
    request: &Request,
    shared: &GameOptions,
) -> Result<()> {
    let Options {
        max: Some(max),
        period_check: false,
        histogram: false,
        window: false,
        genus: false,
    } = *options
    else {
        bad_input!(
            "--remoteness adds a column to the table of --max N, and goes with no other kind of table"
        );
    };
    let max = Goal::new(max, Until::Max)?.max;
    let (table, name) =
        HeapTable::new(rules, request.convention).folded(max, request.fold, &request.store)?;
    let title = format!("{}: heaps 0 to {}", request.title(&rules.title()), grouped(max));
    TableReport::new(&table, max + 1, name, title).deliver(&request.store, shared)
}

/// Says why a search with no end given stopped where it did, unless it found a pattern first.
fn explain_early_end(rules: &Rules, goal: Goal, findings: &Findings, run: &Run) {
    let cause = match (Theorem::of(rules), &findings.period) {
        (None, _) => "No theorem here could prove a period of this game",
        (_, Period::None) if findings.max < goal.max => "The values keep rising with no pattern",
        _ => return,
    };
    let last = grouped(findings.max);
    run.note(format!("{cause}, so the search stops at heap {last}. --max N goes further."));
}
