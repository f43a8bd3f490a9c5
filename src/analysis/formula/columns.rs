//! An expression whose names are the columns of one table.

use crate::analysis::Data;
use crate::analysis::data::names;
use crate::error::Result;
use crate::formula::{Lookup, Node, Parser, Scope, Syntax};
use crate::text::show::quoted;

/// A formula whose names and types have been checked against one table.
pub struct Formula<'a> {
    pub(super) data: &'a Data,
    pub(super) root: Node,
    pub(super) is_text: bool,
    /// The formula's strings, and the labels of its columns.
    pub(super) words: Vec<String>,
}

impl<'a> Formula<'a> {
    /// A formula that gives a number or text.
    pub fn new(typed: &str, data: &'a Data) -> Result<Self> {
        let mut parser =
            Parser::new(typed, Syntax::Expression, Columns { data, words: Vec::new() })?;
        let (root, is_text) = parser.whole()?;
        Ok(Formula { data, root, is_text, words: parser.scope.words })
    }
}

struct Columns<'a> {
    data: &'a Data,
    words: Vec<String>,
}

impl Scope for Columns<'_> {
    const OPERAND: &'static str = "a column";

    fn resolve(&mut self, name: &str) -> Result<Option<(Node, bool)>> {
        let column = self.data.column(name).or(self.data.column(&name.to_lowercase()));
        column.map(|column| Ok((Node::Variable(column), self.read(column)?))).transpose()
    }

    fn unknown(&self, name: &str) -> String {
        let fields = self.data.fields();
        let is_label = fields.iter().flat_map(|field| &field.labels).any(|label| label == name);
        let hint = if is_label { "; text goes in quotes" } else { "" };
        format!("unknown column {}; the columns are {}{hint}", quoted(name), names(fields))
    }

    fn table(&mut self) -> Option<&mut dyn Lookup> {
        Some(self)
    }
}

impl Lookup for Columns<'_> {
    fn word(&mut self, text: &str) -> usize {
        self.words.iter().position(|word| word == text).unwrap_or_else(|| {
            self.words.push(text.to_owned());
            self.words.len() - 1
        })
    }

    fn key(&self) -> (String, Vec<bool>) {
        (names(self.data.key()), self.data.key().iter().map(|field| field.is_text).collect())
    }

    fn require_unique_keys(&self) -> Result<()> {
        self.data.require_unique_keys()
    }

    fn value_column(&self) -> Option<usize> {
        self.data.value_column()
    }

    fn read(&mut self, column: usize) -> Result<bool> {
        self.data.require_sound(column)?;
        let field = &self.data.fields()[column];
        for label in &field.labels {
            self.word(label);
        }
        Ok(field.is_text)
    }
}
