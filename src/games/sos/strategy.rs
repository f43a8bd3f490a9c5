//! A strategy for an empty board, in moves whose worth a reader can see without a computer.
//!
//! The player who faces an odd number of empty squares never loses, and wins by a trap or a fork.
//! Those are tested on the few squares around them, so a strategy takes linear time. Only the other
//! player's way to a draw needs the pattern rule, and drawn boards are short.

use std::ops::Range;

use super::board::{Board, Symbol, Writing};
use super::law::Law;
use super::rule::Rule;
use crate::error::Result;
use crate::nimber::Outcome;
use crate::run::Run;

/// The distance between the two S's of a trap.
const SPAN: usize = 3;

/// What a move achieves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Complete,
    Trap,
    Fork,
    /// It is safe, and the other player has just made the trap.
    Wait,
    /// It gives nothing away, which is all that the player with the odd number needs for a draw.
    Safe,
    /// It is safe, and leaves no pattern from which a trap can be forced.
    Block,
}

impl Purpose {
    pub fn wins(self) -> bool {
        !matches!(self, Purpose::Safe | Purpose::Block)
    }
}

/// The reply to one letter in any of a run of squares.
#[derive(Debug)]
pub struct Case {
    pub letter: Symbol,
    pub squares: Range<usize>,
    /// The reply to the first of the squares.
    pub reply: Writing,
    /// Whether the reply keeps its distance from the move, and not its square.
    pub follows: bool,
    pub purpose: Purpose,
}

impl Case {
    pub fn reply_to(&self, square: usize) -> Writing {
        let shift = if self.follows { square - self.squares.start } else { 0 };
        Writing { square: self.reply.square + shift, ..self.reply }
    }

    /// Takes in one more move, if it is in the next square and has a like reply.
    fn extend(&mut self, writing: Writing, reply: Writing, purpose: Purpose) -> bool {
        if (writing.letter, writing.square, purpose)
            != (self.letter, self.squares.end, self.purpose)
        {
            return false;
        }
        let follows =
            if self.squares.len() == 1 { reply.square != self.reply.square } else { self.follows };
        let longer = Case { squares: self.squares.start..writing.square + 1, follows, ..*self };
        let is_alike = longer.reply_to(writing.square) == reply;
        if is_alike {
            *self = longer;
        }
        is_alike
    }
}

/// One player's part: the first player's opening, and a reply to each move that the other can make.
pub struct Plan {
    pub opening: Option<(Writing, Purpose)>,
    pub cases: Vec<Case>,
}

pub struct Strategy {
    pub outcome: Outcome,
    /// The winner's plan, or in a draw both players'.
    pub plans: Vec<Plan>,
}

impl Strategy {
    pub fn of(length: usize, rule: &Rule, run: &Run) -> Result<Self> {
        let outcome = Law::of(rule).outcome(length as u64);
        let mut plans = Vec::new();
        for (is_first, loss) in [(false, Outcome::N), (true, Outcome::P)] {
            if outcome != loss {
                let is_favoured = is_first == (length % 2 == 1);
                let player = Player { board: Board::empty(length), is_favoured, rule };
                plans.push(player.plan(is_first, run)?);
            }
        }
        let wins = |plan: &Plan| plan.cases.iter().all(|case| case.purpose.wins());
        assert!(outcome == Outcome::D || plans.iter().all(wins), "a win needs no ladder");
        Ok(Strategy { outcome, plans })
    }
}

struct Player<'a> {
    board: Board,
    /// Whether this player faces the odd numbers of empty squares.
    is_favoured: bool,
    rule: &'a Rule,
}

