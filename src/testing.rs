//! What the unit tests share.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::run::Run;

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1956), failure_persistence: None, ..Config::default() }
}

/// `sample` after a few slips: characters dropped, inserted or replaced.
pub fn mutated(sample: &str) -> impl Strategy<Value = String> + use<> {
    let sample: Vec<char> = sample.chars().collect();
    let likely = sample.iter().copied().chain("0123456789 ,.:-_^e\n".chars());
    let letter = prop_oneof![4 => select(likely.collect::<Vec<_>>()), 1 => any::<char>()];
    let slip = (any::<Index>(), 0_usize..3, prop::option::of(letter));
    prop::collection::vec(slip, 0..6).prop_map(move |slips| {
        let mut text = sample.clone();
        for (place, dropped, inserted) in slips {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + dropped), inserted);
        }
        text.into_iter().collect()
    })
}

/// A silent run on the whole machine.
impl Default for Run {
    fn default() -> Self {
        Run::new(0).unwrap()
    }
}
