//! A graph's text, and what the user says of it.

use std::path::Path;

use crate::error::Result;
use crate::input::file;

#[derive(Default)]
pub struct GraphFile {
    pub text: String,
    /// In lower case.
    pub extension: String,
    /// The last line that was left out.
    pub skipped: Option<String>,
    /// Whether the first line counts the nodes and the edges.
    pub has_counts: bool,
    /// Whether nothing in it is to be doubted.
    pub is_literal: bool,
    /// The column that has each move's score.
    pub score: Option<String>,
}

impl GraphFile {
    /// `limit` is in bytes. The lines to skip are emptied, so that later ones keep their numbers.
    pub fn open(path: &Path, limit: u64, skip: usize) -> Result<Self> {
        let mut text = file::read(path, limit)?;
        let lines: Vec<String> = text.split_inclusive('\n').take(skip).map(Into::into).collect();
        text.replace_range(..lines.concat().len(), &"\n".repeat(lines.len()));
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(GraphFile { text, extension, skipped: lines.last().cloned(), ..GraphFile::default() })
    }
}
