//! How long a stage has left, from how its time has grown so far.
//!
//! Suppose that n steps take c·n^k. The steps of the first quarter of the time so far, against those
//! of the rest, give k; the rest gives c. A cost that grows faster than any power gives a large k
//! that keeps rising, so its forecast is only a lower bound.

use std::fmt;

use crate::run::Growth;

/// A power above this is taken for exponential growth.
const STEEPEST: f64 = 3.5;
/// A power within this of a whole number is taken for it, since noise accounts for as much.
const NOISE: f64 = 0.2;
/// With fewer seconds or steps than these, nothing is forecast.
const FEWEST_SECONDS: f64 = 1.5;
const FEWEST_STEPS: f64 = 8.0;

/// So many steps were done after so many seconds.
#[derive(Clone, Copy)]
struct Sample {
    seconds: f64,
    done: f64,
}

#[derive(Default)]
pub struct History(Vec<Sample>);

#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub seconds: f64,
    pub is_lower_bound: bool,
}

impl History {
    /// Notes how far the stage is. Returns whether that is further than before.
    pub fn record(&mut self, seconds: f64, done: u64) -> bool {
        let sample = Sample { seconds, done: done as f64 };
        match &mut self.0[..] {
            [.., last] if last.done == sample.done => return false,
            // Old samples may lie further apart.
            [.., before, last] if seconds < 1.1 * before.seconds => *last = sample,
            _ => self.0.push(sample),
        }
        true
    }

    /// Steps a second, of late.
    pub fn rate(&self, first: u64) -> f64 {
        self.landmarks(first).map_or(0.0, |[_, a, b]| (b.done - a.done) / (b.seconds - a.seconds))
    }

    /// The time left, `now` seconds into a stage that goes from the step `first` to `total`.
    pub fn forecast(&self, now: f64, first: u64, total: u64, growth: Growth) -> Option<Forecast> {
        let done = self.0.last().map_or(0.0, |last| last.done);
        if growth == Growth::Uniform && done < FEWEST_STEPS {
            let begun =
                done + std::thread::available_parallelism().map_or(1.0, |cores| cores.get() as f64);
            let seconds = now * (total as f64 / begun - 1.0);
            return (seconds > 0.0).then_some(Forecast { seconds, is_lower_bound: true });
        }
        let ([start, middle, last], total) = (self.landmarks(first)?, total as f64);
        let is_stalled = now > 2.0 * last.seconds;
        if last.seconds < FEWEST_SECONDS
            || last.done < start.done + FEWEST_STEPS
            || last.done >= total
            || is_stalled
        {
            return None;
        }
        let cost = |power: f64, from: f64, to: f64| {
            (to / last.done).powf(power) - (from / last.done).powf(power)
        };
        let is_too_low = |power: &f64| {
            cost(*power, middle.done, last.done) * middle.seconds
                < cost(*power, start.done, middle.done) * (last.seconds - middle.seconds)
        };
        let (power, is_lower_bound) = match growth {
            Growth::Even | Growth::Uniform => (1.0, false),
            _ if last.done >= 2.0 * start.done && middle.done > start.done => {
                let power = (20..800)
                    .map(|k| f64::from(k) / 20.0)
                    .take_while(is_too_low)
                    .last()
                    .unwrap_or(1.0);
                (
                    if (power - power.round()).abs() < NOISE { power.round() } else { power },
                    power > STEEPEST,
                )
            }
            Growth::Quadratic => (2.0, false),
            Growth::Unknown => (1.0, true),
        };
        let scale = (last.seconds - middle.seconds) / cost(power, middle.done, last.done);
        let seconds = scale * cost(power, last.done, total) - (now - last.seconds);
        (seconds > 0.0).then_some(Forecast { seconds, is_lower_bound })
    }

    /// The start, the sample about a quarter of the way through the time, and the last.
    fn landmarks(&self, first: u64) -> Option<[Sample; 3]> {
        let (start, last) = (Sample { seconds: 0.0, done: first as f64 }, *self.0.last()?);
        let middle = self.0.iter().rfind(|sample| sample.seconds <= last.seconds / 4.0);
        let middle = middle.copied().filter(|middle| middle.done > start.done).unwrap_or(start);
        (last.done > middle.done).then_some([start, middle, last])
    }
}

/// Like `about 3 days`.
impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const YEAR: f64 = 365.0 * 86_400.0;
        let units = [(YEAR, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
        let (size, unit) =
            units.into_iter().find(|unit| self.seconds >= 2.0 * unit.0).unwrap_or((1.0, "seconds"));
        match (self.seconds / size).round().max(2.0) {
            _ if self.seconds > 100.0 * YEAR => f.write_str("over a century"),
            count if self.is_lower_bound => write!(f, "at least {count} {unit}"),
            count => write!(f, "about {count} {unit}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The forecast after six seconds of a job whose first n steps take `time(n)`, and the truth.
    fn watch(time: impl Fn(f64) -> f64, first: u64, total: u64, growth: Growth) -> (Forecast, f64) {
        let (mut history, mut done) = (History::default(), first);
        for now in (1..=60).map(|tick| f64::from(tick) / 10.0) {
            while time((done + 1) as f64) - time(first as f64) <= now {
                done += 1;
            }
            history.record(now, done);
        }
        let left = time(total as f64) - time(first as f64) - 6.0;
        (history.forecast(6.0, first, total, growth).unwrap(), left)
    }

    #[test]
    fn a_power_is_followed() {
        for power in [1.0, 1.5, 2.0, 3.0] {
            let (forecast, left) = watch(|n| (n / 1e4).powf(power), 0, 10_000_000, Growth::Unknown);
            assert!(
                (0.6..1.5).contains(&(forecast.seconds / left)),
                "{power}: {forecast:?}, {left}"
            );
            assert!(!forecast.is_lower_bound);
        }
    }

    #[test]
    fn exponential_growth_gives_a_lower_bound() {
        let (forecast, left) = watch(|n| 1.2_f64.powf(n - 70.0), 0, 1000, Growth::Unknown);
        assert!(forecast.is_lower_bound && forecast.seconds < left);
        assert_eq!(forecast.to_string(), "over a century");
    }

    #[test]
    fn uniform_steps_give_a_lower_bound_before_the_first_is_done() {
        let (forecast, left) = watch(|n| 7.0 * n, 0, 1_000_000, Growth::Uniform);
        assert!(forecast.is_lower_bound && (3600.0..left).contains(&forecast.seconds));
    }

    #[test]
    fn a_short_history_gives_a_lower_bound_unless_the_growth_is_known() {
        let resumed = |growth| watch(|n| (n / 1e4).powi(2), 1_000_000, 10_000_000, growth);
        assert_eq!(resumed(Growth::Unknown).0.to_string(), "at least 2 days");
        assert_eq!(resumed(Growth::Quadratic).0.to_string(), "about 11 days");
    }
}
