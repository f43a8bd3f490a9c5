//! The row of coins: a move takes the stack at either end, and whoever takes more coins wins.
//!
//! The mover's lead is L(i..j) = max(a[i] − L(i+1..j), a[j] − L(i..j−1)). Tomasz Idziaszek's
//! method finds it in linear time. If a stack y is at least its neighbours x and z, whoever takes
//! one of those is answered by y and then takes the other, so the three act as one stack of
//! x − y + z. A row with no such peak falls and then rises, and there the larger end is best.

use std::cmp::Ordering;
use std::ops::Range;

use super::Seats;
use crate::engine::play::{Advice, Playable};
use crate::engine::{Move, Verdict};
use crate::error::{Result, bad_input, refuse};
use crate::nimber::Outcome;
use crate::text::show::{joined, wrapped};

/// A longer row is drawn by its two ends.
const LONGEST_SHOWN: usize = 200;

pub struct CoinRow {
    stacks: Vec<u64>,
    seats: Seats,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    /// The stacks that are still on the table.
    remaining: Range<usize>,
    /// The coins of the player to move, and of the other.
    scores: [u64; 2],
}

impl CoinRow {
    pub fn new(stacks: Vec<u64>, seats: Seats) -> Result<Self> {
        if stacks.iter().try_fold(0_u64, |total, &stack| total.checked_add(stack)).is_none() {
            refuse!("a row may hold up to 2^64-1 coins in all");
        }
        Ok(CoinRow { stacks, seats })
    }

    pub fn start(&self) -> Position {
        Position { remaining: 0..self.stacks.len(), scores: [0, 0] }
    }

    pub fn stacks(&self, position: &Position) -> &[u64] {
        &self.stacks[position.remaining.clone()]
    }

    /// The final scores with best play: the mover's, and the other's.
    pub fn best_scores(&self, position: &Position) -> [u64; 2] {
        let total: u64 = self.stacks(position).iter().sum();
        let share = ((i128::from(total) + lead(self.stacks(position))) / 2) as u64;
        [position.scores[0] + share, position.scores[1] + (total - share)]
    }

    /// The coins in the odd-placed stacks and in the even-placed ones, if the first player can
    /// choose between them.
    pub fn odd_and_even(&self) -> Option<[u64; 2]> {
        let alternate = |first| self.stacks.iter().skip(first).step_by(2).sum();
        self.stacks.len().is_multiple_of(2).then(|| [0, 1].map(alternate))
    }

    /// Each move with the mover's and the other's final scores, the best first.
    pub fn moves(&self, position: &Position) -> Vec<(Move<Position>, [u64; 2])> {
        let scored = |left| {
            let choice = self.take(position, left);
            let [other, mover] = self.best_scores(&choice.to);
            (choice, [mover, other])
        };
        let ends = [true, false].into_iter().take(position.remaining.len());
        let mut moves: Vec<_> = ends.map(scored).collect();
        moves.sort_by_key(|(_, [_, other])| *other);
        moves
    }

    /// The outcome at the start, with the moves that win or else those that draw.
    pub fn verdict(&self) -> Verdict {
        let best = outcome(self.best_scores(&self.start()));
        let written = |(Move { words, to }, [own, other]): (Move<Position>, [u64; 2])| {
            // A single empty stack stands for the empty row.
            let rest = Some(self.stacks(&to)).filter(|rest| !rest.is_empty()).unwrap_or(&[0]);
            Move { words: format!("{words}, for {own} to {other}"), to: joined(rest, ",") }
        };
        let moves = self.moves(&self.start()).into_iter();
        let good = moves.filter(|&(_, scores)| best != Outcome::P && outcome(scores) == best);
        Verdict { outcome: Some(best), grundy: None, moves: good.map(written).collect() }
    }

    fn take(&self, position: &Position, left: bool) -> Move<Position> {
        let Range { start, end } = position.remaining;
        let (side, coins, remaining) = match left {
            true => ("left", self.stacks[start], start + 1..end),
            false => ("right", self.stacks[end - 1], start..end - 1),
        };
        let scores = [position.scores[1], position.scores[0] + coins];
        Move { words: format!("take {coins} from the {side}"), to: Position { remaining, scores } }
    }
}

