//! Shares one budget among the searches for a move, and keeps each to its share.

use std::sync::atomic::Ordering;
use std::time::Duration;

use web_time::Instant;

use crate::search::Budget;

/// A node is one simulated game of the tree search, or this many moves of any other search.
pub(super) const MOVES_PER_NODE: u64 = 8;
/// A cautious guess, for sizing tables and for judging what a search could reach.
const MOVES_PER_SECOND: f64 = 5e6;
/// What the shares of a budget without limits are shares of.
const MOVES_WITHOUT_LIMIT: u64 = 50_000_000;
/// How far the least that a search is granted may overrun the clock.
const GRACE: Duration = Duration::from_millis(20);

/// What is left of a budget. The budgets that it hands out count moves, not nodes.
pub(super) struct Allowance {
    budget: Budget,
    moves_spent: u64,
}

impl Allowance {
    pub(super) fn new(budget: &Budget) -> Self {
        // Threads race, so a search that has to repeat uses one.
        let threads = if budget.nodes.is_some() { 1 } else { budget.threads.max(1) };
        Self { budget: Budget { threads, ..budget.clone() }, moves_spent: 0 }
    }

    /// Allows no more than this many nodes from now on.
    pub(super) fn cap(&mut self, nodes: u64) {
        let most = self.nodes_spent().saturating_add(nodes);
        self.budget.nodes = Some(self.budget.nodes.map_or(most, |limit| limit.min(most)));
        self.budget.threads = 1;
    }

    /// Counts work against the share that it was done in. What a search was granted beyond that is free,
    /// or it would leave nothing of a small budget for the next.
    pub(super) fn spend(&mut self, moves: u64, share: &Budget) {
        self.moves_spent += share.nodes.map_or(moves, |most| most.min(moves));
    }

    pub(super) fn nodes_spent(&self) -> u64 {
        self.moves_spent.div_ceil(MOVES_PER_NODE)
    }

    fn moves_left(&self) -> Option<u64> {
        self.budget.nodes.map(|nodes| nodes.saturating_mul(MOVES_PER_NODE).saturating_sub(self.moves_spent))
    }

    pub(super) fn rest(&self) -> Budget {
        Budget { nodes: self.moves_left(), ..self.budget.clone() }
    }

    /// For learning from the rules, which is a fixed amount of work that only the clock may cut short.
    pub(super) fn learning(&self) -> Budget {
        let deadline = self.share(0.2).deadline.map(|end| end.max(Instant::now() + GRACE));
        Budget { deadline, ..self.rest() }
    }

    /// This fraction of what is left.
    pub(super) fn share(&self, fraction: f64) -> Budget {
        let now = Instant::now();
        let deadline = self.budget.deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(fraction));
        let moves = self.moves_left().or(deadline.is_none().then_some(MOVES_WITHOUT_LIMIT));
        Budget { deadline, nodes: moves.map(|moves| (moves as f64 * fraction) as u64), ..self.budget.clone() }
    }
}

/// The budget, raised if need be to about this many moves.
pub(super) fn at_least(moves: u64, budget: &Budget) -> Budget {
    if expected_moves(budget) >= moves {
        return budget.clone();
    }
    let deadline = budget.deadline.map(|end| end.max(Instant::now() + GRACE));
    Budget { deadline, nodes: Some(moves), threads: 1, ..budget.clone() }
}

/// Roughly how many moves a search can make in a budget.
pub(super) fn expected_moves(budget: &Budget) -> u64 {
    let seconds = budget.deadline.map(|end| end.saturating_duration_since(Instant::now()).as_secs_f64());
    let by_time = seconds.map(|seconds| (seconds * MOVES_PER_SECOND) as u64);
    by_time.into_iter().chain(budget.nodes).min().unwrap_or(u64::MAX)
}

/// Watches the clock and the stop flag, as seldom as the speed of the rules allows.
pub(super) struct Watch<'a> {
    budget: &'a Budget,
    stride: usize,
    until_look: usize,
    last_look: Instant,
    is_over: bool,
}

impl<'a> Watch<'a> {
    const LONGEST_STRIDE: usize = 1024;
    const LOOK_EVERY: Duration = Duration::from_micros(200);

    pub(super) fn new(budget: &'a Budget) -> Self {
        let mut watch = Self { budget, stride: 1, until_look: 0, last_look: Instant::now(), is_over: false };
        watch.look();
        watch
    }

    /// How many moves may be made in one go. Without a deadline it is fixed, so that searches repeat.
    pub(super) fn stride(&self) -> usize {
        if self.budget.deadline.is_some() { self.stride } else { 64 }
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_over
    }

    #[inline]
    pub(super) fn count(&mut self, moves: usize) {
        self.until_look = self.until_look.saturating_sub(moves);
        if self.until_look == 0 {
            self.look();
        }
    }

    fn look(&mut self) {
        let now = Instant::now();
        let is_early = now - self.last_look < Self::LOOK_EVERY;
        self.stride = if is_early { self.stride * 2 } else { self.stride / 2 }.clamp(1, Self::LONGEST_STRIDE);
        (self.until_look, self.last_look) = (self.stride, now);
        self.is_over |= self.budget.stop.load(Ordering::Relaxed) || self.budget.deadline.is_some_and(|end| now >= end);
    }
}
