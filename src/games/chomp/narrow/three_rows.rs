//! Three rows (p, q, r), in time and bits of the order of the width squared.
//!
//! Over p and q, the P-position has the least r ≤ q that neither the same p nor the same q has
//! used. Two kinds of P-position bar more than that. After (p, k, k), a bite in the second row
//! reaches it from every r ≥ k, which caps r for this p. After (k, k, r), a bite in the top row
//! reaches it from every q ≥ k, which retires this r.
//!
//! The cells (p, q) are taken 64 × 64 at a time, and their r a word of 64 at a time. Most words
//! are used up for all 64 p or all 64 q, and a summary skips them. A strip of 64 p is a job of the
//! wavefront, and its stops are runs of strips of q.

use std::sync::Mutex;

use super::super::bits::{Simd, Tile, Zeroed, low_bits, ones};
use super::super::sink::{Listed, Sink};
use super::super::wavefront::{self, Call, lock};
use crate::error::Result;

/// Strips of q to a stop.
const STOP: usize = 16;

/// The r that each of 64 consecutive lengths of one row has used.
struct Strip<'a> {
    /// Bit b of `used[word][i]` is r = 64·word + b, for the i-th length.
    used: &'a mut [Tile],
    /// For each word, r that are barred for all 64 lengths.
    barred: &'a mut [u64],
}

struct Lane<'a, K> {
    sink: &'a mut K,
    tops: Strip<'a>,
    /// For each p, one more than the longest r that it may still take.
    caps: [usize; 64],
    /// For each p, its (q, r) so far, if the sink needs them in order.
    held: Vec<Vec<[u32; 2]>>,
}

/// The words of r that the strip `index` of q can reach.
fn words(bound: [usize; 3], index: usize) -> usize {
    index.min(bound[2] / 64) + 1
}

fn all_words(bound: [usize; 3], lanes: usize) -> usize {
    let strips = bound[1] / 64 + 1;
    (0..strips).map(|index| words(bound, index)).sum::<usize>() + lanes * words(bound, strips)
}

pub fn useful_lanes(bound: [usize; 3], threads: usize) -> usize {
    threads.min(bound[1] / (64 * STOP) + 1)
}

pub fn bytes(bound: [usize; 3], lanes: usize) -> f64 {
    let held = 64 * bound[1] * size_of::<[u32; 2]>();
    (all_words(bound, lanes) * (size_of::<Tile>() + 8) + held) as f64
}

/// Runs a lane for each sink. `advance` is told of the shapes done, and may stop the work.
pub fn find<K: Sink>(
    bound: [usize; 3],
    simd: impl Simd,
    sinks: &mut [K],
    advance: &(dyn Fn(u64) -> Result<()> + Sync),
) -> Result<()> {
    let total = all_words(bound, sinks.len());
    let (mut used, mut barred) = (Zeroed::new(total)?, Zeroed::new(total)?);
    let (mut used, mut barred) = (&mut used[..], &mut barred[..]);
    let mut strip = |index| Strip {
        used: used.split_off_mut(..words(bound, index)).unwrap_or_default(),
        barred: barred.split_off_mut(..words(bound, index)).unwrap_or_default(),
    };
    let strips = bound[1] / 64 + 1;
    let mut seconds: Vec<Strip> = (0..strips).map(&mut strip).collect();
    let stops: Vec<_> = seconds.chunks_mut(STOP).map(Mutex::new).collect();
    let lane = |sink| Lane { sink, tops: strip(strips), caps: [0; 64], held: vec![Vec::new(); 64] };
    let mut lanes: Vec<_> = sinks.iter_mut().map(lane).collect();
    let retired = Mutex::new(vec![0; words(bound, strips)]);
    let last_strip = |job: usize| job.min(strips - 1);
    let count = |job| last_strip(job) / STOP + 1;
    wavefront::run(&mut lanes, bound[0] / 64 + 1, count, |lane, Call { job, stop }| {
        if stop == 0 {
            lane.begin(bound, job);
        }
        for (index, seconds) in (stop * STOP..=last_strip(job)).zip(lock(&stops[stop]).iter_mut()) {
            let mut retired = (index == job).then(|| lock(&retired));
            let retired = retired.as_mut().map(|words| &mut words[..=index.min(bound[2] / 64)]);
            simd.run(
                #[inline(always)]
                || lane.fill(simd, (job, index), bound[1], seconds, retired),
            )?;
        }
        if stop + 1 == count(job) {
            lane.release(job)?;
            return advance(lane.cells(bound, job));
        }
        advance(0)
    })
}

