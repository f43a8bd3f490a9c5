//! Conjectures, comparisons and plots. These know tables, and no game.

pub mod check;
mod data;
pub mod diff;
mod formula;
pub mod plot;
mod scan;
mod sheet;

pub use data::{Data, Value};
pub use formula::{Formula, Selection};
