//! Random rules.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Writes rules under which play ends, though a move may raise a number or leave the box.
pub struct Author {
    random: ChaCha8Rng,
    pub names: Vec<&'static str>,
    /// A move lowers one number, and may set those after it in this order to anything small.
    order: Vec<usize>,
    pub may_split: bool,
}

impl Author {
    pub fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let names = ["x", "y", "z"][..random.random_range(1..=3)].to_vec();
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.shuffle(&mut random);
        Author { may_split: random.random_bool(0.4), random, names, order }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    fn expression(&mut self, loops: &[&'static str], depth: u32) -> String {
        if depth == 0 {
            return match self.random.random_range(0..20) {
                0 => self.pick(&["2**62", "(2**63 - 1)", "(-2**63)", "2**32", "2**70"]).to_owned(),
                1..7 => format!("({})", self.random.random_range(-3..9)),
                _ => self.pick(&[&self.names[..], loops].concat()).to_owned(),
            };
        }
        let [a, b, c] = [(); 3].map(|()| {
            let depth = self.random.random_range(0..depth);
            self.expression(loops, depth)
        });
        match self.random.random_range(0..12) {
            0 => format!(
                "{}({a})",
                self.pick(&["abs", "bitlen", "popcount", "lowbit", "is_pow2", "-", "!"])
            ),
            1 => format!("{}({a}, {b})", self.pick(&["min", "max", "gcd", "xor"])),
            2 => format!("if({a}, {b}, {c})"),
            3 => format!("({a} {} ({b} | 1))", self.pick(&["/", "%"])),
            4 => format!(
                "({a} {} {})",
                self.pick(&["/", "%"]),
                self.pick(&["1", "2", "3", "8", "-1", "-4", &b])
            ),
            5 => format!(
                "({a} {} ({b} & {}))",
                self.pick(&["<<", ">>", "**"]),
                self.pick(&[1, 3, 3, 7, 63])
            ),
            6 => format!("isqrt(abs({a}))"),
            7 => {
                format!("({a} {} {b})", self.pick(&["==", "!=", "<", "<=", ">", ">=", "&&", "||"]))
            }
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "*", "&", "|"])),
        }
    }

    /// One of the `templates`, in which N and M are variables, K and L loops, Q and R numbers of the
    /// `option`, and # a small number.
    fn filled(&mut self, templates: &str, option: &[String], loops: &[&str]) -> String {
        let mut text = self.pick(&Vec::from_iter(templates.split(';'))).trim().to_owned();
        let option = Vec::from_iter(option.iter().map(|number| format!("({number})")));
        let (names, option) = (self.names.clone(), Vec::from_iter(option.iter().map(|it| &**it)));
        let small = ["1", "2", "3", "5", "9", "12"];
        for (holes, choices) in [("NM", &names[..]), ("KL", loops), ("QR", &option), ("#", &small)]
        {
            for hole in holes.chars() {
                text = text.replace(hole, choices.choose(&mut self.random).unwrap_or(&"1"));
            }
        }
        text
    }

    /// Moves that have a shape, or that only look as if they had.
    pub fn shaped(&mut self) -> String {
        let loops = &["k", "l", "m"][..self.pick(&[0, 1, 1, 1, 1, 2, 2, 3])];
        let lead = self.random.random_range(0..self.names.len());
        let (mut option, mut text) = (Vec::new(), String::new());
        for (place, name) in self.names.clone().into_iter().enumerate() {
            let templates = match place == lead {
                true if loops.is_empty() => "@ - #; @ - 1",
                true => {
                    "@ - k; @ - k; @ - k; @ - k - L; @ - 2*k; @ - k - 1; @ - k*k; @ - 2**bitlen(k)"
                }
                false => "@; @; @; @; @ - K; @ - K; @ - L; @ - 2*K; @ - #; 0; min(@, N); @/2",
            };
            option.push(self.filled(templates, &[], loops).replace('@', name));
        }
        let ends = "N; N; N; N + M; N - 1; N/2; (N + M)/3; min(N, M); max(N, M); min(N, 9); #; 30; isqrt(N); N % 7";
        for (place, name) in loops.iter().enumerate() {
            let (first, last) = match place {
                0 => ("1; 1; 1; 2; 1 + N/3", ends.to_owned()),
                _ => ("0; 0; 1; max(0, K - 1); K", format!("{ends}; K + 1; 2*K; 1; 2; 3")),
            };
            let [first, last] = [first, &last].map(|it| self.filled(it, &[], &loops[..place]));
            text += &match self.random.random_range(0..8) {
                0 => format!(" for {name} in {{{first}, 3, 4}}"),
                _ => format!(" for {name} in {first}..{last}"),
            };
        }
        // The same line, as the numbers that are left.
        if loops == ["k"] && self.random.random_bool(0.2) {
            let name = self.names[lead];
            (option[lead], text) = ("k".to_owned(), self.filled("0; 0; -1; 1; N/2", &[], &[]));
            text = format!(" for k in {text}..{name} - {}", self.pick(&[1, 1, 2]));
        }
        let tests = "N + M > #; N != M; N % 3 != 1; xor(N, M) > 2; Q > 0; Q >= R; (Q + R) % 2 == 0; is_prime(Q); \
            K % 3 != 0; K % 2 == 1; K != #; K <= 2*L; abs(K - L) < 2; K + L > #; is_square(K); K <= N; 2*K > M; N % K == 0";
        for _ in 0..self.pick(&[0, 0, 1, 1, 2]) {
            let [a, b] = [(); 2].map(|()| self.filled(tests, &option, loops));
            text += &self
                .pick(&[" if A", " if A", " if A", " if A || B", " if !(A && B)"])
                .replace('A', &a)
                .replace('B', &b);
        }
        option.join(", ") + &text
    }

    /// Rules in one number that are a heap game, or nearly one.
    pub fn heap_game(&mut self) -> String {
        let templates = "[a] + [x - # - a] for a in 1..x - # - 1; [a] + [x - # - a] for a in 0..(x - #)/2; x - #; \
            [a] + [x - k - a] for k in 1..#, a in 0..(x - k)/2; [a] + [x - a] for a in 1..x/2; x - # if x > #; [] if x == #; \
            [a] + [x - a] for a in 1..x - 1 if 2*a != x; [a] + [x - 1 - a] for a in 2..x - 3; x - k for k in 1..x; \
            x - k for k in 2..#; x - k*k for k in 1..isqrt(x); [a] + [x - a] for a in 1..x/2 if x > #; x - # if x > 20";
        let count = self.random.random_range(1..=3);
        let moves = (0..count).map(|_| format!("x -> {}\n", self.filled(templates, &[], &[])));
        let text = String::from_iter(moves);
        let is_irregular = text.contains("] + [") && self.random.random_bool(0.3);
        text + if is_irregular { "x -> x - 3 if x < 20\n" } else { "" }
    }

    fn part(&mut self, loops: &[&'static str]) -> String {
        let rank = self.random.random_range(0..self.names.len());
        let mut numbers: Vec<String> = self.names.iter().map(|name| name.to_string()).collect();
        let amount = self.expression(loops, 2);
        numbers[self.order[rank]] += &format!(" - 1 - {amount} % {}", self.pick(&[2, 5, 30]));
        for place in self.order.clone().into_iter().skip(rank + 1) {
            if self.random.random() {
                numbers[place] =
                    format!("{} % {} - 1", self.expression(loops, 2), self.pick(&[4, 22]));
            }
        }
        numbers.join(", ")
    }

    fn clause(&mut self, name: &'static str, loops: &mut Vec<&'static str>) -> String {
        let [a, b, c] = [(); 3].map(|()| self.expression(loops, 1));
        let over = if self.random.random() {
            format!("{{{a}, {b}, {c}}}")
        } else {
            format!("{a} % 3 - 1..{b} % 6")
        };
        loops.push(name);
        let condition = if self.random.random_bool(0.3) {
            format!(" if {}", self.expression(loops, 3))
        } else {
            String::new()
        };
        format!(" for {name} in {over}{condition}")
    }

    fn other(&mut self) -> String {
        let (mut loops, count) = (Vec::new(), self.random.random_range(0..=2));
        let clauses: String =
            ["k", "l"][..count].iter().map(|name| self.clause(name, &mut loops)).collect();
        match self.random.random_range(0..if self.may_split { 8 } else { 5 }) {
            0 => format!("[]{clauses} if {}", self.expression(&loops, 2)),
            1..5 => self.part(&loops) + &clauses,
            5 | 6 => format!("[{}] + [{}]{clauses}", self.part(&loops), self.part(&loops)),
            _ => {
                let inner = self.clause("i", &mut loops);
                format!("[{}{inner}]{clauses}", self.part(&loops))
            }
        }
    }

    pub fn rules(&mut self) -> String {
        let (mut text, share) = (String::new(), self.pick(&[0.0, 0.7, 1.0, 1.0]));
        for _ in 0..self.random.random_range(1..=4) {
            let moves = if self.random.random_bool(share) { self.shaped() } else { self.other() };
            text += &format!("{} -> {moves}\n", self.names.join(", "));
        }
        if self.random.random_bool(0.25) {
            let any = format!("{} % 5 != 1", self.expression(&[], 2));
            text += &format!(
                "where {}",
                self.filled(&format!("{any}; N <= M + #; N != M + 1"), &[], &[])
            );
        }
        text
    }
}
