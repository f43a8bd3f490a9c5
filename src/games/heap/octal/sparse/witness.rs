//! Seeks a witness for one heap, where the probes have found none.

use super::ranks::NO_RANK;
use crate::games::heap::octal::classifier::Classifier;
use crate::games::heap::octal::search;
use crate::games::heap::values::Values;
use crate::run::Kernel;
use crate::run::simd::{Simd, load};

/// Splits are compared this many at a time.
const STRIDE: usize = 128;

/// The low bytes of the ranks of the small heaps, down to heap 1.
///
/// In that order they line up with the latest heaps, which are the other parts of their splits.
pub struct SmallParts(Vec<u8>);

impl SmallParts {
    pub fn new(values: &Values, classifier: &Classifier, largest_part: usize) -> Self {
        let space = classifier.space;
        // A rare heap gets the byte that is least likely to match.
        let rank = |heap| match values.get(heap) {
            value if space.is_rare(value, heap) => (NO_RANK - 1) as u8,
            value => space.rank(value) as u8,
        };
        SmallParts((1..=largest_part).rev().map(rank).collect())
    }

    /// Whether a split of `left` counters with a small part has `value`, whose rank is `rank`.
    /// `recent` has the low bytes of the ranks up to heap `left` − 1.
    ///
    /// The bytes only point to likely splits. It is the values that decide.
    #[inline(always)]
    pub fn reach(
        &self,
        (left, value, rank): (usize, usize, usize),
        recent: &[u8],
        values: &Values,
        simd: impl Simd,
    ) -> bool {
        let wanted = [u64::from_le_bytes([rank as u8; 8]); 4];
        let strides = self.0.len() / STRIDE;
        let small = self.0[self.0.len() - STRIDE * strides..].as_chunks::<STRIDE>().0;
        let large = recent[recent.len() - STRIDE * strides..].as_chunks::<STRIDE>().0;
        for stride in (0..strides).rev() {
            let (small, large) = (&small[stride], &large[stride]);
            let mut likely = [[0; 4]; STRIDE / 32];
            for (part, likely) in likely.iter_mut().enumerate() {
                let sum = simd.sum(load(&small[32 * part..]), load(&large[32 * part..]));
                *likely = simd.equal_bytes(sum, wanted);
            }
            if simd.is_empty(likely.iter().fold(
                [0; 4],
                #[inline(always)]
                |all, &more| simd.union(all, more),
            )) {
                continue;
            }
            let mut places = 0_u128;
            for (part, &likely) in likely.iter().enumerate() {
                places |= u128::from(simd.bit_of_each_byte(likely, 7)) << (32 * part);
            }
            while places != 0 {
                let part = STRIDE * (strides - stride) - places.trailing_zeros() as usize;
                if values.get(part) ^ values.get(left - part) == value {
                    return true;
                }
                places &= places - 1;
            }
        }
        false
    }
}

/// Whether any move that is within reach takes `heap` to `value`.
pub fn exists(
    values: &Values,
    classifier: &Classifier,
    (heap, value): (usize, usize),
    kernel: Kernel,
) -> bool {
    let moves = &classifier.moves;
    let splits = |taken: &usize| {
        let parts = 1..moves.half(heap - taken).min(classifier.head) + 1;
        search::among_splits(values, (heap - taken, value), parts, kernel).is_some()
    };
    moves.unsplit_options(values, heap).any(|option| option == value)
        || moves.splitting.iter().any(splits)
}
