//! The patterns from which the player who alone can win forces a trap.
//!
//! They are looked for on the board with `OO` added at both ends: like the edge, `OO` takes no
//! part in any SOS on its far side.

use std::fmt;
use std::ops::Range;

use super::automaton::Automaton;
use super::board::{Board, Symbol};

const EDGE: [Symbol; 2] = [Symbol::O; 2];

/// Each stands for its mirror image too. `[k]` is k empty squares.
const FIXED: [(Family, &[&str]); 3] = [
    (Family::Trap, &["S[2]S"]),
    (Family::TrapNextMove, &["S[3]S", "S[3]OO", "S[4]O", "S[5]"]),
    (Family::Fork, &["OO[7]OO", "OO[8]", "[9]"]),
];
/// A ladder is an end, a rung, any number of steps, and the mirror image of an end.
const LADDER_ENDS: [&str; 3] = ["S[3]", "OO[7]", "[8]"];
const LADDER_RUNG: &str = "O.O";
const LADDER_STEP: &str = "[7]O.O";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Trap,
    TrapNextMove,
    Fork,
    Ladder,
}

impl Family {
    pub fn name(self) -> &'static str {
        match self {
            Family::Trap => "trap",
            Family::TrapNextMove => "trap next move",
            Family::Fork => "fork",
            Family::Ladder => "ladder",
        }
    }
}

/// `head`, then `repeat` any number of times, then `tail`. A fixed pattern is all head.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub family: Family,
    head: Vec<Symbol>,
    pub repeat: Vec<Symbol>,
    tail: Vec<Symbol>,
}

/// A pattern on a board.
#[derive(Clone, Debug)]
pub struct Occurrence {
    pub pattern: Pattern,
    pub squares: Range<usize>,
    /// Whether an end of the board stands in for some of the pattern's O's.
    pub uses_edge: bool,
}

/// Every pattern, with mirror images listed apart, the most direct first.
pub fn all() -> Vec<Pattern> {
    let mirrored = |text| symbols(text).into_iter().rev().collect::<Vec<_>>();
    let mut patterns = Vec::new();
    for (family, texts) in FIXED {
        let heads = texts.iter().flat_map(|text| [symbols(text), mirrored(text)]);
        patterns.extend(heads.map(|head| Pattern { family, head, repeat: vec![], tail: vec![] }));
    }
    patterns.dedup();
    for left in LADDER_ENDS {
        patterns.extend(LADDER_ENDS.map(|right| Pattern {
            family: Family::Ladder,
            head: [symbols(left), symbols(LADDER_RUNG)].concat(),
            repeat: symbols(LADDER_STEP),
            tail: mirrored(right),
        }));
    }
    patterns
}

fn symbols(text: &str) -> Vec<Symbol> {
    let expand = |c: char| match c.to_digit(10) {
        Some(count) => vec![Symbol::Empty; count as usize],
        None => Symbol::read(c).into_iter().collect(),
    };
    text.chars().flat_map(expand).collect()
}

/// The leftmost place of the first of `patterns` that occurs on a board.
pub fn find(patterns: &[Pattern], board: &Board) -> Option<Occurrence> {
    let padded = [&EDGE[..], &board.0, &EDGE].concat();
    patterns.iter().find_map(|pattern| {
        let place =
            |start| pattern.length_at(&padded[start..]).map(|length| (start, start + length));
        let (start, end) = (0..padded.len()).find_map(place)?;
        let on_board = |place: usize| place.saturating_sub(EDGE.len()).min(board.0.len());
        let squares = on_board(start)..on_board(end);
        Some(Occurrence {
            pattern: pattern.clone(),
            uses_edge: squares.len() < end - start,
            squares,
        })
    })
}

/// Accepts the boards on which one of `patterns` occurs.
pub fn automaton(patterns: &[Pattern]) -> Automaton<bool> {
    let spelled: Vec<_> =
        patterns.iter().map(|p| [&p.head[..], &p.repeat, &p.tail].concat()).collect();
    // The partial matches, as a pattern and a place in its spelling, until one is complete.
    type Matches = Option<Vec<(usize, usize)>>;
    let step = |matches: &Matches, symbol| -> Matches {
        let fresh = (0..patterns.len()).map(|pattern| (pattern, 0));
        let mut longer = Vec::new();
        for (k, place) in matches.as_ref()?.iter().copied().chain(fresh) {
            let (head, repeat) = (patterns[k].head.len(), patterns[k].repeat.len());
            match place + 1 {
                _ if spelled[k][place] != symbol => {}
                next if next == spelled[k].len() => return None,
                next if next == head || next == head + repeat => {
                    longer.extend([(k, head), (k, head + repeat)]);
                }
                next => longer.push((k, next)),
            }
        }
        longer.sort_unstable();
        longer.dedup();
        Some(longer)
    };
    let past_edge = |matches: &Matches| EDGE.iter().fold(matches.clone(), |m, &o| step(&m, o));
    Automaton::explore(past_edge(&Some(Vec::new())), step, |m| past_edge(m).is_none()).minimal()
}

impl Pattern {
    /// The length of the shortest board that can hold it.
    pub fn shortest(&self) -> usize {
        let squares = [&self.head[..], &self.tail].concat();
        let is_inside = |symbol: &Symbol| *symbol != Symbol::O;
        let (first, last) =
            (squares.iter().position(is_inside), squares.iter().rposition(is_inside));
        first.zip(last).map_or(0, |(first, last)| last + 1 - first)
    }

    /// The length of the shortest match at the start of `squares`.
    #[inline]
    fn length_at(&self, squares: &[Symbol]) -> Option<usize> {
        let mut rest = after_prefix(squares, &self.head)?;
        loop {
            if let Some(rest) = after_prefix(rest, &self.tail) {
                return Some(squares.len() - rest.len());
            }
            rest = after_prefix(rest, &self.repeat).filter(|_| !self.repeat.is_empty())?;
        }
    }
}

/// Like `strip_prefix`, but quicker where the first squares already differ.
#[inline]
fn after_prefix<'a>(squares: &'a [Symbol], prefix: &[Symbol]) -> Option<&'a [Symbol]> {
    let (start, rest) = squares.split_at_checked(prefix.len())?;
    start.iter().zip(prefix).all(|(a, b)| a == b).then_some(rest)
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |symbols: &[Symbol]| -> String {
            let run = |run: &[Symbol]| match run {
                [Symbol::Empty, _, ..] => format!("[{}]", run.len()),
                _ => super::board::spelled(run),
            };
            symbols.chunk_by(|a, b| a == b).map(run).collect()
        };
        let repeat = if self.repeat.is_empty() {
            String::new()
        } else {
            format!("({})*", short(&self.repeat))
        };
        write!(f, "{}{repeat}{}", short(&self.head), short(&self.tail))
    }
}
