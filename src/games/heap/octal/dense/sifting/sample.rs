//! Marks the splits that are not to be sifted, which gives most of a heap's options.

use super::parts::{self, BOUND, COLUMNS, Parts, RUN, VECTOR};
use super::slots::{PAGE, Page};
use super::tiles::Tiles;
use crate::games::heap::marks::take_word;
use crate::games::heap::octal::moves::Moves;
use crate::run::simd::Avx2;

/// The values of so many runs are made before any is marked, so that their loads overlap.
const AT_ONCE: usize = 8;

/// A byte for each value, by its column byte and then its row byte.
type Marks = [u8; BOUND];

pub struct Sample<'a> {
    pub parts: &'a Parts,
    pub tiles: &'a Tiles,
    pub moves: &'a Moves,
    /// The heaps that are solved, and the pages that their values take.
    pub solved: usize,
    pub pages: usize,
}

/// The least part that leaves a solved heap of `left` counters.
pub fn first_solved(left: usize, solved: usize) -> usize {
    (left + 1).saturating_sub(solved).max(1)
}

impl Sample<'_> {
    /// Gives each heap from `first` its pages of `missing`: the values that no split has whose parts
    /// are solved and not sifted.
    #[inline(always)]
    pub fn find_missing(&self, missing: &mut [Page], first: usize, simd: Avx2) {
        let (takes, heaps) = (&self.moves.splitting, first..first + missing.len() / self.pages);
        // Several heaps may leave the same number of counters, whose marks then serve for them all.
        let mut lefts: Vec<usize> =
            takes.iter().flat_map(|taken| heaps.start - taken..heaps.end - taken).collect();
        lefts.sort_unstable();
        lefts.dedup();
        let mut marks: Box<Marks> = Box::new([0; _]);
        let mut seen = vec![[0; COLUMNS]; self.pages];
        missing.fill([u64::MAX; _]);
        let mut starts = self.tiles.sampled.clone();
        for left in lefts {
            let (first, tiled) = (first_solved(left, self.solved), &self.tiles.parts);
            let after = (tiled.end..self.moves.half(left) + 1).rev().step_by(RUN);
            starts.truncate(self.tiles.sampled.len());
            starts.extend((first..tiled.start).step_by(RUN));
            starts.extend(after.map(|last| last + 1 - RUN));
            self.mark(&mut marks, (left, first), &starts, simd);
            take_marks(&mut marks, &mut seen, simd);
            for heap in takes.iter().map(|taken| left + taken).filter(|heap| heaps.contains(heap)) {
                let missing = missing[self.pages * (heap - heaps.start)..].as_flattened_mut();
                missing.iter_mut().zip(seen.as_flattened()).for_each(|(rows, seen)| *rows &= !seen);
            }
        }
    }

    /// Marks a run of the splits of `left` from each of `starts`, none of which is below `first`.
    #[inline(always)]
    fn mark(&self, marks: &mut Marks, (left, first): (usize, usize), starts: &[usize], simd: Avx2) {
        let splits = self.parts.splits(left, first).runs(0, (left / 2 + RUN - first) / RUN + 1);
        let mut runs = [[[[0; 4]; 2]; RUN / VECTOR]; AT_ONCE];
        for starts in starts.chunks(AT_ONCE) {
            for (run, start) in runs.iter_mut().zip(starts) {
                let splits = splits.runs(start - first, 1);
                for (vector, places) in run.iter_mut().enumerate() {
                    let (rows, columns) = splits.values(vector, simd);
                    *places = simd.pairs_of_bytes(rows, columns);
                }
            }
            // With a load for each place, marks take half as long again on some processors.
            for run in &runs[..starts.len()] {
                for &places in bytemuck::cast_ref::<_, [u32; RUN / 2]>(run) {
                    marks[places as usize & 0xffff] = u8::MAX;
                    marks[places as usize >> 16] = u8::MAX;
                }
            }
        }
    }
}

/// Turns the marks into bits, and clears them.
#[inline(always)]
fn take_marks(marks: &mut Marks, seen: &mut [Page], simd: Avx2) {
    let marks: &mut [[[u8; 64]; 4]; 256] = bytemuck::cast_mut(marks);
    for (page, seen) in seen.iter_mut().enumerate() {
        for (column, rows) in seen.iter_mut().enumerate() {
            let marks = &mut marks[usize::from(parts::column_byte(PAGE * page + column))][page % 4];
            *rows = take_word(marks, simd);
        }
    }
}
