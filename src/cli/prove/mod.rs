//! `gametab prove`.

mod report;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::report::Report;
use super::check::verdict;
use super::rule::Rules;
use super::shared::{
    MachineOptions, Status, StoreOptions, guard_output, print, print_json, seconds,
};
use crate::automata::Base;
use crate::disk;
use crate::engine::Convention;
use crate::error::{Result, bad_input};
use crate::games;
use crate::games::rule::Source;
use crate::games::rule::proof::{self, Answer, Conjecture, Question, Typed};
use crate::run::Run;
use crate::table::{GRUNDY, Table, is_table};

/// Prove the law of a game of your own, or a claim about it, for all positions
#[derive(clap::Args)]
#[command(after_help = "\
RULES are as gametab rule takes them, or a stored table of rules. With no claim, it finds the law of
the P-positions. A claim is an expression of gametab check in the variables, grundy, outcome and
g(…). It may be linear, with / and % by constants, the operators on bits, is_fib, phi or sqrt(2).

The exit code is 0 if it is proved, and 1 if it is refuted or undecided.

Examples:
  gametab prove 'n, m -> n - k, k for k in 1..min(n, m)'
  gametab prove wythoff '(grundy == 0) == (min(x, y) == floor(abs(x - y) * phi))'
  gametab prove chocolate --set c=7 -o chocolate.dot")]
pub struct Args {
    #[command(flatten)]
    rules: Rules,

    /// What is to hold at every position
    #[arg(allow_hyphen_values = true)]
    claim: Option<String>,

    /// The claim is only about the positions where EXPR is true
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true, requires = "claim")]
    condition: Option<String>,

    /// Name an expression; may be repeated
    #[arg(long = "let", value_name = "NAME=EXPR", requires = "claim")]
    definitions: Vec<String>,

    /// The last move loses
    #[arg(long)]
    misere: bool,

    /// Write numbers only so: 2 to 10, fibonacci or pell [default: whichever works]
    #[arg(long, value_name = "B", value_parser = str::parse::<Base>)]
    base: Option<Base>,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: f64,

    /// Write the automaton: FILE.dot for Graphviz, or FILE.txt for Walnut
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,

    #[command(flatten)]
    store: StoreOptions,

    #[command(flatten)]
    machine: MachineOptions,
}

impl Args {
    /// The rules, their convention, and whether they come from a list of P-positions.
    fn game(&self) -> Result<(Source, Convention, bool)> {
        let path = Path::new(&self.rules.rules);
        if self.rules.rules.contains("->") || !is_table(path) {
            return Ok((self.rules.source()?, Convention::new(self.misere), false));
        }
        let table = Table::open(path)?;
        let (header, path) = (table.header(), path.display());
        let Some(rules) = games::rules(header) else {
            bad_input!("{path} is not a table of gametab rule; state the game as rules");
        };
        if self.misere && !header.convention().is_misere() {
            bad_input!("{path} is of normal play; give its rules, with --misere");
        }
        let is_list = header.game == "rule" && header.column(GRUNDY).is_none();
        if header.fold().is_loopy {
            bad_input!("prove is for games that end, and this table is of --loopy");
        }
        Ok((Source::new(&rules, &self.rules.set)?, header.convention(), is_list))
    }
}

pub fn run(args: Args) -> Result<Status> {
    let (store, (source, convention, is_of_list)) = (args.store.open(&args.machine)?, args.game()?);
    if source.program.partition.is_some() {
        bad_input!("automata need a fixed number of piles, and a partition has any number");
    } else if source.program.has_scores() {
        bad_input!(
            "prove is about who wins, and these rules have scores; rule --period-check may prove their period"
        );
    }
    if let Some(path) = &args.output {
        if !["dot", "txt"].iter().any(|ending| has_ending(path, ending)) {
            bad_input!("-o takes FILE.dot, for Graphviz, or FILE.txt, for Walnut");
        }
        guard_output(path, &Vec::from_iter(args.rules.rules.strip_prefix('@').map(Path::new)))?;
    }
    let (condition, definitions) = (args.condition.as_deref(), &args.definitions[..]);
    let typed = |conjecture| Typed { conjecture, condition, definitions, is_of_list };
    let claim =
        args.claim.as_deref().map(|it| Conjecture::new(&source.program, typed(it))).transpose()?;
    let question =
        &Question { source: &source, convention, claim: claim.as_ref(), base: args.base };
    let limit = Duration::try_from_secs_f64(args.time_limit).unwrap_or(Duration::MAX);
    let answer = &question.answer(limit, &store)?;
    let mut report = Report { question, answer, stored: Vec::new(), written: Vec::new() };
    for law in answer.laws.iter().filter(|_| !args.store.no_save) {
        let table = proof::save(law, &source, convention, &store)?;
        report.stored.push(table.path().display().to_string());
    }
    if let Some(path) = &args.output {
        report.written = write(path, question, answer, &store.run)?;
    }
    verdict(
        report.is_proved(),
        if args.json { print_json(&report.json()) } else { print(&report.text()) },
    )
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Writes the automaton, if there is one, and returns the files.
fn write(path: &Path, question: &Question, answer: &Answer, run: &Run) -> Result<Vec<String>> {
    let Some(law) = answer.laws.first() else {
        run.note(format!("There is no automaton for {}.", path.display()));
        return Ok(Vec::new());
    };
    let text = if has_ending(path, "dot") {
        law.dot(question.source.variables(), run)
    } else {
        law.walnut(run)
    }?;
    disk::replace(path, run, |out| Ok(out.write_all(text.as_bytes())?))?;
    let mut paths = vec![path.to_owned()];
    if has_ending(path, "txt") {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_name = stem.starts_with(|it: char| it.is_ascii_lowercase())
            && stem.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let name = if is_name { &stem } else { "law" };
        match law.walnut_check(name, question.source, question.convention, &answer.findings.ranking)
        {
            Some(text) => {
                let wanted = path.with_file_name(format!("{name}_check.txt"));
                paths.push(disk::add(&wanted, run, |out| Ok(out.write_all(text.as_bytes())?))?);
                run.note(format!(
                    "Walnut needs the automaton as {name}.txt in its Automata Library."
                ));
            }
            None => run.note("These rules cannot be written for Walnut, so only the automaton is."),
        }
    }
    Ok(paths.iter().map(|path| path.display().to_string()).collect())
}
