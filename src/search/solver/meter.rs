//! Counts the solver's work against its budget, where others can watch.

use std::sync::atomic::Ordering::Relaxed;

use crate::model::position::Machine;
use crate::search::{Budget, Progress, Shortfall};

#[derive(Clone, Copy)]
pub(crate) struct Meter<'a> {
    pub(crate) budget: &'a Budget,
    pub(crate) progress: &'a Progress,
}

impl<'a> Meter<'a> {
    /// Nodes between two looks at the clock.
    pub(crate) const STRIDE: u64 = 512;

    /// Sets `progress` back to nothing.
    pub(crate) fn new(budget: &'a Budget, progress: &'a Progress) -> Self {
        let Progress { nodes, listed, followed, parts, parts_done } = progress;
        [nodes, listed, followed, parts, parts_done].iter().for_each(|count| count.store(0, Relaxed));
        Self { budget, progress }
    }

    pub(crate) fn spent(self) -> u64 {
        self.progress.nodes.load(Relaxed)
    }

    pub(crate) fn spend(self, nodes: u64) -> Result<(), Shortfall> {
        let spent = self.progress.nodes.fetch_add(nodes, Relaxed) + nodes;
        match self.budget.is_spent(spent) {
            false => Ok(()),
            true if self.budget.stop.load(Relaxed) => Err(Shortfall::Interrupted),
            true if self.budget.nodes.is_some_and(|most| spent >= most) => Err(Shortfall::Work),
            true => Err(Shortfall::Time),
        }
    }

    /// Spends what has gathered in `unpaid`, once that is worth a look at the clock.
    #[inline(always)]
    pub(crate) fn spend_in_strides(self, unpaid: &mut u64) -> Result<(), Shortfall> {
        if *unpaid < Self::STRIDE { Ok(()) } else { self.spend(std::mem::take(unpaid)) }
    }
}

/// The nodes that a machine's loops have cost so far, so that heavy rules use a budget up sooner.
#[inline(always)]
pub(crate) fn toil(machine: &dyn Machine) -> u64 {
    machine.work() / 128
}
