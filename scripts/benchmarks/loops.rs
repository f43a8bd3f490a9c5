//! The program that one would write for each game of the `rule` benchmark.
//!
//! `loops GAME MAX` prints a digest of the values up to MAX, or else how many P-positions there are.
//! `loops complete N` prints one value.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A value is among the options of a position if its place holds that position's number.
struct Seen(Vec<u32>);

impl Seen {
    fn new() -> Self {
        Seen(vec![u32::MAX; 1 << 16])
    }

    fn mark(&mut self, value: u32, position: usize) {
        // No value needs more than 16 bits, and saying so spares a check.
        self.0[..1 << 16][usize::from(value as u16)] = position as u32;
    }

    fn mex(&self, position: usize) -> u32 {
        self.0.iter().take_while(|&&mark| mark == position as u32).count() as u32
    }
}

/// Wythoff's game, which is over once the piles add up to less than `LEAST`. The takes from both piles
/// are at most `MOST`, and differ by up to `SLACK`.
fn wythoff<const LEAST: usize, const MOST: usize, const SLACK: usize>(max: usize) -> Vec<u32> {
    let (side, mut seen) = (max + 1, Seen::new());
    let mut g = vec![0; side * side];
    for x in 0..side {
        for y in LEAST.saturating_sub(x)..side {
            let here = x * side + y;
            for k in 1..x + 1 {
                seen.mark(g[here - k * side], here);
            }
            for &value in &g[here - y..here] {
                seen.mark(value, here);
            }
            for k in 1..x.min(y + SLACK).min(MOST) + 1 {
                if SLACK == 0 {
                    seen.mark(g[here - k * side - k], here);
                    continue;
                }
                for l in (k - SLACK).max(1)..(k + SLACK).min(y) + 1 {
                    seen.mark(g[here - k * side - l], here);
                }
            }
            g[here] = seen.mex(here);
        }
    }
    g
}

fn divisors(max: usize) -> Vec<u32> {
    let (mut g, mut seen) = (vec![0; max + 1], Seen::new());
    for n in 1..max + 1 {
        for d in 1..n {
            if (n as u32).is_multiple_of(d as u32) {
                seen.mark(g[n - d], n);
            }
        }
        g[n] = seen.mex(n);
    }
    g
}

/// A move splits a heap of more than `LEAST` in two of at least `PART`, which must differ unless
/// they `MAY_MATCH`.
fn splitting<const LEAST: usize, const PART: usize, const MAY_MATCH: bool>(max: usize) -> Vec<u32> {
    let (mut g, mut seen) = (vec![0; max + 1], Seen::new());
    for n in LEAST + 1..max + 1 {
        for a in PART..(n + usize::from(MAY_MATCH)).div_ceil(2) {
            seen.mark(g[a] ^ g[n - a], n);
        }
        g[n] = seen.mex(n);
    }
    g
}

/// A move adds to the number at most as much again, and may not pass `max`.
fn rising(max: usize) -> Vec<u32> {
    let (mut g, mut seen) = (vec![0; max + 1], Seen::new());
    for n in (0..max + 1).rev() {
        for &value in &g[n + 1..max.min(2 * n) + 1] {
            seen.mark(value, n);
        }
        g[n] = seen.mex(n);
    }
    g
}

/// Three piles of Nim while the pass is unused. Each line has a flag for its P-position.
fn pass(side: usize) -> usize {
    let (mut along_x, mut count) = (vec![false; side * side], 0);
    for x in 0..side {
        let mut along_y = vec![false; side];
        for (y, along_x) in along_x.chunks_mut(side).enumerate() {
            let mut flags = along_x.iter().zip(&along_y).enumerate();
            let is_open = |z: usize| x ^ y != z || x + y == 0;
            if let Some((z, _)) = flags.find(|&(z, (a, b))| !a && !b && is_open(z)) {
                (along_x[z], along_y[z], count) = (true, true, count + 1);
            }
        }
    }
    count
}

/// A knight's jump can only reach the P-positions of the last two rows.
fn maharaja(side: usize) -> usize {
    let (mut columns, mut diagonals) = (vec![false; side], vec![false; 2 * side]);
    let (mut jumps, mut count) = ([usize::MAX; 2], 0);
    for x in 0..side {
        let mut flags = columns.iter().zip(&diagonals[side - x..]).enumerate();
        let lost = flags.find(|&(y, (a, b))| !a && !b && y != jumps[0] && y != jumps[1]);
        jumps = [lost.map_or(usize::MAX, |(y, _)| y + 2), jumps[0].wrapping_sub(1)];
        if let Some((y, _)) = lost {
            (columns[y], diagonals[side - x + y], count) = (true, true, count + 1);
        }
    }
    count
}

