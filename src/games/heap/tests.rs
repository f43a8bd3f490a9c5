//! Every solver against the definition.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use proptest::prelude::*;

use super::position::HeapValues;
use super::sequence::Sequence;
use super::solver::Solver;
use super::{Rules, Values};
use crate::engine::plain::by_options;
use crate::engine::{Convention, Notation, Ruleset, Values as _};
use crate::run::{Kernel, Run};
use crate::testing::{assert_judged_rightly, seeded};
use crate::text::show::joined;

pub const OCTAL: &str = r"[04]\.[0-7]{0,4}[1-7]";
pub const ANY_RULES: &str = r"[048C]\.[0-79CF]{1,3}(\[[0-7F]{1,2}\])?|0\.[0-3]{1,4}\[3\]|(sub|allbut):[1-9](,1?[1-9]){0,3}(,12\.\.1[5-9])?|sub:squares|grundy";

/// Solves to each of `ends` with a new solver, which never stops for a period.
pub fn solve(rules: &Rules, ends: &[usize], kernel: Kernel) -> Vec<u64> {
    let (mut values, run) = (Values::default(), Run::default().with_kernel(kernel));
    for &end in ends {
        let mut solver = Solver::new(rules, &values, end);
        while values.len() < end {
            run.parallel(|| solver.advance(&mut values, end, &run, |_| ()));
        }
    }
    (0..values.len()).map(|heap| values.get(heap) as u64).collect()
}

/// G(`heap`) by the definition, given the values of the smaller heaps.
pub fn from_smaller(rules: &Rules, heap: u64, values: &[u64]) -> u64 {
    by_options(rules, Convention::Normal, &heap, |&part| Ok(values[part as usize])).unwrap()
}

/// G(0) to G(`max`).
pub fn by_definition(rules: &Rules, max: u64) -> Vec<u64> {
    let mut values = Vec::new();
    (0..=max).for_each(|heap| values.push(from_smaller(rules, heap, &values)));
    values
}

fn first_difference(a: &[u64], b: &[u64]) -> Option<usize> {
    (0..a.len().max(b.len())).find(|&heap| a.get(heap) != b.get(heap))
}

/// Holds the solver to the definition on each of `kernels`. It is started afresh at `pause`.
fn assert_solved_rightly(code: &str, pause: usize, max: usize, kernels: &[Kernel]) {
    let rules = code.parse().unwrap();
    let plain = by_definition(&rules, max as u64);
    for &kernel in kernels {
        let solved = solve(&rules, &[pause, max + 1], kernel);
        assert_eq!(first_difference(&solved, &plain), None, "{code} on {kernel:?}");
    }
}

#[test]
fn every_kernel_agrees_with_the_definition_in_every_regime() {
    // Few rare heaps, with and without parity; many; none of the values rare; values past a byte.
    for code in "0.454 0.167 0.104 0.106 0.127 0.354 0.16 0.376 0.161 grundy 0.007 0.764".split(' ')
    {
        assert_solved_rightly(code, 3001, 5000, &Kernel::available());
    }
}

#[test]
fn far_terms_and_late_rare_heaps_agree_with_the_definition() {
    for (code, end) in [("0.6", 30_000), ("0.161", 40_000), ("0.376", 40_000), ("grundy", 100_000)]
    {
        let rules = code.parse().unwrap();
        let best = solve(&rules, &[end], Kernel::fastest());
        for heap in (end - 9000..end).step_by(37) {
            assert_eq!(best[heap], from_smaller(&rules, heap as u64, &best));
        }
        let portable = solve(&rules, &[20_011, 30_000], Kernel::Portable);
        assert_eq!(first_difference(&portable, &best[..30_000]), None, "{code}");
    }
}

#[test]
fn a_tail_that_only_clears_heaps_agrees_with_the_definition() {
    // In the last three, parity makes the option 0 a common one for every other heap.
    for code in ["0.6[1]", "0.167[01]", "0.77[1]", "4.[1]", "0.104[1]", "0.106[001]", "0.104[01]"] {
        assert_solved_rightly(code, 2500, 4000, &Kernel::available());
    }
}

/// These heaps are large enough for their splits to be marked in advance.
#[test]
fn other_tails_agree_with_the_definition_on_large_heaps() {
    for (code, pause) in [("4.[3]", 0), ("0.6[3]", 2100), ("0.04[02]", 2500), ("4.0[002]", 1000)] {
        assert_solved_rightly(code, pause, 4500, &Kernel::available());
    }
}

