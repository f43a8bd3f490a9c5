//! Going through rows on all threads, with results and errors that never depend on the threads.

use std::ops::Range;

use crate::error::Result;
use crate::run::{Growth, Run};

/// The rows that a formula takes at once. A few vectors of them stay in the cache.
pub const BATCH: u64 = 1 << 13;
/// The rows that a thread takes at once: a whole number of checksum blocks.
const SHARE: u64 = 1 << 16;

pub fn pieces(rows: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    rows.clone().step_by(size as usize).map(move |start| start..rows.end.min(start + size))
}

/// The number of marks that are set.
pub fn count(marks: &[bool]) -> u64 {
    // Eight at a time, as the bytes of a word. No byte of a sum of 128 words overflows.
    let (words, rest) = bytemuck::cast_slice::<bool, u8>(marks).as_chunks();
    let sum = |words: &[[u8; 8]]| words.iter().map(|&word| u64::from_ne_bytes(word)).sum::<u64>();
    let bytes = words.chunks(128).map(|words| sum(words).to_ne_bytes());
    let total = |bytes: &[u8]| bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>();
    bytes.map(|bytes| total(&bytes)).sum::<u64>() + total(rest)
}

/// Has `work` add each batch of `rows` to a tally, and yields the tallies in order.
pub fn scan<Tally: Default + Send>(
    rows: Range<u64>,
    run: &Run,
    work: impl Fn(Range<u64>, &mut Tally) -> Result<()> + Sync,
) -> impl Iterator<Item = Result<Tally>> {
    let stage = run.stage("rows", rows.end - rows.start).growing(Growth::Even);
    let share = move |rows: Range<u64>| -> Result<Tally> {
        run.check()?;
        let mut tally = Tally::default();
        pieces(rows.clone(), BATCH).try_for_each(|batch| work(batch, &mut tally))?;
        stage.advance(rows.end - rows.start);
        Ok(tally)
    };
    pieces(rows, 64 * SHARE * run.threads as u64).flat_map(move |round| {
        let shares: Vec<_> = pieces(round, SHARE).collect();
        run.map(shares.len(), |index| share(shares[index].clone()))
    })
}
