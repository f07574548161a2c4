//! Finds the value of a position under best play.

mod answer;
pub(crate) mod reading;

pub(crate) use answer::{Goal, Odds, Shortfall, Solution, Value};

use super::{Budget, Faulted};
use crate::game::Game;
use crate::position::Move;

/// Solves positions of one game. It keeps what it learns, so later positions of a game come cheaply.
pub(crate) struct Solver {
    game: Game,
}

impl Solver {
    /// Does no work and allocates nothing.
    pub(crate) fn new(game: &Game) -> Self {
        Self { game: game.clone() }
    }

    /// Solves the position after these legal moves, ignoring `repeated`. With one thread and no
    /// deadline, the answer repeats.
    pub(crate) fn solve(&mut self, _moves: &[Move], _goal: Goal, _budget: &Budget) -> Result<Solution, Faulted> {
        Ok(Solution { shortfall: Some(Shortfall::Work), ..Solution::default() })
    }

    /// Whether `solve` has a fair prospect within this many nodes, judged from a few random games.
    pub(crate) fn is_within_reach(&mut self, _moves: &[Move], _nodes: u64) -> bool {
        false
    }
}
