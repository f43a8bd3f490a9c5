//! Games from the literature: cycles, remoteness, scores, partitions, and families of rules.

mod common;

use common::{Sandbox, destinations, rows};
use serde_json::json;

/// A column of the CSV that a command prints, with spaces between its cells.
fn column(sandbox: &Sandbox, line: &str, name: &str) -> String {
    let rows = rows(&sandbox.ok(&format!("{line} --format csv")));
    Vec::from_iter(rows.iter().map(|row| &*row[name])).join(" ")
}

/// What `verify --deep` says of each stored table.
fn verified(sandbox: &Sandbox) -> Vec<String> {
    let tables = sandbox.stored().into_iter().filter(|name| name.ends_with("gtab"));
    tables.map(|name| sandbox.ok(&format!("verify tables/{name} --deep"))).collect()
}

#[test]
fn epsteins_game_has_its_known_positions() {
    let sandbox = Sandbox::new();
    sandbox.refuses("rule epstein", "cycle of 2 moves: 1 → 2 → 1; --loopy");
    sandbox.refuses("rule epstein --loopy", "--bound B");
    sandbox.ok("rule epstein --loopy --bound 1e5 --max 140 --name e");
    // OEIS A005240 and A005241.
    let with = |outcome| {
        column(&sandbox, &format!("export tables/e.gtab --where 'outcome == \"{outcome}\"'"), "n")
    };
    assert_eq!(with("P"), "0 5 20 29 45 80 101 116 135");
    assert!(with("N").starts_with("1 4 9 11 14 16 21 25 30 36 41 44 49 52 54 64"));
    assert!(with("D").starts_with("2 3 6 7 8 10"));
    sandbox.ok("diff tables/e.gtab tables/e-140.csv");
    let unknown = sandbox.json("rule epstein --loopy --bound 9 --position 7 --remoteness");
    assert_eq!((&unknown["outcome"], &unknown["remoteness"]), (&json!("?"), &json!(null)));
    let norton =
        "'n -> n + s*t*(t + 1)/2 for t in {(isqrt(8*n + 1) - 1)/2}, s in {-1, 1} if n > 0'";
    let line = format!("rule {norton} --loopy --bound 1000 --remoteness --max 7");
    assert_eq!(column(&sandbox, &line, "remoteness"), "0 1 2 1 6 3 1 5");
}

#[test]
fn tokens_on_a_graph_with_cycles_are_judged_by_smiths_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("g.csv", "from,to\na,b\nb,a\nb,c\nc,d\ne,e\ne,d\n");
    assert_eq!(column(&sandbox, "graph g.csv --loopy", "grundy"), "  1 0 ");
    assert_eq!(column(&sandbox, "graph g.csv --loopy --remoteness", "outcome"), "D D N P N");
    for (tokens, outcome, moves) in [("b,c", "N", "c,c"), ("e,d", "N", "d,d"), ("c,c", "P", "")] {
        let report = sandbox.json(&format!("graph g.csv --loopy --position {tokens}"));
        assert_eq!(
            (&report["outcome"], destinations(&report).join(" ")),
            (&json!(outcome), moves.into())
        );
    }
    assert_eq!(sandbox.json("graph g.csv --loopy --position a,e")["drawing_moves"][0]["to"], "b,e");
    assert_eq!(verified(&sandbox).len(), 2);
}

#[test]
fn built_in_games_have_the_remoteness_of_their_rules() {
    let sandbox = Sandbox::new();
    for (own, rules) in [
        ("heap sub:2,5,7 --max 40 --misere", "'n -> n - k for k in {2, 5, 7}' --max 40 --misere"),
        ("token --piece queen --rows 7 --cols 9", "wythoff --max 6,8"),
        (
            "takeaway --grid --max 9 --factor 2",
            "'n, m -> n - k, min(n - k, 2*k) for k in 1..m; where m <= n' --max 9",
        ),
    ] {
        let [own, rules] = [own.to_owned(), format!("rule {rules}")]
            .map(|it| column(&sandbox, &format!("{it} --remoteness"), "remoteness"));
        assert_eq!(own, rules);
    }
    assert_eq!(column(&sandbox, "welter --max 6 --remoteness", "remoteness"), "0 0 1 0 1 1 1");
    assert!(verified(&sandbox).iter().all(|said| said.contains("again from the rules")));
    // A lost position of Nim lasts until its counters have gone one by one.
    assert_eq!(sandbox.json("nim 3 5 6 --remoteness")["remoteness"], 14);
    let hurried = sandbox.json("nim 7 6 4 --remoteness");
    assert_eq!(
        (&hurried["remoteness"], destinations(&hurried)),
        (&json!(13), vec!["2,6,4", "7,3,4", "7,6,1"])
    );
}

