//! Kills, full disks, company, damaged files and closed pipes, met by the real binary.
#![cfg(unix)]

mod common;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use common::{Sandbox, text};
use gametab::Table;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A table that grows to the heap `max`.
#[derive(Clone, Copy)]
struct Job {
    game: &'static str,
    rules: &'static str,
    max: u64,
}

/// On the way, its blocks outgrow the first room for their checksums.
const LONG: Job = Job { game: "heap", rules: "0.104", max: 1_200_000 };
/// Its values outgrow one byte at heap 10,344.
const WIDENING: Job = Job { game: "heap", rules: "0.6", max: 20_000 };
const RULE: Job = Job { game: "rule", rules: "couples", max: 30_000 };
/// It outlasts any test.
const ENDLESS: Job = Job { max: 1 << 27, ..WIDENING };
const TABLE: &str = "tables/heap-0.6.gtab";

impl Job {
    fn line(self) -> String {
        format!("{} {} --max {} --threads 1", self.game, self.rules, self.max)
    }

    fn table(self) -> String {
        format!("tables/{}-{}.gtab", self.game, self.rules)
    }

    fn stored_rows(self, sandbox: &Sandbox) -> u64 {
        let path = sandbox.path(&self.table());
        if path.exists() { Table::open(path).unwrap().rows() } else { 0 }
    }

    /// The stored rows, after `verify` has passed them.
    #[track_caller]
    fn sound_rows(self, sandbox: &Sandbox) -> u64 {
        if sandbox.path(&self.table()).exists() {
            sandbox.ok(&format!("verify {}", self.table()));
        }
        self.stored_rows(sandbox)
    }

    fn uninterrupted(self) -> Vec<u8> {
        let sandbox = Sandbox::new();
        sandbox.ok(&self.line());
        sandbox.read(&self.table())
    }

    #[track_caller]
    fn assert_finishes_as(self, whole: &[u8], sandbox: &Sandbox) {
        sandbox.ok(&self.line());
        assert!(sandbox.read(&self.table()) == whole, "{}: the bytes differ", self.line());
    }
}

/// A run that does not outlive its test.
struct Running(Child);

