//! Parsing rules. Each line is a move, or one of these declarations, which may stand anywhere.
//!
//! ```text
//! let NAME = NUMBER  |  let NAME = SET  |  where NUMBER
//! partition NAME  |  symmetric NAME, …  |  cyclic NAME, …
//! ```

use std::ops::Range;

use super::program::Program;
use super::statement::{Parser, Typed};
use super::symmetry;
use crate::error::{Result, bad_input, refuse};
use crate::formula::{LONGEST, Node, Objection, Set, Syntax, Term, Token, Type, Variables, spaced};
use crate::table::SCORE;
use crate::text::number;
use crate::text::show::{grouped, joined, quoted};

/// The name of a `let`, and the text of another value for it.
pub type Setting = (String, String);

/// The range of a line's tokens, without its terminator.
type Span = Range<usize>;

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Let,
    Partition,
    Move,
    Where,
    Symmetry,
}

impl Program {
    pub fn parse(text: &str, settings: &[Setting]) -> Result<Program> {
        Program::parse_heeding(text, settings, None)
    }

    pub(super) fn parse_heeding(
        text: &str,
        settings: &[Setting],
        objection: Option<Objection>,
    ) -> Result<Program> {
        let mut parser = Parser::new(text, Syntax::Statements, Variables::default())?;
        parser.objection = objection;
        let (parser, mut lines) = (&mut parser, Vec::new());
        let spans = &spans(parser)?;
        let all = |kind| spans.iter().filter(move |line| line.0 == kind).map(|line| &line.1);
        for span in all(Line::Let) {
            lines.push(read(parser, span, |parser| constant(parser, settings))?);
        }
        require_known(&parser.scope, settings)?;
        for span in all(Line::Partition) {
            lines.push(read(parser, span, partition)?);
        }
        let (mut variables, mut moves) = (Vec::new(), Vec::new());
        for span in all(Line::Move) {
            moves.push(read(parser, span, |parser| Typed::read(parser, &mut variables))?);
        }
        if moves.is_empty() {
            bad_input!("the rules have no move; write one like n -> n - k for k in 1..3");
        }
        let has_scores = moves.iter().flat_map(|it| &it.statements).any(|it| it.score.is_some());
        let mut names = moves.iter().flat_map(|typed| &typed.names);
        if has_scores && names.any(|name| name.eq_ignore_ascii_case(SCORE)) {
            bad_input!("score is a column of the table; give that number another name");
        }
        let is_partition = parser.scope.partition.is_some();
        parser.scope.truncate(if is_partition { 2 } else { 0 });
        parser.scope.names.extend(variables.iter().filter(|_| !is_partition).cloned());
        let (mut conditions, mut generators) = (Vec::new(), Vec::new());
        for span in all(Line::Where) {
            conditions.push(read(parser, &(span.start + 1..span.end), Parser::number)?);
        }
        for span in all(Line::Symmetry) {
            generators.extend(read(parser, span, symmetry::generators)?);
        }
        let mut images = symmetry::images(parser, &moves, &generators)?.into_iter();
        for (kind, span) in spans.iter().filter(|line| matches!(line.0, Line::Move | Line::Where)) {
            lines.push(spaced(parser.tokens[span.clone()].iter().map(|token| token.1)));
            lines
                .extend((*kind == Line::Move).then(|| images.next()).flatten().unwrap_or_default());
        }
        // This text is stored in tables and parsed again, so it must be within the limit too.
        let text = lines.join("\n");
        if text.chars().count() > LONGEST {
            let most = grouped(LONGEST as u64);
            refuse!("rules may have up to {most} characters, with spaces around the operators");
        } else if !generators.is_empty() {
            return Program::parse(&text, &[]);
        }
        let mut statements = Vec::from_iter(moves.into_iter().flat_map(|typed| typed.statements));
        if has_scores {
            statements
                .iter_mut()
                .for_each(|it| it.score = it.score.take().or(Some(Node::Number(0))));
        }
        let partition = is_partition.then(|| std::mem::take(&mut conditions));
        Ok(Program { variables, statements, conditions, partition, text })
    }

    /// The rules of a family, evenly spaced and without the `let` of any of its `names`.
    pub fn without(text: &str, names: &[String]) -> Result<String> {
        let parser = Parser::new(text, Syntax::Statements, Variables::default())?;
        let is_kept = |(kind, span): &(Line, Span)| {
            let is_named = |name: &String| parser.tokens[span.start + 1].1 == Token::Name(name);
            *kind != Line::Let || !names.iter().any(is_named)
        };
        let line =
            |(_, span): (Line, Span)| spaced(parser.tokens[span].iter().map(|token| token.1));
        Ok(joined(spans(&parser)?.into_iter().filter(is_kept).map(line), "; "))
    }
}

fn spans(parser: &Parser) -> Result<Vec<(Line, Span)>> {
    let (mut spans, mut start) = (Vec::new(), 0);
    for (end, (_, token)) in parser.tokens.iter().enumerate() {
        if !matches!(token, Token::End | Token::Symbol(";")) {
            continue;
        }
        // The later words are free as names, since no name comes after a name in a move.
        let kind = match parser.tokens[start..end] {
            [] => None,
            [(_, Token::Name("let")), ..] => Some(Line::Let),
            [(_, Token::Name("where")), ..] => Some(Line::Where),
            [(at, Token::Name("for" | "if")), ..]
            | [(at, Token::Name("score")), (_, Token::Name(_) | Token::Number(_)), ..] => {
                return parser
                    .fail(at, "a statement ends with its line; put this on the line of its move");
            }
            [(_, Token::Name("partition")), (_, Token::Name(_)), ..] => Some(Line::Partition),
            [(_, Token::Name("symmetric" | "cyclic")), (_, Token::Name(_)), ..] => {
                Some(Line::Symmetry)
            }
            _ => Some(Line::Move),
        };
        spans.extend(kind.map(|kind| (kind, start..end)));
        start = end + 1;
    }
    Ok(spans)
}

