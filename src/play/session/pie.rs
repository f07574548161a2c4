//! The moment of the pie rule. Whether the rule is in use, and who sits where, is for [`super::Seating`].

use super::Session;
use crate::model::typed::PlayerId;

const SECOND_PLAYER: PlayerId = 1;

impl Session {
    /// Whether the second of two players is to move for the first time, and sides have not been changed yet.
    pub(crate) fn is_time_to_swap(&self) -> bool {
        let is_first_turn = self.turns.iter().all(|turn| turn.player != SECOND_PLAYER);
        self.rules().seats == 2
            && self.to_move() == Some(SECOND_PLAYER)
            && is_first_turn
            && self.swapped_after.is_none()
    }

    pub(crate) fn swap(&mut self) {
        self.swapped_after = Some(self.moves.len());
    }

    pub(crate) fn take_back_swap(&mut self) {
        self.swapped_after = None;
    }

    /// After how many moves the players changed sides, if they did.
    pub(crate) fn swapped_after(&self) -> Option<usize> {
        self.swapped_after
    }
}
