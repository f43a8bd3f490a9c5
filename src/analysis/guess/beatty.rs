//! Beatty sequences: a(i) = ⌊(i + shift)·slope⌋ + offset.
//!
//! Each term confines the slope to an interval, and n terms to one about 1/n² wide. A root of a
//! quadratic with small coefficients is named as the slope only if it is unlikely to be there by chance.

use std::ops::Range;

use super::terms::fitted;
use crate::error::Result;
use crate::formula::Surd;
use crate::run::Run;
use crate::text::show::sum;

/// The shifts and the offsets that are tried first.
const SMALL: [i128; 5] = [0, -1, 1, -2, 2];
/// The slope is first estimated from all pairs of so many terms.
const MOST_PAIRED: usize = 3000;
/// The largest coefficient of a quadratic, whose root is the slope less its whole part.
const HIGHEST: i128 = 100;
/// Of a named slope's being there by chance. It is far less for a long sequence.
const CHANCE: f64 = 0.02;
/// With no name for its slope, a sequence must take each of its two steps this often.
const FEWEST_STEPS: usize = 12;

#[derive(Debug)]
pub struct Beatty {
    /// If it is not exact, it is the simplest fraction that fits.
    pub slope: Surd,
    pub is_exact: bool,
    pub shift: i128,
    pub offset: i128,
    /// The slopes that fit.
    pub ends: [f64; 2],
}

impl Beatty {
    pub(super) fn is_irrational(&self) -> bool {
        self.slope.parts()[1] != 0
    }

    pub(super) fn expression(&self, index: &str) -> String {
        let slope = match (self.slope.numerator(), self.slope.parts()) {
            (top, [0, _, 1, _]) => top,
            (top, [_, _, 1, _]) => format!("({top})"),
            (top, [_, _, c, _]) => format!("ratio({top}, {c})"),
        };
        self.written(index, "-", |factor| format!("floor({factor} * {slope})"))
    }

    /// Its right side, where `floor` writes the floor of a multiple of the slope.
    pub fn written(&self, index: &str, minus: &str, floor: impl Fn(&str) -> String) -> String {
        let plus = |text: String, number| sum([(1, text), (number, String::new())], minus, "");
        let factor = plus(index.to_owned(), self.shift);
        plus(floor(&if self.shift == 0 { factor } else { format!("({factor})") }), self.offset)
    }
}

pub fn find(terms: &[i128], run: &Run) -> Result<Option<Beatty>> {
    let Some(rarer_steps) = rarer_steps(terms) else { return Ok(None) };
    let end = fitted(terms);
    let small = SMALL.into_iter().flat_map(|shift| SMALL.map(|offset| (shift, offset)));
    let mut unnamed = None;
    for (shift, offset) in small.chain(far_starts(terms)).filter(|start| start.0 >= -1) {
        run.check()?;
        let narrowed = |slopes: Slopes, places| slopes.narrowed(terms, places, shift, offset);
        let Some(first) = narrowed(Slopes::ALL, 0..end) else { continue };
        let Some(all) = narrowed(first, end..terms.len()) else { continue };
        let beatty = |slope, is_exact| Beatty { slope, is_exact, shift, offset, ends: all.ends() };
        let fraction = all.simplest();
        let is_plain = fraction.1.saturating_pow(2) <= terms.len() as i128 / 8;
        let fraction = Surd::new(fraction.0, 0, fraction.1, 0)?;
        if let Some(slope) = is_plain.then_some(fraction).or_else(|| first.quadratic(all)) {
            return Ok(Some(beatty(slope, true)));
        }
        unnamed.get_or_insert_with(|| beatty(fraction, false));
    }
    Ok(unnamed.filter(|_| rarer_steps >= FEWEST_STEPS))
}

/// The shifts of a later part of a sequence, and the offsets of one that is raised.
fn far_starts(terms: &[i128]) -> Vec<(i128, i128)> {
    let Some(slopes) = Slopes::of_steps(&terms[..terms.len().min(MOST_PAIRED)]) else {
        return Vec::new();
    };
    let [low, high] = slopes.ends();
    let slope = slopes.quadratic(slopes).map_or(low.midpoint(high), Surd::approximate);
    let back = (terms[0] as f64 / slope).clamp(0.0, 1e18) as i128;
    let raised = |shift: i128| (shift, terms[0] - ((1 + shift) as f64 * slope).floor() as i128);
    SMALL.map(raised).into_iter().chain(SMALL.map(|near| (back + near, 0))).collect()
}

/// How often the rarer step is taken, if there are just two, and they differ by 1.
fn rarer_steps(terms: &[i128]) -> Option<usize> {
    if terms.iter().any(|term| term.unsigned_abs() > 1 << 60) {
        return None;
    }
    let steps = || terms.windows(2).map(|pair| pair[1] - pair[0]);
    let least = steps().min()?;
    let short = steps().filter(|&step| step == least).count();
    (steps().max()? == least + 1).then(|| short.min(terms.len() - 1 - short))
}

