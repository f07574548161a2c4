//! Reads moves as people type them, and says why one is not legal.

use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::plain::Context;
use crate::position::{Move, Position};
use crate::source::Span;

/// A position in which a move is to be read.
pub(crate) struct Situation<'a> {
    pub(crate) game: &'a Game,
    pub(crate) position: &'a Position,
    pub(crate) context: Context,
    pub(crate) legal: &'a [Move],
}

/// A part of a text that is not a move that can be made.
#[derive(Debug)]
pub(crate) struct Mistake {
    /// The bytes of the text that was read.
    pub(crate) span: Span,
    /// It has no place, unless a rule is at fault.
    pub(crate) diagnostic: Box<Diagnostic>,
    /// Whether it is written like a move of this game, with cells and kinds that exist.
    pub(crate) is_well_formed: bool,
}

/// Takes one move after another from a text.
pub(crate) struct Reader<'a> {
    text: &'a str,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text }
    }

    /// A reader for which the beginning of a move will not do.
    pub(crate) fn of_whole_moves(text: &'a str) -> Self {
        Self { text }
    }

    /// The next move, or `None` at the end of the text. Reading can go on after a mistake.
    pub(crate) fn next(&mut self, _situation: &Situation) -> Option<Result<Move, Mistake>> {
        todo!()
    }

    /// The bytes of the move that was read last.
    pub(crate) fn span(&self) -> Span {
        todo!()
    }
}
