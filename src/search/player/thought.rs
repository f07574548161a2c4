//! The search for one move: which searches run, in what order, and with what share of the budget.

use std::cell::Cell;
use std::sync::OnceLock;
use std::time::Duration;

use web_time::Instant;

use super::allowance::{Allowance, MOVES_PER_NODE, at_least};
use super::candidates::Candidates;
use super::exact::Exact;
use super::insight::Insight;
use super::lookahead::{self, Aim};
use super::start::Start;
use super::{Level, Prospect, Request, traps, tree};
use crate::model::rng::Rng;
use crate::search::Budget;

/// Enough to see a turn of several moves through, whatever the budget.
const LEAST_LOOKAHEAD_MOVES: u64 = 4000;
/// So that there is some judgement behind a move even when the solver has used up the time.
const LEAST_TREE_NODES: u64 = 50;
/// The most that is spent on a position whose answer is all but known.
const FEW_NODES: u64 = 10_000;
const MEDIUM_NODES: u64 = 200;
const MEDIUM_DEPTH: u32 = 2;
const REPORT_EVERY: Duration = Duration::from_millis(250);

pub(super) struct Thought<'a> {
    start: &'a Start<'a>,
    request: &'a Request<'a>,
    depth: Option<u32>,
    rng: Rng,
    candidates: &'a mut Candidates,
    allowance: &'a mut Allowance,
    reported: Cell<Instant>,
}

impl<'a> Thought<'a> {
    pub(super) fn new(
        start: &'a Start,
        request: &'a Request,
        seed: u64,
        candidates: &'a mut Candidates,
        allowance: &'a mut Allowance,
    ) -> Self {
        let mut depth = request.depth;
        if request.level != Level::Hard {
            depth = Some(depth.map_or(MEDIUM_DEPTH, |depth| depth.min(MEDIUM_DEPTH)));
            allowance.cap(MEDIUM_NODES);
        }
        Self { start, request, depth, rng: Rng::new(seed), candidates, allowance, reported: Instant::now().into() }
    }

    pub(super) fn run(mut self, exact: &mut Exact, insight: &OnceLock<Option<Insight>>) {
        self.hurry_if_forced();
        if self.request.level == Level::Hard && self.solve(exact) {
            if self.is_done() {
                return self.set_traps();
            } else if self.start.is_duel && self.start.may_repeat() {
                // The solver has ranked the moves, and it remains to see which of its wins and losses hold.
                let plan = lookahead::Plan { every_move: true, ..self.plan(Aim::Proofs, None) };
                return self.look_ahead(plan, self.allowance.share(0.5));
            } else if !self.request.every_move {
                self.allowance.cap(FEW_NODES);
            }
        }
        let learning = self.allowance.learning();
        let insight = insight.get_or_init(|| Insight::of(self.start.game, &learning)).as_ref();
        if !self.is_done() {
            match insight {
                Some(_) => self.look_ahead(self.plan(Aim::Play, insight), self.allowance.rest()),
                None => self.simulate(),
            }
        }
        self.settle_distance(insight);
    }

    fn is_done(&self) -> bool {
        self.candidates.is_done(self.request.every_move)
    }

    fn hurry_if_forced(&mut self) {
        if self.candidates.is_forced() && !self.request.every_move {
            self.allowance.cap(FEW_NODES);
        }
    }

    fn set_traps(&mut self) {
        if self.candidates.best().prospect == Prospect::Draw {
            let share = self.allowance.share(0.1);
            let moves = traps::weigh_draws(
                self.start,
                &at_least(LEAST_LOOKAHEAD_MOVES, &share),
                &mut self.rng,
                self.candidates,
            );
            self.allowance.spend(moves, &share);
        }
    }

    fn solve(&mut self, exact: &mut Exact) -> bool {
        // A depth asks for a quick answer, which only the smallest games give exactly.
        let mut nothing = Allowance::new(&Budget { nodes: Some(0), ..self.allowance.rest() });
        let allowance = if self.depth.is_some() { &mut nothing } else { &mut *self.allowance };
        exact.consult(self.start, self.request.every_move, allowance, self.candidates)
    }

    /// Tree search is slow to see short traps, so a brief look ahead comes first.
    fn simulate(&mut self) {
        if let Some(depth) = self.depth {
            self.allowance.cap(u64::from(depth).saturating_pow(3).saturating_mul(25));
        }
        self.look_ahead(self.plan(Aim::Proofs, None), self.allowance.share(0.06));
        self.hurry_if_forced();
        if !self.is_done() {
            let (rest, report) = (self.allowance.rest(), reporter(self.request, &self.reported, self.allowance));
            let budget = at_least(LEAST_TREE_NODES * MOVES_PER_NODE, &rest);
            let moves =
                tree::search(self.start, self.request.every_move, &budget, &mut self.rng, self.candidates, &report);
            self.allowance.spend(moves, &rest);
        }
    }

    /// The first win that is found need not be the quickest, nor the last loss the slowest.
    fn settle_distance(&mut self, insight: Option<&Insight>) {
        if let Prospect::Win(moves) | Prospect::Loss(moves) = self.candidates.best().prospect
            && moves.is_none_or(|moves| moves > 2)
        {
            let depth = self.depth.into_iter().chain(moves.map(|moves| moves - 1)).min();
            self.look_ahead(lookahead::Plan { depth, ..self.plan(Aim::Proofs, insight) }, self.allowance.share(0.3));
        }
    }

    fn plan<'i>(&self, aim: Aim, insight: Option<&'i Insight>) -> lookahead::Plan<'i> {
        let (every_move, seed) = (self.request.every_move, self.rng.clone().next());
        lookahead::Plan { aim, insight, every_move, adventurous: self.request.adventurous, depth: self.depth, seed }
    }

    fn look_ahead(&mut self, plan: lookahead::Plan, budget: Budget) {
        let report = reporter(self.request, &self.reported, self.allowance);
        let moves =
            lookahead::search(self.start, plan, &at_least(LEAST_LOOKAHEAD_MOVES, &budget), self.candidates, &report);
        self.allowance.spend(moves, &budget);
    }
}

fn reporter<'a>(
    request: &'a Request,
    reported: &'a Cell<Instant>,
    allowance: &Allowance,
) -> impl Fn(&Candidates, u64) + use<'a> {
    let (nodes, progress) = (allowance.nodes_spent(), request.progress);
    move |candidates, moves| {
        if let Some(progress) = progress.filter(|_| reported.get().elapsed() >= REPORT_EVERY) {
            reported.set(Instant::now());
            progress(&candidates.decision(nodes + moves / MOVES_PER_NODE));
        }
    }
}
