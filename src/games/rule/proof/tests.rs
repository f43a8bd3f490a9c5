use std::collections::BTreeSet;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::expression::Translator;
use super::law::Law;
use super::tracks::{self, VALUE};
use super::{Answer, ByLaw, Conjecture, Question, Subject, Typed, save};
use crate::automata::{Base, Logic, Test};
use crate::engine::plain::Plain;
use crate::engine::{Convention, Judge, Notation, Verdict};
use crate::error::Error;
use crate::formula::{Parser, Syntax, Variables};
use crate::games::rule::language::{Point, point_of};
use crate::games::rule::position::by_values;
use crate::games::rule::{Game, Source};
use crate::games::verify;
use crate::run::Run;
use crate::store::Store;

/// `PROOF_CASES=20` runs twenty times as many.
fn cases(usual: u64) -> u64 {
    usual * std::env::var("PROOF_CASES").map_or(1, |times| times.parse().unwrap())
}

fn expression(random: &mut ChaCha8Rng, base: Base, depth: u32) -> String {
    if depth == 0 {
        return ["x", "y", "x", "y", "(x - 5)", "(y - x)", "3", "0", "(-2)", "100"]
            .choose(random)
            .unwrap()
            .to_string();
    }
    let mut forms = vec![
        "(A + B)",
        "(A - B)",
        "(A * -3)",
        "(A / 3)",
        "(A / -2)",
        "(A % 4)",
        "(A % -3)",
        "min(A, B)",
        "max(A, B)",
        "abs(A)",
        "if(A, B, C)",
        "(A < B)",
        "(A >= B)",
        "(A == B)",
        "(A != B)",
        "(A && B)",
        "(A || B)",
        "(!A)",
        "(A << 1)",
        "(A >> 2)",
        "(A * (B % 3))",
        "(A / (B % 3 - 1))",
        "(A >> (B % 3 - 1))",
        "gcd(A % 4, 6)",
        "is_prime(A % 5)",
        "(2 ** (A % 3))",
        "xor(A % 3, B % 2)",
        "ceil(ratio(A, 3))",
        "(ratio(A, 2) + 0 < B)",
        "(ratio(A, 2) | 0) ",
    ];
    let own: &[&str] = match base {
        Base::BINARY => &[
            "xor(A, B)",
            "(A & B)",
            "(A | B)",
            "lowbit(A)",
            "is_pow2(A)",
            "(popcount(A) % 3)",
            "(popcount(A) & 1)",
            "(popcount(A) > 2)",
            "(bitlen(A) % 2)",
            "(bitlen(A) == 3)",
        ],
        Base::Fibonacci => &[
            "is_fib(A)",
            "floor(A * phi)",
            "ceil(A / 1 * phi)",
            "(A / phi)",
            "(A * phi < B)",
            "(abs(A - x*phi) < 2)",
            "(A * phi == B)",
        ],
        Base::Pell => &[
            "floor(A * sqrt(2))",
            "(A / sqrt(2))",
            "(A * sqrt(2) >= B)",
            "ceil(ratio(A, 2) * sqrt(8))",
        ],
        Base::Radix(_) => &[],
    };
    forms.extend(own.repeat(2));
    let mut text = forms.choose(random).unwrap().to_string();
    for hole in ["A", "B", "C"] {
        let depth = random.random_range(0..depth);
        text = text.replace(hole, &expression(random, base, depth));
    }
    text
}

