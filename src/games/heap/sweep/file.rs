//! A file of games, as people save it: patterns line by line, or in a column of a CSV.

use super::list::Games;
use crate::error::{Error, Result, bad_input};
use crate::games::heap::Rules;
use crate::run::Run;
use crate::text::delimited::{self, Delimited, Record};
use crate::text::show::{counted, joined, quoted};
use crate::text::{number, printed};

/// Of several in one header, the first is read.
const HEADINGS: [&str; 5] = ["code", "rules", "octal", "set", "game"];

/// Patterns, each with its line.
type Listed = Vec<(usize, String)>;

impl Games {
    /// Adds the games in a file's text, and returns notes on what was left out or assumed.
    pub fn add_file(&mut self, text: &str, run: &Run) -> Result<Vec<String>> {
        let (file, mut notes) = (Delimited::with_brackets(text), Vec::new());
        let top = file.top()?;
        let header = top.iter().position(|record| column(record).is_some());
        let title = &top[..header.unwrap_or(0)];
        if let Some(record) = title.iter().find(|record| is_game(record)) {
            bad_input!("line {}: this looks like a game, but it is above the header", record.line);
        }
        notes.extend(
            title.last().map(|last| format!("The title, down to line {}, is left out.", last.line)),
        );
        let mut listed = match header.map(|place| &top[place]) {
            Some(header) if header.width() > 1 => in_column(file, header, &mut notes)?,
            header => by_line(text, header.map_or(0, |header| header.line), &mut notes)?,
        };
        let says_sets = header
            .and_then(|place| Some(top[place].field(column(&top[place])?)))
            .is_some_and(|name| name.eq_ignore_ascii_case("set"));
        if listed.iter().all(|(_, text)| is_set(text))
            && (says_sets || listed.iter().any(|(_, text)| !is_number(text)))
        {
            listed.iter_mut().for_each(|(_, text)| text.insert_str(0, "sub:"));
            notes.push("Each list of numbers is read as a subtraction set.".to_owned());
        }
        for (line, pattern) in listed {
            // A spreadsheet set to a decimal comma writes 0.77 as 0,77.
            if number::items(&pattern).all(is_number) && !is_pattern(&pattern) {
                bad_input!("line {line}: {} is not a code; it needs a point", quoted(&pattern));
            }
            self.add_pattern(&pattern, run).map_err(|error| error.at(format!("line {line}")))?;
        }
        Ok(notes)
    }
}

/// Whether a line above a header is a game. A title may start with the name of one.
fn is_game(record: &Record) -> bool {
    is_pattern(record.field(0)) && (record.width() == 1 || record.field(0).contains(['.', ':']))
}

/// Where a header has the games.
fn column(header: &Record) -> Option<usize> {
    if is_pattern(header.field(0)) {
        return None;
    }
    HEADINGS
        .iter()
        .find_map(|name| header.fields.iter().position(|field| field.eq_ignore_ascii_case(name)))
}

fn in_column(file: Delimited, header: &Record, notes: &mut Vec<String>) -> Result<Listed> {
    let (column, mut listed, mut doubt) = (column(header).unwrap_or_default(), Vec::new(), None);
    file.for_each_below(header, |record| {
        // A set with no quotes spills into the next fields.
        let (line, pattern) = (record.line, record.field(column));
        let before_comment = record.fields.iter().take_while(|field| !field.starts_with('#'));
        if before_comment.skip(header.width()).any(|field| !field.is_empty()) {
            let (found, width) = (counted(record.width() as u64, "field"), header.width());
            bad_input!(
                "line {line} has {found}, more than the header's {width}; put a set in quotes"
            );
        } else if is_cut_set(pattern) && is_number(record.field(column + 1)) {
            doubt.get_or_insert_with(|| {
                format!("On line {line}, the set {} ends with its field.", quoted(pattern))
            });
        }
        listed.push((line, pattern.to_owned()));
        Ok(())
    })?;
    notes.push(format!(
        "The column {} is read, and the others are left out.",
        quoted(header.field(column))
    ));
    notes.extend(doubt);
    Ok(listed)
}

/// Reads the lines below `header`. Each may have its own separator, since a set has commas.
fn by_line(text: &str, header: usize, notes: &mut Vec<String>) -> Result<Listed> {
    let (mut listed, mut left_out) = (Vec::new(), None);
    for (line, typed) in (1..).zip(text.lines()).skip(header) {
        let typed = delimited::before_comment(typed).trim();
        if typed.is_empty() {
            continue;
        } else if !typed.contains('\t') && is_pattern(typed) {
            listed.push((line, typed.to_owned()));
            continue;
        }
        let fault = |_| Error::Input(format!("line {line}: a quote is opened and never closed"));
        let Some(record) = Delimited::with_brackets(typed).first(1).map_err(fault)?.pop() else {
            continue;
        };
        let mut items = items(&record, !typed.contains(['"', '\t']));
        if !items[1..].iter().all(|item| is_pattern(item) && !is_number(item)) {
            left_out.get_or_insert_with(|| (line, quoted(&joined(&items[1..], " "))));
            items.truncate(1);
        }
        listed.extend(
            items.into_iter().filter(|_| column(&record).is_none()).map(|item| (line, item)),
        );
    }
    notes.extend(left_out.map(|(line, text)| {
        format!("What follows a game is left out, as {text} is on line {line}.")
    }));
    Ok(listed)
}

/// The fields of a line, with those of a set joined again: all, if the line starts with a number, and
/// those after `sub:1` if a set `may_be_cut`.
fn items(record: &Record, may_be_cut: bool) -> Vec<String> {
    let fields: Vec<&str> =
        record.fields.iter().map(str::trim).filter(|field| !field.is_empty()).collect();
    if fields.first().is_some_and(|first| is_number(first))
        && !fields.iter().all(|field| is_pattern(field))
        || fields.iter().all(|field| is_number(field))
    {
        return vec![fields.join(",")];
    }
    let (mut items, mut is_in_set) = (Vec::<String>::new(), false);
    // A remark may follow the last amount of a set, with only a space between.
    let words = |field| match is_pattern(field) {
        true => vec![field],
        false => printed::words(field),
    };
    for field in fields.into_iter().flat_map(words) {
        match items.last_mut().filter(|_| is_in_set && number::list(field).is_ok()) {
            Some(set) => *set += &format!(",{field}"),
            None => {
                is_in_set = may_be_cut && is_cut_set(field);
                items.push(field.to_owned());
            }
        }
    }
    items
}

fn is_pattern(text: &str) -> bool {
    text.replace('?', "4").parse::<Rules>().is_ok()
}

fn is_number(text: &str) -> bool {
    !text.contains('.') && number::whole(text).is_ok()
}

/// Whether it may be just the start of a set.
fn is_cut_set(text: &str) -> bool {
    text.contains(':') && !text.contains([',', '{'])
}

/// Whether it is a list of amounts. `0,77` and `4,07` are codes that a spreadsheet has spoiled.
fn is_set(text: &str) -> bool {
    let has_point = text.replace("..", "").contains('.');
    !has_point
        && number::list(text).is_ok()
        && !number::items(text).any(|item| item.starts_with('0'))
}
