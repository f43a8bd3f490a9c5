//! What is known of a Grundy value: the value itself, or else the small values that it is not.

use crate::text::show::joined;

/// While the value is open, the top bit is set, and so is bit `v` unless `v` is ruled out. Once it
/// is settled, the word is the value plus 1. So the word is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidates(pub(super) u64);

const OPEN: u64 = 1 << Candidates::LIMIT;

impl Candidates {
    pub const ANY: Self = Self(u64::MAX);
    /// Values from here up are never ruled out one by one. Only a full mex finds them.
    pub const LIMIT: u64 = 63;

    #[inline(always)]
    pub fn only(value: u64) -> Self {
        Self(value + 1)
    }

    /// Any value but those whose bits are set.
    #[inline(always)]
    pub fn all_but(values: u64) -> Self {
        Self(!values | OPEN)
    }

    #[inline(always)]
    pub fn value(self) -> Option<u64> {
        (self.0 < OPEN).then(|| self.0 - 1)
    }

    /// The value if it is settled and below [`Self::LIMIT`], and else that limit. It has no branch.
    #[inline(always)]
    pub fn small_value(self) -> u8 {
        (self.0 - 1).min(Self::LIMIT) as u8
    }

    #[inline(always)]
    pub fn allows(self, value: u64) -> bool {
        match self.value() {
            Some(settled) => settled == value,
            None => self.0 >> value.min(Self::LIMIT) & 1 == 1,
        }
    }

    /// The least candidate, or [`Self::LIMIT`] if all below that are ruled out.
    #[inline(always)]
    pub fn least(self) -> u64 {
        self.value().unwrap_or(self.0.trailing_zeros().into())
    }

    /// The mex, if every option has been ruled out and that shows what it is.
    #[inline(always)]
    pub fn mex(self) -> Self {
        if self.0 == OPEN { self } else { Self::only(self.least()) }
    }

    #[inline(always)]
    pub fn rule_out(&mut self, value: u64) {
        *self = self.and(Self::all_but(1 << value.min(Self::LIMIT)));
    }

    /// What two findings about one value say together.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(if self.0 & other.0 >= OPEN { self.0 & other.0 } else { self.0.min(other.0) })
    }

    /// The candidates for this value xor `other`.
    pub fn xor(self, other: u64) -> Self {
        if let Some(value) = self.value() {
            return Self::only(value ^ other);
        }
        let mut candidates = Self::ANY;
        self.ruled_out().for_each(|value| candidates.rule_out(value ^ other));
        candidates
    }

    /// The values below [`Self::LIMIT`] that are ruled out, ascending.
    pub fn ruled_out(self) -> impl Iterator<Item = u64> {
        (0..Self::LIMIT).filter(move |&value| !self.allows(value))
    }

    /// The same as text, with runs such as `0..4`; or `None` if no value is ruled out.
    pub fn exclusions(self) -> Option<String> {
        let values: Vec<u64> = self.ruled_out().collect();
        let runs = values.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, _, .., last] => format!("{first}..{last}"),
            _ => joined(run, ", "),
        });
        (!values.is_empty()).then(|| joined(runs, ", "))
    }

    /// As a checkpoint has it: a bit for each candidate, with the top one for all large values.
    pub(super) fn to_set(self) -> u64 {
        self.value().map_or(self.0, |value| 1 << value.min(Self::LIMIT))
    }

    /// Undoes [`Self::to_set`]. A set that makes no sense says nothing.
    pub(super) fn from_set(set: u64) -> Self {
        match set {
            OPEN.. => Self(set),
            _ if set.is_power_of_two() => Self::only(set.trailing_zeros().into()),
            _ => Self::ANY,
        }
    }
}
