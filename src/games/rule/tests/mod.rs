//! Random rules, by every method, against the plain solver; and the parser against any text.

mod author;
mod folds;
mod language;
mod shapes;

use std::collections::BTreeMap;

use author::Author;
use proptest::prelude::*;
use proptest::sample::select;

use super::boxes::{Mirror, bands};
use super::compile::{Compiled, Task};
use super::grid::Bounds;
use super::language::{Point, Program, point_of};
use super::lister::Lister;
use super::methods::Methods;
use super::outcomes::Outcomes;
use super::position::by_values;
use super::shapes::{Moves, heap_game};
use super::{EXAMPLES, Game, Request, Source, Tabulated, Theorem, judge, require_sequence};
use crate::engine::plain::Plain;
use crate::engine::{Convention, Verdict};
use crate::error::Result;
use crate::run::Run;
use crate::store::Store;
use crate::testing::{assert_judged_rightly, mutated, seeded};

type Rows = Vec<(Point, u64)>;

fn plain_rows(source: &Source, convention: Convention, max: &[u64], run: &Run) -> Result<Rows> {
    let (game, bounds, mut rows) = (Game::new(source, run), Bounds::new(max).unwrap(), Vec::new());
    let mut plain = Plain::new(&game, run);
    for point in (0..bounds.volume()).map(|index| bounds.point(index)) {
        if source.program.admits(&point)? {
            rows.push((point, plain.of_sum(&[point], convention)?));
        }
    }
    Ok(rows)
}

/// Each row with its value, which is 0 in a list of P-positions.
fn rows_of(stored: Result<Tabulated>, arity: usize) -> Result<Rows> {
    let (Tabulated { table, rows: spans, .. }, mut rows) = (stored?, Vec::new());
    for span in spans {
        table.for_each_row(span, |row| {
            rows.push((point_of(row, arity), row.get(arity).copied().unwrap_or(0)));
            Ok(())
        })?;
    }
    Ok(rows)
}

/// Each optimisation is on in some, and off in others.
const METHODS: [Methods; 5] = [
    Methods::ALL,
    Methods { compiled: false, shaped: Some(false), shared: Some(false) },
    Methods { compiled: true, shaped: Some(false), shared: Some(true) },
    Methods { compiled: true, shaped: Some(true), shared: Some(false) },
    Methods { compiled: false, shaped: Some(true), shared: Some(true) },
];

/// Returns whether the rules have a table. If they have none, every method for values must say so.
#[track_caller]
fn assert_every_method_agrees(
    text: &str,
    convention: Convention,
    max: &[u64],
    store: &Store,
) -> bool {
    let source = Source::new(text, &[]).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let right = plain_rows(&source, convention, max, &store.run).ok();
    for methods in METHODS {
        let request = Request { methods, ..Request::new(&source, convention, max, None).unwrap() };
        let assert_is = |found: Result<Rows>, right: Option<Rows>, kind| {
            let error = found.as_ref().err().map(ToString::to_string);
            assert!(
                found.ok() == right,
                "{kind}, {methods:?}, {convention:?}, to {max:?}: {error:?}\n{text}"
            );
        };
        assert_is(rows_of(request.values(store), max.len()), right.clone(), "values");
        // A position with a winning move is not listed further, so a fault in the rules may not show.
        let lost = right.clone().map(|rows| rows.into_iter().filter(|row| row.1 == 0).collect());
        let list = rows_of(request.p_positions(store), max.len());
        if lost.is_some() {
            assert_is(list, lost, "outcomes");
        }
    }
    if let Some(mut lost) = right.clone().filter(|_| !source.program.splits()) {
        lost.retain(|row| row.1 == 0);
        assert_carries_on(&source.program, convention, max, &lost, &store.run);
    }
    right.is_some()
}

