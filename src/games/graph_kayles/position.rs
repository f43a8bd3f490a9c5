//! One position, and what a search settles about it.

use super::board::Board;
use super::forms::Forms;
use super::graph::Wide;
use super::rules::{Choice, alike};
use super::series::CRAM;
use super::solver::{Solver, with_solver};
use crate::engine::search::{Analysis, Change, Split};
use crate::engine::{ByParts, Judge, Notation, footprint};
use crate::error::Result;
use crate::job::Method;
use crate::run::Run;
use crate::store::{Store, digest};

pub struct Study {
    pub analysis: Analysis,
    /// The moves proved to win.
    pub winning: Vec<Choice>,
    /// Whether the position was seen to be lost to a mirror strategy.
    pub has_mirror: bool,
}

impl Study {
    pub fn of(board: &Board, left: Wide, method: Method, store: &Store) -> Result<Self> {
        let run = &store.run;
        let edges = board.graph.edges().iter().map(|[a, b]| format!("{a} {b}"));
        let digest = digest::of_lines(edges.chain([board.write(&left)]));
        let name = if board.cram_box.is_some() { CRAM } else { board.rules.name() };
        let (analysis, all, distinct) = with_solver!(board.rules, board.cram_box, run, |game| {
            let game = if method.is_full_mex { game.unaided() } else { game };
            let Options { all, distinct, split, bytes } = Options::of(game, board, left, run)?;
            let id = game.checkpoint(format!("{name}-position-{digest}"));
            (method.analyse(&split, game.search(bytes, run)?, id, store)?, all, distinct)
        });
        let wins = |like: &Choice| {
            let place = distinct.binary_search(like);
            place.is_ok_and(|place| analysis.winning.binary_search(&place).is_ok())
        };
        let winning = all.iter().filter(|(_, like)| wins(like)).map(|pair| pair.0).collect();
        let whole = Forms::new(board.rules, run).unaided().parts(&board.graph, left);
        let has_mirror = !whole.is_empty() && whole.iter().all(|form| form.has_mirror);
        Ok(Study { analysis, winning, has_mirror })
    }
}

impl Board {
    /// Hands `work` a judge of misère play. It searches sums of forms, with no mirror strategy.
    pub fn with_misere_judge<T>(
        &self,
        run: &Run,
        work: impl FnOnce(&mut dyn Judge<Wide>) -> T,
    ) -> T {
        with_solver!(self.rules, self.cram_box, run, |game| {
            let game = game.unaided();
            let parts = |&left: &Wide| game.parts_of(self, left);
            work(&mut ByParts::new(self, &game, &parts, run))
        })
    }
}

/// A position and its moves, in the search's terms.
pub struct Options<Part> {
    /// Every move, paired with the least equivalent move, as [`alike`] finds it.
    all: Vec<(Choice, Choice)>,
    /// Those least moves, ascending. They are the moves of `split`.
    pub distinct: Vec<Choice>,
    pub split: Split<Part>,
    /// The memory that an analysis of it takes.
    bytes: u64,
}

impl<Part: Clone + std::hash::Hash> Options<Part> {
    pub fn of(
        game: impl Solver<Part = Part>,
        board: &Board,
        left: Wide,
        run: &Run,
    ) -> Result<Self> {
        let (rules, graph) = (board.rules, &board.graph);
        let choices = rules.choices(graph, left);
        let mut distinct = alike(graph, left, &choices);
        let all = choices.into_iter().zip(distinct.clone()).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let components: Vec<_> = (graph.components(left))
            .map(|component| (component, game.parts_of(board, component)))
            .collect();
        let (mut moves, mut bytes) = (Vec::new(), 0);
        for &choice in &distinct {
            let own = components.iter().find(|(component, _)| component.has(choice[0].into()));
            let (component, before) = own.expect("a move is made in some component");
            let mut parts = game.parts_of(board, *component & !rules.removed(graph, choice));
            parts.extend_from_slice(before);
            bytes += parts.iter().map(|part| 2 * footprint(part) as u64).sum::<u64>();
            run.reserve(bytes as f64, "the list of moves")?;
            run.check()?;
            moves.push(Change { nimber: 0, parts });
        }
        let parts = components.into_iter().flat_map(|(_, parts)| parts).collect();
        Ok(Options { all, distinct, split: Split { nimber: 0, parts, moves }, bytes })
    }
}
