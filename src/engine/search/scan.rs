//! What the search asks of a game: to look up the pieces of every option of a part.

use std::borrow::Cow;

use super::candidates::Candidates;
use super::memo::Memo;
use crate::engine::ruleset::{Ruleset, for_options_while};
use crate::error::Result;

/// A ruleset with a memo for its parts, and a way to scan them. Any ruleset can be searched through
/// [`super::NimberSearch::of_any`]; a game implements this to be faster.
pub trait Searchable: Ruleset + Sized {
    type Memo: Memo<Self::Part>;
    type Scan: Scan<Self>;

    /// What the game calls its parts.
    const PARTS: &str = "parts";

    /// Threads keep out of each other's way in options that take this much effort.
    const SHARED_EFFORT: f32 = 4096.0;

    /// Values from here up are rare among options. Seeking one would solve nearly every option, so
    /// it is cheaper to work up from the least candidate, and stop at the part's own value.
    const RARE: u64 = 8;

    /// A value that needs no search, such as 0 where the second player can mirror every move.
    fn evident_value(&self, _part: &Self::Part) -> Option<u64> {
        None
    }
}

/// A part of an option, whose value is not known yet.
#[derive(Clone, Copy)]
pub struct Piece<Draft> {
    pub draft: Draft,
    pub candidates: Candidates,
    pub effort: f32,
    /// The option's place in the scan.
    pub option: u32,
}

/// The options of the part that was scanned last.
///
/// Most options are never searched. So where an exact key is dear, a scan may leave its pieces as
/// drafts, and only guess at their values. A guess changes the order of the search, and no value.
pub trait Scan<G: Searchable>: Default {
    /// A piece, until the search needs it as a part.
    type Draft;
    /// What the drafts of one scan have in common.
    type Source: Default;

    /// Whether the scan makes guesses.
    const GUESSES: bool = false;

    /// Scans `part`, and rules out the value of each option that is fully known. If they all are,
    /// the result is their [`Candidates::mex`]. The scan may stop once `asked` is ruled out.
    fn run(
        &mut self,
        game: &G,
        part: &G::Part,
        asked: Option<u64>,
        memo: &G::Memo,
    ) -> Result<Candidates>;

    /// The work done, in nodes: about one for each option.
    fn nodes(&self) -> u64;

    /// For each option, the xor of the values of its known pieces.
    fn known(&self) -> impl Iterator<Item = u64>;

    /// Appends the other pieces. It is called at most once for each run.
    fn take_open(&mut self, pieces: &mut Vec<Piece<Self::Draft>>, source: &mut Self::Source);

    fn part<'a>(game: &G, source: &Self::Source, draft: &'a Self::Draft) -> Cow<'a, G::Part>;

    /// The value that an option probably has.
    fn guess(_source: &Self::Source, _option: u32) -> Option<u64> {
        None
    }

    /// Keeps the value of a draft for later guesses. Returns whether the memo has room for more.
    fn remember(_memo: &G::Memo, _draft: &Self::Draft, _value: u64) -> bool {
        true
    }
}

/// The scan for any ruleset, by way of [`Ruleset::options`].
pub struct ByOptions<Part> {
    known: Vec<u64>,
    open: Vec<Piece<Part>>,
}

impl<Part> Default for ByOptions<Part> {
    fn default() -> Self {
        ByOptions { known: Vec::new(), open: Vec::new() }
    }
}

impl<G: Searchable> Scan<G> for ByOptions<G::Part> {
    type Draft = G::Part;
    type Source = ();

    fn run(
        &mut self,
        game: &G,
        part: &G::Part,
        asked: Option<u64>,
        memo: &G::Memo,
    ) -> Result<Candidates> {
        self.known.clear();
        self.open.clear();
        let mut candidates = Candidates::ANY;
        let is_wanted = |candidates: Candidates| asked.is_none_or(|value| candidates.allows(value));
        for_options_while(game, part, |left| {
            let (option, before, mut known) = (self.known.len() as u32, self.open.len(), 0);
            // Two equal parts cancel.
            let left = if matches!(left, [a, b] if a == b) { &[] } else { left };
            for part in left {
                let found = memo.get(part);
                match found.value() {
                    Some(value) => known ^= value,
                    None => self.open.push(Piece {
                        draft: part.clone(),
                        candidates: found,
                        effort: 0.0,
                        option,
                    }),
                }
            }
            if self.open.len() == before {
                candidates.rule_out(known);
            }
            self.known.push(known);
            Ok(is_wanted(candidates))
        })?;
        if is_wanted(candidates) {
            self.open.iter_mut().for_each(|piece| piece.effort = game.effort(&piece.draft));
            if self.open.is_empty() {
                candidates = candidates.mex();
            }
        }
        Ok(candidates)
    }

    fn nodes(&self) -> u64 {
        self.known.len() as u64 + 1
    }

    fn known(&self) -> impl Iterator<Item = u64> {
        self.known.iter().copied()
    }

    fn take_open(&mut self, pieces: &mut Vec<Piece<G::Part>>, (): &mut ()) {
        pieces.append(&mut self.open);
    }

    fn part<'a>(_: &G, (): &(), part: &'a G::Part) -> Cow<'a, G::Part> {
        Cow::Borrowed(part)
    }
}
