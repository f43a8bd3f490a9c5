//! An arena as a sum of games: its regions, and a heap of 1 for each loose cell.

use super::arena::{Arena, Square};
use super::grid::Field;
use super::region::Region;
use crate::engine::search::{Change, Split};

/// A region, and where it lies.
#[derive(Clone, Copy)]
pub struct Placed {
    pub blocks: Field,
    pub region: Region,
}

/// The regions that these blocks form.
pub fn regions(blocks: Field) -> impl Iterator<Item = Placed> {
    blocks.components().map(|blocks| Placed { blocks, region: Region::new(blocks) })
}

/// The arena's [`regions`], and its moves in the order of [`Arena::squares`]. `inspect` is shown,
/// for each move, the region that it is made in (none for a loose cell) and the pieces left of that.
pub fn split(arena: &Arena, mut inspect: impl FnMut(Option<&Placed>, &[Placed])) -> Split<Region> {
    let before: Vec<_> = regions(arena.blocks()).collect();
    let covers: Vec<_> = before.iter().map(|placed| placed.blocks.covered()).collect();
    let mut pieces = Vec::new();
    let change = |square: Square| {
        let touched = covers.iter().position(|&cells| arena.has(cells, square.row, square.col));
        let touched = touched.map(|index| &before[index]);
        let mut loose = square.side as u8 & 1;
        pieces.clear();
        if let Some(placed) = touched {
            let left = placed.blocks & arena.after(square).blocks();
            loose ^= placed.blocks.cell_parity() ^ left.cell_parity();
            pieces.extend(regions(left));
        }
        inspect(touched, &pieces);
        let parts = pieces.iter().chain(touched).map(|placed| placed.region).collect();
        Change { nimber: loose.into(), parts }
    };
    Split {
        nimber: u64::from(arena.loose_cells() & 1),
        moves: arena.squares().into_iter().map(change).collect(),
        parts: before.iter().map(|placed| placed.region).collect(),
    }
}
