//! Notes and progress, on stderr. A thread looks at the stages ten times a second. It draws a bar if
//! stderr is a terminal, and in any case says so when a job will be long.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, Once};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::forecast::{Forecast, History};
use super::streams::to_stderr;
use crate::run::{Details, Observer, Progress, lock};
use crate::text::show::{grouped, joined};

const TICK: Duration = Duration::from_millis(100);
/// A stage that ends within this many seconds shows no bar, and is not named.
const DELAY: f64 = 0.4;
/// A line is first written after this many seconds.
const FIRST_WORD: f64 = 5.0;
const HOUR: f64 = 3600.0;
const MOST_NAMED: usize = 8;

pub struct Stderr;

static SCREEN: Mutex<Screen> = Mutex::new(Screen { stages: Vec::new(), bar: None });

struct Screen {
    stages: Vec<Watched>,
    bar: Option<ProgressBar>,
}

struct Watched {
    progress: Arc<Progress>,
    /// As they were at the last tick.
    details: Details,
    has_moved: bool,
    began: Instant,
    history: History,
    /// When it last told of its length, and when it then expected to end, in seconds from its start.
    warned: Option<(f64, f64)>,
    /// When it may next name its slow parts.
    next_roll_call: f64,
}

impl Observer for Stderr {
    fn note(&self, note: &str) {
        lock(&SCREEN).say(note);
    }

    fn begin(&self, stage: &Arc<Progress>) {
        static TICKER: Once = Once::new();
        TICKER.call_once(|| {
            let _ = thread::Builder::new().spawn(|| {
                loop {
                    thread::sleep(TICK);
                    lock(&SCREEN).tick();
                }
            });
        });
        lock(&SCREEN).stages.push(Watched {
            progress: stage.clone(),
            details: Details::default(),
            has_moved: false,
            began: Instant::now(),
            history: History::default(),
            warned: None,
            next_roll_call: FIRST_WORD,
        });
    }

    fn end(&self, stage: &Arc<Progress>) {
        let is_part = stage.details().name.is_some();
        let mut screen = lock(&SCREEN);
        screen.stages.retain(|watched| !Arc::ptr_eq(&watched.progress, stage));
        if !is_part {
            screen.clear();
        }
    }
}

impl Screen {
    fn say(&self, line: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| to_stderr(line)),
            None => to_stderr(line),
        }
    }

    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn tick(&mut self) {
        let warnings: Vec<String> = self.stages.iter_mut().filter_map(Watched::look).collect();
        warnings.iter().for_each(|warning| self.say(warning));
        let slow = self.stages.iter().filter(|stage| stage.seconds() > DELAY);
        let parts: Vec<&str> = slow.filter_map(|stage| stage.details.name.as_deref()).collect();
        let more = if parts.len() > MOST_NAMED { ", …" } else { "" };
        let parts = joined(parts.iter().take(MOST_NAMED), ", ") + more;
        let Some(main) = self.stages.iter_mut().rfind(|stage| stage.details.name.is_none()) else {
            return;
        };
        if !io::stderr().is_terminal() {
            if !parts.is_empty() && main.seconds() > main.next_roll_call {
                main.next_roll_call = (10.0 * main.seconds()).min(main.seconds() + HOUR);
                to_stderr(&format!("{} are done; still on {parts}.", main.count()));
            }
        } else if main.progress.total > 0 && main.progress.done() >= main.progress.total {
            self.clear();
        } else if main.seconds() > DELAY && (main.has_moved || !parts.is_empty()) {
            let total = main.progress.total;
            let bar = self.bar.get_or_insert_with(|| {
                let template =
                    if total == 0 { "{spinner} {wide_msg}" } else { "{bar:20} {wide_msg}" };
                ProgressBar::new(total)
                    .with_style(ProgressStyle::with_template(template).expect("it is sound"))
            });
            bar.set_position(main.progress.done());
            bar.set_message(main.status(&parts));
        }
    }
}

impl Watched {
    fn seconds(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    /// Takes a sample. Returns a word on the time left, if one is due: hourly for a long job, and
    /// sooner if the last has proved far out.
    fn look(&mut self) -> Option<String> {
        let now = self.seconds();
        self.details = self.progress.details().clone();
        self.has_moved = self.history.record(now, self.progress.done());
        let left = self.forecast()?;
        let end = now + left.seconds;
        let is_due = match self.warned {
            None => now > FIRST_WORD && end > HOUR,
            Some((then, told)) => {
                now > then + HOUR || now > 4.0 * then && !(told / 4.0..4.0 * told).contains(&end)
            }
        };
        if !is_due {
            return None;
        }
        self.warned = Some((now, end));
        let name = self.details.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        Some(format!(
            "{name}{} are done. At the growth so far, the rest will take {left}.",
            self.count()
        ))
    }

    fn forecast(&self) -> Option<Forecast> {
        let Details { resumed_at, growth, .. } = self.details;
        self.history.forecast(self.seconds(), resumed_at, self.progress.total, growth)
    }

    /// Like `3 of 64 games`.
    fn count(&self) -> String {
        let Progress { steps, total, .. } = &*self.progress;
        let of = if *total > 0 { format!(" of {}", grouped(*total)) } else { String::new() };
        format!("{}{of} {steps}", grouped(self.progress.done()))
    }

    fn status(&self, slow_parts: &str) -> String {
        let rate = self.history.rate(self.details.resumed_at) as u64;
        let phrases = [
            Some(self.count()),
            self.forecast().map(|left| format!("{left} left")),
            (!slow_parts.is_empty()).then(|| format!("still on {slow_parts}")),
            Some(self.details.remark.clone()).filter(|remark| !remark.is_empty()),
            (rate > 0).then(|| format!("{}/s", grouped(rate))),
        ];
        joined(phrases.into_iter().flatten(), ", ")
    }
}
