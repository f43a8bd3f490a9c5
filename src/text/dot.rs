//! Graphs in DOT, the language of Graphviz: their nodes and edges, without attributes.

use std::borrow::Cow;

use super::show::quoted;
use crate::error::{Result, bad_input};

const DEEPEST: usize = 100;

/// Takes a line's number and a node; or, with a second node, an edge.
pub type Visit<'a> = &'a mut dyn FnMut(usize, &str, Option<&str>) -> Result<()>;

#[derive(Clone, Debug, PartialEq)]
enum Token<'a> {
    /// A name or a number, with no quotes.
    Word(&'a str),
    Quoted(Cow<'a, str>),
    Mark(&'a str),
    End,
}

pub struct Dot<'a> {
    pub is_directed: bool,
    /// The first line with an attribute that could be meant as a node's name or an edge's direction.
    pub telling_attribute: Option<(usize, &'static str)>,
    rest: &'a str,
    line: usize,
    next: Token<'a>,
}

impl<'a> Dot<'a> {
    /// The graph, if `text` starts like one.
    pub fn start(text: &'a str) -> Option<Self> {
        let mut dot = Dot {
            is_directed: false,
            telling_attribute: None,
            rest: text,
            line: 1,
            next: Token::End,
        };
        dot.advance().ok()?;
        dot.keyword("strict").ok()?;
        dot.is_directed = dot.keyword("digraph").ok()?;
        if !dot.is_directed && !dot.keyword("graph").ok()? {
            return None;
        }
        if dot.next != Token::Mark("{") {
            dot.name().ok()?;
        }
        (dot.next == Token::Mark("{")).then_some(dot)
    }

    pub fn read(&mut self, visit: Visit) -> Result<()> {
        self.body(0, visit)?;
        if self.next != Token::End {
            bad_input!("line {}: the graph has ended, but the file goes on", self.line);
        }
        Ok(())
    }

    /// Reads `{ … }`. Returns the nodes in it, unless it is the whole graph's.
    fn body(&mut self, depth: usize, visit: Visit) -> Result<Vec<Cow<'a, str>>> {
        if depth > DEEPEST {
            bad_input!("line {}: subgraphs may nest {DEEPEST} deep", self.line);
        }
        self.require("{")?;
        let mut nodes = Vec::new();
        while !self.mark("}")? {
            let is_default =
                self.keyword("graph")? || self.keyword("node")? || self.keyword("edge")?;
            let ends = if is_default { Vec::new() } else { self.statement(depth, visit)? };
            self.attributes(ends.len() == 1)?;
            nodes.extend(ends.into_iter().filter(|_| depth > 0));
            let _ = self.mark(";")?;
        }
        Ok(nodes)
    }

    /// Reads a node, a subgraph, a chain of edges or `NAME = VALUE`, and returns the nodes named.
    fn statement(&mut self, depth: usize, visit: Visit) -> Result<Vec<Cow<'a, str>>> {
        let (line, arrow) = (self.line, if self.is_directed { "->" } else { "--" });
        let mut nodes = self.nodes(depth, visit)?;
        if self.mark("=")? {
            return self.name().map(|_| Vec::new());
        }
        nodes.iter().try_for_each(|node| visit(line, node, None))?;
        let mut tails = 0..nodes.len();
        while self.mark(arrow)? {
            let (line, heads) = (self.line, self.nodes(depth, visit)?);
            for head in &heads {
                visit(line, head, None)?;
                nodes[tails.clone()].iter().try_for_each(|tail| visit(line, tail, Some(head)))?;
            }
            tails = nodes.len()..nodes.len() + heads.len();
            nodes.extend(heads);
        }
        Ok(nodes)
    }

    /// Reads a subgraph, or nodes with commas between them.
    fn nodes(&mut self, depth: usize, visit: Visit) -> Result<Vec<Cow<'a, str>>> {
        let is_subgraph = self.keyword("subgraph")?;
        if is_subgraph && self.next != Token::Mark("{") {
            self.name()?;
        }
        if is_subgraph || self.next == Token::Mark("{") {
            return self.body(depth + 1, visit);
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.mark(",")? {
            nodes.push(self.name()?);
            // A port says where on its node an edge is drawn.
            while self.mark(":")? {
                self.name()?;
            }
        }
        Ok(nodes)
    }

    fn attributes(&mut self, are_of_node: bool) -> Result<()> {
        while self.mark("[")? {
            while !self.mark("]")? {
                let (line, name) = (self.line, self.name()?);
                let telling = if are_of_node { "label" } else { "dir" };
                self.telling_attribute =
                    self.telling_attribute.or((name == telling).then_some((line, telling)));
                if self.mark("=")? {
                    self.name()?;
                }
                let _ = self.mark(",")? || self.mark(";")?;
            }
        }
        Ok(())
    }

    fn name(&mut self) -> Result<Cow<'a, str>> {
        let mut name = match self.next.clone() {
            Token::Word(word) => word.into(),
            Token::Quoted(text) => text,
            _ => return self.unexpected("a name"),
        };
        self.advance()?;
        while self.mark("+")? {
            let Token::Quoted(more) = &self.next else { return self.unexpected("text in quotes") };
            name.to_mut().push_str(more);
            self.advance()?;
        }
        Ok(name)
    }

    /// Passes this keyword, if it comes next.
    fn keyword(&mut self, keyword: &str) -> Result<bool> {
        let is_next = matches!(self.next, Token::Word(word) if word.eq_ignore_ascii_case(keyword));
        if is_next { self.advance().map(|()| true) } else { Ok(false) }
    }

    /// Passes this mark, if it comes next.
    fn mark(&mut self, mark: &str) -> Result<bool> {
        if self.next == Token::Mark(mark) { self.advance().map(|()| true) } else { Ok(false) }
    }

    fn require(&mut self, mark: &str) -> Result<()> {
        if self.mark(mark)? { Ok(()) } else { self.unexpected(mark) }
    }

    fn unexpected<T>(&self, expected: &str) -> Result<T> {
        let found = match &self.next {
            Token::Word(text) | Token::Mark(text) => quoted(text),
            Token::Quoted(text) => quoted(text),
            Token::End => "the end of the file".to_owned(),
        };
        bad_input!("line {}: expected {expected}, but found {found}", self.line)
    }

    fn advance(&mut self) -> Result<()> {
        self.skip_comments()?;
        let is_in_word = |c: char| {
            c.is_alphanumeric() || "_.".contains(c) || !c.is_ascii() && !c.is_whitespace()
        };
        let (rest, mut depth) = (self.rest, 0);
        self.next = match rest.chars().next() {
            None => Token::End,
            Some('"') => {
                let mut is_escaped = false;
                let length = rest[1..].find(|c| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = c == '\\';
                        c == '"'
                    }
                });
                let text = self.enclosed(length.map(|length| length + 2))?;
                let unescaped = || text.replace("\\\n", "").replace("\\\"", "\"").into();
                Token::Quoted(if text.contains('\\') { unescaped() } else { text.into() })
            }
            Some('<') => {
                let last = rest.find(|c| {
                    depth += i64::from(c == '<') - i64::from(c == '>');
                    depth == 0
                });
                Token::Quoted(self.enclosed(last.map(|last| last + 1))?.into())
            }
            _ if rest.starts_with("->") || rest.starts_with("--") => Token::Mark(self.take(2)),
            Some(first) if first == '-' || is_in_word(first) => {
                let after = rest[first.len_utf8()..].trim_start_matches(is_in_word);
                let word = self.take(rest.len() - after.len());
                if first == '-' && word[1..].parse::<f64>().is_err() {
                    Token::Mark(word)
                } else {
                    Token::Word(word)
                }
            }
            Some(mark) => Token::Mark(self.take(mark.len_utf8())),
        };
        Ok(())
    }

    fn skip_comments(&mut self) -> Result<()> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
            } else if let Some(inside) = self.rest.strip_prefix("/*") {
                self.enclosed(inside.find("*/").map(|length| length + 4))?;
            } else {
                return Ok(());
            }
        }
    }

    /// Takes what is opened here and closed after `length` bytes, and returns its inside.
    fn enclosed(&mut self, length: Option<usize>) -> Result<&'a str> {
        let Some(length) = length else {
            bad_input!("line {}: a quote or a comment is never closed", self.line)
        };
        Ok(&self.take(length)[1..length - 1])
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn edges(text: &str) -> Result<String> {
        let mut edges = Vec::new();
        Dot::start(text).unwrap().read(&mut |_, from, to| {
            edges.extend(to.map(|to| format!("{from}>{to}")));
            Ok(())
        })?;
        Ok(edges.join(" "))
    }

    #[test]
    fn every_kind_of_statement_gives_its_edges() {
        let text = r#"/* a */ strict DiGraph "g" { rankdir=LR; node [shape=box]
            a -> b -> {c; -1.5} [color="red", label=<<b>x</b>>] // b -> z
            subgraph s { d:n -> "e \"" + "f" } -> g, h }"#;
        assert_eq!(edges(text).unwrap(), r#"a>b b>c b>-1.5 d>e "f d>g e "f>g d>h e "f>h"#);
    }

    #[test]
    fn a_slip_is_told_its_line() {
        for (text, fault) in [
            ("digraph {\na -- b }", "line 2: expected a name, but found '--'"),
            ("digraph {\na -> b", "the end of the file"),
            ("digraph { a-b -> c }", "found '-b'"),
            ("digraph { } digraph { }", "the file goes on"),
            (&format!("digraph {}", "{".repeat(999)), "nest 100 deep"),
        ] {
            assert!(edges(text).unwrap_err().to_string().contains(fault), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn no_text_panics(body in r#"(->|subgraph|/\*|\*/|[-aé1{}\[\]=;,:+"<>\\ \n]){0,14}"#) {
            let _ = edges(&format!("digraph {{ {body} }}"));
        }
    }
}
