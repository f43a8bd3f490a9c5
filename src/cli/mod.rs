//! The command line: parse, dispatch, report the error, exit. Each subcommand has its own file.

mod boxing;
mod check;
mod checkdigit;
mod chomp;
mod coinrow;
mod completions;
mod diff;
mod export;
mod fifteen;
mod get;
mod graph;
mod heap;
mod info;
mod merge;
mod nim;
mod play;
mod plot;
mod shared;
mod sos;
mod staircase;
mod sweep;
mod takeaway;
mod token;
mod tournament;
mod verify;

use std::io;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};
use shared::{Status, complain, signals};

use crate::error::{Error, Result};
use crate::text::show::{joined, printable};

/// Written out, because clap's own list of 25 subcommands does not fit on a screen.
const OVERVIEW: &str = "\
gametab: Grundy tables, period proofs and conjecture checks

Usage: gametab <COMMAND> [OPTIONS]     (gametab <COMMAND> --help has examples)

Games:
  takeaway     The take-away game and Fibonacci Nim
  kayles       Kayles, as a table or a row of pins
  heap         Octal, hexadecimal and subtraction games, and their periods
  chomp        Chomp: P-positions, Grundy values and openings
  sos          SOS: any position, of any length
  boxing       The Boxing Match; match plays a tournament
  nim, staircase, token, coinrow, fifteen      The classic exercises
  graph        Any finite game, from a list of its moves
Tables:
  info, get, export, verify      Describe, look up, convert and check a table
  check, diff, plot              Test a conjecture, compare, draw
  sweep, merge                   Classify many heap games, on many machines
More:
  play, checkdigit, completions, --version

Examples:
  gametab kayles --period-check
  gametab takeaway --max 20
";

