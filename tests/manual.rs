//! Runs the `console` blocks of the README and the manual, and compares what they print.
//!
//! A line `$ COMMAND` goes to `sh`, in one folder for each page, with `gametab` on the path and
//! a copy of `examples/`. The lines after it are its stdout, in which `...` stands for any lines.
#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{Sandbox, source, text};

fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push((command, Vec::new())),
                None => examples.last_mut().unwrap().1.push(line.trim_end()),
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

fn mismatches(page: &Path) -> Vec<String> {
    let sandbox = Sandbox::new();
    for file in fs::read_dir(source("examples")).into_iter().flatten().map(Result::unwrap) {
        let name = format!("examples/{}", file.file_name().display());
        sandbox.write(&name, fs::read(file.path()).unwrap());
    }
    let folder = Path::new(env!("CARGO_BIN_EXE_gametab")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut mismatches = Vec::new();
    for (command, shown) in examples(&fs::read_to_string(page).unwrap()) {
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).current_dir(sandbox.path("")).env("PATH", &path);
        let output = shell.env_remove("GAMETAB_DIR").output().unwrap();
        let printed = text(&output.stdout);
        let lines: Vec<&str> = printed.lines().map(str::trim_end).collect();
        if !matches(&shown, &lines) || !matches!(output.status.code(), Some(0 | 1)) {
            let errors = text(&output.stderr);
            mismatches.push(format!("{}\n$ {command}\n{printed}{errors}", page.display()));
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
    let mismatches: Vec<String> = pages.flat_map(|page| mismatches(&page)).collect();
    assert!(mismatches.is_empty(), "these print something else:\n\n{}", mismatches.join("\n"));
}
