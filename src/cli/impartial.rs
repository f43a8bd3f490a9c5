//! The one command of every impartial game: `gametab GAME`, and `gametab play GAME`.
//!
//! It owns `--position`, `--misere`, `--remoteness` and the options that all games share. A game adds its [`Words`],
//! its options, and a function that sets it up and hands it to [`Request::serve`].

use clap::Args;

use super::shared::{GameOptions, PlayOptions, PositionReport};
use super::subcommand::Subcommand;
use crate::engine::fold::{self, Fold, Met};
use crate::engine::play::{Adviser, Impartial, perfect_advice};
use crate::engine::{Convention, Judge, Notation, Verdict, misere_judge};
use crate::error::{Result, bad_input};
use crate::run::Run;
use crate::store::Store;
use crate::text::number;

/// The least that the misère search takes for each position that it meets.
const BYTES_PER_POSITION: f64 = 100.0;

/// A game's help.
#[derive(Clone, Copy)]
pub struct Words {
    pub name: &'static str,
    /// One line on the game.
    pub about: &'static str,
    /// The rules, how a position is written, and examples.
    pub help: &'static str,
    /// The title, and where `play` starts: `Nim; from the piles 3,4,5`.
    pub start: &'static str,
    /// Whether it takes `--remoteness`. It does if it takes `--misere`, and need not split.
    pub has_remoteness: bool,
    /// Arguments for `gametab play GAME`.
    pub play_examples: &'static [&'static str],
}

/// What the user asks of a game.
pub struct Request {
    pub store: Store,
    pub convention: Convention,
    /// What is to be found beside the values, or in place of them.
    pub fold: Fold,
    /// The text of `--position`, wherever it came from.
    pub typed: Option<String>,
    purpose: Purpose,
}

enum Purpose {
    Report(GameOptions),
    Play(PlayOptions),
}

#[derive(Args)]
struct Arguments<Rules: Args, Own: Args, Shared: Args> {
    #[command(flatten)]
    rules: Rules,

    #[command(flatten)]
    own: Own,

    /// The last move loses
    #[arg(long)]
    misere: bool,

    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
struct ReportOptions {
    /// Also find how many moves the game lasts, if the winner hurries and the loser delays
    #[arg(long)]
    remoteness: bool,

    #[command(flatten)]
    game: GameOptions,
}

/// The options of games that may go on for ever.
#[derive(Args, Default)]
pub struct CycleOptions {
    /// Allow cycles; a game that nobody can win is drawn
    #[arg(long)]
    loopy: bool,

    /// With --loopy, for rules that rise for ever: take positions with a number above B for unknown
    #[arg(long, value_name = "B", value_parser = number::whole)]
    pub bound: Option<u64>,
}

/// A game's subcommand, and the one under `play`. Both take the options `Rules`. Only the first takes
/// `Own`, such as the size of a table; under `play`, `run` gets their default.
pub fn subcommands<Rules: Args, Own: Args + Default>(
    words: Words,
    run: impl Fn(Rules, Own, Request) -> Result<()> + Copy + 'static,
) -> (Subcommand, Subcommand) {
    let own = Subcommand::new(words.name, move |args: Arguments<Rules, Own, ReportOptions>| {
        let (ReportOptions { remoteness, game }, convention) =
            (args.shared, Convention::new(args.misere));
        if remoteness && !words.has_remoteness {
            bad_input!("--remoteness is for games that take --misere and never split");
        }
        let (store, typed) = (game.open()?, game.start.text()?);
        let (fold, purpose) =
            (Fold { has_remoteness: remoteness, ..Fold::of(convention) }, Purpose::Report(game));
        run(args.rules, args.own, Request { store, convention, fold, typed, purpose })
    });
    let play = Subcommand::new(words.name, move |args: Arguments<Rules, (), PlayOptions>| {
        let (store, typed) = (args.shared.open()?, args.shared.start.text()?);
        let (convention, purpose) = (Convention::new(args.misere), Purpose::Play(args.shared));
        run(
            args.rules,
            Own::default(),
            Request { store, convention, fold: Fold::of(convention), typed, purpose },
        )
    });
    let examples =
        words.play_examples.iter().map(|rest| format!("\n  gametab play {} {rest}", words.name));
    let start = format!("{}, unless --position says otherwise", words.start);
    (
        own.with(|command| {
            let command = command.mut_arg("remoteness", |arg| arg.hide(!words.has_remoteness));
            command.about(words.about).after_help(words.help)
        }),
        play.with(|command| {
            command.about(start).after_help(format!("Examples:{}", String::from_iter(examples)))
        }),
    )
}

impl Request {
    /// The options of a report, unless the user wants to play.
    pub fn report(&self) -> Option<&GameOptions> {
        if let Purpose::Report(options) = &self.purpose { Some(options) } else { None }
    }

