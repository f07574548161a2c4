//! Finds the value of a position under best play.
//!
//! An `Inquiry` asks the `Oracle` for each part of a solution. The oracle either lists every position
//! (`listing`, then `retrograde` or `odds`) or prunes (`prover`, on `any_game` or `line_game`).

mod answer;
mod any_game;
mod game_graph;
mod halt;
mod inquiry;
mod line_game;
mod listing;
mod meter;
mod odds;
mod oracle;
mod prover;
mod pruning;
pub(crate) mod reading;
mod repetition;
mod retrograde;
mod scouting;
mod table;
#[cfg(test)]
pub(super) mod tests;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) use super::graph::PositionTable as PositionSet;
pub(crate) use super::{Progress, Shortfall};
pub(crate) use answer::{Count, Goal, Odds, Solution, Value};
pub(crate) use meter::{Meter, toil};

use super::symmetry::Symmetries;
use super::{Budget, Faulted, Root};
use crate::engine::game::Game;
use crate::model::position::Move;
use crate::model::typed::PlayerId;
use halt::Halt;
use inquiry::Inquiry;
use listing::Listing;
use oracle::Oracle;
use scouting::Scouting;

/// A position, and a game that leads to it.
#[derive(Clone, Debug, Default, PartialEq)]
struct Spot {
    position: Vec<u64>,
    moves: Vec<Move>,
}

/// Can `attacker` force a win from `spot` within `limit` moves?
#[derive(Clone, Copy)]
struct Question<'a> {
    spot: &'a Spot,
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
        self.oracle.as_ref().map_or(1, |oracle| oracle.symmetries.count())
    }

    fn spot(&self, moves: &[Move]) -> Result<Spot, Faulted> {
        Ok(Spot { position: Root { game: &self.game, moves }.machine()?.position().to_vec(), moves: moves.to_vec() })
    }

    /// Solves the position after these legal moves, ignoring `repeated`. With one thread and no
    /// deadline, the answer repeats.
    pub(crate) fn solve(&mut self, moves: &[Move], goal: Goal, budget: &Budget) -> Result<Solution, Faulted> {
        let root = self.spot(moves)?;
        if let Some(result) = inquiry::result(&root) {
            return Ok(Solution { value: Some(result), ..Solution::default() });
        }
        let (game, meter) = (&self.game, &super::Meter::watched(budget, &self.progress));
        let oracle = self.oracle.get_or_insert_with(|| Oracle::new(game, Symmetries::of(game)));
        let mut inquiry = Inquiry { game, oracle, meter, solution: Solution::default() };
        let shortfall = inquiry.pursue(&root, goal).err().map(Halt::shortfall).transpose()?;
        Ok(Solution { nodes: meter.spent(), shortfall, ..inquiry.solution })
    }

    /// Visits every position that can be reached after these moves, without symmetry.
    pub(crate) fn count(&self, moves: &[Move], budget: &Budget) -> Result<Count, Faulted> {
        let (root, meter) = (self.spot(moves)?, &super::Meter::watched(budget, &self.progress));
        let listed = Listing::for_counting(&self.game, &root).map_err(Halt::from).and_then(|mut listing| {
            listing.expect(&Scouting::from(&self.game, &root.position).ends)?;
            listing.advance(u64::MAX, budget.memory_bytes, meter)
        });
        let shortfall = listed.err().map(Halt::shortfall).transpose()?;
        Ok(Count { positions: self.progress.listed.load(Relaxed).max(1), shortfall })
    }

    /// Whether `solve` has a fair prospect within this many nodes, judged from a few random games.
    pub(crate) fn is_within_reach(&mut self, moves: &[Move], nodes: u64) -> bool {
        self.spot(moves).is_ok_and(|Spot { position, .. }| {
            self.oracle.as_ref().is_some_and(|oracle| oracle.listed_value(&position).is_some())
                || Scouting::from(&self.game, &position).cost() <= nodes as f64
        })
    }
}

/// A rough guess at how many positions a game has.
pub(crate) fn guess_positions(game: &Game) -> f64 {
    let mut machine = game.machine();
    machine.start().map_or(1.0, |()| Scouting::from(game, machine.position()).positions())
}
