//! The bytes of a table. This is the one place where files are mapped.
//!
//! A writer may be at work on an open table: it replaces the prelude, fills in unused checksums and
//! appends to the body. A Rust slice promises that its bytes stay as they are, so only the
//! committed checksums and the committed body are mapped. All else is copied out of the file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::{Mmap, MmapOptions};

pub enum Committed {
    Mapped(Mmap),
    Shared(Arc<Vec<u8>>, Range<usize>),
}

impl Deref for Committed {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Committed::Mapped(map) => map,
            Committed::Shared(bytes, range) => &bytes[range.clone()],
        }
    }
}

/// What a table was opened from.
pub enum Origin {
    File(Mutex<File>),
    Memory(Arc<Vec<u8>>),
}

impl Origin {
    /// The length now, which a writer may increase.
    pub fn len(&self) -> io::Result<u64> {
        match self {
            Origin::File(file) => Ok(lock(file).metadata()?.len()),
            Origin::Memory(bytes) => Ok(bytes.len() as u64),
        }
    }

    /// A copy of `range`, which is cut short where the file ends.
    pub fn copy(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let (length, mut copy) = (range.end - range.start, Vec::new());
        match self {
            Origin::File(file) => {
                let mut file = &*lock(file);
                file.seek(SeekFrom::Start(range.start))?;
                file.take(length).read_to_end(&mut copy)?;
            }
            Origin::Memory(bytes) => {
                copy.extend(bytes.iter().skip(range.start as usize).take(length as usize));
            }
        }
        Ok(copy)
    }

    /// Bytes that a prelude has committed: the checksums of whole blocks, or the body.
    pub fn committed(&self, range: Range<u64>) -> io::Result<Committed> {
        let range = range.start as usize..range.end as usize;
        match self {
            Origin::File(_) if range.is_empty() => Ok(Committed::Shared(Arc::default(), 0..0)),
            Origin::File(file) => map(&lock(file), range).map(Committed::Mapped),
            Origin::Memory(bytes) => Ok(Committed::Shared(bytes.clone(), range)),
        }
    }
}

fn lock(file: &Mutex<File>) -> MutexGuard<'_, File> {
    file.lock().unwrap_or_else(PoisonError::into_inner)
}

#[expect(unsafe_code)]
fn map(file: &File, range: Range<usize>) -> io::Result<Mmap> {
    // SAFETY: gametab never truncates a table, and never changes a committed checksum or a
    // committed byte of the body: it appends, or renames a new file over the old. No mapping is safe
    // from another program that rewrites the file.
    unsafe { MmapOptions::new().offset(range.start as u64).len(range.len()).map(file) }
}
