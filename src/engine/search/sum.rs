//! A position as a sum: a Nim heap for all that is known, and the parts still to be solved.

use std::hash::Hash;

use super::candidates::Candidates;
use super::memo::Memo;
use super::scan::Searchable;
use super::worker::{Searched, Worker};

/// What can be said of parts without searching.
pub struct Knowledge<'a, G: Searchable> {
    pub game: &'a G,
    pub memo: &'a G::Memo,
}

impl<G: Searchable> Clone for Knowledge<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Searchable> Copy for Knowledge<'_, G> {}

impl<G: Searchable> Knowledge<'_, G> {
    pub fn of(self, part: &G::Part) -> Candidates {
        self.game.evident_value(part).map_or_else(|| self.memo.get(part), Candidates::only)
    }
}

/// A position with its legal moves, in the search's terms.
pub struct Split<Part> {
    /// The value of whatever is in no part.
    pub nimber: u64,
    pub parts: Vec<Part>,
    pub moves: Vec<Change<Part>>,
}

/// What one move adds to a position. Under xor, to take a part away is to add it again.
pub struct Change<Part> {
    pub nimber: u64,
    pub parts: Vec<Part>,
}

impl<Part: Clone + Eq + Hash> Split<Part> {
    pub(super) fn sum<G: Searchable<Part = Part>>(&self, knowledge: Knowledge<G>) -> Sum<Part> {
        Sum::of(self.nimber, &self.parts, knowledge)
    }

    /// The position after each move.
    pub(super) fn options<G: Searchable<Part = Part>>(
        &self,
        knowledge: Knowledge<G>,
    ) -> Vec<Sum<Part>> {
        let whole = self.sum(knowledge);
        let after =
            |change: &Change<Part>| whole.clone().plus(change.nimber, &change.parts, knowledge);
        self.moves.iter().map(after).collect()
    }
}

#[derive(Clone)]
pub struct Sum<Part> {
    pub known: u64,
    /// With their efforts, the easiest first. Equal parts cancel, so no two are equal.
    pub open: Vec<(Part, f32)>,
}

impl<Part: Clone + Eq + Hash> Sum<Part> {
    pub fn of<G: Searchable<Part = Part>>(
        nimber: u64,
        parts: &[Part],
        knowledge: Knowledge<G>,
    ) -> Self {
        Sum { known: 0, open: Vec::new() }.plus(nimber, parts, knowledge)
    }

    fn plus<G: Searchable<Part = Part>>(
        mut self,
        nimber: u64,
        parts: &[Part],
        knowledge: Knowledge<G>,
    ) -> Self {
        self.known ^= nimber;
        for part in parts {
            if let Some(value) = knowledge.of(part).value() {
                self.known ^= value;
            } else if let Some(twin) = self.open.iter().position(|open| open.0 == *part) {
                self.open.remove(twin);
            } else {
                let effort = knowledge.game.effort(part);
                let place = self.open.partition_point(|open| open.1 < effort);
                self.open.insert(place, (part.clone(), effort));
            }
        }
        self
    }

    pub fn effort(&self) -> f32 {
        self.open.iter().map(|open| open.1).sum()
    }

    /// Takes in what has been solved since the sum was made, and says what its value may be.
    pub fn refresh<G: Searchable<Part = Part>>(&mut self, knowledge: Knowledge<G>) -> Candidates {
        self.open.retain(|(part, _)| {
            let value = knowledge.memo.get(part).value();
            self.known ^= value.unwrap_or(0);
            value.is_none()
        });
        match &self.open[..] {
            [] => Candidates::only(self.known),
            [(part, _)] => knowledge.memo.get(part).xor(self.known),
            _ => Candidates::ANY,
        }
    }

    /// [`Sum::refresh`], for whether the value is 0 if that is known.
    pub fn known_zero<G: Searchable<Part = Part>>(
        &mut self,
        knowledge: Knowledge<G>,
    ) -> Option<bool> {
        let candidates = self.refresh(knowledge);
        (candidates.value().is_some() || !candidates.allows(0)).then(|| candidates.allows(0))
    }

    /// Whether the value is 0: solves all parts but the hardest, and asks one question of that.
    pub fn is_zero<G: Searchable<Part = Part>>(&self, worker: &mut Worker<G>) -> Searched<bool> {
        let Some((hardest, others)) = self.open.split_last() else { return Ok(self.known == 0) };
        let mut wanted = self.known;
        for (part, _) in others {
            wanted ^= worker.value(part)?;
        }
        worker.has_value(&hardest.0, wanted)
    }
}
