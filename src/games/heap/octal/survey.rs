//! What the solved heaps show: how often each value occurs, the best space, and its rare heaps.

use super::moves::Moves;
use super::space::{Census, Space};
use crate::games::heap::values::{Value, Values, at_any_width};

/// A heap cannot be settled from the heaps that are kept.
#[derive(Debug)]
pub struct OutOfReach;

pub struct Survey {
    pub moves: Moves,
    pub census: Census,
    pub space: Space,
    /// The rare heaps, ascending.
    pub rare: Vec<usize>,
    /// The largest smaller part that a split may be given. Past it, heaps have been cut out.
    pub reach: usize,
    /// The values before this are in the census.
    counted: usize,
    /// When the space was last chosen: how many values there were, and their bound.
    chosen_at: (usize, usize),
}

impl Survey {
    /// `census` counts the first `counted` values, and any that were cut out past `reach`.
    pub fn new(moves: Moves, census: Census, counted: usize, reach: usize) -> Self {
        let space = Space { mask: 1, parity: None };
        Survey { moves, census, space, rare: Vec::new(), reach, counted, chosen_at: (0, 0) }
    }

    pub fn bound(&self) -> usize {
        self.census.bound()
    }

    /// Whether no heap has been cut out.
    pub fn is_whole(&self) -> bool {
        self.reach == usize::MAX
    }

    pub fn last_rare(&self) -> usize {
        self.rare.last().copied().unwrap_or(0)
    }

    /// Takes in new values that are known to be common.
    #[inline(always)]
    pub fn add_common(&mut self, values: &Values) {
        let from = self.counted.max(1).min(values.len());
        at_any_width!(values, values => self.census.add(from, &values[from..]));
        self.counted = values.len();
    }

    /// Takes in any new values. Returns whether that has changed the space or the bound.
    pub fn update(&mut self, values: &Values) -> Result<bool, OutOfReach> {
        let (from, known) = (self.counted.max(1), self.rare.len());
        self.add_common(values);
        self.list_rare(values, from);
        let (len, bound) = self.chosen_at;
        let has_aged = self.rare.len() > known && values.len() > len + len / 16;
        let is_stray = self.last_rare() > self.reach;
        if !has_aged && !is_stray && bound == self.bound() {
            return Ok(false);
        }
        let (space, count) = self.census.best_space(self.moves.split_parity());
        let changed = space != self.space || bound != self.bound();
        (self.space, self.chosen_at) = (space, (values.len(), self.bound()));
        if changed {
            self.rare.clear();
            self.list_rare(values, 1);
        }
        // The census knows of rare heaps that were cut out, too.
        let all_kept = self.last_rare() <= self.reach && self.rare.len() as u64 == count;
        all_kept.then_some(changed).ok_or(OutOfReach)
    }

    /// Records that the heaps after `reach` were cut out, up to an even `count` of them.
    pub fn cut(&mut self, reach: usize, count: usize) {
        (self.reach, self.counted) = (reach, self.counted - count);
        self.chosen_at.0 = 0;
    }

    fn list_rare(&mut self, values: &Values, from: usize) {
        let space = self.space;
        at_any_width!(values, values => {
            let heaps = from..values.len();
            self.rare.extend(heaps.filter(|&heap| space.is_rare(values[heap].index(), heap)));
        });
    }
}
