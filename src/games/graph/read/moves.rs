//! The moves and the names that have been read, and what in them looks like a slip.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Result, bad_input};
use crate::games::graph::rules::{Graph, Node, numeral};
use crate::run::{Growth, Run, Stage};
use crate::text::show::quoted;

/// Bytes of memory, at the peak of reading or of solving, besides the text itself.
const PER_MOVE: usize = 12;
const PER_POSITION: usize = 120;

/// What the things in a file are called.
pub struct Terms {
    pub is_directed: bool,
    pub node: &'static str,
    pub nodes: &'static str,
    pub edge: &'static str,
    pub an_edge: &'static str,
    pub successors: &'static str,
}

pub const DIRECTED: Terms = Terms {
    is_directed: true,
    node: "position",
    nodes: "positions",
    edge: "move",
    an_edge: "a move",
    successors: "options",
};
pub const UNDIRECTED: Terms = Terms {
    is_directed: false,
    node: "vertex",
    nodes: "vertices",
    edge: "edge",
    an_edge: "an edge",
    successors: "neighbours",
};

/// What a file holds. Two names may be equal, if they were two spellings of one number.
pub struct EdgeList {
    pub names: Vec<Box<str>>,
    /// The line on which each name first appears.
    pub lines: Vec<u32>,
    /// Places in `names`.
    pub pairs: Vec<[Node; 2]>,
}

pub struct Moves<'a> {
    pub terms: &'a Terms,
    run: &'a Run,
    stage: Stage,
    /// The positions are numbered as they first appear.
    nodes: FxHashMap<Box<str>, Node>,
    /// For each, the line on which it does, and whether it has been seen before an arrow or a list.
    lines: Vec<u32>,
    is_listed: Vec<bool>,
    /// How many of their names are no whole numbers, and whether any is one with a decimal point.
    pub words: usize,
    has_decimals: bool,
    pub pairs: Vec<[Node; 2]>,
    /// The position of the last move. Most files list its moves together, which saves look-ups.
    last: (String, Node),
    /// The memory that the text and the positions take.
    bytes: usize,
    /// What to tell the user, if the graph is read in the end.
    pub notes: Vec<String>,
}

impl<'a> Moves<'a> {
    pub fn new(text: &str, terms: &'a Terms, run: &'a Run) -> Result<Self> {
        let lines = text.bytes().filter(|&byte| byte == b'\n').count() + 1;
        run.reserve((text.len() + PER_MOVE * lines) as f64, "the graph")?;
        Ok(Moves {
            terms,
            run,
            stage: run.stage("lines", lines as u64).growing(Growth::Even),
            nodes: FxHashMap::default(),
            lines: Vec::new(),
            is_listed: Vec::new(),
            words: 0,
            has_decimals: false,
            pairs: Vec::with_capacity(lines),
            last: (String::new(), 0),
            bytes: text.len(),
            notes: Vec::new(),
        })
    }

    /// Adds a position, with a move if there is a `to`.
    pub fn add(&mut self, line: usize, from: &str, to: Option<&str>) -> Result<()> {
        if from.is_empty() || to == Some("") {
            bad_input!("line {line}: a {} has no name", self.terms.node);
        }
        if !self.terms.is_directed
            && to.is_some_and(|to| integer(to).unwrap_or(to) == integer(from).unwrap_or(from))
        {
            let hint = match self.nodes.is_empty() {
                true => format!("; if the line is a header, give --skip {line}"),
                false => String::new(),
            };
            bad_input!(
                "line {line}: there is a loop at {}, and Kayles has none{hint}",
                quoted(from)
            );
        }
        if from != self.last.0 {
            from.clone_into(&mut self.last.0);
            self.last.1 = self.node(line, from);
            self.is_listed[self.last.1 as usize] = true;
        }
        let pair = to.map(|to| [self.last.1, self.node(line, to)]);
        self.pairs.extend(pair);
        if self.pairs.len().is_multiple_of(4096) {
            self.stage.set(line as u64);
            self.run.check()?;
            let bytes = self.bytes + PER_MOVE * self.pairs.len();
            self.run.reserve(bytes as f64, format_args!("the graph, by line {line},"))?;
        }
        Ok(())
    }

