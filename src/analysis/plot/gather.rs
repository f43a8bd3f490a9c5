//! Boiling rows down to what a picture can show, in memory that does not grow with the table.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::axis::{Axis, Bins, Scale};
use super::picture::Plan;
use crate::analysis::scan::{count, scan};
use crate::analysis::{Formula, Selection};
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::text::show::printable;

/// A cell adds up its rows' colour values in this many steps from the least to the greatest.
const STEPS: f64 = (1 << 20) as f64;

/// A row, and its x, y and colour value.
pub type Point = (u64, [f64; 3]);

/// The rows selected, as points.
pub struct Cloud<'a> {
    rows: Rows<'a>,
    /// Those of x, y and the colour, each from its least value to its greatest.
    pub axes: Vec<Axis>,
    pub count: u64,
    /// The rows that lack a value.
    pub left_out: u64,
}

pub struct Cell {
    pub count: u64,
    /// Of the colour values.
    pub mean: f64,
    /// Whether any of them is the one that was sought.
    pub has_sought: bool,
}

impl<'a> Cloud<'a> {
    pub fn measure(selection: &'a Selection, plan: &Plan, run: &'a Run) -> Result<Self> {
        let series: Vec<_> = [&plan.x, &plan.y].into_iter().chain(&plan.colour).collect();
        let formulas = series.iter().map(|series| selection.formula(&series.formula, run));
        let rows = Rows { selection, formulas: formulas.collect::<Result<_>>()?, run };
        let mut all = Survey::default();
        let work = |batch: Range<u64>, survey: &mut Survey| {
            let mut marks = selection.marks(batch.clone())?;
            survey.selected += count(&marks);
            let values = rows.values(batch, &mut marks)?;
            survey.drawn += count(&marks);
            for (ends, values) in survey.ends.iter_mut().zip(&values) {
                let marked = values.iter().zip(&marks).filter(|(_, mark)| **mark);
                *ends = marked.fold(*ends, |ends, (&value, _)| widened(ends, [value; 2]));
            }
            Ok(())
        };
        scan(selection.rows(), run, work, |survey| {
            all.add(&survey);
            Ok(())
        })?;
        if all.selected == 0 {
            return Err(selection.nothing());
        } else if all.drawn == 0 {
            let (x, y) = (printable(&plan.x.name), printable(&plan.y.name));
            bad_input!("there is nothing to draw: no row has both {x} and {y}");
        }
        let axis = |k: usize| Axis {
            name: printable(&series[k].name),
            ends: all.ends[k],
            scale: Scale::new(plan.is_log.get(k) == Some(&true), all.ends[k][0]),
            is_fractional: rows.formulas[k].may_be_fractional(),
            is_reversed: plan.is_reversed && k < 2,
            labels: rows.formulas[k].labels().map(|all| all.iter().map(|l| printable(l)).collect()),
        };
        let axes = (0..series.len()).map(axis).collect();
        Ok(Cloud { rows, axes, count: all.drawn, left_out: all.selected - all.drawn })
    }

    pub fn points(&self) -> Result<Vec<Point>> {
        let mut all = Vec::new();
        self.rows.each(|point, points: &mut Vec<Point>| points.push(point), |p| all.extend(p))?;
        Ok(all)
    }

    /// The sum of y in each bin of x.
    pub fn bars(&self, bins: &Bins) -> Result<Vec<f64>> {
        let mut all = vec![0.0; bins.count];
        let add = |(_, [x, y, _]): Point, bars: &mut Vec<f64>| {
            bars.resize(bins.count, 0.0);
            bars[bins.of(x)] += y;
        };
        self.rows.each(add, |bars| all.iter_mut().zip(bars).for_each(|(sum, bar)| *sum += bar))?;
        Ok(all)
    }

    /// The cells, by ascending y and then by ascending x.
    pub fn cells(&self, [across, up]: &[Bins; 2], sought: Option<f64>) -> Result<Vec<Cell>> {
        let [low, high] = self.axes.get(2).map_or([0.0; 2], |axis| axis.ends);
        let step = (high - low) / STEPS;
        // One column's cells lie together, as a thread mostly stays within a few columns.
        let cells: Vec<[AtomicU64; 3]> =
            (0..across.count * up.count).map(|_| Default::default()).collect();
        let add = |(_, [x, y, value]): Point, _: &mut ()| {
            let [count, sum, found] = &cells[across.of(x) * up.count + up.of(y)];
            count.fetch_add(1, Relaxed);
            if Some(value) == sought {
                found.store(1, Relaxed);
            }
            if value > low {
                sum.fetch_add(((value - low) / step).ceil() as u64, Relaxed);
            }
        };
        self.rows.each(add, drop)?;
        let cell = |place: usize| {
            let cell = &cells[place % across.count * up.count + place / across.count];
            let [count, sum, found] = cell.each_ref().map(|part| part.load(Relaxed));
            Cell {
                count,
                mean: low + step * sum as f64 / count.max(1) as f64,
                has_sought: found > 0,
            }
        };
        Ok((0..cells.len()).map(cell).collect())
    }
}

struct Rows<'a> {
    selection: &'a Selection<'a>,
    formulas: Vec<Formula<'a>>,
    run: &'a Run,
}

impl Rows<'_> {
    fn values(&self, batch: Range<u64>, marks: &mut [bool]) -> Result<Vec<Vec<f64>>> {
        self.formulas.iter().map(|formula| formula.points(batch.clone(), marks)).collect()
    }

    fn each<Tally: Default + Send>(
        &self,
        add: impl Fn(Point, &mut Tally) + Sync,
        mut merge: impl FnMut(Tally),
    ) -> Result<()> {
        let work = |batch: Range<u64>, tally: &mut Tally| {
            let mut marks = self.selection.marks(batch.clone())?;
            let values = self.values(batch.clone(), &mut marks)?;
            for k in (0..marks.len()).filter(|&k| marks[k]) {
                let colour = values.get(2).map_or(0.0, |values| values[k]);
                add((batch.start + k as u64, [values[0][k], values[1][k], colour]), tally);
            }
            Ok(())
        };
        scan(self.selection.rows(), self.run, work, |tally| {
            merge(tally);
            Ok(())
        })
    }
}

struct Survey {
    selected: u64,
    drawn: u64,
    ends: [[f64; 2]; 3],
}

impl Default for Survey {
    fn default() -> Self {
        Survey { selected: 0, drawn: 0, ends: [[f64::MAX, f64::MIN]; 3] }
    }
}

impl Survey {
    fn add(&mut self, other: &Survey) {
        self.selected += other.selected;
        self.drawn += other.drawn;
        self.ends = [0, 1, 2].map(|k| widened(self.ends[k], other.ends[k]));
    }
}

#[inline]
fn widened([low, high]: [f64; 2], other: [f64; 2]) -> [f64; 2] {
    [if other[0] < low { other[0] } else { low }, if other[1] > high { other[1] } else { high }]
}
