//! Sifting alone, which the solver takes only when it is the faster, against the definition.

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Sifting;
use crate::games::heap::Rules;
use crate::games::heap::octal::classifier::Classifier;
use crate::games::heap::octal::dense::marks::HEAPS_PER_CALL;
use crate::games::heap::octal::moves::Moves;
use crate::games::heap::octal::space::Census;
use crate::games::heap::tests::{from_smaller, solve};
use crate::games::heap::values::Values;
use crate::run::{Kernel, Run};
use crate::testing::seeded;

/// Sifts `count` heaps after `known`, which need not be the game's own values.
fn assert_sifted_rightly(rules: &Rules, mut known: Vec<u64>, count: usize, threads: usize) {
    let Some(simd) = Kernel::usual().avx2() else { return };
    let (mut values, mut sifting, end) =
        (Values::default(), Sifting::default(), known.len() + count);
    values.extend(&known.iter().map(|&value| value as u32).collect::<Vec<_>>());
    let run = Run::default();
    let mut classifier = Classifier::new(Moves::of(rules), Census::default(), 0, usize::MAX);
    while values.len() < end {
        classifier.update(&values).unwrap();
        assert!(Sifting::may_beat(1 << 30, &classifier, values.len(), &run));
        let end = end.min(values.len() + HEAPS_PER_CALL);
        run.parallel(|| sifting.advance(&mut values, &classifier, end, threads, simd));
    }
    for heap in known.len()..end {
        known.push(from_smaller(rules, heap as u64, &known));
        assert_eq!(values.get(heap) as u64, known[heap], "heap {heap} of {rules}");
    }
}

#[test]
fn real_games_are_sifted_rightly() {
    for (code, threads) in [("0.06", 1), ("0.007", 4), ("0.414", 8), ("grundy", 1), ("0.77[01]", 1)]
    {
        let rules = code.parse().unwrap();
        assert_sifted_rightly(&rules, solve(&rules, &[9001], Kernel::PORTABLE), 700, threads);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Low values are frequent and high ones are few, so many options have a single split.
    #[test]
    fn any_values_are_sifted_rightly(
        code in r"[04]\.[0-7]{0,2}(0{100})?[4-7](\[[01]1\])?|grundy",
        (len, bits, threads, seed) in (4700..12_000_usize, 1..16_u32, 1..9_usize, any::<u64>()),
    ) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let value = |_| random.random_range(0..1 << bits) >> random.random_range(0..bits);
        assert_sifted_rightly(&code.parse().unwrap(), (0..len).map(value).collect(), 139, threads);
    }
}
