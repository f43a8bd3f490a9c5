//! Infinite subtraction sets that have names.

/// The primes are sieved this many numbers at a time.
const SEGMENT: u64 = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Squares,
    Primes,
    Fibonacci,
}

impl Family {
    pub const ALL: [Family; 3] = [Family::Squares, Family::Primes, Family::Fibonacci];

    pub fn name(self) -> &'static str {
        match self {
            Family::Squares => "squares",
            Family::Primes => "primes",
            Family::Fibonacci => "fibonacci",
        }
    }

    pub fn contains(self, amount: u64) -> bool {
        match self {
            Family::Squares => amount > 0 && amount.isqrt().pow(2) == amount,
            Family::Primes => amount > 1 && (2..=amount.isqrt()).all(|d| !amount.is_multiple_of(d)),
            Family::Fibonacci => self.up_to(amount).last() == Some(amount),
        }
    }

    /// Its members up to `most`, ascending.
    pub fn up_to(self, most: u64) -> Box<dyn Iterator<Item = u64>> {
        match self {
            Family::Squares => Box::new((1..=most.isqrt()).map(|root| root * root)),
            Family::Primes => {
                Box::new((2..=most).step_by(SEGMENT as usize).flat_map(move |first| {
                    primes_between(first, most.min(first.saturating_add(SEGMENT - 1)))
                }))
            }
            Family::Fibonacci => {
                let pairs = std::iter::successors(Some((1_u64, 1_u64)), |&(a, b)| {
                    Some((b, a.checked_add(b)?))
                });
                Box::new(pairs.map(|pair| pair.1).take_while(move |&amount| amount <= most))
            }
        }
    }
}

/// By the sieve of Eratosthenes. `first` is at least 2.
fn primes_between(first: u64, last: u64) -> impl Iterator<Item = u64> {
    let mut is_prime = vec![true; (last - first + 1) as usize];
    for divisor in (2..=last.isqrt()).filter(|&divisor| divisor == 2 || divisor % 2 == 1) {
        let least = (divisor * divisor).max(first.next_multiple_of(divisor));
        (least..=last)
            .step_by(divisor as usize)
            .for_each(|multiple| is_prime[(multiple - first) as usize] = false);
    }
    (first..=last).zip(is_prime).filter_map(|(number, is_prime)| is_prime.then_some(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_agree_with_the_tests_and_with_known_counts() {
        for (family, count) in Family::ALL.into_iter().zip([316, 9592, 24]) {
            let members: Vec<u64> = family.up_to(100_000).collect();
            assert!(
                members.iter().copied().eq((0..=100_000).filter(|&amount| family.contains(amount)))
            );
            assert_eq!(members.len(), count);
        }
    }
}
