//! Numbers, lists and quotations as people like to read them.

use std::fmt::Display;

use super::harmless::is_command;

/// `1234567` as `1,234,567`. Four digits stay together.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if digits.len() > 4 && place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 row`, `2 rows`, for nouns whose plural adds an s.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A size such as `1.5 GiB`. It takes a float because estimates can pass any integer.
pub fn size(bytes: f64) -> String {
    let mut amount = bytes;
    if amount < 1024.0 {
        return format!("{amount:.0} bytes");
    }
    for unit in ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"] {
        amount /= 1024.0;
        if amount < 1024.0 {
            return format!("{amount:.1} {unit}");
        }
    }
    if bytes.is_finite() { format!("{bytes:.1e} bytes") } else { "more than 1e308 bytes".into() }
}

/// An estimated size, such as `about 1.5 GiB`.
pub fn estimate(bytes: f64) -> String {
    if bytes.is_finite() { format!("about {}", size(bytes)) } else { size(bytes) }
}

/// The items with `separator` between them.
pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Multiples of things, such as `x - 2*y + 3`, with these signs. A constant is a multiple of no text.
pub fn sum(terms: impl IntoIterator<Item = (i128, String)>, minus: &str, times: &str) -> String {
    let mut text = String::new();
    for (factor, thing) in terms.into_iter().filter(|term| term.0 != 0) {
        text += &match (text.is_empty(), factor < 0) {
            (true, false) => String::new(),
            (true, true) => minus.to_owned(),
            (false, false) => " + ".to_owned(),
            (false, true) => format!(" {minus} "),
        };
        text += &match factor.unsigned_abs() {
            size if thing.is_empty() => size.to_string(),
            1 => thing,
            size => format!("{size}{times}{thing}"),
        };
    }
    text
}

/// Text with its control characters spelled out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let spell = |c: char| if is_command(c) { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// Someone's text inside a message: in quotes, on one line, and cut if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("'{}…'", printable(&text[..cut])),
        None => format!("'{}'", printable(text)),
    }
}

/// Text as one word of a shell command, in quotes if it needs them.
pub fn shell_word(text: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "-_./,:".contains(c);
    if !text.is_empty() && text.chars().all(is_safe) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Lines of cells in right-aligned columns, indented by two spaces.
pub fn aligned(lines: &[Vec<String>]) -> String {
    let mut widths = vec![0; lines.iter().map(Vec::len).max().unwrap_or(0)];
    for line in lines {
        for (width, cell) in widths.iter_mut().zip(line) {
            *width = cell.chars().count().max(*width);
        }
    }
    let mut text = String::new();
    for line in lines {
        let padded = line
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("  {}{cell}", " ".repeat(width - cell.chars().count())));
        text += padded.collect::<String>().trim_end();
        text.push('\n');
    }
    text
}

/// The items, separated by spaces, in indented lines that fit a terminal.
pub fn wrapped<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    let mut line = String::from(" ");
    for item in items.into_iter().map(|item| item.to_string()) {
        if line.len() > 1 && line.len() + item.len() >= 78 {
            text += &std::mem::replace(&mut line, " ".into());
            text.push('\n');
        }
        line.push(' ');
        line += &item;
    }
    text + &line + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(grouped(2000_u64), "2000");
        assert_eq!(grouped(10_061_916_u64), "10,061,916");
        assert_eq!(size(1536.0), "1.5 KiB");
        assert_eq!(size(1e30), "1.0e30 bytes");
        assert_eq!(estimate(1536.0), "about 1.5 KiB");
        assert_eq!(estimate(f64::INFINITY), "more than 1e308 bytes");
    }

    #[test]
    fn a_quotation_stays_on_one_short_line() {
        assert_eq!(quoted("a\nb\x1b"), r"'a\nb\u{1b}'");
        assert_eq!(quoted(&"é".repeat(500)).chars().count(), 63);
    }
}
