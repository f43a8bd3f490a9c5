//! Finding the statements whose moves run along a line, all the way to the edge.
//!
//! Such a statement has one loop, and leads from p to every point p − s − j·d with j ≥ 0 that has no
//! negative number, for fixed s and d. That is shown by algebra on its expressions, so it does not
//! matter how the loop is written.

use super::grid::Bounds;
use super::program::{MOST_VARIABLES, Point, Statement};
use crate::formula::{Binary, Clause, Node};

/// Larger coefficients are left alone, so that nothing here overflows.
const LARGEST: i128 = 1 << 24;
const LOOP: usize = MOST_VARIABLES;
const CONSTANT: usize = LOOP + 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// s, the shortest move.
    pub first: Point,
    /// d, the step from one option to the next.
    pub step: Point,
}

/// The coefficients of the variables, then that of the loop's name, then a constant.
#[derive(Clone, Copy, Default, PartialEq)]
struct Affine([i128; CONSTANT + 1]);

impl Affine {
    fn unit(place: usize) -> Self {
        Affine(std::array::from_fn(|other| (other == place).into()))
    }

    fn times(self, factor: i128) -> Self {
        Affine(self.0.map(|coefficient| coefficient * factor))
    }

    fn plus(self, other: Self) -> Self {
        Affine(std::array::from_fn(|place| self.0[place] + other.0[place]))
    }

    fn constant(self) -> Option<i128> {
        (self.0[..CONSTANT] == [0; CONSTANT]).then_some(self.0[CONSTANT])
    }

    fn of(node: &Node, arity: usize) -> Option<Self> {
        let affine = match node {
            Node::Number(number) => Affine::unit(CONSTANT).times(*number),
            Node::Variable(slot) => Affine::unit(if *slot < arity { *slot } else { LOOP }),
            Node::Binary(operator, pair) => {
                let (a, b) = (Affine::of(&pair[0], arity)?, Affine::of(&pair[1], arity)?);
                match operator {
                    Binary::Add => a.plus(b),
                    Binary::Subtract => a.plus(b.times(-1)),
                    Binary::Multiply if let Some(factor) = a.constant() => b.times(factor),
                    Binary::Multiply => a.times(b.constant()?),
                    _ => return None,
                }
            }
            _ => return None,
        };
        affine
            .0
            .iter()
            .all(|coefficient| (-LARGEST..=LARGEST).contains(coefficient))
            .then_some(affine)
    }

    /// The largest that it gets in a box.
    fn greatest(self, bounds: &Bounds) -> i128 {
        let terms =
            bounds.max().iter().zip(self.0).map(|(&most, factor)| factor.max(0) * i128::from(most));
        self.0[CONSTANT] + terms.sum::<i128>()
    }
}

impl Line {
    /// The line that a statement's moves follow from every point of a box, if there is one.
    pub fn of(statement: &Statement, bounds: &Bounds) -> Option<Line> {
        let arity = bounds.max().len();
        let ([Clause::Range(_, low, high)], [term]) =
            (&statement.clauses[..], &statement.terms[..])
        else {
            return None;
        };
        let targets = term.numbers.iter().map(|number| Affine::of(number, arity));
        let targets: Vec<Affine> =
            targets.collect::<Option<_>>().filter(|_| term.clauses.is_empty())?;
        // The loop runs away from the position, or toward it.
        let runs_away = targets.iter().any(|target| target.0[LOOP] < 0);
        let (sign, near, far) = if runs_away { (1, low, high) } else { (-1, high, low) };
        let near = Affine::of(near, arity)?;
        let mut line = Line { first: Point::default(), step: Point::default() };
        let mut starts = Vec::new();
        for (place, target) in targets.into_iter().enumerate() {
            let rate = target.0[LOOP];
            let start = target.plus(Affine::unit(LOOP).times(-rate));
            let nearest = start.plus(near.times(rate));
            line.first[place] =
                Affine::unit(place).plus(nearest.times(-1)).constant()?.try_into().ok()?;
            line.step[place] = (-sign * rate).try_into().ok()?;
            starts.push(start);
        }
        let is_still = line.first == Point::default() || line.step == Point::default();
        (!is_still && line.ends_at_edge(far, sign, &starts, bounds)?).then_some(line)
    }

    /// Whether each value of the loop past its `far` end would give a negative number.
    fn ends_at_edge(
        &self,
        far: &Node,
        sign: i128,
        starts: &[Affine],
        bounds: &Bounds,
    ) -> Option<bool> {
        let (end, divisor) = match (far, sign) {
            (Node::Binary(Binary::Min, pair), 1) | (Node::Binary(Binary::Max, pair), -1) => {
                let [a, b] = &**pair;
                return Some(
                    self.ends_at_edge(a, sign, starts, bounds)?
                        && self.ends_at_edge(b, sign, starts, bounds)?,
                );
            }
            (Node::Binary(Binary::Divide, pair), 1)
                if let Node::Number(c @ 1..=LARGEST) = pair[1] =>
            {
                (&pair[0], c)
            }
            _ => (far, 1),
        };
        // With k for the loop's name times the sign, a number is start − step·k. Past the end,
        // divisor·k ≥ end + 1.
        let past = Affine::of(end, bounds.max().len())?.times(sign).plus(Affine::unit(CONSTANT));
        let is_negative = |(start, step): (&Affine, u64)| {
            step > 0
                && start.times(divisor).plus(past.times(-i128::from(step))).greatest(bounds) < 0
        };
        Some(starts.iter().zip(self.step).any(is_negative))
    }
}
