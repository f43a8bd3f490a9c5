//! `gametab sweep` and `gametab merge`.

mod common;

use common::{Sandbox, answers, rows, text};

#[test]
fn a_sweep_matches_the_census() {
    let census: Vec<_> = answers("octal_census.csv").into_iter().skip(7).step_by(23).collect();
    let codes: Vec<&str> = census.iter().map(|known| &*known["code"]).collect();
    let line = format!("sweep {} --max 20000 --format csv", codes.join(" "));
    let swept = rows(&Sandbox::new().ok(&line));
    assert_eq!(swept.len(), census.len());
    for (row, known) in swept.iter().zip(&census) {
        for key in ["code", "max_n", "preperiod", "period"] {
            assert_eq!(row[key], known[key], "{row:?}");
        }
    }
}

#[test]
fn shards_merge_into_the_unsharded_table() {
    let sandbox = Sandbox::new();
    let sweep = "sweep '?.??' --max 600";
    sandbox.ok(&format!("{sweep} --dir whole"));
    let shard = |index| {
        let report = sandbox.json(&format!("{sweep} --shard {index}/3"));
        assert!((42..=43).contains(&report["rows"].as_u64().unwrap()));
        report["files"]["table"].as_str().unwrap().to_owned()
    };
    let [a, b, c] = [1, 2, 3].map(shard);
    sandbox.refuses(&format!("merge {a} {c} -o all.gtab"), "shard 2 of 3 is missing");
    sandbox.ok(&format!("merge {c} {a} {b} {a} -o all.gtab"));
    assert!(sandbox.read("all.gtab") == sandbox.read("whole/sweep-x.xx-600.gtab"));
    sandbox.ok(&format!("merge {a} {b} {c} -o all.csv"));
    assert!(sandbox.read("all.csv") == sandbox.read("whole/sweep-x.xx-600.csv"));
    sandbox.ok("verify all.gtab --deep");
    sandbox.refuses(&format!("merge {a} {b} {c} -o {a}"), "holds something else");
    sandbox.ok("sweep '?.??' --max 500 --shard 2/3");
    let other = b.replace("600", "500");
    sandbox.refuses(&format!("merge {a} {other} {c} -o new.gtab"), "conflict");
}

#[test]
fn finished_games_are_skipped_and_the_rows_stay_the_same() {
    let (sandbox, fresh) = (Sandbox::new(), Sandbox::new());
    sandbox.ok("sweep '0.??' --max 300");
    for max in [40, 300, 900] {
        let line = format!("sweep '0.??' 4.7 --max {max} --format csv");
        let output = sandbox.run(&line);
        assert!(text(&output.stderr).contains("Skipping"));
        assert_eq!(text(&output.stdout), fresh.ok(&format!("{line} --no-save")));
    }
}

#[test]
fn a_list_is_read_whole_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "good.txt",
        "\u{feff}code\r\n# mine\r\nkayles\r\n\r\n\"sub:1,3\"\r\n0.770 # again\r\n",
    );
    let csv = sandbox.ok("sweep @good.txt --max 200 --format csv --no-save");
    assert_eq!(
        csv,
        "code,max_n,preperiod,period,largest\n0.77,200,71,12,8\n\"sub:1,3\",200,0,2,1\n"
    );
    sandbox.write("sets.csv", "weight,code,note\n5,sub:2,see: WW\n7,0.1,\n");
    sandbox.write("sets.tsv", "sub:2\t5\n0.1,see: WW\n");
    for list in ["sets.csv", "sets.tsv"] {
        let swept = rows(&sandbox.ok(&format!("sweep @{list} --max 9 --format csv --no-save")));
        assert_eq!(swept.iter().map(|row| &row["code"]).collect::<Vec<_>>(), ["0.1", "sub:2"]);
    }
    sandbox.refuses("sweep 'sub:1..9????' --max 9", "amounts");
    sandbox.write("bad.txt", "0.6\n\n0.7x\n");
    sandbox.refuses("sweep @bad.txt --max 1e9", "line 3");
    sandbox.refuses("sweep '0.????????' --max 9", "up to 1,048,576 games");
    sandbox.refuses("sweep 0.7 --max 9 --shard 0/2", "from 1 to K");
    assert!(!sandbox.path("tables").exists());
}

#[test]
fn a_family_has_a_row_for_each_member_in_the_order_of_its_numbers() {
    let sandbox = Sandbox::new();
    let line = "sweep sub:a,b --for 'a in {9, 10}, b in {10, 9, 100}' --max 900";
    let swept = rows(&sandbox.ok(&format!("{line} --format csv --dir whole")));
    let members = swept.iter().map(|row| [&row["a"], &row["b"], &row["code"], &row["period"]]);
    assert_eq!(
        members.collect::<Vec<_>>(),
        [
            ["9", "9", "sub:9", "18"],
            ["9", "10", "sub:9,10", "19"],
            ["9", "100", "sub:9,100", "109"],
            ["10", "9", "sub:9,10", "19"],
            ["10", "10", "sub:10", "20"],
            ["10", "100", "sub:10,100", "110"],
        ]
    );
    let file = |options: &str, kind: &str| {
        sandbox.json(&format!("{line} {options}"))["files"][kind].as_str().unwrap().to_owned()
    };
    let shards = [1, 2].map(|index| file(&format!("--shard {index}/2"), "table"));
    sandbox.ok(&format!("merge {} -o all.gtab", shards.join(" ")));
    assert!(sandbox.read("all.gtab") == sandbox.read(&file("--dir whole", "table")));
    sandbox.ok("verify all.gtab --deep");
    assert_eq!(sandbox.json(&format!("diff all.gtab {}", file("", "csv")))["compared"], 6);

    for (options, cause) in [
        ("sub:a --for 'a in 0..2'", "at a = 0"),
        ("sub:period --for 'period in 1..2'", "is a column"),
        ("sub:a --for 'a in 2..1'", "give no game"),
        ("0.a --for 'a in 15..16'", "goes up to 15"),
        ("0.a7 --for 'b in 1..2'", "no loop is named a"),
        ("kayles --for 'a in 1..2'", "names in them"),
    ] {
        sandbox.refuses(&format!("sweep {options} --max 9"), cause);
    }
}

#[test]
fn patterns_are_those_that_each_game_reports_alone() {
    let (sandbox, games) = (Sandbox::new(), "allbut:2,3,7 0.77 0.6 0.F6 0.FF 0.B8 0.[3]");
    sandbox.ok(&format!("sweep {games} --max 300"));
    let line = format!("sweep {games} --max 600 --patterns");
    let (csv, notes) = sandbox.noting(&format!("{line} --format csv"));
    assert!(notes.contains("Skipping 1 game"), "{notes}");
    assert!(csv.starts_with("code,max_n,preperiod,period,largest,saltus,proved\n"));
    for row in rows(&csv) {
        let alone = sandbox.json(&format!("heap {} --max 600 --period-check", row["code"]));
        for key in ["preperiod", "period", "saltus"] {
            assert_eq!(row[key].parse().ok(), alone["period"][key].as_u64(), "{row:?}");
        }
        assert_eq!(row["proved"] == "1", alone["period"]["proved"] == true, "{row:?}");
    }
    let report = sandbox.json(&line);
    assert!(report["periodic"].as_u64() >= Some(3) && report["observed"].as_u64() >= Some(1));
    sandbox.ok(&format!("verify {} --deep", report["files"]["table"].as_str().unwrap()));
}
