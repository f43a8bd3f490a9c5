//! Knowing a sweep's table again, and checking it.

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::list::Shard;
use super::question::Question;
use super::table::{GAME, Plan};
use crate::analysis::plot::{self, Series};
use crate::analysis::{Columns, Outline};
use crate::error::Result;
use crate::games::entry::{Entry, TableKind};
use crate::games::heap::{Goal, Until};
use crate::run::Run;
use crate::store::digest;
use crate::table::{Header, Table};
use crate::text::show::{counted, quoted};

/// How many games `verify --deep` solves again.
const SAMPLE: usize = 16;

pub const ENTRY: Entry = Entry::new(GAME, |header| Some(Box::new(Plan::of(header)?)), COLUMNS);
const COLUMNS: Columns = Columns {
    keys: &[&["code"]],
    values: &["period"],
    texts: &["code"],
    optional: &["preperiod", "period"],
    picture,
    ..Columns::NONE
};

fn picture(table: &Outline) -> Option<plot::Plan> {
    let points = plot::Plan::of(plot::Kind::Points, Series::of("preperiod"), Series::of("period"));
    let is_sweep = table.key == ["code"] && table.has("period") && table.has("preperiod");
    is_sweep.then_some(plot::Plan { is_log: [true; 2], ..points })
}

impl TableKind for Plan {
    fn header(&self) -> Header {
        Plan::header(self)
    }

    fn title(&self) -> Option<String> {
        let of = if let Question::Period { .. } = self.question {
            "heap games"
        } else {
            "misère quotients"
        };
        Some(format!("Proved periods of {of}"))
    }

    fn verify(&self, table: &Table, deep: bool, run: &Run) -> Result<Vec<String>> {
        let (plan, findings) = Plan::read(table)?;
        if plan.shard == Shard::WHOLE && digest::of_lines(findings.keys()) != plan.digest {
            return Err(table.damaged("its games are not the list that it names"));
        }
        if !deep {
            return Ok(Vec::new());
        }
        Goal::new(plan.question.max_n(), Until::Proof).map_err(|fault| table.damaged(fault))?;
        let sample = findings.iter().choose_multiple(&mut ChaCha8Rng::seed_from_u64(0), SAMPLE);
        for &(code, row) in &sample {
            let rules = code.parse().map_err(|fault| table.damaged(fault))?;
            if plan.question.confirm(&rules, row, table, run)? != *row {
                return Err(table.damaged(format!("{} comes out differently", quoted(code))));
            }
        }
        let games = counted(sample.len() as u64, "sampled game");
        Ok(vec![format!(
            "Solving {games} again, checked against the definition, gives the same rows."
        )])
    }
}
