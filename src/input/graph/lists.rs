//! Delimited graphs: an edge on each line, or a node and all its successors.

use super::edges::{Edges, FORMATS, Kind, LITERAL};
use super::file::GraphFile;
use super::first_line;
use crate::error::{Result, bad_input};
use crate::input::number::{Marks, Read, is_numeric};
use crate::input::scanner::{CLOSING, OPENING, starts_comment};
use crate::input::{Delimited, Record, Records, Sample, Top};
use crate::text::show::{counted, joined, quoted};

const HEADINGS: [[&str; 2]; 6] = [
    ["from", "to"],
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["parent", "child"],
    ["position", "option"],
];

pub fn read(file: &GraphFile, edges: &mut Edges) -> Result<()> {
    let sample = Sample::new(Records::Delimited(Delimited::new(&file.text)))?;
    let is_numbers = |record: &Record| record.width() > 1 && names(record).all(is_numeric);
    let known =
        sample.at_header(|record| columns(record).is_some() && !file.has_counts, is_numbers)?;
    // Words above numbers are a title and a header.
    let worded = Some(sample.above_rows(is_numbers))
        .filter(|top| top.rows.iter().flat_map(names).all(is_numeric) && !top.rows.is_empty());
    let top = known.or(worded).unwrap_or(sample.split(0, false));
    match known.and_then(|top| top.header) {
        Some(header) => under_header(top, header, file.score.as_deref(), edges)?,
        None => by_line(top, file, edges)?,
    }
    let unknown = top.header.filter(|_| known.is_none());
    let is_edge = |record: &Record| {
        record.width() > 1 && names(record).any(|name| edges.find(name).is_some())
    };
    let left_out = top.title.len() + usize::from(unknown.is_some());
    sample.split(left_out, false).require_no_row_in_title(is_edge)?;
    edges.notes.extend(top.remark().map(|remark| format!("The file {remark}.")));
    edges.notes.extend(unknown.map(|header| format!("Line {} is read as a header.", header.line)));
    let is_node = |name: &str| name.contains('#') && edges.find(name).is_some();
    let hides_edge =
        |line: &str| starts_comment(line) && line.split([',', ';', '\t', ' ']).any(is_node);
    if edges.names().any(|(name, _)| is_node(name))
        && let Some(place) = file.text.lines().map(str::trim).position(hides_edge)
    {
        let line = place + 1;
        bad_input!("line {line}: # starts a comment; put a name that starts with it in quotes");
    }
    Ok(())
}

/// Where a header has the two ends of an edge.
fn columns(header: &Record) -> Option<[usize; 2]> {
    HEADINGS.iter().find_map(|&[from, to]| Some([header.place_of(from)?, header.place_of(to)?]))
}

/// The fields of a line, less the dictionary that networkx writes after an edge.
fn names<'r>(record: &'r Record) -> impl ExactSizeIterator<Item = &'r str> {
    let has_data = record.width() == 3 && is_data(record, 2);
    record.fields[..record.width() - usize::from(has_data)].iter().map(|name| name.trim())
}

fn is_data(record: &Record, place: usize) -> bool {
    let field = record.field(place);
    (field == "{}" || field.starts_with("{'")) && !record.field(0).starts_with('{')
}

fn under_header(top: Top, header: &Record, score: Option<&str>, edges: &mut Edges) -> Result<()> {
    let (columns, width) = (columns(header).unwrap_or_default(), header.width());
    let score = score.map(|name| column_of_scores(header, name, columns)).transpose()?;
    let marks = top.marks();
    for record in top.all_rows() {
        let record = record?;
        let (line, [from, to]) = (record.line, columns.map(|column| record.field(column).trim()));
        if record.width() > width {
            bad_input!("line {line}: it has {} fields, but the header has {width}", record.width());
        }
        let from = edges.node(line, from)?;
        if !to.is_empty() || edges.kind.is_directed {
            edges.add(line, from, to)?;
        }
        edges.scores.extend(score.map(|place| read_score(&record, place, marks)).transpose()?);
    }
    let is_read = |name: &&str| columns.iter().chain(&score).any(|&k| header.field(k) == *name);
    let others = joined(header.filled().filter(|name| !is_read(name)).map(quoted), ", ");
    edges.notes.extend((!others.is_empty()).then(|| format!("Columns left out: {others}.")));
    Ok(())
}

