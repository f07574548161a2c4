//! A game played under the whole rules, so that whatever happens in it is a finding.

use super::monitor::Monitor;
use super::{Event, Exploration};
use crate::model::position::{Fault, Machine, Move};
use crate::search::Meter;

/// A point of the game to come back to.
#[derive(Default)]
pub(super) struct Bookmark {
    position: Vec<u64>,
    history: usize,
    moves: usize,
}

pub(super) struct Playthrough<'a, 'b> {
    pub(super) machine: Box<dyn Machine>,
    /// From the very start.
    pub(super) line: Vec<Move>,
    pub(super) monitor: &'b mut Monitor<'a>,
    pub(super) exploration: &'b mut Exploration,
    /// The position before the latest move.
    pub(super) before: Vec<u64>,
}

impl Playthrough<'_, '_> {
    pub(super) fn bookmark(&mut self) -> Bookmark {
        let history = self.machine.history().len();
        Bookmark { position: self.machine.position().to_vec(), history, moves: self.line.len() }
    }

    pub(super) fn go_back(&mut self, to: &Bookmark, meter: &Meter) -> Result<(), Fault> {
        self.forget_since(to);
        meter.run(&mut *self.machine, |machine| machine.load(&to.position))
    }

    fn forget_since(&mut self, bookmark: &Bookmark) {
        self.line.truncate(bookmark.moves);
        self.machine.history().truncate(bookmark.history);
    }

    pub(super) fn legal(&self, meter: &Meter) -> Vec<Move> {
        let mut legal = Vec::new();
        self.machine.moves(&mut legal);
        meter.add_work(2 * legal.len() as u64);
        legal
    }

    /// Notes which rules offer moves here, and any conflict between them.
    pub(super) fn look(&mut self, meter: &Meter) {
        let position = self.machine.position();
        if !self.monitor.wants_offers(position) {
            return;
        }
        for overlap in self.monitor.note_offers(position, &self.legal(meter), meter) {
            let Some(event) = overlap.hidden.rule().map(Event::Conflict) else { continue };
            let is_news = self.exploration.game_showing(event).is_none_or(|known| known.len() > self.line.len());
            if is_news && !meter.is_spent() && self.monitor.audit.is_conflict(position, overlap, meter) {
                self.exploration.offer(event, &self.line);
            }
        }
    }

    pub(super) fn play(&mut self, chosen: Move, meter: &Meter) -> Result<(), Fault> {
        self.machine.position().clone_into(&mut self.before);
        let played = meter.run(&mut *self.machine, |machine| machine.play(chosen));
        self.note(chosen, played, meter)
    }

    pub(super) fn play_from(&mut self, from: &Bookmark, chosen: Move, meter: &Meter) -> Result<(), Fault> {
        self.forget_since(from);
        self.before.clone_from(&from.position);
        let played = meter.run(&mut *self.machine, |machine| machine.play_from(&from.position, chosen));
        self.note(chosen, played, meter)
    }

    fn note(&mut self, chosen: Move, played: Result<(), Fault>, meter: &Meter) -> Result<(), Fault> {
        self.line.push(chosen);
        played.inspect_err(|fault| self.exploration.offer(Event::Fault(*fault), &self.line))?;
        self.monitor.note_arrival(&mut *self.machine, |other| other.play_from(&self.before, chosen), meter);
        self.exploration.offer_end(&*self.machine, &self.line);
        Ok(())
    }
}
