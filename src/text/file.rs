//! Text files as people save them: any byte-order mark, UTF-16, and any line ends.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::show::size;
use crate::error::{During, Result, bad_input, refuse};

/// The most that `@FILE` may bring in.
const LARGEST_ARGUMENT: u64 = 64 << 20;

/// The text of a file, or of stdin for `-`, with LF line ends. `limit` is in bytes.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    let too_large = || -> Result<String> {
        refuse!("{} is larger than the limit of {}", path.display(), size(limit as f64))
    };
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        io::stdin().take(limit + 1).read_to_end(&mut bytes).during("read", path)?;
    } else {
        let file = File::open(path).during("read", path)?;
        let length = file.metadata().during("read", path)?.len();
        if length > limit {
            return too_large();
        }
        bytes.try_reserve_exact(length as usize).map_err(Into::into).during("read", path)?;
        file.take(limit + 1).read_to_end(&mut bytes).during("read", path)?;
    }
    if bytes.len() as u64 > limit {
        return too_large();
    }
    decode(bytes).map_err(|error| error.at(path.display()))
}

/// An argument's text: itself, or that of the file which `@FILE` names.
pub fn argument(typed: &str) -> Result<String> {
    match typed.strip_prefix('@') {
        Some(path) => read(Path::new(path), LARGEST_ARGUMENT),
        None => decode(typed.into()),
    }
}

/// Decodes UTF-8, UTF-16, or else the Windows-1252 that older spreadsheets write.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().map(|&b| windows_1252(b)).collect()),
    };
    if text.contains('\0') {
        bad_input!("this is not a text file");
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text.truncate(text.trim_end_matches('\x1a').len());
    // One at a time, so that no more than two copies of a large text exist at once.
    for line_end in ["\r\r\n", "\r\n", "\r"] {
        if text.contains(line_end) {
            text = text.replace(line_end, "\n");
        }
    }
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks();
    match char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect() {
        Ok(text) if rest.is_empty() => Ok(text),
        _ => bad_input!("this starts like UTF-16 text, but is broken or cut short"),
    }
}

fn windows_1252(byte: u8) -> char {
    let beyond_latin_1 = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let special = byte.checked_sub(0x80).and_then(|k| beyond_latin_1.chars().nth(k.into()));
    special.unwrap_or(byte.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let saved = "\u{feff}é–1\r\n2\r";
        let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.into(), little, big, b"\xe9\x961\n2\n".to_vec()] {
            assert_eq!(decode(bytes).unwrap(), "é–1\n2\n");
        }
    }

    #[test]
    fn binary_files_are_refused() {
        assert!(decode(b"PK\x03\x04\0\0".to_vec()).is_err());
        assert!(decode(b"\xff\xfea".to_vec()).is_err());
    }
}
