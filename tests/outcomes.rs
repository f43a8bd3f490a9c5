//! `rule --outcomes`: against independent answers, stored, stopped, and read by the tools.

mod common;

use common::{Running, Sandbox, destinations, text};
use serde_json::{Value, json};

const VECTORS: &str = "'x,y -> x-2,y-6; x,y -> x-3,y-3; x,y -> x-6,y-1; x,y -> x-19,y-6'";

fn table(sandbox: &Sandbox, line: &str) -> String {
    sandbox.json(&format!("rule {line}"))["files"]["table"].as_str().unwrap().to_owned()
}

/// The counts are those of the programs in `scripts/benchmarks/loops.rs`.
#[test]
fn the_counts_are_those_of_programs_written_for_each_game() {
    let sandbox = Sandbox::new();
    for (line, count) in [
        ("pass --max 511".to_owned(), 512 * 512 + 228774),
        ("maharaja --max 30000".into(), 22919),
        (format!("{VECTORS} --max 20000"), 141382442),
    ] {
        for machine in ["--threads 1 --kernel scalar", "--threads 3"] {
            let report = sandbox.json(&format!("rule {line} --outcomes --no-save {machine}"));
            assert_eq!(report["rows"], count, "{line} {machine}");
        }
    }
    assert!(sandbox.stored().is_empty());
}

#[test]
fn the_list_has_the_rows_whose_value_is_0() {
    let sandbox = Sandbox::new();
    for (line, keys) in [
        ("wythoff --max 300", "x, y"),
        ("maharaja --max 70,300 --misere", "x, y"),
        ("chocolate --max 30", "x, y, z"),
        ("euclid --max 90", "x, y"),
        ("lasker --max 9 --misere", "n"),
        ("turning-corners --max 12", "x, y"),
        ("'n, m -> n - k, 2*k for k in 1..min(n, m)' --max 40", "n, m"),
        ("'n -> n + k for k in 1..n; where n <= 900' --max 2000", "n"),
    ] {
        let values = table(&sandbox, line);
        let right = sandbox.ok(&format!("export {values} --where 'grundy == 0' --select '{keys}'"));
        let line = format!("{line} --outcomes");
        assert_eq!(sandbox.ok(&format!("rule {line} --format csv")), right, "{line}");
        assert_eq!(
            sandbox.json(&format!("rule {line} --no-save"))["rows"],
            right.lines().count() - 1
        );
        sandbox.ok(&format!("verify {} --deep", table(&sandbox, &line)));
    }
}

#[test]
fn the_tools_read_a_list_and_its_csv() {
    let sandbox = Sandbox::new();
    let files = sandbox.json("rule wythoff --outcomes --max 5000")["files"].clone();
    let [stored, csv] = ["table", "csv"].map(|file| files[file].as_str().unwrap());
    assert_eq!(sandbox.ok(&format!("get {stored} 4,7")), "x,y\n4,7\n");
    sandbox.exits(1, &format!("get {stored} 4,8"));
    sandbox.refuses(&format!("get {stored} 4000,6472"), "outside the table");
    assert_eq!(sandbox.json(&format!("diff {stored} {csv}"))["same"], true);
    for file in [stored, csv] {
        sandbox.ok(&format!("check {file} 'min(x, y) == floor(abs(x - y) * phi)'"));
        let laws = sandbox.json(&format!("guess {file} --where 'x < y' --y x"));
        assert_eq!(laws["findings"][0]["kind"], "beatty");
        sandbox.ok(&format!("plot {file} -o points.svg"));
    }
    sandbox.ok(&format!("check {stored} 'has(y, x) && !has(x, y + 1)'"));
}

