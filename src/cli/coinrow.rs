//! `gametab coinrow`.

use super::play::{PlayOptions, at_terminal};
use super::shared::{RowOptions, Verdict};
use crate::error::Result;
use crate::games::classics::coinrow::{self, CoinRow};
use crate::games::play::Move;
use crate::nimber::Outcome;
use crate::text::number;
use crate::text::show::joined;

/// The row of coins: the best score, beside that of the odd-even strategy
#[derive(clap::Args)]
#[command(after_help = "\
A move takes the whole stack at either end of the row. Whoever takes more coins wins.

Examples:
  gametab coinrow --position 3,2,2,3,1,2
  gametab coinrow 1 9 1 --json")]
pub struct Args {
    #[command(flatten)]
    row: RowOptions,
}

pub fn run(Args { row }: Args) -> Result<()> {
    let game = CoinRow::new(row.numbers()?, ["First", "Second"])?;
    let start = game.start();
    let (scores @ [best, other], moves) = (game.best_scores(&start), game.moves(&start));
    let outcome = coinrow::outcome(scores);
    let best_move = &moves[0].0.words;
    let strategy = match game.odd_and_even() {
        Some([odd, even]) => {
            let places = if odd >= even { "odd" } else { "even" };
            format!("{} to {}, by taking the {places}-placed stacks", odd.max(even), odd.min(even))
        }
        None => "needs an even number of stacks".to_owned(),
    };
    let mut verdict = Verdict {
        board: format!("Coin row\n\n{}", coinrow::picture(game.stacks(&start))),
        outcome: Some(outcome),
        reason: format!(
            "Best play: {best} to {other}; {best_move}\nOdd-even strategy: {strategy}\n"
        ),
        ..Verdict::default()
    };
    verdict.fact("best_score", best);
    verdict.fact("opponent_score", other);
    verdict.fact("odd_even_score", game.odd_and_even().map(|[odd, even]| odd.max(even)));
    for (Move { words, to }, [own, other]) in moves {
        if outcome != Outcome::P && coinrow::outcome([own, other]) == outcome {
            // A single empty stack stands for the empty row.
            let rest = Some(game.stacks(&to)).filter(|rest| !rest.is_empty()).unwrap_or(&[0]);
            let words = format!("{words}, for {own} to {other}");
            verdict.moves.push(Move { words, to: joined(rest, ",") });
        }
    }
    verdict.deliver(&row.game)
}

/// The row of coins; from 3,2,2,3,1,2, unless --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play coinrow --position 8,15,3,7 --second")]
pub struct PlayArgs {
    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(PlayArgs { play }: PlayArgs) -> Result<()> {
    let stacks = number::list(play.start.text()?.as_deref().unwrap_or("3,2,2,3,1,2"))?;
    let game = CoinRow::new(stacks, play.seats())?;
    let start = game.start();
    at_terminal(game, start, &play)
}
