//! The inner loop: guesses the value of every option of a graph, without searching.
//!
//! A form costs ten times as much as a fingerprint. So the scan looks pieces up by fingerprint, and
//! makes forms only to prove that an option has the value asked about.

use std::borrow::Cow;

use super::dense::{Dense, LARGEST_ASKED};
use super::form::Form;
use super::forms::Forms;
use super::graph::Graph;
use super::memo::Fingerprint;
use super::rules::{Choice, Kayles, alike};
use super::survey::Survey;
use super::vertices::Vertices;
use crate::bitset::ones;
use crate::engine::search::{Candidates, Memo, PackedMemo, Piece, Scan, Searchable};
use crate::error::Result;
use crate::run::simd::{LANES, Row, Simd, with_simd};

/// A piece with no guess has this in place of one.
const NO_GUESS: u8 = Candidates::LIMIT as u8;
/// Marks an option that has such a piece.
const OPEN: u8 = 64;
/// With this many edges to a vertex, it pays to leave out those that twins make alike.
const DENSE: usize = 4;

impl Searchable for Forms {
    type Memo = PackedMemo;
    type Scan = GraphScan;

    const PARTS: &str = "graphs";
    const SHARED_EFFORT: f32 = 256.0;
    const RARE: u64 = 4;

    #[inline]
    fn evident_value(&self, form: &Form) -> Option<u64> {
        (self.is_clever && form.has_mirror).then_some(0)
    }
}

/// The options of the graph scanned last.
#[derive(Default)]
pub struct GraphScan {
    source: Source,
    choices: Vec<Choice>,
    survey: Survey,
    /// For each option, the value of its isolated vertices and edges.
    known: Vec<u8>,
    drafts: Vec<Draft>,
    dense: Dense,
}

#[derive(Default)]
pub struct Source {
    graph: Graph,
    /// For each option, its probable value, unless it is marked [`OPEN`].
    guesses: Vec<u8>,
    /// What each survey in turn found of each vertex, if that serves for making forms.
    vertices: Vec<[Row; 2]>,
}

/// A piece with three vertices or more.
#[derive(Clone, Copy)]
pub struct Draft {
    fingerprint: u64,
    option: u16,
    order: u16,
    degrees: u16,
    choice: Choice,
    root: u8,
    guess: u8,
    /// Whether its colours come in pairs, as they do if there is a mirror strategy.
    is_paired: bool,
    effort: f32,
}

impl GraphScan {
    #[inline(always)]
    fn scan(
        &mut self,
        simd: impl Simd,
        game: &Forms,
        form: &Form,
        asked: Option<u64>,
        memo: &PackedMemo,
    ) -> Candidates {
        self.source.graph.refill(
            #[inline(always)]
            |edges| form.list_edges(edges),
        );
        self.known.clear();
        self.dense.nodes = 0;
        if asked.is_none_or(|value| value <= LARGEST_ASKED)
            && game.is_dense(form.order.into(), 2 * self.source.graph.edges().len())
            && let Some(found) = self.search_densely(asked, simd)
        {
            return found;
        }
        self.list_choices(game.rules);
        self.drafts.clear();
        self.source.guesses.clear();
        self.source.vertices.clear();
        // A survey knows nothing of twins.
        let graph = &self.source.graph;
        let serves = graph.is_small() && (game.rules == Kayles::Arc || !graph.has_triangle());
        let mut candidates = Candidates::ANY;
        for first in (0..self.choices.len()).step_by(LANES) {
            let (graph, drafted) = (&self.source.graph, self.drafts.len());
            let choices = &self.choices[first..self.choices.len().min(first + LANES)];
            self.survey.run(simd, game.rules, graph, choices);
            if serves {
                self.source.vertices.extend(self.survey.vertices(graph.order()));
            }
            self.draft_pieces(first, memo);
            let has_drafts = self.make_guesses(game, first, drafted, memo);
            for option in first..self.known.len() {
                if has_drafts >> (option - first) & 1 == 0 {
                    candidates.rule_out(self.known[option].into());
                }
            }
            let Some(asked) = asked else { continue };
            for option in first..self.known.len() {
                if u64::from(self.source.guesses[option]) == asked
                    && candidates.allows(asked)
                    && let Some(value) = self.exact_value(game, option, drafted, memo)
                {
                    candidates.rule_out(value);
                }
            }
            if !candidates.allows(asked) {
                return candidates;
            }
        }
        if self.drafts.is_empty() {
            return candidates.mex();
        }
        for draft in &mut self.drafts {
            let effort = game.effort_of(draft.order.into(), draft.degrees.into());
            let is_guessed = draft.guess != NO_GUESS;
            draft.effort = if is_guessed { f32::from(draft.order) / 1024.0 } else { effort };
        }
        candidates
    }

