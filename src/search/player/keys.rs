//! Small numbers for moves, so that what is learned about a move carries over to other positions.

use crate::model::position::{Choice, Move};
use crate::model::typed::{Action, Rules};
use crate::search::move_hash;

#[derive(Clone, Copy)]
pub(super) struct MoveKeys<'a> {
    rules: &'a Rules,
    span: usize,
    /// A power of two. In very large games, some moves share a key.
    count: usize,
}

impl<'a> MoveKeys<'a> {
    /// Room for the moves that name no cell.
    const OTHERS: usize = 64;

    pub(super) fn new(rules: &'a Rules) -> Self {
        let span = rules.board.span();
        let has_origin = |action: &Action| matches!(action, Action::Move { .. } | Action::ChoosePair { .. });
        let pieces_move = rules.set_targets || rules.moves.iter().any(|rule| has_origin(&rule.action));
        let origins = rules.kinds.len() + if pieces_move { span } else { 0 };
        Self { rules, span, count: (Self::OTHERS + (2 + origins) * span).next_power_of_two().min(1 << 16) }
    }

    pub(super) fn count(self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn of(self, chosen: Move) -> u16 {
        let key = match chosen.choice() {
            Choice::Place { kind, to } => Self::OTHERS + (2 + kind) * self.span + to.index(),
            // Counted down from the top, clear of the placements.
            Choice::Sets { .. } => move_hash(self.rules, chosen) as usize,
            Choice::Move { from, to } | Choice::Pair { from, to } => !(from.index() * self.span + to.index()),
            Choice::Take(cell) => Self::OTHERS + cell.index(),
            Choice::Cell(cell) | Choice::Sow { from: cell, .. } => Self::OTHERS + self.span + cell.index(),
            Choice::Pass => 0,
            Choice::Word(word) => 1 + word,
            Choice::Kind(kind) => 16 + kind,
            Choice::Number(number) => (number as usize).wrapping_add(32),
        };
        (key & (self.count - 1)) as u16
    }
}
