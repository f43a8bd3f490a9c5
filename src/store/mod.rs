//! The folder of tables and checkpoints: finding, locking, growing and resuming them.

pub mod checkpoint;
pub mod digest;
mod folder;
mod transfer;

pub use checkpoint::Checkpoint;
pub use folder::Store;
pub use transfer::Transfer;
