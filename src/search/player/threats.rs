//! Moves that threaten to win.

use crate::engine::game::Game;
use crate::model::position::{Machine, Move, Outcome, Position, Status};
use crate::model::typed::{MAIN_STAGE, PlayerId};

/// Finds the moves that would win at once.
pub(crate) struct Threats(Box<dyn Machine>);

impl Threats {
    pub(crate) fn new(game: &Game) -> Self {
        Self(game.machine())
    }

    /// The moves with which `player` would win if it were their turn: one for each cell that they go to.
    pub(crate) fn of(&mut self, player: PlayerId, position: &Position) -> Vec<Move> {
        let (status, mut position, mut moves) = (Status::of(position), position.to_vec(), Vec::new());
        if status.to_move() != player {
            status.with_turn(player, MAIN_STAGE).store(&mut position);
        }
        if !status.is_out(player) && self.0.load(&position).is_ok() && self.0.weights().is_empty() {
            self.0.moves(&mut moves);
        }
        let win = Some(Outcome::Win(player));
        moves.retain(|threat| self.0.play_from(&position, *threat).is_ok() && self.0.status().outcome() == win);
        moves.sort_by_key(|threat| (threat.choice().to(), *threat));
        moves.dedup_by(|a, b| a.choice().to().is_some() && a.choice().to() == b.choice().to());
        moves
    }

    /// What the mover threatens after a move that hands on the turn, unless the next player can win first.
    pub(crate) fn after(&mut self, position: &Position, chosen: Move) -> Vec<Move> {
        let mover = Status::of(position).to_move();
        if self.0.play_from(position, chosen).is_err() || self.0.status().to_move() == mover {
            return Vec::new();
        }
        let (position, next) = (self.0.position().to_vec(), self.0.status().to_move());
        let threats = self.of(mover, &position);
        if threats.is_empty() || self.of(next, &position).is_empty() { threats } else { Vec::new() }
    }
}
