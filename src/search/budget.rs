//! What every search is handed: where to start and when to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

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

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub(crate) deadline: Option<Instant>,
    /// A limit on work instead of time, so that the answer repeats.
    pub(crate) nodes: Option<u64>,
    pub(crate) memory_bytes: usize,
    pub(crate) threads: usize,
    /// Set from outside to stop at once.
    pub(crate) stop: Arc<AtomicBool>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { deadline: None, nodes: None, memory_bytes: 512 << 20, threads: 1, stop: Arc::default() }
    }
}

impl Budget {
    /// Reads the clock, so ask only now and then.
    pub(crate) fn is_spent(&self, nodes: u64) -> bool {
        self.stop.load(Ordering::Relaxed)
            || self.nodes.is_some_and(|most| nodes >= most)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
