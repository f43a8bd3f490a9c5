//! Holding the process to `--memory`.
//!
//! Jobs are refused by their estimates. Behind those, a thread watches what is really in memory. It
//! lets go of the pages of mapped tables, and ends a job whose estimate has fallen short, which every
//! stored file survives.

use std::time::Duration;
use std::{process, thread};

use super::complain;
use crate::run::Resident;
use crate::table::release_pages;
use crate::text::show::size;

/// The budget may be passed by this share of it and these bytes. That leaves room, within 20% and
/// 32 MiB, for the program's own code and for what comes between two looks.
const SHARE_OVER: f64 = 0.15;
const BYTES_OVER: f64 = (12 << 20) as f64;
/// The most bytes that a thread can touch in a second.
const FASTEST: f64 = 1e10;

pub fn hold(budget: u64, threads: usize) {
    let most = budget as f64 * (1.0 + SHARE_OVER) + BYTES_OVER;
    let watch = move || {
        while let Some(Resident { own, mapped }) = Resident::now() {
            if own as f64 > most {
                let budget = size(budget as f64);
                complain(format!(
                    "the job needs more memory than the limit (--memory) of {budget}"
                ));
                process::exit(2);
            }
            let room = most - (own + mapped) as f64;
            if room < 0.0 {
                release_pages();
            }
            thread::sleep(Duration::from_secs_f64(
                (room / FASTEST / threads as f64).clamp(0.0005, 0.25),
            ));
        }
    };
    let _ = thread::Builder::new().spawn(watch);
}
