//! Graphs with a move on each line, or with a position and all its options.

use super::moves::{Moves, Terms};
use crate::error::{Error, Result, bad_input};
use crate::run::Run;
use crate::text::delimited::{Delimited, Record};
use crate::text::show::{counted, joined, quoted};

const HEADINGS: [[&str; 2]; 6] = [
    ["from", "to"],
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["parent", "child"],
    ["position", "option"],
];

pub fn read<'a>(
    text: &str,
    is_adjacency_list: bool,
    terms: &'a Terms,
    run: &'a Run,
) -> Result<Moves<'a>> {
    // Brackets hold a name together, as networkx writes (1, 2), unless that spoils a list of pairs.
    let is_pair = |record: &Record| record.width() == 2 && !record.field(0).ends_with(',');
    let mut file = Delimited::new(text);
    let mut top = file.top()?;
    if !top.iter().all(is_pair) {
        file = Delimited::with_brackets(text);
        top = file.top()?;
    }
    let has_colons = !top.is_empty() && top.iter().all(|record| record.field(0).ends_with(':'));
    let moves = if is_adjacency_list || has_colons {
        by_position(file, has_colons, Moves::new(text, terms, run)?)?
    } else if let Some(place) = top.iter().position(|record| columns(record).is_some()) {
        under_header(file, &top[..place], &top[place], Moves::new(text, terms, run)?)?
    } else {
        // Every game has a position with no move, whose line in an adjacency list is no pair.
        match by_move(file, &top, Moves::new(text, terms, run)?) {
            Err(fault @ Error::Input(_)) => {
                let moves = by_position(file, false, Moves::new(text, terms, run)?);
                let mut moves = moves.ok().filter(Moves::are_all_listed).ok_or(fault)?;
                let Terms { node, successors, .. } = terms;
                moves
                    .notes
                    .push(format!("Each line is read as a {node} and then all its {successors}."));
                moves
            }
            other => other?,
        }
    };
    require_no_move_in_a_comment(text, &moves)?;
    Ok(moves)
}

/// Where a header has the two ends of a move.
fn columns(header: &Record) -> Option<[usize; 2]> {
    let place = |name| header.fields.iter().position(|field| field.eq_ignore_ascii_case(name));
    HEADINGS.iter().find_map(|&[from, to]| Some([place(from)?, place(to)?]))
}

fn under_header<'a>(
    file: Delimited,
    title: &[Record],
    header: &Record,
    mut moves: Moves<'a>,
) -> Result<Moves<'a>> {
    let (columns, width) = (columns(header).unwrap_or_default(), header.width());
    file.for_each_below(header, |record| {
        if record.width() > width {
            let found = counted(record.width() as u64, "field");
            bad_input!("line {}: it has {found}, but the header has {width}", record.line);
        }
        add_move(record, columns, &mut moves)
    })?;
    let is_move =
        |record: &&Record| record.width() > 1 && record.fields.iter().any(|field| moves.has(field));
    if let Some(record) = title.iter().find(is_move) {
        let (line, an_edge) = (record.line, moves.terms.an_edge);
        bad_input!("line {line}: this looks like {an_edge}, but it is above the header");
    }
    if !title.is_empty() {
        moves
            .notes
            .push(format!("What stands above the header on line {} is left out.", header.line));
    }
    let others = header
        .fields
        .iter()
        .enumerate()
        .filter(|(place, name)| !columns.contains(place) && !name.is_empty());
    let others = joined(others.map(|(_, name)| quoted(name)), ", ");
    moves.notes.extend((!others.is_empty()).then(|| format!("Columns left out: {others}.")));
    Ok(moves)
}