    /// The same, if no position is given, and so a table is wanted.
    pub fn table(&self) -> Option<&GameOptions> {
        self.report().filter(|_| self.typed.is_none())
    }

    /// Asks for cycles or scores too. Refuses what makes no sense together.
    pub fn add_folds(&mut self, cycles: &CycleOptions, has_scores: bool) -> Result<()> {
        let of_winning = [
            (cycles.loopy, "--loopy"),
            (self.fold.has_remoteness, "--remoteness"),
            (self.convention.is_misere(), "--misere"),
            (self.report().is_none(), "play"),
        ];
        if cycles.bound.is_some() && !cycles.loopy {
            bad_input!("--bound cuts off a game that need not end, so it needs --loopy");
        } else if has_scores && let Some((_, other)) = of_winning.iter().find(|it| it.0) {
            bad_input!("scores ask for points and not who moves last, so {other} does not apply");
        }
        self.fold = Fold { is_loopy: cycles.loopy, bound: cycles.bound, has_scores, ..self.fold };
        Ok(())
    }

    /// For a game whose tables are of normal play alone.
    pub fn require_normal_play(&self) -> Result<()> {
        if self.convention.is_misere() {
            bad_input!(
                "this game takes --misere for one position and for play, but not for a table"
            );
        }
        Ok(())
    }

    /// The position that was typed. Without one, play begins at `start`.
    pub fn position<G: Notation>(&self, game: &G, start: &str) -> Result<G::Position> {
        if self.table().is_some() {
            bad_input!("give a position, as in --position {start}");
        }
        game.read(self.typed.as_deref().unwrap_or(start))
    }

    /// Refuses misère play at once, if the search must meet more `positions` than memory holds.
    pub fn admit_search(&self, positions: f64) -> Result<()> {
        let bytes = if self.convention.is_misere() { BYTES_PER_POSITION * positions } else { 0.0 };
        self.store.run.reserve(bytes, "the misère search")
    }

    /// The game's title, with the convention unless it is the usual one.
    pub fn title(&self, game: &str) -> String {
        format!("{game}{}", self.convention.mark(", misère"))
    }

    /// The run for a judge. In play it shows no progress.
    pub fn run(&self) -> Run {
        if self.report().is_some() { self.store.run.clone() } else { self.store.run.silent() }
    }

    /// Plays from `position`, or prints the report that `describe` makes of the verdict on it.
    ///
    /// If `judge` knows only normal play, the search takes its place in misère play.
    pub fn serve<G: Notation>(
        &self,
        game: &G,
        position: G::Position,
        judge: &mut dyn Judge<G::Part>,
        describe: impl FnOnce(&G::Position, Verdict) -> Result<PositionReport>,
    ) -> Result<()> {
        if !self.fold.is_plain() {
            return self.serve_fold(game, Met::of::<G>(game, &self.store.run), position, describe);
        }
        let (run, mut search) = (&self.run(), None);
        let judge: &mut dyn Judge<G::Part> = if judge.convention() == self.convention {
            judge
        } else {
            assert!(self.convention.is_misere(), "every game has a judge of normal play");
            &mut **search.insert(misere_judge(game, run))
        };
        let Some(options) = self.report() else {
            return self
                .play(game, position, &mut |position| perfect_advice(game, judge, position, run));
        };
        let verdict = Verdict::of(game, judge, &position, options.most_moves(), run)?;
        describe(&position, verdict)?.deliver(options)
    }

    /// The same report, by a fold over the positions that are `met`.
    pub fn serve_fold<G: Notation>(
        &self,
        game: &G,
        met: Met<G::Part>,
        position: G::Position,
        describe: impl FnOnce(&G::Position, Verdict) -> Result<PositionReport>,
    ) -> Result<()> {
        let options = self.report().expect("play asks for no fold");
        let (verdict, answer) =
            fold::verdict(game, met, &position, self.fold, options.most_moves(), &self.store.run)?;
        describe(&position, verdict)?.with_answer(self.fold, answer).deliver(options)
    }

    /// Plays from `start`, against a computer that takes its moves from `advise`.
    pub fn play<G: Notation>(
        &self,
        game: &G,
        start: G::Position,
        advise: &mut Adviser<G::Position>,
    ) -> Result<()> {
        match &self.purpose {
            Purpose::Play(options) => {
                options.host(Impartial { game, convention: self.convention, advise }, start)
            }
            Purpose::Report(_) => unreachable!("a report is served before play is reached"),
        }
    }
}
