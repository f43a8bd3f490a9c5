//! The subcommand that every basic game gets.

use super::shared::{MisereOption, PlayOptions, PositionReport, RowOptions, TableReport};
use super::subcommand::Subcommand;
use crate::error::{Result, bad_input};
use crate::games::{AnyBasic, Words};
use crate::text::number;
use crate::text::show::{grouped, shell_word};

#[derive(clap::Args)]
struct Args {
    /// Tabulate the rows from 0 to N
    #[arg(long, value_name = "N", value_parser = number::whole, conflicts_with_all = ["position", "numbers"])]
    max: Option<u64>,

    #[command(flatten)]
    misere: MisereOption,

    #[command(flatten)]
    row: RowOptions,
}

#[derive(clap::Args)]
struct PlayArgs {
    #[command(flatten)]
    misere: MisereOption,

    #[command(flatten)]
    play: PlayOptions,
}

/// The game's own subcommand, and the one under `play`.
pub fn subcommands(game: &'static dyn AnyBasic) -> (Subcommand, Subcommand) {
    let Words { name, title, summary, help, start } = game.words();
    let position = format!("{name} --position {}", shell_word(start));
    let own = Subcommand::new(name, move |args| run(game, args)).with(|command| {
        let examples = format!("Examples:\n  gametab {position}\n  gametab {name} --max 20");
        command
            .about(format!("{title}: {summary}"))
            .after_help(format!("{}\n\n{examples}", help.trim()))
    });
    let play = Subcommand::new(name, move |args| play(game, args)).with(|command| {
        let about = format!("{title}; from {start}, unless --position says otherwise");
        command.about(about).after_help(format!("Examples:\n  gametab play {position} --second"))
    });
    (own, play)
}

fn run(game: &dyn AnyBasic, Args { max, misere, row }: Args) -> Result<()> {
    let options = &row.game;
    let (store, convention) = (options.open()?, misere.convention());
    let title = format!("{}{}", game.words().title, convention.mark(", misère"));
    match (Some(row.text()?).filter(|typed| !typed.is_empty()), max) {
        (Some(typed), _) => {
            let (picture, verdict) =
                game.judge(&typed, convention, options.most_moves(), &store.run)?;
            PositionReport::new(format!("{title}\n\n{picture}"), verdict).deliver(options)
        }
        (_, Some(max)) => {
            let (table, name) = game.table(max, convention, &store)?;
            let title = format!("{title}: rows 0 to {}", grouped(max));
            TableReport::new(&table, max + 1, format!("{name}-{max}"), title)
                .deliver(&store, options)
        }
        _ => bad_input!("give --max N for a table, or --position P for one position"),
    }
}

fn play(game: &dyn AnyBasic, PlayArgs { misere, play }: PlayArgs) -> Result<()> {
    let start = play.start.text()?.unwrap_or_else(|| game.words().start.to_owned());
    game.play(&start, misere.convention(), &play.open()?.run, &|game| play.converse(game))
}
