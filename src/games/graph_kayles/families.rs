//! Graphs by name, such as `grid:3,20`.

use super::graph::{Graph, MOST_VERTICES};
use crate::error::{Result, bad_input, refuse};
use crate::text::number;
use crate::text::show::{joined, quoted};

#[derive(Clone, Copy)]
pub struct Family {
    pub name: &'static str,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    /// The vertices are 0 to n − 1. The function takes n, and two of them, the lesser first.
    Numbered(fn(usize, usize, usize) -> bool),
    Hypercube,
    Petersen,
    /// The vertices are cells. The function takes how far two are apart, down and across.
    Board(fn(Gap, Gap) -> bool),
}

/// The distance between two rows or columns, and the distance if the board wraps around.
#[derive(Clone, Copy)]
struct Gap {
    flat: usize,
    around: usize,
}

const fn family(name: &'static str, shape: Shape) -> Family {
    Family { name, shape }
}

pub const GRID: Family = family("grid", Shape::Board(|down, across| down.flat + across.flat == 1));
const FAMILIES: [Family; 13] = [
    family("path", Shape::Numbered(|_, a, b| b == a + 1)),
    family("cycle", Shape::Numbered(|n, a, b| b == a + 1 || b == a + n - 1)),
    family("complete", Shape::Numbered(|_, _, _| true)),
    family("hypercube", Shape::Hypercube),
    family("petersen", Shape::Petersen),
    GRID,
    family("cylinder", Shape::Board(|down, across| down.flat + across.around == 1)),
    family("torus", Shape::Board(|down, across| down.around + across.around == 1)),
    family("king", Shape::Board(|down, across| down.flat.max(across.flat) == 1)),
    family("knight", Shape::Board(|down, across| down.flat * across.flat == 2)),
    family(
        "queen",
        Shape::Board(|down, across| down.flat * across.flat == 0 || down.flat == across.flat),
    ),
    family("rook", Shape::Board(|down, across| down.flat * across.flat == 0)),
    family("bishop", Shape::Board(|down, across| down.flat == across.flat)),
];

impl Family {
    pub fn named(name: &str) -> Result<Family> {
        match FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(name.trim())) {
            Some(&family) => Ok(family),
            None => bad_input!("unknown family {}; {}", quoted(name), Family::known()),
        }
    }

    /// A clause that lists the families.
    pub fn known() -> String {
        format!("the families are {}", joined(FAMILIES.iter().map(|family| family.usage()), ", "))
    }

    fn usage(self) -> String {
        let parameters = match self.shape {
            Shape::Numbered(_) => "n",
            Shape::Hypercube => "d",
            Shape::Petersen => "n,k",
            Shape::Board(_) => "rows,cols",
        };
        format!("{}:{parameters}", self.name)
    }

    /// The member that a text such as `3,20` names.
    pub fn read_member(self, typed: &str) -> Result<Member> {
        if typed.split(',').any(|item| item.trim().starts_with(char::is_alphabetic)) {
            bad_input!("a name in a family needs a loop, as in 'grid:3,n' --for 'n in 1..20'");
        }
        let items = typed.split([',', 'x', '×']).filter(|_| !typed.trim().is_empty());
        let numbers: Result<Vec<_>> = items.map(|item| number::whole(item.trim())).collect();
        self.member(&numbers.map_err(|error| error.at(self.usage()))?)
    }

    pub fn member(self, numbers: &[u64]) -> Result<Member> {
        let name = format!("{}:{}", self.name, joined(numbers, ","));
        let order = match (self.shape, numbers) {
            (Shape::Numbered(_), &[n]) => n,
            (Shape::Hypercube, &[d]) => 1 << d.min(63),
            (Shape::Petersen, &[n, k]) if n >= 3 && (1..n).contains(&k) => n.saturating_mul(2),
            (Shape::Petersen, [_, _]) => bad_input!("{name} needs n ≥ 3, and k from 1 to n − 1"),
            (Shape::Board(_), &[rows, cols]) if rows.min(cols) == 0 => 0,
            (Shape::Board(_), &[rows, cols]) => rows.saturating_mul(cols),
            _ => bad_input!(
                "{} has the wrong count of numbers; write {}",
                quoted(&name),
                self.usage()
            ),
        };
        if order > MOST_VERTICES as u64 {
            refuse!("{name} is too large: a graph may have up to {MOST_VERTICES} vertices");
        }
        let number = |place: usize| numbers.get(place).map_or(0, |&number| number as usize);
        let numbers = if order == 0 { [0, 0] } else { [number(0), number(1)] };
        Ok(Member { name, shape: self.shape, order: order as usize, numbers })
    }
}

/// One graph of a family.
pub struct Member {
    pub name: String,
    shape: Shape,
    pub order: usize,
    numbers: [usize; 2],
}

impl Member {
    pub fn graph(&self) -> Graph {
        let pairs = (0..self.order).flat_map(|b| (0..b).map(move |a| [a, b]));
        Graph::new(self.order, pairs.filter(|&[a, b]| self.joins(a, b)))
    }

    fn joins(&self, a: usize, b: usize) -> bool {
        let gap = |a: usize, b: usize, length: usize| Gap {
            flat: a.abs_diff(b),
            around: a.abs_diff(b).min(length - a.abs_diff(b)),
        };
        let [n, k] = self.numbers;
        match self.shape {
            Shape::Numbered(joins) => joins(n, a, b),
            Shape::Hypercube => (a ^ b).is_power_of_two(),
            Shape::Petersen if b < n => gap(a, b, n).around == 1,
            Shape::Petersen if a < n => b == a + n,
            Shape::Petersen => gap(a, b, n).around == k.min(n - k),
            Shape::Board(joins) => joins(gap(a / k, b / k, n), gap(a % k, b % k, k)),
        }
    }

    /// The rows and columns, if the vertices are the cells of a board, in reading order.
    pub fn board(&self) -> Option<[usize; 2]> {
        matches!(self.shape, Shape::Board(_)).then_some(self.numbers)
    }
}
