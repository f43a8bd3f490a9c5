//! `gametab sos N…` and `--max`: empty boards, by their length.

use serde_json::{Value, json};

use crate::cli::shared::{Format, GameOptions, TableReport};
use crate::error::{Result, bad_input};
use crate::games::sos::{
    Board, EmptyBoard, Grades, LONGEST_GRADED, Law, Rule, Symbol, from_the_start, tables,
};
use crate::nimber::Outcome;
use crate::store::Store;
use crate::text::number;
use crate::text::show::{counted, joined, quoted, wrapped};

/// Up to this many lengths are each given their reason and their openings.
pub const MOST_EXPLAINED: usize = 40;
/// A longer list of lengths is not spelled out in the CSV's name.
const LONGEST_NAME: usize = 60;

pub fn tabulate(max: u64, store: &Store, options: &GameOptions) -> Result<()> {
    let rule = Rule::default();
    let table = tables::lengths(&rule, max, store)?;
    let title = format!("SOS: the empty boards of up to {}", counted(max, "square"));
    let mut report = TableReport::new(&table, max, format!("sos-{max}"), title);
    report.summary = format!("Proved for every length n:\n{}", Law::of(&rule));
    report.deliver(store, options)
}

/// The lengths in a list, in ascending order.
pub fn read(typed: &str) -> Result<Vec<u64>> {
    if Board::parse(typed).is_ok() {
        bad_input!("{} is a board, not a length; give it with --position", quoted(typed));
    }
    let mut lengths = number::list(typed)?;
    lengths.sort_unstable();
    lengths.dedup();
    Ok(lengths)
}

pub fn explain(typed: &str, store: &Store, options: &GameOptions) -> Result<()> {
    let lengths = read(typed)?;
    let graded = &lengths[..lengths.partition_point(|&length| length <= LONGEST_GRADED)];
    graded.iter().try_for_each(|&length| Board::check_length(length))?;
    let longest = graded.last().copied().unwrap_or(1);
    let explains =
        lengths.len() <= MOST_EXPLAINED && (options.json || options.format == Format::Text);
    if explains {
        Rule::admit(longest, &store.run)?;
    }
    let rule = Rule::default();
    let table = tables::lengths(&rule, longest, store)?;
    let picked = tables::pick_lengths(&table, &lengths)?;
    let title = "SOS: empty boards".to_owned();
    let mut report = TableReport::derived(&picked, &table, csv_name(&lengths), title);
    if explains {
        let explain = |&length| {
            EmptyBoard::of(length, &rule, &store.run)
                .map(|board| paragraph(length, board, options.moves))
        };
        let (texts, boards): (Vec<_>, Vec<_>) =
            lengths.iter().map(explain).collect::<Result<_>>()?;
        report.body = Some(texts.join("\n"));
        report.fact("boards", boards);
    }
    report.deliver(store, options)
}

fn csv_name(lengths: &[u64]) -> String {
    let all = joined(lengths, "-");
    if all.len() <= LONGEST_NAME {
        return format!("sos-lengths-{all}");
    }
    let (shortest, longest) = (lengths[0], lengths[lengths.len() - 1]);
    format!("sos-lengths-{shortest}-to-{longest}-{:08x}", crc32fast::hash(all.as_bytes()))
}

/// The text on one empty board, and its JSON.
fn paragraph(length: u64, board: EmptyBoard, most_moves: usize) -> (String, Value) {
    let EmptyBoard { outcome, reason, grades } = board;
    let heading = format!("{}: {}", counted(length, "square"), from_the_start(outcome));
    let mut text = format!("{heading}\n{}", wrapped(reason.split(' ')));
    let mut facts = json!({"n": length, "outcome": outcome, "reason": reason});
    if let Some(grades) = &grades {
        if outcome != Outcome::P {
            let kind = if outcome == Outcome::N { "Winning" } else { "Drawing" };
            let line = format!("{kind} openings: {}.", openings(grades, outcome));
            text += &wrapped(line.split(' '));
        }
        facts["openings"] = grades.best(outcome).take(most_moves).map(|m| m.to_string()).collect();
        facts["opening_count"] = grades.best(outcome).count().into();
    }
    (text, facts)
}

/// The best moves by letter, with runs of squares shortened: `S in square 4; O in squares 2 to 6`.
fn openings(grades: &Grades, outcome: Outcome) -> String {
    let of_letter = |letter: Symbol| {
        let mut runs: Vec<(u64, u64)> = Vec::new();
        for writing in grades.best(outcome).filter(|writing| writing.letter == letter) {
            let square = writing.square as u64 + 1;
            match runs.last_mut() {
                Some((_, last)) if *last + 1 == square => *last = square,
                _ => runs.push((square, square)),
            }
        }
        let run = |&(first, last): &(u64, u64)| match last - first {
            0 => first.to_string(),
            1 => format!("{first}, {last}"),
            _ => format!("{first} to {last}"),
        };
        let noun = if runs.first()?.0 == runs.last()?.1 { "square" } else { "squares" };
        Some(format!("{} in {noun} {}", letter.char(), joined(runs.iter().map(run), ", ")))
    };
    joined(Symbol::LETTERS.into_iter().filter_map(of_letter), "; ")
}
