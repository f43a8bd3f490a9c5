//! Reading an expression by precedence climbing, and checking its names and types on the way.

use super::operator::{Binary, Unary};
use super::token::{Syntax, Token};
use super::tree::Node;
use crate::error::{Result, refuse};
use crate::text::show::{counted, grouped, joined, quoted};

pub const LONGEST: usize = 50_000;
/// Operations inside one another. Each term of a chain like `a + b + c` adds one.
const DEEPEST: usize = 500;

const UNARY: [(&str, Unary); 6] = [
    ("abs", Unary::Abs),
    ("bitlen", Unary::Bitlen),
    ("popcount", Unary::Popcount),
    ("lowbit", Unary::Lowbit),
    ("is_pow2", Unary::IsPow2),
    ("isqrt", Unary::Isqrt),
];
const VARIADIC: [(&str, Binary); 4] =
    [("xor", Binary::Xor), ("gcd", Binary::Gcd), ("min", Binary::Min), ("max", Binary::Max)];
const TABLE_FUNCTIONS: [&str; 6] = ["g", "has", "is_null", "len", "count", "part"];

/// How tightly `not` binds, and how tightly the signs and `!` do.
const NOT: u8 = 3;
const SIGN: u8 = 10;

/// How tightly an infix symbol binds, and its operator. `&&` and `||` have none.
fn infix(symbol: &str) -> Option<(u8, Option<Binary>)> {
    let (level, operator) = match symbol {
        "||" => return Some((1, None)),
        "&&" => return Some((2, None)),
        "==" => (4, Binary::Equal),
        "!=" => (4, Binary::Unequal),
        "<" => (4, Binary::Less),
        "<=" => (4, Binary::AtMost),
        ">" => (4, Binary::Greater),
        ">=" => (4, Binary::AtLeast),
        "|" => (5, Binary::Or),
        "&" => (6, Binary::And),
        "<<" => (7, Binary::ShiftLeft),
        ">>" => (7, Binary::ShiftRight),
        "+" => (8, Binary::Add),
        "-" => (8, Binary::Subtract),
        "*" => (9, Binary::Multiply),
        "/" | "//" => (9, Binary::Divide),
        "%" => (9, Binary::Modulo),
        "**" => (11, Binary::Power),
        _ => return None,
    };
    Some((level, Some(operator)))
}

/// What the names in an expression stand for.
pub trait Scope {
    /// What a message calls a name: `a column`.
    const OPERAND: &'static str;

    /// The node for a name, and whether it gives text.
    fn resolve(&mut self, name: &str) -> Result<Option<(Node, bool)>>;

    /// The complaint about a name that stands for nothing.
    fn unknown(&self, name: &str) -> String;

    /// Without a table there is no text, and nothing to look up.
    fn table(&mut self) -> Option<&mut dyn Lookup> {
        None
    }
}

/// The table that an expression is about.
pub trait Lookup {
    /// The number for [`Node::Word`].
    fn word(&mut self, text: &str) -> usize;

    /// The names of the key's columns as a list, and whether each holds text.
    fn key(&self) -> (String, Vec<bool>);

    fn require_unique_keys(&self) -> Result<()>;

    /// The column that `g` reads.
    fn value_column(&self) -> Option<usize>;

    /// Prepares to read `column`, and tells whether it holds text.
    fn read(&mut self, column: usize) -> Result<bool>;
}

/// A part of the formula.
struct Term {
    node: Node,
    is_text: bool,
    /// The byte at which it starts.
    at: usize,
    depth: usize,
}

pub struct Parser<'a, S> {
    typed: &'a str,
    syntax: Syntax,
    /// Each token, with the byte at which it starts.
    pub tokens: Vec<(usize, Token<'a>)>,
    pub next: usize,
    pub scope: S,
}

impl<'a, S: Scope> Parser<'a, S> {
    pub fn new(typed: &'a str, syntax: Syntax, scope: S) -> Result<Self> {
        if typed.chars().count() > LONGEST {
            let what = if syntax == Syntax::Expression { "an expression" } else { "rules" };
            refuse!("{what} may have up to {} characters", grouped(LONGEST as u64));
        }
        Ok(Parser { typed, syntax, tokens: syntax.tokens(typed)?, next: 0, scope })
    }

    /// Reads all of the text as one expression, and tells whether that gives text.
    pub fn whole(&mut self) -> Result<(Node, bool)> {
        let Term { node, is_text, .. } = self.expression(0, 0)?;
        match self.peek() {
            (_, Token::End) => Ok((node, is_text)),
            (at, Token::Symbol(")")) => self.fail(at, "this bracket was never opened"),
            (at, _) => self.fail(at, "expected an operator"),
        }
    }

    /// Reads an expression that gives a number.
    pub fn number(&mut self) -> Result<Node> {
        let term = self.expression(0, 0)?;
        self.require(&term, false).map(|()| term.node)
    }

