//! Splitting a formula into numbers, strings, names and symbols.

use crate::error::{Error, Result};
use crate::text::show::quoted;

/// The longer come first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 23] = [
    "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "&", "|",
    "<", ">", "!", "(", ")", ",",
];
/// The characters shown on each side of a caret.
const CONTEXT: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(i128),
    Text(&'a str),
    Name(&'a str),
    Symbol(&'static str),
    End,
}

/// The tokens, each with the byte at which it starts. The last is [`Token::End`].
pub fn tokens(typed: &str) -> Result<Vec<(usize, Token<'_>)>> {
    let mut tokens = Vec::new();
    let mut rest = typed.trim_start();
    while !rest.is_empty() {
        let at = typed.len() - rest.len();
        let (token, length) = next(rest).map_err(|cause| mistake(typed, at, &cause))?;
        tokens.push((at, token));
        rest = rest[length..].trim_start();
    }
    tokens.push((typed.trim_end().len(), Token::End));
    Ok(tokens)
}

/// An error that shows the formula, with a caret under the byte `at`.
pub fn mistake(typed: &str, at: usize, cause: &str) -> Error {
    let shown: Vec<char> = typed.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    let place = typed[..at].chars().count();
    let (first, end) = (place.saturating_sub(CONTEXT), shown.len().min(place + CONTEXT));
    let before = if first > 0 { "… " } else { "" };
    let after = if end < shown.len() { " …" } else { "" };
    let line: String = shown[first..end].iter().collect();
    let indent = " ".repeat(before.chars().count() + place - first);
    Error::Input(format!("{cause}\n  {before}{line}{after}\n  {indent}^"))
}

/// The first token of `text`, and its length.
fn next(text: &str) -> std::result::Result<(Token<'_>, usize), String> {
    if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) {
        return Ok((Token::Symbol(symbol), symbol.len()));
    }
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let first = text.chars().next().unwrap_or_default();
    match first {
        '"' | '\'' => match text[1..].split_once(first) {
            Some((inside, _)) => Ok((Token::Text(inside), inside.len() + 2)),
            None => Err("this quote is never closed".into()),
        },
        '0'..='9' => {
            let word = text.split(|c| !in_word(c) && c != '.').next().unwrap_or(text);
            Ok((Token::Number(number(word)?), word.len()))
        }
        _ if in_word(first) => {
            let word = text.split(|c| !in_word(c)).next().unwrap_or(text);
            let token = match word {
                "and" => Token::Symbol("&&"),
                "or" => Token::Symbol("||"),
                "not" => Token::Symbol("not"),
                _ => Token::Name(word),
            };
            Ok((token, word.len()))
        }
        '^' => Err("^ could mean two things: write a ** b for a power, or xor(a, b)".into()),
        '=' => Err("write == to compare, and <= or >= for an order".into()),
        _ => Err(format!("{} has no meaning in an expression", quoted(&first.to_string()))),
    }
}

/// `1000`, `1_000`, `1e3`, `2.5e3`, `0x3e8` or `0b101`.
fn number(word: &str) -> std::result::Result<i128, String> {
    let plain = word.replace('_', "").to_ascii_lowercase();
    let (digits, radix) = match (plain.split_at_checked(2), plain.split_once('e')) {
        (Some(("0x", digits)), _) => (digits.to_owned(), 16),
        (Some(("0b", digits)), _) => (digits.to_owned(), 2),
        (_, Some((mantissa, exponent))) => {
            let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let zeros = exponent.parse::<u16>().ok().map(usize::from);
            match zeros.and_then(|zeros| zeros.checked_sub(decimals.len())) {
                Some(zeros) => (format!("{units}{decimals}{}", "0".repeat(zeros)), 10),
                None => (plain.clone(), 10),
            }
        }
        _ => (plain.clone(), 10),
    };
    i128::from_str_radix(&digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "overflow: numbers go up to 2^127-1".into(),
        _ if word.contains('.') => {
            format!("{} is not a whole number; a game's code goes in quotes", quoted(word))
        }
        _ => format!("{} is not a number; a product needs its *", quoted(word)),
    })
}
