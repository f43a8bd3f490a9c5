//! Lists as Python, Sage, Mathematica and R print them, rewritten as CSV for the one reader.

use std::borrow::Cow;

use super::delimited::before_comment;

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
const ARROWS: [&str; 3] = ["->", "→", "=>"];

/// The text itself, unless it is one list in brackets, or has a printed row on every line.
///
/// | Item | Row |
/// |---|---|
/// | `3`, in a list or after R's `[1]` | `3` |
/// | `(1, 2)`, `1 -> 2` | `1,2` |
/// | `3: [2, 1]`, `3: 2 1` | `3:,2,1` |
pub fn as_csv(text: &str) -> Cow<'_, str> {
    whole_list(text).or_else(|| by_line(text)).map_or(text.into(), Cow::Owned)
}

fn whole_list(text: &str) -> Option<String> {
    let comments =
        text.split_inclusive('\n').take_while(|line| before_comment(line).trim().is_empty());
    let text = text[comments.map(str::len).sum()..].trim().trim_end_matches(';');
    // As in `G = [0, 1]`, `Out[3]= {0, 1}` and `array([0, 1])`.
    let first_line = text.lines().next()?;
    let text = first_line
        .find('=')
        .filter(|&place| !text[..place].contains([',', ';', '\t']))
        .map_or(text, |place| text[place + 1..].trim_start());
    let list = inside(
        text.strip_prefix("array").and_then(inside).or(text.strip_prefix('c')).unwrap_or(text),
    )?;
    let mut csv = String::new();
    items(list)
        .into_iter()
        .try_for_each(|item| write_row(&fields(item).unwrap_or(vec![item.into()]), &mut csv))?;
    Some(csv)
}

fn by_line(text: &str) -> Option<String> {
    let mut csv = String::new();
    for line in text.lines().map(|line| before_comment(line).trim().trim_end_matches([',', ';'])) {
        let counter = line
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("] "))
            .filter(|parts| parts.0.parse::<u64>().is_ok());
        match counter {
            _ if line.is_empty() => csv.push('\n'),
            Some((_, terms)) if !terms.contains(OPENING) => {
                terms.split_whitespace().try_for_each(|term| write_row(&[term.into()], &mut csv))?
            }
            _ if ARROWS.iter().any(|arrow| line.contains(arrow)) => {
                split(line, |c| c == ',' || c == ';')
                    .into_iter()
                    .try_for_each(|item| write_row(&arrow(item)?, &mut csv))?;
            }
            _ => write_row(&fields(line)?, &mut csv)?,
        }
    }
    Some(csv)
}

/// The row of an item that has several parts.
fn fields(item: &str) -> Option<Vec<Cow<'_, str>>> {
    if let Some(row) = inside(item) {
        return Some(items(row).into_iter().map(Into::into).collect());
    }
    let [key, options] = split(item, |c| c == ':')[..] else { return arrow(item) };
    let is_spaced = options.is_empty() || item.contains(": ");
    let options = items(inside(options).unwrap_or(options)).into_iter().map(Into::into);
    is_spaced.then(|| [format!("{}:", unquoted(key)).into()].into_iter().chain(options).collect())
}

fn arrow(item: &str) -> Option<Vec<Cow<'_, str>>> {
    let (from, to) = ARROWS.iter().find_map(|arrow| item.split_once(arrow))?;
    let is_one =
        |name: &str| !ARROWS.iter().any(|arrow| name.contains(arrow)) && words(name).len() == 1;
    (is_one(from) && is_one(to)).then(|| vec![from.trim().into(), to.trim().into()])
}

/// The items of a list, which commas part, or else spaces.
fn items(list: &str) -> Vec<&str> {
    let mut items = split(list.trim(), |c| c == ',');
    if items.len() == 1 && !list.contains(':') && arrow(list).is_none() {
        items = words(list);
    }
    items.pop_if(|last| last.is_empty());
    items
}

/// The pieces that white space parts, outside brackets.
pub fn words(text: &str) -> Vec<&str> {
    split(text, char::is_whitespace).into_iter().filter(|word| !word.is_empty()).collect()
}

/// Splits outside brackets, and trims the pieces.
fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0;
    text.split(|c| step(&mut depth, c) == 0 && is_separator(c)).map(str::trim).collect()
}

/// What lies within the brackets, if one pair spans the text.
fn inside(text: &str) -> Option<&str> {
    let (inside, mut depth) = (text.strip_prefix(OPENING)?.strip_suffix(CLOSING)?, 0);
    (inside.chars().all(|c| step(&mut depth, c) >= 0) && depth == 0).then_some(inside)
}

fn step(depth: &mut i64, c: char) -> i64 {
    *depth += i64::from(OPENING.contains(&c)) - i64::from(CLOSING.contains(&c));
    *depth
}

fn unquoted(field: &str) -> &str {
    ['\'', '"']
        .into_iter()
        .find_map(|quote| field.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(field)
}

/// Fails on a string that has been split.
fn write_row(row: &[Cow<str>], csv: &mut String) -> Option<()> {
    for field in row {
        let field = Some(unquoted(field))
            .filter(|field| !field.contains('"') && !field.starts_with('\''))?;
        let quote = if field.contains([',', ';', ' ', '\t', '\n', '#']) { "\"" } else { "" };
        csv.extend([quote, field, quote, ","]);
    }
    csv.truncate(csv.len() - usize::from(!row.is_empty()));
    csv.push('\n');
    Some(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn printed_lists_become_rows() {
        for text in [
            "[0, 1, 2]",
            "G = [\n 0,\n 1,\n 2,\n]",
            "Out[3]= {0,1,2}",
            "array([0, 1, 2])",
            "[0 1\n 2]",
            "c(0, 1, 2)",
            " [1] 0 1\n [3] 2",
        ] {
            assert_eq!(as_csv(text), "0\n1\n2\n", "{text}");
        }
        for text in [
            "{{a, 1}, {b, 0}}",
            "[('a', 1), ('b', 0)]",
            "(a, 1)\n(b, 0)",
            "{a -> 1, b -> 0}",
            "a->1;\nb → 0;",
            "a -> 1, b -> 0",
        ] {
            assert_eq!(as_csv(text), "a,1\nb,0\n", "{text}");
        }
        for text in ["{2: [1, 0], 0: []}", "2: 1, 0\n0:", "2: 1 0\n0: []"] {
            assert_eq!(as_csv(text), "2:,1,0\n0:\n", "{text}");
        }
        for text in [
            "n,grundy\n0,0",
            "(1, 2) (0, 2)",
            "(1,2),(0,2)",
            "10:30,11:00",
            "a->b,c",
            "Title: x\n1 2",
        ] {
            assert_eq!(as_csv(text), text);
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn no_text_panics(text in r#"(->|array|\[1\] |[é1c,:= '"\n(){}\[\]#]){0,12}"#) {
            as_csv(&text);
        }
    }
}
