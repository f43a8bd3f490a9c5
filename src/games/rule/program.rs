//! Rules once they have been read, and what they mean: the options of each position.

use crate::error::{Error, Result, bad_input, refuse};
use crate::formula::{Clause, MOST_SLOTS, Node, Slots, Steps};
use crate::text::show::{grouped, joined};

pub const MOST_VARIABLES: usize = 8;
/// The most parts that one option may have.
const MOST_PARTS: usize = 1 << 22;

/// The numbers of one position, followed by zeros. Points are ordered as a table's rows are.
pub type Point = [u64; MOST_VARIABLES];

#[derive(Debug)]
pub struct Program {
    /// The names in the first statement. They have the first slots.
    pub variables: Vec<String>,
    pub statements: Vec<Statement>,
    /// What `where` asks of a position.
    pub conditions: Vec<Node>,
    /// The rules without comments, evenly spaced, and with each `let` at its value.
    pub text: String,
}

/// `… -> TERM + TERM for …`: each turn of the loops gives one option.
#[derive(Debug)]
pub struct Statement {
    pub clauses: Vec<Clause>,
    /// The slots that the variables and the loops fill.
    pub slots: usize,
    pub terms: Vec<Term>,
}

/// `[NUMBER, NUMBER for …]`: each turn of the loops gives one part.
#[derive(Debug)]
pub struct Term {
    pub clauses: Vec<Clause>,
    pub numbers: Vec<Node>,
}

/// What one turn of a statement's loops comes to.
#[derive(PartialEq)]
pub enum Turn {
    Option,
    /// No move, since a number is negative.
    Negative,
    /// No move, since this part fails `where`.
    Excluded(Point),
}

impl Program {
    pub fn arity(&self) -> usize {
        self.variables.len()
    }

    /// Whether a move may leave more than one part.
    pub fn splits(&self) -> bool {
        let splits =
            |terms: &[Term]| terms.len() > 1 || terms.iter().any(|term| !term.clauses.is_empty());
        self.statements.iter().any(|statement| splits(&statement.terms))
    }

    pub fn slots(point: &Point) -> Slots {
        std::array::from_fn(|slot| point.get(slot).map_or(0, |&number| number.into()))
    }

    /// Whether `point` passes `where`, and so is a position.
    pub fn admits(&self, point: &Point) -> Result<bool> {
        if self.conditions.is_empty() {
            return Ok(true);
        }
        let slots = Program::slots(point);
        for condition in &self.conditions {
            let place = |error: Error| error.at(format!("in where, for {}", self.named(point)));
            if condition.value(&slots).map_err(place)? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Visits each turn of some statements' loops, with its parts, while `visit` returns true.
    pub fn for_each_turn<'s>(
        &self,
        statements: impl IntoIterator<Item = &'s Statement>,
        point: &Point,
        steps: &mut Steps,
        mut visit: impl FnMut(Turn, &[Point]) -> bool,
    ) -> Result<bool> {
        let (mut slots, mut parts) = (Program::slots(point), Vec::new());
        for statement in statements {
            let mut body = |steps: &mut Steps, slots: &mut Slots| {
                Ok(visit(self.turn(statement, slots, steps, &mut parts)?, &parts))
            };
            if !steps.each(&statement.clauses, &mut slots, &mut body).map_err(self.at(point))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Puts in `parts` what a statement leaves, when its loops have filled `slots`.
    pub fn turn(
        &self,
        statement: &Statement,
        slots: &mut [i128; MOST_SLOTS],
        steps: &mut Steps,
        parts: &mut Vec<Point>,
    ) -> Result<Turn> {
        parts.clear();
        let mut turn = Turn::Option;
        for term in &statement.terms {
            let mut add_part = |_: &mut Steps, slots: &mut Slots| {
                match point_of(&term.numbers, slots)? {
                    None => turn = Turn::Negative,
                    Some(point) if !self.admits(&point)? => turn = Turn::Excluded(point),
                    Some(_) if parts.len() == MOST_PARTS => {
                        refuse!("a sum may have up to {} parts", grouped(MOST_PARTS as u64))
                    }
                    Some(point) => parts.push(point),
                }
                Ok(turn == Turn::Option)
            };
            if !steps.each(&term.clauses, slots, &mut add_part)? {
                break;
            }
        }
        Ok(turn)
    }

    /// Puts the position in front of a complaint.
    pub fn at(&self, point: &Point) -> impl Fn(Error) -> Error {
        |error| error.at(format!("at {}", self.named(point)))
    }

    /// Like `x = 3, y = 5`.
    pub fn named(&self, point: &Point) -> String {
        joined(
            self.variables.iter().zip(point).map(|(name, number)| format!("{name} = {number}")),
            ", ",
        )
    }

    /// Like `3,5`.
    pub fn written(&self, point: &Point) -> String {
        joined(&point[..self.arity()], ",")
    }
}

/// The point with these numbers, unless one is negative.
fn point_of(numbers: &[Node], slots: &Slots) -> Result<Option<Point>> {
    let (mut point, mut is_negative, mut is_too_large) = (Point::default(), false, false);
    for (place, number) in point.iter_mut().zip(numbers) {
        let value = number.value(slots)?;
        (is_negative, is_too_large) =
            (is_negative | (value < 0), is_too_large | (value > u64::MAX.into()));
        *place = value as u64;
    }
    if is_too_large && !is_negative {
        bad_input!("overflow: a move leads to a number above 2^64-1");
    }
    Ok((!is_negative).then_some(point))
}
