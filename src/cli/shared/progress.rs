//! Notes and progress bars. Both go to stderr, and the bars only if that is a terminal.

use std::io::{self, Write};
use std::sync::Once;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::run::{Observer, Progress};

/// A job that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(400);

pub struct Stderr;

struct Bar {
    bar: ProgressBar,
    shown: Once,
}

impl Observer for Stderr {
    fn note(&self, note: &str) {
        // A closed stderr is no reason to stop the job.
        let _ = writeln!(io::stderr(), "{note}");
    }

    fn stage(&self, steps: &str, total: u64) -> Box<dyn Progress> {
        let template = match total {
            0 => "{spinner} {human_pos} {prefix}, {rate}/s, {elapsed} {msg}",
            _ => "{bar:20} {human_pos}/{human_len} {prefix}, {rate}/s, {eta} left {msg}",
        };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{}", HumanCount(state.per_sec() as u64));
        };
        let bar = ProgressBar::hidden().with_prefix(steps.to_owned());
        bar.set_length(total);
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.with_key("rate", rate));
        }
        Box::new(Bar { bar, shown: Once::new() })
    }
}

impl Progress for Bar {
    fn resume_at(&self, done: u64) {
        self.bar.set_position(done);
        self.bar.reset_eta();
    }

    fn set(&self, done: u64) {
        self.bar.set_position(done);
        self.show_if_slow();
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
        self.show_if_slow();
    }

    fn remark(&self, words: String) {
        self.bar.set_message(words);
    }
}

impl Bar {
    fn show_if_slow(&self) {
        if !self.shown.is_completed() && self.bar.elapsed() > DELAY {
            let stderr = ProgressDrawTarget::stderr_with_hz(5);
            self.shown.call_once(|| self.bar.set_draw_target(stderr));
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
