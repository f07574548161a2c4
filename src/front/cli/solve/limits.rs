//! `--time` and `--memory`, for the commands that may need all there is.

use std::time::Duration;

use crate::front::cli::args::{Common, count, seconds};
use crate::search::{Budget, Shortfall};

const MEGABYTE: usize = 1 << 20;
/// What the program takes besides its tables.
const OVERHEAD: usize = 12 * MEGABYTE;
/// Where the system does not say what is free.
const MODEST_MEMORY: usize = 2000 * MEGABYTE;

#[derive(clap::Args)]
pub(in crate::front::cli) struct Limits {
    /// Stop after so many seconds, with what is known by then
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// Use at most so many megabytes [default: half of what is free]
    #[arg(long, value_name = "MB", value_parser = count)]
    memory: Option<usize>,
}

impl Limits {
    pub(in crate::front::cli) fn budget(&self, common: &Common) -> Budget {
        let free = free_memory();
        let asked = self.memory.map(|megabytes| megabytes.saturating_mul(MEGABYTE).min(free.unwrap_or(usize::MAX)));
        let bytes = asked.unwrap_or(free.map_or(MODEST_MEMORY, |free| free / 2));
        Budget { memory_bytes: bytes.saturating_sub(OVERHEAD).max(bytes / 2), ..common.budget(self.time, None) }
    }
}

/// The least of what the machine has free and what this process and its container may use.
fn free_memory() -> Option<usize> {
    let number_after = |path: &str, label: &str| -> Option<usize> {
        let text = std::fs::read_to_string(path).ok()?;
        text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
    };
    let limits = [
        number_after("/proc/meminfo", "MemAvailable:").map(|kilobytes| kilobytes.saturating_mul(1024)),
        number_after("/sys/fs/cgroup/memory.max", ""),
        number_after("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""),
        // Vectors set aside up to twice the addresses that they use.
        number_after("/proc/self/limits", "Max address space").map(|bytes| bytes / 2),
    ];
    limits.into_iter().flatten().min()
}

pub(in crate::front::cli) fn why_stopped(shortfall: Shortfall, budget: &Budget) -> String {
    match shortfall {
        Shortfall::Interrupted => "Stopped by Ctrl-C.".to_owned(),
        Shortfall::Time => "Stopped: the time ran out. `--time` gives more.".to_owned(),
        Shortfall::Work => "Stopped: this is more work than is allowed.".to_owned(),
        Shortfall::Memory => {
            let megabytes = (budget.memory_bytes + budget.memory_bytes.min(OVERHEAD)) / MEGABYTE;
            format!("Stopped: this needs more than {megabytes} MB of memory. `--memory` gives more, if it is free.")
        }
        Shortfall::Repetition => {
            "No proof: the result depends on which positions have stood before, and there are too \
                                  many ways through this game to try each."
                .to_owned()
        }
        Shortfall::Unsettled => {
            "No proof: whatever the players choose, one of them does better by choosing otherwise.".to_owned()
        }
    }
}
