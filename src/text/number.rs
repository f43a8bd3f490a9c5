//! Numbers as people type them: `1000000`, `1_000_000`, `1e6`, `2^20`, `2^64-1`.

use std::ops::RangeInclusive;

use super::show::{grouped, quoted};
use crate::error::{Result, bad_input, refuse};

/// The most numbers that a typed list may stand for, once its ranges are written out.
const LONGEST_LIST: u64 = 10_000_000;

/// A whole number from 0 to 2^64 − 1.
pub fn whole(typed: &str) -> Result<u64> {
    let text = typed.trim();
    match evaluate(text.strip_prefix('+').unwrap_or(text)) {
        Some(value) => match u64::try_from(value) {
            Ok(value) => Ok(value),
            Err(_) => bad_input!("{} is too large: numbers go up to 2^64-1", quoted(text)),
        },
        None if text.strip_prefix(['-', '−']).and_then(evaluate).is_some() => {
            bad_input!("{} is negative", quoted(text))
        }
        None => {
            bad_input!("{} is not a whole number like 1000, 1_000, 1e3 or 2^10", quoted(text))
        }
    }
}

/// A whole number from 1 up.
pub fn positive(typed: &str) -> Result<u64> {
    match whole(typed)? {
        0 => bad_input!("it must be at least 1"),
        number => Ok(number),
    }
}

/// `A..B`, with both ends included. `A..` and `..B` are open, and `A` is `A..A`.
pub fn range(typed: &str) -> Result<RangeInclusive<u64>> {
    let Some((first, last)) = typed.split_once("..") else {
        return whole(typed).map(|only| only..=only);
    };
    let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { whole(text) };
    let (first, last) = (end(first, 0)?, end(last, u64::MAX)?);
    if first > last {
        bad_input!("the range {} runs backwards", quoted(typed));
    }
    Ok(first..=last)
}

/// The items of a list that commas or spaces separate.
pub fn items(typed: &str) -> impl Iterator<Item = &str> {
    typed.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty())
}

/// A list of at least one number, in which `A..B` stands for all from A to B.
pub fn list(typed: &str) -> Result<Vec<u64>> {
    let mut numbers = Vec::new();
    for item in items(typed) {
        // `1,000` is a thousand to its writer, and would be the list 1, 0 here.
        if item.len() == 3 && item.starts_with('0') && !numbers.is_empty() && !item.contains('e') {
            bad_input!("commas separate the numbers in {}; group digits with _", quoted(typed));
        }
        let range = range(item)?;
        if range.end() - range.start() >= LONGEST_LIST - numbers.len() as u64 {
            refuse!("a list may hold up to {} numbers", grouped(LONGEST_LIST));
        }
        numbers.extend(range);
    }
    if numbers.is_empty() {
        bad_input!("expected numbers separated by commas, but there are none");
    }
    Ok(numbers)
}

/// A size in bytes: `512M`, `1.5GiB`, `2 GB` or `2^30`. Every unit is a power of 1024.
pub fn bytes(typed: &str) -> Result<u64> {
    let lower = typed.trim().to_ascii_lowercase();
    let text = lower.strip_suffix("ib").or(lower.strip_suffix('b')).unwrap_or(&lower);
    let unit = text.chars().last().and_then(|letter| "kmgt".find(letter));
    let bytes = match unit {
        Some(unit) => (text[..text.len() - 1].trim().parse::<f64>().ok())
            .map(|amount| amount * 1024_f64.powi(unit as i32 + 1)),
        None => whole(text).ok().map(|bytes| bytes as f64),
    };
    match bytes {
        Some(bytes) if bytes >= 1.0 && bytes.is_finite() => Ok(bytes as u64),
        _ => bad_input!("{} is not a size like 512M or 4GiB", quoted(typed)),
    }
}

/// The value, or `None` if the text is no whole number. A huge one comes out as `u128::MAX`.
fn evaluate(text: &str) -> Option<u128> {
    if let Some((base, rest)) = text.split_once('^').or(text.split_once("**")) {
        let (exponent, offset) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
        let Some(power) = power(digits(base)?, digits(exponent)?) else { return Some(u128::MAX) };
        return match offset.split_at_checked(1) {
            Some(("+", offset)) => Some(power.saturating_add(digits(offset)?)),
            Some((_, offset)) => power.checked_sub(digits(offset)?),
            None => Some(power),
        };
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return digits(text) };
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let decimals = decimals.trim_end_matches('0').replace('_', "");
    let exponent = digits(exponent.strip_prefix('+').unwrap_or(exponent))?;
    let scale = power(10, exponent.checked_sub(decimals.len() as u128)?).unwrap_or(u128::MAX);
    Some(digits(&format!("{units}{decimals}"))?.saturating_mul(scale))
}

fn power(base: u128, exponent: u128) -> Option<u128> {
    base.checked_pow(exponent.min(128) as u32).filter(|&power| power < u128::MAX)
}

fn digits(text: &str) -> Option<u128> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    text.chars().filter(|&c| c != '_').try_fold(0_u128, |value, c| {
        Some(value.saturating_mul(10).saturating_add(c.to_digit(10)?.into()))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn every_spelling_of_a_number_is_read() {
        for typed in ["1000000", "1_000_000", "1e6", "1E+6", "10^6", "0.1e7", " 1.0e6 ", "10**6"] {
            assert_eq!(whole(typed).unwrap(), 1_000_000, "{typed}");
        }
        assert_eq!(whole("2^64-1").unwrap(), u64::MAX);
        assert_eq!(list("1..3, 7 2^4").unwrap(), [1, 2, 3, 7, 16]);
        assert_eq!(bytes("1.5GiB").unwrap(), 3 << 29);
    }

    #[test]
    fn a_bad_number_is_told_its_fault() {
        let fault = |typed| whole(typed).unwrap_err().to_string();
        assert!(fault("-5").contains("negative"));
        for typed in ["2^64", "1e30", "9^99999999999", "2^200-1"] {
            assert!(fault(typed).contains("too large"), "{typed}");
        }
        for typed in ["", "1.5", "1.25e1", "1e-3", "_1", "two", "2^", "1,000"] {
            assert!(fault(typed).contains("not a whole number"), "{typed}");
        }
        assert!(list("1,000").is_err() && list("1..2^40").is_err() && range("5..4").is_err());
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn no_text_panics(typed in "[0-9e^_.,+* kGiBé−-]{0,12}") {
            let _ = (list(&typed.replace("..", ".")), range(&typed), bytes(&typed));
            if let Ok(plain) = typed.parse::<u64>() {
                prop_assert_eq!(whole(&typed).unwrap(), plain);
            }
        }

        #[test]
        fn powers_are_exact_or_refused(base in 0..300_u64, exponent in 0..70_u32, offset in 0..3_u64) {
            let exact = |value: Option<u128>| value.and_then(|value| u64::try_from(value).ok());
            let power = u128::from(base).checked_pow(exponent);
            let less = power.and_then(|power| power.checked_sub(offset.into()));
            prop_assert_eq!(whole(&format!("{base}^{exponent}-{offset}")).ok(), exact(less));
            let tenths = u128::from(10 * base + offset).checked_mul(10_u128.pow(exponent % 30));
            let scaled = tenths.filter(|tenths| tenths % 10 == 0).map(|tenths| tenths / 10);
            prop_assert_eq!(whole(&format!("{base}.{offset}e{}", exponent % 30)).ok(), exact(scaled));
        }
    }
}
