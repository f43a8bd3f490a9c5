//! `--period-check`: solving ever more values until they prove a period, which their table then keeps.

use super::language::{Point, Source};
use super::methods::Methods;
use super::period::{Period, Theorem, require_sequence};
use super::request::{Request, Tabulated};
use super::table::header;
use crate::engine::Convention;
use crate::engine::fold::Fold;
use crate::error::Result;
use crate::job::{self, Job};
use crate::store::Store;
use crate::table::{Certificate, ProvedPeriod, Table};

/// How far a search with no end given goes: with a theorem, and with none.
const USUAL_SEARCH: u64 = 1 << 22;
const BRIEF_SEARCH: u64 = 1 << 13;
/// The first try takes this many values. It is interpreted, which costs less than compiling would.
const FIRST_TRY: u64 = 1 << 12;

impl Request<'_> {
    /// Seeks the period, up to `max` at most. The values of a long search are stored, so it carries on.
    pub fn seek_period(
        &self,
        fold: Fold,
        max: Option<u64>,
        store: &Store,
    ) -> Result<(Period, Option<Theorem>)> {
        require_sequence(&self.source.program)?;
        let theorem = Theorem::of(&self.source.program, fold.convention);
        let max = max.unwrap_or(if theorem.is_some() { USUAL_SEARCH } else { BRIEF_SEARCH });
        let mut last = if theorem.is_some() { max.min(FIRST_TRY) } else { max };
        let unsaved = Store::new(None, store.run.clone());
        loop {
            store.run.reserve(40.0 * last as f64, "the search for a period")?;
            let compiled = last > FIRST_TRY || !matches!(theorem, Some(Theorem::LookBack(_)));
            let methods = Methods { compiled, ..self.methods };
            let request = Request { max: vec![last], methods, ..*self };
            let Tabulated { table, .. } = match compiled {
                true => request.table(fold, if last > FIRST_TRY { store } else { &unsaved }),
                false => request.folded(fold, &unsaved),
            }?;
            let period = Period::of(&table, last + 1, theorem.as_ref())?;
            if period.proof.is_some() || last == max {
                return Ok((period, theorem));
            }
            last = max.min(last.saturating_mul(4));
        }
    }
}

impl Tabulated {
    /// The same table, with any proof of this `period` in its certificate.
    pub fn certified(self, period: &Period, store: &Store) -> Result<Tabulated> {
        let (Tabulated { table, rows, name }, proof) = (self, period.pattern.zip(period.proof));
        let stem = table.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let Some((pattern, theorem)) = proof.filter(|_| store.path(&stem, "gtab").is_some()) else {
            return Ok(Tabulated { table, rows, name });
        };
        let (mut header, count) = (table.header().clone().checking(&["period"]), table.rows());
        header.certificate = Certificate::default();
        drop(table);
        let is_certified = |table: &Table| table.period().is_some();
        let certificate = Certificate::new(Some(pattern.certificate(theorem)), []);
        let job = Job::new(stem, header, store).growing_to(count).unless(&is_certified);
        let (table, _) = job.fill(|rows| rows.certify(certificate))?;
        Ok(Tabulated { table, rows, name })
    }
}

/// The value of every position, if the stored table of these rules has a proved period with no saltus.
pub fn stored_values(
    source: &Source,
    convention: Convention,
    store: &Store,
) -> Result<Option<impl Fn(&Point) -> u32 + use<>>> {
    if source.program.arity() > 1 {
        return Ok(None);
    }
    let (name, _) = Request::new(source, convention, &[0], None)?.names("");
    let own = header(&source.program, convention, &[]);
    // A position can be solved without the file, whatever that holds.
    let table = job::find_as(&name, |_| Some(own), store).unwrap_or_default();
    let Some((table, &ProvedPeriod { preperiod, period, saltus: 0, .. })) =
        table.as_ref().and_then(|table| Some((table, table.period()?)))
    else {
        return Ok(None);
    };
    let mut values = Vec::new();
    table.codes(1, 0..preperiod + period, &mut values)?;
    let first_like =
        move |n: u64| n.checked_sub(preperiod).map_or(n, |past| preperiod + past % period);
    Ok(Some(move |point: &Point| values[first_like(point[0]) as usize] as u32))
}