/// Gives the solver of outcomes the P-positions up to a point, as a run that was stopped there would, and
/// requires that it find the `right` ones after that.
fn assert_carries_on(
    program: &Program,
    convention: Convention,
    max: &[u64],
    right: &Rows,
    run: &Run,
) {
    let bounds = Bounds::new(max).unwrap();
    let last = bounds.point(bounds.volume() * 5 / 8);
    let (given, later): (Vec<_>, Vec<_>) =
        right.iter().map(|row| row.0).partition(|&it| it <= last);
    for methods in &METHODS[3..] {
        let (mut outcomes, mut found) =
            (Outcomes::new(program, convention, bounds, *methods, run).unwrap(), Vec::new());
        given.iter().for_each(|point| outcomes.give(point, &last).unwrap());
        if outcomes
            .solve(Some(&last), &|_, _| true, &mut |more| {
                found.extend(more.points);
                Ok(())
            })
            .unwrap()
        {
            found.retain(|&point| point > last);
            assert!(found == later, "{methods:?}, {convention:?}, to {max:?}\n{}", program.text);
        }
    }
}

/// The fast paths that rules take in a box.
fn paths(text: &str, convention: Convention, max: &[u64], run: &Run) -> Vec<&'static str> {
    let (program, bounds) = (Program::parse(text, &[]).unwrap(), Bounds::new(max).unwrap());
    let moves = Moves::new(&program, max, run);
    let (found, listed) = moves.chosen(|_, _| true);
    let mut paths = Vec::from_iter(found.iter().flat_map(shapes::kinds));
    paths.extend((!found.is_empty() && !listed.is_empty()).then_some("shapes and lists"));
    paths.extend((!found.is_empty() && !program.conditions.is_empty()).then_some("where"));
    paths.extend(
        bands(&found, &bounds, 3, true).filter(|_| listed.is_empty()).map(|_| "bands of values"),
    );
    if let [most] = max {
        paths.extend(heap_game(&program, &moves, *most).map(|found| match found {
            (_, 1..) => "code past small heaps",
            _ if program.splits() => "code",
            _ => "set",
        }));
    }
    if !program.splits() {
        let outcomes = Outcomes::new(&program, convention, bounds, METHODS[4], run).unwrap();
        paths.extend(
            [None, Some("bands"), Some("cut rows")][outcomes.cut().min(1)
                + usize::from(outcomes.cut() == max.len() - 1 && max.len() > 1)],
        );
        let is_cut = outcomes.cut() > 0;
        let is_solved = outcomes.solve(None, &|_, _| false, &mut |_| Ok(())).unwrap_or(false);
        paths.extend((is_solved && is_cut && !listed.is_empty()).then_some("bands of probes"));
        paths.extend(
            (is_cut && found.iter().any(|it| it.is_segment())).then_some("bands of segments"),
        );
        paths.extend(is_solved.then_some(if listed.is_empty() { "rows" } else { "probes" }));
    }
    paths.sort_unstable();
    paths.dedup();
    paths
}

#[test]
fn surds_and_the_tests_of_numbers_have_the_plain_solvers_table() {
    let store = Store::new(None, Run::default());
    for text in [
        "n -> n - k for k in 1..n if is_prime(k - 3) || is_square(9 - k)",
        "n -> n - k for k in 1..n if is_fib(k - 2) && nim_mul(n, k) % 3",
        "n -> n - k for k in ceil(sqrt(n + 1))..n; n -> n / phi if n > 0",
    ] {
        assert!(assert_every_method_agrees(text, Convention::Normal, &[150], &store), "{text}");
    }
}

/// The small heaps may have any values: large ones, rare ones, or one for the empty heap.
#[test]
fn a_code_carries_on_from_small_heaps_with_other_moves() {
    let store = Store::new(None, Run::new(3).unwrap());
    let codes = ["1..n - 1", "0..n", "1..n/2 if 2*a != n"].into_iter().zip([" - 1", " - 2", ""]);
    for (turns, take) in codes {
        for small in [
            "",
            "n -> n - k for k in 1..n if n < 256",
            "n -> [] if n == 0",
            "n -> 300 if n == 7",
            "n -> n - k for k in 1..n if n < 257",
        ] {
            let text = format!("n -> [a] + [n{take} - a] for a in {turns} if n > 4; {small}");
            let source = Source::new(&text, &[]).unwrap();
            let [listed, fastest] = [METHODS[2], Methods::ALL].map(|methods| {
                let request = Request::new(&source, Convention::Normal, &[3000], None).unwrap();
                rows_of(Request { methods, ..request }.values(&store), 1).ok()
            });
            assert!(listed == fastest && listed.is_some() != small.contains("300"), "{text}");
        }
    }
}

