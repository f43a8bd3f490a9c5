//! Text from people and for people.

pub mod arena;
pub mod delimited;
pub mod dot;
pub mod file;
pub mod graph6;
pub mod harmless;
pub mod names;
pub mod number;
pub mod printed;
pub mod show;
