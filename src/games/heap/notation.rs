//! Reading rules: codes, sets and names.

use std::str::FromStr;

use super::rules::{Form, NOTHING, ONE_HEAP, Rules};
use crate::error::{Error, Result, bad_input, refuse};
use crate::text::number;
use crate::text::show::{grouped, joined, quoted};

const MOST_DIGITS: usize = 256;
const MOST_AMOUNTS: usize = 100_000;
const LARGEST_AMOUNT: u64 = 10_000_000;

/// The name to type, the rules, and the name to show.
const NAMES: [(&str, &str, &str); 8] = [
    ("kayles", "0.77", "Kayles"),
    ("dawson-chess", "0.137", "Dawson's chess"),
    ("dawson-kayles", "0.07", "Dawson's Kayles"),
    ("officers", "0.6", "Officers"),
    ("treblecross", "0.007", "Treblecross"),
    ("grundy", "grundy", "Grundy's game"),
    ("lasker", "4.[3]", "Lasker's Nim"),
    ("nim", "0.[3]", "Nim"),
];

impl Rules {
    /// The game as a heading: `Kayles (0.77)`, or `Heap game 0.161`.
    pub(crate) fn title(&self) -> String {
        let code = self.to_string();
        match NAMES.iter().find(|named| named.1 == code) {
            Some(&(typed, _, name)) if typed == code => name.to_owned(),
            Some((_, _, name)) => format!("{name} ({code})"),
            None if code.len() > 60 => format!("Heap game {}…", &code[..60]),
            None => format!("Heap game {code}"),
        }
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let lower = typed.trim().to_ascii_lowercase();
        let text = NAMES.iter().find(|named| named.0 == lower).map_or(&*lower, |named| named.1);
        let form = match (text.split_once(':'), text.split_once('.')) {
            _ if text == "grundy" => Ok(Form::Grundy),
            (Some(("sub", "squares")), _) => Ok(Form::Squares),
            (Some(("sub", list)), _) => amounts(list).map(Form::Subtraction),
            (Some(("allbut", list)), _) => amounts(list).map(Form::AllBut),
            (None, Some((first, rest))) => code(first, rest),
            _ => bad_input!(
                "{} is not a code like 0.77, a set like sub:1,3,4 or allbut:2,3, or one of {}",
                quoted(typed),
                joined(NAMES.map(|named| named.0), ", ")
            ),
        };
        form.map(Rules).map_err(|error| error.at(format!("in the rules {}", quoted(typed))))
    }
}

fn amounts(list: &str) -> Result<Vec<u64>> {
    let mut amounts = number::list(list)?;
    amounts.sort_unstable();
    amounts.dedup();
    if amounts[0] == 0 {
        bad_input!("a move cannot take 0");
    }
    if amounts.len() > MOST_AMOUNTS || amounts.last() > Some(&LARGEST_AMOUNT) {
        let (count, largest) = (grouped(MOST_AMOUNTS as u64), grouped(LARGEST_AMOUNT));
        refuse!("a set may hold up to {count} amounts, none above {largest}");
    }
    Ok(amounts)
}

fn code(first: &str, rest: &str) -> Result<Form> {
    let (finite, repeating) = match rest.split_once('[').map(|(a, b)| (a, b.strip_suffix(']'))) {
        None => (rest, ""),
        Some((finite, Some(repeating))) if !repeating.is_empty() => (finite, repeating),
        Some(_) => bad_input!("a repeating tail is digits in brackets at the end, as in 0.1[37]"),
    };
    let mut digits = hexadecimal(if first.is_empty() { "0" } else { first })?;
    if digits.len() > 1 || digits[0] & (NOTHING | ONE_HEAP) != 0 {
        bad_input!("before the point comes 0, 4, 8 or C: a move that takes nothing must split");
    }
    if first.is_empty() && rest.is_empty() {
        bad_input!("there are no digits");
    }
    digits.extend(hexadecimal(finite)?);
    let mut tail = hexadecimal(repeating)?;
    if digits.len() - 1 + tail.len() > MOST_DIGITS {
        refuse!("a code may have up to {MOST_DIGITS} digits after the point");
    }
    if tail.iter().all(|&digit| digit == 0) {
        tail = vec![0];
    }
    // One spelling for each game: the shortest tail, begun as early as it can be.
    let repeats = |&length: &usize| tail.chunks(length).all(|chunk| *chunk == tail[..length]);
    tail.truncate((1..tail.len()).find(repeats).unwrap_or(tail.len()));
    while digits.len() > 1 && digits.last() == tail.last() {
        digits.pop();
        tail.rotate_right(1);
    }
    if tail == [0] {
        tail.clear();
    }
    Ok(Form::Code { digits, tail })
}

fn hexadecimal(text: &str) -> Result<Vec<u8>> {
    let digit = |c: char| match c.to_digit(16) {
        Some(digit) => Ok(digit as u8),
        None => bad_input!("{} is not a digit from 0 to F", quoted(&c.to_string())),
    };
    text.chars().map(digit).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn each_game_has_one_spelling() {
        for (canonical, spellings) in [
            ("0.77", &["Kayles", ".77", "0.770", " 0.77[00] "][..]),
            ("0.[3]", &["nim", "0.33[33]"]),
            ("0.1[37]", &["0.13[73]"]),
            ("0.3F", &["0.3f"]),
            ("4.0", &["4.", "4.000"]),
            ("sub:1,2,3", &["sub:3 1,2,2", "sub:1..3"]),
            ("allbut:1..4,9", &["allbut:9,1,2,3,4"]),
        ] {
            for typed in spellings {
                assert_eq!(typed.parse::<Rules>().unwrap().to_string(), canonical);
            }
        }
    }

    #[test]
    fn malformed_rules_are_refused() {
        for typed in ["", ".", "77", "1.7", "00.7", "0.7g", "0.7.7", "0.[", "0.[]", "sub:", "sub:0"]
        {
            assert!(typed.parse::<Rules>().is_err(), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn what_is_read_is_read_back(typed in r"(sub:|allbut:|[04]?\.)?[0-9cé,.\[\]]{0,6}") {
            if let Ok(rules) = typed.parse::<Rules>() {
                prop_assert_eq!(rules.to_string().parse::<Rules>().unwrap(), rules);
            }
        }
    }
}
