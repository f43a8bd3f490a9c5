//! Which options of one heap the sieve is to seek, as it goes round the tiles.

use crate::bitset;
use crate::run::simd::Avx2;

/// The values in a deck.
const DECK: usize = 16;
/// The decks that are sought at once, one for each bit of a byte.
const SLOTS: usize = 8;

pub struct Decks<'a> {
    seen: &'a mut [u64],
    /// For each deck, those of its values that are sought unless they are seen.
    doubtful: Vec<u16>,
    /// The values below this are sought. It falls once `enough` of them are absent from all tiles.
    pub ceiling: usize,
    absent: Vec<usize>,
    enough: usize,
    /// The deck in each slot, and the turn by which it will have met every tile.
    decks: [usize; SLOTS],
    due: [usize; SLOTS],
    next_deck: usize,
    /// A bit for each slot that is in use.
    in_use: u8,
    /// For each four bits of a value, the slots that seek a value with those bits.
    pub tables: [[u8; 16]; 4],
    /// The tables stay as they are until this turn.
    until: usize,
}

impl<'a> Decks<'a> {
    /// Seeks the values below `ceiling` that are not `seen`.
    pub fn new(seen: &'a mut [u64], ceiling: usize, enough: usize) -> Self {
        let doubtful = vec![u16::MAX; ceiling.div_ceil(DECK)];
        let (absent, decks, due, tables) = Default::default();
        let mut decks = Decks {
            seen,
            doubtful,
            ceiling,
            absent,
            enough,
            decks,
            due,
            next_deck: 0,
            in_use: 0,
            tables,
            until: 0,
        };
        decks.lower_ceiling(ceiling);
        decks
    }

    fn lower_ceiling(&mut self, ceiling: usize) {
        self.ceiling = ceiling;
        self.doubtful.truncate(ceiling.div_ceil(DECK));
        if let Some(last) = self.doubtful.get_mut(ceiling / DECK) {
            *last &= bitset::low_bits(ceiling % DECK) as u16;
        }
    }

    #[inline(always)]
    fn wanted(&self, deck: usize) -> u16 {
        let doubtful = self.doubtful.get(deck).copied().unwrap_or(0);
        doubtful & !(self.seen[deck / 4] >> (DECK * (deck % 4))) as u16
    }

    /// Takes note of a value that has passed the sieve.
    #[inline(always)]
    pub fn see(&mut self, value: usize) {
        bitset::insert(self.seen, value);
        self.until = 0;
    }

    /// Brings the tables up to this turn of a round of `tiles`. Returns whether they seek anything.
    #[inline(always)]
    pub fn is_seeking(&mut self, turn: usize, tiles: usize, simd: Avx2) -> bool {
        if turn >= self.until {
            self.update(turn, tiles, simd);
        }
        self.in_use != 0
    }

    /// Gives the slots of the decks that are done with to others.
    #[inline(always)]
    fn update(&mut self, turn: usize, tiles: usize, simd: Avx2) {
        let slots = |bits: u8| bitset::ones(bits.into());
        let due = (0..SLOTS).fold(0, |due, slot| due | u8::from(self.due[slot] == turn) << slot);
        slots(due & self.in_use).for_each(|slot| self.give_up(self.decks[slot]));
        let (mut wanted, mut in_use) = ([0; SLOTS], 0);
        for (slot, wanted) in wanted.iter_mut().enumerate() {
            *wanted =
                self.wanted(self.decks[slot]) & u16::from(self.in_use >> slot & 1).wrapping_neg();
            in_use |= u8::from(*wanted != 0) << slot;
        }
        self.tables.as_flattened_mut().iter_mut().for_each(|slots| *slots &= in_use);
        while in_use != u8::MAX && self.next_deck < self.doubtful.len() {
            let (deck, slot) = (self.next_deck, in_use.trailing_ones() as usize);
            (self.decks[slot], self.due[slot], wanted[slot]) =
                (deck, turn + tiles, self.wanted(deck));
            let bit = u8::from(wanted[slot] != 0) << slot;
            for row in 1..self.tables.len() {
                self.tables[row][deck >> (4 * (row - 1)) & 15] |= bit;
            }
            (in_use, self.next_deck) = (in_use | bit, deck + 1);
        }
        (self.tables[0], self.in_use) = (simd.transpose(wanted), in_use);
        let due = |slot: usize| if in_use >> slot & 1 == 1 { self.due[slot] } else { usize::MAX };
        self.until = (0..SLOTS).map(due).fold(usize::MAX, usize::min);
    }

    /// Ends the search of a deck that has met every tile.
    fn give_up(&mut self, deck: usize) {
        self.absent.extend(bitset::ones(self.wanted(deck).into()).map(|low| DECK * deck + low));
        self.absent.sort_unstable();
        self.doubtful.get_mut(deck).into_iter().for_each(|doubtful| *doubtful = 0);
        if let Some(last) = self.absent.get(self.enough - 1) {
            self.lower_ceiling(last + 1);
        }
    }
}
