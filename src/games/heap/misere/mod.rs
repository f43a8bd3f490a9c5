//! Misère play, in which the last move loses.
//!
//! The misère nim value of a position is 1 if it has no move, and else the mex of the values of
//! its options. It is 0 just where the player to move loses. The value of a sum does not follow
//! from the values of its heaps, so sums are searched.

mod plain;
mod search;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use search::Search;
use serde_json::json;

use super::Rules;
use crate::error::{Error, Result};
use crate::run::Run;
use crate::table::{Column, Header, Key, Table, Writer};
use crate::text::show::grouped;

/// The heaps that `verify --deep` recomputes from the definition.
const DEEP_HEAPS: u64 = 30;

/// A move in a sum: the index of the heap moved in, and what is left of it.
type HeapMove = (usize, Vec<u64>);

pub fn header(rules: &Rules) -> Header {
    let parameters = json!({"rules": rules.to_string(), "misere": true});
    let columns = vec![Column::key("n"), Column::integer("grundy"), Column::outcome()];
    Header::new("heap", parameters, Key::Counter { start: 0 }, columns)
}

/// Extends a table to the heap `max`. The search is not stored, so earlier heaps are replayed.
///
/// If the memory runs out, the rows so far are committed.
pub fn tabulate(rules: &Rules, max: u64, writer: &mut Writer, run: &Run) -> Result<()> {
    let mut search = Search::new(rules, max, run)?;
    let stored = writer.rows();
    writer.reserve((max + 1 - stored) as f64, run)?;
    for n in 0..=max {
        match search.next_heap() {
            Ok(value) if n >= stored => writer.push(&[value])?,
            Ok(_) => continue,
            Err(Error::Refused(cause)) if writer.rows() > 0 => {
                writer.commit()?;
                let last = grouped(writer.rows() - 1);
                return Err(Error::Refused(format!("{cause}; the table reaches heap {last}")));
            }
            Err(error) => return Err(error),
        }
        writer.commit_if_due()?;
    }
    Ok(())
}

/// The misère nim value of a sum of heaps, and all its winning moves.
pub fn judge(rules: &Rules, heaps: &[u64], run: &Run) -> Result<(u64, Vec<HeapMove>)> {
    let largest = heaps.iter().copied().max().unwrap_or(0);
    let mut search = Search::new(rules, largest, run)?;
    for _ in 0..=largest {
        search.next_heap()?;
    }
    let value = search.value_of(heaps)?;
    let (mut moves, mut by_size) = (Vec::new(), HashMap::new());
    for (index, &heap) in heaps.iter().enumerate().filter(|_| value != 0) {
        let wins = match by_size.entry(heap) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(search.wins_in(heaps, index)?),
        };
        moves.extend(wins.iter().map(|left| (index, left.clone())));
    }
    Ok((value, moves))
}

pub fn verify(table: &Table, deep: bool, run: &Run) -> Result<Vec<String>> {
    let rules = table.header().parameters.get("rules").and_then(|rules| rules.as_str());
    let rules = (rules.and_then(|rules| rules.parse().ok()))
        .filter(|rules| header(rules).same_table(table.header()))
        .ok_or_else(|| table.damaged("its header is not that of a misère table"))?;
    if table.header().certificate != Default::default() {
        return Err(table.damaged("it has a certificate, which no misère table has"));
    }
    if !deep || table.rows() == 0 {
        return Ok(Vec::new());
    }
    let (last, mut known) = (DEEP_HEAPS.min(table.rows() - 1), HashMap::new());
    table.for_each_row(0..last + 1, |codes| {
        run.check()?;
        let (n, found) = (codes[0], codes[1]);
        match plain::value(&rules, vec![n], &mut known) {
            right if right == found => Ok(()),
            right => Err(table.damaged(format!("heap {n} has value {right}, but it has {found}"))),
        }
    })?;
    Ok(vec![format!("Every heap up to {last} agrees with the definition.")])
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const NAMED: &str = "kayles grundy lasker nim officers 0.07 0.137 0.3F sub:2,5,7 allbut:1,3";

    #[test]
    fn single_heaps_agree_with_the_definition() {
        for name in NAMED.split(' ') {
            let (rules, run, mut known) = (name.parse().unwrap(), Run::default(), HashMap::new());
            let mut search = Search::new(&rules, 22, &run).unwrap();
            for n in 0..=22 {
                let plain = plain::value(&rules, vec![n], &mut known);
                assert_eq!(search.next_heap().unwrap(), plain, "{name}, heap {n}");
            }
        }
    }

    #[test]
    fn a_forged_value_is_found() {
        let mut writer = Writer::create(None, header(&Rules::kayles())).unwrap();
        writer.extend(&[1_u8, 0, 2, 3, 1]).unwrap();
        let fault = verify(&writer.finish().unwrap(), true, &Run::default()).unwrap_err();
        assert!(fault.to_string().contains("heap 4 has value 0"), "{fault}");
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn sums_agree_with_the_definition(
            code in "[04]\\.[0-7F]{0,2}[1-9A-F](\\[[0-7]\\])?",
            heaps in prop::collection::vec(0..9_u64, 0..4),
        ) {
            let (rules, mut known): (Rules, _) = (code.parse().unwrap(), HashMap::new());
            let mut wins = Vec::new();
            for (index, &heap) in heaps.iter().enumerate() {
                let _ = rules.for_each_move::<()>(heap, |left| {
                    let option = [&heaps[..index], left, &heaps[index + 1..]].concat();
                    if plain::value(&rules, option, &mut known) == 0 {
                        wins.push((index, left.to_vec()));
                    }
                    ControlFlow::Continue(())
                });
            }
            let value = plain::value(&rules, heaps.clone(), &mut known);
            prop_assert_eq!(judge(&rules, &heaps, &Run::default()).unwrap(), (value, wins));
        }
    }
}
