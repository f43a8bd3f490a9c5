//! Exact integer expressions and loops, as `check` and `rule` both take them.

mod loops;
mod operator;
mod parse;
mod token;
mod tree;

pub use loops::{Clause, MOST_SLOTS, Slots, Steps, Variables, too_many_steps};
pub use operator::{Binary, Exact, Unary, gcd};
pub use parse::{LONGEST, Lookup, Parser, Scope};
pub use token::{Syntax, Token, spaced};
pub use tree::Node;
