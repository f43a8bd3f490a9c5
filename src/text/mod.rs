//! Text from people and for people.

pub mod delimited;
pub mod file;
pub mod number;
pub mod show;
