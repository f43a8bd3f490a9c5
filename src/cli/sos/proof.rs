//! `gametab sos --prove`.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use crate::cli::shared::{GameOptions, Status, print, print_json};
use crate::disk;
use crate::error::Result;
use crate::games::sos::{Law, Proof, Rule, Symbol, label_name, prove};
use crate::run::Run;
use crate::text::show::grouped;

pub fn report(automaton: Option<&Path>, run: &Run, options: &GameOptions) -> Result<Status> {
    options.require_no_rows("a proof")?;
    let rule = Rule::default();
    let Proof { states: checked, counterexample } = prove(&rule.automaton);
    let (patterns, states) = (rule.patterns.len(), rule.automaton.states());
    let mut report = json!({
        "game": "sos",
        "proved": counterexample.is_none(),
        "patterns": patterns,
        "states": states,
        "states_checked": checked,
    });
    let mut text = format!(
        "SOS: the pattern rule, checked against the rules of the game\n\n\
         {patterns} patterns, mirror images included, make an automaton of {states} states.\n\
         Its product with the rules has {} states.\n",
        grouped(checked as u64)
    );
    if let Some(counterexample) = &counterexample {
        let (board, claimed, required) = (
            counterexample.board.to_string(),
            label_name(counterexample.claimed),
            label_name(counterexample.required),
        );
        text += &format!(
            "Not proved: it labels {board} {claimed}, but the moves make it {required}.\n"
        );
        report["counterexample"] =
            json!({"position": board, "claimed": claimed, "required": required});
    } else {
        let law = Law::of(&rule);
        let (entry, turn) = law.cycle;
        text += &format!(
            "In every one, the label follows from the labels one move on.\n\
             Proved: the rule is right on every board of every length.\n\n\
             Empty squares lead into a cycle of {turn} states at n = {entry}. \
             So for empty boards:\n{law}"
        );
        let class = |from| json!({"from": from, "step": law.period, "outcome": law.outcome(from)});
        report["cycle"] = json!({"start": entry, "length": turn});
        report["period"] =
            json!({"preperiod": law.preperiod, "period": law.period, "saltus": 0, "proved": true});
        report["law"] = law.settled().into_iter().map(class).collect();
    }
    if let Some(path) = automaton {
        disk::replace(path, run, |out| write_automaton(&rule, out))?;
        text += &format!("\nThe automaton is in {}.\n", path.display());
        report["files"] = json!({"automaton": path.to_string_lossy()});
    }
    if options.json { print_json(&report) } else { print(&text) }?;
    Ok(if counterexample.is_none() { Status::Done } else { Status::Negative })
}

/// A row for each state: its label, and the states that an empty square, O and S lead to.
fn write_automaton(Rule { automaton, .. }: &Rule, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "state,label,on_empty,on_o,on_s")?;
    for (state, &label) in automaton.labels.iter().enumerate() {
        let [empty, o, s] = Symbol::ALL.map(|symbol| automaton.step(state, symbol));
        writeln!(out, "{state},{},{empty},{o},{s}", label_name(label))?;
    }
    Ok(())
}
