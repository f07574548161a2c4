//! Small numbers for moves, so that what is learned about a move carries over to other positions.

use crate::model::position::{Choice, Move};
use crate::model::typed::{Action, Rules};

#[derive(Clone, Copy)]
pub(super) struct MoveKeys {
    span: usize,
    /// A power of two. In very large games, some moves share a key.
    count: usize,
}

impl MoveKeys {
    /// Room for the moves that name no cell.
    const OTHERS: usize = 64;

    pub(super) fn new(rules: &Rules) -> Self {
        let span = rules.board.span();
        let pieces_move = rules.moves.iter().any(|rule| matches!(rule.action, Action::Move { .. }));
        let origins = rules.kinds.len() + if pieces_move { span } else { 0 };
        Self { span, count: (Self::OTHERS + (2 + origins) * span).next_power_of_two().min(1 << 16) }
    }

    pub(super) fn count(self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn of(self, chosen: Move) -> u16 {
        let key = match chosen.choice() {
            Choice::Place { kind, to } => Self::OTHERS + (2 + kind) * self.span + to.index(),
            // Counted down from the top, clear of the placements.
            Choice::Sets { to, .. } => !to.index(),
            Choice::Move { from, to } | Choice::Pair { from, to } | Choice::Sow { from, to } => {
                !(from.index() * self.span + to.index())
            }
            Choice::Take(cell) => Self::OTHERS + cell.index(),
            Choice::Cell(cell) => Self::OTHERS + self.span + cell.index(),
            Choice::Pass => 0,
            Choice::Word(word) => 1 + word,
            Choice::Kind(kind) => 16 + kind,
            Choice::Number(number) => (number as usize).wrapping_add(32),
        };
        (key & (self.count - 1)) as u16
    }
}
