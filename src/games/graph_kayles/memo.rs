//! What the search knows of graphs: exactly by their forms, and probably by their fingerprints.

use super::form::{Form, LENGTHS};
use crate::engine::search::{Candidates, Memo, PackedMemo, hash, prefetch};
use crate::error::Result;
use crate::store::Checkpoint;

/// The table of fingerprints follows those of the forms.
const FINGERPRINTS: usize = LENGTHS.len();

pub struct GraphMemo(PackedMemo);

impl GraphMemo {
    pub fn new(threads: usize, bytes: usize) -> Result<Self> {
        Ok(GraphMemo(PackedMemo::new(&[&LENGTHS[..], &[1]].concat(), threads, bytes)?))
    }

    #[inline(always)]
    pub fn prefetch(&self, fingerprint: u64) {
        prefetch(self.0.view(FINGERPRINTS).first_word(&[fingerprint]));
    }

    /// The value of some graph with this fingerprint, or else [`Candidates::LIMIT`].
    #[inline(always)]
    pub fn guess(&self, fingerprint: u64) -> u8 {
        self.0.view(FINGERPRINTS).get(&[fingerprint]).small_value()
    }

    /// Returns whether there is room for more.
    #[inline]
    pub fn remember(&self, fingerprint: u64, value: u64) -> bool {
        self.0.narrow(FINGERPRINTS, &[fingerprint], Candidates::only(value))
    }
}

impl Memo<Form> for GraphMemo {
    #[inline]
    fn get(&self, form: &Form) -> Candidates {
        self.0.view(form.length.into()).get(&form.words)
    }

    #[inline]
    fn narrow(&self, form: &Form, candidates: Candidates) -> bool {
        self.0.narrow(form.length.into(), &form.words, candidates)
    }

    fn is_crowded(&self) -> bool {
        self.0.is_crowded()
    }

    fn make_room(&mut self) -> Result<()> {
        self.0.make_room();
        Ok(())
    }

    fn len(&self) -> usize {
        (0..FINGERPRINTS).map(|table| self.0.len_of(table)).sum()
    }

    fn hash(&self, form: &Form) -> u64 {
        hash(&form.words)
    }

    fn save(&self, checkpoint: &Checkpoint) -> Result<()> {
        self.0.save(checkpoint)
    }

    fn load(&mut self, checkpoint: &Checkpoint) -> Result<bool> {
        self.0.load(checkpoint)
    }
}