#[test]
fn scores_are_tabulated_and_their_period_is_proved() {
    let (sandbox, rules) = (Sandbox::new(), "rule 'n -> n - k for k in {5, 7} score k' --name s");
    assert_eq!(
        column(&sandbox, &format!("{rules} --max 17"), "score"),
        "0 0 0 0 0 5 5 7 7 7 7 7 2 2 0 0 0 3"
    );
    let period = json!({"preperiod": 24, "period": 14, "saltus": 0, "proved": true});
    assert_eq!(sandbox.json(&format!("{rules} --period-check"))["period"], period);
    assert_eq!(sandbox.ok("get tables/s.gtab 14000000024"), "n,score\n14000000024,4\n");
    assert!(sandbox.ok("verify tables/s.gtab --deep").contains("by the look-back theorem"));
    sandbox.ok("rule 'n -> n - 1 if n > 0 score -n' --max 4 --name t");
    assert_eq!(sandbox.ok("export tables/t.gtab --format bfile"), "0 0\n1 -1\n2 -1\n3 -2\n4 -2\n");
    sandbox.ok("check tables/t.gtab 'score == -((n + 1)/2)'");
    sandbox.ok("diff tables/t.gtab tables/t-4.csv");
    let sum = sandbox.json("rule 'n -> n - k for k in {5, 7} score k' --position '[7] + [12]'");
    assert_eq!((&sum["score"], &sum["best_moves"][0]["to"]), (&json!(5), &json!("[0] + [12]")));
}

#[test]
fn a_graph_has_the_scores_of_the_same_game_as_rules() {
    let (sandbox, rules) = (Sandbox::new(), "rule 'n -> n - k for k in {5, 7} score k - n % 9'");
    let moves = (0..40).flat_map(|n| [5, 7].map(|k| (n, n - k, k - n % 9))).filter(|it| it.1 >= 0);
    // Each move comes again with a worse score, which no player would take.
    let lines = moves.map(|(n, left, gain)| format!("{gain},{n},{left}\n-99.0,{n},{left}\n"));
    sandbox.write("g.csv", format!("Points,from,to\n{}", String::from_iter(lines)));
    let graph = "graph g.csv --score points";
    assert_eq!(
        column(&sandbox, graph, "score"),
        column(&sandbox, &format!("{rules} --max 39"), "score")
    );
    assert_eq!(
        sandbox.json(&format!("{graph} --position 12,20,33"))["score"],
        sandbox.json(&format!("{rules} --position '[12] + [20] + [33]'"))["score"]
    );
    assert_eq!(sandbox.noting("graph g.csv").1.trim(), "Columns left out: 'Points'.");
    assert_eq!(verified(&sandbox).len(), 3);
    sandbox.refuses(&format!("{graph} --loopy"), "--loopy does not apply");
    for (text, cause) in [
        ("from,to,points\na,b,1\nb,c,\n", "line 3: the move has no score"),
        ("from,to,points\na,b,1.5\n", "is not a whole number"),
        ("from,to,points\na,b,9223372036854775808\n", "64 bits"),
        ("from,to,points\na,b,-9223372036854775808\nc,a,1\n", "overflow"),
        ("from,to,points,points\na,b,1,2\n", "the header has 2"),
        ("from,to,points\na,b,1\nb,a,1\n", "a → b → a; a game with scores must end"),
        ("from,to,weight\na,b,1\n", "the header has 0"),
        ("digraph { a -> b [points=1] }", "under a header"),
    ] {
        sandbox.write("g.csv", text);
        sandbox.refuses(graph, cause);
    }
}

