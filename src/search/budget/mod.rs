//! When a search must stop: a [`Budget`] sets the limits, and a [`Meter`] holds a search to them.
//!
//! A node is the work of making one move under light rules and remembering the result. Heavy rules
//! cost more nodes a move, so that a limit on nodes is about the same time in every game.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use crate::model::position::Machine;

/// A node, in the units of [`Machine::work`].
pub(crate) const WORK_PER_NODE: u64 = 128;
/// What a call on a machine costs, besides the work that it counts itself.
const WORK_PER_CALL: u64 = 24;
/// A cautious guess, for sizing tables and for judging what a search could reach.
const NODES_PER_SECOND: f64 = 5e6;
/// What the shares of a budget without limits are shares of.
const NODES_WITHOUT_LIMIT: u64 = 50_000_000;
/// The clock is read about this often, and at least once in so many nodes.
const LOOK_EVERY: Duration = Duration::from_micros(200);
const LONGEST_STRIDE: u64 = 256;

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub(crate) deadline: Option<Instant>,
    /// A limit on work instead of time, so that the answer repeats.
    pub(crate) nodes: Option<u64>,
    pub(crate) memory_bytes: usize,
    pub(crate) threads: usize,
    /// Set from outside to stop at once.
    pub(crate) stop: Arc<AtomicBool>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { deadline: None, nodes: None, memory_bytes: 512 << 20, threads: 1, stop: Arc::default() }
    }
}

impl Budget {
    /// Reads the clock, so a search asks its [`Meter`] instead.
    pub(crate) fn is_spent(&self, nodes: u64) -> bool {
        self.shortfall(nodes, Instant::now()).is_some()
    }

    fn shortfall(&self, nodes: u64, now: Instant) -> Option<Shortfall> {
        if self.stop.load(Relaxed) {
            Some(Shortfall::Interrupted)
        } else if self.nodes.is_some_and(|most| nodes >= most) {
            Some(Shortfall::Work)
        } else {
            self.deadline.filter(|deadline| now >= *deadline).map(|_| Shortfall::Time)
        }
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// Roughly how many nodes one thread can spend from now on.
    pub(crate) fn expected_nodes(&self) -> u64 {
        let by_time = self.time_left().map(|time| (time.as_secs_f64() * NODES_PER_SECOND) as u64);
        by_time.into_iter().chain(self.nodes).min().unwrap_or(u64::MAX)
    }
}

/// Why a search did not reach its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortfall {
    /// The budget's stop flag was set.
    Interrupted,
    Time,
    /// The budget's nodes ran out.
    Work,
    Memory,
    /// The answer depends on `repeated`, and there are too many ways through the game to try each.
    Repetition,
    /// Under chance, the players' best choices chase each other in a circle.
    Unsettled,
}

/// How far a search has come. Another thread may read it at any time.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub(crate) nodes: AtomicU64,
    /// Positions listed, and how many of them have had their moves followed.
    pub(crate) listed: AtomicU64,
    pub(crate) followed: AtomicU64,
    /// The parts of the answer, and how many of them are found.
    pub(crate) parts: AtomicU64,
    pub(crate) parts_done: AtomicU64,
}

/// Counts one thread's work against a budget. It is cheap enough to pay for every move: the clock and
/// the stop flag are read as seldom as the speed of the rules allows. On one thread, a limit on nodes
/// is met at the same point in every run.
pub(crate) struct Meter {
    pub(crate) budget: Budget,
    pub(crate) progress: Arc<Progress>,
    /// Work that is not yet in `progress`, and how much of it calls for the next look at the budget.
    unpaid: Cell<u64>,
    due: Cell<u64>,
    /// Nodes between two looks.
    stride: Cell<u64>,
    last_look: Cell<Instant>,
}

