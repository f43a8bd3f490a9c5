//! Proves a quotient from its multiplication table and the rules. It calls nothing of the search.
//!
//! By induction, a monoid judges every sum rightly if no move leads from P to P, and each sum that
//! has a move and is outside P has one into P (Plambeck and Siegel, "Misère quotients for impartial
//! games", 2008). For a monoid of order n with h classes of heaps, both take up to h·n² steps.

use std::collections::{BTreeMap, HashSet};

use super::found::{Growth, Quotient};
use crate::engine::for_each_option;
use crate::error::{Result, bad_input};
use crate::games::heap::Rules;
use crate::games::heap::period::Pattern;
use crate::games::heap::rules::THREE_HEAPS;
use crate::run::Run;
use crate::text::show::grouped;

/// A fault is [`crate::Error::Input`].
pub fn check(rules: &Rules, quotient: &Quotient, run: &Run) -> Result<()> {
    let checker = Checker::new(quotient, run)?;
    let stuck = checker.check_heaps(rules)?;
    checker.check_sums(&stuck)?;
    checker.check_growth()?;
    quotient.period.map_or(Ok(()), |pattern| check_period(rules, &quotient.classes, pattern))
}

struct Checker<'a> {
    quotient: &'a Quotient,
    run: &'a Run,
    times: Vec<Vec<u32>>,
    is_p: Vec<bool>,
}

/// For the class of some heaps, and that of the rest of a sum: whether one of those heaps has moves,
/// but none into P.
type Stuck = BTreeMap<usize, Vec<bool>>;

impl<'a> Checker<'a> {
    fn new(quotient: &'a Quotient, run: &'a Run) -> Result<Self> {
        let generators = &quotient.monoid.products;
        let order = generators.first().map_or(1, Vec::len);
        let job = format_args!("checking a quotient of order {}", grouped(order as u64));
        run.reserve(6.0 * (order as f64).powi(2), job)?;
        for (place, a) in generators.iter().enumerate() {
            let commutes = |b: &Vec<u32>| (0..order).all(|x| a[b[x] as usize] == b[a[x] as usize]);
            if !generators[..place].iter().all(commutes) {
                bad_input!("its monoid is not commutative");
            }
        }
        // Maps that commute, and lead from the identity to every element, make one monoid.
        let mut times = vec![Vec::new(); order];
        times[0] = (0..order as u32).collect();
        let mut waiting = vec![0];
        while let Some(x) = waiting.pop() {
            run.check()?;
            for generator in generators {
                let y = generator[x] as usize;
                if times[y].is_empty() {
                    times[y] = times[x].iter().map(|&z| generator[z as usize]).collect();
                    waiting.push(y);
                }
            }
        }
        let is_p = (0..order as u32).map(|x| quotient.monoid.p_portion.contains(&x)).collect();
        Ok(Checker { quotient, run, times, is_p })
    }

    fn order(&self) -> usize {
        self.times.len()
    }

    fn times(&self, x: usize, y: usize) -> usize {
        self.times[x][y] as usize
    }

    /// Sees that no move leads from P to P, and that a heap with no move counts for nothing.
    fn check_heaps(&self, rules: &Rules) -> Result<Stuck> {
        let class = |&heap: &u64| self.quotient.classes[heap as usize] as usize;
        let (mut stuck, mut checked) = (Stuck::new(), HashSet::new());
        for heap in 0..self.quotient.classes.len() as u64 {
            self.run.check()?;
            let mut is_option = vec![false; self.order()];
            for_each_option(rules, &heap, |left| {
                is_option[left.iter().map(class).fold(0, |x, y| self.times(x, y))] = true;
                Ok(())
            })?;
            let options: Vec<usize> = (0..self.order()).filter(|&x| is_option[x]).collect();
            let own = class(&heap);
            if options.is_empty() && (own != 0 || self.is_p[0]) {
                bad_input!("heap {heap} has no move, so it must be the identity, and outside P");
            }
            if options.is_empty() || !checked.insert((own, options.clone())) {
                continue;
            }
            let stuck = stuck.entry(own).or_insert_with(|| vec![false; self.order()]);
            for (rest, is_stuck) in stuck.iter_mut().enumerate() {
                let wins = options.iter().any(|&option| self.is_p[self.times(rest, option)]);
                if wins && self.is_p[self.times(rest, own)] {
                    bad_input!("a move in heap {heap} leads from P to P");
                }
                *is_stuck |= !wins;
            }
        }
        Ok(stuck)
    }