    /// Settles the value of the graph, or else that it is not the one `asked` about. It may give up.
    fn search_densely(&mut self, asked: Option<u64>, simd: impl Simd) -> Option<Candidates> {
        let (dense, order) = (&mut self.dense, self.source.graph.order());
        dense.load(&self.source.graph);
        for value in asked.map_or(0..=LARGEST_ASKED, |value| value..=value) {
            if dense.has(order, value, simd)? {
                return Some(Candidates::only(value));
            }
        }
        asked.map(|value| Candidates::all_but(1 << value))
    }

    #[inline(always)]
    fn list_choices(&mut self, rules: Kayles) {
        let graph = &self.source.graph;
        self.choices.clear();
        match rules {
            Kayles::Node => self.choices.extend((0..graph.order()).map(|vertex| [vertex as u8; 2])),
            Kayles::Arc if graph.edges().len() < DENSE * graph.order() => {
                self.choices.extend(graph.edges());
            }
            Kayles::Arc => {
                self.choices = alike(graph, graph.vertices(), graph.edges());
                self.choices.sort_unstable();
                self.choices.dedup();
            }
        }
    }

    /// Takes in the survey of the options from `first` on, and starts fetching their guesses.
    #[inline(always)]
    fn draft_pieces(&mut self, first: usize, memo: &PackedMemo) {
        for pieces in &self.survey.pieces {
            for lane in ones(pieces.lanes.into()) {
                let of = |row: &Row| row.as_array()[lane % LANES];
                let (order, degrees) = (of(&pieces.order), of(&pieces.degrees));
                let mut fingerprint = u64::from(order << 8 ^ degrees);
                for sum in &pieces.sums {
                    fingerprint = fingerprint << 16 | u64::from(of(sum));
                }
                memo.prefetch(&Fingerprint(fingerprint));
                self.drafts.push(Draft {
                    fingerprint,
                    option: (first + lane) as u16,
                    order,
                    degrees,
                    choice: self.choices[first + lane],
                    root: of(&pieces.root) as u8,
                    guess: NO_GUESS,
                    is_paired: of(&pieces.unpaired) == 0,
                    effort: 0.0,
                });
            }
        }
        let known = self.survey.known.as_array().iter().take(self.choices.len() - first);
        self.known.extend(known.map(|&known| known as u8));
    }

    /// Guesses at the drafts from `drafted` on, and at their options. Returns the lanes that have any.
    #[inline(always)]
    fn make_guesses(
        &mut self,
        game: &Forms,
        first: usize,
        drafted: usize,
        memo: &PackedMemo,
    ) -> u32 {
        // For each lane, the last piece with no guess. Two such may well be equal, and cancel.
        let (mut last, mut equal) = ([(0, usize::MAX); LANES], Vec::new());
        for (index, draft) in self.drafts.iter_mut().enumerate().skip(drafted) {
            draft.guess = memo.get(&Fingerprint(draft.fingerprint)).small_value();
            let last = &mut last[usize::from(draft.option) % LANES];
            if draft.guess == NO_GUESS {
                if last.0 == draft.fingerprint && last.1 != usize::MAX {
                    equal.push([std::mem::replace(&mut last.1, usize::MAX), index]);
                } else {
                    *last = (draft.fingerprint, index);
                }
            }
        }
        if game.is_clever && !equal.is_empty() {
            self.cancel(game, equal);
        }
        self.source.guesses.extend(&self.known[first..]);
        let mut has_drafts = 0;
        for draft in &mut self.drafts[drafted..] {
            if draft.is_paired
                && draft.guess == NO_GUESS
                && game.evident_value(&self.source.form(game, draft)).is_some()
            {
                draft.guess = 0;
            }
            let guess = &mut self.source.guesses[usize::from(draft.option)];
            *guess = if draft.guess == NO_GUESS { *guess | OPEN } else { *guess ^ draft.guess };
            has_drafts |= 1 << (usize::from(draft.option) % LANES);
        }
        has_drafts
    }