impl<K: Sink> Lane<'_, K> {
    fn begin(&mut self, bound: [usize; 3], job: usize) {
        let words = words(bound, job).min(self.tops.used.len());
        self.tops.used[..words].fill([0; 64]);
        self.tops.barred[..words].fill(0);
        let is_top = |p| (1..=bound[0]).contains(&p);
        self.caps = std::array::from_fn(|i| if is_top(64 * job + i) { bound[2] + 1 } else { 0 });
    }

    /// The shapes whose top row is in a strip.
    fn cells(&self, bound: [usize; 3], job: usize) -> u64 {
        let under = |p: usize| {
            let (q, r) = (p.min(bound[1]) as u64, p.min(bound[2]) as u64);
            (r + 1) * (r + 2) / 2 + (q - r) * (r + 1)
        };
        ((64 * job).max(1)..=(64 * job + 63).min(bound[0])).map(under).sum()
    }

    /// Finds the r of the cells where a strip of p crosses a strip of q. If they are the same
    /// strip, it is that of q's first use, and `retired` holds the r that earlier ones retired.
    #[inline(always)]
    fn fill(
        &mut self,
        simd: impl Simd,
        (job, index): (usize, usize),
        longest_second: usize,
        seconds: &mut Strip,
        mut retired: Option<&mut [u64]>,
    ) -> Result<()> {
        let in_bound = low_bits(longest_second + 1 - 64 * index);
        // For each p, the q that still lack their r.
        let mut pending = [in_bound; 64];
        if let Some(retired) = &retired {
            seconds.barred.copy_from_slice(retired);
            pending = std::array::from_fn(|i| in_bound & low_bits(i + 1));
        }
        let mut active = u64::MAX;
        let mut found = [[0; 2]; 64];
        let mut word = 0;
        while active != 0 {
            let Some(open) = first_open(simd, &self.tops.barred[word..], &seconds.barred[word..])
            else {
                break;
            };
            word += open;
            let barred = self.tops.barred[word] | seconds.barred[word];
            let (tops, used) = (&mut self.tops.used[word], &mut seconds.used[word]);
            for i in ones(active) {
                let p = 64 * job + i;
                let within_cap = low_bits(self.caps[i].saturating_sub(64 * word));
                let was_free = within_cap & !(tops[i] | barred);
                let (mut free, mut waiting, mut count) = (was_free, pending[i], 0);
                if word < index && retired.is_none() {
                    for j in ones(waiting & simd.rows_with_room(used, used, free)) {
                        let room = free & !used[j];
                        let taken = room & room.wrapping_neg();
                        free ^= taken;
                        used[j] |= taken;
                        waiting ^= u64::from(room != 0) << j;
                        let r = 64 * word as u32 + room.trailing_zeros();
                        found[count % 64] = [(64 * index + j) as u32, r];
                        count += usize::from(room != 0);
                        if free == 0 {
                            break;
                        }
                    }
                } else {
                    // Here r may meet q, or q may meet p.
                    for j in ones(waiting) {
                        let q = 64 * index + j;
                        let room = free & !used[j] & low_bits(q + 1 - 64 * word);
                        if room == 0 {
                            continue;
                        }
                        let (taken, r) = (
                            room & room.wrapping_neg(),
                            64 * word + room.trailing_zeros() as usize,
                        );
                        free ^= taken;
                        used[j] |= taken;
                        waiting ^= 1 << j;
                        found[count] = [q as u32, r as u32];
                        count += 1;
                        if r == q {
                            self.caps[i] = r;
                            free &= taken - 1;
                        }
                        if let Some(retired) = retired.as_mut().filter(|_| q == p) {
                            retired[word] |= taken;
                            used[j..].iter_mut().for_each(|used| *used |= taken);
                        }
                    }
                }
                tops[i] |= was_free ^ free;
                pending[i] = waiting;
                active ^= u64::from(waiting == 0 || self.caps[i] <= 64 * (word + 1)) << i;
                if K::ORDERED {
                    self.held[i].extend(&found[..count]);
                } else if count > 0 {
                    self.sink.take(&Listed { upper: &[p as u32], lower: &found[..count] })?;
                }
            }
            let unusable = |i: usize| tops[i] | !low_bits(self.caps[i].saturating_sub(64 * word));
            self.tops.barred[word] |= (0..64).fold(u64::MAX, |all, i| all & unusable(i));
            seconds.barred[word] |= used.iter().fold(u64::MAX, |all, used| all & used);
            word += 1;
        }
        Ok(())
    }

    fn release(&mut self, job: usize) -> Result<()> {
        for (p, held) in
            (64 * job as u32..).zip(&mut self.held).filter(|(_, held)| !held.is_empty())
        {
            held.sort();
            self.sink.take(&Listed { upper: &[p], lower: held })?;
            held.clear();
        }
        Ok(())
    }
}

/// The first word in which some bit is set in neither `a` nor `b`.
#[inline(always)]
fn first_open(simd: impl Simd, a: &[u64], b: &[u64]) -> Option<usize> {
    let mut from = 0;
    for (&a, &b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        if simd.occupied(simd.minus([u64::MAX; 4], simd.union(a, b))) != 0 {
            break;
        }
        from += 4;
    }
    (from..a.len().min(b.len())).find(|&word| a[word] | b[word] != u64::MAX)
}
