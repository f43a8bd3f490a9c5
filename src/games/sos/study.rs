//! One board: its outcome, the reason for it, and the worth of each move.

use super::board::{Board, Label};
use super::explain::Explanation;
use super::law::Law;
use super::rule::{Grades, Rule};
use crate::engine::{Move, Verdict, reserve_moves};
use crate::error::Result;
use crate::nimber::Outcome;
use crate::run::Run;
use crate::text::show::grouped;

/// A longer empty board is not laid out or stored: the proved period answers for it.
pub const LONGEST_GRADED: u64 = 10_000_000;

pub struct Study<'a> {
    board: &'a Board,
    /// `None` if the game is over.
    pub label: Label,
    pub grades: Grades<'a>,
    pub explanation: Explanation,
}

impl<'a> Study<'a> {
    pub fn of(board: &'a Board, rule: &Rule, run: &Run) -> Result<Self> {
        Rule::admit(board.0.len() as u64, run)?;
        let grades = rule.grade(board);
        let explanation = Explanation::of(board, rule, &grades);
        Ok(Study { board, label: rule.label(board), grades, explanation })
    }

    /// The verdict, with up to `most` of the best moves. Their boards are left out unless wanted.
    pub fn verdict(&self, most: usize, with_boards: bool, run: &Run) -> Result<Verdict> {
        let board = self.board;
        let listed =
            || self.label.into_iter().flat_map(|outcome| self.grades.best(outcome)).take(most);
        reserve_moves(listed().count(), if with_boards { board.0.len() } else { 0 }, run)?;
        let to =
            |writing| if with_boards { board.after(writing).to_string() } else { String::new() };
        let moves = listed().map(|writing| Move { words: writing.to_string(), to: to(writing) });
        Ok(Verdict { outcome: self.label, grundy: None, moves: moves.collect() })
    }
}

/// An empty board of any length.
pub struct EmptyBoard {
    pub outcome: Outcome,
    pub reason: String,
    /// Those of its openings, up to [`LONGEST_GRADED`] squares.
    pub grades: Option<Grades<'static>>,
}

impl EmptyBoard {
    pub fn of(length: u64, rule: &Rule, run: &Run) -> Result<Self> {
        run.check()?;
        let law = Law::of(rule);
        let outcome = law.outcome(length);
        if length <= LONGEST_GRADED {
            let board = Board::empty(length as usize);
            let Study { grades, explanation, .. } = Study::of(&board, rule, run)?;
            return Ok(EmptyBoard {
                outcome,
                reason: explanation.reason,
                grades: Some(grades.into_owned()),
            });
        }
        let reason = format!(
            "The outcomes have the proved period {} from n = {}. \
             Openings are listed for up to {} squares.",
            law.period,
            law.preperiod,
            grouped(LONGEST_GRADED)
        );
        Ok(EmptyBoard { outcome, reason, grades: None })
    }
}
