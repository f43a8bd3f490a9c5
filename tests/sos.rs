//! `gametab sos` against independent answers.

mod common;

use common::{Sandbox, answers, destinations, rows, text};
use serde_json::json;

#[test]
fn the_classic_lengths_have_their_outcomes_and_openings() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("sos 4 7 14 2000");
    assert_eq!(
        sandbox.read(report["files"]["csv"].as_str().unwrap()),
        b"n,outcome\n4,D\n7,N\n14,D\n2000,P\n"
    );
    assert_eq!(report["boards"][1]["openings"], json!(["S in square 4"]));
    assert_eq!(report["boards"][2]["openings"], json!(["O in square 7", "O in square 8"]));
    assert_eq!(report["boards"][3]["openings"], json!([]));
}

#[test]
fn the_known_empty_boards_are_reproduced_and_the_period_goes_on() {
    let sandbox = Sandbox::new();
    assert_eq!(rows(&sandbox.ok("sos --max 19 --format csv")), answers("sos_empty.csv"));
    sandbox.ok("verify tables/sos.gtab --deep");
    assert_eq!(sandbox.ok("get tables/sos.gtab 10^18"), "n,outcome\n1000000000000000000,P\n");
}

#[test]
fn a_length_of_any_size_is_answered_by_the_period() {
    let sandbox = Sandbox::new();
    let table = sandbox.ok("sos 18446744073709551615 3 1e12 --format csv");
    assert_eq!(table, "n,outcome\n3,D\n1000000000000,P\n18446744073709551615,N\n");
    assert_eq!(sandbox.json("sos 1e12")["files"]["table"], "tables/sos.gtab");
    assert!(sandbox.read("tables/sos.gtab").len() < 2000);
}

#[test]
fn the_known_positions_are_judged() {
    let sandbox = Sandbox::new();
    for known in answers("sos_positions.csv") {
        let report = sandbox.json(&format!("sos --position {}", known["position"]));
        assert_eq!(report["outcome"], known["outcome"], "{known:?}");
    }
}

#[test]
fn the_exhaustive_solver_has_the_known_counts() {
    let sandbox = Sandbox::new();
    for known in &answers("sos_counts.csv")[1..=14] {
        let report = sandbox.json(&format!("sos --exhaustive {} --no-save", known["n"]));
        for (outcome, column) in [("N", "win"), ("P", "loss"), ("D", "draw")] {
            assert_eq!(report["outcomes"][outcome].to_string(), known[column], "{known:?}");
        }
    }
}

#[test]
fn a_table_of_boards_leaves_out_those_with_sos() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("sos --exhaustive 4")["rows"], 75);
    assert_eq!(rows(&sandbox.ok("sos --exhaustive 4 --format csv")).len(), 75);
    let found = sandbox.ok("get tables/sos-exhaustive-4.gtab S... s__s");
    assert_eq!(found, "position,outcome\nS...,N\nS..S,P\n");
    sandbox.exits(1, "get tables/sos-exhaustive-4.gtab SOS.");
    sandbox.ok("verify tables/sos-exhaustive-4.gtab --deep");
}

#[test]
fn a_position_has_its_pattern_and_its_moves() {
    let sandbox = Sandbox::new();
    for typed in ["S...", "'s _ - .'"] {
        let report = sandbox.json(&format!("sos --position {typed}"));
        assert_eq!(destinations(&report), ["S..S"]);
        assert_eq!(report["pattern"]["shape"], "S[3]OO");
    }
    let ladder = sandbox.json("sos --position OOS...O.O.......O.O...S");
    assert_eq!(ladder["pattern"]["name"], "ladder");
    assert_eq!((&ladder["pattern"]["first"], &ladder["pattern"]["last"]), (&json!(3), &json!(23)));
    let drawn = sandbox.json("sos --position --------------");
    assert_eq!(drawn["drawing_moves"][0]["to"], "......O.......");
    assert_eq!(drawn["move_counts"], json!({"winning": 0, "drawing": 2, "losing": 26}));
}

#[test]
fn a_board_with_sos_is_finished_and_not_judged() {
    let report = Sandbox::new().json("sos --position ..SOS..");
    assert_eq!((&report["finished"], &report["outcome"]), (&json!(true), &json!(null)));
    assert!(destinations(&report).is_empty());
}

#[test]
fn the_proof_gives_the_law() {
    let report = Sandbox::new().json("sos --prove");
    assert_eq!(report["proved"], true);
    assert_eq!(
        report["law"],
        json!([{"from": 7, "step": 2, "outcome": "N"}, {"from": 16, "step": 2, "outcome": "P"}])
    );
}

#[test]
fn the_computer_springs_the_trap() {
    let game = Sandbox::new().typing("play sos --position S... --second", "S1\nO9\no 2\n");
    for line in ["Computer: S in square 4", "1 is taken", "from 1 to 4", "The computer wins"] {
        assert!(game.contains(line), "{line}: {game}");
    }
}

#[test]
fn the_losing_computer_does_not_make_the_trap_itself() {
    let game = Sandbox::new().typing("play sos --position ...S... --second", "");
    assert!(game.contains("Computer: O in square 1"), "{game}");
}

#[test]
fn the_written_automaton_labels_boards_as_the_exhaustive_solver_does() {
    let sandbox = Sandbox::new();
    sandbox.ok("sos --prove --automaton rule.csv");
    let states = rows(&text(&sandbox.read("rule.csv")));
    let boards = rows(&sandbox.ok("sos --exhaustive 9 --format csv"));
    assert!(boards.len() > 10_000);
    for board in boards {
        let last = board["position"].chars().fold(&states[0], |state, square| {
            let column = ["on_empty", "on_o", "on_s"][".OS".find(square).unwrap()];
            &states[state[column].parse::<usize>().unwrap()]
        });
        assert_eq!(last["label"], board["outcome"], "{}", board["position"]);
    }
}

#[test]
fn a_long_board_has_a_short_strategy() {
    let report = Sandbox::new().json("sos 100000 --strategy");
    let replies = report["boards"][0]["plans"][0]["replies"].as_array().unwrap();
    let keys = ["letter", "first", "last", "square", "offset", "purpose"];
    let replies: Vec<_> = replies.iter().map(|reply| keys.map(|key| &reply[key])).collect();
    let expected = json!([
        ["S", 1, 3, null, 3, "trap"],
        ["S", 4, 100000, null, -3, "trap"],
        ["O", 1, 8, 99997, null, "fork"],
        ["O", 9, 100000, 4, null, "fork"],
    ]);
    assert_eq!(json!(replies), expected);
}

#[test]
fn bad_input_gets_one_line() {
    let sandbox = Sandbox::new();
    sandbox.refuses("sos --position 'S. X'", "square 3 is 'X'");
    sandbox.refuses("sos --position S0S", "digit zero");
    sandbox.refuses("sos --position ''", "at least one square");
    sandbox.refuses("sos S...", "--position");
    sandbox.refuses("sos 0", "at least one square");
    sandbox.refuses("sos 0 --strategy", "at least one square");
    sandbox.refuses("sos --strategy", "needs a length");
    sandbox.refuses("sos 1e9 --strategy", "up to 10,000,000 squares");
    sandbox.refuses("sos 7 --automaton rule.csv", "goes with --prove");
    sandbox.refuses("sos --exhaustive 30", "needs about");
    sandbox.refuses("sos --exhaustive 1e9", "--position takes any length");
    sandbox.refuses("play sos --position SOS.", "finished");
}
