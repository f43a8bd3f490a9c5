//! How much memory a job may take when nobody says.

use sysinfo::System;

/// Four fifths of the least of the machine's memory, the container's and the process's limits.
pub fn default_budget() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.total_memory());
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    let limits = [machine, container, process_limit()].into_iter().flatten();
    limits.filter(|&bytes| bytes > 0).min().unwrap_or(4 << 30) / 5 * 4
}

#[cfg(unix)]
fn process_limit() -> Option<u64> {
    use rlimit::Resource;
    [Resource::AS, Resource::DATA].iter().filter_map(|limit| limit.get_soft().ok()).min()
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}