    /// Looks for a sum outside P whose heaps are all stuck. Its heaps are laid down one by one. All
    /// that matters is the class of those laid down, and the class that those to come must have.
    fn check_sums(&self, stuck: &Stuck) -> Result<()> {
        let order = self.order();
        // For each element, the ways in which it is the class of a heap times another element.
        let mut factors = vec![Vec::new(); order];
        for (&class, stuck) in stuck {
            (0..order).for_each(|rest| factors[self.times(class, rest)].push((class, stuck, rest)));
        }
        let mut is_met = vec![false; order * order];
        let mut waiting: Vec<_> = (0..order).filter(|&x| !self.is_p[x]).map(|x| (0, x)).collect();
        while let Some((laid, to_come)) = waiting.pop() {
            self.run.check()?;
            for &(class, stuck, rest) in &factors[to_come] {
                if !stuck[self.times(laid, rest)] {
                    continue;
                }
                if rest == 0 {
                    bad_input!("some sum outside P has no move into P");
                }
                let laid = self.times(laid, class);
                if !std::mem::replace(&mut is_met[laid * order + rest], true) {
                    waiting.push((laid, rest));
                }
            }
        }
        Ok(())
    }

    /// Works out each partial quotient: the classes of the first heaps, less those that they cannot
    /// tell apart. The last must be the whole monoid.
    fn check_growth(&self) -> Result<()> {
        let (mut reached, mut is_reached) = (vec![0], vec![false; self.order()]);
        is_reached[0] = true;
        let mut growth: Vec<Growth> = Vec::new();
        for (heap, &class) in self.quotient.classes.iter().enumerate() {
            if is_reached[class as usize] {
                continue;
            }
            self.run.check()?;
            let mut next = 0;
            while let Some(&x) = reached.get(next) {
                let y = self.times(x, class as usize);
                if !std::mem::replace(&mut is_reached[y], true) {
                    reached.push(y);
                }
                next += 1;
            }
            let outcomes = |&x: &usize| reached.iter().map(move |&z| self.is_p[self.times(x, z)]);
            let unlike: HashSet<Vec<bool>> =
                reached.iter().map(|x| outcomes(x).collect()).collect();
            let p_size = unlike.iter().filter(|outcomes| outcomes[0]).count() as u64;
            growth.push(Growth { from_heap: heap as u64, order: unlike.len() as u64, p_size });
        }
        growth.dedup_by_key(|growth| growth.order);
        if growth.last().map_or(1, |last| last.order) != self.order() as u64 {
            bad_input!("its monoid has elements that no sum has, or that no sum tells apart");
        }
        if growth != self.quotient.growth {
            bad_input!("its partial quotients are not those of its monoid");
        }
        Ok(())
    }
}

fn check_period(rules: &Rules, classes: &[u32], pattern: Pattern) -> Result<()> {
    let is_octal = !rules.may_leave(THREE_HEAPS) && !rules.splits_unequally();
    let Some(largest_take) = rules.largest_take().filter(|_| is_octal) else {
        bad_input!("no theorem here proves a period of this game");
    };
    let Pattern { preperiod, period, .. } = pattern;
    let end = (2 * preperiod + period).saturating_add(largest_take as usize);
    if preperiod == 0
        || end.saturating_add(period) >= classes.len()
        || (preperiod..classes.len() - period).any(|n| classes[n] != classes[n + period])
    {
        bad_input!("its rows do not prove the period in its certificate");
    }
    Ok(())
}
