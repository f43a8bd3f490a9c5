//! Divides the splits of a call's heaps into *tiles*. The end of each is sampled, and the rest sifted.

use std::ops::Range;

use super::parts::RUN;
use crate::formula::gcd;
use crate::games::heap::octal::moves::Moves;

/// The most heaps in a call. The larger part of a split is solved, if the smaller is at least this.
pub const HEAPS: usize = 256;
/// A round has about this many turns, if its tiles can then have between so many runs.
const TURNS: usize = 14;
const SHORTEST: usize = 8;
pub const LONGEST: usize = 64;
/// Fewer splits than this are not worth tiling.
pub const FEWEST_SPLITS: usize = 4 * SHORTEST * RUN;

pub struct Tiles {
    /// The smaller parts that they cover.
    pub parts: Range<usize>,
    /// The first smaller part of each run that is sampled.
    pub sampled: Vec<usize>,
    /// A *round* sifts every tile after every take. For each of its *turns*, the amount that is taken
    /// and the first smaller part.
    pub round: Vec<(usize, usize)>,
    /// The runs that a turn sifts.
    pub runs: usize,
}

/// Whole runs of the smaller parts that are not small, and that every splitting move from `heap` on
/// allows.
pub fn parts(moves: &Moves, heap: usize) -> Range<usize> {
    let half = moves.half(heap.saturating_sub(moves.least_split() + moves.spread()));
    HEAPS..half / RUN * RUN
}

impl Tiles {
    /// For the heaps from `first`, each of which is to have about so many `marks`.
    pub fn new(moves: &Moves, first: usize, marks: usize) -> Self {
        let (parts, takes) = (parts(moves, first), &moves.splitting);
        let all = parts.len() / RUN;
        let count = all.div_ceil((all * takes.len() / TURNS).clamp(SHORTEST, LONGEST));
        let length = all.div_ceil(count);
        let runs = length - marks.div_ceil(RUN * count * takes.len()).min(length - 1);
        // Neighbouring heaps have like values. A step near the golden section scatters the tiles.
        let meets_all = |&step: &usize| gcd(step as u128, count as u128) == 1;
        let step = (count * 38 / 100..).find(meets_all).unwrap_or(1);
        let start = |tile: usize| parts.start + RUN * (tile * length).min(all - length);
        let sampled = |tile| (runs..length).map(move |run| start(tile) + RUN * run);
        let turns = |nth| takes.iter().map(move |&taken| (taken, start(nth * step % count)));
        let sampled = (0..count).flat_map(sampled).collect();
        let round = (0..count).flat_map(turns).collect();
        Tiles { parts, sampled, round, runs }
    }
}
