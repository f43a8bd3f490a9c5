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

const MIB: f64 = (1 << 20) as f64;
/// The most that the program's own code takes.
const CODE: f64 = 12.0 * MIB;
/// The most bytes that a thread can touch in a second.
const FASTEST: f64 = 1e10;

pub fn hold(budget: u64, threads: usize) {
    let budget = budget as f64;
    // The gap between the two is for the code, and for what comes between two looks.
    let (most_own, promised) = (1.15 * budget + 12.0 * MIB, 1.2 * budget + 32.0 * MIB);
    let watch = move || {
        while let Some(Resident { own, mapped }) = Resident::now() {
            let (own, mapped) = (own as f64, mapped as f64);
            if own > most_own {
                complain(format!(
                    "the job needs more memory than the limit (--memory) of {}",
                    size(budget)
                ));
                process::exit(2);
            } else if mapped > CODE && own + mapped > budget {
                release_pages();
            }
            let seconds = (promised - own - mapped) / FASTEST / threads as f64;
            thread::sleep(Duration::from_secs_f64(seconds.clamp(0.0005, 0.25)));
        }
    };
    let _ = thread::Builder::new().spawn(watch);
}