    /// Drops those of these pairs of drafts that prove to be equal.
    #[cold]
    fn cancel(&mut self, game: &Forms, mut pairs: Vec<[usize; 2]>) {
        let form = |index: usize| self.source.form(game, &self.drafts[index]);
        pairs.retain(|&[a, b]| form(a).words == form(b).words);
        let dropped = pairs.as_flattened_mut();
        dropped.sort_unstable();
        dropped.iter().rev().for_each(|&index| _ = self.drafts.remove(index));
    }

    /// The value of an option whose drafts are among those from `drafted` on, if the memo has it.
    fn exact_value(
        &self,
        game: &Forms,
        option: usize,
        drafted: usize,
        memo: &PackedMemo,
    ) -> Option<u64> {
        let mut drafts =
            self.drafts[drafted..].iter().filter(|draft| draft.option == option as u16);
        drafts.try_fold(self.known[option].into(), |value: u64, draft| {
            let form = self.source.form(game, draft);
            Some(value ^ game.evident_value(&form).or_else(|| memo.get(&form).value())?)
        })
    }
}

impl Source {
    #[inline(never)]
    fn form(&self, game: &Forms, draft: &Draft) -> Form {
        let (graph, option) = (&self.graph, usize::from(draft.option));
        if self.vertices.is_empty() {
            return game.piece(graph, draft.choice, draft.root);
        }
        let vertices = &self.vertices[option / LANES * graph.order()..][..graph.order()];
        let lane = |row: &Row| row.as_array()[option % LANES];
        game.kernel.vectorise(
            #[inline(always)]
            || {
                let mut piece = 0;
                for [root, _] in vertices.iter().rev() {
                    piece = piece << 1 | u64::from(lane(root) == u16::from(draft.root));
                }
                Form::of::<1, 64>(graph, Vertices([piece]), |vertex| lane(&vertices[vertex][1]))
            },
        )
    }
}

impl Scan<Forms> for GraphScan {
    type Draft = Draft;
    type Source = Source;

    const GUESSES: bool = true;

    fn run(
        &mut self,
        game: &Forms,
        form: &Form,
        asked: Option<u64>,
        memo: &PackedMemo,
    ) -> Result<Candidates> {
        Ok(with_simd!(game.kernel, |simd| simd.run(
            #[inline(always)]
            || self.scan(simd, game, form, asked, memo),
        )))
    }

    /// An option of a large graph costs as much as many of a small one.
    fn nodes(&self) -> u64 {
        ((self.known.len() + 1) * (1 + self.source.graph.edges().len() / 128)) as u64
            + self.dense.nodes / 32
    }

    fn known(&self) -> impl Iterator<Item = u64> {
        self.known.iter().map(|&known| known.into())
    }

    fn take_open(&mut self, pieces: &mut Vec<Piece<Draft>>, source: &mut Source) {
        pieces.extend(self.drafts.iter().map(|&draft| Piece {
            draft,
            candidates: Candidates::ANY,
            effort: draft.effort,
            option: draft.option.into(),
        }));
        std::mem::swap(source, &mut self.source);
    }

    fn part<'a>(game: &Forms, source: &Source, draft: &'a Draft) -> Cow<'a, Form> {
        Cow::Owned(source.form(game, draft))
    }

    #[inline]
    fn guess(source: &Source, option: u32) -> Option<u64> {
        Some(source.guesses[option as usize].into()).filter(|&guess| guess < OPEN.into())
    }

    #[inline]
    fn remember(memo: &PackedMemo, draft: &Draft, value: u64) -> bool {
        draft.guess != NO_GUESS
            || memo.narrow(&Fingerprint(draft.fingerprint), Candidates::only(value))
    }
}
