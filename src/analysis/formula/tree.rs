//! A formula once it has been parsed.

use super::operator::{Binary, Unary};
use crate::analysis::Data;

#[derive(Debug)]
pub enum Node {
    Number(i128),
    /// An index into the formula's words.
    Word(usize),
    Column(usize),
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

/// A formula whose names and types have been checked against one table.
pub struct Formula<'a> {
    pub(super) data: &'a Data,
    pub(super) root: Node,
    pub(super) is_text: bool,
    /// The formula's strings, and the labels of its columns.
    pub(super) words: Vec<String>,
}