    /// Reads one or more of those, with commas between them.
    pub fn numbers(&mut self) -> Result<Vec<Node>> {
        let mut numbers = vec![self.number()?];
        while self.take(",") {
            numbers.push(self.number()?);
        }
        Ok(numbers)
    }

    /// Reads on through the operators that bind at least as tightly as `least`.
    fn expression(&mut self, least: u8, nesting: usize) -> Result<Term> {
        self.within_depth(nesting, self.peek().0)?;
        let mut left = self.operand(nesting + 1)?;
        let mut compared = false;
        while let (at, Token::Symbol(symbol)) = self.peek()
            && let Some((level, operator)) = infix(symbol).filter(|infix| infix.0 >= least)
        {
            let compares = operator.is_some_and(Binary::compares);
            if std::mem::replace(&mut compared, compares) && compares {
                return self.fail(at, "comparisons do not chain: use && or brackets");
            }
            self.next += 1;
            let right = self.expression(level + u8::from(symbol != "**"), nesting + 1)?;
            left = match operator {
                Some(operator) => self.binary(operator, left, right)?,
                None => self.logical(symbol == "&&", left, right)?,
            };
        }
        Ok(left)
    }

    fn operand(&mut self, nesting: usize) -> Result<Term> {
        let (at, token) = self.peek();
        let leaf = |node, is_text| Term { node, is_text, at, depth: 0 };
        self.next += 1;
        match token {
            Token::Number(number) => Ok(leaf(Node::Number(number), false)),
            Token::Text(text) if let Some(table) = self.scope.table() => {
                Ok(leaf(Node::Word(table.word(text)), true))
            }
            Token::Name(name) if self.take("(") => {
                let arguments = self.arguments(nesting)?;
                self.call(&name.to_lowercase(), at, arguments)
            }
            Token::Name(name) => self.name(name, at).map(|(node, is_text)| leaf(node, is_text)),
            Token::Symbol("(") => {
                let inner = self.expression(0, nesting)?;
                self.expect(")", "expected an operator or )")?;
                Ok(Term { at, ..inner })
            }
            Token::Symbol(symbol @ ("-" | "+" | "!" | "not")) => {
                let inner = self.expression(if symbol == "not" { NOT } else { SIGN }, nesting)?;
                self.require(&inner, false)?;
                let operator = match symbol {
                    "-" => Binary::Subtract,
                    "+" => Binary::Add,
                    _ => Binary::Equal,
                };
                self.binary(operator, leaf(Node::Number(0), false), inner)
            }
            _ => self.fail(at, &format!("expected a number, {} or (", S::OPERAND)),
        }
    }

    fn arguments(&mut self, nesting: usize) -> Result<Vec<Term>> {
        let mut arguments = Vec::new();
        if !self.take(")") {
            arguments.push(self.expression(0, nesting)?);
            while self.take(",") {
                arguments.push(self.expression(0, nesting)?);
            }
            self.expect(")", "expected an operator, a comma or )")?;
        }
        Ok(arguments)
    }

    fn name(&mut self, name: &str, at: usize) -> Result<(Node, bool)> {
        match (self.scope.resolve(name)?, &*name.to_lowercase()) {
            (Some(found), _) => Ok(found),
            (None, word @ ("true" | "false")) => Ok((Node::Number((word == "true").into()), false)),
            (None, _) => self.fail(at, &self.scope.unknown(name)),
        }
    }

    fn call(&mut self, name: &str, at: usize, arguments: Vec<Term>) -> Result<Term> {
        if let Some(&(_, operator)) = VARIADIC.iter().find(|function| function.0 == name) {
            let mut terms = arguments.into_iter();
            let Some(first) = terms.next().filter(|_| terms.len() > 0) else {
                return self.fail(at, &format!("{name} takes at least 2 arguments"));
            };
            let folded = terms.try_fold(first, |left, right| self.binary(operator, left, right))?;
            return Ok(Term { at, ..folded });
        }
        let depth = arguments.iter().map(|term| term.depth).max().unwrap_or(0) + 1;
        self.within_depth(depth, at)?;
        let is_text = |place: usize| arguments.get(place).is_some_and(|term| term.is_text);
        let (first, second) = (is_text(0), is_text(1));
        let (node, is_text) = match name {
            "if" => (Node::If(self.exactly(name, at, arguments, [false, second, second])?), second),
            _ if let Some(&(_, operator)) = UNARY.iter().find(|function| function.0 == name) => {
                let [inner] = *self.exactly(name, at, arguments, [false])?;
                (Node::Unary(operator, inner.into()), false)
            }
            _ if self.scope.table().is_none() || !TABLE_FUNCTIONS.contains(&name) => {
                let more = self.scope.table().map(|_| TABLE_FUNCTIONS).into_iter().flatten();
                let known = UNARY.map(|f| f.0).into_iter().chain(VARIADIC.map(|f| f.0));
                let (name, known) = (quoted(name), joined(known.chain(["if"]).chain(more), ", "));
                return self.fail(at, &format!("unknown function {name}; there are {known}"));
            }
            "is_null" => {
                let [inner] = *self.exactly(name, at, arguments, [first])?;
                (Node::IsNull(inner.into()), false)
            }
            "len" => {
                let [text] = *self.exactly(name, at, arguments, [true])?;
                (Node::Length(text.into()), false)
            }
            "count" => (Node::Count(self.exactly(name, at, arguments, [true, true])?), false),
            "part" => (Node::Part(self.exactly(name, at, arguments, [true, false])?), false),
            "has" => (Node::Has(self.key(name, at, arguments)?), false),
            _ => {
                let Some(column) = self.table().value_column() else {
                    return self.fail(at, "this table has only keys; has(…) looks for one");
                };
                (Node::Lookup(column, self.key(name, at, arguments)?), self.table().read(column)?)
            }
        };
        Ok(Term { node, is_text, at, depth })
    }

