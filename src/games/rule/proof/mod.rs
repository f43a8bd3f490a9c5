//! From rules to a theorem for all positions, by automata.
//!
//! What is proved rests on these alone: an `expression` becomes `cases` of linear `form`s and of `digits`,
//! and the rules become `relations`, on agreed `tracks`. A `ranking` shows that play ends, a `law` is
//! checked, and the `referee` holds a `conjecture` against it. The rest finds the `answer` to a `question` (`search`,
//! `sample`), says it (`short`, `picture`, `walnut`), keeps it (`stored`) and plays by it (`judge`).

mod answer;
mod cases;
mod conjecture;
mod digits;
mod expression;
mod form;
mod judge;
mod law;
mod picture;
mod question;
mod ranking;
mod referee;
mod relations;
mod sample;
mod search;
mod short;
mod stored;
#[cfg(test)]
mod tests;
mod tracks;
mod walnut;

pub use answer::Answer;
pub use conjecture::{Conjecture, Typed};
pub use judge::ByLaw;
pub use law::Subject;
pub use question::Question;
pub use stored::{ENTRY, find, save};