impl Player<'_> {
    fn plan(mut self, is_first: bool, run: &Run) -> Result<Plan> {
        let opening = if is_first { self.choose(&[]) } else { None };
        let mut written = Vec::from_iter(opening.map(|(writing, _)| writing));
        written.iter().for_each(|writing| self.board.0[writing.square] = writing.letter);
        let mut cases: Vec<Case> = Vec::new();
        for letter in Symbol::LETTERS {
            for square in 0..self.board.0.len() {
                run.check()?;
                if self.board.0[square] != Symbol::Empty {
                    continue;
                }
                let writing = Writing { letter, square };
                self.board.0[square] = letter;
                written.push(writing);
                if let Some((reply, purpose)) = self.choose(&written)
                    && !cases.last_mut().is_some_and(|case| case.extend(writing, reply, purpose))
                {
                    let squares = square..square + 1;
                    cases.push(Case { letter, squares, reply, follows: false, purpose });
                }
                written.pop();
                self.board.0[square] = Symbol::Empty;
            }
        }
        Ok(Plan { opening, cases })
    }

    /// A move on the board that holds just these letters. A full board has none.
    fn choose(&self, written: &[Writing]) -> Option<(Writing, Purpose)> {
        let board = &self.board;
        let near = |last: &Writing| last.square.saturating_sub(2)..last.square + 3;
        let completion = (written.last().into_iter().flat_map(near))
            .filter(|&square| board.0.get(square) == Some(&Symbol::Empty))
            .flat_map(|square| Symbol::LETTERS.map(|letter| Writing { letter, square }))
            .find(|&writing| board.completes(writing));
        if let Some(writing) = completion {
            return Some((writing, Purpose::Complete));
        }
        if !self.is_favoured {
            return Some((self.rule.grade(board).moves(Outcome::D).next()?, Purpose::Block));
        }
        let trap = (written.iter().filter(|writing| writing.letter == Symbol::S))
            .find_map(|writing| self.traps(writing.square).next());
        // With one letter or none, a long enough stretch reaches an end of the board.
        let fork = || {
            let is_fork = |&square: &usize| {
                board.0.get(square) == Some(&Symbol::Empty) && self.traps(square).count() == 2
            };
            [SPAN, board.0.len().saturating_sub(SPAN + 1)].into_iter().find(is_fork).map(letter_s)
        };
        let safe = || board.moves().find(|&writing| !board.gives_away(writing));
        let is_set = matches!(written, [a, b] if a.square.abs_diff(b.square) == SPAN
            && [a.letter, b.letter] == [Symbol::S; 2]);
        (trap.map(|writing| (writing, Purpose::Trap)))
            .or_else(|| Some((fork()?, Purpose::Fork)))
            .or_else(|| Some((safe()?, if is_set { Purpose::Wait } else { Purpose::Safe })))
    }

    /// The safe moves that make a trap with an S in `square`, on its left and on its right.
    fn traps(&self, square: usize) -> impl Iterator<Item = Writing> {
        let left = square.checked_sub(SPAN).map(|far| (far, far..square));
        let right = (square + SPAN, square + 1..square + SPAN + 1);
        let is_empty = |squares| self.board.0.get(squares) == Some(&[Symbol::Empty; SPAN][..]);
        (left.into_iter().chain([right]))
            .filter_map(move |(far, squares)| is_empty(squares).then(|| letter_s(far)))
            .filter(|&writing| !self.board.gives_away(writing))
    }
}

fn letter_s(square: usize) -> Writing {
    Writing { letter: Symbol::S, square }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::sos::board::for_the_mover;
    use crate::games::sos::plain;

    #[test]
    fn every_move_has_one_reply_which_is_as_good_as_it_is_said_to_be() {
        let rule = Rule::default();
        for length in 1..=60 {
            let worth = |board: &Board| {
                for_the_mover(if length <= 8 { plain::label(board) } else { rule.label(board) })
            };
            let Strategy { outcome, plans } = Strategy::of(length, &rule, &Run::default()).unwrap();
            assert_eq!(plans.len(), if outcome == Outcome::D { 2 } else { 1 });
            for Plan { opening, cases } in plans {
                let mut start = Board::empty(length);
                if let Some((writing, _)) = opening {
                    start = start.after(writing);
                    assert_eq!(worth(&start), outcome, "{start}");
                }
                for writing in start.moves().filter(|_| start.empty_squares() > 1) {
                    let fits = |case: &&Case| {
                        case.letter == writing.letter && case.squares.contains(&writing.square)
                    };
                    let [case] = Vec::from_iter(cases.iter().filter(fits))[..] else {
                        panic!("{writing} on {start}");
                    };
                    let (board, reply) = (start.after(writing), case.reply_to(writing.square));
                    assert_eq!(board.0[reply.square], Symbol::Empty, "{board}");
                    let claim = if case.purpose.wins() { Outcome::N } else { Outcome::D };
                    assert_eq!(worth(&board.after(reply)), claim, "{reply} on {board}");
                }
            }
        }
    }
}
