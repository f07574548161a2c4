//! Asks the solver, where it has a prospect of answering in time.

use foldhash::HashMap;

use super::Prospect;
use super::allowance::{Allowance, at_least, expected_moves};
use super::candidates::Candidates;
use super::start::Start;
use crate::engine::game::Game;
use crate::search::solver::{Goal, Solution, Solver, Value};

/// A game that can be solved in this many moves is played perfectly whatever the budget.
const LEAST_MOVES: u64 = 100_000;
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
        allowance: &mut Allowance,
        candidates: &mut Candidates,
    ) -> bool {
        let least = LEAST_MOVES >> self.failures.min(MOST_HALVINGS);
        let share = allowance.share(if every_move { 0.6 } else { 0.4 });
        let budget = at_least(least, &share);
        if !self.solver.is_within_reach(start.moves, expected_moves(&budget)) {
            return false;
        }
        // A fault somewhere ahead leaves the position to the searches that can play round it.
        let first = self.solver.solve(start.moves, Goal::BestMove, &budget).unwrap_or_default();
        allowance.spend(first.nodes, &share);
        record(start, &first, candidates);
        let Some(value) = first.value else {
            self.failures += 1;
            return false;
        };
        self.failures = 0;
        // Knowing the other moves too is what lets the player vary.
        let goal = if every_move || value.winner().is_some() { Goal::EveryDistance } else { Goal::EveryMove };
        let share = allowance.share(if every_move || first.line.is_empty() { 0.6 } else { 0.2 });
        let second = self.solver.solve(start.moves, goal, &at_least(least, &share)).unwrap_or_default();
        allowance.spend(second.nodes, &share);
        record(start, &second, candidates);
        !first.line.is_empty() || !second.line.is_empty() || matches!(value, Value::Odds(_))
    }
}

fn record(start: &Start, solution: &Solution, candidates: &mut Candidates) {
    let may_repeat = start.may_repeat();
    let mut values: HashMap<_, _> =
        solution.moves.iter().filter_map(|(made, value)| Some((*made, (*value)?))).collect();
    if let (Some(best), Some(value)) = (solution.line.first(), solution.value) {
        values.insert(*best, value);
    }
    for candidate in &mut candidates.all {
        let proof = values.get(&candidate.choice).and_then(|value| prospect(start, *value));
        // The solver ignores `repeated`, which can turn a win or a loss into a draw, but not the reverse.
        let hint = match proof {
            Some(Prospect::Win(moves)) if may_repeat => 0.9 + 0.09 / f64::from(moves.unwrap_or(u32::MAX)),
            Some(Prospect::Loss(moves)) if may_repeat => 0.1 - 0.09 / f64::from(moves.unwrap_or(u32::MAX)),
            Some(Prospect::Odds { win, .. }) if may_repeat => win,
            Some(proof) => {
                if !may_repeat || candidate.is_open() {
                    candidate.prove(proof);
                }
                continue;
            }
            None => continue,
        };
        candidate.estimate(hint, hint);
    }
    let value = solution.value.and_then(|value| prospect(start, value));
    candidates.is_settled |=
        value == Some(candidates.best().prospect) && (!may_repeat || value == Some(Prospect::Draw));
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