#[test]
fn a_larger_box_takes_the_place_of_a_list_and_a_smaller_one_is_read_from_it() {
    let sandbox = Sandbox::new();
    for (max, name) in [("30", "w"), ("10,20", "w"), ("5,40", "w-5x40"), ("50", "w"), ("5,40", "w")]
    {
        let line = format!("wythoff --outcomes --name w --max {max}");
        assert_eq!(table(&sandbox, &line), format!("tables/{name}.gtab"));
        let line = format!("rule {line} --format csv");
        assert_eq!(sandbox.ok(&line), sandbox.ok(&format!("{line} --no-save")));
    }
    sandbox.refuses("rule wythoff --name w", "holds a different table");
    sandbox.refuses("rule euclid --name w --outcomes", "holds a different table");
}

#[test]
fn a_position_has_its_outcome_and_winning_moves() {
    let sandbox = Sandbox::new();
    for (line, outcome, winning) in [
        ("wythoff --position 16180,26180", "P", &[][..]),
        ("wythoff --position 16180,26183", "N", &["16180,26180"]),
        ("wythoff --position 0,0 --misere", "N", &[]),
        ("wythoff --position '[1,2] + [0,3]'", "N", &["[1,2] + [0,0]"]),
        ("'n -> n/2 if n > 0' --position 2^63", "P", &[]),
    ] {
        let report = sandbox.json(&format!("rule {line} --outcomes --memory 200M"));
        assert_eq!(
            (&report["outcome"], &report["grundy"]),
            (&json!(outcome), &Value::Null),
            "{line}"
        );
        assert!(winning.iter().all(|to| destinations(&report).contains(to)), "{line}");
        assert_eq!(winning.is_empty(), destinations(&report).is_empty(), "{line}");
    }
}

#[test]
fn what_cannot_fit_is_refused() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("pass --max 1e5 --memory 1G".to_owned(), "the box up to 1,100000,100000,100000 needs"),
        ("euclid --max 1e6 --memory 1G".into(), "needs about 116.4 GiB"),
        ("wythoff --max 2^40".into(), "up to 2^60 positions"),
        (format!("{VECTORS} --max 1e9,1e5"), "of disk"),
        ("'n -> n; n -> n - 1' -q".into(), "a cycle of 1 move"),
    ] {
        sandbox.refuses(&format!("rule {line} --outcomes"), cause);
        assert!(sandbox.stored().is_empty(), "{line}");
    }
}

#[test]
#[cfg(unix)]
fn a_slow_run_names_its_listed_statement_and_carries_on_after_a_kill() {
    let rules = "n -> n - 1; n -> n - 2 for k in 1..1e5 if n % k == 99999";
    let (sandbox, line) = (Sandbox::new(), format!("rule '{rules}' --outcomes --max 1e7"));
    let mut running = Running::start(sandbox.command(&line));
    assert!(running.note_with("sets the pace").contains("n -> n - 2 for k"));
    running.wait_until(|| sandbox.stored().iter().any(|name| name.ends_with(".checkpoint")));
    running.end_by("KILL");
    assert!(sandbox.stored().iter().all(|name| name.starts_with('.') || !name.ends_with(".gtab")));
    let mut running = Running::start(sandbox.command(&line));
    running.note_with("Resuming from");
    running.send("TERM");
    assert!(running.note_with("carries on").contains(".checkpoint"));
}

#[test]
fn verify_finds_a_list_that_is_not_of_its_rules() {
    let sandbox = Sandbox::new();
    let mut bytes = sandbox.read(&table(&sandbox, "'n -> n - 1; n -> n - 2' --outcomes --max 40"));
    let place = bytes.windows(5).position(|text| text == b"n - 2").unwrap();
    bytes[place + 4] = b'3';
    let size = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    for (at, covered) in [(40, 64..64 + size), (60, 0..60)] {
        let checksum = crc32fast::hash(&bytes[covered]);
        bytes[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
    }
    sandbox.write("other.gtab", bytes);
    let output = sandbox.run("verify other.gtab --deep");
    let said = text(&output.stdout) + &text(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("it lacks n = 2"), "{said}");
}
