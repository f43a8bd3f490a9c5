//! One arena: what a search settles about it, and the player's choice of move.

use std::path::PathBuf;

use super::arena::{Arena, Square};
use super::blocks::{self, Search};
use super::endgames::Endgames;
use super::player::{Decision, Player};
use super::region::Region;
use super::split::{regions, split};
use super::stored::{optional_checkpoint, stored_endgames};
use crate::engine::search::{Analysis, Candidates, Limit, Memo, Split, analyse};
use crate::error::Result;
use crate::nimber::Outcome;
use crate::store::Store;

/// A position that takes fewer nodes than this never touches the folder of tables.
const QUICK_NODES: u64 = 500_000;
/// Where the player keeps its latest proof between runs.
const PROOF: &str = "boxing-proof";

#[derive(Clone, Copy)]
pub enum Method {
    Search(Limit),
    /// With no pruning and no endgame table.
    FullMex(Limit),
    /// As the player would, with this many nodes.
    BestMove(u64),
}

pub struct Study {
    pub analysis: Analysis,
    /// In reading order of their first cells.
    pub regions: Vec<RegionReport>,
    /// The moves proved to win, the largest square first.
    pub winning: Vec<Square>,
    /// The player's move, if it was asked for and the game is not over.
    pub decision: Option<Decision>,
    pub endgame_table: Option<PathBuf>,
}

pub struct RegionReport {
    /// Row and column, from 0, in reading order.
    pub cells: Vec<(usize, usize)>,
    pub blocks: u32,
    pub candidates: Candidates,
}

impl Study {
    pub fn of(arena: &Arena, method: Method, with_moves: bool, store: &Store) -> Result<Self> {
        let (endgames, endgame_table) = match method {
            Method::FullMex(_) => (Endgames::none(), None),
            _ => stored_endgames(store)?,
        };
        let job =
            Job { arena, split: split(arena, |_, _| {}), with_moves, endgames: &endgames, store };
        let (analysis, decision) = match method {
            Method::Search(limit) => (job.search(limit)?, None),
            Method::FullMex(limit) => (job.full_mex(limit)?, None),
            Method::BestMove(nodes) => job.choose(nodes)?,
        };
        let report = |(placed, &candidates): (super::split::Placed, _)| RegionReport {
            cells: arena.places(placed.blocks.covered()),
            blocks: placed.blocks.count(),
            candidates,
        };
        let mut regions: Vec<_> =
            regions(arena.blocks()).zip(&analysis.parts).map(report).collect();
        regions.sort_by_key(|region| region.cells[0]);
        let squares = arena.squares();
        let winning = analysis.winning.iter().map(|&index| squares[index]).collect();
        Ok(Study { analysis, regions, winning, decision, endgame_table })
    }
}

struct Job<'a> {
    arena: &'a Arena,
    split: Split<Region>,
    with_moves: bool,
    endgames: &'a Endgames,
    store: &'a Store,
}

impl<'a> Job<'a> {
    fn start(&self) -> Result<Search<'a>> {
        let mut search = blocks::search(self.endgames, &self.store.run)?;
        search.announce("searching");
        Ok(search)
    }

    fn analyse(&self, search: &mut Search, limit: Limit) -> Result<Analysis> {
        analyse(&self.split, self.with_moves, search, limit)
    }

    fn full_mex(&self, limit: Limit) -> Result<Analysis> {
        let mut search = self.start()?;
        for region in &self.split.parts {
            search.ask(limit, |worker| worker.full_mex(region))?;
        }
        self.analyse(&mut search, limit)
    }

    fn search(&self, limit: Limit) -> Result<Analysis> {
        let mut search = self.start()?;
        let quick = self.analyse(&mut search, Limit { nodes: QUICK_NODES, ..limit })?;
        if quick.is_complete(self.with_moves) {
            return Ok(quick);
        }
        let name =
            format!("boxing-position-{:08x}", crc32fast::hash(self.arena.to_string().as_bytes()));
        search.resumably(optional_checkpoint(self.store, &name), |search| {
            let analysis = self.analyse(search, limit)?;
            let is_complete = analysis.is_complete(self.with_moves);
            Ok((analysis, is_complete))
        })
    }

    /// The player's move. A win that an earlier run proved is not lost: where the search falls
    /// short, the stored proof has the reply.
    fn choose(&self, nodes: u64) -> Result<(Analysis, Option<Decision>)> {
        let Job { arena, endgames, store, .. } = *self;
        let wins = |decision: &Option<Decision>| {
            decision.as_ref().is_some_and(|decision| decision.outcome == Some(Outcome::N))
        };
        let mut player = Player::new(endgames, nodes, &store.run)?;
        let mut decision = player.decide(arena)?;
        let is_stored = store.path(PROOF, "checkpoint").is_some_and(|path| path.exists());
        if !wins(&decision)
            && is_stored
            && let Some(proof) = optional_checkpoint(store, PROOF)
        {
            let mut reader = Player::new(endgames, 0, &store.run)?;
            reader.search.memo().load(&proof)?;
            let reply = reader.decide(arena)?;
            if wins(&reply) {
                (player, decision) = (reader, reply);
            }
        }
        // A little more search fills in the report, and now and then finds the win after all.
        let limit = Limit { nodes: player.search.nodes() + nodes / 8, ..Limit::NONE };
        let analysis = self.analyse(&mut player.search, limit)?;
        if !wins(&decision)
            && let Some(decision) = &mut decision
        {
            let win = analysis.winning.first().map(|&index| arena.squares()[index]);
            decision.square = win.unwrap_or(decision.square);
            decision.outcome =
                analysis.outcome().filter(|&outcome| outcome == Outcome::P || win.is_some());
        }
        if wins(&decision)
            && !analysis.parts.is_empty()
            && let Some(proof) = optional_checkpoint(store, PROOF)
        {
            player.search.memo().save(&proof)?;
        }
        Ok((analysis, decision))
    }
}
