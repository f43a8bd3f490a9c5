//! Not built yet.

use crate::error::{Result, refuse};

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<super::shared::Status> {
    refuse!("check is not built yet")
}
