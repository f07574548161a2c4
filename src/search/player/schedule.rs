//! The search for one move: which searches run, in what order, and with what share of the budget.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::alpha_beta::{self, Aim};
use super::candidates::Candidates;
use super::exact::Exact;
use super::insight::{Insight, Reading};
use super::start::Start;
use super::{Level, NODES_PER_EFFORT, Prospect, Request, monte_carlo, traps};
use crate::model::rng::Rng;
use crate::search::{Budget, Meter, WORK_PER_NODE};

/// Enough to see a turn of several moves through, whatever the budget.
const LEAST_ALPHA_BETA_NODES: u64 = 4000;
/// So that there is some judgement behind a move even when the solver has used up the time.
const LEAST_TREE_NODES: u64 = 50 * NODES_PER_EFFORT;
/// The most that is spent on a position whose answer is all but known.
const FEW_NODES: u64 = 10_000 * NODES_PER_EFFORT;
/// With less than this, a frugal player does not ask the solver: judging its prospects would cost more.
const LEAST_FOR_THE_SOLVER: u64 = 200 * NODES_PER_EFFORT;
/// A game that can be solved with this many nodes is played perfectly whatever the effort.
const LEAST_SOLVER_NODES: u64 = 100_000;
const REPORT_EVERY: Duration = Duration::from_millis(250);

