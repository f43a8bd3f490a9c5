//! `gametab heap` and `gametab kayles`, against independent answers.

mod common;

use common::{Sandbox, answers, destinations, rows};
use serde_json::json;
use sha2::{Digest, Sha256};

fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

#[test]
fn long_tables_have_the_digests_of_another_solver() {
    for row in answers("octal_digests.csv") {
        let (sandbox, line) =
            (Sandbox::new(), format!("heap {} --max {}", row["code"], row["max_n"]));
        assert_eq!(
            digest(&sandbox.ok(&format!("{line} --format bfile"))),
            row["bfile_sha256"],
            "{line}"
        );
        let report = sandbox.json(&line);
        for key in ["last_value", "largest", "largest_at"] {
            assert_eq!(report[key].to_string(), row[key], "{line}: {key}");
        }
    }
}

#[test]
fn a_sample_of_the_census_has_its_digests_and_periods() {
    let sandbox = Sandbox::new();
    for row in answers("octal_census.csv").iter().step_by(19) {
        let line = format!("heap {} --max 20000", row["code"]);
        assert_eq!(
            digest(&sandbox.ok(&format!("{line} --format bfile"))),
            row["bfile_sha256"],
            "{line}"
        );
        let period = &sandbox.json(&format!("{line} --period-check"))["period"];
        for key in ["preperiod", "period"] {
            assert_eq!(period[key].as_u64(), row[key].parse().ok(), "{line}: {key}");
        }
    }
}

#[test]
fn a_period_check_stops_with_exactly_the_heaps_of_its_proof() {
    let sandbox = Sandbox::new();
    for (code, preperiod, period, largest_take) in [("0.77", 71, 12, 2), ("0.56", 326_640, 144, 2)]
    {
        let report = sandbox.json(&format!("heap {code} --period-check"));
        let proof = json!({"preperiod": preperiod, "period": period, "saltus": 0, "proved": true});
        let needed = 2 * (preperiod + period) + largest_take;
        assert_eq!((&report["period"], &report["rows"]), (&proof, &json!(needed)));
        assert_eq!(sandbox.json(&format!("info tables/heap-{code}.gtab"))["rows"], needed);
        let short = sandbox.json(&format!("heap {code} --period-check --max {}", needed - 2));
        assert_eq!(short["period"], json!(null));
        sandbox.ok(&format!("verify tables/heap-{code}.gtab --deep"));
    }
    assert!(sandbox.ok("get tables/heap-0.77.gtab 2^63").ends_with(",1,N\n"));
}

#[test]
fn the_cases_that_others_got_wrong() {
    let sandbox = Sandbox::new();
    let value = |rules: &str, n: u64| {
        sandbox.json(&format!("heap {rules} --max {n}"))["last_value"].clone()
    };
    assert_eq!(value("0.08", 5), 1);
    assert_eq!(value("0.161", 518), value("0.36", 518));
    assert_ne!(value("0.161", 519), value("0.36", 519));
    assert_eq!(
        sandbox.json("heap 0.764 --max 1335")["largest"].as_u64().map(|v| v < 256),
        Some(true)
    );
    assert!(value("0.764", 1336).as_u64() > Some(255));
    assert_eq!(destinations(&sandbox.json("heap sub:2,3 --position 4")), ["1"]);
}

#[test]
fn a_saltus_is_proved_only_under_a_theorem() {
    let sandbox = Sandbox::new();
    for (rules, period, saltus, proved) in [
        ("0.3F", 6, 3, false),
        ("lasker", 4, 4, false),
        ("nim", 1, 1, true),
        ("0.28", 53, 16, true),
    ] {
        let found = &sandbox.json(&format!("heap {rules} --period-check"))["period"];
        assert_eq!([&found["period"], &found["saltus"]], [period, saltus], "{rules}");
        assert_eq!(found["proved"], proved, "{rules}");
    }
    for (rules, period) in [("sub:1..3000", 3001), ("allbut:5000", 10_000)] {
        let found = &sandbox.json(&format!("heap {rules} --period-check"))["period"];
        assert_eq!((&found["period"], &found["proved"]), (&json!(period), &json!(true)));
    }
    assert!(!sandbox.ok("heap 0.3F --period-check").to_lowercase().contains("proved"));
    sandbox.refuses("get tables/heap-0.3F.gtab 1e9", "outside the table");
}

#[test]
fn a_proved_saltus_reaches_any_heap() {
    let sandbox = Sandbox::new();
    sandbox.ok("heap 0.B8 --period-check");
    // G(9) = 4, and the values rise by 4 in every 7 heaps.
    let (heap, value) = (9 + 7 * 10_u64.pow(17), 4 + 4 * 10_u64.pow(17));
    assert!(
        sandbox.ok(&format!("get tables/heap-0.B8.gtab {heap}")).contains(&format!(",{value},N"))
    );
    let report = Sandbox::new().json(&format!("heap 0.B8 --position {heap},5 --moves 3"));
    assert_eq!((&report["grundy"], destinations(&report).len()), (&json!(value ^ 2), 3));
    for left in destinations(&report) {
        assert_eq!(sandbox.json(&format!("heap 0.B8 --position {left}"))["grundy"], 0);
    }
    assert!(sandbox.ok("verify tables/heap-0.B8.gtab --deep").contains("the saltus theorem"));
}

#[test]
fn the_period_of_a_misere_subtraction_game_is_proved_and_stored() {
    let sandbox = Sandbox::new();
    let period = &sandbox.json("heap sub:1..3 --misere --period-check")["period"];
    assert_eq!(*period, json!({"preperiod": 0, "period": 4, "saltus": 0, "proved": true}));
    // The player who is left one counter more than a multiple of four loses.
    let path = "tables/heap-sub-1,2,3-misere.gtab";
    assert!(sandbox.ok(&format!("get {path} 1000000000000000001")).ends_with(",0,P\n"));
    assert!(sandbox.ok(&format!("verify {path} --deep")).contains("the subtraction theorem"));
}

