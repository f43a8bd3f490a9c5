//! Seeded games between the player and an opponent.

use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::arena::{Arena, LONG_SIDE, SHORT_SIDE};
use super::endgames::Endgames;
use super::opponents::{Opponent, Strategy};
use super::player::Player;
use crate::error::Result;
use crate::nimber::Outcome;
use crate::run::Run;

/// A random arena has up to this many cells in 1000 blocked.
const MOST_BLOCKED: u32 = 150;
const BYTES_PER_NODE: u64 = 128;

pub struct Tournament<'a> {
    pub against: Strategy,
    pub seed: u64,
    /// The arenas, taken in turn for two games each. `None` stands for a random one.
    pub arenas: Vec<Option<Arena>>,
    /// The player's budget for a move.
    pub nodes: u64,
    pub endgames: &'a Endgames,
}

/// How one game went, for the player.
pub struct Game {
    pub random_arena: bool,
    pub moved_first: bool,
    pub won: bool,
    /// The blocks left when the player first knew the outcome.
    pub solved_at: Option<u32>,
    /// Whether a proved win ever slipped back to something less.
    pub lost_proof: bool,
    /// The moves of the player and of the opponent, and the time that they took.
    pub moves: [u32; 2],
    pub thinking: [Duration; 2],
}

impl Tournament<'_> {
    /// Memory for one game, in which neither side ever has to forget anything.
    pub fn bytes_per_game(&self) -> u64 {
        (32 << 20) + BYTES_PER_NODE * self.nodes
    }

    /// Plays game `number`, which depends on nothing but the seed. Games 2k and 2k + 1 share an
    /// arena, and the player starts the first of them.
    pub fn play(&self, number: u64, run: &Run) -> Result<Game> {
        let given = self.arenas[(number / 2) as usize % self.arenas.len()];
        let mut arena = given.unwrap_or_else(|| random_arena(&mut self.stream(number / 2 * 3)));
        let mut rng = self.stream(number / 2 * 3 + 1 + number % 2);
        let mut player = Player::new(self.endgames, self.nodes, run)?;
        let mut opponent = Opponent::new(self.against, self.nodes);
        let moved_first = number.is_multiple_of(2);
        let mut game = Game {
            random_arena: given.is_none(),
            moved_first,
            won: false,
            solved_at: None,
            lost_proof: false,
            moves: [0; 2],
            thinking: [Duration::ZERO; 2],
        };
        let (mut players_turn, mut proved) = (moved_first, false);
        loop {
            run.check()?;
            let started = Instant::now();
            let square = if players_turn {
                player.decide(&arena)?.map(|decision| {
                    if decision.outcome.is_some() {
                        game.solved_at.get_or_insert(arena.blocks().count());
                    }
                    game.lost_proof |= proved && decision.outcome != Some(Outcome::N);
                    proved |= decision.outcome == Some(Outcome::N);
                    decision.square
                })
            } else {
                opponent.choose(&arena, &mut rng)
            };
            let Some(square) = square else {
                return Ok(Game { won: !players_turn, ..game });
            };
            // Once no block is left there is nothing to think about.
            if !arena.blocks().is_empty() {
                game.moves[usize::from(!players_turn)] += 1;
                game.thinking[usize::from(!players_turn)] += started.elapsed();
            }
            arena = arena.try_after(square)?;
            players_turn = !players_turn;
        }
    }

    fn stream(&self, stream: u64) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(stream);
        rng
    }
}

fn random_arena(rng: &mut impl Rng) -> Arena {
    let blocked = rng.random_range(10..=MOST_BLOCKED);
    Arena::from_fn(SHORT_SIDE, LONG_SIDE, |_, _| !rng.random_ratio(blocked, 1000))
}
