//! Any finite impartial game, given by its moves.

mod position;
mod read;
mod rules;
mod table;
mod values;

pub(super) use read::{EdgeList, edge_list};
pub use rules::Graph;
pub use table::{ENTRY, table};
pub use values::judge;
