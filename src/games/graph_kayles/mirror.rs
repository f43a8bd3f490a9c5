//! The mirror strategy.
//!
//! Let an automorphism swap the vertices in pairs, none of them adjacent. In either game, a move
//! then leaves its own image legal, and the two together leave the symmetry as it was. So the
//! second player always has a reply, and the value is 0.

use super::graph::{Graph, MOST_VERTICES};
use super::vertices::Vertices;

/// The search gives up after this many tries for each vertex.
const TRIES: usize = 16;

/// Whether such an automorphism of the subgraph on `piece` was found. A vertex's rank is its colour,
/// and then itself in the lowest byte. `queue` lists the ranks, each after that of a neighbour.
#[inline(never)]
pub fn has_mirror<const W: usize>(
    graph: &Graph,
    piece: Vertices<W>,
    queue: &[u32],
    ranks: &[u32],
) -> bool {
    let tries = TRIES * queue.len();
    Pairing { graph, piece, ranks, partners: [0; MOST_VERTICES], tries }
        .extend(queue, Vertices::NONE)
}

struct Pairing<'a, const W: usize> {
    graph: &'a Graph,
    piece: Vertices<W>,
    ranks: &'a [u32],
    partners: [u8; MOST_VERTICES],
    tries: usize,
}

impl<const W: usize> Pairing<'_, W> {
    /// Whether the rest of `queue` can be paired off as well.
    fn extend(&mut self, queue: &[u32], paired: Vertices<W>) -> bool {
        let Some(place) = queue.iter().position(|&rank| !paired.has((rank as u8).into())) else {
            return true;
        };
        let (graph, vertex) = (self.graph, usize::from(queue[place] as u8));
        let near = graph.neighbours(vertex);
        let image: Vertices<W> =
            (near & paired).iter().map(|near| usize::from(self.partners[near])).collect();
        let reach = image.iter().next().map_or(self.piece, |near| graph.neighbours(near));
        for partner in (reach & self.piece & !(paired | near | Vertices::one(vertex))).iter() {
            if self.ranks[partner] >> 8 != self.ranks[vertex] >> 8
                || graph.neighbours(partner) & paired != image
            {
                continue;
            }
            let Some(tries) = self.tries.checked_sub(1) else { return false };
            self.tries = tries;
            (self.partners[vertex], self.partners[partner]) = (partner as u8, vertex as u8);
            if self.extend(&queue[place..], paired | Vertices::one(vertex) | Vertices::one(partner))
            {
                return true;
            }
        }
        false
    }
}
