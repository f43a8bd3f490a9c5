//! The factor C, which may be a fraction.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, bad_input, refuse};
use crate::formula::gcd;
use crate::text::number;
use crate::text::show::{grouped, quoted};

const LARGEST_TERM: u64 = 1_000_000;

/// At least 1, and in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factor {
    numerator: u64,
    denominator: u64,
}

impl Factor {
    pub fn whole(self) -> Option<u64> {
        (self.denominator == 1).then_some(self.numerator)
    }

    /// The limit after a move has taken `take`: ⌊C·take⌋, or else 2^64 − 1, which is as good.
    pub fn times(self, take: u64) -> u64 {
        let limit = u128::from(take) * u128::from(self.numerator) / u128::from(self.denominator);
        limit.try_into().unwrap_or(u64::MAX)
    }

    /// The least take after which the limit is at least `limit`.
    #[inline]
    pub fn least_take_for(self, limit: u32) -> u32 {
        match self.denominator {
            1 => limit.div_ceil(self.numerator as u32),
            _ => (u64::from(limit) * self.denominator).div_ceil(self.numerator) as u32,
        }
    }
}

impl FromStr for Factor {
    type Err = Error;

    /// `2`, `5/2` or `2.5`.
    fn from_str(typed: &str) -> Result<Self> {
        let (numerator, denominator) = match (typed.split_once('/'), typed.trim().split_once('.')) {
            (Some((above, below)), _) => (number::whole(above)?, number::positive(below)?),
            (None, Some((units, decimals))) if !decimals.contains(['e', 'E']) => {
                let scale =
                    decimals.len().try_into().ok().and_then(|places| 10_u64.checked_pow(places));
                match (format!("{units}{decimals}").parse(), scale) {
                    (Ok(digits), Some(scale)) => (digits, scale),
                    _ => bad_input!("{} is not a factor like 2, 5/2 or 2.5", quoted(typed)),
                }
            }
            _ => (number::whole(typed)?, 1),
        };
        let common = gcd(numerator.into(), denominator.into()) as u64;
        if numerator < denominator {
            bad_input!("it must be at least 1");
        } else if numerator / common > LARGEST_TERM {
            refuse!("the factor goes up to {}, and so does its numerator", grouped(LARGEST_TERM));
        }
        Ok(Factor { numerator: numerator / common, denominator: denominator / common })
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.whole() {
            Some(whole) => whole.fmt(f),
            None => write!(f, "{}/{}", self.numerator, self.denominator),
        }
    }
}
