//! What the solver reads from the folder of tables, and keeps there.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::games::boxing::tables::Regions;
use crate::games::boxing::{Endgames, Entries, Solver};
use crate::run::Run;
use crate::store::Checkpoint;
use crate::store::Store;

/// Saved state is facts about regions, which hold whatever search found them.
pub const JOB: &str = "boxing regions";

/// The largest stored table of regions that takes no more than half the memory, and its path.
pub fn stored_endgames(store: &Store) -> Result<(Endgames, Option<PathBuf>)> {
    for regions in Regions::all() {
        let Some(table) = store.stored(&regions.name(), &regions.header())? else { continue };
        // While the index is built, the mapped table is in memory too.
        let bytes =
            Endgames::bytes_for(table.rows()) + table.rows() * table.header().record_size as u64;
        if bytes <= store.run.memory / 2 {
            return Ok((regions.endgames(&table, &store.run)?, Some(table.path().to_owned())));
        }
        store.run.note(format!(
            "{} is not used: it would take too much of the memory.",
            table.path().display()
        ));
    }
    Ok((Endgames::none(), None))
}

/// A place for state that a job can do without, such as in a folder that cannot be written.
pub fn optional_checkpoint(store: &Store, name: &str) -> Option<Checkpoint> {
    store.checkpoint(name, JOB).unwrap_or_else(|error| {
        store.run.note(format!("The solver's state is not saved: {error}"));
        None
    })
}

/// Runs `search` from the saved state. It returns its result, and whether the job is finished;
/// the state of a job that is not, or that is interrupted, is saved.
pub fn resumable<'a, T>(
    mut solver: Solver<'a>,
    checkpoint: Option<&'a Checkpoint>,
    run: &Run,
    search: impl FnOnce(&mut Solver) -> Result<(T, bool)>,
) -> Result<T> {
    let Some(checkpoint) = checkpoint else { return Ok(search(&mut solver)?.0) };
    let path = checkpoint.path().display();
    if let Some(state) = checkpoint.load::<Entries>()? {
        solver.restore(&state);
        run.note(format!("Resuming from {path}."));
    }
    solver.autosave(|state| checkpoint.save(state));
    let result = search(&mut solver);
    solver.conclude();
    match result {
        Ok((_, true)) => checkpoint.discard()?,
        Ok((_, false)) | Err(Error::Interrupted) => {
            checkpoint.save(&solver.state())?;
            run.note(format!("The search is saved in {path}; the same command carries on."));
        }
        Err(_) => {}
    }
    Ok(result?.0)
}
