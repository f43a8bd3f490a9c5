//! `gametab welter`.

use super::impartial::{Request, Words};
use super::sequence;
use super::shared::PositionReport;
use crate::engine::{Notation, judge_by_search};
use crate::error::Result;
use crate::games::welter::{self, TITLE, Welter};

pub const WORDS: Words = Words {
    name: "welter",
    about: "Welter's game: move a coin to any lower empty square",
    help: "\
Coins lie on distinct squares 0, 1, 2, ... of a strip. A move takes any one coin to any lower empty
square. A position is the list of its coins' squares, such as 1,3,6, or none. Row n of the table has
a coin on square i wherever bit i of n is set.

Squares go up to 63, and a position may lead to at most 1,000,000 positions.

Examples:
  gametab welter --position 1,3,6
  gametab welter --max 20",
    start: "Welter's game; from 1,3,6",
    has_remoteness: true,
    play_examples: &["--position 1,3,6 --second"],
};

pub fn run((): (), own: sequence::Options, mut request: Request) -> Result<()> {
    request.typed = own.numbers.or(request.typed);
    if let Some(options) = request.table() {
        return own.tabulate(&welter::sequence(request.convention), &request, options);
    }
    let (coins, run) = (request.position(&Welter, "1,3,6")?, request.run());
    let mut judge = judge_by_search(&Welter, request.convention, &run);
    request.serve(&Welter, coins, &mut *judge, |coins, verdict| {
        Ok(PositionReport::new(
            format!("{}\n\n{}", request.title(TITLE), Welter.draw(coins)),
            verdict,
        ))
    })
}
