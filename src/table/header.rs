//! The JSON header, in which a table describes itself.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Column, GRUNDY, INDEX, Key, Kind, Source, partition};
use crate::engine::Convention;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub game: String,
    pub parameters: Map<String, Value>,
    pub key: Key,
    pub columns: Vec<Column>,
    /// Bytes per row.
    pub record_size: usize,
    pub certificate: Certificate,
    /// In a header that a game has made: the entries of a certificate that its `verify` checks.
    #[serde(skip)]
    checked: &'static [&'static str],
}

/// What has been proved about a table. Nothing that is only observed belongs here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Certificate {
    /// For a table keyed by a counter, this gives the rows past its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<ProvedPeriod>,
    /// Anything that only the table's own game understands.
    #[serde(flatten)]
    pub evidence: Map<String, Value>,
}

/// For all n ≥ `preperiod`, row n + `period` is row n with `saltus` added to its numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProvedPeriod {
    /// The least n from which it holds.
    pub preperiod: u64,
    /// The length of the block that repeats.
    pub period: u64,
    /// What each repeat adds, which is 0 in most games.
    pub saltus: u64,
    /// The name of the theorem that proves it.
    pub theorem: String,
}

impl Certificate {
    pub fn new<'a>(
        period: Option<ProvedPeriod>,
        evidence: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Self {
        let evidence = evidence.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        Certificate { period, evidence }
    }
}

impl Header {
    /// `parameters` is a JSON object.
    pub fn new(game: &str, parameters: Value, key: Key, columns: Vec<Column>) -> Self {
        let parameters = parameters.as_object().cloned().unwrap_or_default();
        let (game, certificate, checked) = (game.to_owned(), Certificate::default(), &[][..]);
        let mut header =
            Header { game, parameters, key, columns, record_size: 0, certificate, checked };
        header.pack();
        header
    }

    /// The header of a table `n,grundy,outcome` whose n counts from `start`.
    pub fn of_sequence(game: &str, parameters: Value, start: u64) -> Self {
        let columns = vec![Column::key(INDEX), Column::integer(GRUNDY), Column::outcome()];
        Header::new(game, parameters, Key::Counter { start }, columns)
    }

    /// The header of a table `rows,cols,grundy,outcome` of the rectangles within a box.
    pub fn of_rectangles(game: &str, rows: u64, cols: u64) -> Self {
        let columns = vec![
            Column::key("rows"),
            Column::key("cols"),
            Column::integer(GRUNDY),
            Column::outcome(),
        ];
        let key = Key::Grid { start: 1, width: cols };
        Header::new(game, json!({"rows": rows, "cols": cols}), key, columns)
    }

    /// The same header in this convention. Only misère play is recorded, as the last parameter.
    pub fn under(mut self, convention: Convention) -> Self {
        if convention.is_misere() {
            self.parameters.insert("misere".to_owned(), true.into());
        }
        self
    }

    pub fn convention(&self) -> Convention {
        Convention::new(self.parameters.contains_key("misere"))
    }

