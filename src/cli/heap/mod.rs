//! `gametab heap` and `gametab kayles`.

mod findings;
mod genus;
mod position;
mod proof;
pub mod quotient;
mod rules;

pub use position::{play, play_kayles};
pub use rules::rules;

use findings::View;

use super::shared::{GameOptions, MisereOption};
use crate::error::{Result, bad_input};
use crate::games::heap::period::Theorem;
use crate::games::heap::{Findings, Goal, Period, Rules, Until};
use crate::run::Run;
use crate::text::number;
use crate::text::show::grouped;

/// How far `kayles` goes without `--max`.
const USUAL_KAYLES: u64 = 200;
const USUAL_MISERE_KAYLES: u64 = 40;

/// Octal, hexadecimal and subtraction games, and their periods
#[derive(clap::Args)]
#[command(after_help = "\
In a code, digit k says what may be left after taking k from a heap: add 1 for nothing, 2 for one
heap, 4 for two and 8 for three. The names are kayles, dawson-chess, dawson-kayles, officers,
treblecross, grundy, lasker and nim.

Examples:
  gametab heap officers --max 2^20 --histogram
  gametab heap 0.16 --period-check
  gametab heap sub:1,3,4 --position 10,1e18
  gametab heap 0.167 --window --max 2^32")]
pub struct Args {
    /// A code (0.77, 4.007, 0.3F, 0.[3]), a set (sub:1,3,4, sub:primes, sub:@FILE, allbut:2,3) or a name
    #[arg(value_parser = rules)]
    rules: Rules,

    #[command(flatten)]
    options: Options,

    #[arg(skip)]
    usual_max: Option<u64>,
}

/// Kayles, as a table or a row of pins
#[derive(clap::Args)]
#[command(after_help = "\
A move fells one pin, or two neighbours. Whoever fells the last pin wins.

Examples:
  gametab kayles                              the table to 200 pins
  gametab kayles --period-check
  gametab kayles --position I.IIIIIIIIIII     I stands, . is down")]
pub struct KaylesArgs {
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
struct Options {
    /// Tabulate the heaps up to N
    #[arg(long, value_name = "N", value_parser = number::whole)]
    max: Option<u64>,

    /// Seek a period and show its proof; stop there, or at --max [default: 2^26, or less where no theorem applies]
    #[arg(long, conflicts_with = "position")]
    period_check: bool,

    /// Show how many heaps have each value, not the heaps
    #[arg(long, conflicts_with = "position")]
    histogram: bool,

    /// Keep only the first heaps and the latest, and store only the histogram
    #[arg(long, conflicts_with_all = ["position", "misere"])]
    window: bool,

    #[command(flatten)]
    misere: MisereOption,

    /// With --misere: tabulate each heap's genus, and say whether it is tame
    #[arg(long, requires = "misere", conflicts_with_all = ["position", "period_check", "histogram"])]
    genus: bool,

    #[command(flatten)]
    game: GameOptions,
}

pub fn run_kayles(KaylesArgs { options }: KaylesArgs) -> Result<()> {
    let is_misere = options.misere.convention().is_misere();
    let usual_max = Some(if is_misere { USUAL_MISERE_KAYLES } else { USUAL_KAYLES });
    run(Args { rules: Rules::kayles(), options, usual_max })
}

pub fn run(Args { rules, options, usual_max }: Args) -> Result<()> {
    let (store, convention) = (options.game.open()?, options.misere.convention());
    if let Some(typed) = options.game.start.text()? {
        return position::judge(&rules, &typed, convention, options.max, &store, &options.game);
    }
    if options.period_check && rules.needs_misere_search(convention) {
        bad_input!(
            "with --misere, --period-check is for finite subtraction sets, such as sub:1,3,4; \
             gametab quotient proves periods of octal games"
        );
    }
    if options.genus {
        let Some(max) = options.max.or(usual_max) else { bad_input!("--genus needs --max N") };
        return genus::deliver(&rules, max, &store, &options.game);
    }
    let goal = match (options.period_check, options.max, usual_max) {
        (true, Some(max), _) => Goal::new(max, Until::Proof)?,
        (true, None, _) => Goal::open_search(&rules, options.window),
        (false, Some(max), _) | (false, None, Some(max)) => Goal::new(max, Until::Max)?,
        _ => bad_input!("give --max N for a table, --period-check, or --position P"),
    };
    let findings = match options.window {
        true => Findings::by_window(&rules, goal, &store)?,
        false => Findings::by_table(&rules, goal, convention, options.histogram, &store)?,
    };
    if goal.until == Until::Pattern && !options.window {
        explain_early_end(&rules, goal, &findings, &store.run);
    }
    let title = rules.title() + convention.mark(", misère");
    let view = View {
        is_window: options.window,
        is_histogram: options.histogram,
        seeks_period: options.period_check,
    };
    findings::deliver(&findings, &title, view, &store, &options.game)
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
