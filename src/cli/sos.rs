//! Not built yet.

use crate::error::{Result, refuse};

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<super::shared::Status> {
    refuse!("sos is not built yet")
}

/// Not built yet
#[derive(clap::Args)]
pub struct PlayArgs {}

pub fn play(_: PlayArgs) -> Result<()> {
    refuse!("sos is not built yet")
}
