//! `gametab rule`.

mod period;

use serde_json::{Map, json};

use super::impartial::{CycleOptions, Request, Words};
use super::shared::{GameOptions, PositionReport, TableReport, print_json};
use crate::engine::fold::{self, Fold};
use crate::engine::{Convention, Notation, Verdict, judge_by_search};
use crate::error::{Result, bad_input};
use crate::games::rule::{self, EXAMPLES, Game, Partitions, Setting, Source, Tabulated};
use crate::input::file;
use crate::text::number;
use crate::text::show::{counted, grouped, joined, quoted, wrapped};

/// Far above the longest rules, whose own limit has the better message.
const LARGEST_FILE: u64 = 1 << 20;

pub fn words() -> Words {
    Words {
        name: "rule",
        about: "A game of your own, in a line or two",
        help: help().leak(),
        start: "A game of your own; from a small position",
        has_remoteness: true,
        play_examples: &[
            "wythoff --position 12,7",
            "'n -> [a] + [n - a] for a in 1..n/2 if 2*a != n'",
        ],
    }
}

#[derive(clap::Args, Default)]
pub struct Options {
    /// The table's bound for every variable, or one for each; or for the size of a partition
    #[arg(long, value_name = "N[,M…]", conflicts_with = "position")]
    max: Option<String>,

    /// Find who wins and no Grundy value, which is far faster; the table lists the P-positions
    #[arg(long)]
    outcomes: bool,

    /// For rules in one number: seek a period, and stop at its proof or at --max
    #[arg(long, conflicts_with = "position")]
    period_check: bool,

    #[command(flatten)]
    cycles: CycleOptions,

    /// What to call the table's files [default: rule- and the example's name, or a digest]
    #[arg(long, conflicts_with = "position", help_heading = "Storage")]
    name: Option<String>,
}

fn help() -> String {
    let names = joined(EXAMPLES.map(|example| example.0), ", ");
    format!(
        "\
A statement gives the moves from a position, and ends at a line end or a semicolon:
  x, y -> x - k, y - k for k in 1..min(x, y)        a loop
  n -> n - d for d in 1..n - 1 if n % d == 0        a condition
  n -> [a] + [n - a] for a in 1..n/2                a sum of positions
  let c = 3; where c*y <= x                         a constant; what counts as a position
  symmetric x, y, z                                 each move in any order; also cyclic
  n -> n - k for k in {{5, 7}} score k                the mover gains k points
  partition p; p -> (p[i] - 1 for i in 1..len(p))   any number of piles

Built in:
{}
Examples:
  gametab rule 'n -> n - k for k in {{1, 3, 4}}' --max 20
  gametab rule wythoff --position 7,4
  gametab rule wythoff --outcomes --max 100000
  gametab rule epstein --loopy --bound 1e6 --remoteness
  gametab rule @my-game.txt --set c=5 --max 100,50",
        wrapped(names.split(' '))
    )
}

#[derive(clap::Args)]
pub struct Rules {
    /// The rules themselves, @FILE, or the name of an example
    pub rules: String,

    /// Give another value to a name that the rules define with let; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<Setting>,
}

impl Rules {
    pub fn source(&self) -> Result<Source> {
        match self.rules.strip_prefix('@') {
            Some(path) => {
                let text = file::read(path.as_ref(), LARGEST_FILE)?;
                Source::new(&text, &self.set).map_err(|error| error.at(path))
            }
            None => Source::new(&self.rules, &self.set),
        }
    }
}

fn setting(typed: &str) -> Result<Setting> {
    match typed.split_once('=') {
        Some((name, value)) => Ok((name.trim().to_owned(), value.trim().to_owned())),
        None => bad_input!("{} is not NAME=VALUE, as in c=5", quoted(typed)),
    }
}

fn bounds(typed: &str) -> Result<Vec<u64>> {
    if number::items(typed).skip(1).any(|item| item.len() == 3 && item.starts_with('0')) {
        bad_input!("commas part the variables' bounds; write a thousand as 1000");
    }
    number::items(typed).map(number::whole).collect()
}

/// The game's title, and its rules.
pub fn heading(source: &Source, convention: Convention) -> String {
    let lines = joined(source.text().lines().map(|line| format!("\n  {line}")), "");
    format!("{}{}{lines}", source.title().unwrap_or("Rules"), convention.mark(", misère play"))
}

pub fn run(rules: Rules, own: Options, mut request: Request) -> Result<()> {
    let source = rules.source()?;
    request.add_folds(&own.cycles, source.program.has_scores())?;
    require_sense(&source, &own, &request)?;
    match request.table() {
        Some(options) => tabulate(&source, &own, &request, options),
        None => judge(&source, own.outcomes, &request),
    }
}

