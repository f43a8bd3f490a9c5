//! `gametab boxing`, `match` and `play boxing` against independent answers.

mod common;

use common::{Sandbox, answers, destinations, rows, source, text};
use serde_json::{Value, json};

fn empty(rows: usize, cols: usize) -> String {
    vec!["-".repeat(cols); rows].join("/")
}

#[test]
fn the_quick_rectangles_are_reproduced() {
    let sandbox = Sandbox::new();
    let known = answers("boxing_rectangles.csv");
    for (height, width) in [(2, 32), (3, 18), (4, 9), (6, 7)] {
        let ours =
            rows(&sandbox.ok(&format!("boxing --rows {height} --cols {width} --format csv")));
        assert_eq!(ours.len(), height * width);
        for row in ours {
            let (rows, cols) = (&row["rows"], &row["cols"]);
            let same = |sides: (&String, &String)| sides == (rows, cols) || sides == (cols, rows);
            let known = known.iter().find(|known| same((&known["rows"], &known["cols"]))).unwrap();
            assert_eq!(row["grundy"], known["grundy"], "{rows}×{cols}");
        }
    }
    assert!(sandbox.ok("verify tables/boxing-4x9.gtab --deep").contains("agree"));
}

#[test]
fn the_known_regions_are_reproduced_with_a_table_and_without() {
    let sandbox = Sandbox::new();
    sandbox.ok("boxing --regions 6");
    let known = answers("boxing_regions.csv");
    let quick = known.iter().filter(|row| row["mask"].matches('-').count() <= 36);
    for (row, options) in quick.zip(["--no-save", "", "--kernel scalar"].iter().cycle()) {
        let report =
            sandbox.json(&format!("boxing --position {} --moves 0 {options}", row["mask"]));
        assert_eq!(report["grundy"].to_string(), row["grundy"], "{}", row["mask"]);
        assert_eq!(report["endgame_table"].is_null(), *options == "--no-save");
    }
}

#[test]
fn the_table_of_regions_is_complete_and_the_same_on_any_threads() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("boxing --regions 5")["rows"], 478);
    assert_eq!(sandbox.json("boxing --regions 6 --threads 3")["rows"], 21_381);
    sandbox.ok("boxing --regions 6 --threads 1 --kernel scalar --dir other");
    let name = "boxing-regions-6.gtab";
    assert!(sandbox.read(&format!("tables/{name}")) == sandbox.read(&format!("other/{name}")));
    assert!(sandbox.ok("verify tables/boxing-regions-5.gtab --deep").contains("Every region"));
    assert_eq!(sandbox.ok("boxing --regions 2 --format csv"), "region,cells,grundy\n--/--,4,2\n");
}

#[test]
fn a_damaged_table_is_never_used() {
    let sandbox = Sandbox::new();
    sandbox.ok("boxing --regions 5");
    let mut bytes = sandbox.read("tables/boxing-regions-5.gtab");
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("tables/boxing-regions-5.gtab", bytes);
    sandbox.refuses(&format!("boxing --position {}", empty(5, 5)), "boxing-regions-5.gtab");
}

#[test]
fn what_is_not_settled_is_null_and_mirroring_needs_no_search() {
    let sandbox = Sandbox::new();
    let judge =
        |arena: &str| sandbox.json(&format!("boxing --position {arena} --time-limit 0 --no-save"));
    let open = judge(&format!("o{}", &empty(16, 32)[1..]));
    assert_eq!((&open["outcome"], &open["grundy"]), (&Value::Null, &Value::Null));
    let even = judge(&empty(32, 16));
    assert_eq!((&even["outcome"], &even["grundy"]), (&json!("N"), &Value::Null));
    let mirrored = judge(destinations(&even)[0]);
    assert_eq!((&mirrored["outcome"], &mirrored["grundy"]), (&json!("P"), &json!(0)));
}

#[test]
fn a_search_that_runs_out_of_time_is_resumed() {
    let sandbox = Sandbox::new();
    let line = format!("boxing --position {} --time-limit 0.2 --memory 20M", empty(9, 9));
    assert!(text(&sandbox.run(&line).stderr).contains("the same command carries on"));
    assert!(text(&sandbox.run(&line).stderr).contains("Resuming"));
}