    fn node(&mut self, line: usize, name: &str) -> Node {
        self.nodes.get(name).copied().unwrap_or_else(|| {
            let node = self.nodes.len() as Node;
            self.nodes.insert(name.into(), node);
            self.lines.push(line as u32);
            self.is_listed.push(false);
            match integer(name) {
                Some(plain) => self.has_decimals |= plain.len() < name.len(),
                None => self.words += 1,
            }
            self.bytes += PER_POSITION + name.len();
            node
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.nodes.contains_key(name)
    }

    pub fn has_listed(&self, name: &str) -> bool {
        self.nodes.get(name).is_some_and(|&node| self.is_listed[node as usize])
    }

    pub fn are_all_listed(&self) -> bool {
        !self.is_listed.contains(&false)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.nodes.keys().map(AsRef::as_ref)
    }

    /// Whether the first move joins two positions that no other touches.
    pub fn is_first_apart(&self) -> bool {
        self.pairs.len() > 1
            && self.pairs[0] == [0, 1]
            && self.pairs[1..].as_flattened().iter().all(|&node| node > 1)
    }

    /// Takes out a first move that [`Moves::is_first_apart`], with its positions, which are words.
    pub fn remove_first(&mut self) {
        self.pairs.remove(0);
        self.words -= 2;
        self.nodes.retain(|_, node| *node > 1);
        self.nodes.values_mut().chain(self.pairs.as_flattened_mut()).for_each(|node| *node -= 2);
        self.lines.drain(..2);
        self.is_listed.drain(..2);
    }

    pub fn into_graph(self) -> Result<Graph> {
        let EdgeList { names, pairs, .. } = self.into_list()?;
        Ok(Graph::new(names, pairs))
    }

    pub fn into_list(self) -> Result<EdgeList> {
        if self.pairs.is_empty() && (self.terms.is_directed || self.nodes.is_empty()) {
            bad_input!(
                "there are no {}s in it; give one on each line, as from,to",
                self.terms.edge
            );
        }
        // Among whole numbers, 3.0 is 3: pandas may write one column each way.
        let are_integers = self.words == 0;
        let doubts =
            (!are_integers).then(|| [self.list_in_a_name(), self.odd_number(), self.look_alike()]);
        self.notes
            .iter()
            .chain(doubts.iter().flatten().flatten())
            .for_each(|note| self.run.note(note));
        let mut names = vec![Box::default(); self.nodes.len()];
        for (name, node) in self.nodes {
            let plain = (are_integers && self.has_decimals).then(|| integer(&name)).flatten();
            names[node as usize] = plain.map(Into::into).unwrap_or(name);
        }
        Ok(EdgeList { names, lines: self.lines, pairs: self.pairs })
    }

    /// The first name that passes a test, with its line.
    fn first(&self, test: impl Fn(&str) -> bool) -> Option<(u32, &str)> {
        let (name, &node) =
            self.nodes.iter().filter(|(name, _)| test(name)).min_by_key(|(_, node)| **node)?;
        Some((self.lines[node as usize], name))
    }

    /// A name such as `2 1 0`, with no move of its own, is likely to be a list of options.
    fn list_in_a_name(&self) -> Option<String> {
        let is_list = |name: &str| {
            let items = name.split(|c: char| c.is_whitespace() || ",;|[]{}'\"".contains(c));
            let mut items = items.filter(|item| !item.is_empty() && item.len() < name.len());
            items.any(|item| self.has(item)) && !self.has_listed(name)
        };
        let (line, name) = self.first(is_list).map(|(line, name)| (line, quoted(name)))?;
        Some(format!(
            "On line {line}, {name} is read as one {}. If it is a list, give each {} a line.",
            self.terms.node, self.terms.edge
        ))
    }

    /// A word that is another but for its case, its accents' encoding or a full stop is likely a slip.
    fn look_alike(&self) -> Option<String> {
        let twin = |name: &str| {
            let word = Some(name.trim_end_matches('.'))
                .filter(|word| word.len() > 2 && word.ends_with(|c: char| !c.is_ascii_digit()))?;
            let composed: String = word.nfkc().collect();
            let is_word = composed.chars().all(|c| c.is_alphabetic() || c == ' ');
            [composed.to_lowercase(), composed]
                .into_iter()
                .find(|plain| is_word && plain != name && self.has(plain))
        };
        let (line, name) = self.first(|name| twin(name).is_some())?;
        Some(format!(
            "{} on line {line} is another {} than {}.",
            quoted(name),
            self.terms.node,
            quoted(&twin(name)?)
        ))
    }

    /// Among numbers, a name such as `1,200`, `NaN` or `07` is likely to be a spreadsheet's doing.
    fn odd_number(&self) -> Option<String> {
        let is_grouped = |name: &str| {
            name.ends_with(".000") && name.parse::<f64>().is_ok() && integer(name).is_none()
        };
        if let Some((line, name)) = self.first(is_grouped) {
            return Some(format!(
                "{} on line {line} could have decimals or thousands, and is read as a name.",
                quoted(name)
            ));
        }
        if self.words <= self.nodes.len() / 4 {
            let (line, name) = self.first(|name| integer(name).is_none())?;
            let name = quoted(name);
            return Some(format!(
                "Most {} are whole numbers, but {name} on line {line} is read as a name.",
                self.terms.nodes
            ));
        }
        let is_twin =
            |name: &str| integer(name).is_some_and(|plain| plain != name && self.has(plain));
        let (line, name) = self.first(is_twin).map(|(line, name)| (line, quoted(name)))?;
        Some(format!(
            "Some {} are names, so {name} on line {line} is one too, and not a number.",
            self.terms.nodes
        ))
    }
}

/// A whole number of either sign, as it prints, from a name that may add zeros after a point. `2.000`
/// is none, for it may be two thousand.
fn integer(name: &str) -> Option<&str> {
    let is_zero = |(whole, decimals): &(&str, &str)| {
        decimals.bytes().all(|byte| byte == b'0')
            && (decimals.len() != 3 || whole.len() > 4 || *whole == "0")
    };
    let whole = name.split_once('.').filter(is_zero);
    match whole.map_or(name, |parts| parts.0) {
        "-0" => Some("0"),
        whole => numeral(whole.strip_prefix('-').unwrap_or(whole)).map(|_| whole),
    }
}
