//! Monte Carlo tree search: UCT with random playouts, and proved wins and losses passed up the tree.

use rand::Rng;
use rand::seq::SliceRandom;

use super::board::Board;
use crate::games::boxing::arena::Square;
use crate::games::boxing::grid::Field;

/// Moves made for each 100 nodes of the player's, which takes a little longer.
const MOVES_PER_100_NODES: u64 = 55;
const EXPLORATION: f32 = 0.8;

struct Node {
    /// The move that leads here.
    square: Square,
    children: Vec<usize>,
    /// Moves without a child yet; `None` until the node is first passed through.
    untried: Option<Vec<Square>>,
    visits: f32,
    /// Playouts won by the player who moved here.
    wins: f32,
    /// Whether the player to move here wins, if that is proved.
    proved: Option<bool>,
}

impl Node {
    fn new(square: Square, proved: Option<bool>) -> Self {
        Node { square, children: Vec::new(), untried: None, visits: 0.0, wins: 0.0, proved }
    }
}

struct Tree {
    nodes: Vec<Node>,
    /// Moves made so far.
    work: u64,
}

pub fn choose(board: Board, nodes: u64, rng: &mut impl Rng) -> Option<Square> {
    let root = Node::new(Square { row: 0, col: 0, side: 0 }, None);
    let mut tree = Tree { nodes: vec![root], work: 0 };
    while tree.work <= nodes.saturating_mul(MOVES_PER_100_NODES) / 100
        && tree.nodes[0].proved.is_none()
    {
        tree.visit(0, board, rng);
    }
    let children = tree.nodes[0].children.iter().map(|&child| &tree.nodes[child]);
    let merit = |node: &&Node| {
        (
            node.proved.map_or(0, |wins| if wins { -1 } else { 1 }),
            node.visits as u64,
            node.wins as u64,
        )
    };
    children.max_by_key(merit).map(|node| node.square)
}

impl Tree {
    /// One descent and playout from a node. Returns whether its mover won.
    fn visit(&mut self, index: usize, board: Board, rng: &mut impl Rng) -> bool {
        self.work += 1;
        let won = match self.nodes[index].proved {
            Some(won) => won,
            None if index != 0 && self.nodes[index].visits == 0.0 => self.play_out(board.0, rng),
            None => {
                let child = self.select(index, board, rng);
                let won = !self.visit(child, board.after(self.nodes[child].square), rng);
                let node = &self.nodes[index];
                let refuted = |&child: &usize| self.nodes[child].proved == Some(true);
                if self.nodes[child].proved == Some(false) {
                    self.nodes[index].proved = Some(true);
                } else if node.untried.as_ref().is_some_and(Vec::is_empty)
                    && node.children.iter().all(refuted)
                {
                    self.nodes[index].proved = Some(false);
                }
                won
            }
        };
        self.nodes[index].visits += 1.0;
        self.nodes[index].wins += f32::from(!won);
        won
    }

    /// A new child while there are moves to try, and then the one with the best upper bound.
    fn select(&mut self, index: usize, board: Board, rng: &mut impl Rng) -> usize {
        let (fresh, node) = (self.nodes.len(), &mut self.nodes[index]);
        let untried = node.untried.get_or_insert_with(|| {
            let mut squares = Vec::new();
            board.squares(&mut squares);
            squares.shuffle(rng);
            self.work += squares.len() as u64 / 8;
            squares
        });
        if let Some(square) = untried.pop() {
            node.children.push(fresh);
            self.nodes.push(Node::new(square, board.after(square).ending()));
            return fresh;
        }
        let node = &self.nodes[index];
        self.work += node.children.len() as u64 / 16;
        // An integer logarithm keeps games the same on every platform.
        let log = 0.7 * ((node.visits as u32).ilog2() + 1) as f32;
        let bound = |&child: &usize| match &self.nodes[child] {
            Node { proved: Some(true), .. } => 0,
            child => {
                (child.wins / child.visits + EXPLORATION * (log / child.visits).sqrt()).to_bits()
            }
        };
        node.children.iter().copied().max_by_key(bound).unwrap_or(index)
    }

    /// Plays random squares until no block is left. Returns whether the first mover won.
    fn play_out(&mut self, mut free: Field, rng: &mut impl Rng) -> bool {
        let mut first_to_move = true;
        let mut layers = Vec::new();
        loop {
            let mut corners = free.eroded();
            if corners.is_empty() {
                return first_to_move == (free.count() % 2 == 1);
            }
            layers.clear();
            layers.push(corners.covered());
            while !corners.is_empty() {
                layers.push(corners);
                corners = corners.eroded();
            }
            let mut pick = rng.random_range(0..layers.iter().map(|layer| layer.count()).sum());
            for (side, layer) in (1..).zip(&layers) {
                if let Some((row, col)) = layer.nth(pick) {
                    free = free & !Square { row, col, side }.cells();
                    break;
                }
                pick -= layer.count();
            }
            first_to_move = !first_to_move;
            self.work += 1;
        }
    }
}