#[test]
fn a_table_is_the_same_however_it_was_made() {
    for (rules, max) in [
        ("0.167", 90_000),
        ("0.127", 99_000),
        ("0.77", 900),
        ("0.3F", 300),
        ("0.B8", 300),
        ("sub:4,9 --misere", 200),
        ("sub:2,5,7", 200),
    ] {
        let (whole, pieces) = (Sandbox::new(), Sandbox::new());
        let path = whole.json(&format!("heap {rules} --max {max}"))["files"]["table"].clone();
        for (max, how) in [
            (0, ""),
            (max / 9, "--threads 3"),
            (max / 2, "--period-check"),
            (max, "--kernel scalar"),
            (5, ""),
        ] {
            pieces.ok(&format!("heap {rules} --max {max} {how}"));
        }
        let path = path.as_str().unwrap();
        assert!(whole.read(path) == pieces.read(path), "{rules}");
    }
}

#[test]
fn the_histogram_and_the_window_count_the_rows() {
    let sandbox = Sandbox::new();
    let mut counts = std::collections::BTreeMap::<u64, u64>::new();
    for row in &rows(&sandbox.ok("heap 0.167 --max 9000 --format csv"))[1..] {
        *counts.entry(row["grundy"].parse().unwrap()).or_default() += 1;
    }
    let lines: String = counts.iter().map(|(value, count)| format!("{value},{count}\n")).collect();
    sandbox.ok("heap 0.167 --max 20000 --window");
    for how in ["--histogram", "--window"] {
        let csv = sandbox.ok(&format!("heap 0.167 --max 9000 {how} --format csv"));
        assert_eq!(csv, format!("grundy,count\n{lines}"));
    }
    assert!(sandbox.ok("verify tables/heap-0.167-window.gtab --deep").contains("20,000 heaps"));
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left() {
    let sandbox = Sandbox::new();
    sandbox.ok("heap 0.167 --max 2000 --window");
    let mut saved = sandbox.read("tables/heap-0.167-window.checkpoint");
    sandbox.write("tables/heap-0.454-window.checkpoint", &saved);
    sandbox.refuses("heap 0.454 --max 3000 --window", "belongs to");
    saved[100] ^= 1;
    sandbox.write("tables/heap-0.167-window.checkpoint", &saved);
    sandbox.refuses("heap 0.167 --max 3000 --window", "damaged");
    assert!(sandbox.read("tables/heap-0.167-window.checkpoint") == saved);
}

#[test]
fn positions_have_the_classic_answers() {
    let sandbox = Sandbox::new();
    for (line, reached) in [
        ("kayles --position I.IIIIIIIIIII", &["I.III.IIIIIII", "I.IIIIIII.III"][..]),
        ("kayles --position 1,11", &["1,3,7"]),
        ("kayles --position 2", &["0"]),
        ("kayles --position ...", &[]),
        ("heap lasker --position 2,5,7", &["1,2,5,6", "2,2,5,5", "2,3,4,5"]),
        ("heap grundy --position 5,8,13", &["2,3,8,13", "2,5,6,13", "5,5,8,8"]),
        ("heap nim --position 3,1e18", &["3,3"]),
        ("heap sub:1..3 --position 2^63,2", &["9223372036854775808", "2,9223372036854775806"]),
        ("heap nim --misere --position 12,19,27", &["8,19,27"]),
    ] {
        assert_eq!(destinations(&sandbox.json(line)), reached, "{line}");
    }
    let huge = sandbox.json("kayles --position 1e18 --moves 3");
    assert_eq!((destinations(&huge).len(), &huge["more_moves"]), (3, &json!(true)));
}

#[test]
fn kayles_can_be_played_to_the_end() {
    let transcript = Sandbox::new().typing("play kayles --position III", "9\n1 3\n2\n1\n3\n");
    for line in ["no pin 9 is standing", "two neighbours", "You win"] {
        assert!(transcript.contains(line), "{transcript}");
    }
}

#[test]
fn bad_input_gets_one_line() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("heap 0.7x --max 5", "not a digit"),
        ("heap 0.77 --max -5", "--max"),
        ("heap 0.77 --max 1e18", "2^48"),
        ("heap 0.6 --max 2^47", "needs about"),
        ("heap 0.6 --max 1e9 --memory 100M", "memory"),
        ("heap 0.77", "--max"),
        ("heap sub:squares --misere --period-check", "finite subtraction sets"),
        ("heap 0.3F --position 1e18", "out of reach"),
        ("heap grundy --position 1e18", "out of reach"),
        ("heap nim --window --max 2^40", "values up to"),
        ("heap lasker --window --max 2^40", "needs a proved period"),
        ("kayles --position IxI", "no pin"),
        ("kayles --position 1e18 --moves all", "--moves"),
    ] {
        sandbox.refuses(line, cause);
    }
}

#[test]
fn a_search_that_could_prove_nothing_stops_early() {
    let (report, note) = Sandbox::new().noting("heap '0.[5]' --period-check");
    assert!(
        report.contains("heaps 0 to") && note.contains("No theorem here could prove"),
        "{note}"
    );
}

#[test]
fn deep_verification_samples_past_a_proved_period() {
    let sandbox = Sandbox::new();
    sandbox.ok("kayles --max 5000");
    assert!(sandbox.ok("verify tables/heap-0.77.gtab --deep").contains("1000 sampled heaps"));
}
