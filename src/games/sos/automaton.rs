//! Finite automata that read a board from left to right and give it a label.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::board::{Board, Symbol};

pub type State = usize;
pub const START: State = 0;

/// States are numbered in the order in which breadth-first search from [`START`] meets them.
#[derive(Clone, Debug)]
pub struct Automaton<Label> {
    next: Vec<[State; 3]>,
    pub labels: Vec<Label>,
}

impl<Label> Automaton<Label> {
    /// The automaton whose states are all that `step` can reach from `start`.
    pub fn explore<Key: Clone + Eq + Hash>(
        start: Key,
        step: impl Fn(&Key, Symbol) -> Key,
        label: impl Fn(&Key) -> Label,
    ) -> Self {
        let mut numbers = FxHashMap::from_iter([(start.clone(), START)]);
        let (mut keys, mut next) = (vec![start], Vec::new());
        while next.len() < keys.len() {
            next.push(Symbol::ALL.map(|symbol| {
                *numbers.entry(step(&keys[next.len()], symbol)).or_insert_with_key(|key| {
                    keys.push(key.clone());
                    keys.len() - 1
                })
            }));
        }
        Automaton { next, labels: keys.iter().map(label).collect() }
    }

    pub fn states(&self) -> usize {
        self.next.len()
    }

    #[inline]
    pub fn step(&self, state: State, symbol: Symbol) -> State {
        self.next[state][symbol as usize]
    }

    pub fn read(&self, state: State, symbols: &[Symbol]) -> State {
        symbols.iter().fold(state, |state, &symbol| self.step(state, symbol))
    }

    pub fn label(&self, board: &Board) -> &Label {
        &self.labels[self.read(START, &board.0)]
    }

    /// A shortest board that leads to `state`.
    pub fn shortest_board(&self, mut state: State) -> Board {
        let mut squares = Vec::new();
        while state != START {
            // The search met each state by the first arrow that points to it.
            let arrow = self.next.as_flattened().iter().take_while(|&&to| to != state).count();
            squares.push(Symbol::ALL[arrow % 3]);
            state = arrow / 3;
        }
        squares.reverse();
        Board(squares)
    }

    /// The product automaton, which runs this one and `other` side by side.
    pub fn with<Other, Both>(
        &self,
        other: &Automaton<Other>,
        label: impl Fn(&Label, &Other) -> Both,
    ) -> Automaton<Both> {
        Automaton::explore(
            (START, START),
            |&(mine, its), symbol| (self.step(mine, symbol), other.step(its, symbol)),
            |&(mine, its)| label(&self.labels[mine], &other.labels[its]),
        )
    }

    /// Accepts the boards that have a move to a board whose label is `wanted`.
    ///
    /// This is the subset construction: it keeps the state with no move made, and every state with
    /// exactly one move made.
    pub fn has_move_to(&self, wanted: impl Fn(&Label) -> bool) -> Automaton<bool> {
        let step = |(unmoved, moved): &(State, Vec<State>), symbol| {
            let mut moved: Vec<State> =
                moved.iter().map(|&state| self.step(state, symbol)).collect();
            if symbol == Symbol::Empty {
                moved.extend(Symbol::LETTERS.map(|letter| self.step(*unmoved, letter)));
            }
            moved.sort_unstable();
            moved.dedup();
            (self.step(*unmoved, symbol), moved)
        };
        Automaton::explore((START, Vec::new()), step, |(_, moved)| {
            moved.iter().any(|&state| wanted(&self.labels[state]))
        })
    }
}

impl<Label: Clone + Eq + Hash> Automaton<Label> {
    /// The smallest automaton that gives the same labels, by Moore's refinement.
    pub fn minimal(&self) -> Self {
        let mut classes = classified(self.labels.iter());
        loop {
            let with_successors =
                |state: State| (classes[state], self.next[state].map(|to| classes[to]));
            let finer = classified((0..self.states()).map(with_successors));
            if finer == classes {
                break;
            }
            classes = finer;
        }
        let step = |&state: &State, symbol| classes[self.step(state, symbol)];
        Automaton::explore(START, step, |&state| self.labels[state].clone())
    }

    /// Reads a board from right to left. Its label says, for each state of this automaton, where
    /// the squares read would lead from there.
    pub fn backwards(&self) -> Automaton<Vec<Label>> {
        let step = |ends: &Vec<Label>, symbol| {
            (0..self.states()).map(|state| ends[self.step(state, symbol)].clone()).collect()
        };
        Automaton::explore(self.labels.clone(), step, Vec::clone)
    }
}

impl Automaton<bool> {
    /// Accepts the boards on which some three squares in a row are `wanted`.
    pub fn has_three(wanted: impl Fn(&[Symbol]) -> bool) -> Self {
        // The last two squares, until the three are found.
        let step = |last: &Option<Vec<Symbol>>, symbol| {
            let seen = [&last.as_ref()?[..], &[symbol]].concat();
            (seen.len() < 3 || !wanted(&seen))
                .then(|| seen[seen.len().saturating_sub(2)..].to_vec())
        };
        Automaton::explore(Some(Vec::new()), step, Option::is_none).minimal()
    }

    pub fn is_full() -> Self {
        Automaton::explore(true, |&full, symbol| full && symbol != Symbol::Empty, |&full| full)
    }
}

/// For each item, the place of the first one that equals it.
fn classified(items: impl Iterator<Item = impl Eq + Hash>) -> Vec<usize> {
    let mut first = FxHashMap::default();
    items.enumerate().map(|(place, item)| *first.entry(item).or_insert(place)).collect()
}
