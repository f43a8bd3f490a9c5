//! One position of a heap game: judged, or played.

use crate::cli::shared::{GameOptions, MisereOption, PlayOptions, PositionReport};
use crate::engine::{Convention, Notation};
use crate::error::Result;
use crate::games::heap::{self, Rules};
use crate::store::Store;
use crate::text::show::joined;

/// A sum of more heaps than this is not spelled out.
const MOST_SHOWN: usize = 12;

pub fn judge(
    rules: &Rules,
    typed: &str,
    convention: Convention,
    max: Option<u64>,
    store: &Store,
    options: &GameOptions,
) -> Result<()> {
    let board = rules.read(typed)?;
    let (verdict, values) =
        heap::verdict(rules, &board, convention, max, options.most_moves(), store)?;
    let title = format!("{}{}: {board}\n", rules.title(), convention.mark(", misère"));
    let mut report = PositionReport::new(title, verdict);
    if let Some(values) = values.filter(|values| (2..=MOST_SHOWN).contains(&values.len())) {
        let terms = joined(board.heaps().iter().map(|heap| format!("G({heap})")), " xor ");
        report.reason = format!("  {terms} = {}\n", joined(values, " xor "));
    }
    report.deliver(options)
}

/// Any heap game; from heaps of 7, 11 and 13, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play heap grundy --position 5,8,13
  gametab play heap sub:1..3 --position 21 --misere")]
pub struct PlayArgs {
    /// A code, a set or a name, as gametab heap takes it
    #[arg(value_parser = super::rules::rules)]
    rules: Rules,

    #[command(flatten)]
    options: PlayKaylesArgs,

    #[arg(skip = "7,11,13")]
    usual_start: &'static str,
}

/// Kayles; from 13 pins with the second down, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play kayles --position IIIIIIIII --second")]
pub struct PlayKaylesArgs {
    #[command(flatten)]
    misere: MisereOption,

    #[command(flatten)]
    play: PlayOptions,
}

pub fn play_kayles(options: PlayKaylesArgs) -> Result<()> {
    play(PlayArgs { rules: Rules::kayles(), options, usual_start: "I.IIIIIIIIIII" })
}

pub fn play(PlayArgs { rules, options, usual_start }: PlayArgs) -> Result<()> {
    let board = rules.read(options.play.start.text()?.as_deref().unwrap_or(usual_start))?;
    let store = options.play.open()?;
    let mut judge = heap::judge(&rules, &board, options.misere.convention(), None, &store)?;
    options.play.host_impartial(&rules, &mut *judge, board, &store.run)
}