/// A numerator and a denominator, which is 0 for an infinite one.
type Fraction = (i128, i128);

/// The slopes from `low` on and below `high`.
#[derive(Clone, Copy)]
struct Slopes {
    low: Fraction,
    high: Fraction,
}

impl Slopes {
    const ALL: Slopes = Slopes { low: (-1, 0), high: (1, 0) };

    /// Those that fit with any start: k steps rise by less than 1 more or less than k slopes.
    fn of_steps(terms: &[i128]) -> Option<Self> {
        let mut slopes = Slopes::ALL;
        for steps in 1..terms.len() {
            let rises = || terms[steps..].iter().zip(terms).map(|(last, first)| last - first);
            slopes.confine(
                (rises().max()? - 1, steps as i128),
                (rises().min()? + 1, steps as i128),
            )?;
        }
        Some(slopes)
    }

    /// Fails if none are left.
    fn confine(&mut self, low: Fraction, high: Fraction) -> Option<()> {
        if is_below(self.low, low) {
            self.low = low;
        }
        if is_below(high, self.high) {
            self.high = high;
        }
        is_below(self.low, self.high).then_some(())
    }

    /// Those that give some more terms too.
    fn narrowed(
        mut self,
        terms: &[i128],
        places: Range<usize>,
        shift: i128,
        offset: i128,
    ) -> Option<Self> {
        for place in places {
            let (floor, factor) = (terms[place] - offset, place as i128 + 1 + shift);
            if factor == 0 {
                (floor == 0).then_some(())?;
                continue;
            }
            self.confine((floor, factor), (floor + 1, factor))?;
        }
        Some(self)
    }

    fn ends(self) -> [f64; 2] {
        [self.low, self.high].map(|(top, bottom)| top as f64 / bottom as f64)
    }

    fn width(self) -> f64 {
        let ((a, b), (c, d)) = (self.low, self.high);
        (c * b - a * d) as f64 / (b * d) as f64
    }

    fn has(self, slope: Surd) -> bool {
        let is_past = |(top, bottom): Fraction| slope.minus(Surd::new(top, 0, bottom, 0)?)?.sign();
        matches!((is_past(self.low), is_past(self.high)), (Ok(0..), Ok(-1)))
    }

    /// The fraction with the least denominator, by continued fractions.
    fn simplest(self) -> Fraction {
        // Each step turns the interval over, and so swaps the end that belongs to it.
        fn within(low: Fraction, high: Fraction, has_low: bool) -> Fraction {
            let whole = low.0.div_euclid(low.1);
            let first = (whole + i128::from(!has_low || low.0 % low.1 != 0), 1);
            if is_below(first, high) || !has_low && !is_below(high, first) {
                return first;
            }
            let inverse = |(top, bottom): Fraction| (bottom, top - whole * bottom);
            let (top, bottom) = within(inverse(high), inverse(low), !has_low);
            (whole * top + bottom, top)
        }
        within(self.low, self.high, true)
    }

    /// The simplest quadratic irrational among these, if it is among the `narrower` ones too.
    fn quadratic(self, narrower: Slopes) -> Option<Surd> {
        // About h³ of them have coefficients up to h. The power is higher to favour the first few.
        let highest = ((CHANCE / narrower.width()).powf(1.0 / 4.5) as i128).min(HIGHEST);
        let whole = self.low.0.div_euclid(self.low.1);
        let x = (self.low.0 - whole * self.low.1) as f64 / self.low.1 as f64 + self.width() / 2.0;
        let pairs = (1..=highest).flat_map(|a| (-highest..=highest).map(move |b| (a, b)));
        let roots = pairs.filter_map(|(a, b)| {
            let c = -((a as f64 * x + b as f64) * x).round() as i128;
            let root = root_near(x, [a, b, c])?.plus(whole.into()).ok()?;
            (c.abs() <= highest && self.has(root)).then_some((a.max(b.abs()).max(c.abs()), root))
        });
        roots.min_by_key(|root| root.0).map(|root| root.1).filter(|&root| narrower.has(root))
    }
}

fn is_below(first: Fraction, second: Fraction) -> bool {
    first.0 * second.1 < second.0 * first.1
}

/// The root of ax² + bx + c that is nearer to `x`, if it is real and irrational.
fn root_near(x: f64, [a, b, c]: [i128; 3]) -> Option<Surd> {
    let discriminant = b * b - 4 * a * c;
    let factor = (1..=discriminant.checked_isqrt()?).rfind(|k| discriminant % (k * k) == 0)?;
    let sign = if (2 * a) as f64 * x > -b as f64 { 1 } else { -1 };
    let radicand = Some(discriminant / (factor * factor)).filter(|&radicand| radicand > 1)?;
    Surd::new(-b, sign * factor, 2 * a, radicand).ok()
}
