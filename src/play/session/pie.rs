//! The pie rule. It changes no position, so all that is kept is whether it was used: [`super::Seating`] follows that.

use super::Session;
use crate::model::typed::PlayerId;

const SECOND_PLAYER: PlayerId = 1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pie {
    /// What was asked for, whatever the rules say.
    pub(super) asked: Option<bool>,
    /// After how many moves the players changed sides.
    pub(super) swapped_after: Option<usize>,
}

impl Session {
    /// Turns the rule on or off; `None` leaves it to the rules.
    pub(crate) fn ask_for_pie_rule(&mut self, asked: Option<bool>) {
        self.pie.asked = asked;
    }

    pub(crate) fn pie_rule_asked(&self) -> Option<bool> {
        self.pie.asked
    }

    pub(crate) fn has_pie_rule(&self) -> bool {
        self.rules().seats == 2 && self.pie.asked.unwrap_or(self.rules().may_swap)
    }

    /// How many moves were made before the second player's first.
    pub(crate) fn opening_length(&self) -> usize {
        self.turns.iter().take_while(|turn| turn.player != SECOND_PLAYER).count()
    }

    /// Whether the second player has neither moved nor swapped yet.
    fn is_opening(&self) -> bool {
        self.rules().seats == 2 && self.opening_length() == self.moves.len() && self.pie.swapped_after.is_none()
    }

    /// Whether the second player is to move for the first time, be the rule in use or not.
    pub(crate) fn is_time_to_swap(&self) -> bool {
        self.is_opening() && self.to_move() == Some(SECOND_PLAYER)
    }

    /// Whether the rule is in use, and its moment has not passed.
    pub(crate) fn can_still_swap(&self) -> bool {
        self.has_pie_rule() && self.is_opening()
    }

    pub(crate) fn may_swap(&self) -> bool {
        self.has_pie_rule() && self.is_time_to_swap()
    }

    /// Whether the move to be made is one that the other player can still take over.
    pub(crate) fn may_be_swapped(&self) -> bool {
        self.can_still_swap() && self.to_move().is_some_and(|player| player != SECOND_PLAYER)
    }

    pub(crate) fn swap(&mut self) {
        self.pie.swapped_after = Some(self.opening_length());
    }

    pub(crate) fn take_back_swap(&mut self) {
        self.pie.swapped_after = None;
    }

    pub(crate) fn swapped_after(&self) -> Option<usize> {
        self.pie.swapped_after
    }
}
