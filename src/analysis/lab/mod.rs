//! What `report`, `sweep` and `puzzles` share: their limits, and how they spend them on games and on proofs.

mod bout;
mod statistics;
mod words;

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;

use web_time::Instant;

use crate::model::rng::Rng;
use crate::search::learning::Recall;
use crate::search::solver::{Goal, Solution, Solver};
use crate::search::{Budget, Faulted, threads};
pub(crate) use bout::{Arena, Bout, Played, Step};
pub(crate) use statistics::{Balance, Mean, NEARLY_EVEN, unevenness};
pub(crate) use words::{Finding, Sides, odds_as_json, percent, point_in_game, results_as_json, with_interval};

/// Each strength is so many times the one below it.
pub(super) const STRENGTH_STEP: u64 = 4;
const STRONGEST: u64 = 4096;
/// Games between the strongest equals: when the work is fixed, and at most when time decides.
pub(super) const FIXED_GAMES: usize = 100;
pub(super) const MOST_GAMES: usize = 600;
/// The fewest games by which the cost of a strength is judged.
const TRIAL_GAMES: usize = 8;
/// Under a limit on nodes, the solver may take as long as so many moves of the players, and has at least so much.
const SOLVING_MOVES: u64 = 10_000;
const LEAST_SOLVING_NODES: u64 = 5_000_000;
/// The solver's own guess at its work may be too high by this factor.
const BENEFIT_OF_THE_DOUBT: u64 = 1000;
/// Where it has no prospect, it gets one part in so many, which still finds a short forced win.
const HOPELESS_PART: u32 = 6;

/// The terms of an experiment. It needs a deadline, or `nodes`.
pub(crate) struct Lab<'a> {
    /// For the whole of it. Its own `nodes` are not used.
    pub(crate) budget: Budget,
    /// The strongest player's work for a move. With it all the work is fixed beforehand, and the answer repeats.
    pub(crate) nodes: Option<u64>,
    /// How many games to play at that strength, time allowing.
    pub(crate) games: Option<usize>,
    /// A game is left unfinished after this many moves.
    pub(crate) longest: usize,
    /// Whether two players use the pie rule; `None` leaves it to the rules.
    pub(crate) swap: Option<bool>,
    /// Whether the players use what was learnt. The experiment counts as timed unless it has `nodes`.
    pub(crate) recall: Recall,
    pub(crate) seed: u64,
    /// Is told what is being done, and how much of that is done, from 0 to 1.
    pub(crate) watch: &'a (dyn Fn(&str, f64) + Sync),
}

