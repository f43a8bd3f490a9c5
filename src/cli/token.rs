//! `gametab token`.

use std::path::PathBuf;

use super::impartial::{Request, Words};
use super::shared::{GameOptions, PositionReport, TableReport};
use crate::engine::Values;
use crate::error::{Result, bad_input};
use crate::games::token::{self, Board, Piece, Square, Tabulated, Token, wythoff};
use crate::input::file;
use crate::nimber::Outcome;
use crate::run::Run;
use crate::store::Store;
use crate::text::number;

const USUAL_SIDE: u64 = 8;
/// On a board of more squares than this, the value of a queen's takes seconds.
const CHEAP_BOARD: f64 = (1 << 25) as f64;
const LARGEST_FILE: u64 = 32 << 20;

pub const WORDS: Words = Words {
    name: "token",
    about: "A token that heads for a corner, like a king or a queen, perhaps around a swamp",
    help: "\
The token moves up, right or diagonally, toward the upper right corner. A player who cannot move
loses. A square is named by its distances from that corner: up,right.

Examples:
  gametab token --rows 8 --cols 8
  gametab token --piece queen --position 7,4      Wythoff's game
  gametab token --board swamp.txt                 rows of . (open) and # (swamp)",
    start: "The token game; from the lower left",
    has_remoteness: true,
    play_examples: &["--second", "--piece queen --rows 10 --cols 14"],
};

#[derive(clap::Args, Default)]
pub struct Options {
    /// Find the Grundy value of --position, however long that takes
    #[arg(long, requires = "position")]
    grundy: bool,
}

#[derive(clap::Args)]
pub struct Rules {
    /// The board's height [default: 8, or what the position needs]
    #[arg(long, value_name = "R", value_parser = number::positive)]
    rows: Option<u64>,

    /// The board's width [default: 8, or what the position needs]
    #[arg(long, value_name = "C", value_parser = number::positive)]
    cols: Option<u64>,

    /// A king steps; a queen slides any distance, but not across the swamp
    #[arg(long, default_value = "king", value_parser = ["king", "queen"])]
    piece: String,

    /// A file that draws the board, with . for an open square and # for swamp
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
}

impl Rules {
    /// Whether `token` is a queen with no swamp, on a board that is too large to solve at once.
    fn is_for_formula(&self, token: Square, run: &Run) -> bool {
        let side = |given: Option<u64>, distance: usize| match given {
            None => Some(distance as f64 + 1.0),
            Some(side) => (side > distance as u64).then_some(side as f64),
        };
        let squares = side(self.rows, token.up)
            .zip(side(self.cols, token.right))
            .map(|(rows, cols)| rows * cols);
        let is_large =
            squares.is_some_and(|squares| squares > CHEAP_BOARD.min(run.memory as f64 / 5.0));
        is_large && self.board.is_none() && Piece::named(&self.piece) == Piece::Queen
    }

    /// The game, on a board that has `token` on it.
    fn game(&self, token: Option<Square>) -> Result<Token> {
        let board = match &self.board {
            Some(path) => {
                let text = file::read(path, LARGEST_FILE)?;
                text.parse::<Board>().map_err(|error| error.at(path.display()))?
            }
            None => {
                let side = |given: Option<u64>, distance: Option<usize>| {
                    given.or(distance.map(|d| (d as u64).saturating_add(1))).unwrap_or(USUAL_SIDE)
                };
                let rows = side(self.rows, token.map(|square| square.up));
                Board::clear(rows, side(self.cols, token.map(|square| square.right)))?
            }
        };
        let Board { rows, cols, .. } = board;
        if self.rows.is_some_and(|r| r != rows as u64)
            || self.cols.is_some_and(|c| c != cols as u64)
        {
            bad_input!("the file's board is {rows}×{cols}; leave out --rows and --cols");
        }
        token.map_or(Ok(()), |square| board.admit(square))?;
        Ok(Token { board, piece: Piece::named(&self.piece) })
    }
}

pub fn run(rules: Rules, Options { grundy }: Options, request: Request) -> Result<()> {
    let Request { store, convention, typed, .. } = &request;
    let token = typed.as_deref().map(str::parse).transpose()?;
    if let Some((token, options)) = token.zip(request.report())
        && !grundy
        && request.fold.is_plain()
        && rules.is_for_formula(token, &store.run)
    {
        let board =
            request.title(&format!("Token: a queen at {token}")) + ", by Wythoff's formula\n";
        let verdict = wythoff::verdict(token, *convention);
        return PositionReport::new(board, verdict).offering_value().deliver(options);
    }
    let game = rules.game(token)?;
    let title = request.title(&game.title());
    if let Some(options) = request.table() {
        if !request.fold.is_plain() {
            let Tabulated { table, name } = Tabulated::folded(game, request.fold, store)?;
            return TableReport::new(&table, table.rows(), name, title).deliver(store, options);
        }
        return report(&game, Tabulated::new(&game, *convention, store)?, title, store, options);
    }
    let token = token.unwrap_or(game.board.lower_left());
    game.board.admit(token).map_err(|error| error.at("give --position"))?;
    let mut solved = token::judge(&game, *convention, &store.run)?;
    let picture = game.board.picture(token, |square| match solved.of(&square) {
        _ if square == token => '@',
        0 => 'P',
        _ => '.',
    });
    let board = format!("{title}\n\n{picture}\nThe token @ is at {token}. P is safe to move to.\n");
    request.serve(&game, token, &mut solved, |_, verdict| Ok(PositionReport::new(board, verdict)))
}

fn report(
    game: &Token,
    stored: Tabulated,
    title: String,
    store: &Store,
    options: &GameOptions,
) -> Result<()> {
    let mut report =
        TableReport::new(&stored.table, stored.table.rows(), stored.name.clone(), title);
    let (goal, mut safe) = (Square { up: 0, right: 0 }, Vec::new());
    for square in game.board.pictured(goal) {
        safe.extend((stored.value(square)? == Some(0)).then_some(square));
    }
    let legend = if game.board.has_swamp() { ", and # is swamp" } else { "" };
    let picture = game.board.picture(goal, |square| if safe.contains(&square) { 'P' } else { '.' });
    report.body = Some(format!("{picture}\nP is safe to move to{legend}.\n"));
    let start = game.board.lower_left();
    if let Some(value) = stored.value(start)? {
        let outcome = Outcome::of_grundy(value).in_words();
        report.summary = format!("The lower left, {start}, has Grundy value {value}: {outcome}.\n");
    }
    report.deliver(store, options)
}
