//! Moves that threaten to win.

use std::sync::Arc;

use crate::engine::game::Game;
use crate::model::position::{Machine, Move, Outcome, Position, Status};
use crate::model::typed::{MAIN_STAGE, PlayerId, Rules};
use crate::search::move_hash;

/// Finds the moves that would win at once.
pub(crate) struct Threats {
    machine: Box<dyn Machine>,
    rules: Arc<Rules>,
}

impl Threats {
    pub(crate) fn new(game: &Game) -> Self {
        Self { machine: game.machine(), rules: Arc::clone(&game.rules) }
    }

    /// The moves with which `player` would win if it were their turn: one for each cell that they go to.
    pub(crate) fn of(&mut self, player: PlayerId, position: &Position) -> Vec<Move> {
        let (status, mut position, mut moves) = (Status::of(position), position.to_vec(), Vec::new());
        if status.to_move() != player {
            status.with_turn(player, MAIN_STAGE).store(&mut position);
        }
        if !status.is_out(player) && self.machine.load(&position).is_ok() && self.machine.weights().is_empty() {
            self.machine.moves(&mut moves);
        }
        let win = Some(Outcome::Win(player));
        moves.retain(|threat| {
            self.machine.play_from(&position, *threat).is_ok() && self.machine.status().outcome() == win
        });
        let target = |threat: &Move| threat.choice().cells(&self.rules).1;
        moves.sort_by_cached_key(|threat| (Vec::from_iter(target(threat).iter()), move_hash(&self.rules, *threat)));
        moves.dedup_by(|a, b| !target(a).is_empty() && target(a) == target(b));
        moves
    }

    /// What the mover threatens after a move that hands on the turn, unless the next player can win first.
    pub(crate) fn after(&mut self, position: &Position, chosen: Move) -> Vec<Move> {
        let mover = Status::of(position).to_move();
        if self.machine.play_from(position, chosen).is_err() || self.machine.status().to_move() == mover {
            return Vec::new();
        }
        let (position, next) = (self.machine.position().to_vec(), self.machine.status().to_move());
        let threats = self.of(mover, &position);
        if threats.is_empty() || self.of(next, &position).is_empty() { threats } else { Vec::new() }
    }
}