/// Refuses what cannot be asked together.
fn require_sense(source: &Source, own: &Options, request: &Request) -> Result<()> {
    let (program, Fold { is_loopy, has_remoteness, has_scores, .. }) =
        (&source.program, request.fold);
    let first = |flags: &[(bool, &'static str)]| flags.iter().find(|it| it.0).map(|it| it.1);
    let folds = [(is_loopy, "--loopy"), (has_remoteness, "--remoteness")];
    let narrow = [(own.outcomes, "--outcomes"), (own.period_check, "--period-check")];
    match (first(&folds), first(&narrow)) {
        _ if has_scores && own.outcomes => {
            bad_input!("rules with score have no outcomes, so --outcomes does not apply")
        }
        (fold, _)
            if program.splits()
                && let Some(what) = fold.or(has_scores.then_some("score")) =>
        {
            bad_input!(
                "{what} is for rules that never split, since it does not follow from the parts of a sum"
            )
        }
        (Some(fold), Some(other)) => {
            bad_input!("{other} is about the usual table, so it does not go with {fold}")
        }
        _ if own.outcomes && own.period_check => {
            bad_input!("--period-check needs the values, which --outcomes leaves out")
        }
        _ if own.outcomes && program.partition.is_some() && request.table().is_some() => {
            bad_input!(
                "--outcomes is for boxes of numbers; export --where 'grundy == 0' lists the partitions that lose"
            )
        }
        _ => Ok(()),
    }
}

fn judge(source: &Source, outcomes: bool, request: &Request) -> Result<()> {
    let (store, fold, heading) =
        (&request.store, request.fold, heading(source, request.convention));
    let describe = |board: String, mut verdict: Verdict| {
        verdict.grundy = verdict.grundy.filter(|_| !outcomes);
        Ok(PositionReport::new(format!("{heading}\n\nPosition:\n{board}"), verdict))
    };
    if source.program.partition.is_some() {
        let game = Partitions::new(source, &store.run);
        let sum = request.position(&game, "5,4,2,1")?;
        let describe = |sum: &_, verdict| describe(game.draw(sum), verdict);
        if request.report().is_some() {
            return request.serve_fold(&game, game.met(&sum, fold), sum, describe);
        }
        // This shows that play ends, before any begins.
        fold::verdict(&game, game.met(&sum, fold), &sum, fold, 1, &store.run)?;
        let run = request.run();
        let mut judge = judge_by_search(&game, fold.convention, &run);
        return request.serve(&game, sum, &mut *judge, describe);
    }
    let game = Game::new(source, &store.run);
    let sum =
        request.typed.as_ref().map_or_else(|| game.usual_start(), |typed| game.read(typed))?;
    if !fold.is_plain() {
        return request
            .serve_fold(&game, game.met(&sum, fold), sum, |sum, it| describe(game.draw(sum), it));
    }
    // Play finds a typed move by listing them all, so it gains nothing from a proof.
    let proofs = request.report().map(|_| store);
    let mut judge = rule::judge(source, &game, &sum, fold.convention, outcomes, proofs)?;
    request.serve(&game, sum, &mut *judge, |sum, it| describe(game.draw(sum), it))
}

fn tabulate(
    source: &Source,
    own: &Options,
    request: &Request,
    options: &GameOptions,
) -> Result<()> {
    let (store, fold, outcomes) = (&request.store, request.fold, own.outcomes);
    let typed = own.max.as_deref().map(bounds).transpose().map_err(|error| error.at("--max"))?;
    let max = typed.clone().unwrap_or_else(|| source.usual_max());
    let mut asked = rule::Request::new(source, fold.convention, &max, own.name.as_deref())?;
    let seek = || asked.seek_period(fold, typed.map(|max| max[0]), store);
    let sought = own.period_check.then(seek).transpose()?;
    if let Some((period, _)) = &sought {
        asked.max = vec![period.values.len() as u64 - 1];
    }
    let ranges = || source.variables().iter().zip(&asked.max);
    let max = Map::from_iter(ranges().map(|(name, &most)| (name.clone(), most.into())));
    if outcomes && options.json && options.store.no_save {
        let (rows, files) = (asked.count(store)?, json!({"table": null, "csv": null}));
        return print_json(
            &json!({"game": "rule", "rows": rows, "files": files, "rules": source.text(), "max": max}),
        );
    }
    let mut stored = if outcomes { asked.p_positions(store) } else { asked.table(fold, store) }?;
    if let Some((period, _)) = &sought {
        stored = stored.certified(period, store)?;
    }
    let (Tabulated { table, rows, name }, heading) = (stored, heading(source, fold.convention));
    let span = |(name, most): (&String, &u64)| match source.program.partition {
        Some(_) => format!("The partitions of 0 to {most}"),
        None => format!("{name} from 0 to {}", grouped(*most)),
    };
    let spans = joined(ranges().map(span), ", ");
    let varying = Vec::from_iter((0..asked.max.len()).filter(|&key| asked.max[key] > 0));
    let count = rows.iter().map(|span| span.end - span.start).sum();
    let mut report = TableReport::of_spans(&table, rows, name, format!("{heading}\n\n{spans}"));
    if outcomes {
        report.summary = format!("{}.\n", counted(count, "P-position"));
    } else if let [down, across] = varying[..]
        && !fold.is_loopy
        && !fold.has_remoteness
    {
        report.show_grid([down, across], asked.max.len())?;
    }
    if let Some((period, theorem)) = &sought {
        period::summarise(&mut report, period, theorem.as_ref());
    }
    report.fact("rules", source.text());
    report.fact("max", max);
    report.deliver(store, options)
}
