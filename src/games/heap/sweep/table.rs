//! The table of a sweep, or of one shard, and the joining of shards.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::list::Shard;
use super::question::{Question, Rows};
use crate::disk::Claim;
use crate::error::{Result, bad_input, refuse};
use crate::store::digest;
use crate::table::{Column, Header, Key, Kind, Table, Writer};
use crate::text::show::{grouped, joined, quoted};

pub const GAME: &str = "sweep";

/// The parameters of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The size and digest of the list that all shards share.
    pub games: usize,
    pub digest: String,
    #[serde(flatten)]
    pub question: Question,
    pub shard: Shard,
}

impl Plan {
    pub fn header(&self) -> Header {
        let columns = [vec![Column::stored("code", Kind::Text)], self.question.columns()].concat();
        Header::new(GAME, json!(self), Key::Sorted { columns: 1 }, columns)
    }

    pub fn write(&self, findings: &Rows, writer: &mut Writer) -> Result<()> {
        findings.iter().try_for_each(|(code, row)| {
            let code = writer.text(code);
            writer.push(&[&[code], &row[..]].concat())
        })
    }

    /// The whole table, at the claimed path or else in memory.
    pub fn table(&self, findings: &Rows, claim: Option<Claim>) -> Result<Table> {
        let mut writer = Writer::create(claim, self.header())?;
        self.write(findings, &mut writer)?;
        writer.finish()
    }

    pub(super) fn of(header: &Header) -> Option<Plan> {
        serde_json::from_value::<Plan>(json!(header.parameters))
            .ok()
            .filter(|plan| plan.shard.is_valid())
    }

    pub fn read(table: &Table) -> Result<(Plan, Rows)> {
        if table.game() != GAME {
            bad_input!("{} is not the table of a sweep", table.path().display());
        }
        let plan = Plan::of(table.header())
            .filter(|plan| plan.header().same_table(table.header()))
            .ok_or_else(|| table.damaged("its header is not that of a sweep"))?;
        let mut findings = Rows::new();
        table.for_each_row(0..table.rows(), |codes| {
            findings.insert(table.cell(0, codes[0])?.to_string(), codes[1..].to_vec());
            Ok(())
        })?;
        let Shard { index, count } = plan.shard;
        let is_amiss = |last_heap| match plan.question {
            Question::Quotient { max_n, .. } => last_heap > max_n,
            Question::Period { max_n } => last_heap != max_n,
        };
        if findings.len() as u64 != (plan.games as u64).saturating_add(count - index) / count
            || findings.values().any(|row| is_amiss(row[0]))
        {
            return Err(table.damaged("its rows are not those of its shard"));
        }
        Ok((plan, findings))
    }
}

/// The whole sweep of which `tables` are the shards. A shard may be given twice, if it is the same.
pub fn merge(tables: impl IntoIterator<Item = Result<Table>>) -> Result<(Plan, Rows)> {
    let mut shards: BTreeMap<u64, (String, Plan, Rows)> = BTreeMap::new();
    for table in tables {
        let table = table?;
        let (name, (plan, findings)) = (table.path().display().to_string(), Plan::read(&table)?);
        if let Some((other, known, _)) = shards.values().next() {
            let difference = match () {
                () if (plan.games, &plan.digest) != (known.games, &known.digest) => {
                    "lists of games"
                }
                () if plan.question.max_n() != known.question.max_n() => "values of --max",
                () if plan.question != known.question => "values of --quotient or --time-limit",
                () if plan.shard.count != known.shard.count => "numbers of shards",
                () => "",
            };
            if !difference.is_empty() {
                refuse!("{name} and {other} conflict: they have different {difference}");
            }
        }
        let index = plan.shard.index;
        if let Some((other, _, known)) = shards.get(&index)
            && let Some((code, _)) =
                findings.iter().find(|(code, found)| known.get(*code) != Some(found))
        {
            refuse!(
                "{name} and {other} conflict: both are shard {index}, and they differ on {}",
                quoted(code)
            );
        }
        shards.insert(index, (name, plan, findings));
    }
    let Some((_, plan, _)) = shards.values().next().cloned() else {
        bad_input!("no shard is given")
    };
    let missing: Vec<u64> = (1..=plan.shard.count).filter(|i| !shards.contains_key(i)).collect();
    let (named, count) = (joined(missing.iter().take(20), ", "), plan.shard.count);
    match missing.len() {
        0 => {}
        1 => refuse!("shard {named} of {count} is missing"),
        2..=20 => refuse!("shards {named} of {count} are missing"),
        many => refuse!("{} shards of {count} are missing: {named}, …", grouped(many as u64)),
    }
    let findings: Rows = shards.into_values().flat_map(|shard| shard.2).collect();
    if digest::of_lines(findings.keys()) != plan.digest {
        refuse!("the shards conflict: their games are not the list that they were cut from");
    }
    Ok((Plan { shard: Shard::WHOLE, ..plan }, findings))
}