#[test]
fn best_moves_keep_a_proved_win_from_run_to_run() {
    let sandbox = Sandbox::new();
    let mut arena = "-------/-------/-------/-------/------o/-----oo".to_owned();
    let mut budget = "";
    while arena.contains('-') {
        let report = sandbox.json(&format!("boxing --position {arena} --best-move {budget}"));
        assert_eq!(report["best_move"]["proved"], true, "{arena}");
        arena = report["best_move"]["to"].as_str().unwrap().replacen('-', "o", 1);
        budget = "--nodes 1";
    }
    assert_eq!(sandbox.json("boxing --position oo --best-move")["best_move"], Value::Null);
}

#[test]
fn matches_are_won_and_repeat_exactly() {
    let sandbox = Sandbox::new();
    for against in ["random", "greedy", "ones", "alphabeta", "mcts"] {
        let line = format!("match --against {against} --games 4 --seed 3 --nodes 4000");
        let report = sandbox.json(&line);
        assert_eq!(
            [&report["games"], &report["wins"], &report["proofs_lost"]],
            [4, 4, 0],
            "{against}"
        );
        if against == "random" {
            assert_eq!(report, sandbox.json(&format!("{line} --threads 1 --kernel scalar")));
        }
    }
    // Whoever starts on three loose cells wins.
    let forced = sandbox.json("match --against ones --games 6 --position ---");
    assert_eq!([&forced["wins_moving_first"], &forced["wins_moving_second"]], [3, 0]);
}

#[test]
fn a_game_is_played_at_the_terminal() {
    let game = Sandbox::new().typing("play boxing --position ---/---", "2 2 2\n0 1\n1 1 2\n1 3\n");
    assert!(game.contains("does not lie within") && game.contains("each from 1"), "{game}");
    assert!(game.contains("Computer: take the 1×1 square at row 2, column 3\n"), "{game}");
    assert!(game.ends_with("You win.\n"), "{game}");
    let lost = Sandbox::new().typing("play boxing --position --/--", "1 1\n1 2\n2 1\n2 2\n");
    assert!(lost.ends_with("The computer wins.\n"), "{lost}");
}

#[test]
fn arenas_read_alike_however_they_are_saved() {
    let sandbox = Sandbox::new();
    let clean = sandbox.json("boxing --position ---o/----/o---");
    for saved in ["...#\r\n....\r\nx...\r\n", "\u{feff}\n\n---O  \n---- \no---\t\n\n \n"] {
        sandbox.write("arena.txt", saved);
        assert_eq!(sandbox.json("boxing --position @arena.txt"), clean);
    }
    sandbox.write("contest.txt", std::fs::read(source("examples/potm_arena.txt")).unwrap());
    assert_eq!(
        sandbox.json("boxing --position @contest.txt --best-move")["best_move"]["proved"],
        false
    );
}

#[test]
fn bad_input_gets_one_line() {
    let sandbox = Sandbox::new();
    for (saved, cause) in [
        ("\n---\n--\n".to_owned(), "line 3, column 3: row 2 has length 2"),
        ("---\n\n---".to_owned(), "line 2, column 1"),
        ("---/-?-".to_owned(), "line 1, column 6"),
        ("-".repeat(33), "line 1, column 33: the arena is too large"),
        (empty(17, 17).replace('/', "\n"), "line 17, column 17: the arena is too large"),
        ("-\n".repeat(33), "line 33, column 1: the arena is too large"),
        (" \n".to_owned(), "empty"),
    ] {
        sandbox.write("arena.txt", saved);
        sandbox.refuses("boxing --position @arena.txt", cause);
    }
    sandbox.refuses("boxing", "--position");
    sandbox.refuses("boxing --regions 8", "2 to 7");
    sandbox.refuses("boxing --regions 7 --memory 50M", "needs about");
    sandbox.refuses("boxing --rows 16 --cols 16", "far beyond");
    sandbox.refuses("boxing --rows 3 --cols 33", "go up to");
    sandbox.refuses("boxing --position -- --time-limit nan", "seconds");
    sandbox.refuses("match --against random --games 0", "at least 1");
}
