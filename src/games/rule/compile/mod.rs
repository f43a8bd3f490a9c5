//! Compiling rules to machine code. Only this module uses Cranelift.
//!
//! The code lists one position's options, and does one [`Task`] with them. It works in 64 bits. A
//! position that meets an overflow or a division by zero is left to the interpreter, which alone decides
//! what such things mean. Where [`Compiled::new`] returns `None`, all positions are.

#[cfg_attr(not(feature = "cli"), path = "absent.rs")]
mod code;
#[cfg(feature = "cli")]
mod distinct;
#[cfg(feature = "cli")]
mod expression;
#[cfg(feature = "cli")]
mod function;

pub use code::Compiled;

use super::grid::Bounds;
use super::language::Point;

#[derive(Clone, Copy)]
pub enum Task {
    /// Marks the value of each option whose parts are all solved in a grid for this box, and records
    /// the others.
    Mark(Bounds),
    /// Records every option, of a position of any size.
    Record,
    /// Stops at the first option, of a position of any size.
    Any,
    /// Stops at the first option whose bit is set. The points of this box have their bits at these
    /// strides. The rules never split, and the position is known to pass `where`.
    Probe(Bounds, Point),
}

/// How a position's listing ended.
pub enum Listed {
    /// `recorded` is how many words it wrote: for each option, how many numbers its parts have in all,
    /// and then those numbers. A score counts as one more. `has_option` is only kept in misère play, and only of marked options.
    Done {
        has_option: bool,
        recorded: usize,
    },
    /// The position fails `where`.
    Excluded,
    TooManySteps,
    /// It has stopped at the option that it sought.
    Found,
    /// The interpreter must list this position.
    Failed,
}
