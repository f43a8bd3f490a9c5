//! Shapes have just the moves that the interpreter lists, and are found however those are written.

use std::collections::BTreeSet;

use super::author::Author;
use crate::formula::Steps;
use crate::games::rule::grid::Bounds;
use crate::games::rule::language::{Point, Program};
use crate::games::rule::shapes::{Moves, Shape, heap_game, minus};
use crate::run::Run;
use crate::text::show::joined;

pub fn kinds(shape: &Shape) -> impl Iterator<Item = &'static str> {
    let kind = match (shape.offsets.len(), shape.directions.len()) {
        _ if shape.is_segment() => "segment",
        (_, 0) => "offsets",
        (1, 1) => "line",
        (_, 1) => "lines",
        _ => "cone",
    };
    let guard = shape.guards.iter().all(|guard| !guard.is_always()).then_some("guard");
    [kind].into_iter().chain(guard).chain((!shape.filter.is_always()).then_some("filter"))
}

/// The options that a shape gives, by its definition.
fn options(shape: &Shape, point: &Point) -> Vec<Point> {
    let mut found = Vec::from_iter(shape.offsets.iter().filter_map(|offset| minus(point, offset)));
    for step in &shape.directions {
        let line = |&first: &Point| std::iter::successors(Some(first), |last| minus(last, step));
        found = found.iter().flat_map(line).collect();
    }
    let turns = if shape.is_segment() { shape.turns(point, u64::MAX) } else { 0..u64::MAX };
    let has_moves = shape.guards.iter().any(|guard| guard.holds(point));
    let is_option = |(turn, option): &(u64, Point)| {
        has_moves && turns.contains(turn) && shape.filter.holds(option)
    };
    (0..).zip(found).filter(is_option).map(|it| it.1).collect()
}

#[test]
fn a_random_statement_has_the_options_of_its_shapes() {
    let (run, mut shaped) = (Run::default(), 0);
    let cases = std::env::var("RULE_CASES").map_or(600, |cases| 3 * cases.parse::<u64>().unwrap());
    for seed in 0..cases {
        let mut author = Author::new(seed);
        let text = format!("{} -> {}", author.names.join(", "), author.shaped());
        let (program, max) = (
            Program::parse(&text, &[]).unwrap(),
            [&[31][..], &[11, 10], &[4, 5, 4]][author.names.len() - 1],
        );
        let ((shapes, listed), bounds) =
            (Moves::new(&program, max, &run).chosen(|_, _| true), Bounds::new(max).unwrap());
        shaped += u64::from(listed.is_empty());
        for point in
            (0..bounds.volume()).map(|index| bounds.point(index)).filter(|_| listed.is_empty())
        {
            let mut right = BTreeSet::new();
            let mut note = |parts: &[Point]| right.insert(parts[0]) | true;
            program
                .for_each_option(&program.statements, &point, &mut Steps::new(&run), &mut note)
                .unwrap();
            let found = BTreeSet::from_iter(shapes.iter().flat_map(|shape| options(shape, &point)));
            assert_eq!(found, right, "{text}, at {point:?}");
        }
    }
    assert!(2 * shaped > cases && 10 * shaped < 9 * cases, "{shaped}");
}

