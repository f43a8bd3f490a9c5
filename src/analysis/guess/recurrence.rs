//! Linear recurrences with whole coefficients.
//!
//! The Berlekamp–Massey algorithm (Massey, 1969) finds the shortest recurrence of w terms in w²
//! steps. It runs modulo a prime, on the last of the fitted terms, which have left any irregular start
//! behind. What it gives is then tested exactly on all terms.

use super::law::Law;
use super::terms::{fitted, rule_out_chance};
use crate::error::Result;
use crate::run::Run;

const PRIME: i128 = (1 << 61) - 1;
const LONGEST: usize = 100;

pub fn find(terms: &[i128], run: &Run) -> Result<Option<Law>> {
    let end = fitted(terms);
    let coefficients = shortest(&terms[end.saturating_sub(2 * LONGEST)..end]);
    let used: Vec<_> = (1..).zip(coefficients.iter().copied()).filter(|pair| pair.1 != 0).collect();
    let holds = |place: usize| {
        let add = |sum: i128, &(back, c): &(usize, i128)| {
            sum.checked_add(terms[place.checked_sub(back)?].checked_mul(c)?)
        };
        used.iter().try_fold(0, add) == Some(terms[place])
    };
    let mut given = terms.len();
    while given > 0 && holds(given - 1) {
        run.check()?;
        given -= 1;
    }
    let is_borne_out =
        !used.is_empty() && given <= terms.len() / 2 && rule_out_chance(terms, end, 1.0);
    Ok(is_borne_out.then_some(Law::Recurrence { from: given + 1, coefficients }))
}

/// The coefficients, as the residues nearest to 0, with no zeros at the end.
fn shortest(terms: &[i128]) -> Vec<i128> {
    let terms: Vec<i128> = terms.iter().map(|term| term % PRIME).collect();
    // Each polynomial starts with 1, and its products with the terms add up to 0.
    let (mut current, mut earlier) = (vec![1], vec![1]);
    let (mut length, mut gap, mut earlier_miss) = (0, 1, 1);
    for place in 0..terms.len() {
        let products = current.iter().zip(terms[..=place].iter().rev());
        let miss = products.fold(0, |sum, (c, term)| (sum + c * term) % PRIME);
        if miss != 0 {
            let (before, factor) = (current.clone(), miss * inverse(earlier_miss) % PRIME);
            current.resize(current.len().max(earlier.len() + gap), 0);
            for (c, e) in current[gap..].iter_mut().zip(&earlier) {
                *c = (*c - factor * e) % PRIME;
            }
            if 2 * length <= place {
                (earlier, earlier_miss, length, gap) = (before, miss, place + 1 - length, 0);
            }
        }
        gap += 1;
    }
    let last = current.iter().rposition(|&c| c != 0).unwrap_or(0);
    current[1..=last].iter().map(|c| (PRIME / 2 - c).rem_euclid(PRIME) - PRIME / 2).collect()
}

/// By Fermat's little theorem.
fn inverse(number: i128) -> i128 {
    (0..61).rev().fold(1, |power, bit| {
        let square = power * power % PRIME;
        if (PRIME - 2) >> bit & 1 == 1 { square * number % PRIME } else { square }
    })
}
