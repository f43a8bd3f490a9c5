//! The list of subcommands.

use clap::Command;

use super::graph_kayles::{cram, graphs};
use super::shared::Status;
use super::subcommand::Subcommand;
use super::{
    basic, boxing, check, checkdigit, chomp, coinrow, completions, diff, export, fifteen, get,
    graph, guess, heap, info, merge, nim, plot, rule, sos, staircase, sweep, takeaway, token,
    tournament, verify,
};
use crate::error::Result;
use crate::games;
use crate::games::graph_kayles::Kayles;
use crate::text::show::{joined, wrapped};

/// Written out, because clap's own list does not fit on a screen. Basic games are added to it.
const OVERVIEW: &str = "\
gametab: Grundy tables, period proofs and conjecture checks

Usage: gametab <COMMAND> [OPTIONS]     (gametab <COMMAND> --help has examples)

Games:
  takeaway     The take-away game and Fibonacci Nim
  heap         Octal and other heap games, and their periods; also kayles
  quotient     The misère quotient of a heap game, with its proof
  node-kayles  Kayles on any graph; also arc-kayles and cram
  chomp        Chomp: P-positions, Grundy values and openings
  sos          SOS: any position, of any length
  boxing       The Boxing Match; match plays a tournament
  rule         A game of your own, in a line or two
  graph        Any finite game, from a list of its moves
Small games:
SMALL GAMESTables:
  info, get, export, verify      Describe, look up, convert and check a table
  guess, check, diff, plot       Find a law, test it, compare, draw
  sweep, merge                   Classify many heap games, on many machines
More: play, checkdigit, completions, --version

Try:  gametab kayles --period-check     or     gametab takeaway --max 20
";

const SMALL_GAMES: [&str; 5] = ["nim", "staircase", "token", "coinrow", "fifteen"];
const PLAY_EXAMPLES: &str = "\
Examples:
  gametab play nim --position 3,4,5
  gametab play chomp --rows 3 --cols 4 --second";

/// The games that have options of their own, each with its subcommand and the one under `play`.
fn games_with_options() -> Vec<(Subcommand, Subcommand)> {
    let (heap, play_heap) = game("heap", heap::run, heap::play);
    vec![
        game("takeaway", takeaway::run, takeaway::play),
        game("kayles", heap::run_kayles, heap::play_kayles),
        (heap.with(|command| command.visible_alias("octal")), play_heap),
        game("chomp", chomp::run, chomp::play),
        game("sos", sos::run, sos::play),
        game("boxing", boxing::run, boxing::play),
        graphs::subcommands(Kayles::Node),
        graphs::subcommands(Kayles::Arc),
        game("cram", cram::run, cram::play),
        game("nim", nim::run, nim::play),
        game("staircase", staircase::run, staircase::play),
        game("token", token::run, token::play),
        game("coinrow", coinrow::run, coinrow::play),
        game("fifteen", fifteen::run, fifteen::play),
        game("rule", rule::run, rule::play),
        game("graph", graph::run, graph::play),
    ]
}

fn tools() -> Vec<Subcommand> {
    vec![
        Subcommand::new("info", info::run),
        Subcommand::new("get", get::run),
        Subcommand::new("export", export::run),
        Subcommand::new("verify", verify::run),
        Subcommand::new("guess", guess::run),
        Subcommand::new("check", check::run),
        Subcommand::new("diff", diff::run),
        Subcommand::new("plot", plot::run),
        Subcommand::new("quotient", heap::quotient::run),
        Subcommand::new("sweep", sweep::run),
        Subcommand::new("merge", merge::run),
        Subcommand::new("match", tournament::run),
        Subcommand::new("checkdigit", checkdigit::run),
        Subcommand::new("completions", |args| completions::run(args, gametab().command)),
    ]
}

fn game<A: clap::Args + 'static, P: clap::Args + 'static, S: Into<Status> + 'static>(
    name: &'static str,
    run: fn(A) -> Result<S>,
    play: fn(P) -> Result<()>,
) -> (Subcommand, Subcommand) {
    (Subcommand::new(name, run), Subcommand::new(name, play))
}

/// The whole program.
pub fn gametab() -> Subcommand {
    let basic = || games::LIST.iter().filter_map(|game| game.basic);
    let games = games_with_options().into_iter().chain(basic().map(basic::subcommands));
    let (mut members, plays): (Vec<_>, Vec<_>) = games.unzip();
    let play = Command::new("play")
        .about("Play against the computer in the terminal")
        .subcommand_value_name("GAME")
        .subcommand_help_heading("Games")
        .after_help(PLAY_EXAMPLES);
    members.push(Subcommand::group(play, plays));
    members.extend(tools());
    let small = joined(SMALL_GAMES.into_iter().chain(basic().map(|game| game.words().name)), ", ");
    let overview = OVERVIEW.replace("SMALL GAMES", &wrapped(small.split(' ')));
    let root = Command::new("gametab")
        .version(env!("CARGO_PKG_VERSION"))
        .override_help(overview)
        .max_term_width(100);
    Subcommand::group(root, members)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_overview_names_every_subcommand_and_fits_on_a_screen() {
        gametab().command.debug_assert();
        let overview = gametab().command.render_help().to_string();
        let words: Vec<&str> = overview.split([' ', ',', '\n']).collect();
        for subcommand in gametab().command.get_subcommands() {
            assert!(words.contains(&subcommand.get_name()), "{subcommand}");
        }
        assert!(overview.lines().count() <= 24);
        assert_eq!(overview.lines().find(|line| line.chars().count() > 80), None);
    }
}