#[test]
fn automata_agree_with_the_evaluator_in_every_base() {
    let (run, bases, mut compared) = (Run::default(), Vec::from_iter(Base::all()), [0; 11]);
    for seed in 0..cases(440) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        // The first three have the most operators.
        let index = if seed % 2 == 0 { seed / 2 % 3 } else { seed / 2 % 11 } as usize;
        let (logic, text) = (
            &Logic::new(bases[index], &run),
            expression(random, bases[index], 2 + seed as u32 / 2 % 2),
        );
        let scope = Variables { names: vec!["x".into(), "y".into()], ..Variables::default() };
        let node = Parser::new(&text, Syntax::Expression, scope).unwrap().number().unwrap();
        let (own, sign) = (tracks::numbers(2, 0), *[1, 1, -1].choose(random).unwrap());
        let translator = Translator::new(logic, &own);
        logic.steps.set(3_000_000);
        let graph = translator.value(&node).and_then(|value| {
            let value = translator.cases.map_forms(&value, &|form| form.times(sign))?;
            logic.over(&translator.cases.tie(&value, VALUE)?, &Subject::Values.tracks(2))
        });
        let graph = match graph {
            Err(Error::OverBudget(_) | Error::Refused(_)) => continue,
            graph => graph.unwrap_or_else(|error| panic!("{text}: {error}")),
        };
        logic.steps.set(u64::MAX);
        for turn in 0..60 {
            let point =
                [(); 2].map(|()| random.random_range(0..if turn < 50 { 14 } else { 1_i128 << 70 }));
            let values = logic
                .members(&logic.and(&graph, &logic.tuple(&own, &point).unwrap()).unwrap(), 2)
                .unwrap();
            let right =
                node.value(&point).ok().map(|value| sign * value).filter(|&value| value >= 0);
            assert_eq!(
                Vec::from_iter(values.iter().map(|it| it[2])),
                Vec::from_iter(right),
                "{text} at {point:?} in {}",
                logic.base
            );
        }
        compared[index] += 1;
    }
    assert!(compared.iter().all(|&count| count >= 15), "{compared:?}");
}

fn answer(source: &Source, convention: Convention, claim: Option<&str>, seconds: f64) -> Answer {
    let typed = claim.map(|conjecture| Typed {
        conjecture,
        condition: None,
        definitions: &[],
        is_of_list: false,
    });
    let claim = typed.map(|typed| Conjecture::new(&source.program, typed).unwrap());
    let question = Question { source, convention, claim: claim.as_ref(), base: None };
    question.answer(Duration::from_secs_f64(seconds), &Store::new(None, Run::default())).unwrap()
}

fn random_rules(random: &mut ChaCha8Rng) -> String {
    let moves = [
        "x - 1, y",
        "x, y - 2",
        "x - 1, y - 1",
        "x - k, y for k in 1..x",
        "x, y - k for k in {1, 3}",
        "x - 1, y + k for k in -1..1",
        "x/2, y if x > 0",
        "y, x - 1",
        "x, y/2 if y > 0",
        "[] if x == 2",
        "x - k*k, y for k in 1..2",
        "x - 1, min(y, 3)",
        "[x - 1, 0] + [0, y % 3] if x > 0",
        "x, u for u in y - 2..y - 1",
        "x - 3, y if y % 2",
    ];
    let mut lines =
        Vec::from_iter(moves.choose_multiple(random, 2).map(|option| format!("x, y -> {option}")));
    lines.extend(
        ["where y <= 4", "where y <= x + 1", "where x != 3", "", "", ""]
            .choose(random)
            .map(|it| it.to_string()),
    );
    lines.join("\n")
}

#[test]
fn proved_laws_agree_with_the_plain_solver() {
    let (run, mut proved) = (Run::default(), [0, 0]);
    for seed in 0..cases(30) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (source, convention) =
            (Source::new(&random_rules(random), &[]).unwrap(), Convention::new(seed % 3 == 0));
        let game = Game::new(&source, &run);
        let points = (0..40).flat_map(|x| (0..40).map(move |y| point_of(&[x, y], 2)));
        let points = Vec::from_iter(points.filter(|point| source.program.admits(point).unwrap()));
        let Answer { laws, formula, .. } = answer(&source, convention, None, 1.0);
        let scope = Variables { names: source.variables().to_vec(), ..Variables::default() };
        let formula = formula
            .map(|text| Parser::new(&text, Syntax::Expression, scope).unwrap().number().unwrap());
        for law in laws {
            let mut plain = Plain::new(&game, &run);
            for point in &points {
                let right = plain.of_sum(&[*point], convention).unwrap();
                let tuple = [point[0], point[1], right].map(i128::from);
                let has = law.set.contains(&tuple[..law.set.tracks().len()]);
                assert_eq!(
                    has,
                    right == 0 || law.subject == Subject::Values,
                    "{} at {tuple:?}",
                    source.text()
                );
                assert!(
                    formula.iter().all(|node| (node.value(&tuple).unwrap() != 0) == (right == 0)),
                    "{}",
                    source.text()
                );
            }
            proved[usize::from(law.subject == Subject::Values)] += 1;
            let parts =
                if law.subject == Subject::Values && !convention.is_misere() { 2 } else { 1 };
            let mut by_law = ByLaw::new(law, &source, convention, &run).unwrap();
            for _ in 0..5 {
                let sum = Vec::from_iter(points.choose_multiple(random, parts).copied());
                let wins = |judge: &mut dyn Judge<Point>| {
                    let verdict = Verdict::of(&game, judge, &sum, usize::MAX, &run).unwrap();
                    let left = |to: &str| BTreeSet::from_iter(game.read(to).unwrap());
                    (
                        verdict.outcome,
                        BTreeSet::from_iter(verdict.moves.iter().map(|it| left(&it.to))),
                    )
                };
                let right = wins(&mut *by_values(&game, &sum, convention).unwrap());
                assert_eq!(wins(&mut by_law), right, "{} at {sum:?}", source.text());
            }
        }
    }
    assert!(proved.iter().all(|&count| count >= 10), "{proved:?}");
}

