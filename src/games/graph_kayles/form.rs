//! A connected graph without its labels: the exact key of the memo.
//!
//! Colour refinement ranks the vertices, and a breadth-first search by rank numbers them. The form
//! is the adjacency in that numbering, so graphs with one form are isomorphic. Isomorphic graphs
//! nearly always have one form, and when they do not, only time is lost.
//!
//! Each vertex in turn gives a bit for each later vertex that the search has queued, a 1 for each
//! that it adds to the queue, and a 0. So there is a 1 for each edge, and a sparse graph is short.

use smallvec::{SmallVec, smallvec};

use super::graph::{Edge, Graph, MOST_VERTICES};
use super::mirror::has_mirror;
use super::vertices::Vertices;
use crate::bitset::low_bits;

/// A form is padded with zeros to one of these numbers of words.
pub const LENGTHS: [usize; 15] = [1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128, 256, LONGEST];
const LONGEST: usize = (MOST_VERTICES * (MOST_VERTICES + 1) / 2).div_ceil(64);

/// A vertex starts with the colour of its degree. In each round, its new colour is that of its old
/// one times the weight, plus those of its neighbours.
pub const ROUNDS: usize = 4;
pub const OWN_WEIGHT: u16 = 31;
/// The colour of a number is a product with this, folded by a shift of so many bits.
pub const MIXER: (u16, u32) = (0x9e37, 7);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    pub words: SmallVec<[u64; 8]>,
    /// The place of their number in [`LENGTHS`].
    pub length: u8,
    pub order: u16,
    /// Whether it was seen that the second player can mirror every move.
    pub has_mirror: bool,
}

impl Form {
    /// The form of the connected subgraph on `piece`, given its [`colours`]. `N` is 64 × `W`.
    #[inline(always)]
    pub fn of<const W: usize, const N: usize>(
        graph: &Graph,
        piece: Vertices<W>,
        colour: impl Fn(usize) -> u16,
    ) -> Form {
        // A low degree ranks first, since a search from the rim has a short queue.
        let (ranks, mut root, mut unpaired) = (&mut [0; N], u32::MAX, 0);
        for vertex in piece.iter() {
            let degree = (graph.neighbours(vertex) & piece).len() as u32;
            let rank = degree << 24 | u32::from(colour(vertex)) << 8 | vertex as u32;
            (ranks[vertex % N], root, unpaired) = (rank, root.min(rank), unpaired ^ rank);
        }
        let (order, lists) = (piece.len().min(N), graph.lists());
        let (queue, ends, size) = breadth_first(graph, piece, root, ranks);
        let mut bits = [Vertices::<W>::NONE; N];
        for (place, &rank) in queue[..order].iter().enumerate() {
            bits[usize::from(rank as u8) % N] = Vertices::one(place);
        }
        let length = LENGTHS.iter().filter(|&&words| 64 * words < size).count();
        let mut words: SmallVec<_> = smallvec![0; LENGTHS[length]];
        let (out, mut at) = (&mut words[..], 0);
        for (place, &rank) in queue[..order].iter().enumerate() {
            let (mut row, end) = (Vertices::NONE, usize::from(ends[place]));
            lists.for_each_near(
                (rank as u8).into(),
                #[inline(always)]
                |near| row = row | bits[near],
            );
            for word in 0..W {
                if W == 1 || place + 1 + 64 * word < end {
                    put(out, at + 64 * word, row.word_from(place + 1 + 64 * word));
                }
            }
            at += end - place;
        }
        let has_mirror = unpaired >> 8 == 0 && has_mirror(graph, piece, &queue[..order], ranks);
        Form { words, length: length as u8, order: order as u16, has_mirror }
    }

