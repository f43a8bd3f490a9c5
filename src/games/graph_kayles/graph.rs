//! A simple graph, held both as rows of bits and as lists of neighbours.

use super::vertices::Vertices;

pub const MOST_VERTICES: usize = 256;
/// The words in a set of any graph's vertices. There is room for one more, which pads the lists.
pub const WIDE: usize = (MOST_VERTICES + 1).div_ceil(64);

pub type Wide = Vertices<WIDE>;
/// Two vertices, the lesser first.
pub type Edge = [u8; 2];

#[derive(Clone, Default)]
pub struct Graph {
    order: usize,
    edges: Vec<Edge>,
    /// The neighbours of each vertex, in one word if the graph [`Graph::is_small`].
    rows: Vec<u64>,
    /// The first four neighbours of each vertex, then the next four of each, and so on. They are
    /// padded with `order`, which is no vertex, so that a loop has no branch to mispredict.
    lists: Vec<[u16; 4]>,
    has_triangle: bool,
}

impl Graph {
    /// The ends of an edge differ. It may be given twice, and either way round.
    pub fn new(order: usize, edges: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut graph = Graph::default();
        graph.refill(|list| {
            list.extend(edges.into_iter().map(|[a, b]| [a.min(b) as u8, a.max(b) as u8]));
            list.sort_unstable();
            list.dedup();
            order
        });
        graph
    }

    /// Becomes the graph of the distinct edges that `fill` lists. That returns the order.
    #[inline(always)]
    pub fn refill(&mut self, fill: impl FnOnce(&mut Vec<Edge>) -> usize) {
        self.edges.clear();
        self.order = fill(&mut self.edges);
        if self.is_small() { self.index::<1, 64>() } else { self.index::<WIDE, { 64 * WIDE }>() }
    }

    #[inline(always)]
    fn index<const W: usize, const N: usize>(&mut self) {
        self.rows.clear();
        self.rows.resize(W * self.order, 0);
        let rows = self.rows.as_chunks_mut::<W>().0;
        for &[a, b] in &self.edges {
            let (a, b) = (usize::from(a), usize::from(b));
            rows[a][b / 64 % W] |= 1 << (b % 64);
            rows[b][a / 64 % W] |= 1 << (a % 64);
        }
        let (mut degree, mut common) = (1, Vertices::NONE);
        for &[a, b] in &self.edges {
            common = common | Vertices(rows[usize::from(a)]) & Vertices(rows[usize::from(b)]);
        }
        self.has_triangle = !common.is_empty();
        for &row in &*rows {
            degree = degree.max(Vertices(row).len());
        }
        self.lists.clear();
        self.lists.resize(degree.div_ceil(4) * self.order, [self.order as u16; 4]);
        let (lists, order, mut listed) = (&mut self.lists[..], self.order, [0_u8; N]);
        for &[a, b] in &self.edges {
            for (from, to) in [(usize::from(a), b), (usize::from(b), a)] {
                let place = usize::from(listed[from % N]);
                lists[place / 4 * order + from][place % 4] = to.into();
                listed[from % N] += 1;
            }
        }
    }

    /// The number of vertices.
    #[inline(always)]
    pub fn order(&self) -> usize {
        self.order
    }

    #[inline(always)]
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    #[inline(always)]
    pub fn has_triangle(&self) -> bool {
        self.has_triangle
    }

    /// Whether sets of its vertices may have one word. Those of any graph may have [`WIDE`].
    #[inline(always)]
    pub fn is_small(&self) -> bool {
        self.order < 64
    }

    #[inline(always)]
    pub fn neighbours<const W: usize>(&self, vertex: usize) -> Vertices<W> {
        if W == 1 || self.is_small() {
            let mut row = Vertices::NONE;
            row.0[0] = self.rows[vertex];
            return row;
        }
        Vertices(self.rows.as_chunks().0[vertex])
    }

    #[inline(always)]
    pub fn lists(&self) -> Lists<'_> {
        let (first, rest) = self.lists.split_at(self.order);
        Lists { first, rest }
    }

    /// What can be reached from `root` by way of `within`.
    #[inline(always)]
    pub fn component<const W: usize>(&self, root: usize, within: Vertices<W>) -> Vertices<W> {
        let (mut reached, mut latest) = (Vertices::NONE, Vertices::one(root));
        while !latest.is_empty() {
            reached = reached | latest;
            let mut next = Vertices::NONE;
            for vertex in latest.iter() {
                next = next | self.neighbours(vertex);
            }
            latest = next & within & !reached;
        }
        reached
    }

    /// The components of the subgraph on `within`, by their least vertices.
    pub fn components(&self, mut within: Wide) -> impl Iterator<Item = Wide> {
        std::iter::from_fn(move || {
            let component = self.component(within.iter().next()?, within);
            within = within & !component;
            Some(component)
        })
    }

    pub fn vertices(&self) -> Wide {
        Wide::below(self.order)
    }
}

/// The lists of neighbours, as a loop can keep them in registers.
#[derive(Clone, Copy)]
pub struct Lists<'a> {
    first: &'a [[u16; 4]],
    rest: &'a [[u16; 4]],
}

impl Lists<'_> {
    #[inline(always)]
    pub fn order(self) -> usize {
        self.first.len()
    }

    /// Calls `visit` with each neighbour of a vertex, and perhaps a few times with the order.
    #[inline(always)]
    pub fn for_each_near(self, vertex: usize, mut visit: impl FnMut(usize)) {
        for near in self.first[vertex] {
            visit(near.into());
        }
        let mut at = vertex;
        while let Some(&four) = self.rest.get(at) {
            for near in four {
                visit(near.into());
            }
            at += self.first.len();
        }
    }
}
