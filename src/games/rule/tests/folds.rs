//! Partitions, scores and periods, against the definitions.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::author::Author;
use super::{METHODS, plain_rows, rows_of};
use crate::engine::Convention;
use crate::engine::fold::Fold;
use crate::engine::plain::Plain;
use crate::games::rule::{Partitions, Period, Request, Source};
use crate::run::Run;
use crate::store::Store;
use crate::table::partition;

#[test]
fn partitions_have_the_plain_solvers_values() {
    let store = Store::new(None, Run::default());
    for moves in [
        "p -> (p[i] - 1 for i in 1..len(p)); p -> (p[i] for i in 2..len(p))",
        "p -> (p[i] - (i in S) for i in 1..len(p)) for k in 1..3, S in subsets(len(p), k)",
        "p -> (p[i] for i in 1..len(p) if i != j), a, p[j] - a for j in 1..len(p), a in 1..p[j]/2 if 2*a != p[j]",
        "p -> (p[i] for i in 3..len(p)), p[1] + p[2] + k for k in 0..1 if p[2] > 0",
        "p -> (if(i < r, p[i], min(p[i], c)) for i in 1..len(p)) for r in 1..len(p), c in 0..p[r] - 1; where p[1] != 2*p[2] + 1",
        "p -> sum(p)/2, p[2**70] if sum(p) > 0; p -> p[len(p) + 9], 0 if len(p) > 0",
    ] {
        let source = Source::new(&format!("partition p; {moves}"), &[]).unwrap();
        let game = Partitions::new(&source, &store.run);
        for (methods, convention) in
            METHODS[..2].iter().flat_map(|&it| [false, true].map(|m| (it, Convention::new(m))))
        {
            let request =
                Request { methods, ..Request::new(&source, convention, &[11], None).unwrap() };
            let (table, mut plain) = (
                request.table(Fold::of(convention), &store).unwrap().table,
                Plain::new(&game, &store.run),
            );
            for row in 0..195 {
                let (mut parts, cells) = (Vec::new(), table.row_codes(row).unwrap());
                partition::unrank(row, |part| parts.push(part));
                assert_eq!(table.is_absent(&cells), !game.admits(&parts).unwrap());
                if !table.is_absent(&cells) {
                    let value = plain.of_sum(&[parts.clone()], convention).unwrap();
                    assert_eq!(
                        cells[1..4],
                        [parts.iter().sum(), parts.len() as u64, value],
                        "{moves}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_fold_of_random_rules_has_the_plain_solvers_values() {
    let (store, mut compared) = (Store::new(None, Run::default()), 0);
    for seed in 0..150 {
        let source = Source::new(&Author::new(seed).rules(), &[]).unwrap();
        let (max, convention) = (
            vec![[30, 7, 3][source.program.arity() - 1]; source.program.arity()],
            Convention::new(seed % 3 == 0),
        );
        if !source.program.splits()
            && let Ok(right) = plain_rows(&source, convention, &max, &store.run)
        {
            let fold =
                Fold { is_loopy: seed % 2 == 0, has_remoteness: true, ..Fold::of(convention) };
            for methods in METHODS.into_iter().take(2) {
                let request =
                    Request { methods, ..Request::new(&source, convention, &max, None).unwrap() };
                assert_eq!(
                    rows_of(request.table(fold, &store), max.len()).unwrap(),
                    right,
                    "{}",
                    source.text()
                );
            }
            compared += 1;
        }
    }
    assert!(compared > 50, "{compared}");
}

/// Some of the rules change their ways late, and some look back without bound.
#[test]
fn a_proved_period_holds_far_beyond_its_proof() {
    let (store, mut proved) = (Store::new(None, Run::default()), 0);
    for seed in 0..300 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut statement = || {
            let [a, b, late] = [1..6, 2..9, 20..2500].map(|range| random.random_range(range));
            let mut pick = |choices: &[&str]| choices.choose(&mut random).unwrap().to_string();
            let option = pick(&[
                "n - k",
                "n - k",
                "n - k",
                "max(n - k - 1, 0)",
                "n - k - n % A",
                "n/B*B - k",
                "A",
                "[]",
                "n/2",
            ]);
            let turns = pick(&[
                "{A, B}",
                "1..A",
                "{A + n % B}",
                "1..min(n/L + 1, 3)",
                "1..n if k in {A, 2*B}",
                "{1 + (n & A)}",
            ]);
            let test = pick(&[
                "n > 5",
                "n > 5",
                "n > 5 && n != L",
                "n > L",
                "n == L",
                "n > 5 && n/A % B == 1",
                "abs(n - L) < 9",
            ]);
            let score = if seed % 3 == 0 {
                pick(&["score k", "score A - n % B", "score (n > L)"])
            } else {
                String::new()
            };
            let text = format!("n -> {option} for k in {turns} if {test} {score}\n");
            text.replace('A', &a.to_string())
                .replace('B', &b.to_string())
                .replace('L', &late.to_string())
        };
        let source = Source::new(&(statement() + &statement()), &[]).unwrap();
        let fold = Fold { has_scores: seed % 3 == 0, ..Fold::of(Convention::new(seed % 3 == 1)) };
        let request = Request::new(&source, fold.convention, &[3500], None).unwrap();
        let (found, theorem) = request.seek_period(fold, Some(1500), &store).unwrap();
        let Some(pattern) = found.pattern.filter(|_| found.proof.is_some()) else { continue };
        let table = request.table(fold, &store).unwrap().table;
        let long = Period::of(&table, 3501, None).unwrap().values;
        let first = (0..=3500 - pattern.period)
            .rfind(|&n| long[n] != long[n + pattern.period])
            .map_or(0, |n| n + 1);
        assert_eq!(
            (first, &long[..found.values.len()]),
            (pattern.preperiod, &found.values[..]),
            "{}",
            source.text()
        );
        // The rows that are stored prove it again, and no fewer do.
        let proof_in = |rows| Period::of(&table, rows as u64, theorem.as_ref()).unwrap().proof;
        let rows = found.values.len();
        assert_eq!([proof_in(rows), proof_in(rows - 1)], [found.proof, None], "{}", source.text());
        proved += 1;
    }
    assert!((80..250).contains(&proved), "{proved}");
}
