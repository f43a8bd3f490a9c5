//! SIGINT and SIGTERM.
//!
//! The first signal cancels the run, so that a job saves its work and unwinds. A job that does
//! not look is ended for it, unless it has work to save. A second Ctrl-C ends the process at once,
//! which every stored file survives.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::run::Cancel;

static SIGNAL: AtomicU8 = AtomicU8::new(0);
/// Signals come to the process as a whole, so all its runs share this.
pub static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);

/// The shell's code for the signal that arrived: 130 or 143.
pub fn exit_code() -> u8 {
    128 + SIGNAL.load(Ordering::Relaxed)
}

/// Starts listening. Without this, or if it fails, a signal ends the process as a crash would.
#[cfg(unix)]
pub fn listen() {
    use std::time::Duration;
    use std::{process, thread};

    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // Catching SIGXFSZ turns a file-size limit into an ordinary write error.
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else {
        return;
    };
    let _ = thread::Builder::new().spawn(move || {
        let Some(first) = signals.forever().find(|&signal| signal != SIGXFSZ) else { return };
        SIGNAL.store(first as u8, Ordering::Relaxed);
        CANCEL.request();
        // `timeout` and batch systems send one signal twice, to the process and to its group.
        thread::sleep(Duration::from_millis(250));
        signals.pending().for_each(drop);
        while CANCEL.has_work_to_save() && !signals.pending().any(|next| next == SIGINT) {
            thread::sleep(Duration::from_millis(50));
        }
        process::exit(exit_code().into());
    });
}

#[cfg(not(unix))]
pub fn listen() {}
