//! SIGINT and SIGTERM.
//!
//! The first signal makes [`check`] fail, so that a job saves its work and unwinds. A job that
//! does not look is ended for it, unless it holds a [`Grace`]. A second Ctrl-C ends the process
//! at once, which every stored file survives.

use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};

use crate::error::{Error, Result};

static SIGNAL: AtomicU8 = AtomicU8::new(0);
static GRACES: AtomicUsize = AtomicUsize::new(0);

pub fn check() -> Result<()> {
    if SIGNAL.load(Ordering::Relaxed) == 0 { Ok(()) } else { Err(Error::Interrupted) }
}

/// The shell's code for the signal that arrived: 130 or 143.
pub fn exit_code() -> u8 {
    128 + SIGNAL.load(Ordering::Relaxed)
}

/// While one of these lives there is work to save, and a signal waits for it.
#[derive(Debug)]
pub struct Grace(());

impl Grace {
    pub fn begin() -> Self {
        GRACES.fetch_add(1, Ordering::SeqCst);
        Grace(())
    }
}

impl Drop for Grace {
    fn drop(&mut self) {
        GRACES.fetch_sub(1, Ordering::SeqCst);
    }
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
        // `timeout` and batch systems send one signal twice, to the process and to its group.
        thread::sleep(Duration::from_millis(250));
        signals.pending().for_each(drop);
        while GRACES.load(Ordering::SeqCst) > 0 && !signals.pending().any(|next| next == SIGINT) {
            thread::sleep(Duration::from_millis(50));
        }
        process::exit(exit_code().into());
    });
}

#[cfg(not(unix))]
pub fn listen() {}
