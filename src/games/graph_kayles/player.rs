//! The computer's play: a move that it can prove to win, or else one that leaves the most to solve.

use super::board::Board;
use super::graph::Wide;
use super::position::Options;
use super::solver::{Solver, with_solver};
use crate::engine::Move;
use crate::engine::play::{self, Advice, Match, Playable};
use crate::engine::search::{NimberSearch, find_win};
use crate::error::{Result, refuse};
use crate::nimber::Outcome;
use crate::run::Run;
use crate::text::show::printable;

/// The budget for a move, which takes a few seconds; and the first share of it that an option gets.
const NODES: u64 = 20_000_000;
const FIRST_SLICE: u64 = 50_000;

/// A game from the position `left`.
pub fn start<'a>(board: &'a Board, left: Wide, run: &'a Run) -> Result<Box<dyn Match + 'a>> {
    with_solver!(board.rules, board.cram_box, run, |game| {
        Ok(Box::new(play::start(Player { board, search: game.search(0, run)?, run }, left)))
    })
}

struct Player<'a, G: Solver> {
    board: &'a Board,
    search: NimberSearch<G>,
    run: &'a Run,
}

impl<G: Solver> Playable for Player<'_, G> {
    type Position = Wide;

    fn instructions(&self, &start: &Wide) -> String {
        let board = self.board;
        let first = board.rules.choices(&board.graph, start).first().copied();
        let example = first.map(|choice| format!(", as in {}", board.after(start, choice).words));
        let example = printable(&example.unwrap_or_default());
        format!("{}. The last move wins.\nType {}{example}.", board.title, board.how_to_move())
    }

    fn draw(&self, &left: &Wide) -> String {
        self.board.draw(left)
    }

    fn ending(&self, &left: &Wide) -> Option<Outcome> {
        self.board.rules.choices(&self.board.graph, left).is_empty().then_some(Outcome::P)
    }

    fn read_move(&self, &left: &Wide, typed: &str) -> Result<Move<Wide>> {
        Ok(self.board.after(left, self.board.read_choice(left, typed)?))
    }

    fn advise(&mut self, &left: &Wide) -> Result<Advice<Wide>> {
        let game = *self.search.knowledge().game;
        let Options { distinct, split, .. } = Options::of(game, self.board, left, self.run)?;
        let (win, loses) = find_win(&split, &mut self.search, NODES, FIRST_SLICE)?;
        let effort = |index: usize| {
            let after = game.parts_of(self.board, self.board.after(left, distinct[index]).to);
            after.iter().map(|part| game.effort(part)).sum::<f32>().to_bits()
        };
        let hardest = || (0..distinct.len()).max_by_key(|&index| (!loses[index], effort(index)));
        let Some(index) = win.or_else(hardest) else { refuse!("the game is over") };
        let outcome = win.map(|_| Outcome::N).or(loses[index].then_some(Outcome::P));
        Ok(Advice { choice: self.board.after(left, distinct[index]), outcome })
    }
}