impl Lab<'_> {
    pub(crate) const USUAL_LONGEST: usize = 1000;

    pub(crate) fn new(budget: Budget, seed: u64) -> Self {
        let (nodes, games, swap, recall) = (None, None, None, Recall::Never);
        Self { budget, nodes, games, longest: Self::USUAL_LONGEST, swap, recall, seed, watch: &|_, _| {} }
    }

    pub(super) fn is_over(&self) -> bool {
        Budget { nodes: None, ..self.budget.clone() }.is_spent(0)
    }

    /// Whether it was interrupted, or the clock cut short work that was fixed beforehand.
    pub(super) fn was_cut_short(&self) -> bool {
        self.budget.stop.load(Relaxed) || self.nodes.is_some() && self.is_over()
    }

    /// When this fraction of the time that is left will have passed. Fixed work has no such moments.
    pub(crate) fn after(&self, fraction: f64) -> Option<Instant> {
        let left = self.budget.time_left().filter(|_| self.nodes.is_none())?;
        Some(Instant::now() + left.mul_f64(fraction))
    }

    /// A seed of its own for each list of numbers.
    pub(super) fn seed_for(&self, numbers: &[usize]) -> u64 {
        numbers.iter().fold(Rng::new(self.seed).next(), |seed, number| Rng::new(seed ^ *number as u64).next())
    }

    /// Does the jobs on every thread, hands `take` their results in order, and gives the first job that is not done.
    /// None is begun after `until`. A job gives `None` if it was cut short, and `take` whether to go on.
    pub(super) fn spread<R: Send>(
        &self,
        jobs: Range<usize>,
        until: Option<Instant>,
        job: impl Fn(usize) -> Option<R> + Sync,
        mut take: impl FnMut(usize, R) -> bool + Send,
    ) -> usize {
        let mut next = jobs.start;
        let is_late = || self.is_over() || until.is_some_and(|until| Instant::now() >= until);
        let job = |index| if is_late() { None } else { job(jobs.start + index) };
        let _ = threads::in_order(jobs.len(), self.budget.threads, job, |result| {
            let Some(result) = result else { return ControlFlow::Break(()) };
            next += 1;
            if take(next - 1, result) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        next
    }

    /// The strongest player's nodes: those that were asked for, or else the most at which so many games in
    /// each arena would take this fraction of the time that is left.
    pub(super) fn strength(&self, arenas: &[&Arena], games: usize, fraction: f64) -> u64 {
        let Some(left) = self.budget.time_left().filter(|_| self.nodes.is_none() && !arenas.is_empty()) else {
            return self.nodes.unwrap_or(STRONGEST);
        };
        (self.watch)("timing the players", 0.0);
        let trial = |nodes, rounds: usize, longest, ends: Option<Instant>| {
            let job = |index: usize| {
                let bout = Bout { longest, ends, ..Bout::level(self, nodes, &[index]) };
                // A fault is left for the games that count.
                arenas[index % arenas.len()].play(&bout, &self.budget).map_or(Some(()), |played| played.map(drop))
            };
            self.spread(0..rounds * arenas.len(), ends, job, |_, ()| true) == rounds * arenas.len()
        };
        // The first moves in a game are slow, as the player learns from the rules.
        trial(1, 1, TRIAL_GAMES, self.after(0.1));
        let rounds = TRIAL_GAMES.max(2 * self.budget.threads).div_ceil(arenas.len());
        let allowed = left.mul_f64(fraction * (rounds as f64 / games as f64).min(0.1));
        let mut nodes = STRENGTH_STEP;
        while nodes < STRONGEST && trial(nodes * STRENGTH_STEP, rounds, self.longest, Some(Instant::now() + allowed)) {
            nodes *= STRENGTH_STEP;
        }
        nodes
    }

    /// What the solver may spend: until that moment on these threads, or a fixed amount on one.
    pub(super) fn for_solving(&self, until: Option<Instant>, threads: usize) -> Budget {
        let nodes = self.nodes.map(|nodes| nodes.saturating_mul(SOLVING_MOVES).max(LEAST_SOLVING_NODES));
        let (deadline, threads) = (until.or(self.budget.deadline), if nodes.is_some() { 1 } else { threads });
        Budget { deadline, nodes, threads, ..self.budget.clone() }
    }

    /// Finds who wins from the start, but spends little where there is no prospect of that.
    pub(super) fn solve(&self, solver: &mut Solver, budget: &Budget) -> Result<Solution, Faulted> {
        let by_work = Budget { deadline: budget.deadline.filter(|_| budget.nodes.is_none()), ..budget.clone() };
        let hoped = by_work.expected_nodes().saturating_mul(BENEFIT_OF_THE_DOUBT);
        if solver.has_prospect(&[], &Budget { nodes: Some(hoped), deadline: None, ..budget.clone() }) {
            return solver.solve(&[], Goal::Winner, budget);
        }
        let deadline = by_work.time_left().map(|left| Instant::now() + left / HOPELESS_PART).or(budget.deadline);
        let nodes = budget.nodes.map(|nodes| nodes / u64::from(HOPELESS_PART));
        solver.solve(&[], Goal::Winner, &Budget { deadline, nodes, ..budget.clone() })
    }
}
