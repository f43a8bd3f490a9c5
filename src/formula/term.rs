//! A part of an expression, with its type.

use super::surd::Surd;
use super::tree::{Node, Rounding};
use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Whole,
    /// A number that may not be whole.
    Surd,
    Text,
}

#[derive(Clone)]
pub struct Term {
    pub node: Node,
    pub gives: Type,
    /// The byte at which it starts.
    pub(super) at: usize,
    pub(super) depth: usize,
}

impl Term {
    pub fn leaf(node: Node, gives: Type) -> Term {
        Term { node, gives, at: 0, depth: 0 }
    }

    /// The same, where a whole number is needed. A row on which it is none will be an error.
    pub fn whole(self) -> Term {
        self.rounded(Rounding::None)
    }

    pub(super) fn rounded(self, rounding: Rounding) -> Term {
        if self.gives != Type::Surd {
            return self;
        }
        let node = match self.constant().and_then(|surd| rounding.apply(surd).ok()) {
            Some(number) => Node::Number(number),
            None => Node::Rounded(rounding, self.node.into()),
        };
        Term { node, gives: Type::Whole, at: self.at, depth: self.depth + 1 }
    }

    /// The same, worked out once if it is a surd and has no variable.
    pub(super) fn folded(self) -> Term {
        match self.constant() {
            Some(surd) => Term { node: Node::Surd(surd.into()), ..self },
            None => self,
        }
    }

    pub(super) fn constant(&self) -> Option<Surd> {
        let number = |node: &Node| match node {
            Node::Number(number) => Ok(*number),
            _ => Err(Error::Input(String::new())),
        };
        (self.gives == Type::Surd).then(|| self.node.surd(&number).ok()).flatten()
    }
}
