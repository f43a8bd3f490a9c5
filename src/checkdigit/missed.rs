//! The slips that a scheme misses, found by trying each at every place.
//!
//! Every check is a sum with one term for each digit. So whether a slip changes it depends only
//! on the digits that slip and their place, and the rest of the code may as well be zeros.

use super::{Grid, Scheme};

/// The length at which codes of no fixed length are tried. Their weights repeat every 2 places.
const USUAL_LENGTH: usize = 16;
const GRID_SIDE: usize = 4;

/// Ordered pairs of unequal digits.
pub struct Missed {
    /// How many there are.
    pub pairs: usize,
    /// Those of which the second, at some place, passes for the first.
    pub wrong_digits: Vec<[u8; 2]>,
    /// Those which, as neighbours at some place, pass when swapped.
    pub swaps: Vec<[u8; 2]>,
}

impl Missed {
    pub fn by(scheme: Scheme) -> Self {
        let length = scheme.length().unwrap_or(USUAL_LENGTH);
        Missed::count(scheme.base(), length, |code| scheme.remainder(&code))
    }

    pub fn by_grid() -> Self {
        Missed::count(2, GRID_SIDE * GRID_SIDE, |bits| Grid { bits, width: GRID_SIDE }.odd_lines())
    }

    fn count<Check: PartialEq>(base: u8, length: usize, check: impl Fn(Vec<u8>) -> Check) -> Self {
        let passes = |right: &[u8], slip: &[u8]| {
            (0..=length - right.len()).any(|place| {
                let zeros = (vec![0; place], vec![0; length - place - right.len()]);
                let code = |digits: &[u8]| [&zeros.0, digits, &zeros.1].concat();
                check(code(right)) == check(code(slip))
            })
        };
        let pairs = (0..base).flat_map(|a| (0..base).map(move |b| [a, b])).filter(|[a, b]| a != b);
        Missed {
            pairs: pairs.clone().count(),
            wrong_digits: pairs.clone().filter(|&[a, b]| passes(&[a], &[b])).collect(),
            swaps: pairs.filter(|&[a, b]| passes(&[a, b], &[b, a])).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn swapping_in_valid_codes_misses_the_same_pairs() {
        for scheme in [Scheme::Sum, Scheme::Upc, Scheme::Luhn, Scheme::Isbn10, Scheme::Isbn13] {
            let mut missed = BTreeSet::new();
            for number in 0..1000_u16 {
                let mut digits = vec![7; scheme.length().unwrap_or(6) - 4];
                digits.extend([100, 10, 1].map(|unit| (number / unit % 10) as u8));
                let code = scheme.completed(&digits);
                for place in (1..code.len()).filter(|&k| code[k - 1] != code[k]) {
                    let mut slip = code.clone();
                    slip.swap(place - 1, place);
                    let pair = [code[place - 1], code[place]];
                    missed.extend((scheme.remainder(&slip) == 0).then_some(pair));
                }
            }
            assert_eq!(Missed::by(scheme).swaps, Vec::from_iter(missed), "{scheme:?}");
        }
    }
}
