//! A game's run and its folder of tables: finding a table, or building and storing it.

use std::io::ErrorKind;
use std::path::PathBuf;

use super::{MachineOptions, StoreOptions};
use crate::checkpoint::Checkpoint;
use crate::disk::Claim;
use crate::error::{Error, Result, refuse};
use crate::run::Run;
use crate::table::{Header, Table, Writer};
use crate::text::show::counted;

pub struct Session {
    pub run: Run,
    /// `None` under `--no-save`.
    folder: Option<PathBuf>,
}

impl Session {
    pub fn start(store: &StoreOptions, machine: &MachineOptions) -> Result<Self> {
        Ok(Session { run: machine.start()?, folder: store.folder() })
    }

    /// Where the file `name.extension` belongs, unless nothing is saved.
    pub fn path(&self, name: &str, extension: &str) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(format!("{name}.{extension}")))
    }

    /// The stored table of this name, if any. It must be the table that `header` describes.
    pub fn stored(&self, name: &str, header: &Header) -> Result<Option<Table>> {
        let Some(path) = self.path(name, "gtab") else { return Ok(None) };
        match Table::open(&path) {
            Ok(table) if table.header().same_table(header) => Ok(Some(table)),
            Ok(_) => refuse!("{} holds a different table; move it, or use --dir", path.display()),
            Err(Error::File { source, .. })
                if matches!(source.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// The stored table, or else one that `fill` writes and that is stored only once it is whole.
    pub fn table(
        &self,
        name: &str,
        header: Header,
        fill: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<Table> {
        self.replacing(name, header, |_| true, fill)
    }

    /// Like [`Session::table`], but a stored table that is not `enough` gives way to the new one.
    pub fn replacing(
        &self,
        name: &str,
        header: Header,
        enough: impl Fn(&Table) -> bool,
        fill: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<Table> {
        self.unless_stored(name, header, enough, |claim, header, _| {
            let mut writer = Writer::create(claim, header)?;
            fill(&mut writer)?;
            writer.finish()
        })
    }

    /// A table that grows: `extend` gets the stored rows, if any, and a writer that follows them.
    ///
    /// `extend` should call [`Writer::commit_if_due`] as it goes. If it is interrupted, every row
    /// that it wrote is kept.
    pub fn growing(
        &self,
        name: &str,
        header: Header,
        enough: impl Fn(&Table) -> bool,
        extend: impl FnOnce(Option<&Table>, &mut Writer) -> Result<()>,
    ) -> Result<Table> {
        self.unless_stored(name, header, enough, |claim, header, stored| {
            let mut writer = match (claim, stored) {
                (Some(claim), Some(table)) => Writer::resume(claim, table)?,
                (claim, _) => Writer::create(claim, header)?,
            };
            match (extend(stored, &mut writer), self.path(name, "gtab")) {
                (Ok(()), _) => writer.finish(),
                (Err(Error::Interrupted), Some(path)) if writer.rows() > 0 => {
                    writer.commit()?;
                    let (rows, path) = (counted(writer.rows(), "row"), path.display());
                    self.run.note(format!("{path} has {rows}; the same command carries on."));
                    Err(Error::Interrupted)
                }
                (Err(error), _) => Err(error),
            }
        })
    }

    /// The place for the solver state of `job`, unless nothing is saved.
    pub fn checkpoint(&self, name: &str, job: &str) -> Result<Option<Checkpoint>> {
        self.path(name, "checkpoint").map(|path| Checkpoint::claim(&path, job)).transpose()
    }

    fn unless_stored(
        &self,
        name: &str,
        header: Header,
        enough: impl Fn(&Table) -> bool,
        build: impl FnOnce(Option<Claim>, Header, Option<&Table>) -> Result<Table>,
    ) -> Result<Table> {
        if let Some(table) = self.stored(name, &header)?.filter(&enough) {
            return Ok(table);
        }
        let claim = self.path(name, "gtab").map(|path| Claim::take(&path)).transpose()?;
        // Another writer may have finished between that look and the claim.
        match self.stored(name, &header)? {
            Some(table) if enough(&table) => Ok(table),
            stored => build(claim, header, stored.as_ref()),
        }
    }
}
