//! Which values the sieve is to seek for one heap, as it goes round the tiles.
//!
//! Each column has a *slot*, which holds the least of its values that is still missing. A value
//! leaves its slot when a split has it, and the next takes its place. One that stays for a whole
//! round is *absent*.

use super::parts::COLUMNS;
use crate::bitset;

/// A set of so many consecutive values: for each column, a bit for each row.
pub const PAGE: usize = 64 * COLUMNS;
pub type Page = [u64; COLUMNS];

pub struct Slots<'a> {
    /// No split has a value past these pages.
    missing: &'a mut [Page],
    /// The row of the value in each slot, and the turn from which it has been sought.
    rows: [u16; COLUMNS],
    since: [u32; COLUMNS],
    /// A bit for each slot whose value is on the pages.
    in_use: u64,
    /// The turns that have been taken, and those in a round.
    pub turn: usize,
    round: usize,
    /// The least missing value, if it is known to be absent.
    pub absent: Option<usize>,
}

impl<'a> Slots<'a> {
    #[inline(always)]
    pub fn new(missing: &'a mut [Page], round: usize) -> Self {
        let (rows, since, in_use) = ([0; _], [0; _], u64::MAX);
        let mut slots = Slots { missing, rows, since, in_use, turn: 0, round, absent: None };
        for column in 0..COLUMNS {
            slots.fill(column, 0, slots.missing[0][column]);
        }
        slots
    }

    #[inline(always)]
    pub fn value(&self, column: usize) -> usize {
        COLUMNS * usize::from(self.rows[column]) + column
    }

    #[inline(always)]
    pub fn row_bytes(&self) -> [u8; COLUMNS] {
        let mut bytes = [0; COLUMNS];
        bytes.iter_mut().zip(&self.rows).for_each(|(byte, &row)| *byte = row as u8);
        bytes
    }

    /// Ends a turn, in which splits had the values of the slots `found`, a bit for each.
    #[inline(always)]
    pub fn end_turn(&mut self, found: u64) {
        self.turn += 1;
        self.replace(found);
    }

    /// Takes note that the `absent` value is an option all the same.
    #[inline(always)]
    pub fn strike(&mut self, absent: usize) {
        self.replace(1 << (absent % COLUMNS));
    }

    #[inline(always)]
    fn replace(&mut self, found: u64) {
        for column in bitset::ones(found & self.in_use).map(|column| column % COLUMNS) {
            let page = usize::from(self.rows[column]) / 64;
            let rows = self.missing[page][column];
            self.missing[page][column] = rows & (rows - 1);
            self.fill(column, page, rows & (rows - 1));
        }
        if self.turn >= self.round {
            let values = (0..COLUMNS).map(|column| self.value(column) as u32);
            let least = values.fold(u32::MAX, u32::min) as usize;
            let waited = self.turn - self.since[least % COLUMNS] as usize;
            self.absent = (waited >= self.round).then_some(least);
        }
    }

    /// Gives a slot to the least missing value of its column, which has `rows` missing on `page`.
    #[inline(always)]
    fn fill(&mut self, column: usize, mut page: usize, mut rows: u64) {
        while rows == 0 {
            std::hint::cold_path();
            page += 1;
            rows = self.missing.get(page).map_or(u64::MAX, |page| page[column]);
            self.in_use &= !(u64::from(page == self.missing.len()) << column);
        }
        self.rows[column] = (64 * page) as u16 + rows.trailing_zeros() as u16;
        self.since[column] = self.turn as u32;
    }
}