#[test]
fn a_period_is_proved_only_under_a_theorem() {
    let sandbox = Sandbox::new();
    for (rules, preperiod, period, saltus, proved) in [
        ("'n -> [a] + [n - k - a] for k in 1..2, a in 0..n - k'", 71, 12, 0, true),
        ("'n -> n - k for k in 1..n if k != 2'", 0, 4, 2, true),
        ("'n -> n - k for k in 1..n if k in {3, 40}'", 0, 43, 0, true),
        ("'n -> n - 1 if n % 3 == 0'", 1, 3, 0, true),
        ("'n -> n - 1; n -> n - 2 if n == 1e12' --max 9000", 0, 2, 0, false),
        (
            "'n -> [a] + [n - k - a] for k in 1..2, a in 0..n - k if n != 2**63' --max 500",
            71,
            12,
            0,
            false,
        ),
        ("lasker --max 500", 1, 4, 4, false),
    ] {
        let right =
            json!({"preperiod": preperiod, "period": period, "saltus": saltus, "proved": proved});
        assert_eq!(
            sandbox.json(&format!("rule {rules} --period-check"))["period"],
            right,
            "{rules}"
        );
    }
    assert_eq!(verified(&sandbox).len(), 7);
}

#[test]
fn a_long_search_for_a_period_keeps_its_values() {
    let (sandbox, line) = (Sandbox::new(), "rule 'n -> n - k for k in {1, 5000}' --period-check");
    assert!(sandbox.json(&format!("{line} --max 9000"))["period"].is_null());
    let (report, notes) = sandbox.noting(line);
    assert!(report.contains("Proved: period 5001 from n = 0"), "{report}");
    assert!(notes.contains("Reusing 9001 rows"), "{notes}");
    assert!(matches!(&verified(&sandbox)[..], [said] if said.contains("prove period 5001")));
    let far = 5001 * 10_u64.pow(14) + 5000;
    let report = sandbox.json(&line.replace("--period-check", &format!("--position {far}")));
    assert_eq!(report["grundy"], 2);
    assert_eq!(report["winning_moves"][0]["to"], (far - 5000).to_string());
}

#[test]
fn lctr_has_its_known_counts() {
    let sandbox = Sandbox::new();
    sandbox.ok("rule lctr --max 9 --name lctr");
    sandbox.ok("rule lctr --max 20 --name lctr");
    // OEIS A373457, which starts from 1 and has 0 where there is no row here.
    let line = "export tables/lctr.gtab --where 'grundy == 0 && size > 0' --by size --select 'size, count() as lost'";
    assert_eq!(
        column(&sandbox, line, "lost"),
        "1 3 3 4 7 11 12 17 24 34 40 54 73 100 125 164 208 270"
    );
    assert_eq!(
        column(&sandbox, "rule lctr --max 3 --name lctr", "partition"),
        "0 1 1 1 2 1 1 1 2 1 3"
    );
    assert!(sandbox.ok("get tables/lctr.gtab '3 5' 0").ends_with("\n5 3,8,2,0,P\n0,0,0,0,P\n"));
    sandbox.refuses("get tables/lctr.gtab '20 1'", "outside the table");
    sandbox.ok("diff tables/lctr.gtab tables/lctr-9.csv");
    assert_eq!(destinations(&sandbox.json("rule lctr --position 9,5,3")), ["8 4 2", "5 3"]);
    assert_eq!(sandbox.json("rule lctr --position '[2] + [1]'")["grundy"], 3);
    assert_eq!(sandbox.json("rule lctr --position 1 --misere")["outcome"], "P");
    assert!(sandbox.typing("play rule lctr --position '3 3'", "2 2\n0\n").contains("# # #"));
}