/// Set `RULE_CASES` to try more.
#[test]
fn random_rules_have_the_plain_solvers_table_by_every_method() {
    let (store, mut taken) = (Store::new(None, Run::new(3).unwrap()), BTreeMap::<_, u64>::new());
    let cases = std::env::var("RULE_CASES").map_or(240, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let mut author = Author::new(seed);
        let is_heap = author.names.len() == 1 && seed % 2 == 0;
        let text = if is_heap { author.heap_game() } else { author.rules() };
        let splits = Program::parse(&text, &[]).unwrap().splits();
        let convention = Convention::new(!splits && seed % 3 == 0);
        // Rows of one word and of several, along the last number and along another.
        let boxes: &[&[u64]] = match author.names.len() {
            1 => &[&[70]],
            2 => &[&[14, 15], &[14, 15], &[3, 70]],
            _ => &[&[6, 4, 5], &[5, 6, 4], &[3, 12, 1]],
        };
        let max = boxes[(seed / 6) as usize % boxes.len()];
        let paths = match assert_every_method_agrees(&text, convention, max, &store) {
            true => paths(&text, convention, max, &store.run),
            false => vec!["no table"],
        };
        paths.into_iter().for_each(|path| *taken.entry(path).or_default() += 1);
    }
    taken.retain(|path, _| !path.starts_with("bands"));
    assert!(taken.len() == 15 && taken.values().all(|count| 100 * count > cases), "{taken:?}");
    assert!(4 * taken["no table"] < cases, "{taken:?}");
}

/// The plain solver is too slow for rows of many words, so the values of listed moves stand in for it.
#[test]
fn long_rows_have_the_outcomes_that_the_values_give() {
    let (store, mut cuts) = (
        Store::new(None, Run::new(3).unwrap()),
        ["bands", "cut rows", "bands of values", "bands of probes", "bands of segments"]
            .map(|path| (path, 0)),
    );
    let cases = std::env::var("RULE_CASES").map_or(90, |cases| cases.parse::<u64>().unwrap() / 3);
    for (seed, mut author) in (0..cases).map(|seed| (seed, Author::new(seed))) {
        let max = match author.names.len() {
            1 => continue,
            2 => &[6, 1600][..],
            _ => &[4, 7, 270],
        };
        // Most games have Nim's moves, which have a fast way of their own.
        let names = author.names.join(", ");
        let nim = author
            .names
            .iter()
            .map(|it| format!("{} for k in 1..{it}", names.replace(it, &format!("{it} - k"))));
        let mut moves = Vec::from_iter(nim.take(if seed % 4 < 2 { 3 } else { 0 }));
        let is_wanted = |moves: &String| {
            let program = Program::parse(&format!("{names} -> {moves}"), &[]).unwrap();
            let (shapes, listed) = Moves::new(&program, max, &store.run).chosen(|_, _| true);
            !moves.contains(" l in ")
                && (seed % 5 < 2 || listed.is_empty() && !shapes.iter().any(|it| it.is_segment()))
        };
        let count = if moves.is_empty() { 3 } else { 1 };
        moves.extend(std::iter::repeat_with(|| author.shaped()).filter(is_wanted).take(count));
        let text: String = moves.iter().map(|it| format!("{names} -> {it}\n")).collect();
        let source = Source::new(&text, &[]).unwrap();
        let by = |methods| Request {
            methods,
            ..Request::new(&source, Convention::new(seed % 2 == 0), max, None).unwrap()
        };
        let Ok(mut right) = rows_of(by(METHODS[2]).values(&store), max.len()) else { continue };
        assert!(
            rows_of(by(METHODS[4]).values(&store), max.len()).unwrap() == right,
            "{seed}: {text}"
        );
        right.retain(|row| row.1 == 0);
        assert!(
            rows_of(by(METHODS[4]).p_positions(&store), max.len()).unwrap() == right,
            "{seed}: {text}"
        );
        assert_carries_on(&source.program, Convention::new(seed % 2 == 0), max, &right, &store.run);
        let paths = paths(&text, Convention::new(seed % 2 == 0), max, &store.run);
        cuts.iter_mut().for_each(|(path, count)| *count += u64::from(paths.contains(path)));
    }
    assert!(cuts.iter().all(|cut| 40 * cut.1 > cases), "{cuts:?}");
}

