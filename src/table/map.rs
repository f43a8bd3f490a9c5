//! The one place where files are mapped.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;

use memmap2::Mmap;

pub fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: gametab never truncates a table and never changes a committed byte of its header,
    // checksums or body: it appends, or renames a new file over the old. The prelude does change,
    // so it is read from the file and not through the map. No mapping is safe from another
    // program that cuts the file short.
    unsafe { Mmap::map(file) }
}
