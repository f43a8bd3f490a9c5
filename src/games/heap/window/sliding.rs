//! Slides the window along and watches for it to recur, which proves a period by the window theorem
//! of `docs/periods.md`.
//!
//! Each window is compared with a snapshot, which is renewed whenever the number of heaps has
//! doubled (Brent's cycle detection). The first recurrence gives the least period, and the
//! [`Trail`] then gives the least preperiod.

use serde::{Deserialize, Serialize};

use super::cursor::Cursor;
use super::summary::{Rare, Recurrence, Summary, WindowProof};
use super::trail::{Bisection, Trail};
use crate::games::heap::octal::{Census, Common, OutOfReach};
use crate::games::heap::values::{Values, at_any_width};
use crate::games::heap::{Goal, Rules, Tally, Until};
use crate::run::{Run, Stage};
use crate::text::show::grouped;

/// The values that are kept, in heads. A cursor has three, and a snapshot one.
pub const HEADS_TO_SLIDE: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Sliding {
    head: usize,
    cursor: Cursor,
    /// Its counts are left empty, because the cursor's census has them.
    tally: Tally,
    snapshot: Option<Snapshot>,
    trail: Trail,
    bisection: Option<Bisection>,
    #[serde(skip)]
    rule: Option<Common>,
    /// The summary at the heap where the window recurred, once the preperiod is known.
    proved: Option<Summary>,
}

/// The window before heap `at`, and the census at that point.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    at: u64,
    window: Values,
    census: Census,
    /// Where the window has its largest value, which few heaps have.
    #[serde(skip)]
    anchor: Option<usize>,
}

impl Snapshot {
    /// Counts so many more periods in `tally`. One lies between the snapshot and the tally `recurred`.
    fn add_periods(&self, tally: &mut Tally, periods: u64, recurred: &Tally) {
        for (value, count) in &mut tally.counts {
            *count += periods * (recurred.counts[value] - self.census.count(*value as usize));
        }
    }
}

/// The fields of a state that was saved with no trail. Two more cursors sought its preperiod.
pub type Trailless = (
    usize,
    Cursor,
    Tally,
    Option<Snapshot>,
    Option<(Recurrence, [Cursor; 2], u64, u64)>,
    Option<Summary>,
);

impl From<Trailless> for Sliding {
    fn from((head, cursor, tally, snapshot, replay, proved): Trailless) -> Self {
        let bisection = replay.map(|replay| Bisection::new(replay.0));
        Sliding {
            head,
            cursor,
            tally,
            snapshot,
            trail: Trail::default(),
            bisection,
            rule: None,
            proved,
        }
    }
}

impl Sliding {
    /// `values` has exactly the capacity of a cursor with this `head`.
    pub fn new(head: usize, values: Values) -> Self {
        let tally = at_any_width!(&values, values => Tally::of(0, values, false));
        let cursor = Cursor::new(head, values);
        Sliding::from((head, cursor, tally, None, None, None))
    }

    pub fn solved(&self) -> u64 {
        self.cursor.solved()
    }

    pub fn head(&self) -> usize {
        self.head
    }

    /// The bytes of the values that it keeps.
    pub fn memory(&self) -> f64 {
        (HEADS_TO_SLIDE * self.head * self.cursor.width() + self.trail.bytes()) as f64
    }

    /// The values from heap 0, as far as none is cut out.
    pub fn into_first_values(self) -> Values {
        self.cursor.into_first_values()
    }

    pub fn is_sound(&self) -> bool {
        self.cursor.is_sound(self.head)
            && self.trail.is_sound(self.cursor.census.bound())
            && self.bisection.is_none_or(|bisection| bisection.is_sound(&self.cursor))
    }

    pub fn can_reach(&self, goal: Goal) -> bool {
        match &self.proved {
            Some(proved) if goal.until != Until::Max => proved.max_n <= goal.max,
            _ => self.solved() <= goal.max + 1,
        }
    }

