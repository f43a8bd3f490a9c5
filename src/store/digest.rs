//! Digests, which stand in a table's name for what is too long to spell out. Stored tables are
//! found by them, so their bytes may never change.

use sha2::{Digest, Sha256};

/// The SHA-256 of what `feed` supplies, in hexadecimal.
pub fn sha256(feed: impl FnOnce(&mut Sha256)) -> String {
    let mut hasher = Sha256::new();
    feed(&mut hasher);
    format!("{:x}", hasher.finalize())
}

/// The digits that go into a name, of a digest that the header has in full.
pub fn shortened(sha256: &str) -> &str {
    sha256.get(..12).unwrap_or(sha256)
}

/// Names some lines of text, in 16 hexadecimal digits.
pub fn of_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut digest = sha256(|hasher| {
        for line in lines {
            hasher.update(line.as_ref());
            hasher.update("\n");
        }
    });
    digest.truncate(16);
    digest
}

/// The same after the first words of `text`, as in `grid-3-n-5f0c…`.
pub fn named(text: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    format!("{words:.40}-{}", of_lines(lines))
}
