//! An arena as a sum of games: its regions, and a heap of 1 for each loose cell.

use super::arena::{Arena, Square};
use super::candidates::Candidates;
use super::grid::Field;
use super::region::Region;
use super::scan::Knowledge;
use super::search::{Search, Searched};

/// A region, and where it lies.
#[derive(Clone, Copy)]
pub struct Part {
    pub blocks: Field,
    pub region: Region,
}

/// The regions that these blocks form.
pub fn parts(blocks: Field) -> impl Iterator<Item = Part> {
    blocks.components().map(|blocks| Part { blocks, region: Region::new(blocks) })
}

/// What is known of a region without searching.
pub fn recall(region: &Region, knowledge: Knowledge) -> Candidates {
    if region.is_won_by_mirroring() { Candidates::only(0) } else { knowledge.get(region) }
}

/// A position's value, as a known part and the regions still to be solved.
#[derive(Clone)]
pub struct Sum {
    pub known: u8,
    /// The easiest first. Equal regions cancel, so no two are equal.
    pub open: Vec<Region>,
}

impl Sum {
    pub fn of(arena: &Arena, knowledge: Knowledge) -> Self {
        let mut sum = Sum { known: arena.loose_cells() as u8 & 1, open: Vec::new() };
        parts(arena.blocks()).for_each(|part| sum.toggle(part.region, knowledge));
        sum
    }

    /// Adds a region; or takes it out, which under xor is the same.
    fn toggle(&mut self, region: Region, knowledge: Knowledge) {
        if let Some(value) = recall(&region, knowledge).value() {
            self.known ^= value;
        } else if let Some(twin) = self.open.iter().position(|open| *open == region) {
            self.open.remove(twin);
        } else {
            let effort = region.effort();
            self.open.insert(self.open.partition_point(|open| open.effort() < effort), region);
        }
    }

    /// Takes in what has been solved since the sum was made.
    pub fn refresh(&mut self, knowledge: Knowledge) {
        self.open.retain(|region| {
            let value = knowledge.get(region).value();
            self.known ^= value.unwrap_or(0);
            value.is_none()
        });
    }

    pub fn effort(&self) -> f32 {
        self.open.iter().map(Region::effort).sum()
    }

    /// Whether the value is 0, if that is known without searching.
    pub fn known_zero(&self, knowledge: Knowledge) -> Option<bool> {
        match &self.open[..] {
            [] => Some(self.known == 0),
            [region] if !knowledge.get(region).allows(self.known) => Some(false),
            _ => None,
        }
    }

    /// Whether the value is 0: solves all regions but the hardest, and asks one question of that.
    pub fn is_zero(&self, search: &mut Search) -> Searched<bool> {
        let Some((hardest, others)) = self.open.split_last() else { return Ok(self.known == 0) };
        let mut wanted = self.known;
        for region in others {
            wanted ^= search.value(region)?;
        }
        search.has_value(hardest, wanted)
    }
}

/// A legal move, and the position that it leaves.
pub struct Choice {
    pub square: Square,
    pub sum: Sum,
}

/// Every legal move, the largest square first. `inspect` is shown, for each, the region that it
/// is made in (none for a loose cell) and the pieces left of that.
pub fn choices(
    arena: &Arena,
    knowledge: Knowledge,
    mut inspect: impl FnMut(Option<&Part>, &[Part]),
) -> Vec<Choice> {
    let (whole, before): (_, Vec<_>) = (Sum::of(arena, knowledge), parts(arena.blocks()).collect());
    let covers: Vec<_> = before.iter().map(|part| part.blocks.covered()).collect();
    let mut pieces = Vec::new();
    let choice = |square: Square| {
        let (after, mut sum) = (arena.after(square), whole.clone());
        let touched = covers.iter().position(|&cells| arena.has(cells, square.row, square.col));
        let touched = touched.map(|index| &before[index]);
        pieces.clear();
        sum.known ^= square.side as u8 & 1;
        if let Some(part) = touched {
            let left = part.blocks & after.blocks();
            sum.known ^= part.blocks.cell_parity() ^ left.cell_parity();
            pieces.extend(parts(left));
            for changed in pieces.iter().chain([part]) {
                sum.toggle(changed.region, knowledge);
            }
        }
        inspect(touched, &pieces);
        Choice { square, sum }
    };
    arena.squares().into_iter().map(choice).collect()
}
