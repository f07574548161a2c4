//! Where a search starts, and what it says if the rules fail on the way.

use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::model::position::{Fault, Machine, Move};

/// A game and the legal moves made in it so far.
#[derive(Clone, Copy)]
pub(crate) struct Root<'a> {
    pub(crate) game: &'a Game,
    pub(crate) moves: &'a [Move],
}

impl Root<'_> {
    /// A machine at this position that obeys `repeated`.
    pub(crate) fn machine(&self) -> Result<Box<dyn Machine>, Faulted> {
        let mut machine = self.game.machine();
        machine.history().begin();
        machine.start().map_err(|fault| Faulted { fault, moves: Vec::new() })?;
        for (made, chosen) in self.moves.iter().enumerate() {
            machine.play(*chosen).map_err(|fault| Faulted { fault, moves: self.moves[..=made].to_vec() })?;
        }
        Ok(machine)
    }
}

/// A fault in the rules, and the moves from the start of the game that led to it.
#[derive(Clone, Debug)]
pub(crate) struct Faulted {
    pub(crate) fault: Fault,
    pub(crate) moves: Vec<Move>,
}

impl Faulted {
    pub(crate) fn diagnostic(&self, game: &Game) -> Diagnostic {
        self.fault.diagnostic(&game.rules).after(self.moves.iter().map(|made| made.written(&game.rules)).collect())
    }
}