#[test]
fn a_law_that_is_changed_at_one_position_is_refuted_there() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for (rules, left, right) in [
        ("wythoff", "(grundy == 0)", "(min(x, y) == floor(abs(x - y)*phi))"),
        ("x, y -> x - k, k for k in 1..min(x, y)", "(grundy == 0)", "(x == 0 || y < lowbit(x))"),
        ("x, y -> u, y for u in 0..x - 1; x, y -> x, u for u in 0..y - 1", "grundy", "xor(x, y)"),
        ("x, y -> x - 1, y; x, y -> x, y - 1", "g(x, y)", "(x + y) % 2"),
    ] {
        let source = Source::new(rules, &[]).unwrap();
        for _ in 0..cases(1) {
            let [x, y] = [(); 2].map(|()| random.random_range(0..1_i128 << 80));
            let claim = format!("{left} == xor({right}, x == {x} && y == {y})");
            let Answer { reason, findings, .. } =
                answer(&source, Convention::Normal, Some(&claim), 100.0);
            assert_eq!(
                (reason, findings.counterexample.map(|it| it.0)),
                (None, Some(vec![x, y])),
                "{claim}"
            );
        }
    }
}

#[test]
fn a_forged_proof_fails() {
    let (run, own) = (Run::default(), tracks::numbers(1, 0));
    let (logic, store) = (Logic::new(Base::BINARY, &run), Store::new(None, run.clone()));
    let multiples = logic.linear(&[(own[0], 1), (VALUE, -2)], 0, Test::IsZero).unwrap();
    let even = logic.exists(&multiples, |track| track == VALUE).unwrap();
    let nearly = logic.minus(&even, &logic.tuple(&own, &[1 << 90]).unwrap()).unwrap();
    for (rules, set, fault) in [
        ("n -> n - 1", &even, None),
        ("n -> n - 1", &nearly, Some("false at n = 1237940039285380274899124224")),
        ("n -> n - 1; where n != 1000", &even, Some("false at n = 1000")),
        ("n -> n - 1; n -> n + 1", &even, Some("play is not shown to end")),
        ("n -> [n - 1] + [0]", &even, Some("rules that split")),
        ("n -> n - 1 if n*n > 0", &even, Some("cannot multiply")),
    ] {
        let (law, source) = (
            Law { subject: Subject::Outcomes, set: set.clone() },
            Source::new(rules, &[]).unwrap(),
        );
        match (
            verify(&save(&law, &source, Convention::Normal, &store).unwrap(), false, &run),
            fault,
        ) {
            (Ok(_), None) => {}
            (Err(Error::Damaged { cause, .. }), Some(fault)) if cause.contains(fault) => {}
            (found, _) => panic!("{rules}: {found:?}"),
        }
    }
    // Without its loop on zeros, the automaton would give a number two answers.
    let mut transitions = logic.transitions(&even).unwrap();
    transitions.remove(0);
    assert_eq!(logic.with_transitions(&own, &transitions).unwrap(), None);
}
