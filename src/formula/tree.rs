//! An expression once it has been parsed.

use super::operator::{Binary, Exact, Unary};
use crate::error::{Error, Result};

#[derive(Debug)]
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
}

impl Node {
    /// The value of an expression that has only numbers in it, with these for its variables.
    pub fn value(&self, slots: &[i128]) -> Result<i128> {
        self.exact(slots).map_err(|cause| Error::Input(cause.to_owned()))
    }

    fn exact(&self, slots: &[i128]) -> Exact {
        match self {
            Node::Number(number) => Ok(*number),
            Node::Variable(slot) => Ok(slots[*slot]),
            Node::Unary(operator, inner) => operator.apply(inner.exact(slots)?),
            Node::Binary(operator, pair) => {
                operator.apply(pair[0].exact(slots)?, pair[1].exact(slots)?)
            }
            Node::If(parts) => parts[if parts[0].exact(slots)? != 0 { 1 } else { 2 }].exact(slots),
            _ => Err("this needs a table"),
        }
    }
}