/// Reads lines such as `a,b` and networkx's `a b {}`.
fn by_move<'a>(file: Delimited, top: &[Record], mut moves: Moves<'a>) -> Result<Moves<'a>> {
    let mut first_with_data = None;
    file.for_each(|record| match (record.width(), record.field(2)) {
        (..=2, _) | (3, "{}") => add_move(record, [0, 1], &mut moves),
        (_, remark) if remark.starts_with('#') => add_move(record, [0, 1], &mut moves),
        (3, data) if data.starts_with("{'") && data.ends_with('}') => {
            first_with_data.get_or_insert(record.line);
            add_move(record, [0, 1], &mut moves)
        }
        (width, _) => bad_input!(
            "line {}: it has {width} fields; {} has 2, unless a header names from and to",
            record.line,
            moves.terms.an_edge
        ),
    })?;
    moves.notes.extend(
        first_with_data.map(|line| format!("The data in braces is left out, as on line {line}.")),
    );
    if let Some(first) = top.first().filter(|first| first.width() == 2) {
        doubt_first_line(first, &mut moves);
    }
    Ok(moves)
}

/// The first line may be a header with names of its own, or a programming judge's two counts.
fn doubt_first_line(first: &Record, moves: &mut Moves) {
    let (line, names) = (first.line, [first.field(0), first.field(1)]);
    let (others, positions) = (moves.pairs.len() - 1, moves.names().len());
    let Terms { nodes, edge, an_edge, .. } = moves.terms;
    let are_words = names.iter().all(|name| name.parse::<f64>().is_err());
    let note = match names.map(str::parse::<usize>) {
        [Ok(n), Ok(m)] if m == others && m > 1 && n + 2 >= positions => format!(
            "Line {line} is read as {an_edge}, but may count the {nodes} and the {edge}s. If so, give --skip {line}."
        ),
        _ if !are_words || !moves.is_first_apart() => return,
        _ if moves.words == 2 => {
            moves.remove_first();
            format!("Line {line} has words above numbers, and is read as a header.")
        }
        _ => format!(
            "Line {line} is read as {an_edge}, but its names appear nowhere else. If it is a header, give --skip {line}."
        ),
    };
    moves.notes.push(note);
}

fn add_move(record: &Record, columns: [usize; 2], moves: &mut Moves) -> Result<()> {
    let (line, Terms { edge, an_edge, .. }) = (record.line, moves.terms);
    match columns.map(|column| record.field(column).trim()) {
        ["", ""] => bad_input!("line {line}: from and to are both empty"),
        ["", to] => bad_input!("line {line}: the {edge} to {} comes from nowhere", quoted(to)),
        [alone, ""]
            if !moves.terms.is_directed && (!moves.pairs.is_empty() || record.fields.len() > 1) =>
        {
            if !moves.has(alone) {
                moves.notes.push(format!("{} on line {line} is read as a vertex.", quoted(alone)));
            }
            moves.add(line, alone, None)
        }
        [from, ""] => {
            let hint = if moves.pairs.is_empty() {
                format!("--skip {line} leaves it out")
            } else {
                "a position with no move needs no line".into()
            };
            bad_input!("line {line}: {} is not {an_edge} from,to; {hint}", quoted(from))
        }
        [from, to] => moves.add(line, from, Some(to)),
    }
}

/// Reads an adjacency list: lines such as `3 2 1 0`, or `3: 2 1 0` if it `has_colons`.
fn by_position<'a>(file: Delimited, has_colons: bool, mut moves: Moves<'a>) -> Result<Moves<'a>> {
    file.for_each(|record| {
        let (line, from) = (record.line, record.field(0).trim());
        let from = from.strip_suffix(':').filter(|_| has_colons).unwrap_or(from);
        if moves.has_listed(from) {
            let successors = moves.terms.successors;
            bad_input!("line {line}: an earlier line lists the {successors} of {}", quoted(from));
        }
        moves.add(line, from, None)?;
        (1..record.width())
            .try_for_each(|place| moves.add(line, from, Some(record.field(place).trim())))
    })?;
    Ok(moves)
}

fn require_no_move_in_a_comment(text: &str, moves: &Moves) -> Result<()> {
    if !moves.names().any(|name| name.starts_with('#')) {
        return Ok(());
    }
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.starts_with('#') && line.split([',', ';', '\t', ' ']).any(|name| moves.has(name)) {
            bad_input!(
                "line {number}: # starts a comment; put a name that starts with it in quotes"
            );
        }
    }
    Ok(())
}
