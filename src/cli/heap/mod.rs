//! `gametab heap` and `gametab kayles`.

mod misere;

use super::shared::{GameOptions, Session};
use crate::error::{Result, refuse};
use crate::games::heap::Rules;
use crate::text::number;

/// Octal, hexadecimal and subtraction games, and their periods
#[derive(clap::Args)]
pub struct Args {
    rules: Rules,
    #[command(flatten)]
    options: KaylesArgs,
}

/// Kayles, as a table or a row of pins
#[derive(clap::Args)]
pub struct KaylesArgs {
    #[arg(long, value_parser = number::whole)]
    max: Option<u64>,
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    game: GameOptions,
}

impl From<KaylesArgs> for Args {
    fn from(options: KaylesArgs) -> Self {
        Args { rules: Rules::kayles(), options }
    }
}

pub fn run(Args { rules, options }: Args) -> Result<()> {
    let session = Session::start(&options.game.store, &options.game.machine)?;
    if !options.misere {
        refuse!("heap is not built yet")
    }
    let Some(typed) = options.game.start.text()? else {
        let max = options.max.unwrap_or(20);
        let name = format!("heap-{rules}-misere");
        let table = misere::table(&session, &name, &rules, max)?;
        let report = super::shared::TableReport::new(
            &table,
            max + 1,
            format!("{name}-{max}"),
            rules.title(),
        );
        return report.deliver(&session, &options.game);
    };
    let judged = crate::games::heap::misere::judge(&rules, &number::list(&typed)?, &session.run)?;
    super::shared::print(&format!("{judged:?}\n"))
}

/// Not built yet
#[derive(clap::Args)]
pub struct PlayArgs {}

pub fn play(_: PlayArgs) -> Result<()> {
    refuse!("heap is not built yet")
}
