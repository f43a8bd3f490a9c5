//! The quotient of the heaps in a tower, and the classes that a further heap has as options.
//!
//! The shifts of the P-positions by two sums are equal just if no sum tells the two apart. So those
//! shifts are the elements of the quotient, with nothing left to merge.

use rustc_hash::FxHashMap;

use super::limits::{Limit, MOST_PRODUCTS, Step, Stop, Watch};
use super::monoid::{Element, IDENTITY, Monoid};
use super::stand_ins::{Elements, StandIns};
use super::tower::{Left, Tower};
use crate::bitset;
use crate::games::heap::Rules;
use crate::games::heap::rules::{NOTHING, ONE_HEAP, THREE_HEAPS, TWO_HEAPS};

pub struct Classes {
    pub monoid: Monoid,
    /// The levels that it is of.
    pub height: usize,
    /// For each level, the class of its heap, and a row of its products. Level 0 is the identity.
    of_levels: Vec<Element>,
    products: Vec<Element>,
    stand_ins: StandIns,
    /// For some numbers, the classes of their splits in two. Several heaps have each as options.
    splits: FxHashMap<usize, Elements>,
}

impl Classes {
    pub fn of(tower: &mut Tower, height: usize, watch: &Watch) -> Step<Self> {
        // For each element, the sums that make a P-position with it.
        let mut sets = vec![tower.p_positions(height, watch)?];
        let mut elements = FxHashMap::from_iter([(sets[0], IDENTITY)]);
        let mut generators = Vec::new();
        for level in 1..=height {
            if elements.contains_key(&tower.shift(height, sets[0], level, watch)?) {
                continue;
            }
            generators.push(level);
            let mut next = 0;
            while let Some(&set) = sets.get(next) {
                let product = tower.shift(height, set, level, watch)?;
                elements.entry(product).or_insert_with(|| {
                    sets.push(product);
                    sets.len() as Element - 1
                });
                next += 1;
            }
            if sets.len() * generators.len() > MOST_PRODUCTS {
                return Err(Stop::At(Limit::Products));
            }
        }
        let mut row = |&level: &usize| -> Step<Vec<Element>> {
            sets.iter().map(|&set| Ok(elements[&tower.shift(height, set, level, watch)?])).collect()
        };
        let products = generators.iter().map(&mut row).collect::<Step<_>>()?;
        let all = 0..sets.len() as Element;
        let p_portion = all.filter(|&x| tower.has_empty_sum(height, sets[x as usize])).collect();
        let monoid = Monoid::new(products, p_portion).expect("the elements are in order");
        let mut of_levels = vec![IDENTITY];
        for level in 1..=height {
            of_levels.push(elements[&tower.shift(height, sets[0], level, watch)?]);
        }
        let products = of_levels.iter().flat_map(|&class| monoid.multiples(class)).collect();
        let (stand_ins, splits) = Default::default();
        Ok(Classes { monoid, height, of_levels, products, stand_ins, splits })
    }

    pub fn of_level(&self, level: u16) -> Element {
        self.of_levels[usize::from(level)]
    }

    fn times(&self, class: Element, level: u16) -> Element {
        self.products[usize::from(level) * self.monoid.order() + class as usize]
    }

    fn none(&self) -> Elements {
        vec![0; self.monoid.order().div_ceil(64)]
    }

    fn of_all(&self, options: &[Left]) -> Elements {
        let mut classes = self.none();
        let times = |class, &level: &u16| self.times(class, level);
        for left in options {
            bitset::insert(&mut classes, left.iter().fold(IDENTITY, times) as usize);
        }
        classes
    }

    /// The classes of the options of the heap after `levels`, which has a level for each smaller one.
    pub fn of_next_options(&mut self, rules: &Rules, levels: &[u16]) -> Elements {
        let (heap, mut classes) = (levels.len(), self.none());
        for (taken, digit) in rules.takes(heap as u64) {
            let left = heap - taken as usize;
            if digit & if left == 0 { NOTHING } else { ONE_HEAP } != 0 {
                bitset::insert(&mut classes, self.of_level(levels[left]) as usize);
            }
            if digit & TWO_HEAPS != 0 {
                self.find_splits(rules, &levels[..left]);
                classes.iter_mut().zip(&self.splits[&left]).for_each(|(all, more)| *all |= more);
            }
            for least in (1..=left / 3).take_while(|_| digit & THREE_HEAPS != 0) {
                self.find_splits(rules, &levels[..left - least]);
                for class in bitset::members(&self.splits[&(left - least)]) {
                    bitset::insert(
                        &mut classes,
                        self.times(class as Element, levels[least]) as usize,
                    );
                }
            }
        }
        classes
    }

    /// Sees that the splits of the number after `levels` are known.
    fn find_splits(&mut self, rules: &Rules, levels: &[u16]) {
        let total = levels.len();
        if self.splits.contains_key(&total) {
            return;
        }
        let half = total.saturating_sub(rules.splits_unequally().into()) / 2;
        let (order, mut classes) = (self.monoid.order(), self.none());
        let mut is_split = vec![false; order];
        for (&a, &b) in levels.iter().skip(1).zip(levels.iter().rev()).take(half) {
            is_split[self.times(self.of_level(b), a) as usize] = true;
        }
        (0..order).filter(|&x| is_split[x]).for_each(|x| bitset::insert(&mut classes, x));
        self.splits.insert(total, classes);
    }

    /// The class of a heap with these options and a level to stand in for it, if there is one.
    pub fn stand_in(&mut self, options: &Elements, tower: &Tower) -> Option<(Element, u16)> {
        for level in self.stand_ins.levels() + 1..=self.height {
            let (class, options) = (self.of_level(level as u16), self.of_all(tower.options(level)));
            self.stand_ins.add_level(&self.monoid, class, &options);
        }
        self.stand_ins.find(&self.monoid, options)
    }

    /// Takes over what is known in the same monoid with fewer levels.
    pub fn inherit(&mut self, earlier: &mut Classes) {
        std::mem::swap(&mut self.stand_ins, &mut earlier.stand_ins);
        std::mem::swap(&mut self.splits, &mut earlier.splits);
    }

    pub fn bytes(&self) -> usize {
        let rows = self.height + 2 * self.monoid.products.len() + 10;
        rows * self.monoid.order() * size_of::<Element>()
            + (self.splits.len() + self.stand_ins.sets()) * (96 + self.monoid.order() / 8)
    }
}