#[test]
fn the_examples_have_the_plain_solvers_table_in_both_conventions() {
    let store = Store::new(None, Run::new(3).unwrap());
    for (name, text) in EXAMPLES {
        let program = Program::parse(text, &[]).unwrap();
        if name == "epstein" || !program.is_plain() {
            continue;
        }
        let most = [70, 16, 9, 3, 2, 2][program.arity() - 1];
        assert!(assert_every_method_agrees(
            name,
            Convention::Normal,
            &vec![most; program.arity()],
            &store
        ));
        let most = if program.splits() { [6, 2, 1][program.arity() - 1] } else { most };
        assert!(assert_every_method_agrees(
            name,
            Convention::Misere,
            &vec![most; program.arity()],
            &store
        ));
    }
}

#[test]
fn play_far_outside_the_box_agrees_with_the_plain_solver() {
    let store = Store::new(None, Run::new(3).unwrap());
    for (text, max) in [
        ("n, m -> n - k, 2*k for k in 1..min(n, m)", &[90, 2][..]),
        ("x, y -> x + 3*k, y - 1 for k in 0..2; x, y -> x - k, y for k in 1..x", &[9, 24]),
        ("n -> 3*n + 1 if n % 2 == 1 && n > 1; n -> n/2 if n % 2 == 0 && n > 0", &[3000]),
        ("n -> n + k for k in 1..40 if n + k < 900", &[20]),
        ("x, y -> x - 1, y + 2**40 if x > 0; x, y -> x, y/3 if y > 0", &[2, 2]),
    ] {
        assert!(assert_every_method_agrees(text, Convention::Normal, max, &store), "{text}");
    }
}

#[test]
fn numbers_that_rise_to_a_bound_are_solved_in_a_mirror() {
    let store = Store::new(None, Run::new(3).unwrap());
    for (text, max, is_mirrored) in [
        ("n -> n + k for k in 1..n; where n <= 90", &[90][..], true),
        ("n -> n + k for k in 1..n; where n <= 90", &[60], false),
        ("n -> n + 3; n -> n + k for k in 1..n/9 if k % 2; where n < 70 && n != 33", &[80], true),
        (
            "x, y -> x + k, y for k in 1..9; x, y -> x + k, y + k for k in 1..y; where x + y <= 20",
            &[20, 20],
            true,
        ),
        ("x, y -> x + k, y - 1 for k in 0..9; where x <= 12; where y <= 30", &[12, 30], true),
        ("x, y -> x + 1, y; x, y -> x - 2, y - 1; where x <= 12", &[12, 9], false),
    ] {
        let (program, bounds) = (Program::parse(text, &[]).unwrap(), Bounds::new(max).unwrap());
        assert_eq!(Mirror::new(&program, &bounds, &store.run).is_some(), is_mirrored, "{text}");
        for convention in [Convention::Normal, Convention::Misere] {
            assert!(assert_every_method_agrees(text, convention, max, &store), "{text}");
        }
    }
}

#[test]
fn sums_are_judged_as_the_plain_solver_judges_them() {
    let run = Run::default();
    for name in ["wythoff", "euclid", "lasker", "couples", "maximum-nim", "turnips"] {
        let source = Source::new(name, &[]).unwrap();
        let game = Game::new(&source, &run);
        let points =
            [[6, 4], [3, 5], [6, 4]].map(|numbers| point_of(&numbers, source.program.arity()));
        for (parts, is_misere) in (0..=3).flat_map(|parts| [(parts, false), (parts.min(2), true)]) {
            let sum = points[..parts].to_vec();
            let mut judge = by_values(&game, &sum, Convention::new(is_misere)).unwrap();
            assert_judged_rightly(&game, &mut *judge, [sum.clone()]);
        }
    }
}