impl Running {
    fn start(sandbox: &Sandbox, job: Job) -> Self {
        Running(
            sandbox
                .command(&job.line())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }

    /// Sleeps briefly, and requires that the run goes on.
    fn wait_a_moment(&mut self) {
        sleep(Duration::from_millis(10));
        assert_eq!(self.0.try_wait().unwrap(), None);
    }

    /// The exit code that the signal leads to.
    fn signal(&mut self, name: &str) -> Option<i32> {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Kills runs of `job` at seeded moments. Each carries on from the last, until the table is whole.
fn kill_repeatedly(job: Job, times: u32) {
    let began = Instant::now();
    let whole = job.uninterrupted();
    let mut longest = began.elapsed();
    let mut random = ChaCha8Rng::seed_from_u64(job.max);
    let (mut sandbox, mut kills, mut before) = (Sandbox::new(), 0, 0);
    while kills < times {
        if before == 0 && random.random() {
            // However fast the machine, some kills meet a table that grows in place.
            sandbox.ok(&Job { max: random.random_range(0..job.max / 100), ..job }.line());
            before = job.stored_rows(&sandbox);
        }
        let mut run = Running::start(&sandbox, job);
        sleep(longest.mul_f64(random.random()));
        run.0.kill().unwrap();
        let status = run.0.wait().unwrap();
        assert!(status.success() || status.signal() == Some(9), "{status}");
        kills += u32::from(!status.success());
        // Runs that beat their kill are wasted, so the moments draw closer.
        longest = longest.mul_f64(if status.success() { 0.8 } else { 1.02 });
        let rows = job.sound_rows(&sandbox);
        assert!(rows >= before, "{before} rows became {rows}");
        before = rows;
        if rows > job.max || kills == times {
            job.assert_finishes_as(&whole, &sandbox);
            (sandbox, before) = (Sandbox::new(), 0);
        }
    }
}

#[test]
fn a_hundred_kills_leave_sound_tables_and_the_same_bytes() {
    kill_repeatedly(LONG, 60);
    kill_repeatedly(WIDENING, 40);
}

#[test]
fn a_table_of_rules_carries_on_after_a_kill() {
    kill_repeatedly(RULE, 12);
}

#[test]
fn a_file_size_limit_is_an_error_that_loses_nothing() {
    // Limits count blocks of 512 bytes. They bite in the header, in appending and in copying.
    for (job, limits) in [(WIDENING, [0, 1, 15, 30]), (LONG, [0, 1, 900, 2200])] {
        let sandbox = Sandbox::new();
        for blocks in limits {
            if blocks > 1 {
                sandbox.ok(&Job { max: 5000, ..job }.line());
            }
            let before = job.stored_rows(&sandbox);
            let output = sandbox.limited(&format!("ulimit -f {blocks}"), &job.line());
            let message = text(&output.stderr);
            assert_eq!(output.status.code(), Some(2), "{blocks}: {message}");
            assert!(message.contains(&job.table()) && message.lines().count() == 1, "{message}");
            assert!(job.sound_rows(&sandbox) >= before);
            let files = fs::read_dir(sandbox.path("tables")).unwrap().flatten();
            assert!(files.map(|file| file.file_name()).all(|name| name.as_bytes()[0] != b'.'));
        }
        job.assert_finishes_as(&job.uninterrupted(), &sandbox);
    }
}

#[test]
fn a_failed_export_keeps_the_file_that_was_there() {
    let sandbox = Sandbox::new();
    sandbox.ok("heap 0.6 --max 5000");
    sandbox.write("out/values.csv", "old");
    let output =
        sandbox.limited("ulimit -f 4", &format!("export {TABLE} --format csv -o out/values.csv"));
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(sandbox.read("out/values.csv"), b"old");
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stdout_is_an_error() {
    let sandbox = Sandbox::new();
    for line in ["kayles", "kayles --json", "heap 0.6 --max 1e4 --format csv", "nim 1 2"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = sandbox.command(line).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(text(&output.stderr).contains("No space left"), "{line}");
    }
}

#[test]
fn a_second_writer_is_refused_and_a_signal_saves_the_work() {
    let sandbox = Sandbox::new();
    for (signal, code) in [("TERM", 143), ("INT", 130)] {
        let before = ENDLESS.stored_rows(&sandbox);
        let mut first = Running::start(&sandbox, ENDLESS);
        while ENDLESS.stored_rows(&sandbox) == before {
            first.wait_a_moment();
        }
        sandbox.refuses(&ENDLESS.line(), &format!("(process {}) is writing {TABLE}", first.0.id()));
        let committed = ENDLESS.stored_rows(&sandbox);
        assert_eq!(first.signal(signal), Some(code));
        assert!(ENDLESS.sound_rows(&sandbox) >= committed);
    }
    let job = Job { max: ENDLESS.stored_rows(&sandbox) + 1000, ..ENDLESS };
    job.assert_finishes_as(&job.uninterrupted(), &sandbox);
}

#[test]
fn of_writers_that_start_together_one_gets_through() {
    let sandbox = Sandbox::new();
    let mut runs = [(); 4].map(|()| Running::start(&sandbox, LONG));
    let codes = runs.each_mut().map(|run| run.0.wait().unwrap().code());
    assert!(codes.contains(&Some(0)) && codes.iter().all(|code| matches!(code, Some(0 | 2))));
    assert!(sandbox.read(&LONG.table()) == LONG.uninterrupted());
}

#[test]
fn a_reader_beside_a_writer_sees_a_committed_prefix() {
    let sandbox = Sandbox::new();
    // This table is a byte wide, so the writer will replace the file under its reader.
    let start = sandbox.ok("heap 0.6 --max 300 --format csv");
    let early = Table::open(sandbox.path(TABLE)).unwrap();
    let mut writer = Running::start(&sandbox, ENDLESS);
    let mut seen = vec![early];
    while seen.len() < 4 {
        sandbox.ok(&format!("verify {TABLE}"));
        assert_eq!(sandbox.ok("heap 0.6 --max 300 --format csv"), start);
        let table = Table::open(sandbox.path(TABLE)).unwrap();
        writer.wait_a_moment();
        seen.extend((table.rows() > seen[seen.len() - 1].rows()).then_some(table));
    }
    drop(writer);
    let last = Table::open(sandbox.path(TABLE)).unwrap();
    for table in seen {
        table.verify().unwrap();
        for row in [0, table.rows() / 2, table.rows() - 1] {
            assert_eq!(table.row(row).unwrap(), last.row(row).unwrap());
        }
    }
}

#[test]
fn every_flipped_byte_and_every_cut_is_an_error_or_the_right_answer() {
    let sandbox = Sandbox::new();
    sandbox.ok("kayles --period-check");
    let name = "tables/heap-0.77.gtab";
    let whole = sandbox.read(name);
    let lines = [
        format!("get {name} 0..200 10^18"),
        format!("export {name} --format csv"),
        "kayles --max 100 --format csv".to_owned(),
    ];
    let right = lines.each_ref().map(|line| sandbox.ok(line));
    for place in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[place] ^= 1 << (place % 8);
        for damaged in [&flipped[..], &whole[..place]] {
            sandbox.write(name, damaged);
            sandbox.exits(1, &format!("verify {name}"));
            let (line, right) = (&lines[place % 3], &right[place % 3]);
            let output = sandbox.run(line);
            let (printed, complaint) = (text(&output.stdout), text(&output.stderr));
            match output.status.code() {
                Some(0) => assert_eq!(printed, *right, "byte {place}"),
                Some(2) => assert!(right.starts_with(&printed) && complaint.lines().count() == 1),
                _ => panic!("byte {place}, {line}: {complaint}"),
            }
            assert!(sandbox.read(name) == damaged, "byte {place}: {line} changed the file");
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    for line in [
        "kayles --max 2e5 --format csv",
        "export tables/heap-0.77.gtab --format bfile",
        "get tables/heap-0.77.gtab 0..2e5",
        "token --rows 400 --cols 400 --format csv",
    ] {
        let mut command = sandbox.command(line);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // As `head -1` does.
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), text(&output.stderr)),
            (Some(0), String::new()),
            "{line}"
        );
    }
    sandbox.ok("verify tables/heap-0.77.gtab");
}
