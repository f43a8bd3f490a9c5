//! The tests of one position that no cone wins for: `where`, segments, and moves that have no shape.
//!
//! Those moves may lead anywhere, so they need a bit for each point of the box. They are listed only as
//! far as the first that wins.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::layout::Layout;
use super::segment::Segment;
use crate::engine::Convention;
use crate::error::Result;
use crate::formula::{Steps, too_many_steps};
use crate::games::rule::compile::{Compiled, Listed};
use crate::games::rule::grid::Bounds;
use crate::games::rule::language::{Point, Program};
use crate::run::Run;

pub struct Candidates<'a> {
    pub program: &'a Program,
    pub convention: Convention,
    pub layout: Layout,
    /// Whether `where` has not been tested yet.
    pub tests_where: bool,
    /// Whether a position that has no move, in misère play, has not been ruled out yet.
    pub tests_moves: bool,
    /// The code for that test.
    pub any_move: Option<Arc<Compiled>>,
    pub segments: Vec<Segment>,
    pub listed: Vec<usize>,
    pub compiled: Option<Compiled>,
    /// The P-positions so far of all bands, if any statement is listed.
    pub lost: Arc<Vec<AtomicU64>>,
    /// The box as far as the end of this band. Later bands lag behind it.
    pub solved: Bounds,
    pub run: &'a Run,
}

impl Candidates<'_> {
    /// Whether every candidate is a P-position.
    pub fn all_pass(&self) -> bool {
        !self.tests_where && !self.tests_moves && self.segments.is_empty() && self.listed.is_empty()
    }

    /// `None` if that depends on an option that is later than the point, or outside the box.
    pub fn is_lost(&mut self, point: &Point) -> Result<Option<bool>> {
        let (program, bit) = (self.program, self.layout.bit(point));
        if self.segments.iter_mut().any(|it| it.wins(point, bit))
            || self.tests_where && !program.admits(point)?
        {
            return Ok(Some(false));
        }
        if !self.listed.is_empty() {
            self.run.check()?;
            let wins = match self
                .compiled
                .as_ref()
                .map(|code| code.probe(point, &self.lost, bit as usize))
            {
                Some(Listed::Found) => Some(true),
                Some(Listed::Done { .. }) => Some(false),
                Some(Listed::TooManySteps) => return Err(program.at(point)(too_many_steps())),
                _ => self.interpret(point, bit)?,
            };
            if wins != Some(false) {
                return Ok(wins.map(|_| false));
            }
        }
        Ok(Some(!self.tests_moves || self.has_move(point)?))
    }

    fn has_move(&self, point: &Point) -> Result<bool> {
        let program = self.program;
        match self.any_move.as_ref().map(|code| code.record(point, &mut Vec::new())) {
            Some(Listed::Found) => Ok(true),
            Some(Listed::Done { .. }) => Ok(false),
            _ => {
                let steps = &mut Steps::new(self.run);
                Ok(!program.for_each_option(&program.statements, point, steps, &mut |_| false)?)
            }
        }
    }

    /// Whether a listed move wins, if that is known.
    fn interpret(&self, point: &Point, own: u64) -> Result<Option<bool>> {
        let statements = self.listed.iter().map(|&index| &self.program.statements[index]);
        let mut are_all_known = true;
        let none_wins = self.program.for_each_option(
            statements,
            point,
            &mut Steps::new(self.run),
            &mut |parts| {
                let Some(option) = parts.first() else { return self.convention.is_misere() };
                let bit = self
                    .solved
                    .contains(option)
                    .then(|| self.layout.bit(option))
                    .filter(|&bit| bit < own);
                are_all_known &= bit.is_some();
                !bit.is_some_and(|bit| {
                    self.lost[bit as usize / 64].load(Relaxed) >> (bit % 64) & 1 == 1
                })
            },
        )?;
        Ok((are_all_known || !none_wins).then_some(!none_wins))
    }

    pub fn add_lost(&mut self, point: &Point) {
        let bit = self.layout.bit(point);
        self.segments.iter_mut().for_each(|segment| segment.add_lost(point, bit));
        if !self.listed.is_empty() {
            self.lost[bit as usize / 64].fetch_or(1 << (bit % 64), Relaxed);
        }
    }
}
