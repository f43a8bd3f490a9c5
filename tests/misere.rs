//! The genus, quotients and what rests on them, against the answers of Aaron Siegel's MisereSolver
//! and CGSuite.

mod common;

use std::collections::BTreeMap;

use common::{Running, Sandbox, answers, destinations, rows};
use serde_json::{Value, json};

fn number(text: &str) -> u64 {
    text.parse().unwrap()
}

#[test]
fn the_known_genera_are_reproduced() {
    let (sandbox, known) = (Sandbox::new(), answers("misere_genus.csv"));
    // The benchmark has the rest.
    for (rules, max) in [("0.77", 52), ("0.07", 75), ("grundy", 85)] {
        let found = sandbox.ok(&format!("heap {rules} --misere --genus --max {max} --format csv"));
        let right = known.iter().filter(|row| row["rules"] == rules).take(max + 1);
        assert!(rows(&found).iter().map(|row| &row["genus"]).eq(right.map(|row| &row["genus"])));
    }
    let text = sandbox.ok("heap 0.07 --misere --genus --max 12");
    assert!(text.contains("   9  0^120   tame\n  10  3^1431  wild\n"), "{text}");
    assert!(!sandbox.ok("heap nim --misere --genus --max 30").contains("wild"));
}

#[test]
fn a_genus_table_keeps_its_heaps_when_memory_ends() {
    let sandbox = Sandbox::new();
    let output = sandbox.run("kayles --misere --genus --max 200 --memory 2M");
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(sandbox.ok("get tables/heap-0.77-genus.gtab 27"), "n,genus\n27,8^8(10)\n");
}

#[test]
fn the_known_quotients_are_found_and_verified() {
    let sandbox = Sandbox::new();
    for row in answers("misere_quotients.csv") {
        let report = sandbox.json(&format!("quotient {} --time-limit 600", row["code"]));
        let [order, p_size, preperiod, period] =
            ["order", "p_size", "preperiod", "period"].map(|key| number(&row[key]));
        let period = json!({"preperiod": preperiod, "period": period, "proved": true});
        assert_eq!(
            json!([report["solved"], report["order"], report["p_size"], report["period"]]),
            json!([true, order, p_size, period]),
            "{}",
            row["code"]
        );
        sandbox.ok(&format!("verify {}", report["files"]["table"].as_str().unwrap()));
    }
}

#[test]
fn the_known_partial_quotients_are_found_and_verified() {
    let mut games: BTreeMap<String, (u64, Vec<Value>)> = BTreeMap::new();
    for row in answers("misere_partial_quotients.csv") {
        let [from_heap, order, p_size] =
            ["from_heap", "order", "p_size"].map(|key| number(&row[key]));
        let game = games.entry(row["code"].clone()).or_default();
        // A row with no last heap is of the whole quotient.
        game.0 = row["to_heap"].parse().unwrap_or(1000);
        game.1.push(json!({"from_heap": from_heap, "order": order, "p_size": p_size}));
    }
    let sandbox = Sandbox::new();
    for (code, (max, partial)) in games {
        let report = sandbox.json(&format!("quotient {code} --max {max} --time-limit 600"));
        assert_eq!(report["partial"], json!(partial), "{code}");
        sandbox.ok(&format!("verify {}", report["files"]["table"].as_str().unwrap()));
    }
}

#[test]
fn an_earlier_partial_quotient_leaves_the_stored_one_alone() {
    let (sandbox, fresh) = (Sandbox::new(), Sandbox::new());
    assert_eq!(sandbox.json("quotient kayles --max 30")["solved"], false);
    assert_eq!(sandbox.ok("quotient kayles"), fresh.ok("quotient kayles"));
    let line = "quotient kayles --max 24";
    assert_eq!(sandbox.ok(line), Sandbox::new().ok(line));
    assert!(sandbox.read("tables/quotient-0.77.gtab") == fresh.read("tables/quotient-0.77.gtab"));
    assert_eq!(sandbox.json("quotient kayles --max 1000")["to_heap"], 168);
}

