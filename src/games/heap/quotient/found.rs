//! A quotient, whole or partial, with the class of each heap.

use serde::{Deserialize, Serialize};

use super::monoid::{Element, IDENTITY, Monoid};
use crate::games::heap::Rules;
use crate::games::heap::period::{Pattern, Theorem};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quotient {
    pub monoid: Monoid,
    /// Φ of each heap from 0 to the last that the monoid is of.
    pub classes: Vec<Element>,
    /// Each heap at which the partial quotient grew.
    pub growth: Vec<Growth>,
    /// A proved period of Φ. With it, the quotient is the whole one.
    pub period: Option<Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    pub from_heap: u64,
    pub order: u64,
    pub p_size: u64,
}

/// The largest take, if the period theorem covers these rules.
pub fn covers(rules: &Rules) -> Option<usize> {
    match Theorem::of(rules)? {
        Theorem::GuySmith { largest_take } | Theorem::Subtraction { largest_take } => {
            Some(largest_take)
        }
        _ => None,
    }
}

impl Default for Quotient {
    /// That of the heap 0.
    fn default() -> Self {
        let (classes, growth) = (vec![IDENTITY], Vec::new());
        Quotient { monoid: Monoid::trivial(), classes, growth, period: None }
    }
}

impl Quotient {
    pub fn last_heap(&self) -> u64 {
        self.classes.len() as u64 - 1
    }

    /// Whether it judges every sum of heaps up to this one.
    pub fn reaches(&self, heap: u64) -> bool {
        self.period.is_some() || heap <= self.last_heap()
    }

    /// Φ of a heap that it reaches.
    pub fn class(&self, heap: u64) -> Element {
        let early = self.period.and_then(|Pattern { preperiod, period, .. }| {
            Some(preperiod as u64 + heap.checked_sub(preperiod as u64)? % period as u64)
        });
        self.classes[early.unwrap_or(heap) as usize]
    }

    /// The class of `start` plus some heaps that it reaches.
    pub fn with_heaps(&self, start: Element, heaps: &[u64]) -> Element {
        heaps.iter().fold(start, |class, &heap| self.monoid.product(class, self.class(heap)))
    }

    /// Whether one that was read names nothing that it lacks.
    pub fn is_sound(&self) -> bool {
        let is_within = |Pattern { preperiod, period, saltus }| {
            period > 0 && saltus == 0 && preperiod.saturating_add(period) <= self.classes.len()
        };
        !self.classes.is_empty()
            && self.classes.iter().all(|&class| (class as usize) < self.monoid.order())
            && self.period.is_none_or(is_within)
    }
}
