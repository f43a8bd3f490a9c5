//! `gametab sos --position`.

use serde_json::json;

use crate::cli::shared::{Format, GameOptions, Verdict};
use crate::error::Result;
use crate::games::play::{Move, Playable};
use crate::games::sos::{Board, Explanation, Game, Rule, Writing};
use crate::nimber::Outcome;
use crate::run::Run;
use crate::text::show::{counted, wrapped};

/// The text never shows a board this long beside a move.
const TOO_LONG_TO_SHOW: usize = 1000;

pub fn judge(board: &Board, run: &Run, options: &GameOptions) -> Result<()> {
    let length = board.0.len();
    Rule::admit(length as u64, run)?;
    let game = Game::default();
    let (rule, picture) = (&game.0, game.draw(board));
    let (label, grades) = (rule.label(board), rule.grade(board));
    let Explanation { landmark, reason } = Explanation::of(board, rule, &grades);
    let mut verdict = Verdict {
        board: format!("SOS: {}\n\n{picture}", counted(length as u64, "square")),
        outcome: label,
        reason: wrapped(reason.split(' ')),
        ..Verdict::default()
    };
    verdict.fact("finished", label.is_none());
    verdict.fact("reason", reason);
    verdict.fact(
        "pattern",
        landmark.map(|found| {
            let (first, last) = (found.squares.start + 1, found.squares.end);
            json!({"name": found.name, "shape": found.pattern, "first": first, "last": last})
        }),
    );
    let Some(outcome) = label else { return verdict.deliver(options) };

    let [winning, drawing, losing] =
        [Outcome::N, Outcome::D, Outcome::P].map(|o| grades.moves(o).count());
    verdict.fact("move_counts", json!({"winning": winning, "drawing": drawing, "losing": losing}));
    let shows_boards = options.json || options.format != Format::Text || length < TOO_LONG_TO_SHOW;
    let listed = || grades.best(outcome).take(options.most_moves());
    let (count, each) = (listed().count(), if shows_boards { 4 * length + 400 } else { 200 });
    run.reserve(
        count as f64 * each as f64,
        format!("a list of {} (--moves)", counted(count as u64, "move")),
    )?;
    let to = |writing| if shows_boards { board.after(writing).to_string() } else { String::new() };
    verdict.moves = listed()
        .map(|writing: Writing| Move { words: writing.to_string(), to: to(writing) })
        .collect();
    verdict.deliver(options)
}
