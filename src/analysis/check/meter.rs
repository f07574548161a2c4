//! Counts work instead of time, so that a check gives the same answer on every machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::model::position::Machine;

/// What it costs to make a move and look at the result, besides the loops that the rules run.
const WORK_PER_MOVE: u64 = 24;

pub(super) struct Meter {
    left: u64,
    stop: Arc<AtomicBool>,
}

impl Meter {
    pub(super) fn new(work: u64, stop: &Arc<AtomicBool>) -> Self {
        Self { left: work, stop: Arc::clone(stop) }
    }

    pub(super) fn left(&self) -> u64 {
        self.left
    }

    pub(super) fn is_spent(&self) -> bool {
        self.left == 0 || self.stop.load(Ordering::Relaxed)
    }

    pub(super) fn spend(&mut self, work: u64) {
        self.left = self.left.saturating_sub(work);
    }

    /// Has a machine make a move or load a position, and pays for it.
    #[inline]
    pub(super) fn run<T>(&mut self, machine: &mut dyn Machine, step: impl FnOnce(&mut dyn Machine) -> T) -> T {
        let before = machine.work();
        let done = step(machine);
        self.spend(WORK_PER_MOVE + machine.position().len() as u64 + (machine.work() - before));
        done
    }
}
