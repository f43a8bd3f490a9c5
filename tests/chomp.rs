//! `gametab chomp` against independent answers. The benchmark checks the boards too large for here.

mod common;

use std::collections::HashMap;

use common::{Sandbox, answers, destinations, rows};

type Row = HashMap<String, String>;

/// Holds a table of openings against the known rows that lie in its box, and counts them.
fn check_boards(table: &str, file: &str, is_transposed: bool) -> usize {
    let board = |row: &Row| (row["rows"].clone(), row["cols"].clone());
    let ours = rows(table).into_iter().map(|row| if is_transposed { transposed(row) } else { row });
    let ours: HashMap<_, _> = ours.map(|row| (board(&row), row)).collect();
    let mut checked = 0;
    for known in answers(file) {
        if let Some(ours) = ours.get(&board(&known)) {
            assert!(known.iter().all(|(name, cell)| ours[name] == *cell), "{known:?}: {ours:?}");
            checked += 1;
        }
    }
    checked
}

fn transposed(mut board: Row) -> Row {
    let swap =
        |bite: &str| bite.rsplit(':').map(|part| part.parse().unwrap()).collect::<Vec<u32>>();
    let mut bites: Vec<_> = board["winning_bites"].split_whitespace().map(swap).collect();
    bites.sort();
    let bites: Vec<_> = bites.iter().map(|bite| format!("{}:{}", bite[0], bite[1])).collect();
    let (rows, cols) = (board["rows"].clone(), board["cols"].clone());
    let changed = [("rows", cols), ("cols", rows), ("winning_bites", bites.join(" "))];
    board.extend(changed.map(|(name, cell)| (name.to_owned(), cell)));
    board
}

#[test]
fn the_known_openings_are_reproduced() {
    let sandbox = Sandbox::new();
    for (rows, cols, known) in [(14, 14, 105), (14, 8, 84), (4, 500, 51), (14, 3, 39), (2, 14, 27)]
    {
        let line = format!("chomp --rows {rows} --cols {cols} --openings --format csv");
        assert_eq!(check_boards(&sandbox.ok(&line), "chomp_openings.csv", rows > cols), known);
        sandbox.ok(&format!("verify tables/chomp-{rows}x{cols}-openings.gtab"));
    }
    sandbox.ok("verify tables/chomp-14x3-openings.gtab --deep");
}

#[test]
fn the_known_values_are_reproduced() {
    let sandbox = Sandbox::new();
    for (rows, cols, known) in [(11, 11, 56), (10, 6, 45)] {
        let line = format!("chomp --rows {rows} --cols {cols} --openings --grundy --format csv");
        assert_eq!(check_boards(&sandbox.ok(&line), "chomp_grundy.csv", rows > cols), known);
    }
    assert_eq!(sandbox.json("chomp --rows 10 --cols 10 --grundy --no-save")["last_value"], 19);
}

#[test]
fn three_rows_have_the_known_openings() {
    let table = Sandbox::new().ok("chomp --rows 3 --cols 10000 --openings --no-save --format csv");
    let ours = rows(&table);
    for known in &answers("chomp_three_rows.csv")[..501] {
        let row = &ours[19_999 + known["n"].parse::<usize>().unwrap()];
        assert_eq!((&row["cols"], &row["winning_bites"]), (&known["n"], &known["winning_bite"]));
    }
}

#[test]
fn p_positions_are_stored_and_looked_up() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("chomp --rows 3 --cols 4");
    assert_eq!(
        sandbox.read(report["files"]["csv"].as_str().unwrap()),
        b"row1,row2,row3\n1,0,0\n2,1,0\n2,2,1\n3,1,1\n3,2,0\n4,2,2\n4,3,0\n"
    );
    assert_eq!(sandbox.ok("get tables/chomp-3x4.gtab 3,2"), "row1,row2,row3\n3,2,0\n");
    sandbox.exits(1, "get tables/chomp-3x4.gtab 4,4,4");
}

