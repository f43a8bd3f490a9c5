//! Who wins one pile, and how, with no table.
//!
//! The losing openings are H(1) = 1 and H(k + 1) = H(k) + H(j), where j is least with C·H(j) ≥ H(k).
//! Write a pile as their sum, greedily. The mover wins just when the limit covers the least term.
//! This is Allen Schwenk's theorem, which `docs/takeaway.md` proves. Below 2^64 there are 64 terms
//! for C = 1, 92 for C = 2, and about 30 million for the largest C.

use super::factor::Factor;
use super::rules::Pile;

/// The losing openings up to some pile, ascending.
pub struct Losing {
    factor: Factor,
    piles: Vec<u64>,
}

impl Losing {
    pub fn up_to(largest: u64, factor: Factor) -> Self {
        let (mut piles, mut last, mut least) = (vec![1_u64], 1, 0);
        loop {
            least += piles[least..].iter().take_while(|&&pile| factor.times(pile) < last).count();
            match last.checked_add(piles[least]) {
                Some(next) if next <= largest => last = next,
                _ => return Losing { factor, piles },
            }
            piles.push(last);
        }
    }

    /// The takes that win, ascending. Each is the sum of some of the pile's last terms.
    pub fn winning_takes(&self, pile: Pile) -> Vec<u64> {
        let (mut take, mut least_left, mut takes) = (pile.chips, None, Vec::new());
        while take > 0 {
            if take <= pile.limit && least_left.is_none_or(|term| self.factor.times(take) < term) {
                takes.push(take);
            }
            let term = self.piles[self.piles.partition_point(|&term| term <= take) - 1];
            (take, least_left) = (take - term, Some(term));
        }
        takes.reverse();
        takes
    }
}
