//! How much memory a job may take when nobody says, and how much the process has taken.

use std::fs;
use std::path::Path;

use sysinfo::System;

use crate::system;

/// The address space of a thread: its stack, with guards and a stack for signals.
const PER_THREAD: u64 = (2 << 20) + (128 << 10);
/// That of the program's code and its helper threads.
const OWN_SPACE: u64 = 40 << 20;

/// Four fifths of the least limit: the machine's, the cgroup's, Slurm's or the process's own.
pub fn default_budget(threads: usize) -> u64 {
    let mut machine = System::new();
    machine.refresh_memory();
    let spare =
        |space: u64| space.saturating_sub(OWN_SPACE + PER_THREAD * threads as u64).max(1 << 20);
    let limits = [
        Some(machine.total_memory()),
        cgroup_limit(Path::new("/proc/self")),
        slurm_limit(),
        system::resident_limit(),
        system::address_space_limit().map(spare),
    ];
    limits.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(4 << 30) / 5 * 4
}

/// The most threads whose stacks leave three quarters of the address space to the job.
pub fn most_threads() -> usize {
    system::address_space_limit()
        .map_or(usize::MAX, |space| (space / 4 / PER_THREAD).max(1) as usize)
}

/// Slurm counts in MiB, and writes 0 for all of a node's memory.
fn slurm_limit() -> Option<u64> {
    let number = |name| std::env::var(name).ok()?.trim().parse::<u64>().ok();
    let by_cpu = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE")?);
    number("SLURM_MEM_PER_NODE").or_else(by_cpu)?.checked_mul(1 << 20)
}

/// The least limit of the process's cgroup and of those above it, in version 1 or 2.
fn cgroup_limit(process: &Path) -> Option<u64> {
    let groups = fs::read_to_string(process.join("cgroup")).ok()?;
    let mounts = fs::read_to_string(process.join("mountinfo")).ok()?;
    let has_memory = |controllers: &str| controllers.split(',').any(|name| name == "memory");
    let limit_under = |mount: &str| {
        // ID PARENT DEVICE ROOT POINT … - TYPE SOURCE OPTIONS
        let (place, kind) = mount.split_once(" - ")?;
        let (place, kind): (Vec<&str>, Vec<&str>) =
            (place.split(' ').collect(), kind.split(' ').collect());
        let (root, point) = (place.get(3)?, Path::new(place.get(4)?));
        let is_own: &dyn Fn(&str) -> bool = match kind[..] {
            ["cgroup2", ..] => &str::is_empty,
            ["cgroup", _, options, ..] if has_memory(options) => &has_memory,
            _ => return None,
        };
        // ID:CONTROLLERS:PATH
        let mut groups = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let group = Path::new(groups.find(|group| is_own(group.0))?.1);
        let own = point.join(group.strip_prefix(root).unwrap_or(Path::new("")));
        let folders = own.ancestors().take_while(|folder| folder.starts_with(point));
        let files = ["memory.max", "memory.high", "memory.limit_in_bytes"];
        let paths = folders.flat_map(|folder| files.map(|file| folder.join(file)));
        paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse::<u64>().ok()).min()
    };
    mounts.lines().filter_map(limit_under).min()
}

/// The bytes that the process has in memory.
pub struct Resident {
    /// Those that it has allocated and touched.
    pub own: u64,
    /// Those of files, which the system can take back.
    pub mapped: u64,
}

impl Resident {
    /// Only Linux tells.
    pub fn now() -> Option<Self> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let bytes = |key: &str| {
            let line = status.lines().find_map(|line| line.strip_prefix(key))?;
            Some(line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? << 10)
        };
        Some(Resident { own: bytes("RssAnon:")?, mapped: bytes("RssFile:")? + bytes("RssShmem:")? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_above_the_own_cgroup_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text.replace('$', folder.path().to_str().unwrap())).unwrap();
        };
        write("v2/slurm/memory.max", "9000\n");
        write("v2/slurm/job/memory.max", "5000\n");
        write("v2/slurm/job/step/memory.max", "max\n");
        write("v2/other/memory.max", "10\n");
        write("v1/job/memory.limit_in_bytes", "7000\n");
        write("cgroup", "5:cpu:/other\n4:memory:/docker/job\n0::/slurm/job/step\n");
        for (mount, limit) in [
            ("1 0 0:1 / $/v2 rw shared:4 - cgroup2 cgroup2 rw", Some(5000)),
            ("1 0 0:1 /docker $/v1 rw - cgroup cgroup rw,memory", Some(7000)),
            ("1 0 0:1 /docker $/v1 rw - cgroup cgroup rw,cpu", None),
        ] {
            write("mountinfo", mount);
            assert_eq!(cgroup_limit(folder.path()), limit, "{mount}");
        }
    }
}
