//! Marks the splits of several consecutive numbers of counters together.

use std::ops::Range;

use crate::bitset;
use crate::games::heap::values::Value;

/// The sets S(m) of this many consecutive m are made together.
pub const SETS_AT_ONCE: usize = 8;
pub const HEAPS_PER_CALL: usize = 128;
/// If both parts of a split are larger than this, both were solved before the present call.
pub const SMALL_PART: usize = HEAPS_PER_CALL + SETS_AT_ONCE;

/// A byte for each value and each m. The number of values is a power of two.
pub struct Marks(Vec<[u8; SETS_AT_ONCE]>);

impl Marks {
    pub fn new(bound: usize) -> Self {
        Marks(vec![[0; SETS_AT_ONCE]; bound.max(64)])
    }

    /// Marks the splits of each m from `left` that have one of `parts`.
    pub fn add_parts<V: Value>(&mut self, values: &[V], left: usize, parts: &[usize]) {
        self.add(parts.iter().map(|&part| (values[part], &values[left - part..])));
    }

    /// The same for consecutive parts.
    pub fn add_range<V: Value>(&mut self, values: &[V], left: usize, parts: Range<usize>) {
        if !parts.is_empty() {
            let others = &values[left + 1 - parts.end..left + SETS_AT_ONCE - parts.start];
            self.add(values[parts].iter().copied().zip(others.windows(SETS_AT_ONCE).rev()));
        }
    }

    /// Each split is given as the value of one part, and those of the other for each m.
    fn add<'a, V: Value + 'a>(&mut self, splits: impl Iterator<Item = (V, &'a [V])>) {
        // A bitwise and replaces the bounds check.
        let marks = self.0.as_mut_slice();
        let Some(within) = marks.len().checked_sub(1) else { return };
        for (value, others) in splits {
            for (offset, &other) in others[..SETS_AT_ONCE].iter().enumerate() {
                marks[(value ^ other).index() & within][offset] = 1;
            }
        }
    }

    /// Unmarks the value 0 for each even m from `left`.
    pub fn forget_equal_parts(&mut self, left: usize) {
        self.0[0].iter_mut().skip(left % 2).step_by(2).for_each(|zero| *zero = 0);
    }

    /// The marked values of each m, as bits.
    pub fn sets(&self) -> [Vec<u64>; SETS_AT_ONCE] {
        let mut sets = std::array::from_fn(|_| vec![0; self.0.len() / 64]);
        for (octet, marks) in self.0.as_chunks::<8>().0.iter().enumerate() {
            let bytes = (0..8).fold(0, |bytes, bit| bytes | u64::from_le_bytes(marks[bit]) << bit);
            for (set, byte) in sets.iter_mut().zip(bytes.to_le_bytes()) {
                set[octet / 8] |= u64::from(byte) << (octet % 8 * 8);
            }
        }
        sets
    }
}

/// Marks in `set` the splits of one number of counters that have one of `parts`.
pub fn insert<V: Value>(set: &mut [u64], values: &[V], left: usize, parts: Range<usize>) {
    if !parts.is_empty() {
        let others = &values[left + 1 - parts.end..left + 1 - parts.start];
        for (&a, &b) in values[parts].iter().zip(others.iter().rev()) {
            bitset::insert(set, (a ^ b).index());
        }
    }
}