fn column_of_scores(header: &Record, name: &str, ends: [usize; 2]) -> Result<usize> {
    let is_named = |k: &usize| header.field(*k).eq_ignore_ascii_case(name) && !ends.contains(k);
    match Vec::from_iter((0..header.width()).filter(is_named))[..] {
        [place] => Ok(place),
        ref places => bad_input!(
            "line {}: --score needs one column {} beside the positions, and the header has {}",
            header.line,
            quoted(name),
            places.len()
        ),
    }
}

fn read_score(record: &Record, place: usize, marks: Marks) -> Result<i64> {
    let line = record.line;
    match marks.read(record.field(place)) {
        Ok(Read::Number(score)) if let Ok(score) = score.try_into() => Ok(score),
        Ok(Read::Missing) => bad_input!("line {line}: the move has no score; write 0 for none"),
        Ok(_) => bad_input!("line {line}: a score may have up to 64 bits"),
        Err(cause) => bad_input!("line {line}: the score {cause}"),
    }
}

/// Reads each line as a node and its successors. Unless all are pairs, every node must head one line.
fn by_line(top: Top, file: &GraphFile, edges: &mut Edges) -> Result<()> {
    let (Kind { is_directed, node, edge, .. }, Some(first)) = (edges.kind, top.rows.first()) else {
        return Ok(());
    };
    let is_bits =
        |row: &Record| row.width() > 2 && row.filled().all(|bit| matches!(bit, "0" | "1"));
    if top.rows.len() > 2 && top.rows.iter().all(is_bits) {
        bad_input!("this is an adjacency matrix; {FORMATS}");
    }
    // The nodes that head a line; the lines with one name, two, three and more; the first that is no edge.
    let (mut heads, mut lines, mut misfit) = (Vec::new(), [0; 4], None);
    for record in top.all_rows().skip(file.has_counts.into()) {
        let record = record?;
        let (line, count) = (record.line, names(&record).len());
        if !file.is_literal {
            require_names(&record)?;
        }
        let from = edges.node(line, record.field(0).trim())?;
        names(&record).skip(1).try_for_each(|to| edges.add(line, from, to))?;
        heads.resize(heads.len().max(from as usize + 1), false);
        heads[from as usize] = true;
        lines[count.min(4) - 1] += 1;
        let is_vertex = count == 1
            && !is_directed
            && line > first.line
            && !record.field(0).contains([',', ';', '\t']);
        misfit = misfit.or((count != 2 && !is_vertex).then_some((line, count)));
    }
    // Three names on every line may be edges with weights.
    let all: usize = lines.iter().sum();
    let is_adjacency = file.extension == "adjlist"
        || lines[1].max(lines[2]) < all
            && all == edges.names().len()
            && heads.iter().filter(|&&is| is).count() == all;
    match misfit {
        _ if file.has_counts && misfit.is_none() => first_line::apply_counts(first, edges),
        _ if is_adjacency && !file.has_counts || edges.pairs.is_empty() => Ok(()),
        Some((line, 1)) if line == first.line => {
            bad_input!(
                "line {line} is no {edge}; give --skip {line} for a title, or --counts for a count"
            )
        }
        Some(_) if lines[2] == all => bad_input!(
            "each line has 3 fields, so the third may be a weight; name the columns from,to,weight, or the file .adjlist"
        ),
        Some((line, count)) => bad_input!(
            "line {line}: it has {}, so it is no {edge}, nor does each {node} head one line; {FORMATS}",
            counted(count as u64, "field")
        ),
        _ if file.is_literal => Ok(()),
        _ => first_line::require_edge(top, all as u64, file.skipped.as_deref(), edges),
    }
}

/// Refuses names that look like fragments of another format. Only files with no header need this.
fn require_names(record: &Record) -> Result<()> {
    let is_piece = |name: &&str| {
        let is_cut = name.starts_with(OPENING) || name.ends_with(CLOSING);
        is_cut && name.matches(OPENING).count() != name.matches(CLOSING).count()
            || name.contains('>') && name.contains("->")
            // As in `a: b` and `a:b,c`, though not `10:30,11:00`.
            || name.contains(':') && names(record).any(|other| !other.contains(':'))
    };
    if is_data(record, 1) {
        bad_input!("line {}: this is networkx's multiline adjacency list; {FORMATS}", record.line);
    } else if let Some(name) = names(record).find(is_piece).map(quoted) {
        bad_input!("line {}: {name} is no name; {LITERAL}; {FORMATS}", record.line);
    }
    Ok(())
}
