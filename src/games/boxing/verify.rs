//! `verify --deep`: holds a stored table against the plain rules.

use rayon::prelude::*;

use super::endgames::Endgames;
use super::plain::{self, Cell, Splitter};
use super::solver::{Limit, Solver};
use super::tables::{Rectangles, Regions, rectangle};
use crate::error::Result;
use crate::run::Run;
use crate::table::{self, Table};
use crate::text::show::counted;

/// Shapes with up to this many cells go to brute force, and then to the plain full mex.
const BRUTE_CELLS: usize = 12;
const PLAIN_CELLS: usize = 24;
/// Strips of one or two rows are cheap for the plain full mex up to this length.
const PLAIN_STRIP: usize = 32;
/// The solver's budget for searching larger rectangles again.
const NODES: u64 = 30_000_000;
const SAMPLED_REGIONS: u64 = 1000;

pub fn verify(table: &Table, deep: bool, run: &Run) -> Result<Vec<String>> {
    let parameter = |name| table.header().parameters.get(name).and_then(|value| value.as_u64());
    let rectangles =
        parameter("rows").zip(parameter("cols")).and_then(|(r, c)| Rectangles::new(r, c).ok());
    let regions = parameter("regions").and_then(|side| Regions::new(side).ok());
    let is_table = |header: table::Header| header.same_table(table.header());
    match (rectangles, regions) {
        (Some(size), _) if is_table(size.header()) && table.rows() <= size.rows * size.cols => {
            if deep {
                check_rectangles(table, run)
            } else {
                Ok(Vec::new())
            }
        }
        (_, Some(regions)) if is_table(regions.header()) => {
            if deep {
                run.parallel(|| check_regions(table))
            } else {
                Ok(Vec::new())
            }
        }
        _ => Err(table.damaged("its header is not that of a Boxing Match table")),
    }
}

fn check_rectangles(table: &Table, run: &Run) -> Result<Vec<String>> {
    let mut stored = Vec::new();
    table.for_each_row(0..table.rows(), |codes| {
        stored.push((codes[0] as usize, codes[1] as usize, codes[2]));
        Ok(())
    })?;
    stored.sort_by_key(|&(rows, cols, _)| rows * cols);
    let endgames = Endgames::none();
    let (mut splitter, mut solver) = (Splitter::default(), Solver::new(&endgames, run)?);
    let (mut by_rules, mut by_search) = (0, 0);
    for &(rows, cols, found) in &stored {
        let cells = || (0..rows * cols).map(|i| (i / cols, i % cols)).collect::<Vec<Cell>>();
        let is_strip = rows.min(cols) <= 2;
        let right = if rows * cols <= BRUTE_CELLS {
            by_rules += 1;
            plain::brute_force(&cells())
        } else if rows * cols <= PLAIN_CELLS || is_strip && rows.max(cols) <= PLAIN_STRIP {
            by_rules += 1;
            splitter.value(&cells())?
        } else if !is_strip
            && let region = rectangle(rows, cols)
            && let Some(value) =
                solver.ask(Limit { nodes: NODES, ..Limit::NONE }, |search| search.value(&region))?
        {
            by_search += 1;
            value.into()
        } else {
            continue;
        };
        if right != found {
            return Err(
                table.damaged(format!("{rows}×{cols} has the value {right}, but it has {found}"))
            );
        }
    }
    let all = counted(table.rows(), "rectangle");
    Ok(vec![format!(
        "Of {all}, {by_rules} agree with the definition, and {by_search} more with a fresh search."
    )])
}

/// Each sampled row must be one region, and have the mex of its options' values in the table.
fn check_regions(table: &Table) -> Result<Vec<String>> {
    let key = |cells: &[Cell]| {
        let bits = |image: Vec<Cell>| image.iter().map(|(row, col)| 1_u64 << (8 * row + col)).sum();
        plain::images(cells).into_iter().map(bits).min().unwrap_or(0)
    };
    let samples = table.rows().min(SAMPLED_REGIONS);
    (0..samples).into_par_iter().try_for_each(|sample| {
        let row = sample * (table.rows() - 1) / (samples - 1).max(1);
        let codes = table.row_codes(row)?;
        let cells: Vec<Cell> =
            (0..64).filter(|bit| codes[0] >> bit & 1 == 1).map(|bit| (bit / 8, bit % 8)).collect();
        let fault = |what: String| table.damaged(format!("row {} {what}", row + 1));
        if plain::regions(&cells) != [cells.clone()]
            || key(&cells) != codes[0]
            || cells.len() as u64 != codes[1]
        {
            return Err(fault("is not one region in its standard form".into()));
        }
        let right = match cells.len() <= BRUTE_CELLS {
            true => plain::brute_force(&cells),
            false => plain::mex_of_options(&cells, &mut |piece| match table
                .find(&[table.cell(0, key(piece))?])?
            {
                Some(row) => Ok(table.row_codes(row)?[2]),
                None => Err(fault("has a move to a region that the table lacks".into())),
            })?,
        };
        match right == codes[2] {
            true => Ok(()),
            false => Err(fault(format!("has the value {}, but its moves give {right}", codes[2]))),
        }
    })?;
    Ok(vec![format!(
        "{} the mex of the values that the moves lead to.",
        match samples == table.rows() {
            true => "Every region has".to_owned(),
            false => format!("{samples} sampled regions each have"),
        }
    )])
}
