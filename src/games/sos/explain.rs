//! Why a board has its outcome, in words and by the pattern that decides it.

use std::ops::Range;

use super::board::{Board, lacks_one_letter, spelled};
use super::patterns::{self, Family, Occurrence};
use super::rule::{Grades, Rule};
use crate::nimber::Outcome;
use crate::text::show::{counted, grouped, joined};

/// What decides a board, and where it lies.
pub struct Feature {
    pub name: &'static str,
    pub pattern: String,
    pub squares: Range<usize>,
}

pub struct Explanation {
    pub feature: Option<Feature>,
    pub reason: String,
}

impl Explanation {
    pub fn of(board: &Board, rule: &Rule, grades: &Grades) -> Self {
        let empty = board.empty_squares();
        // Players alternate, so the letters on the board say whose turn it is.
        let mut players = ["the first player", "the second player"];
        players.rotate_left((board.0.len() - empty) % 2);
        let [mover, other] = players;
        let three = |name, start: usize| {
            let squares = start..start + 3;
            Feature { name, pattern: spelled(&board.0[squares.clone()]), squares }
        };
        let short = |feature, reason| Explanation { feature, reason };

        if let Some(start) = board.sos() {
            let sos = three("finished", start);
            let sentence = format!("The game is finished: {} hold SOS.", squares(&sos.squares));
            return short(Some(sos), sentence);
        }
        if let Some(start) = board.0.windows(3).position(lacks_one_letter) {
            let gap = three("win at once", start);
            let place = format!("{} in {}", gap.pattern, squares(&gap.squares));
            return short(
                Some(gap),
                format!("The move is with {mover}, and {place} lacks one letter."),
            );
        }
        let Some(outcome) = rule.label(board).filter(|_| empty > 0) else {
            return short(None, "The board is full, and holds no SOS.".to_owned());
        };

        let (parity, favoured) = if empty % 2 == 1 { ("odd", mover) } else { ("even", other) };
        let left = counted(empty as u64, "empty square");
        let parity = format!(
            "A forced win needs the trap S..S. With {left}, an {parity} number, and {mover} to \
             move, a trap can only help {favoured}."
        );
        let occurrence = patterns::find(&rule.patterns, board);
        let pattern = match &occurrence {
            Some(occurrence) => {
                let edge = if occurrence.uses_edge { ", counting the edge as OO" } else { "" };
                format!("The board has {}{edge}: {}.", located(occurrence), threat(occurrence))
            }
            None => "The board has no pattern from which a trap can be forced.".to_owned(),
        };
        let after = |writing| {
            let occurrence = patterns::find(&rule.patterns, &board.after(writing))?;
            Some(format!("After {writing} it has {}", located(&occurrence)))
        };
        let sequel = match (outcome, &occurrence) {
            (Outcome::N, _) => (grades.moves(outcome).next().and_then(after))
                .map(|next| format!("{next}, and every reply leaves a pattern or gives SOS away.")),
            (Outcome::D, None) if favoured == mover => None,
            (Outcome::D, None) => Some(format!("There is a move for {mover} that makes none.")),
            (Outcome::D, Some(_)) => {
                Some(format!("But {mover} has a move that leaves no pattern."))
            }
            (Outcome::P, Some(_)) => {
                Some("Every move leaves a pattern or gives SOS away.".to_owned())
            }
            (Outcome::P, None) => {
                let example = board.moves().find(|&writing| !board.gives_away(writing));
                let example = example.and_then(after).map(|example| format!(" {example}."));
                let example = example.unwrap_or_default();
                Some(format!("But every move makes one or gives SOS away.{example}"))
            }
        };
        let reason = joined([parity, pattern].into_iter().chain(sequel), " ");
        let feature = occurrence.map(|Occurrence { pattern, squares, .. }| Feature {
            name: pattern.family.name(),
            pattern: pattern.to_string(),
            squares,
        });
        Explanation { feature, reason }
    }
}

fn located(Occurrence { pattern, squares: place, .. }: &Occurrence) -> String {
    format!("{pattern} ({}) in {}", pattern.family.name(), squares(place))
}

fn threat(occurrence: &Occurrence) -> &'static str {
    match occurrence.pattern.family {
        Family::Trap => "whoever writes in it loses",
        Family::TrapNextMove => "one more S makes the trap S..S",
        Family::Fork => "an S in it threatens a trap on either side",
        Family::Ladder => "each threat forces a reply that prepares the next, until one is double",
    }
}

fn squares(squares: &Range<usize>) -> String {
    format!("squares {} to {}", grouped(squares.start as u64 + 1), grouped(squares.end as u64))
}
