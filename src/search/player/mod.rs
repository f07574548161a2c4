//! The computer player. It asks the solver where that can answer in time. Elsewhere it looks ahead
//! with alpha-beta if the endings show how to judge a position, and grows a tree of random games if not.

mod allowance;
mod candidates;
mod decision;
mod exact;
mod guard;
mod insight;
mod keys;
mod lookahead;
mod start;
#[cfg(test)]
mod tests;
mod threats;
mod tree;

use std::cell::Cell;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::solver::Solver;
use super::{Budget, Faulted, Root};
use crate::game::Game;
use crate::position::Move;
use crate::rng::Rng;
use allowance::{Allowance, MOVES_PER_NODE, at_least};
use candidates::Candidates;
pub(crate) use decision::{Decision, Level, Prospect, Request};
use insight::Insight;
use lookahead::Aim;
use start::Start;
pub(crate) use threats::Threats;

/// Enough to see a turn of several moves through, whatever the budget.
const LEAST_LOOKAHEAD_MOVES: u64 = 4000;
/// The most that is spent on a position whose answer is all but known.
const FEW_NODES: u64 = 5000;
const MEDIUM_NODES: u64 = 200;
const MEDIUM_DEPTH: u32 = 2;
const REPORT_EVERY: Duration = Duration::from_millis(250);

/// Is told the candidates so far, and how many moves the present search has made.
type Report<'a> = &'a dyn Fn(&Candidates, u64);

/// The computer's move, or chance's pick if chance is to move; `None` if the game is over.
///
/// However small the budget, there is a move. Without a limit, the search runs until it has a proof
/// or is stopped. Only a fault in the moves of `root` is an error: one further on counts as a draw.
pub(crate) fn choose(root: Root, budget: &Budget, request: &Request) -> Result<Option<Decision>, Faulted> {
    Player::new(root.game).choose(root.moves, budget, request)
}

/// Chooses moves in one game, and remembers what it has solved.
pub(crate) struct Player {
    game: Game,
    solver: Solver,
    insight: Arc<OnceLock<Option<Insight>>>,
}

impl Player {
    pub(crate) fn new(game: &Game) -> Self {
        Self { game: game.clone(), solver: Solver::new(game), insight: Arc::default() }
    }

    /// A player who knows what this one has read from the rules, but no position.
    pub(crate) fn afresh(&self) -> Self {
        Self { insight: Arc::clone(&self.insight), ..Self::new(&self.game) }
    }

    /// As [`choose`], for the position after these moves.
    pub(crate) fn choose(
        &mut self,
        moves: &[Move],
        budget: &Budget,
        request: &Request,
    ) -> Result<Option<Decision>, Faulted> {
        let (start, mut machine) = Start::new(Root { game: &self.game, moves })?;
        if machine.move_count() == 0 {
            return Ok(None);
        }
        let mut rng = Rng::new(moves.iter().fold(request.seed, |seed, made| Rng::new(seed).next() ^ made.0));
        let mut legal = Vec::new();
        machine.moves(&mut legal);
        let by_chance = (!machine.weights().is_empty()).then(|| machine.random_move(&mut rng));
        let candidates = Candidates::new(legal, &mut rng);
        let allowance = Allowance::new(budget);
        let mut thought =
            Thought { start: &start, request, allowance, rng, candidates, reported: Instant::now().into() };
        if let Some(chosen) = by_chance.filter(|_| !request.every_move) {
            return Ok(Some(Decision { chosen, ..decision(&thought.candidates, 0) }));
        }
        guard::mark_endings(&start, &mut *machine, &mut thought.candidates);
        thought.allowance.spend(thought.candidates.all.len() as u64);
        if request.level != Level::Easy && !thought.is_done() {
            thought.search(&mut self.solver, &self.insight);
        }
        // `easy` overlooks every other threat.
        if request.level != Level::Easy || thought.rng.below(2) == 0 {
            guard::avoid_blunders(&start, &mut *machine, &mut thought.candidates);
        }
        let decision = decision(&thought.candidates, thought.allowance.nodes_spent());
        Ok(Some(match decision.moves.iter().find(|(legal, _)| Some(*legal) == by_chance) {
            Some(&(chosen, prospect)) => Decision { chosen, prospect, proven: false, ..decision },
            None => decision,
        }))
    }
}

