//! The fast solvers against the definition, and against each other.

use proptest::prelude::*;

use super::bits::Portable;
use super::grundy::Grundy;
use super::search::Search;
use super::shape::{self, Shape};
use super::sieve::Tops;
use super::sink::{Batch, Each, Sink};
use super::{plain, position};
use crate::error::Result;
use crate::run::{Kernel, Run};
use crate::testing::seeded;

fn runs() -> impl Iterator<Item = Run> {
    let run = |(threads, kernel)| Run { threads, kernel, ..Run::default() };
    [3, 1, 2].into_iter().zip(Kernel::available()).map(run)
}

fn in_order(bound: &Shape, run: &Run) -> Vec<Shape> {
    let mut found = Vec::new();
    let sink = Each::new(|rows| {
        found.push(Shape::new(rows));
        Ok(())
    });
    Search::plan(bound, |_| 0.0, &"it", run).unwrap().run(&mut [sink], run).unwrap();
    found
}

/// The number of positions, and a sum over them that does not depend on their order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Digest(u64, u64);

impl Sink for Digest {
    fn take(&mut self, batch: &impl Batch) -> Result<()> {
        for lower in batch.lower() {
            let mix = |hash: u64, &length| {
                (hash ^ u64::from(length)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
            };
            *self = Digest(
                self.0 + 1,
                self.1.wrapping_add(batch.upper().iter().chain(lower).fold(1, mix)),
            );
        }
        Ok(())
    }
}

fn digest(lanes: usize, find: impl FnOnce(&mut [Digest]) -> Result<()>) -> Digest {
    let mut digests = vec![Digest::default(); lanes];
    find(&mut digests).unwrap();
    digests.iter().fold(Digest::default(), |a, b| Digest(a.0 + b.0, a.1.wrapping_add(b.1)))
}

fn agrees_with_the_definition(bound: &Shape) {
    let values = plain::values(bound, &Run::default()).unwrap();
    let mut shapes: Vec<&Shape> = values.keys().collect();
    shapes.sort();
    assert_eq!(bound.positions(), shapes.len() as f64);
    let losing: Vec<Shape> = shapes.iter().filter(|s| values[s] == 0).map(|&s| s.clone()).collect();
    let winning: Vec<_> = bound.bites().filter(|&bite| values[&bound.after(bite)] == 0).collect();
    for run in runs() {
        assert_eq!(in_order(bound, &run), losing, "{bound}");
        let all = Grundy::plan_all(bound, 0.0, &"it", &run).unwrap().of_all(&run).unwrap();
        assert!(
            all[1..].iter().map(|&v| u64::from(v)).eq(shapes.iter().map(|s| values[s])),
            "{bound}"
        );
        assert_eq!(position::winning_bites(bound, &run).unwrap(), winning, "{bound}");
        assert_eq!(position::value(bound, &run).unwrap(), values[bound], "{bound}");
    }
}

/// Shapes of about `positions` shapes at most: longer rows are shortened until it is so.
fn shapes(
    heights: std::ops::Range<usize>,
    longest: u32,
    positions: f64,
) -> impl Strategy<Value = Shape> {
    prop::collection::vec(1..=longest, heights).prop_map(move |mut rows| {
        rows.sort_by(|a, b| b.cmp(a));
        while Shape::new(&rows).positions() > positions {
            rows.iter_mut().for_each(|length| *length -= (*length / 8).max(u32::from(*length > 1)));
        }
        Shape::new(&rows)
    })
}

#[test]
fn boxes_agree_with_the_definition() {
    for (rows, cols) in
        [(1, 1), (1, 300), (2, 2), (2, 70), (3, 4), (3, 30), (4, 17), (5, 11), (8, 8), (20, 3)]
    {
        agrees_with_the_definition(&Shape::rectangle(rows, cols).unwrap());
    }
}

#[test]
fn lopsided_shapes_agree_with_the_definition() {
    let hook = [vec![70, 2], vec![1; 60]].concat();
    for rows in [
        &hook[..],
        &[1100, 1],
        &[140, 70, 1],
        &[70, 66, 2, 1],
        &[90, 9, 5, 1, 1],
        &[45, 45, 1, 1, 1],
    ] {
        agrees_with_the_definition(&Shape::new(rows));
    }
}

#[test]
fn a_long_hook_costs_only_the_shapes_inside_it() {
    let hook = Shape::new(&[vec![1200], vec![1; 999]].concat());
    let bites = position::winning_bites(&hook, &Run::default()).unwrap();
    assert_eq!(bites, [shape::Bite { row: 1, col: 1001 }]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_shape_agrees_with_the_definition(bound in shapes(1..12, 20, 8000.0)) {
        agrees_with_the_definition(&bound);
    }

    #[test]
    fn the_narrow_routes_agree_with_the_sieve(bound in shapes(3..5, 2500, 4e8), lanes in 1_usize..4) {
        let by_sieve = digest(1, |sinks| Tops::new(bound.rows()).find(Portable, sinks, &|_| Ok(())));
        for run in runs() {
            let mut search = Search::plan(&bound, |_| 0.0, &"it", &run).unwrap();
            search.lanes = lanes;
            prop_assert_eq!(digest(lanes, |sinks| search.run(sinks, &run)), by_sieve);
        }
        prop_assert!(in_order(&bound, &Run::default()).is_sorted());
    }

    /// The transpose has another layout altogether.
    #[test]
    fn the_sieve_agrees_with_itself_transposed(bound in shapes(5..16, 40, 1e7), lanes in 1_usize..5) {
        let mut transposed: Vec<Shape> = in_order(&bound.transposed(), &Run::default()).iter().map(Shape::transposed).collect();
        transposed.sort();
        prop_assert_eq!(in_order(&bound, &Run::default()), transposed);
        let find = |lanes| digest(lanes, |sinks| Tops::new(bound.rows()).find(Portable, sinks, &|_| Ok(())));
        prop_assert_eq!(find(lanes), find(1));
    }
}
