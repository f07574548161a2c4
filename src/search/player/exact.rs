//! Asks the solver, where it has a prospect of answering in time.

use foldhash::HashMap;

use super::Prospect;
use super::candidates::Candidates;
use super::schedule::{at_least, charge};
use super::start::Start;
use crate::engine::game::Game;
use crate::search::Meter;
use crate::search::solver::{Goal, Solution, Solver, Value};

const MOST_HALVINGS: u32 = 5;

pub(super) struct Exact {
    solver: Solver,
    /// How often in a row the solver has run out. Each time halves what it is granted beyond the budget.
    failures: u32,
}

impl Exact {
    pub(super) fn new(game: &Game) -> Self {
        Self { solver: Solver::new(game), failures: 0 }
    }

    /// Records what the solver proves, and says whether it got as far as a best move.
    pub(super) fn consult(
        &mut self,
        start: &Start,
        every_move: bool,
        least: u64,
        meter: &Meter,
        candidates: &mut Candidates,
    ) -> bool {
        let least = least >> self.failures.min(MOST_HALVINGS);
        let share = meter.share(if every_move { 0.6 } else { 0.4 });
        let budget = at_least(least, &share, meter);
        if !self.solver.has_prospect_in(&start.position, &budget) {
            return false;
        }
        // A fault somewhere ahead leaves the position to the searches that can play round it.
        let first = self.solver.solve(start.moves, Goal::BestMove, &budget).unwrap_or_default();
        charge(meter, first.nodes, &share);
        record(start, &first, candidates);
        let Some(value) = first.value else {
            self.failures += 1;
            return false;
        };
        self.failures = 0;
        // Knowing the other moves too is what lets the player vary.
        let goal = if every_move || value.winner().is_some() { Goal::EveryDistance } else { Goal::EveryMove };
        let share = meter.share(if every_move || first.line.is_empty() { 0.6 } else { 0.2 });
        let second = self.solver.solve(start.moves, goal, &at_least(least, &share, meter)).unwrap_or_default();
        charge(meter, second.nodes, &share);
        record(start, &second, candidates);
        !first.line.is_empty() || !second.line.is_empty() || matches!(value, Value::Odds(_))
    }
}

fn record(start: &Start, solution: &Solution, candidates: &mut Candidates) {
    let mut values: HashMap<_, _> =
        solution.moves.iter().filter_map(|(made, value)| Some((*made, (*value)?))).collect();
    if let (Some(best), Some(value)) = (solution.line.first(), solution.value) {
        values.insert(*best, value);
    }
    for candidate in &mut candidates.all {
        if let Some(proof) = values.get(&candidate.choice).and_then(|value| prospect(start, *value)) {
            // Odds of 1 do not say how soon.
            if !matches!((candidate.prospect, proof), (Prospect::Win(_), Prospect::Odds { .. })) {
                candidate.prove(proof);
            }
        }
    }
    let value = solution.value.and_then(|value| prospect(start, value));
    candidates.is_settled |= value == Some(candidates.best().prospect);
}

fn prospect(start: &Start, value: Value) -> Option<Prospect> {
    match value {
        Value::Win { player, moves } if player == start.me => Some(Prospect::Win(moves)),
        Value::Win { moves, .. } => Some(Prospect::Loss(moves)),
        // Among three, a game that nobody can force may still be won or lost.
        Value::Draw => start.is_duel.then_some(Prospect::Draw),
        Value::Odds(odds) => Some(Prospect::Odds { win: odds.wins[start.me], draw: odds.draw() }),
    }
}
