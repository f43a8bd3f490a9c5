//! `gametab heap --genus`.

use crate::cli::shared::{GameOptions, TableReport};
use crate::error::Result;
use crate::games::heap::Rules;
use crate::games::heap::genus::{self, Temper};
use crate::store::Store;
use crate::text::show::grouped;

/// The text goes no further than this heap.
const LAST_SHOWN: u64 = 2000;

pub fn deliver(rules: &Rules, max: u64, store: &Store, options: &GameOptions) -> Result<()> {
    let (table, name) = genus::tabulate(rules, max, store)?;
    let title = format!("{}, misère: the genus of heaps 0 to {}", rules.title(), grouped(max));
    let mut report = TableReport::new(&table, max + 1, format!("{name}-{max}"), title);
    let heaps = genus::described(&table, rules, max.min(LAST_SHOWN) + 1)?;
    let width = heaps.iter().map(|(genus, _)| genus.len()).fold(5, usize::max);
    let digits = (heaps.len() - 1).to_string().len();
    let mut body = format!("  {:>digits$}  genus\n", "n");
    for (heap, (genus, temper)) in heaps.iter().enumerate() {
        let temper = match temper {
            Temper::Tame => "tame",
            Temper::Wild => "wild",
            Temper::WildLater => "wild, as it leads to a wild heap",
        };
        body += &format!("  {heap:>digits$}  {genus:width$}  {temper}\n");
    }
    if max > LAST_SHOWN {
        body += "  … and more; --format csv prints every heap\n";
    }
    report.body = Some(body);
    report.fact("max_n", max);
    report.deliver(store, options)
}
