//! Progress bars. They are drawn on stderr, and only if that is a terminal.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};

/// A job that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

/// One stretch of a job. It may be shared between threads.
pub struct Stage {
    bar: ProgressBar,
    shown: std::sync::Once,
    wanted: bool,
}

impl Stage {
    pub(super) fn new(steps: &str, total: u64, wanted: bool) -> Self {
        let template = match total {
            0 => "{spinner} {human_pos} {prefix}, {rate}/s, {elapsed} {msg}",
            _ => "{bar:20} {human_pos}/{human_len} {prefix}, {rate}/s, {eta} left {msg}",
        };
        let rate = |state: &ProgressState, out: &mut dyn Write| {
            let _ = write!(out, "{}", HumanCount(state.per_sec() as u64));
        };
        let bar = ProgressBar::hidden().with_prefix(steps.to_owned());
        bar.set_length(total);
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.with_key("rate", rate));
        }
        Stage { bar, shown: std::sync::Once::new(), wanted }
    }

    /// Starts from steps that an earlier run took, which do not count toward the rate.
    pub fn resumed_at(self, done: u64) -> Self {
        self.bar.set_position(done);
        self.bar.reset_eta();
        self
    }

    pub fn set(&self, done: u64) {
        self.bar.set_position(done);
        self.show_if_slow();
    }

    pub fn advance(&self, steps: u64) {
        self.bar.inc(steps);
        self.show_if_slow();
    }

    /// Puts a few words after the bar.
    pub fn remark(&self, words: String) {
        self.bar.set_message(words);
    }

    fn show_if_slow(&self) {
        if self.wanted && !self.shown.is_completed() && self.bar.elapsed() > PATIENCE {
            let stderr = indicatif::ProgressDrawTarget::stderr_with_hz(5);
            self.shown.call_once(|| self.bar.set_draw_target(stderr));
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
