//! Files of format version 1, which every later release must go on reading.
//!
//! `tests/data/format-1/files.csv` gives the command that made each table, and the digest of its
//! rows. `checkpoints.csv` gives a command that resumes from each checkpoint. The files are
//! never made again: a new kind of file is added beside them.

mod common;

use std::fs;

use common::{Checkpoint, Sandbox, answers, checkpoints, samples};
use gametab::Table;
use sha2::{Digest, Sha256};

/// A folder whose `tables` are the kept ones.
fn with_samples() -> Sandbox {
    let sandbox = Sandbox::new();
    for path in samples("gtab") {
        let name = path.file_name().unwrap().display();
        sandbox.write(&format!("tables/{name}"), fs::read(&path).unwrap());
    }
    sandbox
}

#[test]
fn every_table_opens_whole() {
    let (sandbox, files) = (with_samples(), answers("format-1/files.csv"));
    assert_eq!(files.len(), samples("gtab").len());
    for file in files {
        let path = format!("tables/{}", file["file"]);
        sandbox.ok(&format!("verify {path} --deep"));
        assert_eq!(sandbox.json(&format!("info {path}"))["format_version"], 1);
        let csv = sandbox.ok(&format!("export {path} --format csv"));
        assert_eq!(format!("{:x}", Sha256::digest(&csv)), file["csv_sha256"], "{path}");
        let table = Table::open(sandbox.path(&path)).unwrap();
        let present = (0..table.rows()).filter_map(|row| table.row(row).unwrap());
        assert_eq!(present.count() + 1, csv.lines().count(), "{path}");
    }
}

#[test]
fn every_table_is_reused_by_its_command() {
    let sandbox = with_samples();
    for name in ["swamp.txt", "moves.csv", "points.csv", "connected.g6"] {
        let name = format!("examples/{name}");
        sandbox.write(&name, fs::read(common::source(&name)).unwrap());
    }
    for file in answers("format-1/files.csv") {
        let path = format!("tables/{}", file["file"]);
        let kept = sandbox.read(&path);
        assert_eq!(sandbox.json(&file["command"])["files"]["table"], path);
        assert!(sandbox.read(&path) == kept, "{path}");
    }
}

#[test]
fn a_table_grows_to_what_a_fresh_run_stores() {
    let (kept, fresh) = (with_samples(), Sandbox::new());
    for (line, path) in [
        ("takeaway --max 900", "tables/takeaway.gtab"),
        ("heap 0.07 --max 140000", "tables/heap-0.07.gtab"),
    ] {
        assert_eq!(kept.ok(line), fresh.ok(line));
        assert!(kept.read(path) == fresh.read(path), "{line}");
    }
}

#[test]
fn a_table_from_before_its_theorem_gains_the_proof() {
    let (kept, fresh) = (with_samples(), Sandbox::new());
    for (game, max, path) in [
        ("0.B8", 200, "tables/heap-0.B8.gtab"),
        ("sub:1,3,4 --misere", 30, "tables/heap-sub-1,3,4-misere.gtab"),
    ] {
        let line = format!("heap {game} --period-check --max {max}");
        assert_eq!(kept.ok(&line), fresh.ok(&line));
        fresh.ok(&format!("heap {game} --max {max}"));
        assert!(kept.read(path) == fresh.read(path), "{line}");
    }
}

#[test]
fn every_checkpoint_carries_on() {
    for Checkpoint { path, bytes, line } in checkpoints() {
        let sandbox = Sandbox::new();
        sandbox.write(&path, bytes);
        let (report, notes) = sandbox.noting(&line);
        assert!(notes.contains(&format!("Resuming from {path}")), "{line}: {notes}");
        assert_eq!(notes.contains("Skipping"), line.starts_with("sweep"), "{line}: {notes}");
        // The Boxing Match's search stops at its time limit, so its report varies.
        assert!(line.starts_with("boxing") || report == Sandbox::new().ok(&line), "{line}");
    }
}

#[test]
fn a_newer_version_is_named_as_such() {
    let sandbox = with_samples();
    let mut bytes = sandbox.read("tables/takeaway.gtab");
    bytes[8] = 2;
    let checksum = crc32fast::hash(&bytes[..60]);
    bytes[60..64].copy_from_slice(&checksum.to_le_bytes());
    sandbox.write("tables/takeaway.gtab", bytes);
    for line in ["verify tables/takeaway.gtab", "takeaway --max 5"] {
        sandbox.refuses(line, "format version 2, newer than this gametab reads");
    }
}