#[test]
fn the_moves_under_a_saltus_are_those_of_the_rules_in_their_order() {
    for code in ["0.28", "0.B8", "0.8", "0.8A", "0.8F", "0.9C"] {
        let (rules, run): (Rules, _) = (code.parse().unwrap(), Run::default());
        let solved = HeapValues::new(&rules, u64::MAX, None, None, &run).unwrap();
        for heap in (0..70).chain([131, 200]) {
            let mut by_value = BTreeMap::<u64, Vec<Vec<u64>>>::new();
            let _ = rules.options(&heap, |left| {
                by_value.entry(solved.of_sum(left)).or_default().push(left.to_vec());
                ControlFlow::Continue(())
            });
            for value in 0..solved.of(&heap) + 20 {
                let moves = solved.options_with(&heap, value, usize::MAX).unwrap();
                assert_eq!(
                    moves,
                    by_value.remove(&value).unwrap_or_default(),
                    "{code}: {heap} to {value}"
                );
            }
        }
        for heap in [1 << 40, 10_u64.pow(18), u64::MAX] {
            let value = solved.of(&heap);
            assert_eq!(solved.options_with(&heap, value, 1).unwrap().len(), 0, "{code}");
            for value in [0, value / 3, value - 1] {
                let left = &solved.options_with(&heap, value, 1).unwrap()[0];
                assert!(rules.allows(heap, left) && solved.of_sum(left) == value, "{code}");
            }
        }
    }
}

/// The values take one pair of rows, several, several pages, and marks. Some sets have runs too.
#[test]
fn large_sets_agree_with_the_definition() {
    let listed = |amounts: &mut dyn Iterator<Item = u64>| format!("sub:{}", joined(amounts, ","));
    let scattered = |share: u64| (1..4000_u64).filter(move |k| k * k * k % 1009 < share);
    for (code, largest) in [
        ("sub:primes".to_owned(), 11),
        ("sub:squares".to_owned(), 20),
        (listed(&mut (161..200).step_by(3).chain([5000, 1 << 48])), 1),
        (listed(&mut scattered(300)), 64),
        (listed(&mut scattered(700)), 256),
        (listed(&mut (1..900).chain(scattered(600))), 700),
    ] {
        assert_solved_rightly(&code, 2777, 6000, &Kernel::available());
        let values = solve(&code.parse().unwrap(), &[6000], Kernel::fastest());
        assert!(
            values.iter().any(|&value| value >= largest),
            "{largest}: {:?}",
            values.iter().max()
        );
    }
}

#[test]
fn values_widen_past_sixteen_bits() {
    let values = solve(&"allbut:1".parse().unwrap(), &[100, 140_000], Kernel::fastest());
    assert!((0..).zip(values).all(|(heap, value)| value == heap / 2));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn octal_games_agree_with_the_definition(code in OCTAL, pause in 0..1500_usize) {
        assert_solved_rightly(&code, pause, 1500, &[Kernel::fastest()]);
    }

    #[test]
    fn tails_agree_with_the_definition(code in r"[04]\.[0-7]{0,2}[4-7]\[[01]{0,2}1\]") {
        assert_solved_rightly(&code, 0, 1500, &[Kernel::fastest()]);
    }

    #[test]
    fn long_codes_agree_with_the_definition(code in r"0\.[0-7]{2}0{40,130}[1-7]0{0,9}[1-7]") {
        assert_solved_rightly(&code, 0, 1500, &[Kernel::fastest()]);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn all_other_rules_agree_with_the_definition(code in ANY_RULES, pause in 0..90_usize) {
        assert_solved_rightly(&code, pause, 90, &[Kernel::fastest()]);
    }

    #[test]
    fn misere_subtraction_games_follow_the_definition_past_their_proofs(
        code in r"sub:[1-9](,1?[1-9]){0,3}(,12\.\.1[5-9])?|sub:[2-9]\.\.1[0-9]",
        pause in 0..30_usize,
    ) {
        let (rules, run): (Rules, _) = (code.parse().unwrap(), Run::default());
        let after = |values| Sequence::new(&rules, values, 9000).under(Convention::Misere);
        let mut sequence = after(Values::default());
        sequence.solve(pause, &run, |_, _| Ok(())).unwrap();
        let mut sequence = after(sequence.values);
        sequence.solve(9000, &run, |_, _| Ok(())).unwrap();
        let (mut plain, heaps) = (Vec::new(), sequence.proof.unwrap().heaps as u64);
        for heap in 0..3 * heaps {
            plain.push(by_options(&rules, Convention::Misere, &heap, |&part| Ok(plain[part as usize])).unwrap());
            prop_assert_eq!(sequence.value(heap), plain.last().copied());
        }
    }

    #[test]
    fn the_winning_moves_are_those_that_reach_zero(
        code in ANY_RULES,
        heaps in prop::collection::vec(1..90_u64, 1..4),
    ) {
        let (rules, run): (Rules, _) = (code.parse().unwrap(), Run::default());
        let board = rules.read(&joined(heaps, ",")).unwrap();
        assert_judged_rightly(&rules, &mut HeapValues::new(&rules, 90, None, None, &run).unwrap(), [board.clone()]);
    }
}
