//! Wins and losses in one, which are seen however little work is allowed. Only the clock can prevent that.

use std::time::Duration;

use web_time::Instant;

use super::Prospect;
use super::candidates::{Candidate, Candidates};
use super::start::Start;
use crate::model::position::{Machine, Move, Outcome};
use crate::search::{Budget, Meter, Shortfall};

/// What is granted even when the time is up or the search is stopped. Past a deadline, only the first
/// few nodes are granted however long they take.
const NODES_OVERDUE: u64 = 2500;
const NODES_AT_ANY_SPEED: u64 = 100;
const TIME_OVERDUE: Duration = Duration::from_micros(500);

pub(super) struct Guard<'a> {
    start: &'a Start<'a>,
    machine: Box<dyn Machine>,
    clock: Meter,
    /// The machine's work that the clock has counted, and its count and the time when it was first found spent.
    charged: u64,
    overdue_since: Option<(u64, Instant)>,
    /// The reply that won last time, which mostly wins again.
    killer: Option<Move>,
}

impl<'a> Guard<'a> {
    pub(super) fn new(start: &'a Start, machine: Box<dyn Machine>, budget: &Budget) -> Self {
        let (clock, charged) = (Meter::of_clock(budget), machine.work());
        Self { start, machine, clock, charged, overdue_since: None, killer: None }
    }

    /// Must come before each move.
    fn tick(&mut self) -> Result<(), Shortfall> {
        // Listing the next player's moves is work too.
        self.clock.add_work(self.machine.move_count() as u64);
        self.clock.spend_on_move(&*self.machine, &mut self.charged).or_else(|shortfall| {
            let (spent, since) = *self.overdue_since.get_or_insert_with(|| (self.clock.spent(), Instant::now()));
            let is_late = shortfall == Shortfall::Time && since.elapsed() > TIME_OVERDUE;
            let granted = if is_late { NODES_AT_ANY_SPEED } else { NODES_OVERDUE };
            if self.clock.spent() - spent < granted { Ok(()) } else { Err(shortfall) }
        })
    }

    /// Marks the moves that end the game, or the mover's part in it, and those on which the rules fail.
    pub(super) fn mark_endings(&mut self, candidates: &mut Candidates) {
        let _ = candidates.all.iter_mut().try_for_each(|candidate| self.goes_on_after(candidate).map(drop));
    }

    /// Makes the move, and marks it if that is the end of the matter.
    fn goes_on_after(&mut self, candidate: &mut Candidate) -> Result<bool, Shortfall> {
        self.tick()?;
        let played = self.start.play(&mut *self.machine, candidate.choice);
        match self.machine.status().outcome() {
            _ if played.is_err() => candidate.is_faulty = true,
            _ if self.start.is_lost(self.machine.status()) => candidate.prove(Prospect::Loss(Some(1))),
            Some(Outcome::Win(_)) => candidate.prove(Prospect::Win(Some(1))),
            Some(Outcome::Draw | Outcome::Stuck) => candidate.prove(Prospect::Draw),
            None => return Ok(true),
        }
        Ok(false)
    }

    /// Marks moves that let the next player win, from the best down, until one does not.
    pub(super) fn avoid_blunders(&mut self, candidates: &mut Candidates) {
        for index in candidates.ranking() {
            let candidate = &mut candidates.all[index];
            let could_be_blunder = match candidate.prospect {
                Prospect::Loss(moves) => moves.is_none_or(|moves| moves > 2),
                Prospect::Odds { win, draw } => win + draw == 0.0,
                Prospect::Win(_) | Prospect::Draw | Prospect::Estimate(_) => candidate.is_open(),
            };
            if !could_be_blunder || self.loses_at_once(candidate) != Ok(true) {
                return;
            }
        }
    }

    fn loses_at_once(&mut self, candidate: &mut Candidate) -> Result<bool, Shortfall> {
        if !self.goes_on_after(candidate)? {
            return Ok(candidate.is_faulty || matches!(candidate.prospect, Prospect::Loss(_)));
        } else if !self.machine.weights().is_empty() {
            return Ok(false);
        }
        let (position, history) = (self.machine.position().to_vec(), self.machine.history().len());
        let (replier, mut replies) = (self.machine.status().to_move(), Vec::new());
        self.machine.moves(&mut replies);
        if let Some(at) = replies.iter().position(|reply| Some(*reply) == self.killer) {
            replies.swap(0, at);
        }
        // A player who moves again needs one move that does not lose, and another player one that makes them.
        let is_own = replier == self.start.me;
        let mut is_lost = is_own;
        for reply in replies {
            self.tick()?;
            self.machine.history().truncate(history);
            let is_played = self.machine.play_from(&position, reply).is_ok();
            // Nobody is counted on to hand the game to a third player.
            let suits_replier = self.machine.status().outcome().is_none_or(|end| end == Outcome::Win(replier));
            is_lost = is_played && self.start.is_lost(self.machine.status()) && (is_own || suits_replier);
            if is_lost != is_own {
                self.killer = Some(reply);
                break;
            }
        }
        if is_lost {
            candidate.prove(Prospect::Loss(Some(2)));
        }
        Ok(is_lost)
    }
}
