//! What the endings have done: who is out, why the game is over, and what to mark on the board.

use super::Session;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::abridged;
use crate::model::bits::CellSet;
use crate::model::position::{Outcome, Status};
use crate::model::typed::{Ending, PlayerId, Trigger, Verdict};
use crate::play::render::board::{self, Marks};

impl Session {
    fn endings_applied(&self) -> &[usize] {
        &self.moments[self.moves.len()].endings
    }

    fn deciding_index(&self) -> Option<usize> {
        self.outcome().filter(|outcome| *outcome != Outcome::Stuck).and(self.endings_applied().last().copied())
    }

    /// The rule that ended the game.
    pub(crate) fn deciding_rule(&self) -> Option<&Ending> {
        Some(&self.rules().endings[self.deciding_index()?])
    }

    /// The line, or other pieces, that made the deciding rule hold; empty if it names none.
    pub(crate) fn deciding_cells(&self) -> CellSet {
        match (self.deciding_index(), self.turns.last().zip(self.moves.last())) {
            (Some(ending), Some((turn, made))) if self.rules().endings[ending].trigger == Trigger::AfterMove => {
                board::deciding_cells(&self.game, self.position(), ending, turn.player, made.choice())
            }
            _ => CellSet::EMPTY,
        }
    }

    /// Who dropped out on the way to this position, and by which rule.
    pub(crate) fn drop_outs(&self) -> Vec<(PlayerId, &Ending)> {
        let rules = self.rules();
        let before = self.moves.len().checked_sub(1).map(|made| Status::of(&self.moments[made].position));
        let losses = self.endings_applied().iter().map(|ending| &rules.endings[*ending]);
        let mut losses = losses.filter(|ending| ending.verdict == Verdict::Lose).peekable();
        // The mover can go first, by an end rule; those who are stuck follow in turn order.
        let mover_lost = losses.peek().is_some_and(|ending| ending.trigger == Trigger::AfterMove);
        let first = before.map_or(0, |before| before.to_move() + usize::from(!mover_lost));
        let in_turn = (0..rules.seats).map(|step| (first + step) % rules.seats);
        let is_newly_out =
            |player: &PlayerId| self.status().is_out(*player) && !before.is_some_and(|before| before.is_out(*player));
        in_turn.filter(is_newly_out).zip(losses).collect()
    }

    /// The `stuck` error, if the player to move has no move and no rule says what happens.
    pub(crate) fn stuck(&self) -> Option<Diagnostic> {
        self.outcome().filter(|outcome| *outcome == Outcome::Stuck)?;
        let (rules, status) = (self.rules(), self.status());
        let player = abridged(&rules.players[status.to_move()].name);
        let message = format!("{player} has no move, and no rule says what happens");
        let help = "add a rule such as `draw when stuck`, `lose when stuck` or `pass when stuck`";
        let mut stuck = Diagnostic::new(Code::Stuck, message).help(help).after(self.written_moves());
        stuck.location =
            rules.stages[status.stage()].rules.first().map(|rule| rules.moves[*rule].origin.location.clone());
        Some(stuck)
    }

    /// The last move, the winning line, and the cells that can be played if not every empty one can.
    pub(crate) fn marks(&self) -> Marks {
        let playable = board::playable_cells(&self.game, self.position(), &self.legal);
        let last = self.moves.last().map(|made| made.choice());
        Marks { last, winning: self.deciding_cells(), playable, ..Marks::default() }
    }
}
