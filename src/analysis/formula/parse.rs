//! Reading a formula by precedence climbing, and checking its names and types on the way.

use super::operator::{Binary, Unary};
use super::token::{Token, mistake, tokens};
use super::tree::{Formula, Node};
use crate::analysis::Data;
use crate::analysis::data::names;
use crate::error::{Result, refuse};
use crate::text::show::{counted, grouped, joined, quoted};

const LONGEST: usize = 50_000;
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
const OTHER_FUNCTIONS: [&str; 7] = ["if", "g", "has", "is_null", "len", "count", "part"];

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

pub fn parse<'a>(typed: &str, data: &'a Data) -> Result<Formula<'a>> {
    if typed.chars().count() > LONGEST {
        refuse!("an expression may have up to {} characters", grouped(LONGEST as u64));
    }
    let mut parser = Parser { typed, tokens: tokens(typed)?, next: 0, data, words: Vec::new() };
    let Term { node, is_text, .. } = parser.expression(0, 0)?;
    match parser.peek() {
        (_, Token::End) => Ok(Formula { data, root: node, is_text, words: parser.words }),
        (at, Token::Symbol(")")) => parser.fail(at, "this bracket was never opened"),
        (at, _) => parser.fail(at, "expected an operator"),
    }
}

/// A part of the formula.
struct Term {
    node: Node,
    is_text: bool,
    /// The byte at which it starts.
    at: usize,
    depth: usize,
}

struct Parser<'a> {
    typed: &'a str,
    tokens: Vec<(usize, Token<'a>)>,
    next: usize,
    data: &'a Data,
    words: Vec<String>,
}

impl<'a> Parser<'a> {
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
            Token::Text(text) => Ok(leaf(Node::Word(self.word(text)), true)),
            Token::Name(name) if self.take("(") => {
                let arguments = self.arguments(nesting)?;
                self.call(&name.to_lowercase(), at, arguments)
            }
            Token::Name(name) => self.name(name, at).map(|(node, is_text)| leaf(node, is_text)),
            Token::Symbol("(") => {
                let inner = self.expression(0, nesting)?;
                self.close("expected an operator or )")?;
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
            _ => self.fail(at, "expected a number, a column or ("),
        }
    }

    fn arguments(&mut self, nesting: usize) -> Result<Vec<Term>> {
        let mut arguments = Vec::new();
        if !self.take(")") {
            arguments.push(self.expression(0, nesting)?);
            while self.take(",") {
                arguments.push(self.expression(0, nesting)?);
            }
            self.close("expected an operator, a comma or )")?;
        }
        Ok(arguments)
    }

    fn name(&mut self, name: &str, at: usize) -> Result<(Node, bool)> {
        let lower = name.to_lowercase();
        match self.data.column(name).or(self.data.column(&lower)) {
            Some(column) => Ok((Node::Column(column), self.read(column)?)),
            None if lower == "true" || lower == "false" => {
                Ok((Node::Number((lower == "true").into()), false))
            }
            None => {
                let fields = self.data.fields();
                let is_label = fields.iter().flat_map(|f| &f.labels).any(|label| label == name);
                let hint = if is_label { "; text goes in quotes" } else { "" };
                let (name, columns) = (quoted(name), names(fields));
                self.fail(at, &format!("unknown column {name}; the columns are {columns}{hint}"))
            }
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
            "g" => {
                let Some(column) = self.data.value_column() else {
                    return self.fail(at, "this table has only keys; has(…) looks for one");
                };
                (Node::Lookup(column, self.key(name, at, arguments)?), self.read(column)?)
            }
            _ => {
                let Some(&(_, operator)) = UNARY.iter().find(|function| function.0 == name) else {
                    let known = UNARY.map(|f| f.0).into_iter().chain(VARIADIC.map(|f| f.0));
                    let (name, known) = (quoted(name), joined(known.chain(OTHER_FUNCTIONS), ", "));
                    return self.fail(at, &format!("unknown function {name}; there are {known}"));
                };
                let [inner] = *self.exactly(name, at, arguments, [false])?;
                (Node::Unary(operator, inner.into()), false)
            }
        };
        Ok(Term { node, is_text, at, depth })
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

    fn key(&self, name: &str, at: usize, arguments: Vec<Term>) -> Result<Vec<Node>> {
        let key = self.data.key();
        if arguments.len() != key.len() {
            return self
                .fail(at, &format!("{name} takes this table's key: {name}({})", names(key)));
        }
        self.data.require_unique_keys()?;
        arguments.iter().zip(key).try_for_each(|(term, part)| self.require(term, part.is_text))?;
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

    /// Prepares to read `column`, and tells whether it holds text.
    fn read(&mut self, column: usize) -> Result<bool> {
        self.data.require_sound(column)?;
        let field = &self.data.fields()[column];
        for label in &field.labels {
            self.word(label);
        }
        Ok(field.is_text)
    }

    fn word(&mut self, text: &str) -> usize {
        self.words.iter().position(|word| word == text).unwrap_or_else(|| {
            self.words.push(text.to_owned());
            self.words.len() - 1
        })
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

    fn peek(&self) -> (usize, Token<'a>) {
        self.tokens[self.next]
    }

    fn take(&mut self, symbol: &'static str) -> bool {
        let found = self.peek().1 == Token::Symbol(symbol);
        self.next += usize::from(found);
        found
    }

    fn close(&mut self, otherwise: &str) -> Result<()> {
        if self.take(")") { Ok(()) } else { self.fail(self.peek().0, otherwise) }
    }

    fn fail<T>(&self, at: usize, cause: &str) -> Result<T> {
        Err(mistake(self.typed, at, cause))
    }
}
