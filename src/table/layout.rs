//! Where things lie in a table file: prelude, header, block checksums, then the body.
//!
//! The body is the records followed by the text area. Committing more rows changes only the
//! prelude, which lies within one sector and is replaced by one write.

use std::path::Path;

use crate::error::{Error, Result, refuse};

pub const MAGIC: &[u8; 8] = b"\x89GTAB\r\n\x1a";
pub const VERSION: u32 = 1;
pub const PRELUDE: usize = 64;
/// The bytes of body under one checksum.
pub const BLOCK: usize = 1 << 16;
pub const LONGEST_HEADER: usize = 64 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prelude {
    /// A multiple of 64, so that the records are aligned.
    pub header_size: u32,
    /// Entries in the checksum area.
    pub capacity: u64,
    pub rows: u64,
    pub text_size: u64,
    pub header_checksum: u32,
    /// Of the bytes after the last whole block.
    pub tail_checksum: u32,
}

impl Prelude {
    /// The least power of 16, from 16 up, that gives each whole block of a body its checksum.
    pub fn capacity_for(body_size: u64) -> u64 {
        let mut capacity = 16;
        while capacity < body_size / BLOCK as u64 {
            capacity *= 16;
        }
        capacity
    }

    pub fn checksums_at(&self) -> u64 {
        PRELUDE as u64 + u64::from(self.header_size)
    }

    pub fn body_at(&self) -> u64 {
        self.checksums_at().saturating_add(self.capacity.saturating_mul(4))
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, self.header_size].map(u32::to_le_bytes).as_flattened());
        bytes.extend(
            [self.capacity, self.rows, self.text_size].map(u64::to_le_bytes).as_flattened(),
        );
        bytes.extend(
            [self.header_checksum, self.tail_checksum].map(u32::to_le_bytes).as_flattened(),
        );
        bytes.resize(PRELUDE - 4, 0);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(Error::damaged(path, "not a gametab table"));
        }
        let Some(bytes) = bytes.first_chunk::<PRELUDE>() else {
            return Err(Error::damaged(path, "the table is truncated inside its first 64 bytes"));
        };
        let word = |at: usize| u32::from_le_bytes(bytes.as_chunks().0[at / 4]);
        let long = |at: usize| u64::from_le_bytes(bytes.as_chunks().0[at / 8]);
        let (version, intact) = (word(8), crc32fast::hash(&bytes[..60]) == word(60));
        if version > VERSION {
            let cause = format!(
                "the table has format version {version}, newer than this gametab reads ({VERSION})"
            );
            if intact {
                refuse!("{}: {cause}; upgrade gametab", path.display());
            }
            return Err(Error::damaged(path, format!("{cause}, or it is damaged")));
        }
        if !intact || version == 0 {
            return Err(Error::damaged(path, "the table is damaged in its first 64 bytes"));
        }
        Ok(Prelude {
            header_size: word(12),
            capacity: long(16),
            rows: long(24),
            text_size: long(32),
            header_checksum: word(40),
            tail_checksum: word(44),
        })
    }
}
