//! A list of moves, `from,to`, as people save it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::rules::{Graph, Node, numeral};
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::text::delimited::{self, Record, Records};
use crate::text::show::{counted, quoted};

/// Small enough that a `Node` can number every position.
const LARGEST_FILE: u64 = 4 << 30;
/// The rows in which a header is looked for.
const LONGEST_TITLE: usize = 20;
const HEADINGS: [[&str; 2]; 6] = [
    ["from", "to"],
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["parent", "child"],
    ["position", "option"],
];
/// Bytes of memory, at the peak of reading or of solving, besides the text itself.
const PER_MOVE: usize = 12;
const PER_POSITION: usize = 120;

impl Graph {
    /// The most text that [`Graph::parse`] may be given.
    pub fn longest_text(run: &Run) -> u64 {
        LARGEST_FILE.min(run.memory / 4 * 3)
    }

    pub fn parse(text: &str, run: &Run) -> Result<Graph> {
        let lines = text.bytes().filter(|&byte| byte == b'\n').count() + 1;
        let mut names = Names { nodes: FxHashMap::default(), bytes: text.len() + PER_MOVE * lines };
        run.reserve(names.bytes as f64, "the graph")?;
        let mut records = delimited::records(text);
        let (layout, title) = Layout::find(&mut records);
        let (stage, mut moves) = (run.stage("lines", lines as u64), Vec::with_capacity(lines));
        // Most files list a position's moves together, which saves half of the look-ups.
        let mut last = (String::new(), 0);
        for record in records {
            let record = record?;
            let Some([from, to]) = layout.read(&record)? else { continue };
            if from != last.0 {
                from.clone_into(&mut last.0);
                last.1 = names.node(from);
            }
            moves.push([last.1, names.node(to)]);
            if moves.len() % 4096 == 0 {
                stage.set(record.line as u64);
                run.check()?;
                run.reserve(names.bytes as f64, format!("the graph, by line {},", record.line))?;
            }
        }
        names.check_nothing_was_dropped(text, &title)?;
        if moves.is_empty() {
            bad_input!("there are no moves in it; give one on each line, as from,to");
        }
        let names = names.into_list();
        note_stray_names(&names, run);
        Ok(Graph::new(names, moves))
    }
}

/// Which fields of a row hold the move.
struct Layout<'a> {
    columns: [usize; 2],
    header: Option<Record<'a>>,
}

impl<'a> Layout<'a> {
    /// Takes the header, if there is one, off `records`. Returns the rows above it too.
    fn find(records: &mut Records<'a>) -> (Self, Vec<Record<'a>>) {
        let (mut rest, mut title) = (records.clone(), Vec::new());
        while let Some(Ok(record)) = rest.next().filter(|_| title.len() <= LONGEST_TITLE) {
            let place = |name| record.fields.iter().position(|f| f.eq_ignore_ascii_case(name));
            let places = |&[from, to]: &[&'static str; 2]| Some([place(from)?, place(to)?]);
            if let Some(columns) = HEADINGS.iter().find_map(places) {
                *records = rest;
                return (Layout { columns, header: Some(record) }, title);
            }
            title.push(record);
        }
        (Layout { columns: [0, 1], header: None }, Vec::new())
    }

    /// The names in a row, or `None` if it repeats the header, as in files joined end to end.
    fn read<'r>(&self, record: &'r Record) -> Result<Option<[&'r str; 2]>> {
        let (line, fields) = (record.line, &record.fields);
        if self.header.as_ref().is_some_and(|header| header.fields == *fields) {
            return Ok(None);
        }
        let width = self.header.as_ref().map_or(2, |header| filled(&header.fields));
        if filled(fields) > width {
            let found = counted(filled(fields) as u64, "field");
            match self.header {
                Some(_) => bad_input!("line {line}: it has {found}, but the header has {width}"),
                None => bad_input!(
                    "line {line}: it has {found}; a move has 2, unless a header names from and to"
                ),
            }
        }
        match self.columns.map(|column| fields.get(column).map_or("", |name| name.trim())) {
            ["", ""] => bad_input!("line {line}: from and to are both empty"),
            ["", to] => bad_input!("line {line}: the move to {} comes from nowhere", quoted(to)),
            [from, ""] => bad_input!(
                "line {line}: {} is not a move from,to; a position with no move needs no line",
                quoted(from)
            ),
            names => Ok(Some(names)),
        }
    }
}

/// The number of fields up to the last that is not empty.
fn filled(fields: &[Cow<str>]) -> usize {
    fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
}