#[derive(Parser)]
#[command(name = "gametab", version, override_help = OVERVIEW, max_term_width = 100)]
enum Command {
    Takeaway(takeaway::Args),
    Kayles(heap::KaylesArgs),
    #[command(visible_alias = "octal")]
    Heap(heap::Args),
    Chomp(chomp::Args),
    Sos(sos::Args),
    Boxing(boxing::Args),
    Nim(nim::Args),
    Staircase(staircase::Args),
    Token(token::Args),
    Coinrow(coinrow::Args),
    Fifteen(fifteen::Args),
    Graph(graph::Args),
    Info(info::Args),
    Get(get::Args),
    Export(export::Args),
    Verify(verify::Args),
    Check(check::Args),
    Diff(diff::Args),
    Plot(plot::Args),
    Sweep(sweep::Args),
    Merge(merge::Args),
    Play(play::Args),
    Match(tournament::Args),
    Checkdigit(checkdigit::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<Status> {
        match self {
            Command::Takeaway(args) => takeaway::run(args)?,
            Command::Kayles(args) => heap::run(args.into())?,
            Command::Heap(args) => heap::run(args)?,
            Command::Chomp(args) => chomp::run(args)?,
            Command::Sos(args) => return sos::run(args),
            Command::Boxing(args) => boxing::run(args)?,
            Command::Nim(args) => nim::run(args)?,
            Command::Staircase(args) => staircase::run(args)?,
            Command::Token(args) => token::run(args)?,
            Command::Coinrow(args) => coinrow::run(args)?,
            Command::Fifteen(args) => fifteen::run(args)?,
            Command::Graph(args) => graph::run(args)?,
            Command::Info(args) => info::run(args)?,
            Command::Get(args) => return get::run(args),
            Command::Export(args) => export::run(args)?,
            Command::Verify(args) => return verify::run(args),
            Command::Check(args) => return check::run(args),
            Command::Diff(args) => return diff::run(args),
            Command::Plot(args) => plot::run(args)?,
            Command::Sweep(args) => sweep::run(args)?,
            Command::Merge(args) => merge::run(args)?,
            Command::Play(args) => play::run(args)?,
            Command::Match(args) => tournament::run(args)?,
            Command::Checkdigit(args) => return checkdigit::run(args),
            Command::Completions(args) => completions::run(args)?,
        }
        Ok(Status::Done)
    }
}

/// Runs the `gametab` command on this process's arguments. It is the binary's whole body.
pub fn main() -> ExitCode {
    let matches = reading_negatives(Command::command()).try_get_matches();
    let command = match matches.and_then(|matches| Command::from_arg_matches(&matches)) {
        Ok(command) => command,
        Err(error) => return explain(&error),
    };
    signals::listen();
    let status = command.run();
    debug_assert!(
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().is_ok(),
        "rayon was used outside the run's pool"
    );
    match status {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Negative) => ExitCode::from(1),
        Err(Error::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(Error::Interrupted) => ExitCode::from(signals::exit_code()),
        Err(error) => {
            complain(error);
            ExitCode::from(2)
        }
    }
}

/// Lets `--max -5` reach our own parser, which says what is wrong with it.
fn reading_negatives(command: clap::Command) -> clap::Command {
    let allow = |arg: clap::Arg| {
        let takes_values = arg.get_action().takes_values();
        arg.allow_negative_numbers(takes_values)
    };
    command.mut_args(allow).mut_subcommands(reading_negatives)
}

/// Shows help, or a mistake in the arguments on one line.
fn explain(error: &clap::Error) -> ExitCode {
    let flag = error.get(clap::error::ContextKind::InvalidArg);
    match (error.kind(), flag, std::error::Error::source(error)) {
        (ErrorKind::ValueValidation, Some(flag), Some(cause)) => {
            let flag = flag.to_string();
            let flag = flag.split(' ').next().filter(|flag| flag.starts_with('-'));
            let place = flag.map(|flag| format!("{flag}: ")).unwrap_or_default();
            complain(printable(&format!("{place}{cause}")));
        }
        (
            ErrorKind::DisplayHelp
            | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
            | ErrorKind::DisplayVersion,
            ..,
        ) => drop(error.print()),
        _ => complain(on_one_line(&error.to_string())),
    }
    ExitCode::from(error.exit_code() as u8)
}

/// The cause and the tips of a message of clap's, without its paragraphs on usage.
fn on_one_line(message: &str) -> String {
    let is_usage = |text: &str| text.starts_with("Usage:") || text.starts_with("For more");
    let unlabelled = |line: &str| {
        let line = line.trim();
        line.strip_prefix("error: ").or(line.strip_prefix("tip: ")).unwrap_or(line).to_owned()
    };
    let paragraphs = message.split("\n\n").take_while(|text| !is_usage(text));
    let clauses = paragraphs.map(|text| joined(text.lines().map(unlabelled), " "));
    printable(&format!("{}; see --help", joined(clauses, "; ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_overview_names_every_subcommand_and_fits_on_a_screen() {
        Command::command().debug_assert();
        let words: Vec<&str> = OVERVIEW.split([' ', ',', '\n']).collect();
        for subcommand in Command::command().get_subcommands() {
            assert!(words.contains(&subcommand.get_name()), "{subcommand}");
        }
        assert!(OVERVIEW.lines().count() < 24 && OVERVIEW.lines().all(|line| line.len() <= 80));
    }

    #[test]
    fn a_mistake_in_the_arguments_takes_one_line() {
        for (typed, cause) in [
            ("bogus", "unrecognized subcommand 'bogus'"),
            ("takeaway --maxx 3", "found; a similar argument exists: '--max'"),
            ("takeaway --format xml", "[possible values: text, csv, bfile]"),
            ("heap", "not provided: <RULES>"),
        ] {
            let words = std::iter::once("gametab").chain(typed.split(' '));
            let error = Command::command().try_get_matches_from(words).unwrap_err();
            let line = on_one_line(&error.to_string());
            assert!(line.ends_with(&format!("{cause}; see --help")), "{line}");
        }
    }
}
