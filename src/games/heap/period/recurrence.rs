//! Finding where a long run of values occurs again.
//!
//! A few probes rule out nearly every place, a vector of places at a time. In a nearly periodic
//! table many places pass them, and fail at one flaw, which lies either in the run or in the table.
//! So a place that fails late gives a probe of each kind, and a flaw costs one long comparison.

use std::ops::Range;

use crate::games::heap::values::{Value, Values};

const PLACES: usize = 64;
const PROBES: usize = 4;
const PIECE: usize = 512;

/// The last of `starts` at which `values` has `run`, which is not empty.
pub fn last<V: Value>(values: &[V], run: &[V], starts: Range<usize>) -> Option<usize> {
    let mut finder = Finder::new(run);
    let mut blocks = starts.clone().step_by(PLACES).rev();
    blocks.find_map(|first| finder.among(values, first..starts.end.min(first + PLACES), true))
}

/// The first of `starts` at which `values` has `run`, which is not empty and no wider.
pub fn first(values: &Values, run: &mut Values, starts: Range<usize>) -> Option<usize> {
    fn find<V: Value>(values: &[V], run: &[V], starts: Range<usize>) -> Option<usize> {
        let mut finder = Finder::new(run);
        let mut blocks = starts.clone().step_by(PLACES);
        blocks.find_map(|first| finder.among(values, first..starts.end.min(first + PLACES), false))
    }
    run.widen_to(values.width());
    match (values, &*run) {
        (Values::U8(values), Values::U8(run)) => find(values, run, starts),
        (Values::U16(values), Values::U16(run)) => find(values, run, starts),
        (Values::U32(values), Values::U32(run)) => find(values, run, starts),
        _ => unreachable!("both have one width"),
    }
}

struct Finder<'a, V> {
    run: &'a [V],
    /// Places in the run, and one in the table.
    probes: [usize; PROBES],
    flaw: usize,
}

impl<'a, V: Value> Finder<'a, V> {
    fn new(run: &'a [V]) -> Self {
        Finder { run, probes: std::array::from_fn(|probe| run.len() * probe / PROBES), flaw: 0 }
    }

    #[inline]
    fn among(&mut self, values: &[V], starts: Range<usize>, backwards: bool) -> Option<usize> {
        if starts.len() == PLACES {
            let mut alive = [true; PLACES];
            for probe in self.probes {
                let probed = &values[starts.start + probe..][..PLACES];
                alive.iter_mut().zip(probed).for_each(|(alive, &v)| *alive &= v == self.run[probe]);
            }
            if alive == [false; PLACES] {
                return None;
            }
        }
        let is_at = |&start: &usize| self.is_at(values, start);
        if backwards { starts.rev().find(is_at) } else { { starts }.find(is_at) }
    }

    fn is_at(&mut self, values: &[V], start: usize) -> bool {
        let here = &values[start..][..self.run.len()];
        let differs = |&probe: &usize| here.get(probe) != self.run.get(probe);
        if self.probes.iter().any(differs) || differs(&self.flaw.wrapping_sub(start)) {
            return false;
        }
        let Some(differs) = last_difference(here, self.run) else { return true };
        self.probes.rotate_right(1);
        (self.probes[0], self.flaw) = (differs, start + differs);
        false
    }
}

/// The last place at which two slices of one length differ.
pub fn last_difference<V: Value>(a: &[V], b: &[V]) -> Option<usize> {
    let mut pieces = a.chunks(PIECE).zip(b.chunks(PIECE)).enumerate();
    let (piece, (a, b)) = pieces.rfind(|(_, (a, b))| a != b)?;
    a.iter().zip(b).rposition(|(a, b)| a != b).map(|place| PIECE * piece + place)
}