    /// The number of edges.
    pub fn size(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Lists the edges, and returns the order.
    #[inline(always)]
    pub fn list_edges(&self, edges: &mut Vec<Edge>) -> usize {
        // The row of `vertex` starts at the bit `start`, and `queued` vertices are known.
        let (mut vertex, mut start, mut queued) = (0, 0, 1);
        let (words, order) = (&self.words[..], usize::from(self.order));
        if order < 64 {
            while vertex < order {
                let (bits, old) = (take(words, start), queued - vertex - 1);
                let width = old + (bits >> old).trailing_ones() as usize;
                let mut row = bits & low_bits(width);
                // Most rows have few edges. To write four and drop the excess saves a branch.
                let wanted = edges.len() + row.count_ones() as usize;
                loop {
                    let mut four = [[vertex as u8; 2]; 4];
                    for edge in &mut four {
                        edge[1] += 1 + row.trailing_zeros() as u8;
                        row &= row.wrapping_sub(1);
                    }
                    edges.extend_from_slice(&four);
                    if row == 0 {
                        break;
                    }
                }
                edges.truncate(wanted);
                (vertex, start, queued) = (vertex + 1, start + width + 1, vertex + 1 + width);
            }
            return order;
        }
        while vertex < order {
            let mut other = vertex + 1;
            while other < queued || take(words, start) & 1 == 1 {
                if take(words, start) & 1 == 1 {
                    edges.push([vertex as u8, other as u8]);
                }
                (other, start) = (other + 1, start + 1);
            }
            (vertex, start, queued) = (vertex + 1, start + 1, other);
        }
        order
    }
}

/// The colours of the vertices in `piece`. A survey finds the same, for many pieces at once.
#[inline(always)]
pub fn colours<const W: usize, const N: usize>(graph: &Graph, piece: Vertices<W>) -> [u16; N] {
    let mixed =
        |number: u16| number.wrapping_mul(MIXER.0) ^ number.wrapping_mul(MIXER.0) >> MIXER.1;
    let (mut colours, lists) = ([0; N], graph.lists());
    for vertex in piece.iter() {
        colours[vertex % N] = mixed((graph.neighbours(vertex) & piece).len() as u16);
    }
    for _ in 0..ROUNDS {
        let old = colours;
        for vertex in piece.iter() {
            let mut sum = old[vertex % N].wrapping_mul(OWN_WEIGHT);
            lists.for_each_near(
                vertex,
                #[inline(always)]
                |near| sum = sum.wrapping_add(old[near]),
            );
            colours[vertex % N] = mixed(sum);
        }
    }
    colours
}

/// The ranks in the order of a search from `root`; how many were queued once each had had its turn;
/// and the bits in the form. The lowest byte of a rank is its vertex.
#[inline(always)]
fn breadth_first<const W: usize, const N: usize>(
    graph: &Graph,
    piece: Vertices<W>,
    root: u32,
    ranks: &mut [u32; N],
) -> ([u32; N], [u16; N], usize) {
    let (mut queue, mut ends) = ([root; N], [0_u16; N]);
    let (mut unseen, mut queued, mut size) = (piece & !Vertices::one((root as u8).into()), 1, 0);
    // The last slot is no vertex's. It stands for a missing one, which sorts last.
    ranks[N - 1] = u32::MAX;
    for place in 0..piece.len().min(N) {
        let mut new = graph.neighbours((queue[place] as u8).into()) & unseen;
        let end = queued + new.len();
        unseen = unseen & !new;
        if end <= queued + 2 {
            let (a, b) = (ranks[new.pop().min(N - 1)], ranks[new.pop().min(N - 1)]);
            (queue[queued % N], queue[(queued + 1).min(N - 1)]) = (a.min(b), a.max(b));
        } else {
            for (count, vertex) in new.iter().enumerate() {
                let mut rank = ranks[vertex];
                for other in &mut queue[queued..queued + count] {
                    (*other, rank) = (rank.min(*other), rank.max(*other));
                }
                queue[queued + count] = rank;
            }
        }
        (ends[place], queued, size) = (end as u16, end, size + end - place);
    }
    (queue, ends, size)
}

/// Sets these bits, from the bit `at` on.
#[inline(always)]
fn put(words: &mut [u64], at: usize, bits: u64) {
    words[at / 64] |= bits << (at % 64);
    let next = (at / 64 + 1).min(words.len() - 1);
    words[next] |= bits >> 1 >> (63 - at % 64);
}

/// The 64 bits from `at` on. Any past the end are arbitrary.
#[inline(always)]
fn take(words: &[u64], at: usize) -> u64 {
    let next = (at / 64 + 1).min(words.len() - 1);
    words[at / 64] >> (at % 64) | words[next] << 1 << (63 - at % 64)
}
