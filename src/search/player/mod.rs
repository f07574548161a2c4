//! The computer player. It asks the solver where that can answer in time. Elsewhere it looks ahead
//! with alpha-beta if it has learnt, or the endings show, how to judge a position, and grows a tree of random games if not.

mod alpha_beta;
mod candidates;
mod decision;
mod exact;
mod guard;
mod insight;
mod keys;
mod level;
mod monte_carlo;
mod schedule;
mod start;
#[cfg(test)]
pub(super) mod tests;
mod threats;
mod traps;

use std::sync::Arc;

use foldhash::HashMap;
use web_time::Instant;

use super::{Budget, Faulted, Meter, Root, move_hash};
use crate::engine::game::Game;
use crate::model::position::Move;
use crate::model::rng::Rng;
use candidates::Candidates;
pub(crate) use decision::{Decision, Prospect, Request};
use exact::Exact;
use guard::Guard;
use insight::Reading;
pub(crate) use level::Level;
use schedule::Schedule;
use start::{Played, Start};
pub(crate) use threats::Threats;

/// What users give as one node of effort: a simulated game, or so many nodes of any other search.
const NODES_PER_EFFORT: u64 = 8;

/// Is told the candidates so far, and how many moves the present search has made.
type Report<'a> = &'a dyn Fn(&Candidates, u64);

/// The computer's move, or chance's pick if chance is to move; `None` if the game is over.
///
/// However small the budget, there is a move, and it comes by the deadline. Without a limit, the search runs until it has a proof
/// or is stopped. Only a fault in the moves of `root` is an error: one further on counts as a draw.
pub(crate) fn choose(root: Root, budget: &Budget, request: &Request) -> Result<Option<Decision>, Faulted> {
    Player::new(root.game).choose(root.moves, budget, request)
}

/// Chooses moves in one game, and remembers what it has solved.
pub(crate) struct Player {
    game: Game,
    played: Played,
    exact: Exact,
    reading: Arc<Reading>,
}

impl Player {
    pub(crate) fn new(game: &Game) -> Self {
        Self { game: game.clone(), played: Played::default(), exact: Exact::new(game), reading: Arc::default() }
    }

    /// A player who knows what this one has read from the rules, but no position.
    pub(crate) fn afresh(&self) -> Self {
        Self { reading: Arc::clone(&self.reading), ..Self::new(&self.game) }
    }

    /// Does now what the first move would otherwise have to find time for.
    pub(crate) fn read_the_rules(&self, budget: &Budget) {
        self.reading.insight(&self.game, budget);
    }

    /// As [`choose`], for the position after these moves.
    pub(crate) fn choose(
        &mut self,
        moves: &[Move],
        budget: &Budget,
        request: &Request,
    ) -> Result<Option<Decision>, Faulted> {
        let (start, machine) = Start::new(Root { game: &self.game, moves }, &mut self.played)?;
        if machine.move_count() == 0 {
            return Ok(None);
        }
        let (rules, began) = (&*self.game.rules, Instant::now());
        let mut rng =
            Rng::new(moves.iter().fold(request.seed, |seed, made| Rng::new(seed).next() ^ move_hash(rules, *made)));
        let mut legal = Vec::new();
        machine.moves(&mut legal);
        legal.sort_by_cached_key(|chosen| move_hash(rules, *chosen));
        let by_chance = (!machine.weights().is_empty()).then(|| machine.random_move(&mut rng));
        let request = &Request { every_move: request.every_move || request.even_opening, ..*request };
        let nodes =
            request.effort.map(|effort| effort.saturating_mul(NODES_PER_EFFORT)).into_iter().chain(budget.nodes).min();
        // Threads race, so a search that has to repeat uses one.
        let threads = if nodes.is_some() { 1 } else { budget.threads.max(1) };
        let mut meter = Meter::new(&Budget { nodes, threads, ..budget.clone() });
        let mut candidates = Candidates::new(legal, &mut rng);
        if by_chance.is_none() || request.every_move {
            let mut guard = Guard::new(&start, machine, budget);
            guard.mark_endings(&mut candidates);
            schedule::charge(&meter, candidates.all.len() as u64, &meter.rest());
            // Trying the replies takes about as long again for each move that turns out to lose.
            let reserve = budget.time_left().unwrap_or_default().mul_f64(0.5).min(8 * began.elapsed());
            meter.budget.deadline = budget.deadline.map(|deadline| deadline.checked_sub(reserve).unwrap_or(deadline));
            if request.level != Level::EASY && !candidates.is_done(request.every_move) {
                if !request.every_move {
                    request.level.overlook(&start, &mut candidates, &mut rng);
                }
                let schedule = Schedule::new(&start, request, rng.next(), &mut candidates, &mut meter);
                schedule.run(&mut self.exact, &self.reading);
                candidates.look_again();
            }
            if request.level.takes_care(&mut rng) {
                guard.avoid_blunders(&mut candidates);
            }
        }
        let decision = candidates.decision(meter.spent().div_ceil(NODES_PER_EFFORT));
        let instead = by_chance.or_else(|| request.even_opening.then(|| candidates.most_even().choice));
        Ok(Some(match decision.moves.iter().find(|(legal, _)| Some(*legal) == instead) {
            Some(&(chosen, prospect)) => Decision { chosen, prospect, proven: false, ..decision },
            None => decision,
        }))
    }

    /// Under the pie rule, whether the person who is to move after these moves does better to change sides.
    pub(crate) fn should_swap(&mut self, moves: &[Move], budget: &Budget, request: &Request) -> Result<bool, Faulted> {
        let machine = Root { game: &self.game, moves }.machine()?;
        let is_by_chance = !machine.weights().is_empty();
        let request = Request { every_move: is_by_chance, even_opening: false, ..*request };
        let Some(decision) = self.choose(moves, budget, &request)? else { return Ok(false) };
        let mut score = decision.prospect.score();
        if is_by_chance {
            let (mut legal, scores) = (Vec::new(), HashMap::from_iter(decision.moves));
            machine.moves(&mut legal);
            let weighted =
                legal.iter().zip(machine.weights()).map(|(chosen, weight)| (scores[chosen].score(), *weight as f64));
            score = weighted.clone().map(|(score, weight)| score * weight).sum::<f64>()
                / weighted.map(|(_, weight)| weight).sum::<f64>();
        }
        Ok(score < 0.5 - 1e-6)
    }
}
