//! What `-o` may not overwrite.

use std::fs;
use std::path::Path;

use crate::error::{Result, refuse};
use crate::system::is_same_file;
use crate::table::is_table;

/// Refuses an output that is, or is named like, a stored table or checkpoint, or is an input.
pub fn guard_output(output: &Path, inputs: &[&Path]) -> Result<()> {
    let target = fs::canonicalize(output).unwrap_or_else(|_| output.to_owned());
    let shown = output.display();
    if is_table(&target) || is_table(output) {
        let verb = if target.exists() { "is" } else { "is named like" };
        refuse!("{shown} {verb} a table, and is not overwritten");
    } else if target.extension().is_some_and(|extension| extension == "checkpoint") {
        refuse!("{shown} is named like a checkpoint, and is not overwritten");
    } else if target.is_file() && inputs.iter().any(|input| is_same(input, &target)) {
        refuse!("{shown} is an input, and is not overwritten");
    }
    Ok(())
}

fn is_same(input: &Path, target: &Path) -> bool {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    is_same_file(fs::metadata(input), fs::metadata(target))
        .unwrap_or_else(|| fs::canonicalize(input).is_ok_and(|input| input == target))
}
