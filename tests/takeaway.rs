//! `gametab takeaway` against independent answers.

mod common;

use common::{Sandbox, answers, destinations, rows};

#[test]
fn the_known_tables_are_reproduced() {
    let sandbox = Sandbox::new();
    for (file, options) in [
        ("takeaway_opening.csv", ""),
        ("fibonacci_nim_opening.csv", "--factor 2"),
        ("takeaway_grid.csv", "--grid"),
    ] {
        let known = answers(file);
        let max = &known.last().unwrap()["n"];
        // A short table first, so that the long one extends it.
        sandbox.ok(&format!("takeaway --max 9 {options}"));
        let mut ours = rows(&sandbox.ok(&format!("takeaway --max {max} --format csv {options}")));
        ours.iter_mut().for_each(|row| drop(row.remove("outcome")));
        assert_eq!(ours, known, "{file}");
    }
}

#[test]
fn a_run_stores_the_table_and_exactly_the_rows_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.ok("takeaway --max 1e4");
    let report = sandbox.json("takeaway --max 3");
    assert_eq!(report["rows"], 3);
    assert_eq!(
        sandbox.read(report["files"]["csv"].as_str().unwrap()),
        b"n,grundy,outcome\n1,0,P\n2,0,P\n3,2,N\n"
    );
    let found = sandbox.ok("get tables/takeaway.gtab 1000 10^4");
    assert_eq!(found, "n,grundy,outcome\n1000,28,N\n10000,64,N\n");
    sandbox.ok("verify tables/takeaway.gtab --deep");
}

#[test]
fn positions_have_their_winning_moves() {
    let sandbox = Sandbox::new();
    for (options, grundy, winning) in [
        ("--position 44", 8, &["40:4", "32:12"][..]),
        ("--position 43 --factor 2", 10, &["42:2", "34:18"]),
        ("--position 44:3", 0, &[]),
        ("--position 2:5", 2, &["0:2"]),
        ("--position 1", 0, &[]),
        ("--position 2^40", 0, &[]),
        ("--position 1134903170 --factor 2", 0, &[]),
        ("--position 44,44", 0, &[]),
        ("--position '1:1 + 2:2'", 3, &["1:1,1:1"]),
    ] {
        let report = sandbox.json(&format!("takeaway {options}"));
        assert_eq!(
            (report["grundy"].as_u64().unwrap(), &destinations(&report)[..]),
            (grundy, winning)
        );
    }
}

#[test]
fn a_huge_pile_has_its_moves_but_no_value() {
    let report = Sandbox::new().json("takeaway --position 2^63+1024");
    assert!(report["grundy"].is_null() && report["outcome"] == "N");
    assert_eq!(destinations(&report), [format!("{}:1024", 1_u64 << 63)]);
}

#[test]
fn a_factor_may_be_a_fraction() {
    let sandbox = Sandbox::new();
    let values = rows(&sandbox.ok("takeaway --factor 5/2 --max 8 --format csv"));
    assert_eq!(values.iter().map(|row| &*row["grundy"]).collect::<String>(), "00030405");
    let table = sandbox.json("takeaway --factor 2.50 --max 99")["files"]["table"].clone();
    assert_eq!(table, "tables/takeaway-factor5over2.gtab");
    sandbox.ok(&format!("verify {table} --deep"));
    sandbox.refuses("takeaway --max 5 --factor 1/2", "at least 1");
}

#[test]
fn bad_input_gets_one_line() {
    let sandbox = Sandbox::new();
    sandbox.refuses("takeaway --max -5", "negative");
    sandbox.refuses("takeaway --max 1e18", "go up to");
    sandbox.refuses("takeaway --max 1e6 --memory 1M", "needs about");
    sandbox.refuses("takeaway --max 5 --factor 0", "at least 1");
    sandbox.refuses("takeaway --position 4:x", "whole number");
    sandbox.write("file", "");
    sandbox.refuses("takeaway --max 5 --dir file/tables", "cannot make the folder");
}
