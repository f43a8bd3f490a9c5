//! Recognising rules in one number as a heap game, whose solvers are far faster.

use std::collections::BTreeMap;

use super::condition::Condition;
use super::linear::{Linear, contradict, imply, range, without};
use super::moves::{Moves, turns};
use super::piece::{Fuel, Piece, Unknown, each};
use super::shape::Shape;
use crate::games::heap::Rules;
use crate::games::rule::language::{Point, Program};
use crate::text::show::joined;

/// From this take on, all digits of a code must be the same.
const TAIL: i128 = 16;
/// Rules may differ from their code on the heaps below this, as Couples are Forever does at 2.
const SMALL_HEAPS: u64 = 256;
const MOST_AMOUNTS: u64 = 100_000;

/// What a move leaves of a heap. The first three are bits of a code's digit.
const NOTHING: u8 = 1;
const ONE_HEAP: u8 = 2;
const UNEQUAL: u8 = 4;
const EQUAL: u8 = 8;

/// The heap game that has the same moves up to `most`, if there is one; and the heap from which it has
/// them. `moves` are the rules'.
pub fn heap_game(program: &Program, moves: &Moves, most: u64) -> Option<(Rules, u64)> {
    let has_all = Condition::any_of(&program.conditions, &[most])?.iter().any(|it| it.is_always());
    let code_from = |first| Some((code(program, first, most)?, first));
    let (name, first) = match program.splits() {
        true => code_from(0).or_else(|| code_from(SMALL_HEAPS.min(most / 2)))?,
        false => (set(moves, most)?, 0),
    };
    Some((name.parse().ok().filter(|_| has_all)?, first))
}

/// The heap game that has the same values at every position, if the rules have no `where` and are a code.
pub fn lasting_heap_game(program: &Program) -> Option<Rules> {
    code(program, 0, u64::MAX)?.parse().ok()
}

fn set(moves: &Moves, most: u64) -> Option<String> {
    let max: Point = std::array::from_fn(|place| if place == 0 { most } else { 0 });
    let amounts = |shape: &Shape| {
        let shape = shape.unrolled(&max, MOST_AMOUNTS).unwrap_or_else(|| shape.clone());
        let is_set = shape.is_unconditional() && shape.directions.is_empty();
        is_set.then(|| joined(shape.offsets.iter().map(|offset| offset[0]), ","))
    };
    let (shapes, listed) = moves.chosen(|_, _| true);
    let amounts: Vec<String> = shapes.iter().map(amounts).collect::<Option<_>>()?;
    listed.is_empty().then(|| format!("sub:{}", amounts.join(",")))
}

/// Options are sorted into classes by what is taken and what is left. The rules are a code if they have
/// the whole of each class that they meet, in the heaps from `first` to `most`.
fn code(program: &Program, first: u64, most: u64) -> Option<String> {
    let (max, fuel) = ([most], Fuel::new());
    let (mut met, mut whole) = (BTreeMap::<i128, u8>::new(), BTreeMap::<i128, u8>::new());
    for statement in &program.statements {
        turns(statement, &max).filter(|_| statement.summands.len() <= 2)?;
        let mut heaps = Piece::new(&max, &fuel)?;
        heaps.given.push(Linear::variable(0).at_least(first.into())?);
        for mut piece in
            each(heaps.with_option_of(statement)?, |piece| piece.within(&statement.clauses))?
        {
            let [a, b, taken] = piece.by_parts()?;
            let Some(takes) = range(piece.known(), taken.unknowns().next()?) else { continue };
            (takes.low >= 0).then_some(())?;
            for take in takes.low.min(TAIL)..=takes.high.min(TAIL) {
                let at_most = taken.at_most(if take < TAIL { take } else { most.into() });
                let amount = [taken.at_least(take)?, at_most.unwrap_or_default()];
                for (kind, parts) in classes(a, b)?.into_iter().chain(classes(b, a)?) {
                    fuel.burn()?;
                    let class = || piece.given.iter().chain(&amount).chain(&parts).copied();
                    if !contradict(class().chain(piece.facts.iter().copied())) {
                        let is_whole = piece.facts.iter().all(|fact| imply(class(), fact));
                        *met.entry(take).or_default() |= kind;
                        *whole.entry(take).or_default() |= if is_whole { kind } else { 0 };
                    }
                }
            }
        }
    }
    (met == whole).then_some(())?;
    if met == BTreeMap::from([(0, UNEQUAL)]) {
        return Some("grundy".to_owned());
    }
    let digit = |take: i128| {
        let kinds = met.get(&take).copied().unwrap_or(0);
        ((kinds & UNEQUAL == 0) == (kinds & EQUAL == 0)).then_some(kinds & !EQUAL)
    };
    let digits: Vec<u8> = (0..=TAIL).map(digit).collect::<Option<_>>()?;
    let (tail, digits) = digits.split_last()?;
    Some(format!("{}.{}[{tail}]", digits[0], joined(&digits[1..], "")))
}

/// The kinds of pair a ≤ b, with their facts.
fn classes(a: Linear, b: Linear) -> Option<[(u8, Vec<Linear>); 4]> {
    let (no_a, gap) = (a.at_most(0)?, b.plus(-1, &a)?);
    Some([
        (NOTHING, vec![no_a, b.at_most(0)?]),
        (ONE_HEAP, vec![no_a, b.at_least(1)?]),
        (UNEQUAL, vec![no_a.denied(), gap.at_least(1)?]),
        (EQUAL, vec![no_a.denied(), gap, gap.at_most(0)?]),
    ])
}

impl Piece<'_> {
    /// Restates the facts in place of the loops by three new variables: two heaps that are left, which
    /// may be 0, and what is taken.
    fn by_parts(&mut self) -> Option<[Linear; 3]> {
        let mut loops = Vec::from_iter((0..self.unknowns.len()).filter(|&it| self.is_loop(it)));
        let [a, b, taken] = [(); 3].map(|()| self.declare(Unknown::Loop));
        let [a, b, taken] = [a?, b?, taken?];
        let rest = Linear::variable(0).plus(-1, &a)?.plus(-1, &b)?.plus(-1, &taken)?;
        let mut equations = Vec::new();
        for (place, heap) in [a, b].iter().enumerate() {
            equations.push(self.option.get(place).copied().unwrap_or_default().plus(-1, heap)?);
        }
        self.option.clear();
        self.given.extend([a, b, rest, rest.times(-1)?]);
        for equation in equations {
            self.facts.extend([equation, equation.times(-1)?]);
        }
        // A quotient is declared after the names in it, and is best taken out before them.
        while !loops.is_empty() {
            let freed = |(place, &unknown)| Some((place, without(&self.facts, unknown)?));
            let (place, facts) = loops.iter().enumerate().rev().find_map(freed)?;
            loops.remove(place);
            self.facts = facts;
        }
        Some([a, b, taken])
    }
}
