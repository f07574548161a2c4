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
mod thought;
mod threats;
mod traps;
mod tree;

use std::sync::{Arc, OnceLock};

use super::{Budget, Faulted, Root};
use crate::engine::game::Game;
use crate::model::position::Move;
use crate::model::rng::Rng;
use allowance::Allowance;
use candidates::Candidates;
pub(crate) use decision::{Decision, Level, Prospect, Request};
use exact::Exact;
use insight::Insight;
use start::Start;
use thought::Thought;
pub(crate) use threats::Threats;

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
    exact: Exact,
    insight: Arc<OnceLock<Option<Insight>>>,
}

impl Player {
    pub(crate) fn new(game: &Game) -> Self {
        Self { game: game.clone(), exact: Exact::new(game), insight: Arc::default() }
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
        let (mut candidates, mut allowance) = (
            Candidates::new(legal, &mut rng),
            Allowance::new(&Budget { nodes: request.effort.or(budget.nodes), ..budget.clone() }),
        );
        if by_chance.is_none() || request.every_move {
            guard::mark_endings(&start, &mut *machine, &mut candidates);
            allowance.spend(candidates.all.len() as u64, &allowance.rest());
            if request.level != Level::Easy && !candidates.is_done(request.every_move) {
                Thought::new(&start, request, rng.next(), &mut candidates, &mut allowance)
                    .run(&mut self.exact, &self.insight);
            }
            // `easy` overlooks every other threat.
            if request.level != Level::Easy || rng.below(2) == 0 {
                guard::avoid_blunders(&start, &mut *machine, &mut candidates);
            }
        }
        let decision = candidates.decision(allowance.nodes_spent());
        Ok(Some(match decision.moves.iter().find(|(legal, _)| Some(*legal) == by_chance) {
            Some(&(chosen, prospect)) => Decision { chosen, prospect, proven: false, ..decision },
            None => decision,
        }))
    }
}
