//! The definition: G(n) is the mex, over all moves, of the xor of the values of what is left.
//!
//! A heap costs its number of moves: about n for two-way splits, and n² for three-way ones.

use std::ops::ControlFlow;

use super::Rules;

/// G(`heap`), given the values of the smaller heaps.
pub fn value(rules: &Rules, heap: u64, smaller: impl Fn(u64) -> u64) -> u64 {
    let mut is_option = Vec::new();
    let _ = rules.for_each_move::<()>(heap, |left| {
        let option = left.iter().fold(0, |sum, &part| sum ^ smaller(part)) as usize;
        if option >= is_option.len() {
            is_option.resize(option + 1, false);
        }
        is_option[option] = true;
        ControlFlow::Continue(())
    });
    is_option.iter().take_while(|&&found| found).count() as u64
}

/// G(0) to G(`max`).
#[cfg(test)]
pub fn values(rules: &Rules, max: u64) -> Vec<u64> {
    let mut values = Vec::new();
    for heap in 0..=max {
        values.push(value(rules, heap, |part| values[part as usize]));
    }
    values
}