#[test]
fn wide_and_tall_tables_agree_with_the_definition() {
    let sandbox = Sandbox::new();
    for (rows, cols) in [(1, 1), (1, 9), (9, 1), (30, 2), (3, 12), (12, 3), (9, 4), (5, 7), (7, 5)]
    {
        for (flag, suffix) in [("", ""), ("--grundy", "-grundy")] {
            sandbox.ok(&format!("chomp --rows {rows} --cols {cols} {flag}"));
            let found =
                sandbox.ok(&format!("verify tables/chomp-{rows}x{cols}{suffix}.gtab --deep"));
            assert!(found.contains("of the box agree with the definition"), "{found}");
        }
    }
}

#[test]
fn values_outgrow_a_byte() {
    let sandbox = Sandbox::new();
    sandbox.ok("chomp --rows 1 --cols 300 --grundy");
    assert_eq!(sandbox.ok("get tables/chomp-1x300-grundy.gtab 300"), "row1,grundy\n300,299\n");
    assert_eq!(sandbox.json("chomp --position 3x500 --grundy")["grundy"], 1076);
}

#[test]
fn a_table_has_the_same_bytes_on_any_threads_and_kernel() {
    let sandbox = Sandbox::new();
    for (options, name) in [
        ("--rows 12 --cols 13", "12x13"),
        ("--rows 3 --cols 2100", "3x2100"),
        ("--rows 4 --cols 200", "4x200"),
        ("--rows 10 --cols 12 --grundy", "10x12-grundy"),
        ("--rows 8 --cols 25 --openings", "8x25-openings"),
    ] {
        sandbox.ok(&format!("chomp {options} --dir one --threads 1 --kernel scalar"));
        sandbox.ok(&format!("chomp {options} --dir many --threads 3"));
        let bytes = |dir| sandbox.read(&format!("{dir}/chomp-{name}.gtab"));
        assert!(bytes("one") == bytes("many"), "{name}");
    }
}

#[test]
fn positions_have_their_winning_bites() {
    let sandbox = Sandbox::new();
    for (position, winning) in [
        ("1", &[][..]),
        ("4,2,2", &[]),
        ("4,4,4", &["4,2,2"]),
        ("3x4", &["4,2,2"]),
        ("3,3,3,3,0", &["3,3,1,1"]),
        ("'(3, 2, 1)'", &["2,2,1", "3,1,1", "3,2"]),
        ("13,13,13,13,13,13", &["13,13,13,11,11,11", "13,13,13,13,8,8"]),
        ("1e6,1e6", &["1000000,999999"]),
    ] {
        let report = sandbox.json(&format!("chomp --position {position}"));
        assert_eq!(destinations(&report), winning, "{position}");
        assert_eq!(report["outcome"], if winning.is_empty() { "P" } else { "N" });
    }
}

#[test]
fn a_costly_value_comes_only_on_request() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("chomp --position 10,10,10,10,10,10")["grundy"], 38);
    assert!(sandbox.json("chomp --position 2000,2000")["grundy"].is_null());
    assert_eq!(sandbox.json("chomp --position 50000 --grundy")["grundy"], 49_999);
}

#[test]
fn the_computer_wins_a_won_game() {
    let game = Sandbox::new().typing("play chomp --rows 2 --cols 3 --second", "1:1\n9 9\n2,1\n");
    for line in ["Computer: bite 2:3", "1:1 is the poison", "no square at 9:9", "computer wins"] {
        assert!(game.contains(line), "{line}: {game}");
    }
}

#[test]
fn bad_input_gets_one_line() {
    let sandbox = Sandbox::new();
    sandbox.refuses("chomp --position 3,5", "row 2 has 5");
    sandbox.refuses("chomp --position 0", "empty");
    sandbox.refuses("chomp --position ''", "empty");
    sandbox.refuses("chomp --position 3,x", "whole number");
    sandbox.refuses("chomp --rows 0 --cols 4", "at least one row");
    sandbox.refuses("chomp --rows 3", "both --rows and --cols");
    sandbox.refuses("chomp --rows 2 --cols 1e12", "up to 1,000,000");
    sandbox.refuses("chomp --position 1000x1e6", "more than 2^56 positions");
    sandbox.refuses("chomp --rows 20000 --cols 3", "swap --rows and --cols");
    for contents in ["", "--grundy", "--openings"] {
        sandbox.refuses(&format!("chomp --rows 40 --cols 40 {contents}"), "needs about");
        sandbox
            .refuses(&format!("chomp --rows 16 --cols 16 --memory 1M {contents}"), "needs about");
    }
}
