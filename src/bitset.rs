//! Sets of small numbers, as bits in words.

#[inline(always)]
pub fn insert(set: &mut [u64], value: usize) {
    set[value / 64] |= 1 << (value % 64);
}

/// The lowest `count` bits of a word, or all of them.
#[inline(always)]
pub fn low_bits(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}

/// The places of the ones in `word`, ascending.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The values in `set`, ascending.
pub fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(at, &word)| ones(word).map(move |place| 64 * at + place))
}

/// The values that `set` has room for and lacks, ascending.
#[inline(always)]
pub fn missing(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(at, word)| ones(!word).map(move |place| 64 * at + place))
}

/// Moves bit i of `word` to bit i xor `by`, for `by` below 64.
#[inline(always)]
pub fn xor_places(mut word: u64, by: usize) -> u64 {
    for stage in 0..6 {
        if by >> stage & 1 == 1 {
            let span = 1 << stage;
            let lower = u64::MAX / ((1 << span) + 1);
            word = (word & lower) << span | word >> span & lower;
        }
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_xored() {
        for (place, by) in (0..64).flat_map(|place| (0..64).map(move |by| (place, by))) {
            assert_eq!(ones(xor_places(1 << place, by)).collect::<Vec<_>>(), [place ^ by]);
        }
    }
}
