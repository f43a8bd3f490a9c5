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
use crate::run::simd::{Block, Simd, load};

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

/// Makes each group in turn of the probes that hit the most heaps still `open`, until only `few`
/// are. The heaps are bits from the start of the batch, with a word to spare at the end.
#[inline(always)]
pub fn by_greedy_cover(
    probes: &[Probe],
    (mut open, few): (Vec<Block>, usize),
    bitmaps: &Bitmaps,
    simd: impl Simd,
) -> Vec<ProbeGroup> {
    // The probes of each shift, as their gains and their places in the list.
    let mut waiting: [Vec<(Reverse<usize>, usize)>; 8] = Default::default();
    for (place, &probe) in probes.iter().enumerate() {
        waiting[probe as usize % 8].push((Reverse(usize::MAX), place));
    }
    let (mut groups, blocks) = (Vec::new(), open.len());
    let mut shifted = open.clone();
    for shift in (0..8).cycle() {
        let waiting = &mut waiting[shift];
        if waiting.len() < PROBES_PER_GROUP
            || simd.occupied_bytes(
                blocks,
                #[inline(always)]
                |block| open[block],
            ) <= few
        {
            break;
        }
        // Shifting the open heaps is cheaper than shifting the hits of every probe.
        for block in 0..blocks {
            let before = if block > 0 { open[block - 1][3] } else { 0 };
            let [a, b, c, d] = open[block];
            shifted[block] = match shift {
                0 => open[block],
                _ => simd.shifted_down([before, a, b, c], [d; 4], 64 - shift as u32),
            };
        }
        let shifted = &shifted[..blocks];
        for (Reverse(gain), place) in waiting.iter_mut() {
            let hits = bitmaps.bytes(probes[*place], blocks);
            *gain = simd.occupied_bytes(
                blocks,
                #[inline(always)]
                |block| simd.both(shifted[block], load(&hits[block])),
            );
        }
        waiting.select_nth_unstable(PROBES_PER_GROUP - 1);
        let group: ProbeGroup = std::array::from_fn(|best| probes[waiting[best].1]);
        waiting.drain(..PROBES_PER_GROUP);
        let mut hits = vec![[0; 4]; blocks + 1];
        for probe in group {
            for (hits, bytes) in hits.iter_mut().zip(bitmaps.bytes(probe, blocks)) {
                *hits = simd.union(*hits, load(bytes));
            }
        }
        for block in 0..blocks {
            let hits = simd.shifted_down(hits[block], hits[block + 1], shift as u32);
            open[block] = simd.minus(open[block], hits);
        }
        groups.push(group);
    }
    let mut rest: Vec<usize> = waiting.iter().flatten().map(|&(_, place)| place).collect();
    rest.sort_unstable();
    groups.extend(grouped(&rest.into_iter().map(|place| probes[place]).collect::<Vec<_>>()));
    groups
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
