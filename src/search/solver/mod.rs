//! Finds the value of a position under best play.
//!
//! An `Inquiry` asks the `Oracle` for each part of a solution. The oracle works `by_position` where it
//! may, and `by_history` where `repeated` matters. Each either prunes (`prover`, on `any_game` or
//! `line_game`) or lists everything (`listing` or `game_listing`, then `retrograde` or `odds`).
//! Where the rules come to `filling` any empty cell, the search of `claims` takes turns with the prover.

mod answer;
mod any_game;
mod by_history;
mod by_position;
mod claims;
mod filling;
mod forecast;
mod game_graph;
mod game_listing;
mod halt;
mod inquiry;
mod kept_moves;
mod line_game;
mod listing;
mod odds;
mod oracle;
mod pie;
mod prover;
mod pruning;
mod records;
mod retrograde;
mod scouting;
mod table;
#[cfg(test)]
mod tests;
mod trail;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) use answer::{Count, Goal, Odds, Solution, Value};
pub(crate) use pie::Seat;

use super::{Budget, Faulted, Meter, Progress, Root, Shortfall};
use crate::engine::game::Game;
use crate::model::position::{Machine, Move, Position, Status};
use crate::model::typed::PlayerId;
use halt::Halt;
use inquiry::Inquiry;
use listing::Listing;
use oracle::Oracle;
use scouting::Scouting;

/// A position, and a game that leads to it.
#[derive(Clone, Debug, Default, PartialEq)]
struct Reached {
    position: Vec<u64>,
    moves: Vec<Move>,
}

impl Reached {
    /// The value of a finished game.
    fn result(&self) -> Option<Value> {
        let winner = Status::of(&self.position).outcome()?.winner();
        Some(winner.map_or(Value::Draw, |player| Value::Win { player, moves: Some(0) }))
    }
}

/// A machine for the game in which every position is taken to stand for the first time.
fn first_visits(game: &Game) -> Box<dyn Machine> {
    let mut machine = game.machine();
    machine.history().pretend(1);
    machine
}

/// Can `attacker` force a win from `reached` within `limit` moves?
#[derive(Clone, Copy)]
struct Question<'a> {
    reached: &'a Reached,
    attacker: PlayerId,
    limit: u32,
}

/// Solves positions of one game. It keeps what it learns, so later positions of a game come cheaply.
pub(crate) struct Solver {
    game: Game,
    oracle: Option<Oracle>,
    progress: Arc<Progress>,
}

impl Solver {
    /// Does no work and sets no table aside.
    pub(crate) fn new(game: &Game) -> Self {
        Self { game: game.clone(), oracle: None, progress: Arc::default() }
    }

    pub(crate) fn progress(&self) -> Arc<Progress> {
        Arc::clone(&self.progress)
    }

    /// How many symmetries solving has used, counting the one that moves nothing.
    pub(crate) fn symmetries(&self) -> usize {
        self.oracle.as_ref().map_or(1, |oracle| oracle.positions.symmetries.count())
    }

    fn reached(&self, moves: &[Move]) -> Result<Reached, Faulted> {
        Ok(Reached { position: Root { game: &self.game, moves }.machine()?.position().to_vec(), moves: moves.to_vec() })
    }

    /// Solves the position after these legal moves. With one thread and no deadline, the answer repeats.
    pub(crate) fn solve(&mut self, moves: &[Move], goal: Goal, budget: &Budget) -> Result<Solution, Faulted> {
        let root = self.reached(moves)?;
        if let Some(result) = root.result() {
            return Ok(Solution { value: Some(result), ..Solution::default() });
        }
        let (game, meter) = (&self.game, &Meter::watched(budget, &self.progress));
        let oracle = self.oracle.get_or_insert_with(|| Oracle::new(game, meter));
        let mut inquiry = Inquiry { game, oracle, meter, solution: Solution::default() };
        let shortfall = inquiry.pursue(&root, goal).err().map(Halt::shortfall).transpose()?;
        Ok(Solution { nodes: meter.spent(), shortfall, ..inquiry.solution })
    }

    /// Who can force a win under the pie rule, after moves none of which is the second player's.
    pub(crate) fn seat_that_wins(
        &mut self,
        moves: &[Move],
        budget: &Budget,
    ) -> Result<Result<Seat, Shortfall>, Faulted> {
        let root = self.reached(moves)?;
        let (game, meter) = (&self.game, &Meter::watched(budget, &self.progress));
        let oracle = self.oracle.get_or_insert_with(|| Oracle::new(game, meter));
        let mut inquiry = Inquiry { game, oracle, meter, solution: Solution::default() };
        let seat = inquiry.with_odds_if_needed(&root, |it| it.seat(&root, &mut Vec::new(), &mut Default::default()));
        seat.map_or_else(|halt| halt.shortfall().map(Err), |seat| Ok(Ok(seat)))
    }

    /// Visits every position that can be reached after these moves if each stands for the first time.
    pub(crate) fn count(&self, moves: &[Move], budget: &Budget) -> Result<Count, Faulted> {
        let (root, meter) = (self.reached(moves)?, &Meter::watched(budget, &self.progress));
        let listed = Listing::for_counting(&self.game, &root).map_err(Halt::from).and_then(|mut listing| {
            listing.expect(&Scouting::from(&self.game, &root.position, budget).ends)?;
            listing.advance(u64::MAX, budget.memory_bytes, meter)
        });
        let shortfall = listed.err().map(Halt::shortfall).transpose()?;
        Ok(Count { positions: self.progress.listed.load(Relaxed).max(1), shortfall })
    }

    /// Whether `solve` has a fair prospect within a budget, judged from a few random games.
    pub(crate) fn has_prospect(&mut self, moves: &[Move], budget: &Budget) -> bool {
        self.reached(moves).is_ok_and(|root| self.has_prospect_in(&root.position, budget))
    }

    pub(crate) fn has_prospect_in(&self, position: &Position, budget: &Budget) -> bool {
        self.oracle.as_ref().is_some_and(|oracle| oracle.positions.listed_value(position).is_some())
            || claims::has_prospect(&self.game, position, budget)
            || Scouting::from(&self.game, position, budget).cost() <= budget.expected_nodes() as f64
    }
}

/// A rough guess at how many positions a game has.
pub(crate) fn guess_positions(game: &Game) -> f64 {
    let mut machine = game.machine();
    machine.start().map_or(1.0, |()| Scouting::from(game, machine.position(), &Budget::default()).positions())
}
