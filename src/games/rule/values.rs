//! Which stored table of values serves a box, and how a new one is filled from those that exist.
//!
//! A table grows in place while only the first variable's bound does. Any other box is solved in a
//! file with its bounds in its name, which takes the main table's place once it holds all of that.
//! Rows may be copied from tables under other names, but those are never returned.

use std::ffi::OsStr;
use std::ops::Range;

use super::boxes::{Known, Solver, fill};
use super::folds;
use super::game::Game;
use super::grid::{Bounds, is_value};
use super::language::{MOST_VARIABLES, Point, Program, point_of};
use super::methods::Methods;
use super::request::{Request, Tabulated, is_within, rows_up_to, spans_within};
use super::table::{folded_bounds, header, later_bounds};
use crate::engine::fold::Fold;
use crate::engine::{Convention, Judge, misere_judge};
use crate::error::Result;
use crate::job::{self, Job, Rows};
use crate::run::Run;
use crate::store::Store;
use crate::table::{Header, Table, Writer};
use crate::text::show::{counted, joined};

/// A stored table of the same rules.
struct Earlier {
    table: Table,
    later: Vec<u64>,
    last: Option<Point>,
}

impl Earlier {
    fn name(&self) -> &str {
        self.table.path().file_stem().and_then(OsStr::to_str).unwrap_or_default()
    }

    /// Whether it is the main table of this `name`, or another box of that.
    fn is_of(&self, name: &str) -> bool {
        let later = format!("x{}", joined(&self.later, "x"));
        let first = || self.name().strip_prefix(name)?.strip_prefix('-')?.strip_suffix(&later);
        self.name() == name || first().is_some_and(|first| first.parse::<u64>().is_ok())
    }
}

struct Filler<'a> {
    program: &'a Program,
    convention: Convention,
    bounds: Bounds,
    methods: Methods,
    run: &'a Run,
}

impl Request<'_> {
    /// The stored table that holds what `fold` asks of the box.
    pub fn table(&self, fold: Fold, store: &Store) -> Result<Tabulated> {
        if fold.is_plain() && self.source.program.is_plain() {
            self.values(store)
        } else {
            self.folded(fold, store)
        }
    }

    /// The same by the engine's folds.
    pub(super) fn folded(&self, fold: Fold, store: &Store) -> Result<Tabulated> {
        let program = &self.source.program;
        let positions =
            folds::positions(program, &self.max, fold, self.methods.compiled, &store.run)?;
        let header_for = |max: &[u64]| {
            header(program, self.convention, &max[1..])
                .for_positions(fold, folds::count(program, max))
        };
        let fill = |job: Job, _: &str| job.fill(|rows| positions.fill(fold, rows));
        self.whole(&fold.suffix(), &header_for, &|found| folded_bounds(found, program), fill, store)
    }

    /// The stored table that holds the values of the box.
    pub(super) fn values(&self, store: &Store) -> Result<Tabulated> {
        let Request { source, convention, ref max, methods, .. } = *self;
        let (program, run, (name, boxed_name)) = (&source.program, &store.run, self.names(""));
        let filler =
            Filler { program, convention, bounds: Bounds::within_memory(max, run)?, methods, run };
        let table = filler.table(&name, &boxed_name, store)?;
        let rows = match later_bounds(table.header(), program).as_deref() == Some(filler.later()) {
            true => vec![rows_up_to(&table, max[0])?],
            false => spans_within(&table, max)?,
        };
        Ok(Tabulated { table, rows, name: boxed_name })
    }
}

