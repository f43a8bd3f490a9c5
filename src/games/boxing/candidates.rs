//! What is known of a Grundy value: the set of values that it may still have.

/// Bit `v` is set while `v` is not ruled out. The top bit stands for every value from 63 up, so
/// such a value is never taken as settled; the largest seen is about half that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidates(pub u64);

impl Candidates {
    pub const ANY: Self = Self(u64::MAX);
    /// The least value that the set cannot tell from larger ones.
    pub const LIMIT: u8 = 63;

    #[inline(always)]
    pub fn only(value: u8) -> Self {
        Self(1 << value)
    }

    #[inline(always)]
    pub fn allows(self, value: u8) -> bool {
        self.0 >> value & 1 == 1
    }

    #[inline(always)]
    pub fn least(self) -> u8 {
        self.0.trailing_zeros() as u8
    }

    /// The value, once it is the only one left.
    #[inline(always)]
    pub fn value(self) -> Option<u8> {
        (self.0.is_power_of_two() && self.least() < Self::LIMIT).then(|| self.least())
    }

    #[inline(always)]
    pub fn rule_out(&mut self, value: u8) {
        self.0 &= !(1 << value) | 1 << Self::LIMIT;
    }

    /// The candidates for this value xor `other`.
    pub fn xor(self, other: u8) -> Self {
        if let Some(value) = self.value() {
            return Self::only(value ^ other);
        }
        let mut candidates = Self::ANY;
        self.ruled_out().for_each(|value| candidates.rule_out(value ^ other));
        candidates
    }

    /// The values ruled out, ascending.
    pub fn ruled_out(self) -> impl Iterator<Item = u8> {
        (0..Self::LIMIT).filter(move |&value| !self.allows(value))
    }
}
