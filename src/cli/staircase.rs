//! `gametab staircase`.

use super::impartial::{Request, Words};
use super::shared::{Numbers, PositionReport};
use crate::engine::{Convention, Notation};
use crate::error::Result;
use crate::games::classics::staircase::{self, OddStacks, Staircase};

pub const WORDS: Words = Words {
    name: "staircase",
    about: "Staircase Nim: the stacks that count, and the winning moves",
    help: "\
A move shifts coins from one stack to the next on its right. The rightmost stack is dead, so
list it even if it is empty. The last move wins.

Examples:
  gametab staircase --position 3,4,5,6
  gametab staircase 2 0 7 1 0 --json",
    start: "Staircase Nim; from the stacks 3,4,5,6,0",
    has_remoteness: true,
    play_examples: &["--position 2,0,7,1,0"],
};

pub fn run((): (), numbers: Numbers, mut request: Request) -> Result<()> {
    request.typed = numbers.or(request.typed);
    let (stacks, run) = (request.position(&Staircase, "3,4,5,6,0")?, &request.store.run);
    request.admit_search(staircase::least_reachable(&stacks))?;
    request.serve(&Staircase, stacks, &mut OddStacks(run), |stacks, verdict| {
        let board = match request.convention {
            Convention::Misere => format!("Staircase, misère\n\n{}", Staircase.draw(stacks)),
            Convention::Normal => format!(
                "Staircase: only the stacks at an odd distance from stack {}, the dead one, count\n\n{}",
                stacks.len(),
                staircase::binary_columns(stacks)
            ),
        };
        Ok(PositionReport::new(board, verdict))
    })
}