#[test]
fn a_family_of_rules_is_one_table_with_shards_and_reuse() {
    let sandbox = Sandbox::new();
    let family = "sweep 'let a = 9; let c = a + b; n -> n - k for k in {a, b, c}' --for 'a in 1..4, b in a+1..9' --max 900";
    let own = rows(&sandbox.ok(&format!("{family} --format csv")));
    let mut heap = rows(&sandbox.ok("sweep sub:a,b,a+b --for 'a in 1..4, b in a+1..9' --max 900 --patterns --no-save --format csv"));
    heap.iter_mut().for_each(|row| drop(row.remove("code")));
    assert_eq!((own, sandbox.stored().len()), (heap, 2));
    let whole = sandbox.json(family)["files"]["table"].as_str().unwrap().to_owned();
    for shard in 1..=2 {
        assert!(
            sandbox.noting(&format!("{family} --shard {shard}/2")).1.contains("Skipping 13 games")
        );
    }
    let shards =
        [1, 2].map(|shard| whole.replace(".gtab", &format!("-shard{shard}of2.gtab"))).join(" ");
    sandbox.ok(&format!("merge {shards} -o merged.gtab"));
    assert!(sandbox.read("merged.gtab") == sandbox.read(&whole));
    sandbox.ok("verify merged.gtab --deep");
    sandbox.ok(&format!("diff merged.gtab {}", whole.replace(".gtab", ".csv")));
    let scored =
        "sweep 'n -> n - k for k in {a, b} score k' --for '(a, b) in {(5, 7), (1, 2)}' --max 99";
    assert_eq!(column(&sandbox, scored, "period"), "4 14");
}

#[test]
fn mistakes_get_a_caret_and_senseless_options_a_reason() {
    let sandbox = Sandbox::new();
    let nested = (0..30).fold("n".to_owned(), |inner, _| format!("({inner} in {{1, 2}})"));
    for (rules, cause) in [
        (&*format!("n -> n - 1 if {nested}"), "may expand to"),
        ("symmetric x, w; x, y -> x - 1, y", "expected one of x, y"),
        ("cyclic x, x; x, y -> x - 1, y", "listed twice"),
        ("x, y -> x - a, y - b for (a, b) in {(1, 2), 3}", "must be 2 numbers"),
        ("let S = {1}; n -> n - S", "a set goes after in"),
        ("n -> n - 1 if n in 3", "expected a range"),
        ("partition p; p -> p", "p[i], len(p) or sum(p)"),
        ("partition p; q -> 0", "starts with p ->"),
        ("partition p; p -> 0 for S in subsets(9, len(p))", "at most 8 members"),
        ("n -> 0 for S in subsets(999, 8)", "4,194,304 subsets"),
    ] {
        let complaint = common::text(&sandbox.run(&format!("rule '{rules}'")).stderr);
        assert!(complaint.contains(cause) && complaint.ends_with("^\n"), "{complaint}");
    }
    let scored = "'n -> n - 1 score 1'";
    for (line, cause) in [
        (
            "rule 'symmetric a,b,c,d,e,f,g; a,b,c,d,e,f,g -> a-1,b-2,c-3,d-4,e-5,f-6,g'".into(),
            "symmetries",
        ),
        ("rule 'partition p; p -> 0 for S in subsets(len(p), 8)' --max 60".into(), "2^22 turns"),
        ("rule 'partition p; p -> p[0]'".into(), "count from 1"),
        ("rule 'partition p; p -> p[1]'".into(), "a cycle of 1 move: 1 → 1"),
        (format!("rule {scored} --misere"), "--misere does not apply"),
        (format!("play rule {scored}"), "play does not apply"),
        (format!("prove {scored}"), "have scores"),
        ("prove lctr".into(), "a fixed number of piles"),
        ("rule lasker --remoteness".into(), "never split"),
        ("rule wythoff --bound 9".into(), "needs --loopy"),
        ("rule wythoff --loopy --outcomes".into(), "does not go with --loopy"),
        ("rule wythoff --period-check".into(), "in one number"),
        ("sweep 'n -> n - 1' --max 9".into(), "need loops"),
        ("cram --position 2x2 --remoteness".into(), "never split"),
    ] {
        sandbox.refuses(&line, cause);
    }
    assert!(sandbox.stored().is_empty());
}
