//! A connected piece of a Cram board, as bits.
//!
//! The cell at a row and a column is the bit row × stride + column, and each row ends in a bit that
//! is never set. So two cells are neighbours just if their bits are 1 or a stride apart, and a shift
//! moves a shape without changing it.
//!
//! A *leaf* is a cell with one neighbour, its *stem*. It only lets the stem be played alone, and it
//! does not matter where it lies or whether there are several. So a shape drops its leaves, and
//! marks their stems.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A word that holds a board.
pub trait Bits:
    Copy
    + Ord
    + From<u8>
    + Into<u128>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;

    /// The low bits of `wide`.
    fn of(wide: u128) -> Self;
    fn lowest(self) -> Self;
    fn zeros(self) -> u32;
    fn count(self) -> u32;
    fn reversed(self) -> Self;
}

macro_rules! bits {
    ($($word:ty),*) => {$(
        impl Bits for $word {
            const NONE: Self = 0;

            #[inline(always)]
            fn of(wide: u128) -> Self {
                wide as Self
            }

            #[inline(always)]
            fn lowest(self) -> Self {
                self & self.wrapping_neg()
            }

            #[inline(always)]
            fn zeros(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }
        }
    )*};
}

bits!(u64, u128);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape<B = u128> {
    pub cells: B,
    /// The cells that may be played alone.
    pub stems: B,
}

/// How the rows lie in a word.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The width, plus 1.
    pub stride: u32,
    /// The first bit of each row.
    column: u128,
}

impl Layout {
    /// The layout for a box, if a word holds it.
    pub fn new(width: usize, height: usize) -> Option<Layout> {
        let stride = width as u32 + 1;
        let column = (0..128).step_by(width + 1).map(|bit| 1 << bit).sum();
        ((width + 1) * height <= 128 && width < 32).then_some(Layout { stride, column })
    }

    /// The cells that have a neighbour among `cells` on each side.
    #[inline(always)]
    pub fn sides<B: Bits>(self, cells: B) -> [B; 4] {
        [cells << 1, cells >> 1, cells << self.stride, cells >> self.stride]
    }

    #[inline(always)]
    fn around<B: Bits>(self, cells: B) -> B {
        let [a, b, c, d] = self.sides(cells);
        a | b | c | d
    }

    /// Calls `visit` with each piece of two cells or more, once the leaves are dropped. Returns the
    /// value of the rest, which are stems with nothing else left and lone pairs.
    #[inline(always)]
    pub fn split<B: Bits>(
        self,
        Shape { cells, stems }: Shape<B>,
        mut visit: impl FnMut(Shape<B>),
    ) -> u8 {
        let [a, b, c, d] = self.sides(cells);
        let several = a & b | c & d | (a | b) & (c | d);
        let leaves = cells & !(several | stems);
        let pairs = leaves & leaves >> 1 | leaves & leaves >> self.stride;
        let cells = cells & !leaves;
        let stems = cells & (stems | self.around(leaves));
        let mut rest = cells & self.around(cells);
        let value = (pairs | cells ^ rest).count() as u8 & 1;
        while rest != B::NONE {
            let mut piece = rest.lowest();
            loop {
                let near = rest & (piece | self.around(piece));
                let far = rest & (near | self.around(near));
                piece = rest & (far | self.around(far));
                if piece == far || piece == rest {
                    break;
                }
            }
            visit(Shape { cells: piece, stems: stems & piece });
            rest = rest ^ piece;
        }
        value
    }

    /// The least of the four images of a shape whose last column is empty, shifted down to bit 0;
    /// and whether a half turn keeps it.
    #[inline(always)]
    pub fn canonical<B: Bits>(self, shape: Shape<B>) -> (Shape<B>, bool) {
        let (mut mirrored, column) = (Shape { cells: B::NONE, stems: B::NONE }, B::of(self.column));
        for col in 0..self.stride - 1 {
            mirrored.cells = mirrored.cells << 1 | shape.cells >> col & column;
            mirrored.stems = mirrored.stems << 1 | shape.stems >> col & column;
        }
        let (upright, turned) = (shape.lowered(), shape.turned());
        (
            upright.least(turned).least(mirrored.lowered().least(mirrored.turned())),
            upright == turned,
        )
    }

    /// The shift up that makes the last column of a shape empty again.
    #[inline(always)]
    pub fn offset(self, cells: u128) -> u32 {
        let mut offset = 0;
        while cells & self.column << (self.stride - 1 - offset) != 0 {
            offset += 1;
        }
        offset
    }

    /// Whether the second player can answer each move with its image under a half turn: the turn
    /// keeps the shape, and swaps no cell with itself or with a neighbour.
    #[inline]
    pub fn has_mirror(self, shape: Shape) -> bool {
        let last = shape.cells.ilog2();
        let is_swapped_across = |gap: u32| {
            last.checked_sub(gap)
                .is_some_and(|twice| twice % 2 == 0 && shape.cells >> (twice / 2) & 1 == 1)
        };
        shape.cells.count_ones() % 2 == 0
            && shape.turned() == shape
            && ![0, 1, self.stride].into_iter().any(is_swapped_across)
    }
}

impl<B: Bits> Shape<B> {
    #[inline(always)]
    pub fn cast<C: Bits>(self) -> Shape<C> {
        Shape { cells: C::of(self.cells.into()), stems: C::of(self.stems.into()) }
    }

    #[inline(always)]
    fn lowered(self) -> Self {
        let zeros = self.cells.zeros();
        Shape { cells: self.cells >> zeros, stems: self.stems >> zeros }
    }

    #[inline(always)]
    fn turned(self) -> Self {
        Shape { cells: self.cells.reversed(), stems: self.stems.reversed() }.lowered()
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        let is_less =
            (self.cells < other.cells) | (self.cells == other.cells) & (self.stems < other.stems);
        Shape {
            cells: select_unpredictable(is_less, self.cells, other.cells),
            stems: select_unpredictable(is_less, self.stems, other.stems),
        }
    }
}
