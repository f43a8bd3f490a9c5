//! The option `--nodes`.

use crate::error::{Result, refuse};
use crate::games::boxing::NODES;
use crate::text::number;

const MOST_NODES: u64 = 1_000_000_000;

#[derive(clap::Args)]
pub struct Budget {
    /// The player's budget for a move; the default takes about 50 ms
    #[arg(long, value_name = "N", default_value_t = NODES, value_parser = nodes)]
    pub nodes: u64,
}

fn nodes(typed: &str) -> Result<u64> {
    match number::positive(typed)? {
        nodes if nodes <= MOST_NODES => Ok(nodes),
        _ => refuse!("the budget goes up to 1e9 nodes"),
    }
}
