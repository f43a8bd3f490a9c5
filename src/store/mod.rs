//! The folder of tables and checkpoints: finding, locking, growing and resuming them.

pub mod checkpoint;
pub mod digest;
mod folder;

pub use checkpoint::Checkpoint;
pub use folder::Store;
