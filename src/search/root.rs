//! Where a search starts, and what it says if the rules fail on the way.

use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::model::position::{Choice, Fault, Machine, Move};
use crate::model::typed::Rules;
use crate::search::symmetry::mix;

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

/// A number for a move that is the same in every run, as the word of a move of several cells is not.
#[inline(always)]
pub(crate) fn move_hash(rules: &Rules, made: Move) -> u64 {
    if !rules.set_targets || !matches!(made.choice(), Choice::Sets { .. }) {
        return made.0;
    }
    let ((from, to), words) = (made.choice().cells(rules), rules.board.span().div_ceil(64));
    let first = mix(made.rule().unwrap_or(0) as u64, made.choice().chosen() as u64);
    from.words()[..words].iter().chain(&to.words()[..words]).fold(first, |hash, word| mix(hash, *word))
}
