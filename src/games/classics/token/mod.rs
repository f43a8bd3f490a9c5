//! A token that moves up, right or diagonally toward the upper right corner of a board.
//!
//! A player with no move loses. With a queen's moves and no swamp, this is Wythoff's game.

mod board;
mod drawing;
mod plain;
mod position;
mod values;

pub use board::{Board, Square};
pub use position::Solved;
use serde_json::json;

use crate::error::Result;
use crate::run::Run;
use crate::table::{Column, Header, Key, Table, Writer};
use crate::text::show::counted;

/// `verify --deep` recomputes the squares that are nearer than this to the goal, both ways.
const DEEP_REACH: usize = 200;
/// Up, right, and both.
const DIRECTIONS: [(usize, usize); 3] = [(1, 0), (0, 1), (1, 1)];

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Piece {
    #[default]
    King,
    Queen,
}

impl Piece {
    fn name(self) -> &'static str {
        match self {
            Piece::King => "king",
            Piece::Queen => "queen",
        }
    }
}

pub struct Token {
    pub board: Board,
    pub piece: Piece,
}

impl Token {
    pub fn title(&self) -> String {
        let Board { rows, cols, .. } = self.board;
        let swamp = if self.board.has_swamp() { " with a swamp" } else { "" };
        format!("Token: a {} on a board of {rows}×{cols}{swamp}", self.piece.name())
    }

    /// The name of its table. A swamp is named by its digest, so a changed one gets a new table.
    pub fn name(&self) -> String {
        let Board { rows, cols, .. } = self.board;
        let piece = if self.piece == Piece::Queen { "-queen" } else { "" };
        let swamp = self.board.digest().map(|hex| format!("-{}", &hex[..super::SHORT_DIGEST]));
        format!("token-{rows}x{cols}{piece}{}", swamp.unwrap_or_default())
    }

    /// A swamp's squares are no positions and have no rows, so its table stores its keys.
    pub fn header(&self) -> Header {
        let Board { rows, cols, .. } = self.board;
        let mut parameters = json!({"rows": rows, "cols": cols, "piece": self.piece.name()});
        let (key, mut columns) = match self.board.digest() {
            None => {
                let key = Key::Grid { start: 0, width: cols as u64 };
                (key, vec![Column::key("up"), Column::key("right")])
            }
            Some(digest) => {
                parameters["swamp_sha256"] = digest.into();
                (Key::Sorted { columns: 2 }, vec![Column::integer("up"), Column::integer("right")])
            }
        };
        columns.extend([Column::integer("grundy"), Column::outcome()]);
        Header::new("token", parameters, key, columns)
    }

    pub fn tabulate(&self, writer: &mut Writer, run: &Run) -> Result<()> {
        let record = if self.board.has_swamp() { 8.0 } else { 2.0 };
        writer.reserve(record * self.board.area() as f64, run)?;
        let values = values::solve(self, run)?;
        if !self.board.has_swamp() {
            return writer.extend(&values);
        }
        let mut open = self.board.squares().zip(values).filter(|&(at, _)| self.board.is_open(at));
        open.try_for_each(|(at, value)| writer.push(&[at.up as u64, at.right as u64, value.into()]))
    }

    /// The squares that one move reaches from `from`.
    fn options(&self, from: Square) -> impl Iterator<Item = Square> {
        let reach = if self.piece == Piece::King { 1 } else { usize::MAX };
        DIRECTIONS.into_iter().flat_map(move |direction| {
            let line = (1..=reach).map_while(move |steps| from.moved(direction, steps));
            line.take_while(|&square| self.board.is_open(square))
        })
    }
}

