//! Writing files so that a crash or a second writer harms nothing.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::{During, Error, Result, refuse};
use crate::run::{Run, Saving};
use crate::text::show::{estimate, size};

/// The sole right to write one file, held through a lock on a hidden file beside it.
///
/// The system drops the lock when its process dies, so none is ever stale.
#[derive(Debug)]
pub struct Claim {
    path: PathBuf,
    _lock: File,
    _saving: Saving,
}

impl Claim {
    /// Claims `path`. This makes its folder, and so finds an unwritable one before any work.
    pub fn take(path: &Path, run: &Run) -> Result<Self> {
        let folder = folder_of(path);
        fs::create_dir_all(folder).during("make the folder", folder)?;
        let lock_path = hidden(path, "lock");
        loop {
            let mut lock = (File::options().create(true).append(true).open(&lock_path))
                .during("write in", folder)?;
            match lock.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    let holder = fs::read_to_string(&lock_path).unwrap_or_default();
                    let process = holder.trim().parse::<u32>().map(|id| format!(" (process {id})"));
                    let process = process.unwrap_or_default();
                    refuse!("another gametab{process} is writing {}", path.display());
                }
                Err(TryLockError::Error(error)) => return Err(error).during("lock", path),
            }
            // The last holder may have removed this lock file since it was opened.
            if is_same_file(lock.metadata(), fs::metadata(&lock_path)) != Some(false) {
                let _ = lock.set_len(0).and_then(|()| write!(lock, "{}", std::process::id()));
                return Ok(Claim {
                    path: path.to_owned(),
                    _lock: lock,
                    _saving: run.cancel.saving(),
                });
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A new, empty, hidden file that [`Claim::publish`] will put in place.
    pub fn draft(&self) -> Result<File> {
        let draft = hidden(&self.path, "draft");
        // Unlinked, not truncated: the caller may still be copying from the draft before.
        let _ = fs::remove_file(&draft);
        File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .open(draft)
            .during("write", &self.path)
    }

    pub fn publish(&self, draft: &File) -> Result<()> {
        draft.sync_data().during("write", &self.path)?;
        fs::rename(hidden(&self.path, "draft"), &self.path).during("write", &self.path)
    }

    /// Refuses the job if its estimate of `bytes` is more than the disk has free.
    pub fn reserve(&self, bytes: f64) -> Result<()> {
        match fs4::available_space(folder_of(&self.path)) {
            Ok(free) if bytes > free as f64 => {
                let (path, needed, free) =
                    (self.path.display(), estimate(bytes), size(free as f64));
                refuse!("{path} needs {needed} of disk, but {free} is free")
            }
            _ => Ok(()),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(hidden(&self.path, "draft"));
        if cfg!(unix) {
            let _ = fs::remove_file(hidden(&self.path, "lock"));
        }
    }
}

/// Writes a whole file or none: `path` keeps what it had until `write` has succeeded.
pub fn replace(
    path: &Path,
    run: &Run,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        match write(&mut out) {
            Ok(()) => out.flush().during("write", path),
            Err(Error::Output(error)) => Err(error).during("write", path),
            Err(other) => Err(other),
        }
    };
    // A device or a pipe, such as /dev/stdout, is written to and not replaced.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fill(&File::options().write(true).open(path).during("write", path)?);
    }
    let _saving = run.cancel.saving();
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = (tempfile::Builder::new().prefix(".gametab-"))
        .make_in(folder_of(&target), |name| File::create_new(name))
        .during("write", path)?;
    fill(draft.as_file())?;
    draft.persist(&target).map(drop).map_err(|failure| failure.error).during("write", path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn hidden(path: &Path, role: &str) -> PathBuf {
    path.with_file_name(format!(".{}.{role}", path.file_name().unwrap_or_default().display()))
}

/// Whether two files are one, under whatever names. `None` where the system cannot tell.
#[cfg(unix)]
pub fn is_same_file(a: io::Result<Metadata>, b: io::Result<Metadata>) -> Option<bool> {
    use std::os::unix::fs::MetadataExt;
    let identity = |found: Metadata| (found.dev(), found.ino());
    Some(a.map(identity).ok() == b.map(identity).ok())
}

#[cfg(not(unix))]
pub fn is_same_file(_: io::Result<Metadata>, _: io::Result<Metadata>) -> Option<bool> {
    None
}
