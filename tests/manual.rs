//! Runs the `console` blocks of the README and the manual, and compares what they print.
//!
//! A line `$ COMMAND` goes to `bash`, in one folder for each page, with `gametab` on the path and a
//! copy of `examples/`. The lines after it are its stdout, in which `...` stands for any lines.
//!
//! Every part of a command must exit with 0, unless `$ echo $?` follows and shows another status.
#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{Sandbox, source, text};

struct Example<'a> {
    command: &'a str,
    shown: Vec<&'a str>,
    status: i32,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        let mut lines = block.lines().take_while(|line| *line != "```");
        while let Some(line) = lines.next() {
            match line.strip_prefix("$ ") {
                Some("echo $?") => {
                    let status = lines.next().and_then(|status| status.parse().ok());
                    examples.last_mut().unwrap().status = status.expect("`echo $?` shows a number");
                }
                Some(command) => examples.push(Example { command, shown: Vec::new(), status: 0 }),
                None => examples.last_mut().unwrap().shown.push(line.trim_end()),
            }
        }
    }
    examples
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

/// Describes each command that prints or exits otherwise than the text of a page shows.
fn mismatches(page: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    let copy = Command::new("cp").arg("-R").arg(source("examples")).arg(sandbox.path("")).status();
    assert!(copy.unwrap().success());
    let folder = Path::new(env!("CARGO_BIN_EXE_gametab")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut mismatches = Vec::new();
    for Example { command, shown, status } in examples(page) {
        let mut shell = Command::new("bash");
        // Without these options, a pipeline or a loop would hide all but its last status.
        shell.args(["-e", "-o", "pipefail", "-c", command]);
        shell.current_dir(sandbox.path("")).env("PATH", &path);
        let output = shell.env_remove("GAMETAB_DIR").output().unwrap();
        let printed = text(&output.stdout);
        let lines: Vec<&str> = printed.lines().map(str::trim_end).collect();
        if !matches(&shown, &lines) || output.status.code() != Some(status) {
            let errors = text(&output.stderr);
            let (shown, ended) = (shown.join("\n"), output.status);
            mismatches.push(format!(
                "$ {command}\n-- the page has, with exit status {status}:\n{shown}\n\
                 -- stdout has, with {ended}:\n{printed}-- stderr, which only 2>&1 shows:\n{errors}"
            ));
        }
    }
    mismatches
}

/// Set `PAGE` to part of a page's name to run that page alone.
#[test]
fn the_manual_shows_what_the_program_prints() {
    let docs = fs::read_dir(source("docs")).unwrap().map(|entry| entry.unwrap().path());
    let wanted = std::env::var("PAGE").unwrap_or_default();
    let pages = docs.chain([source("README.md")]).filter(|page| {
        let name = page.file_name().unwrap().to_str().unwrap();
        name.ends_with(".md") && name.contains(&wanted)
    });
    let mut report = String::new();
    for page in pages {
        for mismatch in mismatches(&fs::read_to_string(&page).unwrap()) {
            report += &format!("\n{}\n{mismatch}", page.display());
        }
    }
    assert!(report.is_empty(), "these print or exit otherwise:\n{report}");
}

#[test]
fn an_exit_status_that_the_page_does_not_show_is_a_mismatch() {
    let check = |claim| format!("gametab check tables/heap-0.77.gtab '{claim}'");
    let (holds, fails) = (check("grundy < 99"), check("grundy == 0"));
    for (command, status, is_accepted) in [
        (holds.clone(), "", true),
        (holds.clone(), "$ echo $?\n1\n", false),
        (fails.clone(), "", false),
        (fails.clone(), "$ echo $?\n1\n", true),
        (fails.clone(), "$ echo $?\n2\n", false),
        (format!("{fails} | cat"), "", false),
        (format!("{fails}; {holds}"), "", false),
    ] {
        let page =
            format!("```console\n$ gametab kayles --max 9\n...\n$ {command}\n...\n{status}```\n");
        assert_eq!(mismatches(&page).is_empty(), is_accepted, "{page}");
    }
}
