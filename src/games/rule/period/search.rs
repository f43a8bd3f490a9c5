//! Seeking a period in some values, and proving a stored one again.

use super::look_back::LookBack;
use crate::engine::Convention;
use crate::error::{Result, bad_input};
use crate::games::heap::period::{self as heap, Attempt, Pattern};
use crate::games::heap::{Rules, Values};
use crate::games::rule::language::Program;
use crate::games::rule::shapes::lasting_heap_game;
use crate::period::{self, Cycle};
use crate::run::Run;
use crate::table::{Kind, Table, signed};

pub enum Theorem {
    LookBack(LookBack),
    Heap(Rules, heap::Theorem),
}

/// What the values from n = 0 on show.
pub struct Period {
    /// If there is a proof, just those that it takes.
    pub values: Vec<i64>,
    pub pattern: Option<Pattern>,
    /// The name of the theorem that proves it.
    pub proof: Option<&'static str>,
}

pub fn require_sequence(program: &Program) -> Result<()> {
    if program.arity() > 1 || program.partition.is_some() {
        bad_input!(
            "a period is sought for rules in one number; guess looks for one in a slice of a table"
        );
    } else if !program.conditions.is_empty() {
        bad_input!(
            "a period needs a value for every n, and where leaves some out; use if on the moves"
        );
    }
    Ok(())
}

impl Theorem {
    /// The theorem that covers some rules in one number, if any does.
    pub fn of(program: &Program, convention: Convention) -> Option<Theorem> {
        LookBack::of(program).map(Theorem::LookBack).or_else(|| {
            let rules = lasting_heap_game(program).filter(|_| !program.has_scores())?;
            let theorem = heap::Theorem::of(&rules)?;
            let holds =
                !convention.is_misere() || matches!(theorem, heap::Theorem::Subtraction { .. });
            holds.then_some(Theorem::Heap(rules, theorem))
        })
    }

    /// The least period, how many of the values prove it, and the theorem's name.
    fn prove(&self, values: &[i64]) -> Option<(Pattern, usize, &'static str)> {
        match *self {
            Theorem::LookBack(LookBack { from, modulus, reach }) => {
                // What comes next depends on the latest values, and on the residue.
                let states = Vec::from_iter(values.iter().copied().zip((0..modulus).cycle()));
                let Cycle { preperiod, period: common } =
                    period::repeating_from(&states, values.len().checked_sub(reach)?)?;
                let block = &values[preperiod..][..common];
                let repeats = |&part: &usize| block[part..] == block[..common - part];
                let period = (1..=common).filter(|part| common % part == 0).find(repeats)?;
                let needed = (preperiod + reach).max(from) + common;
                let pattern = Pattern { preperiod, period, saltus: 0 };
                (needed <= values.len()).then_some((pattern, needed, "the look-back theorem"))
            }
            Theorem::Heap(_, theorem) => {
                let mut heaps = Values::U8(Vec::new());
                values
                    .iter()
                    .try_for_each(|&it| u32::try_from(it).ok().map(|it| heaps.push(it as usize)))?;
                let Attempt::Proved(proof) = theorem.search(&heaps) else { return None };
                Some((proof.pattern, proof.heaps, proof.theorem.name()))
            }
        }
    }
}

impl Period {
    /// In the first so many `rows` of a table of rules.
    pub fn of(table: &Table, rows: u64, theorem: Option<&Theorem>) -> Result<Period> {
        let mut values = column(table, rows)?;
        if let Some((pattern, needed, name)) = theorem.and_then(|it| it.prove(&values)) {
            values.truncate(needed);
            return Ok(Period { values, pattern: Some(pattern), proof: Some(name) });
        }
        let steps =
            Vec::from_iter(values.windows(2).map(|pair| i128::from(pair[1]) - i128::from(pair[0])));
        let pattern = period::observe(&steps).and_then(|Cycle { preperiod, period }| {
            let saltus =
                values[preperiod + period].checked_sub(values[preperiod])?.try_into().ok()?;
            Some(Pattern { preperiod, period, saltus })
        });
        Ok(Period { values, pattern, proof: None })
    }

    /// The largest value up to `max`, which is past the values only if there is a proof.
    pub fn largest(&self, max: u64) -> i64 {
        let last_block = self.pattern.filter(|_| self.proof.is_some()).into_iter().flat_map(|it| {
            let rounds = move |n: usize| (max - n as u64) / it.period as u64;
            it.block()
                .map(move |n| self.values[n].saturating_add((rounds(n) * it.saltus as u64) as i64))
        });
        self.values.iter().copied().chain(last_block).max().unwrap_or(0)
    }
}

fn column(table: &Table, rows: u64) -> Result<Vec<i64>> {
    let (mut codes, is_signed) = (Vec::new(), table.header().columns[1].kind == Kind::Signed);
    table.codes(1, 0..rows, &mut codes)?;
    Ok(codes.into_iter().map(|code| if is_signed { signed(code) } else { code as i64 }).collect())
}

/// Proves the period of a table's certificate again, if it has one, and holds every row against that.
pub fn certified(table: &Table, program: &Program, run: &Run) -> Result<Vec<String>> {
    let Some(stored) = table.period() else { return Ok(Vec::new()) };
    run.reserve(24.0 * table.rows() as f64, "checking the period")?;
    let values = column(table, table.rows())?;
    let theorem = Theorem::of(program, table.header().convention());
    let Some((pattern, _, name)) =
        theorem.and_then(|it| it.prove(&values)).filter(|it| it.0.certificate(it.2) == *stored)
    else {
        return Err(table.damaged("its rows do not prove its period"));
    };
    let mut pairs = values[pattern.preperiod..].iter().zip(&values[pattern.block().end..]);
    let follows =
        pairs.all(|(&value, &later)| value.checked_add(pattern.saltus as i64) == Some(later));
    table.require(follows, "its rows do not follow its period")?;
    Ok(vec![format!("Its rows prove {pattern}, by {name}.")])
}
