//! `gametab play boxing`.

use super::{Budget, show, stored_endgames};
use crate::cli::play::{PlayOptions, at_terminal};
use crate::error::{Result, bad_input, refuse};
use crate::games::boxing::{Arena, CONTEST_ARENA, Player, Square};
use crate::games::play::{Advice, Move, Playable};
use crate::nimber::Outcome;
use crate::text::number;

/// The Boxing Match; on the contest arena, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play boxing
  gametab play boxing --position ------/------/--o---/------ --second")]
pub struct PlayArgs {
    #[command(flatten)]
    budget: Budget,

    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(args: PlayArgs) -> Result<()> {
    let start = args.play.start.text()?.as_deref().unwrap_or(CONTEST_ARENA).parse()?;
    let store = args.play.store()?;
    let endgames = stored_endgames(&store)?.0;
    at_terminal(Player::new(&endgames, args.budget.nodes, &store.run)?, start, &args.play)
}

impl Playable for Player<'_> {
    type Position = Arena;

    fn instructions(&self) -> String {
        "Capture a square of free cells (-); the last cell wins. Type the row and column of its \
         top left cell,\nand its side: 2 5 3 takes the 3×3 square at row 2, column 5."
            .to_owned()
    }

    fn draw(&self, arena: &Arena) -> String {
        show::board(arena, |_, _| '-')
    }

    fn ending(&self, arena: &Arena) -> Option<Outcome> {
        arena.is_over().then_some(Outcome::P)
    }

    fn read_move(&self, arena: &Arena, typed: &str) -> Result<Move<Arena>> {
        let whole = |item| Ok(usize::try_from(number::whole(item)?).unwrap_or(usize::MAX));
        let square = match number::items(typed).map(whole).collect::<Result<Vec<_>>>().as_deref() {
            Ok(&[row @ 1..=usize::MAX, col @ 1..=usize::MAX, ref side @ ..]) if side.len() <= 1 => {
                Square { row: row - 1, col: col - 1, side: side.first().copied().unwrap_or(1) }
            }
            _ => bad_input!("type a row, a column and a side, each from 1, such as 2 5 3"),
        };
        Ok(Move { to: arena.try_after(square)?, words: square.to_string() })
    }

    fn advise(&mut self, arena: &Arena) -> Result<Advice<Arena>> {
        let Some(decision) = self.decide(arena)? else { refuse!("the game is over") };
        let choice = Move { words: decision.square.to_string(), to: arena.after(decision.square) };
        Ok(Advice { choice, outcome: decision.outcome })
    }
}