/// Subtract (2,6), (3,3), (6,1) or (19,6). The last 32 rows are kept, with a margin of 6.
fn vectors(side: usize) -> usize {
    let (mut rows, mut next, mut count) = (vec![vec![0_u8; side + 6]; 32], vec![0; side + 6], 0);
    for x in 0..side {
        let [a, b, c, d] = [(2, 6), (3, 3), (6, 1), (19, 6)]
            .map(|(back, left)| &rows[(x + 32 - back) % 32][6 - left..][..side]);
        for (y, lost) in next[6..][..side].iter_mut().enumerate() {
            *lost = u8::from(a[y] | b[y] | c[y] | d[y] == 0);
            count += usize::from(*lost);
        }
        std::mem::swap(&mut rows[x % 32], &mut next);
    }
    count
}

/// Circular Nim: take from 4 neighbouring piles of 7. Each P-position marks those that lead to it.
fn circular(side: usize) -> usize {
    fn mark(wins: &mut [bool], at: usize, piles: &[(usize, usize)]) {
        let Some((&(room, stride), rest)) = piles.split_first() else { return wins[at] = true };
        (0..room).for_each(|more| mark(wins, at + more * stride, rest));
    }
    let (mut wins, mut count) = (vec![false; side.pow(7)], 0);
    for at in 0..wins.len() {
        if !wins[at] {
            let strides = (0..10).map(|pile| side.pow(pile % 7));
            let piles = Vec::from_iter(strides.map(|stride| (side - at / stride % side, stride)));
            piles.windows(4).for_each(|piles| mark(&mut wins, at, piles));
            count += 1;
        }
    }
    count
}

#[derive(Default)]
struct Multiplying(u64);

impl Hasher for Multiplying {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Chomp on the complete graph: delete an edge, or a vertex with its edges. A position is a mask.
fn complete(order: usize) -> usize {
    type Memo = HashMap<u64, u8, BuildHasherDefault<Multiplying>>;
    fn value(left: u64, gone: &[u64], memo: &mut Memo) -> u8 {
        if let Some(&known) = memo.get(&left) {
            return known;
        }
        let moves = gone.iter().enumerate().filter(|(bit, _)| left >> bit & 1 == 1);
        let seen = moves.fold(0_u64, |seen, (_, mask)| seen | 1 << value(left & !mask, gone, memo));
        *memo.entry(left).or_insert(seen.trailing_ones() as u8)
    }
    let mut gone = Vec::from_iter((0..order).map(|vertex| 1 << vertex));
    for (a, b) in (0..order).flat_map(|a| (a + 1..order).map(move |b| (a, b))) {
        let edge = 1 << gone.len();
        (gone[a], gone[b]) = (gone[a] | edge, gone[b] | edge);
        gone.push(edge);
    }
    value((1 << gone.len()) - 1, &gone, &mut Memo::default()).into()
}

/// LCTR on the partitions of 0 to `max`. Each option is smaller, and so is in the map already.
fn lctr(max: u8) -> Vec<u32> {
    type Memo = HashMap<Vec<u8>, u8, BuildHasherDefault<Multiplying>>;
    fn each(left: u8, parts: &mut Vec<u8>, visit: &mut impl FnMut(&[u8])) {
        if left == 0 {
            return visit(parts);
        }
        for part in 1..=left.min(parts.last().copied().unwrap_or(left)) {
            parts.push(part);
            each(left - part, parts, visit);
            parts.pop();
        }
    }
    let (mut memo, mut values, mut narrower) = (Memo::default(), vec![0], Vec::new());
    memo.insert(Vec::new(), 0);
    for size in 1..=max {
        each(size, &mut Vec::new(), &mut |parts| {
            narrower.clear();
            narrower.extend(parts.iter().map(|part| part - 1).take_while(|&part| part > 0));
            let value = (1_u32 << memo[&parts[1..]] | 1 << memo[&narrower]).trailing_ones();
            memo.insert(parts.to_vec(), value as u8);
            values.push(value);
        });
    }
    values
}

fn digest(values: Vec<u32>) -> usize {
    values.iter().fold(0, |total, &value| total.wrapping_mul(31).wrapping_add(value as usize))
}

fn main() {
    const ANY: usize = usize::MAX;
    let arguments: Vec<String> = std::env::args().collect();
    let max = arguments[2].parse().expect("MAX is a number");
    let answer = match arguments[1].as_str() {
        "wythoff" => digest(wythoff::<0, ANY, 0>(max)),
        "corner" => digest(wythoff::<3, ANY, 0>(max)),
        "bounded" => digest(wythoff::<0, 100, 0>(max)),
        "near" => digest(wythoff::<0, ANY, 1>(max)),
        "divisors" => digest(divisors(max)),
        "grundy" => digest(splitting::<0, 1, false>(max)),
        "couples" => digest(splitting::<2, 1, true>(max)),
        "threes" => digest(splitting::<0, 3, true>(max)),
        "rising" => digest(rising(max)),
        "lctr" => digest(lctr(max as u8)),
        "pass" => pass(max + 1),
        "maharaja" => maharaja(max + 1),
        "vectors" => vectors(max + 1),
        "circular" => circular(max + 1),
        "complete" => complete(max),
        other => panic!("there is no loop for {other}"),
    };
    println!("{answer}");
}