#[test]
fn a_search_with_no_end_is_undecided() {
    for (line, words) in [
        ("0.3122 --time-limit 0.5", "undecided: the time limit came at heap "),
        ("0.3122 --memory 8M", "undecided: heap 7 needs more memory"),
        ("grundy --max 20", "No theorem here covers these rules"),
        ("0.[3] --max 50", "No theorem here covers these rules"),
        ("0.33F --max 9", "No theorem here covers these rules"),
    ] {
        let sandbox = Sandbox::new();
        let text = sandbox.ok(&format!("quotient {line}"));
        assert!(text.contains(words) && !text.contains("Proved"), "{text}");
        let report = sandbox.json(&format!("quotient {line}"));
        assert_eq!(json!([report["solved"], report["period"]]), json!([false, null]));
        sandbox.ok(&format!("verify {}", report["files"]["table"].as_str().unwrap()));
    }
}

#[cfg(unix)]
#[test]
fn a_search_carries_on_after_a_kill() {
    for signal in ["KILL", "TERM"] {
        let sandbox = Sandbox::new();
        let mut running = Running::start(sandbox.command("quotient 0.26 --time-limit 600"));
        running.wait_until(|| sandbox.path("tables/quotient-0.26.checkpoint").exists());
        running.end_by(signal);
        let reached = sandbox.json("info tables/quotient-0.26.gtab")["rows"].as_u64().unwrap();
        let line = format!("quotient 0.26 --max {} --time-limit 600", reached + 3);
        let (text, notes) = sandbox.noting(&line);
        assert!(notes.contains("Resuming from") && text == Sandbox::new().ok(&line));
    }
}

#[test]
fn a_sum_of_very_many_heaps_is_judged_like_the_few_that_are_left_of_it() {
    let sandbox = Sandbox::new();
    // Late heaps that are 12 apart have one class, and an even number of them act as four. None of
    // these has a winning move, so each must be looked at.
    let winning = |count: u64| {
        let heaps = (0..count).map(|k| format!("{},", 85 + 12 * k));
        sandbox.write("heaps.txt", heaps.collect::<String>() + "5");
        let report = sandbox.json("kayles --misere --position @heaps.txt");
        let moves = report["winning_moves"].as_array().unwrap().iter();
        moves.map(|choice| choice["move"].clone()).collect::<Vec<_>>()
    };
    let few = winning(4);
    assert!(!few.is_empty() && winning(300_000) == few, "{few:?}");
}

#[test]
fn a_large_sum_is_judged_like_the_small_one_that_the_period_gives() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("kayles --misere --position 5,2^64-1");
    assert_eq!(report["outcome"], "N");
    assert_eq!(report["grundy"], sandbox.json("kayles --misere --position 5,75")["grundy"]);
    for to in &destinations(&report)[..3] {
        let after = sandbox.json(&format!("kayles --misere --position {to}"));
        assert_eq!(json!([after["outcome"], after["grundy"]]), json!(["P", 0]));
    }
    // These are past what is searched at once, but within the table's search.
    let table = rows(&sandbox.ok("kayles --misere --max 55 --format csv"));
    for row in &table[53..] {
        let report = sandbox.json(&format!("kayles --misere --position {}", row["n"]));
        assert_eq!(report["grundy"].to_string(), row["grundy"]);
    }
    let game = sandbox.typing("play kayles --misere --position 1e18,1e18,4 --second", "");
    assert!(game.contains("Computer: take 2 from 4, leaving 1 and 1"), "{game}");
}

#[test]
fn a_stored_quotient_judges_positions() {
    let sandbox = Sandbox::new();
    sandbox.ok("quotient 0.644 --time-limit 600");
    let outcome = |heap| {
        let row = rows(&sandbox.ok(&format!("get tables/quotient-0.644.gtab {heap}"))).remove(0);
        let report = sandbox.json(&format!("heap 0.644 --misere --position {heap}"));
        assert_eq!(report["outcome"], row["outcome"]);
        assert_eq!(destinations(&report).is_empty(), row["outcome"] == "P");
    };
    ["1e18", "7000"].into_iter().for_each(outcome);
    sandbox.refuses("heap 0.07 --misere --position 1e18", "no quotient that reaches heap");
}