/// The search for one move.
struct Thought<'a> {
    start: &'a Start<'a>,
    request: &'a Request<'a>,
    allowance: Allowance,
    rng: Rng,
    candidates: Candidates,
    reported: Cell<Instant>,
}

impl Thought<'_> {
    fn is_done(&self) -> bool {
        self.candidates.is_done(self.request.every_move)
    }

    fn search(&mut self, solver: &mut Solver, insight: &OnceLock<Option<Insight>>) {
        let (every_move, mut depth) = (self.request.every_move, self.request.depth);
        if self.candidates.all.len() == 1 && !every_move {
            self.allowance.cap(FEW_NODES);
        }
        let mut is_solved = false;
        if self.request.level == Level::Hard {
            let mut limited = None;
            let allowance = match depth {
                // A depth asks for a quick answer, which only the smallest games give exactly.
                Some(_) => limited.insert(Allowance::new(&Budget { nodes: Some(0), ..self.allowance.rest() })),
                None => &mut self.allowance,
            };
            is_solved = exact::consult(solver, self.start, every_move, allowance, &mut self.candidates);
        } else {
            depth = Some(depth.map_or(MEDIUM_DEPTH, |depth| depth.min(MEDIUM_DEPTH)));
            self.allowance.cap(MEDIUM_NODES);
        }
        if self.is_done() {
            return;
        }
        if is_solved && self.start.is_duel && self.start.may_repeat() {
            // The solver has ranked the moves, and it remains to see which of its wins and losses hold.
            let plan = lookahead::Plan { every_move: true, ..self.plan(Aim::Proofs, None, depth) };
            return self.look_ahead(plan, self.allowance.share(0.5));
        }
        if is_solved && !every_move {
            self.allowance.cap(FEW_NODES * 4);
        }
        let learning = at_least(LEAST_LOOKAHEAD_MOVES * 25, self.allowance.share(0.2));
        let insight = insight.get_or_init(|| Insight::of(self.start.game, &learning)).as_ref();
        if insight.is_some() {
            self.look_ahead(self.plan(Aim::Play, insight, depth), self.allowance.rest());
        } else {
            if let Some(depth) = depth {
                self.allowance.cap(u64::from(depth).saturating_pow(3).saturating_mul(25));
            }
            self.look_ahead(self.plan(Aim::Proofs, None, depth), self.allowance.share(0.08));
            if self.is_done() {
                return;
            }
            self.grow_tree();
        }
        if let Prospect::Win(Some(moves @ 4..)) | Prospect::Loss(Some(moves @ 4..)) = self.candidates.best().prospect {
            // These searches do not always find the quickest way first.
            let depth = Some(depth.map_or(moves - 1, |depth| depth.min(moves - 1)));
            self.look_ahead(self.plan(Aim::Proofs, insight, depth), self.allowance.share(0.3));
        }
    }

    fn plan<'a>(&self, aim: Aim, insight: Option<&'a Insight>, depth: Option<u32>) -> lookahead::Plan<'a> {
        lookahead::Plan { aim, insight, every_move: self.request.every_move, depth, seed: self.rng.clone().next() }
    }

    fn look_ahead(&mut self, plan: lookahead::Plan, budget: Budget) {
        let (budget, report) =
            (at_least(LEAST_LOOKAHEAD_MOVES, budget), reporter(self.request, &self.reported, &self.allowance));
        let moves = lookahead::search(self.start, plan, &budget, &mut self.candidates, &report);
        self.allowance.spend(moves);
    }

    fn grow_tree(&mut self) {
        let (budget, report) = (self.allowance.rest(), reporter(self.request, &self.reported, &self.allowance));
        let every_move = self.request.every_move;
        let moves = tree::search(self.start, every_move, &budget, &mut self.rng, &mut self.candidates, &report);
        self.allowance.spend(moves);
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
            progress(&decision(candidates, nodes + moves / MOVES_PER_NODE));
        }
    }
}

fn decision(candidates: &Candidates, nodes: u64) -> Decision {
    let ranked = candidates.ranking().into_iter().map(|index| &candidates.all[index]);
    let moves: Vec<_> = ranked.map(|candidate| (candidate.choice, candidate.prospect)).collect();
    let (chosen, prospect) = moves[0];
    Decision { chosen, prospect, proven: candidates.is_proven(), nodes, depth: candidates.depth, moves }
}
