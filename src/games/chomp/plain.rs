//! The Grundy value from its definition: the least value that no bite reaches.
//!
//! One hash look-up for each square of each shape inside the position. It is the yardstick for
//! the fast solvers.

use rustc_hash::FxHashMap;

use super::shape::{self, Shape};
use crate::error::Result;
use crate::nimber::mex;
use crate::run::Run;

/// The value of every position inside `bound`.
pub fn values(bound: &Shape, run: &Run) -> Result<FxHashMap<Shape, u64>> {
    let mut values = FxHashMap::default();
    let mut rows = vec![0; bound.height()];
    // A bite leads to a shape that is earlier in this order.
    while shape::step(&mut rows, bound.rows()) {
        run.check()?;
        let shape = Shape::new(&rows);
        let value = mex(shape.bites().map(|bite| values[&shape.after(bite)]));
        values.insert(shape, value);
    }
    Ok(values)
}
