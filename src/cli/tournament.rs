//! `gametab match`.

use std::time::Duration;

use clap::ValueEnum;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::boxing::{Budget, stored_endgames};
use super::shared::{MachineOptions, PositionOptions, StoreOptions, print, print_json};
use crate::error::{Result, refuse};
use crate::games::boxing::{CONTEST_ARENA, Game, Strategy, Tournament};
use crate::run::Run;
use crate::text::number;
use crate::text::show::{aligned, counted, grouped};

const MOST_GAMES: u64 = 1_000_000;

/// A Boxing Match tournament: the player against an opponent without the theory
#[derive(clap::Args)]
#[command(after_help = "\
Each arena is played twice, once from each seat. The same seed gives the same games.

Examples:
  gametab match --against random --games 100 --seed 1
  gametab match --against mcts --games 20 --arenas contest --json")]
pub struct Args {
    /// The opponent
    #[arg(long, value_name = "NAME", value_enum)]
    against: Strategy,

    /// How many games to play
    #[arg(long, value_name = "N", default_value = "20", value_parser = number::positive)]
    games: u64,

    /// The seed of the random arenas and of the opponent's choices
    #[arg(long, value_name = "S", default_value = "1", value_parser = number::whole)]
    seed: u64,

    /// The arenas, unless --position gives one
    #[arg(long, value_enum, default_value = "both", conflicts_with = "position")]
    arenas: Arenas,

    #[command(flatten)]
    start: PositionOptions,

    #[command(flatten)]
    budget: Budget,

    /// Print the results as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,

    #[command(flatten)]
    store: StoreOptions,

    #[command(flatten)]
    machine: MachineOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Arenas {
    /// The sample arena of the 1994 contest
    Contest,
    /// 32×16, with 1% to 15% of the cells blocked
    Random,
    /// Each in turn
    Both,
}

pub fn run(args: Args) -> Result<()> {
    if args.games > MOST_GAMES {
        refuse!("--games goes up to {}", grouped(MOST_GAMES));
    }
    let typed = args.start.text()?;
    let fixed = Some(typed.as_deref().unwrap_or(CONTEST_ARENA).parse()?);
    let (fixed_name, arenas) = match (typed, args.arenas) {
        (Some(_), _) => ("given", vec![fixed]),
        (None, Arenas::Contest) => ("contest", vec![fixed]),
        (None, Arenas::Random) => ("", vec![None]),
        (None, Arenas::Both) => ("contest", vec![fixed, None]),
    };
    let store = args.store.open(&args.machine)?;
    let (endgames, table) = stored_endgames(&store)?;
    let tournament = Tournament {
        against: args.against,
        seed: args.seed,
        arenas,
        nodes: args.budget.nodes,
        endgames: &endgames,
    };
    let games = play_all(&tournament, args.games, &store.run)?;

    let opponent =
        args.against.to_possible_value().map(|name| name.get_name().to_owned()).unwrap_or_default();
    let (player_ms, opponent_ms) = (mean_ms(&games, 0), mean_ms(&games, 1));
    store.run.note(format!("Mean time a move, while a 2×2 block was left: player {player_ms:.1} ms, {opponent} {opponent_ms:.1} ms."));
    let all = Tally::of(games.iter());
    let by_arena = [(fixed_name, false), ("random", true)].map(|(name, random)| {
        (name, Tally::of(games.iter().filter(|game| game.random_arena == random)))
    });
    let by_arena = by_arena.iter().filter(|(_, tally)| tally.games() > 0);
    if args.json {
        let mut report = all.json();
        report["against"] = opponent.into();
        report["seed"] = args.seed.into();
        report["nodes"] = args.budget.nodes.into();
        report["arenas"] = by_arena.map(|(name, tally)| (*name, tally.json())).collect();
        report["endgame_table"] = table.map(|path| path.display().to_string()).into();
        return print_json(&report);
    }
    let heading = ["arena", "won moving first", "won moving second", "blocks left when solved"];
    let lines: Vec<_> = [heading.map(String::from).to_vec()]
        .into_iter()
        .chain(by_arena.map(|(name, tally)| tally.line(name)))
        .collect();
    print(&format!(
        "The Boxing Match against {opponent}, seed {}\n\n{}\nThe player won {} of {} ({:.1}%).\n",
        args.seed,
        aligned(&lines),
        grouped(all.wins()),
        counted(all.games(), "game"),
        100.0 * all.wins() as f64 / all.games() as f64,
    ))
}

/// Plays a game on each thread, each with its share of the memory.
fn play_all(tournament: &Tournament, games: u64, run: &Run) -> Result<Vec<Game>> {
    let at_once = games.min(run.threads as u64);
    let (shared, each) = (tournament.endgames.bytes(), tournament.bytes_per_game());
    run.reserve(
        shared as f64 + at_once as f64 * each as f64,
        format!("playing {} at once", counted(at_once, "game")),
    )?;
    let share = Run { memory: shared + each, ..run.clone() };
    let stage = run.stage("games", games);
    let play = |number| tournament.play(number, &share).inspect(|_| stage.advance(1));
    let numbers = (0..games as usize).into_par_iter().with_max_len(1);
    run.parallel(|| numbers.map(|number| play(number as u64)).collect())
}

fn mean_ms(games: &[Game], side: usize) -> f64 {
    let time: Duration = games.iter().map(|game| game.thinking[side]).sum();
    let moves: f64 = games.iter().map(|game| f64::from(game.moves[side])).sum();
    1000.0 * time.as_secs_f64() / moves.max(1.0)
}

/// The player's results in some games.
#[derive(Default)]
struct Tally {
    /// Games played and won, moving first and moving second.
    played: [u64; 2],
    won: [u64; 2],
    solved_at: Vec<u32>,
    lost_proofs: u64,
}

impl Tally {
    fn of<'a>(games: impl Iterator<Item = &'a Game>) -> Self {
        let mut tally = Tally::default();
        for game in games {
            let seat = usize::from(!game.moved_first);
            tally.played[seat] += 1;
            tally.won[seat] += u64::from(game.won);
            tally.solved_at.extend(game.solved_at);
            tally.lost_proofs += u64::from(game.lost_proof);
        }
        tally
    }

    fn games(&self) -> u64 {
        self.played.iter().sum()
    }

    fn wins(&self) -> u64 {
        self.won.iter().sum()
    }

    /// The mean number of 2×2 blocks left when a game was first solved, to one decimal.
    fn blocks_when_solved(&self) -> Option<f64> {
        let total: f64 = self.solved_at.iter().copied().map(f64::from).sum();
        (!self.solved_at.is_empty())
            .then(|| (10.0 * total / self.solved_at.len() as f64).round() / 10.0)
    }

    fn json(&self) -> Value {
        json!({
            "games": self.games(),
            "wins": self.wins(),
            "wins_moving_first": self.won[0],
            "wins_moving_second": self.won[1],
            "blocks_when_solved": self.blocks_when_solved(),
            "proofs_lost": self.lost_proofs,
        })
    }

    fn line(&self, name: &str) -> Vec<String> {
        let seat =
            |seat: usize| format!("{} of {}", grouped(self.won[seat]), grouped(self.played[seat]));
        let blocks = self.blocks_when_solved().map(|blocks| format!("{blocks:.1}"));
        vec![name.to_owned(), seat(0), seat(1), blocks.unwrap_or_default()]
    }
}
