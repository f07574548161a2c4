//! Wins and losses in one, which are seen whatever the budget.

use super::Prospect;
use super::candidates::{Candidate, Candidates};
use super::start::Start;
use crate::model::position::{Machine, Move, Outcome};

/// Marks the moves that end the game, or the mover's part in it, and those on which the rules fail.
pub(super) fn mark_endings(start: &Start, machine: &mut dyn Machine, candidates: &mut Candidates) {
    for candidate in &mut candidates.all {
        if start.play(machine, candidate.choice).is_err() {
            candidate.is_faulty = true;
        } else if start.is_lost(machine.status()) {
            candidate.prove(Prospect::Loss(Some(1)));
        } else if let Some(outcome) = machine.status().outcome() {
            candidate.prove(if outcome == Outcome::Win(start.me) { Prospect::Win(Some(1)) } else { Prospect::Draw });
        }
    }
}

/// Marks moves that let the next player win, from the best down, until one does not.
pub(super) fn avoid_blunders(start: &Start, machine: &mut dyn Machine, candidates: &mut Candidates) {
    let mut replies = Replies::default();
    for index in candidates.ranking() {
        let candidate = &mut candidates.all[index];
        let could_be_blunder = match candidate.prospect {
            Prospect::Loss(moves) => moves.is_none_or(|moves| moves > 2),
            Prospect::Odds { win, .. } => win == 0.0,
            _ => candidate.is_open(),
        };
        if !could_be_blunder || !replies.can_punish(start, machine, candidate) {
            return;
        }
        candidate.prove(Prospect::Loss(Some(2)));
    }
}

#[derive(Default)]
struct Replies {
    moves: Vec<Move>,
    /// The reply that won last time, which mostly wins again.
    killer: Option<Move>,
}

impl Replies {
    fn can_punish(&mut self, start: &Start, machine: &mut dyn Machine, candidate: &Candidate) -> bool {
        if start.play(machine, candidate.choice).is_err() || !machine.weights().is_empty() {
            return false;
        }
        let (position, history) = (machine.position().to_vec(), machine.history().len());
        let replier = machine.status().to_move();
        self.moves.clear();
        machine.moves(&mut self.moves);
        if let Some(at) = self.moves.iter().position(|reply| Some(*reply) == self.killer) {
            self.moves.swap(0, at);
        }
        let mut loses = |reply: &Move| {
            machine.history().truncate(history);
            let is_played = machine.play_from(&position, *reply).is_ok();
            // Nobody is counted on to hand the game to a third player.
            let suits_replier = || machine.status().outcome().is_none_or(|end| end == Outcome::Win(replier));
            is_played && start.is_lost(machine.status()) && (replier == start.me || suits_replier())
        };
        if replier == start.me {
            return self.moves.iter().all(loses);
        }
        let punishing = self.moves.iter().copied().find(|reply| loses(reply));
        self.killer = punishing.or(self.killer);
        punishing.is_some()
    }
}
