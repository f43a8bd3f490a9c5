//! Graphs in graph6, the format of Brendan McKay's nauty: one to a line, six bits to a letter.

use super::show::{counted, quoted};
use crate::error::{Result, bad_input, refuse};

const HEADER: &str = ">>graph6<<";
const ZERO: u8 = b'?';

/// The lines that should each hold a graph, with their numbers. A header, comments and the remarks
/// of nauty's generators are left out. So is the `graph6` above a column of a spreadsheet.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_remark = |line: &str| ["#", ">A ", ">Z "].iter().any(|mark| line.starts_with(mark));
    let bare = text.lines().map(|line| line.trim().trim_start_matches(HEADER).trim_matches('"'));
    (1..).zip(bare).filter(move |&(_, line)| !["", "graph6"].contains(&line) && !is_remark(line))
}

/// The number of vertices, which may be up to `most`, and the edges.
pub fn read(line: &str, most: usize) -> Result<(usize, impl Iterator<Item = [usize; 2]>)> {
    if line.starts_with([':', ';', '&']) || line.starts_with(">>") {
        bad_input!("this is sparse6 or digraph6; nauty's copyg -g turns sparse6 into graph6");
    }
    if let Some((place, letter)) = line.chars().enumerate().find(|(_, c)| !('?'..='~').contains(c))
    {
        let letter = quoted(&letter.to_string());
        bad_input!(
            "graph6 has only the letters from ? to ~, but column {} has {letter}",
            place + 1
        );
    }
    let (digits, bits) = match line.as_bytes() {
        [b'~', b'~', rest @ ..] if rest.len() >= 6 => rest.split_at(6),
        [b'~', rest @ ..] if rest.len() >= 3 => rest.split_at(3),
        [] | [b'~', ..] => bad_input!("the graph6 line ends within its number of vertices"),
        letters => letters.split_at(1),
    };
    let order = digits.iter().fold(0, |order, digit| order << 6 | u64::from(digit - ZERO));
    if order > most as u64 {
        refuse!("the graph has {order} vertices; the limit is {most}");
    }
    let order = order as usize;
    let pairs = order * order.saturating_sub(1) / 2;
    if bits.len() != pairs.div_ceil(6) {
        let needed = counted((line.len() - bits.len() + pairs.div_ceil(6)) as u64, "letter");
        bad_input!(
            "in graph6, a graph of order {order} takes {needed}, but this has {}",
            line.len()
        );
    }
    let bit = move |place: usize| (bits[place / 6] - ZERO) >> (5 - place % 6) & 1 == 1;
    if (pairs..6 * bits.len()).any(bit) {
        bad_input!("the last letter of this graph6 line has bits for edges that cannot exist");
    }
    let all = (0..order).flat_map(|b| (0..b).map(move |a| [a, b]));
    Ok((order, all.enumerate().filter(move |&(place, _)| bit(place)).map(|(_, pair)| pair)))
}