/// Runs `reader` on one line, and fails unless it consumes all of it.
fn read<'a, T>(
    parser: &mut Parser<'a>,
    span: &Span,
    reader: impl FnOnce(&mut Parser<'a>) -> Result<T>,
) -> Result<T> {
    parser.next = span.start;
    let found = reader(parser)?;
    match parser.peek() {
        _ if parser.next == span.end => Ok(found),
        (at, Token::Symbol(")" | "]" | "}")) => parser.fail(at, "this bracket was never opened"),
        (at, Token::Name("where")) => {
            parser.fail(at, "a move's condition goes after if; where is a statement of its own")
        }
        (at, Token::Symbol("=")) => parser.fail(at, "write == to compare"),
        (at, Token::Symbol("->")) => {
            parser.fail(at, "a statement has one arrow; end the last with ; or a new line")
        }
        (at, _) => parser.fail(at, "expected an operator, for, if, or the end of the statement"),
    }
}

/// Reads a `let`, and returns its line for [`Program::text`].
fn constant(parser: &mut Parser, settings: &[Setting]) -> Result<String> {
    parser.next += 1;
    let name = parser.new_name()?;
    parser.expect("=", "expected =, as in let c = 3")?;
    let setting = settings.iter().rfind(|setting| setting.0 == name).map(|setting| &setting.1);
    let in_setting = |error: crate::error::Error| error.at(format!("--set {name}"));
    let Some(mut tuples) = constant_set(parser)? else {
        let (at, number) = (parser.peek().0, parser.number()?);
        if let (at, Token::Symbol("..")) = parser.peek() {
            return parser
                .fail(at, "a constant is a number or a set in braces; write a range in its loop");
        }
        let value = match setting.map(|typed| (typed, typed.strip_prefix('-'))) {
            Some((_, Some(size))) => -i128::from(number::whole(size).map_err(in_setting)?),
            Some((typed, None)) => number::whole(typed).map_err(in_setting)?.into(),
            None => value(parser, &number, at)?,
        };
        parser.scope.constants.push((name.clone(), value));
        return Ok(format!("let {name} = {value}"));
    };
    if let Some(typed) = setting {
        let typed = if typed.starts_with('{') { typed.clone() } else { format!("{{{typed}}}") };
        let read = || {
            let mut parser = Parser::new(&typed, Syntax::Expression, Variables::default())?;
            constant_set(&mut parser).and_then(|set| parser.finish().map(|()| set))
        };
        tuples = read().map_err(in_setting)?.unwrap_or_default();
    }
    let term = |&number: &i128| Term::leaf(Node::Number(number), Type::Whole);
    let members = tuples.iter().map(|tuple| tuple.iter().map(term).collect()).collect();
    parser.scope.sets.push((name.clone(), Set { members, is_padded: false }, 0));
    let written = |tuple: &Vec<i128>| match &tuple[..] {
        [number] => number.to_string(),
        _ => format!("({})", joined(tuple, ", ")),
    };
    Ok(format!("let {name} = {{{}}}", joined(tuples.iter().map(written), ", ")))
}

/// The tuples of a set, if one comes next.
fn constant_set(parser: &mut Parser) -> Result<Option<Vec<Vec<i128>>>> {
    let (at, Some(set)) = (parser.peek().0, parser.set(None, 0)?) else { return Ok(None) };
    let values = |tuple: &Vec<Node>| tuple.iter().map(|it| value(parser, it, at)).collect();
    parser.whole_members(set)?.iter().map(values).collect::<Result<_>>().map(Some)
}

fn value(parser: &Parser, constant: &Node, at: usize) -> Result<i128> {
    match constant.value(&[]) {
        Ok(i128::MIN) => parser.fail(at, "overflow: a constant is beyond ±2^127"),
        Ok(value) => Ok(value),
        Err(error) => parser.fail(at, &error.to_string()),
    }
}

fn require_known(scope: &Variables, settings: &[Setting]) -> Result<()> {
    let known = || scope.constants.iter().map(|it| &it.0).chain(scope.sets.iter().map(|it| &it.0));
    if let Some((name, _)) = settings.iter().find(|setting| known().all(|it| *it != setting.0)) {
        let known = joined(known(), ", ");
        let known = if known.is_empty() { "none".to_owned() } else { known };
        bad_input!("--set: the rules have no let for {}; they have {known}", quoted(name));
    }
    Ok(())
}

/// Reads `partition NAME`, and returns its line.
fn partition(parser: &mut Parser) -> Result<String> {
    if parser.scope.partition.is_some() {
        return parser.fail(parser.peek().0, "a position is one partition");
    }
    parser.next += 1;
    let name = parser.new_name()?;
    parser.scope.names = vec![format!("len({name})"), format!("sum({name})")];
    Ok(format!("partition {}", parser.scope.partition.insert(name)))
}
