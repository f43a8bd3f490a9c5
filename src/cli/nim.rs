//! `gametab nim`.

use super::impartial::{Request, Words};
use super::shared::{Numbers, PositionReport};
use crate::error::Result;
use crate::games::classics::nim::{self, Bouton, Nim};

pub const WORDS: Words = Words {
    name: "nim",
    about: "Nim: the piles in binary, their nim-sum, and the winning moves",
    help: "\
A move takes any number of counters from one pile. Whoever takes the last one wins.

Examples:
  gametab nim --position 3,4,5,6
  gametab nim 12 19 27 --misere",
    start: "Nim; from the piles 3,4,5",
    has_remoteness: true,
    play_examples: &["--second", "--position 1,3,5,7 --misere"],
};

pub fn run((): (), numbers: Numbers, mut request: Request) -> Result<()> {
    request.typed = numbers.or(request.typed);
    let (piles, convention) = (request.position(&Nim, "3,4,5")?, request.convention);
    request.serve(&Nim, piles, &mut Bouton(convention), |piles, verdict| {
        let board = format!("{}Nim\n\n{}", convention.mark("Misère "), nim::binary_columns(piles));
        let mut report = PositionReport::new(board, verdict);
        if Bouton(convention).is_reversed(piles) {
            report.reason = "No pile has more than 1, so a nim-sum of 0 wins and 1 loses.\n".into();
        }
        report.fact("nim_sum", nim::nim_sum(piles));
        Ok(report)
    })
}
