//! What Nim and the staircase share: piles in binary, piles as tallies, and typed moves.

use crate::error::{Result, bad_input};
use crate::text::number;
use crate::text::show::aligned;

/// Further piles are left out of a picture.
const MOST_SHOWN: usize = 40;
const LONGEST_TALLY: u64 = 50;

/// Numbered piles in binary, with their nim-sum below. `noun` is what the game calls a pile.
pub fn binary_columns(noun: &str, piles: impl Iterator<Item = (usize, u64)> + Clone) -> String {
    let width = piles.clone().map(|(_, size)| size.max(1).ilog2() + 1).max().unwrap_or(1) as usize;
    let line = |label: String, size: u64| vec![label, size.to_string(), format!("{size:0width$b}")];
    let mut lines = vec![vec![noun.to_owned(), "size".to_owned(), "binary".to_owned()]];
    let shown = piles.clone().take(MOST_SHOWN);
    lines.extend(shown.map(|(index, size)| line((index + 1).to_string(), size)));
    lines.extend(piles.clone().nth(MOST_SHOWN).map(|_| vec!["…".to_owned()]));
    lines.push(line("nim-sum".to_owned(), piles.fold(0, |sum, (_, size)| sum ^ size)));
    aligned(&lines)
}

/// A line for each pile, with a mark for each of its counters if they fit.
pub fn tallies(noun: &str, piles: &[u64]) -> String {
    let digits = |number: u64| number.to_string().len();
    let (places, sizes) = (digits(piles.len() as u64), digits(*piles.iter().max().unwrap_or(&0)));
    let line = |(&size, place): (&u64, u64)| {
        let tally = "o".repeat(size.min(LONGEST_TALLY) as usize);
        let more = if size > LONGEST_TALLY { "…" } else { "" };
        format!("  {noun} {place:places$}: {size:sizes$}  {tally}{more}").trim_end().to_owned()
            + "\n"
    };
    piles.iter().zip(1..).map(line).collect()
}

/// Reads `2 3` or `3 from pile 2` as the index of a pile and an amount that it has. Where only one
/// pile is left, the amount will do.
pub fn read_move(noun: &str, piles: &[u64], typed: &str) -> Result<(usize, u64)> {
    let lower = typed.to_lowercase();
    let words = number::items(&lower).filter(|word| !["take", "move", noun].contains(word));
    let mut filled = (1..).zip(piles).filter(|pile| *pile.1 > 0).map(|pile| pile.0);
    let only = filled.next().filter(|_| filled.next().is_none());
    let (place, amount) = match (&words.collect::<Vec<_>>()[..], only) {
        ([amount, "from", place] | [place, amount], _) => {
            (number::whole(place)?, number::whole(amount)?)
        }
        ([amount], Some(place)) => (place, number::whole(amount)?),
        _ => bad_input!("type the number of a {noun} and then an amount"),
    };
    match place.checked_sub(1).and_then(|index| piles.get(usize::try_from(index).ok()?)) {
        None => bad_input!("choose a {noun} from 1 to {}", piles.len()),
        Some(0) => bad_input!("{noun} {place} is empty"),
        Some(&size) if (1..=size).contains(&amount) => Ok((place as usize - 1, amount)),
        Some(size) => bad_input!("the amount for {noun} {place} goes from 1 to {size}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_move_may_be_typed_as_a_hint_words_it() {
        for typed in ["2 3", "2,3", "Take 3 from pile 2", "3 from 2", "pile 2 take 3"] {
            assert_eq!(read_move("pile", &[1, 5], typed).unwrap(), (1, 3), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn no_illegal_move_is_read(typed in "(take |from |pile |[0-4] |[-,é^e9]){0,5}") {
            let piles = [2, 0, 3];
            if let Ok((index, amount)) = read_move("pile", &piles, &typed) {
                prop_assert!((1..=piles[index]).contains(&amount));
            }
        }
    }
}
