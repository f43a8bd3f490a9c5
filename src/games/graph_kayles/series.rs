//! A table of some members of a family, such as `grid:3,n` for n from 1 to 30; or of Cram.

use std::collections::HashMap;

use serde_json::json;

use super::board::{Board, cram_rectangle};
use super::families::{Family, Member};
use super::rules::Kayles;
use super::solver::{Solver, with_solver};
use crate::engine::search::{Limit, NimberSearch, value_of};
use crate::error::{Result, bad_input, refuse};
use crate::formula::{MOST_SLOTS, Node, Parser, Steps, Syntax, Token, Variables, spaced};
use crate::run::Run;
use crate::store::{Store, digest};
use crate::table::{Column, GRUNDY, Header, Key, OUTCOME, Table, Writer};
use crate::text::show::{grouped, quoted};

pub const CRAM: &str = "cram";
const MOST_MEMBERS: usize = 100_000;
const QUICK_NODES: u64 = 5_000_000;
/// Of the graph, in the name of a file.
const LONGEST_SLUG: usize = 40;

pub struct Series {
    pub rules: Kayles,
    pub name: String,
    pub title: String,
    /// The largest rectangle, if the game is Cram.
    cram_box: Option<[usize; 2]>,
    pub(super) header: Header,
    /// Each with its keys, ascending.
    pub(super) members: Vec<(Vec<u64>, Member)>,
}

impl Series {
    /// The graphs that `pattern` names, as its variables go through `loops`.
    pub fn new(rules: Kayles, pattern: &str, loops: &str, run: &Run) -> Result<Series> {
        let Some((family, numbers)) = pattern.split_once(':') else {
            bad_input!("--for needs a family, such as 'grid:3,n'; {}", Family::known());
        };
        let family = Family::named(family)?;
        let loops = format!("for {}", loops.trim().strip_prefix("for ").unwrap_or(loops));
        let (clauses, variables, loops) = parse(&loops, Variables::default(), Parser::clauses)?;
        let (numbers, variables, typed) = parse(numbers, variables, Parser::numbers)?;
        let names = variables.names;
        if let Some(name) = names.iter().find(|name| [GRUNDY, OUTCOME].contains(&name.as_str())) {
            bad_input!("{} is a column of the table; give the loop another name", quoted(name));
        }

        let (mut members, mut steps) = (Vec::new(), Steps::new(run));
        steps.each(&clauses, &mut [0; MOST_SLOTS], &mut |_, slots| {
            if members.len() == MOST_MEMBERS {
                refuse!("a table may have up to {} graphs", grouped(MOST_MEMBERS as u64));
            }
            let keys = slots[..names.len()].iter().map(|&key| natural(key));
            let numbers = numbers.iter().map(|number: &Node| natural(number.value(slots)?));
            let numbers = numbers.collect::<Result<Vec<_>>>()?;
            members.push((keys.collect::<Result<Vec<_>>>()?, family.member(&numbers)?));
            Ok(true)
        })?;
        if members.is_empty() {
            bad_input!("the loops of --for give no graph");
        }
        members.sort_by(|a, b| a.0.cmp(&b.0));

        let (graph, loops) = (format!("{}:{}", family.name, typed.replace(", ", ",")), &loops[4..]);
        let words = graph.split(|letter: char| !letter.is_ascii_alphanumeric());
        let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        slug.truncate(LONGEST_SLUG);
        let columns = names.iter().map(String::as_str).chain([GRUNDY]).map(Column::integer);
        let columns = columns.chain([Column::outcome()]).collect();
        let key = Key::Sorted { columns: names.len() };
        Ok(Series {
            rules,
            cram_box: None,
            name: format!("{}-{slug}-{}", rules.name(), digest::of_lines([&*graph, loops])),
            title: format!("{} on {graph}, for {loops}", rules.title()),
            header: Header::new(rules.name(), json!({"graph": graph, "for": loops}), key, columns),
            members,
        })
    }

