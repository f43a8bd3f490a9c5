//! The loop that one would write for each game of the `rule` benchmark. `loops GAME MAX` prints a
//! digest of the values.

/// A value is among the options of a position if its place holds that position's number.
struct Seen(Vec<u32>);

impl Seen {
    fn mark(&mut self, value: u32, position: usize) {
        self.0[value as usize] = position as u32;
    }

    fn mex(&self, position: usize) -> u32 {
        self.0.iter().take_while(|&&mark| mark == position as u32).count() as u32
    }
}

/// Wythoff's game, in which the takes from both piles may differ by up to `SLACK`.
fn wythoff<const SLACK: usize>(max: usize, seen: &mut Seen) -> Vec<u32> {
    let side = max + 1;
    let mut g = vec![0; side * side];
    for x in 0..side {
        for y in 0..side {
            let here = x * side + y;
            for k in 1..x + 1 {
                seen.mark(g[here - k * side], here);
            }
            for k in 1..y + 1 {
                seen.mark(g[here - k], here);
            }
            for k in 1..x.min(y + SLACK) + 1 {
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

fn divisors(max: usize, seen: &mut Seen) -> Vec<u32> {
    let mut g = vec![0; max + 1];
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

fn grundy(max: usize, seen: &mut Seen) -> Vec<u32> {
    let mut g = vec![0; max + 1];
    for n in 1..max + 1 {
        for a in 1..n.div_ceil(2) {
            seen.mark(g[a] ^ g[n - a], n);
        }
        g[n] = seen.mex(n);
    }
    g
}

/// A move adds to the number at most as much again, and may not pass `max`.
fn rising(max: usize, seen: &mut Seen) -> Vec<u32> {
    let mut g = vec![0; max + 1];
    for n in (0..max + 1).rev() {
        for k in 1..n + 1 {
            if n + k <= max {
                seen.mark(g[n + k], n);
            }
        }
        g[n] = seen.mex(n);
    }
    g
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let max = arguments[2].parse().expect("MAX is a number");
    let seen = &mut Seen(vec![u32::MAX; 1 << 16]);
    let values = match arguments[1].as_str() {
        "wythoff" => wythoff::<0>(max, seen),
        "near-diagonal" => wythoff::<1>(max, seen),
        "divisors" => divisors(max, seen),
        "grundy" => grundy(max, seen),
        "rising" => rising(max, seen),
        other => panic!("there is no loop for {other}"),
    };
    let digest = |total: u64, &value: &u32| total.wrapping_mul(31).wrapping_add(value.into());
    println!("{}", values.iter().fold(0, digest));
}