#[test]
fn a_shape_is_found_however_it_is_written() {
    let vectors = |all: &[Point]| joined(all.iter().map(|it| joined(&it[..2], ",")), " ");
    let described = |shape: &Shape| {
        format!(
            "{}: {} | {}",
            joined(kinds(shape), " "),
            vectors(&shape.offsets),
            vectors(&shape.directions)
        )
    };
    for (moves, expected) in [
        ("x - k, y for k in 1..x", "line: 1,0 | 1,0"),
        ("u, y for u in 0..x - 1", "line: 1,0 | 1,0"),
        ("x + k, y for k in -x..-1", "line: 1,0 | 1,0"),
        ("x - k, y for k in 1..max(x, y)", "line: 1,0 | 1,0"),
        (
            "x - k, y for k in 0..x + y + 1 if x >= k && k > 0 && !(x == 0 && y == 0)",
            "line: 1,0 | 1,0",
        ),
        ("x - k, y - k for k in 1..min(x, y)", "line: 1,1 | 1,1"),
        ("u, v for u in 0..x - 1, v in 0..y if x - u == y - v", "line: 1,1 | 1,1"),
        ("x - 2*k, y - k for k in 1..x/2", "line: 2,1 | 2,1"),
        ("x, y - k for k in 3..1000", "line: 0,3 | 0,1"),
        ("x - k, y for k in 1..x if x + y > 2", "line guard: 1,0 | 1,0"),
        ("x - k, y for k in 1..x - 1", "line filter: 1,0 | 1,0"),
        ("x - k, y for k in 1..x if is_prime(x + y - k)", "line filter: 1,0 | 1,0"),
        ("0, y if x > 0", "line filter: 1,0 | 1,0"),
        ("x - k, y for k in 1..x if k % 3 != 0", "lines: 1,0 2,0 | 3,0"),
        ("x - k, y - l for k in 1..x, l in 1..y if abs(k - l) <= 1", "lines: 1,1 1,2 2,1 | 1,1"),
        ("x - k, y - l for k in 0..x, l in 0..y if k + l > 0", "cone: 0,1 1,0 | 0,1 1,0"),
        ("x - k, y - l for k in 1..x, l in k..2*k", "cone: 1,1 1,2 | 1,1 1,2"),
        ("x, y - k for k in 3..99", "segment: 0,3 | 0,1"),
        ("x - k, y for k in 1..x/2", "segment: 1,0 | 1,0"),
        ("x - k, y for k in y + 1..isqrt(x)", "segment: 1,0 | 1,0"),
        ("x - k, y - 1 for k in 0..x if k == 2 || k == 5", "offsets: 2,1 5,1 | "),
        ("x - k**3, y for k in 1..x", "offsets: 1,0 8,0 27,0 64,0 | "),
        ("x - k, y + k for k in 1..x", ""),
        ("x - k, y for k in 1..x if x % k == 0", ""),
        ("x - k, y for k in 1..x if 9/y > 1", ""),
    ] {
        let program = Program::parse(&format!("x, y -> {moves}"), &[]).unwrap();
        let (shapes, _) = Moves::new(&program, &[100, 100], &Run::default()).chosen(|_, _| true);
        assert_eq!(joined(shapes.iter().map(described), "; "), expected, "{moves}");
    }
}

#[test]
fn a_heap_game_is_found_however_it_is_written() {
    for (rules, expected) in [
        ("n -> [a] + [n - 1 - a] for a in 1..n - 1", "0.6"),
        ("n -> n - 1 if n > 1; n -> [a] + [n - 1 - a] for a in 1..(n - 1)/2", "0.6"),
        ("n -> [a] + [b] for a in 0..n, b in 0..a if a + b == n - 1 && a > 0", "0.6"),
        ("n -> [a] + [n - k - a] for k in {1, 2}, a in 0..n", "0.77"),
        ("n -> [a] + [n - k - a] for k in 1..2, a in 0..(n - k)/2", "0.77"),
        ("n -> [a] + [n - k - a] for k in {1, 2}, a in 0..(n - k)/2", "0.77"),
        ("n -> [] if n <= 2 && n > 0; n -> n - 2; n -> [a] + [n - 3 - a] for a in 0..n", "0.137"),
        ("n -> [a] + [n - a] for a in 1..n/2 if 2*a != n", "grundy"),
        ("n -> n - k for k in 1..n; n -> [a] + [n - a] for a in 1..n/2", "4.[3]"),
        ("n -> n - k for k in 0..n if k > 2 && k < 50; n -> n - 1", "sub:1,3..49"),
        ("n -> n - k*k for k in 1..isqrt(n)", "sub:1,4,9,16,25,36,49,64,81,100"),
        ("n -> [a] + [n - a] for a in 1..n/2 if n > 2", "4.0 from 50"),
        ("n -> [a] + [n - a] for a in 1..n/2 if n != 50", ""),
        ("n -> [a] + [n - 1 - a] for a in 2..n - 3", ""),
        ("n -> n - 3; where n != 7", ""),
    ] {
        let program = Program::parse(rules, &[]).unwrap();
        let found = heap_game(&program, &Moves::new(&program, &[100], &Run::default()), 100);
        let found = found.map(|(rules, first)| format!("{rules} from {first}"));
        assert_eq!(joined(found, "").trim_end_matches(" from 0"), expected, "{rules}");
    }
}