impl Filler<'_> {
    fn later(&self) -> &[u64] {
        &self.bounds.max()[1..]
    }

    /// The header that these rules give a table with the later bounds of `found`.
    fn header_like(&self, found: &Header) -> Option<Header> {
        Some(header(self.program, self.convention, &later_bounds(found, self.program)?))
    }

    fn earlier(&self, table: Table) -> Result<Option<Earlier>> {
        let found = table.header();
        let is_same = self.header_like(found).is_some_and(|own| own.same_table(found));
        let Some(later) = later_bounds(found, self.program).filter(|_| is_same) else {
            return Ok(None);
        };
        Ok(Some(Earlier { later, last: self.last_key(&table)?, table }))
    }

    fn last_key(&self, table: &Table) -> Result<Option<Point>> {
        let last = table.rows().checked_sub(1).map(|row| table.row_codes(row)).transpose()?;
        Ok(last.map(|row| point_of(&row, self.program.arity())))
    }

    fn table(&self, name: &str, boxed_name: &str, store: &Store) -> Result<Table> {
        let main = job::find_as(name, |found| self.header_like(found), store)?;
        let is_aside = main.is_some_and(|main| {
            later_bounds(main.header(), self.program).as_deref() != Some(self.later())
        });
        let last = self.bounds.last_position(self.program, self.run)?;
        let mut earlier = Vec::new();
        for table in job::lenders(name, store) {
            earlier.extend(self.earlier(table)?);
        }
        earlier.sort_by_cached_key(|stored| stored.name().to_owned());
        let lies_in_box = |stored: &Earlier| {
            is_within(&stored.later, self.later())
                && stored.last.is_none_or(|last| self.bounds.contains(&last))
        };
        let serves = |stored: &Earlier| {
            is_within(self.later(), &stored.later) && stored.last >= last && stored.is_of(name)
        };
        if let Some(place) = earlier.iter().position(serves).filter(|_| is_aside) {
            return Ok(earlier.swap_remove(place).table);
        }
        let is_enough = |table: &Table| self.last_key(table).is_ok_and(|stored| stored >= last);
        let extend = |rows: &mut Rows| {
            let own = rows.stored;
            let stored = own.map(|table| self.last_key(table)).transpose()?.flatten();
            let first = stored
                .filter(|last| self.bounds.contains(last))
                .map_or(0, |last| self.bounds.index(&last) + 1);
            let others = earlier
                .iter()
                .map(|stored| &stored.table)
                .filter(|table| own.is_none_or(|own| own.path() != table.path()));
            self.extend(first, &own.into_iter().chain(others).collect::<Vec<_>>(), rows)
        };
        let header = header(self.program, self.convention, self.later());
        let job = Job::new(if is_aside { boxed_name } else { name }, header, store);
        let (table, _) =
            job.growing_to(self.bounds.volume() as u64).unless(&is_enough).fill(extend)?;
        let is_outdone = |main| Ok(self.earlier(main)?.is_some_and(|main| lies_in_box(&main)));
        if is_aside { job::promote(table, name, is_outdone, store) } else { Ok(table) }
    }

    /// Writes the rows from the point numbered `first` on, taking what it can from `earlier` tables.
    fn extend(&self, first: usize, earlier: &[&Table], rows: &mut Rows) -> Result<()> {
        let Filler { program, bounds, run, .. } = *self;
        self.reserve(first, rows)?;
        // In misère play a sum is searched. Normal play still comes first, since it meets the same
        // positions and names any at which the rules go wrong.
        let is_searched = self.convention.is_misere() && program.splits();
        let (game, silent) = (Game::of(program, run), run.silent());
        let mut search = is_searched.then(|| misere_judge(&game, &silent));
        let convention = if is_searched { Convention::Normal } else { self.convention };
        let mut solver =
            Solver::new(program, convention, bounds, *bounds.corner(), self.methods, run)?;
        for table in earlier.iter().filter(|_| !is_searched) {
            self.reuse(table, &mut solver)?;
        }
        solver.stage = run.stage("positions", bounds.volume() as u64).resumed_at(first as u64);
        let filled = fill(&mut solver, bounds, &mut |solver, points| {
            // A search may take long over one row, so each is shown and kept as it comes.
            let step = if is_searched { 1 } else { points.len() };
            for start in (points.start.max(first)..points.end).step_by(step) {
                let end = points.end.min(start + step);
                self.write(start..end, &solver.known, search.as_deref_mut(), rows)?;
                solver.stage.set(end as u64);
                rows.step(end as u64)?;
            }
            Ok(())
        });
        if is_searched { rows.keep_if_over_budget(filled) } else { filled }
    }

    /// Refuses a box whose rows from the point numbered `first` on would not fit. How many pass
    /// `where` is not known before they are solved.
    fn reserve(&self, first: usize, writer: &mut Writer) -> Result<()> {
        let Filler { program, bounds, run, .. } = *self;
        if !program.conditions.is_empty() {
            return Ok(());
        }
        // Most values are less than the sum of their position's numbers.
        let value = bounds.max().iter().sum::<u64>().min(u16::MAX.into());
        let keys = if writer.header().key.is_stored() { bounds.max() } else { &[] };
        let widest = [keys, &[value]].concat();
        let record = writer.header().widened_for(&widest).record_size;
        let bytes = (bounds.volume() - first) as f64 * record as f64;
        let memory = 4.0 * bounds.volume() as f64 + writer.memory_for(bytes)?;
        run.reserve(memory, "the box, with its table in memory too,")?;
        if writer.is_in_memory() {
            // Widening later would take a second copy of the rows.
            writer.make_room_for(&widest)?;
        }
        writer.reserve(bytes, run)
    }

    /// Writes the positions among some solved points, with the values that `search` gives, if any.
    fn write(
        &self,
        points: Range<usize>,
        known: &Known,
        mut search: Option<&mut (dyn Judge<Point> + Send + '_)>,
        writer: &mut Writer,
    ) -> Result<()> {
        let (arity, are_keys_stored) = (self.program.arity(), writer.header().key.is_stored());
        if !are_keys_stored && search.is_none() && *known.grid.bounds() == self.bounds {
            return writer.extend(&points.map(|index| known.grid.get(index)).collect::<Vec<_>>());
        }
        let (mut point, mut row) = (self.bounds.point(points.start), [0; MOST_VARIABLES + 1]);
        for _ in points {
            let cell = known.get(&point);
            if is_value(cell) {
                let searched = search.as_mut().map(|search| search.value(&[point])).transpose()?;
                row[..arity].copy_from_slice(&point[..arity]);
                row[arity] = searched.flatten().unwrap_or(cell.into());
                writer.push(&row[if are_keys_stored { 0 } else { arity }..=arity])?;
            }
            self.bounds.step(&mut point);
        }
        Ok(())
    }

    fn reuse(&self, table: &Table, solver: &mut Solver) -> Result<()> {
        let (arity, mut reused) = (self.program.arity(), 0);
        table.for_each_row(rows_up_to(table, self.bounds.max()[0])?, |row| {
            let point = point_of(row, arity);
            match u32::try_from(row[arity]) {
                _ if !self.bounds.contains(&point) => Ok(()),
                Ok(value) if is_value(value) => solver.set(&point, value).map(|()| reused += 1),
                _ => Err(table.damaged("it has a value that no rules could give")),
            }
        })?;
        if reused > 0 {
            self.run.note(format!(
                "Reusing {} of {}.",
                counted(reused, "row"),
                table.path().display()
            ));
        }
        Ok(())
    }
}
