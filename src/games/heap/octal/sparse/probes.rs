//! Chooses the probes that are likeliest to find a witness for a rare value.
//!
//! Let the rare value have rank r, and a small common heap i have rank r xor s. Heap n reaches the
//! rare value by taking k and splitting off i whenever heap n − k − i has rank s. So each such move
//! is a probe, and the probes for frequent ranks s are tried first.
//!
//! But the values are often nearly periodic, and a probe that suits one phase misses another. So in
//! a long run the probes are *trained*: put in a better order by greedy set cover on one batch.

use std::cmp::Reverse;

use super::bitmaps::{Bitmaps, PROBES_PER_GROUP, Probe};
use crate::games::heap::octal::classifier::Classifier;
use crate::games::heap::values::Values;

/// No probe splits off a heap larger than this.
pub const LARGEST_PART: usize = 1 << 14;

pub type ProbeGroup = [Probe; PROBES_PER_GROUP];

pub struct Candidates {
    /// For each rank, the distances of the moves that xor an earlier heap's rank with it.
    distances: Vec<Vec<u32>>,
    /// The ranks s seen lately, the most frequent first, each after the round from which it is
    /// used.
    sources: Vec<(usize, usize)>,
}

impl Candidates {
    /// `frequencies` says how often each rank has lately occurred.
    pub fn new(
        values: &Values,
        classifier: &Classifier,
        largest_part: usize,
        frequencies: &[usize],
    ) -> Self {
        let (space, moves) = (classifier.space, &classifier.moves);
        let mut distances = vec![Vec::new(); frequencies.len()];
        let changes_class = |taken: &&usize| space.parity.is_some() && *taken % 2 == 1;
        distances[0].extend(moves.shortening.iter().filter(changes_class).map(|&k| k as u32));
        for heap in (1..=largest_part).filter(|&heap| !space.is_rare(values.get(heap), heap)) {
            let splits = moves.splitting.iter().map(|taken| (heap + taken) as u32);
            distances[space.rank(values.get(heap))].extend(splits);
        }
        let heaps: usize = frequencies.iter().sum();
        let seen = frequencies.iter().enumerate().filter(|(_, count)| **count > 0);
        let mut sources: Vec<_> = seen.map(|(rank, count)| (heaps / (3 * count), rank)).collect();
        sources.sort_unstable();
        Candidates { distances, sources }
    }

    /// Up to about `most` probes for the rare value of rank `wanted`. Each round adds one for each
    /// source in use.
    pub fn probes(&self, wanted: usize, most: usize, bitmaps: &Bitmaps) -> Vec<Probe> {
        let (mut waiting, mut joined) = (self.sources.iter().peekable(), Vec::new());
        let (mut probes, mut round) = (Vec::new(), 0);
        while probes.len() < most {
            while let Some(&(joins, source)) =
                waiting.next_if(|s| s.0 <= round || joined.is_empty())
            {
                joined.push((source, self.distances[source ^ wanted].iter()));
                round = round.max(joins);
            }
            if joined.is_empty() {
                break;
            }
            joined.retain_mut(|(source, distances)| {
                let probe =
                    distances.next().map(|&distance| bitmaps.probe(*source, distance as usize));
                probes.extend(probe);
                probe.is_some()
            });
            round += 1;
        }
        probes
    }
}

/// Puts first the probes that hit the most `open` heaps, which are bits from the start of the
/// batch.
///
/// Each round takes every probe whose gain reaches a threshold, and then halves the threshold.
#[inline(always)]
pub fn by_greedy_cover(probes: &[Probe], mut open: Vec<u8>, bitmaps: &Bitmaps) -> Vec<Probe> {
    // A probe's gain only falls, so it need not be counted again while its last count is too low.
    let mut waiting: Vec<(Probe, usize)> =
        probes.iter().map(|&probe| (probe, usize::MAX)).collect();
    let (mut chosen, mut threshold) = (Vec::new(), open.len());
    open.push(0);
    while threshold > 0 {
        let round = chosen.len();
        // Shifting the open heaps eight times is cheaper than shifting the hits of every probe.
        for shift in 0..8 {
            for (probe, gain) in &mut waiting {
                if *probe % 8 == shift && *gain >= threshold {
                    let hits = bitmaps.bytes(*probe, open.len());
                    *gain = bytes_in_common(&open, hits);
                    if *gain >= threshold {
                        open.iter_mut().zip(hits).for_each(|(open, hits)| *open &= !hits);
                        chosen.push((*probe, std::mem::take(gain)));
                    }
                }
            }
            let before = [&[0], &open[..]].concat();
            open = open.iter().zip(before).map(|(byte, before)| byte << 1 | before >> 7).collect();
        }
        open.rotate_left(1);
        chosen[round..].sort_by_key(|&(_, gain)| Reverse(gain));
        let best = waiting.iter().map(|&(_, gain)| gain).max().unwrap_or(0);
        threshold = best.min(threshold) / 2;
    }
    let mut chosen: Vec<Probe> = chosen.into_iter().map(|(probe, _)| probe).collect();
    let mut taken = chosen.clone();
    taken.sort_unstable();
    chosen.extend(probes.iter().filter(|probe| taken.binary_search(probe).is_err()));
    chosen
}

/// The bitmaps have few ones, so this is nearly the number of bits in common, and quicker to count.
#[inline(always)]
fn bytes_in_common(a: &[u8], b: &[u8]) -> usize {
    let mut counts = [0_u8; 64];
    for (a, b) in a.as_chunks::<64>().0.iter().zip(b.as_chunks::<64>().0) {
        for lane in 0..64 {
            counts[lane] += u8::from(a[lane] & b[lane] != 0);
        }
    }
    counts.iter().map(|&count| usize::from(count)).sum()
}

/// Groups the probes that are equal modulo 8, keeping their order as far as possible.
pub fn grouped(probes: &[Probe]) -> Vec<ProbeGroup> {
    let (mut groups, mut filling) = (Vec::<ProbeGroup>::new(), [(0, PROBES_PER_GROUP); 8]);
    for &probe in probes {
        let (group, filled) = &mut filling[probe as usize % 8];
        if *filled == PROBES_PER_GROUP {
            (*group, *filled) = (groups.len(), 0);
            groups.push([probe; PROBES_PER_GROUP]);
        }
        groups[*group][*filled] = probe;
        *filled += 1;
    }
    groups
}