#[test]
fn the_outcome_of_a_position_has_the_winning_moves_that_its_value_has() {
    let run = Run::default();
    for (text, numbers) in [
        ("wythoff", &[20, 31][..]),
        ("wythoff", &[12, 20]),
        ("chocolate", &[9, 4, 7]),
        ("euclid", &[600, 417]),
        ("lasker", &[9]),
        ("x, y -> x - 1, y - 2; x, y -> x - 3, y; x, y -> x, y - 4", &[900, 801]),
        ("n, m -> n - k, 2*k for k in 1..min(n, m)", &[50, 9]),
    ] {
        let source = Source::new(text, &[]).unwrap();
        let (game, sum) = (Game::new(&source, &run), vec![point_of(numbers, numbers.len())]);
        for convention in [Convention::Normal, Convention::Misere] {
            let [right, found] = [false, true].map(|outcomes| {
                let mut judge = judge(&source, &game, &sum, convention, outcomes, None).unwrap();
                let verdict = Verdict::of(&game, &mut *judge, &sum, 99, &run).unwrap();
                (verdict.outcome, Vec::from_iter(verdict.moves.into_iter().map(|it| it.to)))
            });
            assert_eq!(found, right, "{text}");
        }
    }
}

/// Otherwise the tests above would hold the interpreter against itself.
#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn rules_are_compiled_on_this_processor() {
    let program = Source::new("wythoff", &[]).unwrap().program;
    assert!(compiled(&program).iter().all(Option::is_some));
}

fn compiled(program: &Program) -> [Option<Compiled>; 3] {
    let (bounds, all) =
        (Bounds::new(&vec![3; program.arity()]).unwrap(), 0..program.statements.len());
    let probe = if program.splits() { Task::Record } else { Task::Probe(bounds, [1; 8]) };
    [Task::Mark(bounds), Task::Record, probe]
        .map(|task| Compiled::new(program, &Vec::from_iter(all.clone()), Convention::Normal, task))
}

fn assert_is_read_again(text: &str) {
    if let Ok(program) = Program::parse(text, &[]) {
        let again = Program::parse(&program.text, &[]).unwrap();
        assert_eq!(format!("{again:?}"), format!("{program:?}"), "{text}");
        let run = Run::new(1).unwrap();
        if program.is_plain() {
            Moves::new(&program, &vec![9; program.arity()], &run);
            compiled(&program);
        } else {
            Lister::new(&program, true, &run);
        }
        if require_sequence(&program).is_ok() {
            Theorem::of(&program, Convention::Normal);
        }
    }
}

#[test]
fn the_text_that_a_table_keeps_is_read_as_the_same_rules() {
    (0..100).for_each(|seed| assert_is_read_again(&Author::new(seed).rules()));
}

const WORDS: &str = "n k x , , -> -> for in if let where .. [ ] { } ( ) ; \n = + - * / % ** < == ! not && 0 1 2 1e40 min g # → \" p S in score symmetric cyclic partition subsets len sum";

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn slips_never_panic(text in select(EXAMPLES.to_vec()).prop_flat_map(|example| mutated(&Program::without(example.1, &[]).unwrap()))) {
        assert_is_read_again(&text);
    }

    #[test]
    fn any_run_of_tokens_never_panics(
        start in select(vec!["", "n -> ", "n -> [n", "n -> n - k for k in ", "n -> 0; where ", "let c = ", "let S = {1, 2}; n, x -> n, 0; ", "let S = {(1, 2)}; n -> 0 for ", "n -> n - 1 if n ", "partition p; p -> ", "partition p; p -> (p[k] for k in "]),
        words in prop::collection::vec(select(Vec::from_iter(WORDS.split(' '))), 0..9),
        gap in select(vec!["", " "]),
    ) {
        assert_is_read_again(&(start.to_owned() + &words.join(gap)));
    }
}
