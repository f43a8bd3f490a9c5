//! The definition, over every sum of heaps that play can reach. It recurses once for each move.

use std::collections::HashMap;
use std::ops::ControlFlow;

use crate::games::heap::Rules;
use crate::nimber::mex;

pub fn value(rules: &Rules, mut heaps: Vec<u64>, known: &mut HashMap<Vec<u64>, u64>) -> u64 {
    heaps.sort_unstable();
    if let Some(&value) = known.get(&heaps) {
        return value;
    }
    let mut options = Vec::new();
    for (index, &heap) in heaps.iter().enumerate() {
        let _ = rules.for_each_move::<()>(heap, |left| {
            let option = [&heaps[..index], left, &heaps[index + 1..]].concat();
            options.push(value(rules, option, known));
            ControlFlow::Continue(())
        });
    }
    let value = if options.is_empty() { 1 } else { mex(options) };
    known.insert(heaps, value);
    value
}