pub fn verify(table: &Table, deep: bool, run: &Run) -> Result<Vec<String>> {
    let game = game_of(table, run)?
        .filter(|game| game.header().same_table(table.header()))
        .ok_or_else(|| table.damaged("its header does not describe its board"))?;
    if !deep {
        return Ok(Vec::new());
    }
    let (corner, mut checked) = (plain::values(&game, DEEP_REACH), 0);
    table.for_each_row(0..table.rows(), |codes| {
        let square = Square { up: codes[0] as usize, right: codes[1] as usize };
        let Some(&right) = corner.get(square.up).and_then(|row| row.get(square.right)) else {
            return Ok(());
        };
        checked += 1;
        match codes[2] {
            found if found == right => Ok(()),
            found => Err(table.damaged(format!("G({square}) is {right}, but it has {found}"))),
        }
    })?;
    Ok(vec![format!(
        "The definition agrees on {} at the goal's corner.",
        counted(checked, "square")
    )])
}

/// The game that a table claims to be of. Its swamp is the squares that have no row.
fn game_of(table: &Table, run: &Run) -> Result<Option<Token>> {
    let parameters = &table.header().parameters;
    let side = |name| parameters.get(name).and_then(|side| side.as_u64()).unwrap_or(0);
    let Ok(mut board) = Board::clear(side("rows"), side("cols")) else { return Ok(None) };
    let is_queen = parameters.get("piece").is_some_and(|piece| piece == "queen");
    let piece = if is_queen { Piece::Queen } else { Piece::King };
    if table.header().key != (Key::Sorted { columns: 2 }) {
        return Ok((table.rows() == board.area() as u64).then_some(Token { board, piece }));
    }
    run.reserve(board.area() as f64, "the board")?;
    let (mut swamp, mut last) = (vec![true; board.area()], None);
    table.for_each_row(0..table.rows(), |codes| {
        let square = Square { up: codes[0] as usize, right: codes[1] as usize };
        if !board.contains(square) || last.replace(square) >= Some(square) {
            return Err(table.damaged(format!("the square {square} is out of place")));
        }
        swamp[board.index(square)] = false;
        Ok(())
    })?;
    board.flood(swamp);
    Ok(Some(Token { board, piece }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn agrees(game: &Token) -> bool {
        let fast = values::solve(game, &Run::default()).unwrap();
        let plain = plain::values(game, usize::MAX).concat();
        (game.board.squares().zip(fast).zip(plain))
            .all(|((square, fast), plain)| !game.board.is_open(square) || u64::from(fast) == plain)
    }

    #[test]
    fn clear_boards_agree_with_the_definition() {
        for (rows, cols) in [(1, 1), (1, 300), (300, 2), (5, 400), (150, 140)] {
            for piece in [Piece::King, Piece::Queen] {
                assert!(agrees(&Token { board: Board::clear(rows, cols).unwrap(), piece }));
            }
        }
    }

    #[test]
    fn a_forged_value_is_found() {
        let game = Token { board: Board::clear(2, 2).unwrap(), piece: Piece::King };
        let mut writer = Writer::create(None, game.header()).unwrap();
        writer.extend(&[0_u8, 1, 1, 3]).unwrap();
        let fault = verify(&writer.finish().unwrap(), true, &Run::default()).unwrap_err();
        assert!(fault.to_string().contains("G(1,1) is 2"), "{fault}");
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn swamps_agree_with_the_definition(
            (rows, cols) in (1..90_u64, 1..90_u64),
            squares in prop::collection::vec(any::<prop::sample::Index>(), 0..120),
            piece in prop_oneof![Just(Piece::King), Just(Piece::Queen)],
        ) {
            let mut board = Board::clear(rows, cols).unwrap();
            let mut swamp = vec![false; board.area()];
            squares.iter().for_each(|square| swamp[square.index(board.area())] = true);
            board.flood(swamp);
            let game = Token { board, piece };
            prop_assert!(agrees(&game));
            let mut writer = Writer::create(None, game.header()).unwrap();
            game.tabulate(&mut writer, &Run::default()).unwrap();
            verify(&writer.finish().unwrap(), false, &Run::default()).unwrap();
        }
    }
}