    /// Does a short piece of the work, and returns the summary if the goal is met.
    pub fn step(
        &mut self,
        rules: &Rules,
        goal: Goal,
        stage: &Stage,
        run: &Run,
    ) -> Result<Option<Summary>, OutOfReach> {
        let (solved, end) = (self.cursor.solved(), goal.max + 1);
        stage.set(solved);
        match (self.bisection, &self.proved, &self.snapshot) {
            (Some(bisection), ..) => {
                stage.remark(format!("seeking the preperiod, past {}", grouped(bisection.known)));
                self.seek_preperiod(bisection, rules, run)?;
            }
            (None, Some(proved), Some(_)) if goal.until != Until::Max => {
                return Ok(Some(proved.clone()));
            }
            // Whole periods are counted, not solved.
            (None, Some(proved), Some(snapshot)) => {
                let period = proved.max_n + 1 - snapshot.at;
                let (rounds, rest) = ((end - solved) / period, (end - solved) % period);
                if rest == 0 {
                    let mut tally = self.summary(rules).tally;
                    snapshot.add_periods(&mut tally, rounds, &proved.tally);
                    return Ok(Some(Summary { max_n: goal.max, tally, ..proved.clone() }));
                }
                self.advance(rules, solved + rest, run)?;
            }
            _ if solved == end => return Ok(Some(self.summary(rules))),
            _ => self.seek_recurrence(rules, end, run)?,
        }
        Ok(None)
    }

    fn seek_preperiod(
        &mut self,
        mut bisection: Bisection,
        rules: &Rules,
        run: &Run,
    ) -> Result<(), OutOfReach> {
        let rule = self.rule.take().map_or_else(|| self.cursor.common(rules), Ok)?;
        let (rule, head) = (self.rule.insert(rule), self.cursor.locate(0..0).0);
        match self.trail.bisect(&mut bisection, head, rule, run) {
            Some(preperiod) => {
                let proof = Some(WindowProof::of(bisection.recurrence, preperiod));
                self.proved = Some(Summary { proof, ..self.summary(rules) });
                (self.trail, self.bisection) = Default::default();
            }
            None => self.bisection = Some(bisection),
        }
        Ok(())
    }

    fn advance(&mut self, rules: &Rules, end: u64, run: &Run) -> Result<(), OutOfReach> {
        let first = self.cursor.solved();
        self.cursor.advance(rules, end, run)?;
        self.tally_from(first);
        Ok(())
    }

    fn tally_from(&mut self, first: u64) {
        if first < self.cursor.solved() {
            let (values, new) = self.cursor.locate(first..self.cursor.solved());
            // Unless the census has a new largest value, only the last heap matters.
            let census = &self.cursor.census;
            let has_larger =
                (self.tally.largest as usize + 1..census.bound()).any(|it| census.count(it) > 0);
            let skipped = if has_larger { 0 } else { new.len() - 1 };
            let tally = at_any_width!(values, values => {
                Tally::of(first + skipped as u64, &values[new][skipped..], false)
            });
            self.tally = std::mem::take(&mut self.tally).then(tally);
        }
    }

    fn seek_recurrence(&mut self, rules: &Rules, end: u64, run: &Run) -> Result<(), OutOfReach> {
        let (solved, window) = (self.cursor.solved(), Cursor::window(self.head));
        let snapshot = match &mut self.snapshot {
            Some(snapshot) if solved < 2 * snapshot.at => snapshot,
            stale => {
                // This solves nothing, but makes the first cut. Every later heap is then solved
                // from the head and the window alone, as the theorem requires.
                self.cursor.advance(rules, solved, run)?;
                *stale = None;
                let window = self.cursor.copy(solved - window as u64..solved);
                stale.insert(Snapshot {
                    at: solved,
                    window,
                    census: self.cursor.census.clone(),
                    anchor: None,
                })
            }
        };
        self.cursor.advance(rules, end.min(2 * snapshot.at), run)?;
        self.trail.extend(&self.cursor, solved..self.cursor.solved(), self.head);
        let (values, new) = self.cursor.locate(solved..self.cursor.solved());
        let starts = new.start + 1 - window..new.end + 1 - window;
        let anchor = *snapshot.anchor.get_or_insert_with(|| {
            at_any_width!(&snapshot.window, values => Tally::of(0, values, false).largest_at as usize)
        });
        if let Some(start) = values.find(&mut snapshot.window, anchor, starts.clone()) {
            let (first, second) = (snapshot.at, solved + 1 + (start - starts.start) as u64);
            self.cursor.go_back_to(second);
            self.bisection =
                Some(Bisection::new(Recurrence { head: self.head, window, first, second }));
        }
        self.tally_from(solved);
        Ok(())
    }

    fn summary(&self, rules: &Rules) -> Summary {
        let census = &self.cursor.census;
        let counts = (0..census.bound()).map(|value| (value as u64, census.count(value)));
        let counts = counts.filter(|&(_, count)| count > 0).collect();
        let (values, head) = self.cursor.locate(0..self.head as u64 + 1);
        let rare = Some(Rare::of(rules, census, values, head.end));
        let tally = Tally { counts, ..self.tally.clone() };
        Summary { max_n: self.cursor.solved() - 1, tally, rare, proof: None }
    }
}
