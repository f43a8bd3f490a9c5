//! `gametab checkdigit` against the textbook's examples.

mod common;

use common::Sandbox;
use serde_json::json;

#[test]
fn known_codes_are_valid_and_are_completed() {
    let sandbox = Sandbox::new();
    for (scheme, code) in [
        ("parity", "11100001"),
        ("parity --odd", "11100000"),
        ("sum", "958738"),
        ("upc", "072043000187"),
        ("luhn", "4111111111111178"),
        ("luhn", "79927398713"),
        ("isbn13", "9780982477526"),
        ("isbn10", "098247752X"),
    ] {
        let start = &code[..code.len() - 1];
        assert_eq!(sandbox.json(&format!("checkdigit {scheme} {code}"))["valid"], true);
        assert_eq!(sandbox.ok(&format!("checkdigit {scheme} {start} --complete")).trim(), code);
        let wrong = u8::from(code.ends_with('0'));
        sandbox.exits(1, &format!("checkdigit {scheme} {start}{wrong}"));
    }
}

#[test]
fn isbns_convert_both_ways() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("checkdigit isbn10 0-9824775‑2-x --convert"), "9780982477526\n");
    assert_eq!(sandbox.ok("checkdigit isbn13 978 0 9824775 2 6 --convert"), "098247752X\n");
    sandbox.exits(1, "checkdigit isbn13 9780982477527 --convert");
    sandbox.refuses("checkdigit isbn13 9790000000001 --convert", "978");
}

#[test]
fn one_wrong_bit_of_a_grid_is_corrected() {
    let sandbox = Sandbox::new();
    let check = "checkdigit grid 011011/100010/101001/010100";
    assert!(sandbox.exits(1, check).contains("row 3, column 4"));
    assert_eq!(sandbox.ok(&format!("{check} --correct")), "011011/100010/101101/010100\n");
    assert_eq!(sandbox.ok("checkdigit grid 01 11 --complete"), "011/110/101\n");
    assert!(sandbox.exits(1, "checkdigit grid 10/01 --correct").contains("more than one"));
}

#[test]
fn the_missed_errors_are_counted() {
    let report = Sandbox::new().json("checkdigit --errors");
    let swaps =
        [("parity", 2), ("grid", 0), ("sum", 90), ("upc", 10), ("isbn13", 10), ("isbn10", 0)];
    for (scheme, count) in swaps {
        assert_eq!(report[scheme]["wrong_digits_missed"], json!([]), "{scheme}");
        assert_eq!(report[scheme]["swaps_missed"].as_array().unwrap().len(), count, "{scheme}");
    }
    let luhn = json!({"pairs": 90, "wrong_digits_missed": [], "swaps_missed": ["09", "90"]});
    assert_eq!(report["luhn"], luhn);
}

#[test]
fn bad_input_gets_one_line() {
    let sandbox = Sandbox::new();
    sandbox.refuses("checkdigit upc 07204300018", "needs 12 digits, but has 11");
    sandbox.refuses("checkdigit isbn10 09824775X2", "digit 9: 'X'");
    sandbox.refuses("checkdigit parity 102", "neither 0 nor 1");
    sandbox.refuses("checkdigit luhn ''", "no digit");
    sandbox.refuses("checkdigit grid 011/01", "row 2 has 2 bits");
    sandbox.refuses("checkdigit upc 072043000187 --convert", "isbn");
}
