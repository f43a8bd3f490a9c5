//! The table `n,genus`, and which of its heaps are tame.

use std::collections::HashMap;
use std::ops::ControlFlow;

use serde_json::json;

use super::rules::Rules;
use super::{misere, table};
use crate::engine::genus::{Genera, Genus};
use crate::engine::plain::Plain;
use crate::engine::{Convention, Ruleset};
use crate::error::Result;
use crate::job::{self, Job, Tabulation};
use crate::run::Run;
use crate::store::Store;
use crate::table::{Column, Header, INDEX, Key, Kind, Table};
use crate::text::show::grouped;

/// `verify --deep` recomputes these heaps from the definition.
const DEEP_HEAPS: u64 = 16;
/// A heap's row and its text, which are held until the table is whole.
const BYTES_PER_HEAP: f64 = 40.0;

pub struct GenusTable(pub Rules);

impl Tabulation for GenusTable {
    fn header(&self) -> Header {
        let parameters = json!({"rules": self.0.to_string(), "genus": true});
        let columns = vec![Column::key(INDEX), Column::stored("genus", Kind::Text)];
        Header::new(table::GAME, parameters, Key::Counter { start: 0 }, columns)
            .under(Convention::Misere)
    }

    fn title(&self) -> Option<String> {
        Some(self.0.title() + ", misère play")
    }

    fn recompute(&self, table: &Table, run: &Run) -> Result<Vec<String>> {
        let game = WithNim(&self.0);
        let mut plain = Plain::new(&game, run);
        job::first_rows(table, DEEP_HEAPS, "heap", |row| {
            let (right, found) = (by_definition(&mut plain, row[0])?, table.cell(1, row[1])?);
            let is_right = right.to_string() == found.to_string();
            table.require(is_right, format_args!("heap {} should have the genus {right}", row[0]))
        })
    }
}

/// The table, as far as the heap `max` at least, and its name. A search that is stopped keeps the
/// heaps that it has solved.
pub fn tabulate(rules: &Rules, max: u64, store: &Store) -> Result<(Table, String)> {
    let (name, run) = (table::name(rules) + "-genus", &store.run);
    let job = Job::new(&name, GenusTable(rules.clone()).header(), store);
    if let Some(table) = job.find()?.filter(|table| table.rows() > max) {
        return Ok((table, name));
    }
    let mut search = misere::start::<Genera>(rules, max, run)?;
    run.reserve(BYTES_PER_HEAP * max as f64, format_args!("the genus of {} heaps", grouped(max)))?;
    let mut numbers = Vec::new();
    let solved = (0..=max).try_for_each(|heap| {
        search.stage.set(heap);
        search.value_of(&[heap]).map(|number| numbers.push(number as u32))
    });
    let genera = search.into_measure();
    let (table, name) =
        job.unless(&|stored| stored.rows() >= numbers.len() as u64).fill(|rows| {
            let mut codes = HashMap::new();
            numbers.iter().try_for_each(|&number| {
                let text = || rows.text(&genera.genus(number).to_string());
                let code = *codes.entry(number).or_insert_with(text);
                rows.push(&[code])
            })
        })?;
    if solved.is_err() && store.path(&name, "gtab").is_some() && table.rows() > 0 {
        run.note(format!("{} goes to heap {}.", table.path().display(), table.rows() - 1));
    }
    solved.map(|()| (table, name))
}

/// A heap is tame if every position that it leads to, itself too, has the genus of one of Nim.
#[derive(Clone, Copy, PartialEq)]
pub enum Temper {
    Tame,
    Wild,
    /// It has such a genus itself, but it leads to a wild heap.
    WildLater,
}

/// The genus and the temper of each of the first `count` heaps. A sum of tame heaps is tame.
pub fn described(table: &Table, rules: &Rules, count: u64) -> Result<Vec<(String, Temper)>> {
    let mut heaps: Vec<(String, Temper)> = Vec::new();
    table.for_each_row(0..count, |row| {
        let genus = table.cell(1, row[1])?.to_string();
        let is_wild = |&heap: &u64| heaps[heap as usize].1 != Temper::Tame;
        let wild_option = rules.options(&row[0], |left| match left.iter().any(is_wild) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        let temper = match (Genus::is_of_nim(&genus), wild_option.is_break()) {
            (false, _) => Temper::Wild,
            (true, true) => Temper::WildLater,
            (true, false) => Temper::Tame,
        };
        heaps.push((genus, temper));
        Ok(())
    })?;
    Ok(heaps)
}

/// The game beside Nim.
struct WithNim<'a>(&'a Rules);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Heap(u64),
    Nim(u64),
}

impl Ruleset for WithNim<'_> {
    type Part = Part;

    fn options(
        &self,
        part: &Part,
        mut visit: impl FnMut(&[Part]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match *part {
            Part::Heap(heap) => self.0.options(&heap, |left| {
                visit(&left.iter().copied().map(Part::Heap).collect::<Vec<_>>())
            }),
            Part::Nim(size) => {
                (0..size).try_for_each(|left| visit(&[Part::Nim(left)][..left.min(1) as usize]))
            }
        }
    }
}

/// It takes a term for each counter, and four more. That is no proof that they then alternate.
fn by_definition(plain: &mut Plain<WithNim>, heap: u64) -> Result<Genus> {
    let mut sum = vec![Part::Heap(heap)];
    let normal = plain.of_sum(&sum, Convention::Normal)? as u32;
    let mut terms = Vec::new();
    for _ in 0..heap + 4 {
        terms.push(plain.of_sum(&sum, Convention::Misere)? as u32);
        sum.push(Part::Nim(2));
    }
    Ok(Genus::new(normal, terms))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn genera_agree_with_the_definition(code in "[04]\\.[0-7F]{0,2}[1-9A-F](\\[[0-7]\\])?") {
            let (rules, store): (Rules, _) = (code.parse().unwrap(), Store::new(None, Run::default()));
            let (table, _) = tabulate(&rules, 11, &store).unwrap();
            prop_assert_eq!(GenusTable(rules).recompute(&table, &store.run).unwrap().len(), 1);
        }
    }
}