pub(super) struct Schedule<'a> {
    start: &'a Start<'a>,
    request: &'a Request<'a>,
    depth: Option<u32>,
    rng: Rng,
    candidates: &'a mut Candidates,
    meter: &'a mut Meter,
    reported: Cell<Instant>,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(
        start: &'a Start,
        request: &'a Request,
        seed: u64,
        candidates: &'a mut Candidates,
        meter: &'a mut Meter,
    ) -> Self {
        let depth = request.depth.into_iter().chain(request.level.depth()).min();
        if let Some(effort) = request.level.effort() {
            meter.cap(effort * NODES_PER_EFFORT);
        }
        Self { start, request, depth, rng: Rng::new(seed), candidates, meter, reported: Instant::now().into() }
    }

    pub(super) fn run(mut self, exact: &mut Exact, reading: &Reading) {
        if self.meter.budget.time_left() == Some(Duration::ZERO) {
            return;
        }
        self.hurry_if_forced();
        if self.request.level == Level::HARD && self.solve(exact) {
            if self.is_done() {
                return self.set_traps();
            } else if !self.request.every_move {
                self.meter.cap(FEW_NODES);
            }
        }
        if !self.is_done() {
            let insight = if self.request.knowledge.is_some() { None } else { self.read(reading) };
            if insight.is_some() || self.request.knowledge.is_some() {
                self.run_alpha_beta(self.settings(Aim::Play, insight.as_deref()), self.meter.rest());
            } else {
                self.simulate();
            }
        }
        self.settle_distance(reading);
    }

    fn read(&self, reading: &Reading) -> Option<Arc<Insight>> {
        reading.insight(self.start.game, &self.meter.share(0.5))
    }

    /// What a search is granted whatever the budget.
    fn least(&self, usually: u64) -> u64 {
        if self.request.frugal { NODES_PER_EFFORT } else { usually }
    }

    fn is_done(&self) -> bool {
        self.candidates.is_done(self.request.every_move)
    }

    fn hurry_if_forced(&mut self) {
        if self.candidates.is_forced() && !self.request.every_move {
            self.meter.cap(FEW_NODES);
        }
    }

    fn set_traps(&mut self) {
        if self.candidates.best().prospect == Prospect::Draw {
            let share = self.meter.share(0.1);
            let moves = traps::weigh_draws(
                self.start,
                &at_least(self.least(LEAST_ALPHA_BETA_NODES), &share, self.meter),
                &mut self.rng,
                self.candidates,
            );
            charge(self.meter, moves, &share);
        }
    }

    fn solve(&mut self, exact: &mut Exact) -> bool {
        // A depth asks for a quick answer, which only the smallest games give exactly.
        let nothing = Meter::new(&Budget { nodes: Some(0), ..self.meter.rest() });
        let meter = if self.depth.is_some() { &nothing } else { &*self.meter };
        let is_worth_asking = !self.request.frugal || meter.rest().expected_nodes() >= LEAST_FOR_THE_SOLVER;
        is_worth_asking
            && exact.consult(
                self.start,
                self.request.every_move,
                self.least(LEAST_SOLVER_NODES),
                meter,
                self.candidates,
            )
    }

    /// Tree search is slow to see short traps, so a brief look ahead comes first.
    fn simulate(&mut self) {
        if let Some(depth) = self.depth {
            self.meter.cap(u64::from(depth).saturating_pow(3).saturating_mul(25 * NODES_PER_EFFORT));
        }
        self.run_alpha_beta(self.settings(Aim::Proofs, None), self.meter.share(0.06));
        self.hurry_if_forced();
        if !self.is_done() {
            let (rest, report) = (self.meter.rest(), reporter(self.request, &self.reported, self.meter));
            let budget = at_least(self.least(LEAST_TREE_NODES), &rest, self.meter);
            let moves = monte_carlo::search(
                self.start,
                self.request.every_move,
                &budget,
                &mut self.rng,
                self.candidates,
                &report,
            );
            charge(self.meter, moves, &rest);
        }
    }

    /// The first win that is found need not be the quickest, nor the last loss the slowest.
    fn settle_distance(&mut self, reading: &Reading) {
        if let Prospect::Win(moves) | Prospect::Loss(moves) = self.candidates.best().prospect
            && moves.is_none_or(|moves| moves > 2)
        {
            let depth = self.depth.into_iter().chain(moves.map(|moves| moves - 1)).min();
            self.run_alpha_beta(
                alpha_beta::Settings { depth, ..self.settings(Aim::Proofs, self.read(reading).as_deref()) },
                self.meter.share(0.3),
            );
        }
    }

    fn settings<'i>(&self, aim: Aim, insight: Option<&'i Insight>) -> alpha_beta::Settings<'i>
    where
        'a: 'i,
    {
        let (every_move, seed) = (self.request.every_move, self.rng.clone().next());
        alpha_beta::Settings {
            aim,
            insight,
            knowledge: self.request.knowledge.filter(|_| aim == Aim::Play),
            every_move,
            adventurous: self.request.adventurous,
            depth: self.depth,
            seed,
        }
    }

    fn run_alpha_beta(&mut self, settings: alpha_beta::Settings, budget: Budget) {
        let report = reporter(self.request, &self.reported, self.meter);
        let moves = alpha_beta::search(
            self.start,
            settings,
            &at_least(self.least(LEAST_ALPHA_BETA_NODES), &budget, self.meter),
            self.candidates,
            &report,
        );
        charge(self.meter, moves, &budget);
    }
}

/// A share of the budget, raised if need be to about so many nodes, but never past the deadline.
pub(super) fn at_least(nodes: u64, share: &Budget, meter: &Meter) -> Budget {
    if share.expected_nodes() >= nodes {
        return share.clone();
    }
    Budget { deadline: share.deadline.max(meter.share(0.7).deadline), nodes: Some(nodes), threads: 1, ..share.clone() }
}

/// Counts work against the share that it was done in. What a search was granted beyond that is free,
/// or it would leave nothing of a small budget for the next.
pub(super) fn charge(meter: &Meter, nodes: u64, share: &Budget) {
    meter.add_work(nodes.min(share.nodes.unwrap_or(u64::MAX)) * WORK_PER_NODE);
}

fn reporter<'a>(
    request: &'a Request,
    reported: &'a Cell<Instant>,
    meter: &Meter,
) -> impl Fn(&Candidates, u64) + use<'a> {
    let (nodes, progress) = (meter.spent(), request.progress);
    move |candidates, moves| {
        if let Some(progress) = progress.filter(|_| reported.get().elapsed() >= REPORT_EVERY) {
            reported.set(Instant::now());
            progress(&candidates.decision((nodes + moves) / NODES_PER_EFFORT));
        }
    }
}
