//! An expression once it has been parsed.

use super::operator::{Binary, Unary};
use super::surd::Surd;
use crate::error::{Error, Result, bad_input};

/// How a surd becomes a whole number.
#[derive(Clone, Copy, Debug)]
pub enum Rounding {
    Floor,
    Ceiling,
    Sign,
    /// It must be one already.
    None,
}

#[derive(Clone, Debug)]
pub enum Node {
    Number(i128),
    /// An index into the formula's words.
    Word(usize),
    /// A column of a table, or a slot of some loops.
    Variable(usize),
    Unary(Unary, Box<Node>),
    /// Of two numbers or, for `==` and `!=`, of two texts.
    Binary(Binary, Box<[Node; 2]>),
    /// Only the branch taken is evaluated. `&&` and `||` are made of this.
    If(Box<[Node; 3]>),
    IsNull(Box<Node>),
    Length(Box<Node>),
    /// How often the second text occurs in the first.
    Count(Box<[Node; 2]>),
    /// The k-th number in a text, counted from 1, or null.
    Part(Box<[Node; 2]>),
    /// A column of the row with this key.
    Lookup(usize, Vec<Node>),
    /// Whether a row has this key.
    Has(Vec<Node>),
    /// The row's place among those chosen.
    Place,
    /// The first on the row whose place is the second.
    At(Box<[Node; 2]>),
    /// These three give surds. They stand under a `Rounded`, or at the root of what is drawn.
    Surd(Box<Surd>),
    Sqrt(Box<Node>),
    Ratio(Box<[Node; 2]>),
    Rounded(Rounding, Box<Node>),
}

impl Node {
    /// The value of an expression that has only numbers in it, with these for its variables.
    pub fn value(&self, slots: &[i128]) -> Result<i128> {
        let exact = match self {
            Node::Number(number) => Ok(*number),
            Node::Variable(slot) => Ok(slots[*slot]),
            Node::Unary(operator, inner) => operator.apply(inner.value(slots)?),
            Node::Binary(operator, pair) => {
                operator.apply(pair[0].value(slots)?, pair[1].value(slots)?)
            }
            Node::If(parts) => {
                return parts[if parts[0].value(slots)? != 0 { 1 } else { 2 }].value(slots);
            }
            Node::Rounded(rounding, inner) => {
                return rounding.apply(inner.surd(&|node| node.value(slots))?);
            }
            _ => Err("this needs a table"),
        };
        exact.map_err(|cause| Error::Input(cause.to_owned()))
    }

    /// The value of an expression that may have surds in it. `whole` evaluates its other parts.
    pub fn surd(&self, whole: &dyn Fn(&Node) -> Result<i128>) -> Result<Surd> {
        match self {
            Node::Surd(surd) => Ok(**surd),
            Node::Sqrt(inner) => inner.surd(whole)?.sqrt(),
            Node::Ratio(pair) => pair[0].surd(whole)?.over(pair[1].surd(whole)?),
            Node::Unary(Unary::Abs, inner) => {
                let inner = inner.surd(whole)?;
                inner.times(inner.sign()?.into())
            }
            Node::Binary(Binary::Power, pair) => pair[0].surd(whole)?.power(whole(&pair[1])?),
            Node::Binary(operator, pair) if operator.takes_surds() => {
                pair[0].surd(whole)?.apply(*operator, pair[1].surd(whole)?)
            }
            Node::If(parts) => parts[if whole(&parts[0])? != 0 { 1 } else { 2 }].surd(whole),
            _ => whole(self).map(Surd::from),
        }
    }
}

impl Rounding {
    pub fn apply(self, surd: Surd) -> Result<i128> {
        match (self, surd.whole()) {
            (Rounding::Sign, _) => surd.sign(),
            (_, Some(whole)) => Ok(whole),
            (Rounding::Floor, _) => surd.floor(),
            (Rounding::Ceiling, _) => surd.plus(1.into())?.floor(),
            (Rounding::None, _) => bad_input!("{surd} is not a whole number; use floor or ceil"),
        }
    }
}
