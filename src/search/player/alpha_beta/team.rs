//! What the threads of one search share. They all search the same tree, but one that comes to a move on which another is at
//! work puts it off, and later finds the result in the table (simplified ABDADA).

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::table::ScoreTable;
use crate::model::position::Move;
use crate::search::Budget;
use crate::search::symmetry::mix;

const TASK_SLOTS: usize = 1024;

pub(super) struct Team {
    pub(super) table: ScoreTable,
    pub(super) is_called_off: AtomicBool,
    /// The hashes of the moves that are being searched. Empty if there is one thread.
    tasks: Vec<AtomicU64>,
}

/// A move that one thread has taken on, until this is dropped. Two threads may take the same, which only wastes work.
pub(super) struct Task<'a>(&'a AtomicU64);

impl Team {
    pub(super) fn new(budget: &Budget) -> Self {
        let tasks = (0..if budget.threads > 1 { TASK_SLOTS } else { 0 }).map(|_| AtomicU64::new(0)).collect();
        Self {
            table: ScoreTable::new(budget.expected_nodes(), budget.memory_bytes),
            is_called_off: AtomicBool::new(false),
            tasks,
        }
    }

    pub(super) fn has_helpers(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// Takes on a move from the position with this hash, unless another thread has.
    pub(super) fn take(&self, position: u64, chosen: Move) -> Option<Task<'_>> {
        let hash = mix(position, chosen.0) | 1;
        let slot = &self.tasks[(hash >> 1) as usize % TASK_SLOTS];
        (slot.load(Relaxed) != hash).then(|| {
            slot.store(hash, Relaxed);
            Task(slot)
        })
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
