//! Window runs with a short head, against the full table.

use std::path::Path;

use super::table::PACE;
use super::*;
use crate::games::heap::tests::solve;
use crate::run::Kernel;

fn run(rules: &Rules, head: usize, goal: Goal, checkpoint: Option<&Path>) -> Result<Summary> {
    let run = &Run::default();
    let checkpoint = checkpoint.map(|path| Checkpoint::claim(path, "job", run).unwrap());
    let mut autosave = Autosave::new(checkpoint, PACE, run);
    let state =
        autosave.resume(|from| Ok(State::load(from)?.filter(|state| state.can_reach(goal))))?;
    Runner { rules, goal, head, autosave: &autosave }.run(state.unwrap_or_default(), run)
}

fn tally_of(values: &[u64]) -> Tally {
    Tally::of(0, &values.iter().map(|&value| value as u32).collect::<Vec<_>>(), true)
}

fn to(max: u64) -> Goal {
    Goal { max, until: Until::Max }
}

#[test]
fn the_window_counts_as_the_table_does_and_carries_on_from_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    for (code, head) in
        [("0.167", 1 << 13), ("0.104", 1 << 12), ("0.454", 1 << 12), ("0.77", 256), ("nim", 256)]
    {
        let rules = code.parse().unwrap();
        let values = solve(&rules, &[if head > 256 { 150_002 } else { 3000 }], Kernel::fastest());
        let checkpoint = folder.path().join(code);
        for max in [0, 100, 3 * head + 512, 3 * head + 513, values.len() / 2, values.len() - 1] {
            let summary = run(&rules, head, to(max as u64), Some(&checkpoint)).unwrap();
            assert_eq!(summary.tally, tally_of(&values[..=max]), "{code} to {max}");
            assert_eq!(summary, run(&rules, head, to(max as u64), None).unwrap());
        }
    }
}

#[test]
fn a_recurring_window_proves_the_least_period_and_counts_on_by_it() {
    let (rules, head) = (&"0.56".parse().unwrap(), 1 << 15);
    let proved = run(rules, head, Goal { max: 1 << 20, until: Until::Proof }, None).unwrap();
    let proof = proved.proof.unwrap();
    assert_eq!((proof.pattern.preperiod, proof.pattern.period), (326_640, 144));
    assert_eq!((proof.recurrence.is_some(), proof.last_heap), (true, proved.max_n));
    let values = rules.grundy_values(1_000_003).unwrap();
    assert_eq!(run(rules, head, to(1_000_003), None).unwrap().tally, tally_of(&values));
}

/// 0.16 has no rare heap from 4096 to the first cut, and then one at 13,932.
#[test]
fn the_head_grows_to_hold_a_late_rare_heap() {
    let folder = tempfile::tempdir().unwrap();
    for (code, head, max) in [
        ("0.6", 256, 120_000),
        ("0.167", 256, 20_000),
        ("0.161", 1 << 12, 110_000),
        ("0.16", 1 << 12, 60_000),
        ("0.007", 256, 9000),
    ] {
        let rules = code.parse().unwrap();
        let values = solve(&rules, &[max + 1], Kernel::fastest());
        let checkpoint = folder.path().join(code);
        for max in [max / 7, max / 4, max] {
            let summary = run(&rules, head, to(max as u64), Some(&checkpoint)).unwrap();
            assert_eq!(summary.tally, tally_of(&values[..=max]), "{code} to {max}");
            assert_eq!(summary, run(&rules, 1 << 16, to(max as u64), None).unwrap());
        }
    }
}

#[test]
fn a_head_that_cannot_grow_is_refused() {
    let autosave = &Autosave::new(None, PACE, &Run::default());
    let job = Runner { rules: &"0.6".parse().unwrap(), goal: to(20_000), head: 256, autosave };
    let refusal = job.run(State::default(), &Run::default().with_memory(16 << 20)).unwrap_err();
    assert!(refusal.to_string().contains("head must grow to 512 heaps"), "{refusal}");
    let refusal = run(&"sub:squares".parse().unwrap(), 256, to(20_000), None).unwrap_err();
    assert!(refusal.to_string().contains("needs a proved period"), "{refusal}");
}

/// These periods are proved long before the window slides, so it is made to slide all the same.
#[test]
fn the_trail_gives_the_least_preperiod_however_early_and_with_a_signal_at_any_step() {
    let (run, goal) = (&Run::default(), Goal { max: 1 << 19, until: Until::Proof });
    let (mut preperiods, stopped) = (Vec::new(), Run::default());
    stopped.cancel();
    for code in (0..1024).map(|code| format!("{}.{:03o}", code / 512 * 4, code % 512)) {
        let (rules, head): (Rules, _) = (code.parse().unwrap(), 1 << 11);
        let period = rules.period(18_000, run).unwrap().filter(|_| rules.has_window());
        let Some(period) = period else { continue };
        let mut values = Values::default();
        let first = solve(&rules, &[Cursor::capacity(head)], Kernel::fastest());
        first.into_iter().for_each(|value| values.push(value as usize));
        let (mut sliding, stage) = (Sliding::new(head, values), run.stage("heaps", 0));
        let mut steps =
            (0..).map(|step| sliding.step(&rules, goal, &stage, [run, &stopped][step % 3 / 2]));
        if let Some(Ok(Some(summary))) = run.parallel(|| steps.find(|it| !matches!(it, Ok(None)))) {
            assert_eq!(
                summary.proof.unwrap().pattern.certificate(&period.theorem),
                period,
                "{code}"
            );
            preperiods.push(period.preperiod);
        }
    }
    let has = |preperiods_in: std::ops::Range<u64>| {
        preperiods.iter().any(|it| preperiods_in.contains(it))
    };
    assert!(preperiods.len() > 50 && has(1..2) && has(2..100) && has(3000..9000), "{preperiods:?}");
}

/// This state has two more cursors, and no trail.
#[test]
fn a_search_for_the_preperiod_carries_on_from_two_cursors() {
    let (folder, run) = (tempfile::tempdir().unwrap(), &Run::default());
    let path = folder.path().join("state");
    std::fs::write(&path, include_bytes!("../../../../tests/data/format-1/replaying.state"))
        .unwrap();
    let saved =
        State::load(&Checkpoint::claim(&path, "the window of 0.356", run).unwrap()).unwrap();
    let (rules, goal) = (&"0.356".parse().unwrap(), Goal { max: 1 << 20, until: Until::Proof });
    let runner = Runner { rules, goal, head: 1 << 10, autosave: &Autosave::new(None, PACE, run) };
    let proof = runner.run(saved.unwrap(), run).unwrap().proof.unwrap();
    assert_eq!((proof.pattern.preperiod, proof.pattern.period), (7315, 142));
    assert!(proof.recurrence.is_some());
}