/// Among numbers, a name such as `1,200` or `NaN` is likely to be a spreadsheet's doing.
fn note_stray_names(names: &[Box<str>], run: &Run) {
    let strays: Vec<_> = names.iter().filter(|name| numeral(name).is_none()).collect();
    if (1..=names.len() / 4).contains(&strays.len()) {
        let name = quoted(strays[0]);
        run.note(format!("Most positions are whole numbers, but {name} is read as a name."));
    }
}

fn without_zero_decimal(name: &str) -> &str {
    name.strip_suffix(".0").unwrap_or(name)
}

/// The positions, numbered as they first appear.
struct Names {
    nodes: FxHashMap<Box<str>, Node>,
    /// The memory that the graph will need, by what has been read.
    bytes: usize,
}

impl Names {
    fn node(&mut self, name: &str) -> Node {
        self.nodes.get(name).copied().unwrap_or_else(|| {
            let node = self.nodes.len() as Node;
            self.nodes.insert(name.into(), node);
            self.bytes += PER_POSITION + name.len();
            node
        })
    }

    /// Refuses a title or a comment that names a position: it may well be meant as a move.
    fn check_nothing_was_dropped(&self, text: &str, title: &[Record]) -> Result<()> {
        let is_position = |name: &str| self.nodes.contains_key(name);
        for Record { line, fields } in title {
            if filled(fields) > 1 && fields.iter().any(|field| is_position(field)) {
                bad_input!("line {line}: this looks like a move, but it is above the header");
            }
        }
        if !self.nodes.keys().any(|name| name.starts_with('#')) {
            return Ok(());
        }
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            if line.starts_with('#') && line.split([',', ';', '\t', ' ']).any(is_position) {
                bad_input!(
                    "line {number}: # starts a comment; put a name that starts with it in quotes"
                );
            }
        }
        Ok(())
    }

    fn into_list(self) -> Vec<Box<str>> {
        let mut names = vec![Box::default(); self.nodes.len()];
        self.nodes.into_iter().for_each(|(name, node)| names[node as usize] = name);
        // Among whole numbers, 3.0 is 3: pandas may write one column each way.
        if names.iter().all(|name| numeral(without_zero_decimal(name)).is_some()) {
            names.iter_mut().for_each(|name| *name = without_zero_decimal(name).into());
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn parse(text: &str) -> Result<Graph> {
        Graph::parse(text, &RUN)
    }

    static RUN: std::sync::LazyLock<Run> = std::sync::LazyLock::new(Run::default);

    #[test]
    fn every_way_to_save_a_graph_gives_the_same_one() {
        let clean = parse("10,2\n2,0\n10,0\n").unwrap();
        for text in [
            "From;To\n10;2\n\n2;0\n;\n10;0",
            "# a game\n10 2\n2   0\n10 0\n",
            "My game,,\nSaved,2024-01-01,\n\n,from,to\n0,10,2.0\n1,2,0.0\n2,10,0.0\n",
            "\"target\"\t\"source\"\t\"move\"\n2\t10\ttake 8\n0\t2\t\n0\t10\tall\n",
            "from,to\n10 , 2,\nfrom,to\n2,0\n\"10\",\"0\"\n10,0",
        ] {
            assert_eq!(parse(text).unwrap(), clean, "{text}");
        }
    }

    #[test]
    fn a_doubtful_line_is_refused_by_its_number() {
        for (text, fault) in [
            ("a,b\nb\n", "line 2: 'b' is not a move"),
            ("a,b\n,b\n", "line 2: the move to 'b'"),
            ("a,b\nb,c,d\n", "line 2: it has 3 fields"),
            ("from,to\n1,b,c\n", "line 2: it has 3 fields, but the header has 2"),
            ("a,b\nfrom,to\nb,c\n", "line 1: this looks like a move"),
            ("a,#1\n#1,b\n", "line 2: # starts a comment"),
            ("from,to\n", "no moves"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(fault), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_text_is_refused_or_is_a_graph(
            text in "(from|to|[ab10é][,; \t][ab10#]\n|[ab0.,;\t \"#\n]){0,12}",
        ) {
            let Ok(graph) = parse(&text) else { return Ok(()) };
            prop_assert!(graph.move_count() <= text.lines().count());
            prop_assert!(graph.nodes().all(|node| graph.find(graph.name(node)) == Some(node)));
            if let Err(error) = super::super::values::solve(&graph, crate::engine::Convention::Normal, &RUN) {
                prop_assert!(error.to_string().contains("cycle"));
            }
        }
    }
}
