//! Syncing and renaming, on file systems that do either only in part.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::run::Run;
use crate::system;

/// How many replaced versions of one file may be waiting for their readers to end.
const MOST_SET_ASIDE: usize = 32;

/// Waits until `file`, which is for `path`, is on the disk, as far as the file system can tell.
pub fn sync(file: &File, path: &Path, run: &Run) -> io::Result<()> {
    static NOTE: Once = Once::new();
    match file.sync_data() {
        Err(error) if system::is_unsupported(&error) => {}
        synced => return synced,
    }
    NOTE.call_once(|| {
        run.note(format_args!(
            "The file system of {} refuses a full sync, so a loss of power may lose recent work.",
            folder_of(path).display()
        ));
    });
    system::sync_plainly(file)
        .or_else(|error| if system::is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Puts the file `from` in the place of `to`, for good.
///
/// Windows refuses to replace a file that is mapped, but lets it be renamed. So there the old file
/// is first set aside, under a hidden name, and removed once nobody reads it.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(refusal) if refusal.kind() == ErrorKind::PermissionDenied && to.is_file() => {
            clear_set_aside(to);
            let taken = set_aside(to).rposition(|aside| aside.exists());
            let aside = set_aside(to).nth(taken.map_or(0, |last| last + 1)).ok_or(refusal)?;
            fs::rename(to, &aside)?;
            let renamed = fs::rename(from, to);
            clear_set_aside(to);
            renamed?;
        }
        renamed => renamed?,
    }
    system::sync_folder(folder_of(to));
    Ok(())
}

/// Removes the versions of `path` that were set aside. If no new file came in place of the last,
/// as after a crash, that one is put back.
pub fn clear_set_aside(path: &Path) {
    for aside in set_aside(path).rev().filter(|aside| aside.exists()) {
        if path.exists() {
            let _ = fs::remove_file(aside);
        } else if fs::rename(aside, path).is_err() {
            return;
        }
    }
}

fn set_aside(path: &Path) -> impl DoubleEndedIterator<Item = PathBuf> + ExactSizeIterator {
    (0..MOST_SET_ASIDE).map(|number| hidden(path, &format!("old{number}")))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The name of a helper of `path`: `.NAME.role`, beside it.
pub fn hidden(path: &Path, role: &str) -> PathBuf {
    path.with_file_name(format!(".{}.{role}", path.file_name().unwrap_or_default().display()))
}
