//! Text from people and for people.

pub mod delimited;
pub mod dot;
pub mod file;
pub mod harmless;
pub mod number;
pub mod printed;
pub mod show;
