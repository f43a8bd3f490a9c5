//! What `--position` prints.

use std::fmt::Display;

use serde_json::{Map, Value, json};

use super::{Format, GameOptions, print, print_json, with_stdout};
use crate::error::{Result, bad_input};
use crate::games::play::Move;
use crate::nimber::Outcome;
use crate::table::export::{csv_line, inert};
use crate::text::show::printable;

/// A position in the list of moves is left out of the text if it is longer than this.
const LONGEST_SHOWN: usize = 60;

/// A move as a [`Verdict`] lists it, for a position that displays as `--position` takes it.
pub fn written(Move { words, to }: Move<impl Display>) -> Move<String> {
    Move { words, to: to.to_string() }
}

#[derive(Default)]
pub struct Verdict {
    /// Whole lines that show the position.
    pub board: String,
    /// `None` if it is not settled, or the game is over.
    pub outcome: Option<Outcome>,
    pub grundy: Option<u64>,
    /// Whole lines that say why.
    pub reason: String,
    /// The winning moves, or in a draw the drawing ones, with `to` as `--position` takes it.
    /// One more than `--moves` is enough: it shows that the list is cut.
    pub moves: Vec<Move<String>>,
    /// The game's own JSON keys.
    pub facts: Map<String, Value>,
}

impl Verdict {
    /// The verdict on an impartial position in normal play.
    pub fn of_grundy(board: String, grundy: u64, moves: Vec<Move<String>>) -> Self {
        let outcome = Some(Outcome::of_grundy(grundy));
        Verdict { board, outcome, grundy: Some(grundy), moves, ..Verdict::default() }
    }

    pub fn fact(&mut self, key: &str, value: impl Into<Value>) {
        self.facts.insert(key.to_owned(), value.into());
    }

    pub fn deliver(mut self, options: &GameOptions) -> Result<()> {
        let more = self.moves.len() > options.moves;
        self.moves.truncate(options.moves);
        match options.format {
            _ if options.json => print_json(&self.json(more)),
            Format::Text => print(&self.text(more)),
            Format::Csv => with_stdout(|out| {
                csv_line(["move", "to"], out)?;
                self.moves.iter().try_for_each(|m| csv_line([inert(&m.words), inert(&m.to)], out))
            }),
            Format::Bfile => bad_input!("a position has no b-file; use --format csv or --json"),
        }
    }

    fn json(self, more: bool) -> Value {
        let moves: Vec<_> =
            self.moves.iter().map(|m| json!({"move": m.words, "to": m.to})).collect();
        let mut report =
            json!({"outcome": self.outcome, "grundy": self.grundy, "winning_moves": []});
        let drawn = self.outcome == Some(Outcome::D);
        report[if drawn { "drawing_moves" } else { "winning_moves" }] = moves.into();
        report["more_moves"] = more.into();
        self.facts.into_iter().for_each(|(key, value)| report[key] = value);
        report
    }

    fn text(&self, more: bool) -> String {
        let mut text =
            if self.board.is_empty() { String::new() } else { format!("{}\n", self.board) };
        if let Some(outcome) = self.outcome {
            text += &format!("Outcome: {outcome:?}, {}\n", outcome.in_words());
        }
        if let Some(grundy) = self.grundy {
            text += &format!("Grundy value: {grundy}\n");
        }
        text += &self.reason;
        if !self.moves.is_empty() {
            let drawn = self.outcome == Some(Outcome::D);
            text += if drawn { "\nDrawing moves:\n" } else { "\nWinning moves:\n" };
        }
        for Move { words, to } in &self.moves {
            let shown = to.len() <= LONGEST_SHOWN && !to.is_empty();
            let to = if shown { format!("  →  {to}") } else { String::new() };
            text += &format!("  {}\n", printable(&format!("{words}{to}")));
        }
        if more && !self.moves.is_empty() {
            text += "  … and more; --moves sets how many are listed\n";
        }
        text
    }
}
