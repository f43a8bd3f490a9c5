//! The order in which the OEIS reads an array: (0,0), (0,1), (1,0), (0,2), …

use crate::analysis::formula::Places;
use crate::analysis::{Selection, Value};
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::text::show::{counted, grouped, printable};

/// Puts the chosen rows in that order. A note tells of the first row that the array lacks.
pub fn by_antidiagonals(selection: &mut Selection, run: &Run) -> Result<()> {
    let data = selection.data();
    let [first, second] = match data.key() {
        [a, b] if !a.is_text && !b.is_text => [a, b].map(|field| printable(&field.name)),
        _ => bad_input!("antidiagonals need a table with two keys that are numbers"),
    };
    let chosen = selection.places(run)?;
    run.reserve(
        80.0 * chosen.count as f64,
        format_args!("ordering {}", counted(chosen.count, "row")),
    )?;
    let mut cells = Vec::with_capacity(chosen.count as usize);
    for row in chosen.rows() {
        run.check()?;
        let values = data.row(row)?.unwrap_or_default();
        let [Value::Number(x), Value::Number(y), ..] = values[..] else {
            bad_input!("a key is empty at {}", data.name_row(&values));
        };
        let Some(sum) = x.checked_add(y) else {
            bad_input!("the keys {x} and {y} are too large to add")
        };
        cells.push((sum, x, row));
    }
    cells.sort_unstable();

    let corner =
        cells.iter().fold([i128::MAX; 2], |[a, b], &(sum, x, _)| [a.min(x), b.min(sum - x)]);
    let steps = (0..).flat_map(|sum| (0..=sum).map(move |x| [x, sum - x]));
    let array = steps.map(|[x, y]| [corner[0].saturating_add(x), corner[1].saturating_add(y)]);
    let gap = array.zip(&cells).enumerate().find(|(_, (key, (sum, x, _)))| *key != [*x, sum - x]);
    if let Some((whole, ([x, y], _))) = gap {
        run.note(format_args!(
            "There is no row with {first} = {x}, {second} = {y}, so the terms are those of the \
             whole array only up to index {}.",
            grouped(whole as u64)
        ));
    }
    let mut places = Places::default();
    cells.into_iter().try_for_each(|(.., row)| places.push(row..row + 1, run))?;
    selection.reorder(places.finished());
    Ok(())
}