    /// Cram's rectangles within `rows` × `cols`.
    pub fn of_cram(rows: u64, cols: u64) -> Result<Series> {
        cram_rectangle(rows.max(1), cols.max(1))?;
        let sizes = (1..=rows).flat_map(|rows| (1..=cols).map(move |cols| (rows, cols)));
        let member = |(rows, cols)| Ok((vec![rows, cols], cram_rectangle(rows, cols)?));
        let columns = vec![
            Column::key("rows"),
            Column::key("cols"),
            Column::integer(GRUNDY),
            Column::outcome(),
        ];
        let key = Key::Grid { start: 1, width: cols };
        Ok(Series {
            rules: Kayles::Arc,
            cram_box: Some([rows as usize, cols as usize]),
            name: format!("{CRAM}-{rows}x{cols}"),
            title: format!("Cram on rectangles up to {rows}×{cols}"),
            header: Header::new(CRAM, json!({"rows": rows, "cols": cols}), key, columns),
            members: sizes.map(member).collect::<Result<_>>()?,
        })
    }

    /// The table. Each row is stored as it is solved, and one memo serves them all.
    pub fn table(&self, store: &Store) -> Result<Table> {
        let is_whole = |stored: &Table| stored.rows() >= self.members.len() as u64;
        store.growing(&self.name, self.header.clone(), is_whole, |_, writer| {
            with_solver!(self.rules, self.cram_box, &store.run, |game| self
                .fill(game, writer, store))
        })
    }

    fn fill<G: Solver>(&self, game: G, writer: &mut Writer, store: &Store) -> Result<()> {
        let (known, checkpoint) = (self.known(store), store.checkpoint(&self.name, &game.job())?);
        game.search(0, &store.run)?.resumably(checkpoint, |search| {
            for (keys, member) in &self.members[writer.rows() as usize..] {
                let value = match known.get(keys) {
                    Some(&value) => value,
                    None => self.solve(member, search, writer)?,
                };
                let stored_keys = if self.cram_box.is_some() { &[] } else { &keys[..] };
                writer.push(&[stored_keys, &[value]].concat())?;
                writer.commit_if_due()?;
            }
            Ok(((), true))
        })
    }

    /// The rows so far are committed before a search that will take long.
    fn solve<G: Solver>(
        &self,
        member: &Member,
        search: &mut NimberSearch<G>,
        writer: &mut Writer,
    ) -> Result<u64> {
        search.announce(&member.name);
        let board = Board::of_member(self.rules, member);
        let parts = search.knowledge().game.parts_of(&board, board.graph.vertices());
        let quick = Limit { nodes: search.nodes() + QUICK_NODES, ..Limit::NONE };
        if value_of(&parts, search, quick)?.is_none() && writer.rows() > 0 {
            writer.commit()?;
        }
        Ok(value_of(&parts, search, Limit::NONE)?.expect("there is no limit"))
    }

    /// The values in the stored tables of the same graphs, over other ranges.
    fn known(&self, store: &Store) -> HashMap<Vec<u64>, u64> {
        let own = &self.header;
        let names =
            |header: &Header| -> Vec<_> { header.columns.iter().map(|c| c.name.clone()).collect() };
        let is_akin = |table: &Table| {
            let other = table.header();
            (&other.game, other.text("graph"), names(other))
                == (&own.game, own.text("graph"), names(own))
        };
        let (mut known, arity) = (HashMap::new(), own.columns.len() - 2);
        for table in store.tables_named(&own.game).filter(is_akin) {
            // Reading tests the checksums, so a damaged table gives only its sound rows.
            _ = table.for_each_row(0..table.rows(), |codes| {
                known.insert(codes[..arity].to_vec(), codes[arity]);
                Ok(())
            });
        }
        known
    }
}

/// What `read` makes of all of `typed`; the names then in use; and the text, evenly spaced.
fn parse<'a, T>(
    typed: &'a str,
    variables: Variables,
    read: fn(&mut Parser<'a, Variables>) -> Result<T>,
) -> Result<(T, Variables, String)> {
    let mut parser = Parser::new(typed, Syntax::Statements, variables)?;
    let parsed = read(&mut parser)?;
    if parser.peek().1 != Token::End {
        return parser.fail(parser.peek().0, "expected an operator or a comma");
    }
    let text = spaced(parser.tokens[..parser.next].iter().map(|&(_, token)| token));
    Ok((parsed, parser.scope, text))
}

fn natural(number: i128) -> Result<u64> {
    match i64::try_from(number) {
        Ok(number @ 0..) => Ok(number as u64),
        _ => bad_input!("the numbers of a family go from 0 to 2^63 − 1, but one is {number}"),
    }
}
