//! Ctrl-C, the other signals that ask for a stop, and the bus error of a table that has gone.
//!
//! The first signal cancels the run, so that a job saves its work and unwinds. A job that does
//! not look is ended for it, unless it has work to save. A second Ctrl-C ends the process at once,
//! which every stored file survives.

use std::sync::{LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crate::run::Cancel;
use crate::system::{self, INTERRUPT};
use crate::table;

/// `timeout` and batch systems send one signal twice within this, to the process and to its group.
const ECHO: Duration = Duration::from_millis(250);

static FIRST: OnceLock<(i32, Instant)> = OnceLock::new();
/// Signals come to the process as a whole, so all its runs share this.
pub static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);

pub fn listen() {
    system::on_stop_signal(arrive);
    system::on_bus_error(|address, write| {
        table::name_at(address, |name| {
            ["gametab: ", name.unwrap_or("a file"), ": ", table::OVERWRITTEN, "\n"]
                .into_iter()
                .for_each(write);
        });
    });
}

/// Acts on a signal, or on a Ctrl-C that a line editor has read as a key.
pub fn arrive(signal: i32) {
    if FIRST.set((signal, Instant::now())).is_ok() {
        CANCEL.request();
        let _ = thread::Builder::new().spawn(|| {
            thread::sleep(ECHO);
            while CANCEL.has_work_to_save() {
                thread::sleep(ECHO / 5);
            }
            die_if_signalled();
        });
    } else if signal == INTERRUPT && FIRST.get().is_some_and(|first| first.1.elapsed() > ECHO) {
        die_if_signalled();
    }
}

pub fn die_if_signalled() {
    if let Some(&(signal, _)) = FIRST.get() {
        system::die_of(signal);
    }
}