#[test]
fn a_census_in_shards_is_the_whole_one() {
    let (sandbox, line) = (Sandbox::new(), "sweep 0.1[3] 0.15 0.3? 0.75 --quotient --max 12");
    for shard in 1..=2 {
        sandbox.ok(&format!("{line} --shard {shard}/2 --dir {shard}"));
    }
    let table = |shard: u32| sandbox.json(&format!("{line} --shard {shard}/2 --dir {shard}"));
    let [one, two] =
        [1, 2].map(|shard| table(shard)["files"]["table"].as_str().unwrap().to_owned());
    sandbox.ok(&format!("merge {one} {two} -o census.gtab"));
    sandbox.ok("verify census.gtab --deep");
    assert_eq!(
        sandbox.ok("export census.gtab --format csv"),
        sandbox.ok(&format!("{line} --format csv"))
    );
    assert_eq!(
        sandbox.ok("sweep 0.77 0.3122 --quotient --memory 8M --threads 1 --format csv"),
        "code,to_heap,order,p_size,preperiod,period\n0.3122,6,52,10,,\n0.77,168,40,9,71,12\n"
    );
    sandbox.ok("sweep 0.1[3] 0.15 0.3? 0.75 --max 12 --shard 2/2 --dir 2");
    let other = two.replace("quotient-60s-", "");
    sandbox.refuses(&format!("merge {one} {other} -o mixed.gtab"), "--quotient");
}

#[test]
fn bad_input_is_explained() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("kayles --genus --max 5", "--misere"),
        ("heap 0.6 --misere --genus", "--max"),
        ("quotient 0.77 --position 5", "gametab heap --misere"),
        ("quotient 0.77 --time-limit soon", "seconds"),
        ("sweep 0.77 --max 5 --time-limit 1", "--quotient"),
    ] {
        sandbox.refuses(line, cause);
    }
}

/// Each game is another in disguise, whose misère play has its own tests.
#[test]
fn every_game_takes_misere_for_a_position() {
    let sandbox = Sandbox::new();
    let verdict = |line: &str| {
        let report = sandbox.json(&format!("{line} --misere"));
        (report["grundy"].as_u64().unwrap(), report["outcome"].clone())
    };
    for n in 1..12 {
        for (game, twin) in [
            (format!("node-kayles path:{n}"), format!("heap 0.137 --position {n}")),
            (format!("arc-kayles path:{n}"), format!("heap 0.07 --position {n}")),
            (format!("cram --position 1x{n}"), format!("heap 0.07 --position {n}")),
            (format!("boxing --position {}", "-".repeat(n)), format!("heap sub:1 --position {n}")),
            (format!("staircase {n} 0"), format!("nim {n}")),
            (
                format!("takeaway --factor 2 --position {n}:3,5:2"),
                format!("rule 'n,m -> n-k,2*k for k in 1..min(n,m)' --position '[{n},3] + [5,2]'"),
            ),
        ] {
            assert_eq!(verdict(&game), verdict(&twin), "{game}");
        }
    }
    // In normal play a mirror strategy wins these for the second player.
    for game in ["cram --position 2x2", "node-kayles cycle:4", "boxing --position -o-"] {
        assert_eq!(sandbox.json(game)["outcome"], "P", "{game}");
        let report = sandbox.ok(&format!("{game} --misere"));
        assert!(report.contains("Outcome: N") && !report.contains("mirror"), "{report}");
    }
}

#[test]
fn every_game_is_played_to_lose_the_last_move() {
    let sandbox = Sandbox::new();
    for (game, typed) in [
        ("cram --position 2x2", "2 1 2 2\n1 1 1 2\n1 1 2 1\n1 2 2 2\n"),
        ("node-kayles path:3", "0\n2\n"),
        ("arc-kayles path:4", "0 1\n2 3\n"),
        ("boxing --position --", "1 1\n1 2\n"),
        ("takeaway --position 4", "1\n1\n"),
        ("staircase --position 3,0", "1 1\n"),
    ] {
        let told = sandbox.typing(&format!("play {game} --misere --second"), typed);
        assert!(
            told.contains(" loses") && told.ends_with("The computer wins.\n"),
            "{game}: {told}"
        );
    }
    for (line, cause) in [
        ("chomp --position 3,2", "its poison"),
        ("play chomp", "its poison"),
        ("takeaway --max 9", "not for a table"),
        ("cram --rows 2 --cols 2", "not for a table"),
        ("boxing --regions 3", "not for a table"),
        ("node-kayles path:n --for 'n in 1..3'", "not for a table"),
        ("takeaway --position 1e9", "the misère search needs"),
        ("staircase 1e9 1e9 0", "the misère search needs"),
    ] {
        sandbox.refuses(&format!("{line} --misere"), cause);
    }
    sandbox.exits(2, "cram --position 2x2 --misere --full-mex");
}
