//! Choosing the looks that are likeliest to show a witness for a rare code.
//!
//! If a small common heap i has code r xor s, then any heap that has code s at a distance of i and
//! a take before it reaches rare code r by splitting off i. Frequent codes s are the best guess.
//! But values follow slow rhythms, and a look that serves one phase misses another. So in a long
//! stretch the looks are chosen anew, by greedy set cover on the heaps of one batch.

use std::cmp::Reverse;

use super::slices::{BURST, Look, Slices};
use crate::games::heap::octal::survey::Survey;
use crate::games::heap::values::Values;

/// The small heaps that are split off go up to this.
pub const HEAD: usize = 1 << 14;

pub type Burst = [Look; BURST];

pub struct Candidates {
    /// For each code, the distances of the moves that xor an earlier heap's code with it.
    distances: Vec<Vec<u32>>,
    /// The codes seen lately, the most frequent first, with the round in which each joins in.
    sources: Vec<(usize, usize)>,
}

impl Candidates {
    /// Splits off heaps up to `head`. `sample` says how often each code has lately occurred.
    pub fn new(values: &Values, survey: &Survey, head: usize, sample: &[usize]) -> Self {
        let (space, moves) = (survey.space, &survey.moves);
        let mut distances = vec![Vec::new(); sample.len()];
        let changes_class = |taken: &&usize| space.parity.is_some() && *taken % 2 == 1;
        distances[0].extend(moves.shortening.iter().filter(changes_class).map(|&k| k as u32));
        for heap in (1..=head).filter(|&heap| !space.is_rare(values.get(heap), heap)) {
            let splits = moves.splitting.iter().map(|taken| (heap + taken) as u32);
            distances[space.code(values.get(heap))].extend(splits);
        }
        let heaps: usize = sample.iter().sum();
        let seen = sample.iter().enumerate().filter(|(_, count)| **count > 0);
        let mut sources: Vec<_> = seen.map(|(code, count)| (heaps / (3 * count), code)).collect();
        sources.sort_unstable();
        Candidates { distances, sources }
    }

    /// Up to about `most` looks for the rare code `wanted`, which take the sources in turn.
    pub fn looks(&self, wanted: usize, most: usize, slices: &Slices) -> Vec<Look> {
        let (mut waiting, mut joined) = (self.sources.iter().peekable(), Vec::new());
        let (mut looks, mut round) = (Vec::new(), 0);
        while looks.len() < most {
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
                let look =
                    distances.next().map(|&distance| slices.look(*source, distance as usize));
                looks.extend(look);
                look.is_some()
            });
            round += 1;
        }
        looks
    }
}

/// Puts first the looks that show the most of the heaps still `open`, from the start of the batch.
///
/// Each round takes any look whose gain reaches a bar, and the bar is then halved.
#[inline(always)]
pub fn by_greedy_cover(looks: &[Look], mut open: Vec<u8>, slices: &Slices) -> Vec<Look> {
    // A look's gain only falls, so its last count is a bound.
    let mut waiting: Vec<(Look, usize)> = looks.iter().map(|&look| (look, usize::MAX)).collect();
    let (mut chosen, mut bar) = (Vec::new(), open.len());
    open.push(0);
    while bar > 0 {
        let round = chosen.len();
        // The open heaps are moved to suit each shift in turn, so that no look need be.
        for shift in 0..8 {
            for (look, gain) in &mut waiting {
                if *look % 8 == shift && *gain >= bar {
                    let shown = slices.bytes(*look, open.len());
                    *gain = bytes_in_common(&open, shown);
                    if *gain >= bar {
                        open.iter_mut().zip(shown).for_each(|(open, shown)| *open &= !shown);
                        chosen.push((*look, std::mem::take(gain)));
                    }
                }
            }
            let before = [&[0], &open[..]].concat();
            open = open.iter().zip(before).map(|(byte, before)| byte << 1 | before >> 7).collect();
        }
        open.rotate_left(1);
        chosen[round..].sort_by_key(|&(_, gain)| Reverse(gain));
        let best = waiting.iter().map(|&(_, gain)| gain).max().unwrap_or(0);
        bar = best.min(bar) / 2;
    }
    let mut chosen: Vec<Look> = chosen.into_iter().map(|(look, _)| look).collect();
    let mut taken = chosen.clone();
    taken.sort_unstable();
    chosen.extend(looks.iter().filter(|look| taken.binary_search(look).is_err()));
    chosen
}

/// Slices are sparse, so this is nearly the number of bits in common, and quicker to count.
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

/// Gathers looks that share their shift, keeping their order as far as may be.
pub fn in_bursts(looks: &[Look]) -> Vec<Burst> {
    let (mut bursts, mut filling) = (Vec::<Burst>::new(), [(0, BURST); 8]);
    for &look in looks {
        let (burst, filled) = &mut filling[look as usize % 8];
        if *filled == BURST {
            (*burst, *filled) = (bursts.len(), 0);
            bursts.push([look; BURST]);
        }
        bursts[*burst][*filled] = look;
        *filled += 1;
    }
    bursts
}
