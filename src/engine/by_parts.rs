//! A judge of misère play for a game that players see whole, and that another ruleset splits into parts.

use super::judge::Judge;
use super::ruleset::{Convention, Ruleset, for_options_while};
use super::solver::misere_judge;
use crate::error::Result;
use crate::run::Run;

/// `G`'s positions have one part each, and so do its options.
pub struct ByParts<'a, G: Ruleset, Part> {
    game: &'a G,
    parts: &'a dyn Fn(&G::Part) -> Vec<Part>,
    search: Box<dyn Judge<Part> + Send + 'a>,
}

impl<'a, G: Ruleset, Part> ByParts<'a, G, Part> {
    /// `parts` turns a position of `game` into an equal sum of `rules`.
    pub fn new(
        game: &'a G,
        rules: &'a impl Ruleset<Part = Part>,
        parts: &'a dyn Fn(&G::Part) -> Vec<Part>,
        run: &'a Run,
    ) -> Self {
        ByParts { game, parts, search: misere_judge(rules, run) }
    }
}

impl<G: Ruleset, Part> Judge<G::Part> for ByParts<'_, G, Part> {
    fn convention(&self) -> Convention {
        Convention::Misere
    }

    fn value(&mut self, sum: &[G::Part]) -> Result<Option<u64>> {
        self.search.value(&(self.parts)(&sum[0]))
    }

    fn wins_in(
        &mut self,
        sum: &[G::Part],
        _: usize,
        _: Option<u64>,
        most: usize,
    ) -> Result<Vec<Vec<G::Part>>> {
        let mut wins = Vec::new();
        for_options_while(self.game, &sum[0], |left| {
            wins.extend((self.value(left)? == Some(0)).then(|| left.to_vec()));
            Ok(wins.len() < most)
        })?;
        Ok(wins)
    }
}