    fn table(&mut self) -> &mut dyn Lookup {
        self.scope.table().expect("only a table has its functions")
    }

    /// The arguments of a function that takes text where `texts` says so, and else numbers.
    fn exactly<const N: usize>(
        &self,
        name: &str,
        at: usize,
        arguments: Vec<Term>,
        texts: [bool; N],
    ) -> Result<Box<[Node; N]>> {
        let Ok(terms) = <[Term; N]>::try_from(arguments) else {
            return self.fail(at, &format!("{name} takes {}", counted(N as u64, "argument")));
        };
        terms.iter().zip(texts).try_for_each(|(term, is_text)| self.require(term, is_text))?;
        Ok(Box::new(terms.map(|term| term.node)))
    }

    fn key(&mut self, name: &str, at: usize, arguments: Vec<Term>) -> Result<Vec<Node>> {
        let (names, texts) = self.table().key();
        if arguments.len() != texts.len() {
            return self.fail(at, &format!("{name} takes this table's key: {name}({names})"));
        }
        self.table().require_unique_keys()?;
        arguments.iter().zip(texts).try_for_each(|(term, is_text)| self.require(term, is_text))?;
        Ok(arguments.into_iter().map(|term| term.node).collect())
    }

    fn binary(&self, operator: Binary, left: Term, right: Term) -> Result<Term> {
        let on_text = left.is_text && matches!(operator, Binary::Equal | Binary::Unequal);
        self.require(&left, on_text).and(self.require(&right, on_text))?;
        let (at, depth) = (left.at, left.depth.max(right.depth) + 1);
        self.within_depth(depth, right.at)?;
        let node = match [left.node, right.node] {
            [Node::Number(a), Node::Number(b)] if let Ok(result) = operator.apply(a, b) => {
                Node::Number(result)
            }
            nodes => Node::Binary(operator, nodes.into()),
        };
        Ok(Term { node, is_text: false, at, depth })
    }

    fn logical(&self, both: bool, left: Term, right: Term) -> Result<Term> {
        self.require(&left, false).and(self.require(&right, false))?;
        let (at, depth) = (left.at, left.depth.max(right.depth) + 1);
        self.within_depth(depth, right.at)?;
        let truth = match right.node {
            node @ Node::Binary(operator, _) if operator.compares() => node,
            node => Node::Binary(Binary::Unequal, [node, Node::Number(0)].into()),
        };
        let [yes, no] = if both { [truth, Node::Number(0)] } else { [Node::Number(1), truth] };
        Ok(Term { node: Node::If([left.node, yes, no].into()), is_text: false, at, depth })
    }

    fn require(&self, term: &Term, is_text: bool) -> Result<()> {
        match (term.is_text, is_text) {
            (true, false) => self.fail(term.at, "expected a number, but this is text"),
            (false, true) => self.fail(term.at, "expected text, as in \"P\", but this is a number"),
            _ => Ok(()),
        }
    }

    fn within_depth(&self, depth: usize, at: usize) -> Result<()> {
        if depth <= DEEPEST {
            return Ok(());
        }
        self.fail(at, &format!("an expression may be up to {DEEPEST} operations deep"))
    }

    pub fn peek(&self) -> (usize, Token<'a>) {
        self.tokens[self.next]
    }

    /// Passes the next token if it is `symbol`, and tells whether it was.
    pub fn take(&mut self, symbol: &'static str) -> bool {
        self.take_token(Token::Symbol(symbol))
    }

    pub fn take_word(&mut self, word: &'static str) -> bool {
        self.take_token(Token::Name(word))
    }

    fn take_token(&mut self, token: Token) -> bool {
        let found = self.peek().1 == token;
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, symbol: &'static str, otherwise: &str) -> Result<()> {
        if self.take(symbol) { Ok(()) } else { self.fail(self.peek().0, otherwise) }
    }

    /// Fails with a caret under the byte `at`.
    pub fn fail<T>(&self, at: usize, cause: &str) -> Result<T> {
        Err(self.syntax.mistake(self.typed, at, cause))
    }
}
