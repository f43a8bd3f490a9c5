//! Not built yet.

use crate::error::{Result, refuse};

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<()> {
    refuse!("plot is not built yet")
}