impl Meter {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self::joining(budget, Arc::default())
    }

    /// Shows its count in `progress`, which it sets back to nothing.
    pub(crate) fn watched(budget: &Budget, progress: &Arc<Progress>) -> Self {
        let Progress { nodes, listed, followed, parts, parts_done } = &**progress;
        [nodes, listed, followed, parts, parts_done].iter().for_each(|count| count.store(0, Relaxed));
        Self::joining(budget, Arc::clone(progress))
    }

    /// Allows so much of a machine's work, with no deadline.
    pub(crate) fn of_work(work: u64, stop: &Arc<AtomicBool>) -> Self {
        Self::new(&Budget { nodes: Some(work.div_ceil(WORK_PER_NODE)), stop: Arc::clone(stop), ..Budget::default() })
    }

    /// Heeds only the deadline and the stop flag, for work that is bounded in some other way.
    pub(crate) fn of_clock(budget: &Budget) -> Self {
        Self::new(&Budget { nodes: None, ..budget.clone() })
    }

    /// A meter for another thread, which draws on the same budget.
    pub(crate) fn fork(&self) -> Self {
        self.pay_up();
        self.due.set(0);
        Self::joining(&self.budget, Arc::clone(&self.progress))
    }

    fn joining(budget: &Budget, progress: Arc<Progress>) -> Self {
        let (unpaid, due) = Default::default();
        Self { budget: budget.clone(), progress, unpaid, due, stride: 1.into(), last_look: Instant::now().into() }
    }

    /// In nodes, with those of its forks.
    #[inline]
    pub(crate) fn spent(&self) -> u64 {
        self.progress.nodes.load(Relaxed) + self.unpaid.get() / WORK_PER_NODE
    }

    /// In the units of [`Machine::work`].
    pub(crate) fn work_spent(&self) -> u64 {
        self.progress.nodes.load(Relaxed).saturating_mul(WORK_PER_NODE).saturating_add(self.unpaid.get())
    }

    /// Counts so many nodes, and fails if the budget is then spent.
    #[inline(always)]
    pub(crate) fn spend(&self, nodes: u64) -> Result<(), Shortfall> {
        self.add_work(nodes.saturating_mul(WORK_PER_NODE));
        if self.unpaid.get() < self.due.get() { Ok(()) } else { self.check() }
    }

    /// Counts work in the units of [`Machine::work`], for the next question to find.
    #[inline(always)]
    pub(crate) fn add_work(&self, work: u64) {
        self.unpaid.set(self.unpaid.get().saturating_add(work));
    }

    /// Has a machine make a move or load a position, and counts the work of that.
    #[inline(always)]
    pub(crate) fn run<T>(&self, machine: &mut dyn Machine, step: impl FnOnce(&mut dyn Machine) -> T) -> T {
        let before = machine.work();
        let done = step(machine);
        self.add_work(WORK_PER_CALL + machine.position().len() as u64 + (machine.work() - before));
        done
    }

    /// Spends a node on the move that a machine has made, with the work that it has done since its count
    /// was `charged`, and more if the position is large.
    #[inline(always)]
    pub(crate) fn spend_on_move(&self, machine: &dyn Machine, charged: &mut u64) -> Result<(), Shortfall> {
        let before = std::mem::replace(charged, machine.work());
        self.add_work(*charged - before + machine.position().len() as u64);
        self.spend(1)
    }

    #[inline(always)]
    pub(crate) fn is_spent(&self) -> bool {
        self.spend(0).is_err()
    }

    /// Looks at the clock and the stop flag now, as is needed after work that was not counted.
    #[cold]
    pub(crate) fn check(&self) -> Result<(), Shortfall> {
        let (spent, now, stride) = (self.pay_up(), Instant::now(), self.stride.get());
        let is_early = now - self.last_look.replace(now) < LOOK_EVERY;
        self.stride.set(if is_early { 2 * stride } else { stride / 4 }.clamp(1, LONGEST_STRIDE));
        let (shortfall, left) = (self.budget.shortfall(spent, now), self.budget.nodes.unwrap_or(u64::MAX));
        self.due.set(if shortfall.is_some() { 0 } else { self.stride.get().min(left - spent) * WORK_PER_NODE });
        shortfall.map_or(Ok(()), Err)
    }

    /// Moves the whole nodes into `progress`, and gives the sum there.
    pub(crate) fn pay_up(&self) -> u64 {
        let nodes = self.unpaid.replace(self.unpaid.get() % WORK_PER_NODE) / WORK_PER_NODE;
        self.progress.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// How many moves a playout may make in one go. Under a limit on nodes alone it is fixed, so that games repeat.
    pub(crate) fn stride(&self) -> usize {
        if self.budget.deadline.is_none() && self.budget.nodes.is_some() { 64 } else { self.stride.get() as usize }
    }

    /// What is left of the budget.
    pub(crate) fn rest(&self) -> Budget {
        Budget { nodes: self.budget.nodes.map(|most| most.saturating_sub(self.spent())), ..self.budget.clone() }
    }

    /// This fraction of what is left, for a search that has a meter of its own.
    pub(crate) fn share(&self, fraction: f64) -> Budget {
        let rest = self.rest();
        let deadline = rest.time_left().map(|time| Instant::now() + time.mul_f64(fraction));
        let nodes = rest.nodes.or(deadline.is_none().then_some(NODES_WITHOUT_LIMIT));
        Budget { deadline, nodes: nodes.map(|nodes| (nodes as f64 * fraction) as u64), ..rest }
    }

    /// Allows no more than so many nodes from now on, on one thread.
    pub(crate) fn cap(&mut self, nodes: u64) {
        let most = self.spent().saturating_add(nodes);
        (self.budget.nodes, self.budget.threads) = (Some(self.budget.nodes.map_or(most, |limit| limit.min(most))), 1);
        self.due.set(0);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.pay_up();
    }
}

#[cfg(test)]
mod tests;
