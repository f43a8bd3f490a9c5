//! What a formula means on one row. Every error that a row can cause arises here.

use super::columns::Formula;
use super::places::Places;
use crate::analysis::Value;
use crate::error::{Error, Result, bad_input};
use crate::formula::{Binary, Exact, Node, Surd};
use crate::text::show::{joined, printable, quoted};

pub fn truth(formula: &Formula, row: u64) -> Result<bool> {
    on_row(formula, row, |row| Ok(row.number(&formula.term.node)? != 0))
}

pub fn value<'a>(formula: &'a Formula, row: u64) -> Result<Value<'a>> {
    on_row(formula, row, |row| row.value(&formula.term.node))
}

pub fn surd(formula: &Formula, row: u64) -> Result<Surd> {
    on_row(formula, row, |row| row.surd(&formula.term.node))
}

/// Does `work` on a row that is not absent, and names the row in any complaint.
fn on_row<'a, T>(
    formula: &'a Formula,
    row: u64,
    work: impl FnOnce(&Row<'a>) -> Result<T>,
) -> Result<T> {
    let row = Row::new(formula, row)?;
    work(&row).map_err(|error| error.at(format!("at {}", formula.data.name_row(&row.values))))
}

struct Row<'a> {
    formula: &'a Formula<'a>,
    number: u64,
    values: Vec<Value<'a>>,
}

impl<'a> Row<'a> {
    fn new(formula: &'a Formula, number: u64) -> Result<Self> {
        Ok(Row { formula, number, values: formula.data.row(number)?.unwrap_or_default() })
    }

    fn value(&self, node: &Node) -> Result<Value<'a>> {
        let exact = |result: Exact| result.map_err(|cause| Error::Input(cause.to_owned()));
        let number = match node {
            Node::Number(number) => *number,
            Node::Word(word) => return Ok(Value::Text((&self.formula.words[*word]).into())),
            Node::Variable(column) => return within_reach(self.values[*column].clone()),
            Node::Unary(operator, inner) => exact(operator.apply(self.number(inner)?))?,
            Node::Binary(operator, pair) => {
                match (self.filled(&pair[0])?, self.filled(&pair[1])?) {
                    (Value::Number(a), Value::Number(b)) => exact(operator.apply(a, b))?,
                    (a, b) => ((a == b) == (*operator == Binary::Equal)).into(),
                }
            }
            Node::If(parts) => return self.value(self.branch(parts)?),
            Node::IsNull(inner) => self.value(inner)?.is_empty().into(),
            Node::Length(text) => self.text(text)?.chars().count() as i128,
            Node::Count(pair) => self.text(&pair[0])?.matches(&*self.text(&pair[1])?).count() as _,
            Node::Part(pair) => return Ok(part(&self.text(&pair[0])?, self.number(&pair[1])?)),
            Node::Has(key) => self.find(&self.key(key)?)?.is_some().into(),
            Node::Lookup(column, key) => {
                let key = self.key(key)?;
                return match self.find(&key)? {
                    Some(mut values) => within_reach(values.swap_remove(*column)),
                    None => bad_input!("g({}) is outside the table", joined(key, ", ")),
                };
            }
            Node::Place => self.places().of(self.number).into(),
            Node::At(pair) => {
                let (place, places) = (self.number(&pair[1])?, self.places());
                if !(1..=places.count.into()).contains(&place) {
                    bad_input!("at(…, {place}) is outside the rows chosen, 1 to {}", places.count);
                }
                return Row::new(self.formula, places.row(place as u64))?.value(&pair[0]);
            }
            Node::Rounded(rounding, inner) => rounding.apply(self.surd(inner)?)?,
            Node::Surd(_) | Node::Sqrt(_) | Node::Ratio(_) => {
                unreachable!("surds are rounded first")
            }
        };
        Ok(Value::Number(number))
    }

    fn surd(&self, node: &Node) -> Result<Surd> {
        node.surd(&|node| self.number(node))
    }

    fn places(&self) -> &Places {
        self.formula.places.as_ref().expect("a formula has the places that it needs")
    }

    /// A value that is not null.
    fn filled(&self, node: &Node) -> Result<Value<'a>> {
        if let Node::If(parts) = node {
            return self.filled(self.branch(parts)?);
        }
        match (self.value(node)?, node) {
            (Value::Null, Node::Variable(column)) => {
                let name = printable(&self.formula.data.fields()[*column].name);
                bad_input!("{name} is empty; leave such rows out with --where '!is_null({name})'")
            }
            (Value::Null, _) => bad_input!("a value is empty; test for that with is_null"),
            (value, _) => Ok(value),
        }
    }

    fn number(&self, node: &Node) -> Result<i128> {
        match self.filled(node)? {
            Value::Number(number) => Ok(number),
            other => bad_input!("{other} is not a number"),
        }
    }

    fn text(&self, node: &Node) -> Result<std::borrow::Cow<'a, str>> {
        match self.filled(node)? {
            Value::Text(text) => Ok(text),
            other => bad_input!("{other} is not text"),
        }
    }

    fn branch<'n>(&self, [condition, yes, no]: &'n [Node; 3]) -> Result<&'n Node> {
        Ok(if self.number(condition)? != 0 { yes } else { no })
    }

    fn key(&self, parts: &[Node]) -> Result<Vec<Value<'a>>> {
        parts.iter().map(|part| self.filled(part)).collect()
    }

    fn find(&self, key: &[Value]) -> Result<Option<Vec<Value<'a>>>> {
        let data = self.formula.data;
        data.find(key)?.map_or(Ok(None), |row| data.row(row))
    }
}

fn within_reach(value: Value) -> Result<Value> {
    if let Value::Huge(digits) = value {
        bad_input!(
            "{} is too large: numbers go up to 2^127-1; --range leaves rows out",
            quoted(digits)
        );
    }
    Ok(value)
}

/// The number at `place` among those in `text`, where `A..B` stands for all from A to B.
fn part(text: &str, mut place: i128) -> Value<'static> {
    let (mut rest, mut last) = (text, None::<i128>);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()).filter(|_| place > 0) {
        let (gap, digits) = rest.split_at(start);
        rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = digits[..digits.len() - rest.len()].parse::<i128>().ok();
        let run = last.zip(number).filter(|(last, end)| gap == ".." && last < end);
        place -= run.map_or(1, |(last, end)| end - last);
        last = number;
    }
    last.filter(|_| place <= 0 && rest.len() < text.len())
        .map_or(Value::Null, |last| Value::Number(last + place))
}