fn outcome([mover, other]: [u64; 2]) -> Outcome {
    match mover.cmp(&other) {
        Ordering::Greater => Outcome::N,
        Ordering::Equal => Outcome::D,
        Ordering::Less => Outcome::P,
    }
}

fn lead(stacks: &[u64]) -> i128 {
    let mut valley: Vec<i128> = Vec::new();
    for &stack in stacks {
        let mut z = i128::from(stack);
        while let [.., x, y] = valley[..]
            && y >= x.max(z)
        {
            valley.truncate(valley.len() - 2);
            z += x - y;
        }
        valley.push(z);
    }
    let (mut rest, mut lead, mut sign) = (&valley[..], 0, 1);
    while let (Some(first), Some(last)) = (rest.first(), rest.last()) {
        rest = if first >= last { &rest[1..] } else { &rest[..rest.len() - 1] };
        lead += sign * first.max(last);
        sign = -sign;
    }
    lead
}

/// The stacks, or those at the two ends of a long row.
pub fn picture(stacks: &[u64]) -> String {
    if stacks.len() <= LONGEST_SHOWN {
        return wrapped(stacks);
    }
    let (first, last) = (&stacks[..10], &stacks[stacks.len() - 10..]);
    let words = |end: &[u64]| end.iter().map(u64::to_string).collect();
    wrapped([words(first), vec!["…".to_owned()], words(last)].concat())
}

impl Playable for CoinRow {
    type Position = Position;

    fn instructions(&self, _: &Position) -> String {
        "Type left or right (l or r) to take the stack at that end. Most coins wins.".to_owned()
    }

    fn draw(&self, position: &Position) -> String {
        let mover = (self.stacks.len() - position.remaining.len()) % 2;
        let [first, second] =
            [0, 1].map(|seat| format!("{}: {}", self.seats[seat], position.scores[seat ^ mover]));
        let row = Some(self.stacks(position)).filter(|stacks| !stacks.is_empty());
        format!("{}  {first}   {second}\n", row.map(picture).unwrap_or_default())
    }

    fn ending(&self, position: &Position) -> Option<Outcome> {
        position.remaining.is_empty().then(|| outcome(position.scores))
    }

    fn read_move(&self, position: &Position, typed: &str) -> Result<Move<Position>> {
        let typed = typed.to_lowercase();
        let ends = [(true, ["l", "left"]), (false, ["r", "right"])];
        for (left, names) in ends {
            let choice = self.take(position, left);
            if names.contains(&typed.as_str()) || typed == choice.words {
                return Ok(choice);
            }
        }
        bad_input!("type left or right")
    }

    fn advise(&mut self, position: &Position) -> Result<Advice<Position>> {
        let (choice, scores) = self.moves(position).swap_remove(0);
        Ok(Advice { choice, outcome: Some(outcome(scores)) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// The recurrence, over every stretch of the row.
    fn plain_lead(stacks: &[u64]) -> i128 {
        let mut leads = vec![0; stacks.len() + 1];
        for length in 1..=stacks.len() {
            for (start, stretch) in stacks.windows(length).enumerate() {
                let (first, last) = (i128::from(stretch[0]), i128::from(stretch[length - 1]));
                leads[start] = (first - leads[start + 1]).max(last - leads[start]);
            }
        }
        leads[0]
    }

    #[test]
    fn every_short_row_has_the_lead_of_the_recurrence() {
        for length in 0..=8 {
            for code in 0..4_u64.pow(length) {
                let stacks: Vec<u64> = (0..length).map(|k| code >> (2 * k) & 3).collect();
                assert_eq!(lead(&stacks), plain_lead(&stacks), "{stacks:?}");
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn long_rows_have_it_too(
            stacks in prop::collection::vec(prop_oneof![0..9_u64, 0..999_u64, 0..1_u64 << 57], 1..80),
        ) {
            prop_assert_eq!(lead(&stacks), plain_lead(&stacks));
            let game = CoinRow::new(stacks, ["", ""]).unwrap();
            prop_assert_eq!(game.moves(&game.start())[0].1, game.best_scores(&game.start()));
        }
    }
}
