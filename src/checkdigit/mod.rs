//! Parity bits and check digits: codes whose weighted digits sum to a multiple of some number.

mod grid;
mod missed;

pub use grid::Grid;
pub use missed::Missed;

use crate::error::{Result, bad_input};
use crate::text::show::quoted;

/// The digit that ISBN-10 writes as X.
const TEN: u8 = 10;
const BOOK_PREFIX: [u8; 3] = [9, 7, 8];

/// A way to choose the last digit of a code from the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scheme {
    Parity { odd: bool },
    Sum,
    Upc,
    Luhn,
    Isbn10,
    Isbn13,
    Ean13,
}

impl Scheme {
    /// The digits of a typed code, which has its check digit if it `is_whole`.
    pub fn read(self, typed: &str, is_whole: bool) -> Result<Vec<u8>> {
        let marks: Vec<char> = marks(typed).collect();
        let digit = |(&mark, place): (&char, usize)| match mark {
            'X' | 'x' if self == Scheme::Isbn10 && place == 10 => Ok(TEN),
            _ => digit(mark, self.base()).map_err(|error| error.at(format!("digit {place}"))),
        };
        let digits = marks.iter().zip(1..).map(digit).collect::<Result<Vec<u8>>>()?;
        let (found, missing) = (digits.len(), usize::from(!is_whole));
        match self.length().map(|length| length - missing) {
            Some(length) if found == length => Ok(digits),
            Some(length) if is_whole => {
                bad_input!("the code needs {length} digits, but has {found}")
            }
            Some(length) => {
                bad_input!("the code needs {length} digits before its check digit, but has {found}")
            }
            None if found + missing < 2 => {
                bad_input!("the code has no digit before its check digit")
            }
            None => Ok(digits),
        }
    }

    /// Why no code of this scheme starts with `digits`, if none does.
    pub fn objection(self, digits: &[u8]) -> Option<&'static str> {
        let is_no_book = self == Scheme::Isbn13 && !matches!(digits, [9, 7, 8 | 9, ..]);
        is_no_book.then_some("not an ISBN: it begins with neither 978 nor 979")
    }

    /// `digits`, followed by their check digit.
    pub fn completed(self, digits: &[u8]) -> Vec<u8> {
        let mut code = [digits, &[0]].concat();
        while self.remainder(&code) != 0 {
            code[digits.len()] += 1;
        }
        code
    }

    /// The number of digits in a whole code, if that is fixed.
    fn length(self) -> Option<usize> {
        match self {
            Scheme::Upc => Some(12),
            Scheme::Isbn10 => Some(10),
            Scheme::Isbn13 | Scheme::Ean13 => Some(13),
            _ => None,
        }
    }

    fn base(self) -> u8 {
        if matches!(self, Scheme::Parity { .. }) { 2 } else { 10 }
    }

    /// 0 just if the code is valid.
    fn remainder(self, code: &[u8]) -> u64 {
        // Places count from the check digit, which is at 0.
        let term = |(&digit, place): (&u8, u64)| match (self, u64::from(digit), place % 2) {
            (Scheme::Isbn10, digit, _) => (10 - place) * digit,
            (Scheme::Upc | Scheme::Isbn13 | Scheme::Ean13, digit, 1) => 3 * digit,
            (Scheme::Luhn, digit, 1) => 2 * digit / 10 + 2 * digit % 10,
            (_, digit, _) => digit,
        };
        let sum: u64 = code.iter().rev().zip(0..).map(term).sum();
        match self {
            Scheme::Parity { odd } => (sum + u64::from(odd)) % 2,
            Scheme::Isbn10 => sum % 11,
            _ => sum % 10,
        }
    }
}

/// The ISBN-13 of a book from its ISBN-10, or the other way round.
pub fn other_isbn(isbn: &[u8]) -> Result<Vec<u8>> {
    match isbn[..isbn.len() - 1].strip_prefix(&BOOK_PREFIX) {
        _ if isbn.len() == 10 => Ok(Scheme::Isbn13.completed(&[&BOOK_PREFIX, &isbn[..9]].concat())),
        Some(book) => Ok(Scheme::Isbn10.completed(book)),
        None => bad_input!("only an ISBN-13 that starts with 978 has an ISBN-10"),
    }
}

pub fn spelled(digits: &[u8]) -> String {
    digits.iter().map(|&digit| char::from_digit(digit.into(), 10).unwrap_or('X')).collect()
}

/// What is typed, without its spaces, its hyphens, and the marks that pasting brings along.
fn marks(typed: &str) -> impl Iterator<Item = char> {
    let is_filler = |c: char| {
        c.is_whitespace()
            || matches!(c, '-' | '−' | '\u{ad}' | '\u{200b}'..='\u{2015}' | '\u{feff}')
    };
    typed.chars().filter(move |&c| !is_filler(c))
}

fn digit(mark: char, base: u8) -> Result<u8> {
    match mark.to_digit(base.into()) {
        Some(digit) => Ok(digit as u8),
        None if base == 2 => bad_input!("{} is neither 0 nor 1", quoted(&mark.to_string())),
        None => bad_input!("{} is not a digit", quoted(&mark.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_text_is_refused_or_completed(typed in "[0-9]{0,9}[01xX é/-]{0,6}") {
            use Scheme::*;
            for scheme in [Parity { odd: true }, Sum, Upc, Luhn, Isbn10, Isbn13] {
                if let Ok(digits) = scheme.read(&typed, false) {
                    let code = scheme.completed(&digits);
                    prop_assert_eq!(scheme.read(&spelled(&code), true).unwrap(), code);
                }
            }
        }

        #[test]
        fn an_isbn_converts_there_and_back(book in prop::array::uniform9(0..10_u8)) {
            let short = Scheme::Isbn10.completed(&book);
            let weighted: u32 = book.iter().zip(1..).map(|(&digit, k)| k * u32::from(digit)).sum();
            prop_assert_eq!(u32::from(short[9]), weighted % 11);
            prop_assert_eq!(other_isbn(&other_isbn(&short).unwrap()).unwrap(), short);
        }
    }
}
