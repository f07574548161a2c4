//! What the endings have done: who is out, and why the game is over.

use super::Session;
use crate::language::diagnostic::Diagnostic;
use crate::model::position::{Outcome, Status};
use crate::model::typed::{Ending, PlayerId, Trigger, Verdict};

impl Session {
    fn endings_applied(&self) -> &[usize] {
        &self.endings[self.moves.len()]
    }

    /// The index of the rule that ended the game.
    pub(crate) fn deciding_ending(&self) -> Option<usize> {
        self.outcome().filter(|outcome| *outcome != Outcome::Stuck).and(self.endings_applied().last().copied())
    }

    /// The rule that ended the game.
    pub(crate) fn deciding_rule(&self) -> Option<&Ending> {
        Some(&self.rules().endings[self.deciding_ending()?])
    }

    /// Who made the latest move or, in a position that was given, who would have.
    pub(crate) fn latest_mover(&self) -> PlayerId {
        let given = self.opening.as_ref().map_or(self.status(), |draft| draft.status(self.rules()));
        self.turns.last().map_or(given.previous(given.to_move(), self.rules().seats), |turn| turn.player)
    }

    /// Who dropped out on the way to this position, and by which rule.
    pub(crate) fn drop_outs(&self) -> Vec<(PlayerId, usize)> {
        let rules = self.rules();
        let before =
            self.previous_position().map(Status::of).or(self.opening.as_ref().map(|draft| draft.status(rules)));
        let is_loss = |ending: &usize| rules.endings[*ending].verdict == Verdict::Lose;
        let mut losses = self.endings_applied().iter().copied().filter(is_loss).peekable();
        // The mover can go first, by an end rule; those who are stuck follow in turn order.
        let mover_lost = losses.peek().is_some_and(|ending| rules.endings[*ending].trigger == Trigger::AfterMove);
        let first = before.map_or(0, |_| self.latest_mover() + usize::from(!mover_lost));
        let in_turn = (0..rules.seats).map(|step| (first + step) % rules.seats);
        let is_newly_out =
            |player: &PlayerId| self.status().is_out(*player) && !before.is_some_and(|before| before.is_out(*player));
        in_turn.filter(is_newly_out).zip(losses).collect()
    }

    /// The `stuck` error, if the player to move has no move and no rule says what happens.
    pub(crate) fn stuck(&self) -> Option<Diagnostic> {
        self.outcome().filter(|outcome| *outcome == Outcome::Stuck)?;
        Some(super::stuck_error(&self.game, self.position()).after(self.written_moves()))
    }
}