    /// Lets the table's certificate have these entries, which `Tabulation::check` must then prove.
    pub fn checking(self, checked: &'static [&'static str]) -> Self {
        Header { checked, ..self }
    }

    /// Whether a stored table may have this certificate. Unless the game checks some entries, it
    /// must be the header's own, which is usually empty.
    pub(super) fn allows(&self, found: &Certificate) -> bool {
        let period = found.period.iter().map(|_| "period");
        let mut entries = period.chain(found.evidence.keys().map(String::as_str));
        match self.checked {
            [] => *found == self.certificate,
            checked => entries.all(|entry| checked.contains(&entry)),
        }
    }

    /// The parameter of this name, if it is a whole number.
    pub fn number(&self, name: &str) -> Option<u64> {
        self.parameters.get(name)?.as_u64()
    }

    /// The parameter of this name, if it is text.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.parameters.get(name)?.as_str()
    }

    /// The bound on a key of this name, if the parameter `max` has one.
    pub fn most(&self, name: &str) -> Option<u64> {
        self.parameters.get("max")?.get(name)?.as_u64()
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    /// Whether both describe the same table, however far each has got.
    pub fn same_table(&self, other: &Header) -> bool {
        let names = |header: &Header| -> Vec<_> {
            header.columns.iter().map(|c| (c.name.clone(), c.kind.clone())).collect()
        };
        (&self.game, &self.parameters, &self.key) == (&other.game, &other.parameters, &other.key)
            && names(self) == names(other)
    }

    /// The stored columns, in order.
    pub(super) fn fields(&self) -> Vec<Field> {
        self.columns.iter().filter_map(Field::of).collect()
    }

    /// The same header, with stored columns wide enough for a row with these codes.
    pub fn widened_for(&self, codes: &[u64]) -> Header {
        let (mut header, fields) = (self.clone(), self.fields());
        let mut widths = fields.iter().zip(codes).map(|(field, &code)| field.width_for(code));
        for column in &mut header.columns {
            if let Source::Stored { width, .. } = &mut column.source {
                *width = widths.next().unwrap_or(*width);
            }
        }
        header.pack();
        header
    }

    /// Lays out the record, widest columns first, so that each is aligned.
    fn pack(&mut self) {
        let (mut end, mut alignment) = (0, 1);
        for size in [8, 4, 2, 1] {
            for column in &mut self.columns {
                if let Source::Stored { width, offset, .. } = &mut column.source
                    && *width == size
                {
                    *offset = end;
                    end += size;
                    alignment = size.max(alignment);
                }
            }
        }
        self.record_size = end.next_multiple_of(alignment);
    }

    /// Checks everything that the reader will rely on.
    pub(super) fn validate(&self, rows: u64) -> Result<(), &'static str> {
        let ensure = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let mut packed = self.clone();
        packed.pack();
        ensure(packed == *self && self.record_size > 0, "its record is laid out wrongly")?;
        let arity = self.key.arity();
        ensure((1..=self.columns.len()).contains(&arity), "its key has the wrong columns")?;
        ensure(self.key.capacity().is_some_and(|most| rows <= most), "it has too many rows")?;
        let mut names = std::collections::HashSet::new();
        for (place, column) in self.columns.iter().enumerate() {
            ensure(names.insert(&column.name), "two columns have one name")?;
            let from_key = place < arity && !self.key.is_stored();
            let sound = match (&column.source, &column.kind) {
                (Source::Key, Kind::Word { alphabet, length }) if self.key == Key::Word => {
                    let words = (alphabet.len() as u64).checked_pow(*length);
                    from_key && alphabet.is_ascii() && alphabet.len() > 1 && words >= Some(rows)
                }
                (Source::Key, Kind::Partition) if self.key == Key::Word => {
                    from_key && rows <= partition::count_up_to(partition::LARGEST)
                }
                (_, Kind::Word { .. } | Kind::Partition) => false,
                (Source::Key, kind) => from_key && *kind == Kind::Integer && self.key != Key::Word,
                (Source::Stored { width, .. }, _) => !from_key && [1, 2, 4, 8].contains(width),
                (Source::Nonzero { of }, _) => {
                    let mut stored =
                        self.columns[..place].iter().filter(|c| Field::of(c).is_some());
                    place >= arity && stored.any(|c| c.name == *of && !c.is_nullable())
                }
            };
            ensure(sound, "a column makes no sense")?;
        }
        let Some(proved) = &self.certificate.period else { return Ok(()) };
        let block_end = proved.preperiod.checked_add(proved.period).filter(|_| proved.period > 0);
        let covered = matches!(self.key, Key::Counter { start }
            if proved.preperiod >= start && block_end.is_some_and(|end| end <= start + rows));
        ensure(covered, "its period lies outside its rows")
    }
}

/// A stored column's place in the record.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub width: usize,
    pub offset: usize,
    pub nullable: bool,
}

impl Field {
    pub fn of(column: &Column) -> Option<Field> {
        match column.source {
            Source::Stored { width, offset, nullable } => Some(Field { width, offset, nullable }),
            _ => None,
        }
    }

    /// The narrowest width, no less than the present one, that holds `code`.
    #[inline]
    pub fn width_for(self, code: u64) -> usize {
        // All ones is taken in a nullable column, and `NULL` wraps to 0.
        let needed = code.wrapping_add(self.nullable.into());
        let mut width = self.width;
        while width < 8 && needed >> (8 * width) != 0 {
            width *= 2;
        }
        width
    }

    #[inline]
    pub fn read(self, record: &[u8]) -> u64 {
        let bytes = &record[self.offset..][..self.width];
        let code = bytes.iter().rev().fold(0, |code, &byte| code << 8 | u64::from(byte));
        self.or_null(code)
    }

    #[inline]
    pub fn or_null(self, code: u64) -> u64 {
        if self.nullable && code == u64::MAX >> (64 - 8 * self.width) { super::NULL } else { code }
    }

    #[inline]
    pub fn write(self, record: &mut [u8], code: u64) {
        match self.width {
            1 => record[self.offset] = code as u8,
            width => record[self.offset..][..width].copy_from_slice(&code.to_le_bytes()[..width]),
        }
    }
}
