//! Answers questions under the whole rules, where the value of a position depends on the way to it.
//!
//! A pruning search that knows the game so far takes turns with a listing of every game. Both grow
//! with the number of ways through the game, so they settle only small games and short wins.

use std::sync::Arc;

use super::by_position::Solved;
use super::game_listing::GameListing;
use super::halt::Halt;
use super::pruning::Pruning;
use super::table::Bounds;
use super::{Question, Reached, Value};
use crate::engine::game::Game;
use crate::model::facts::repetition::Repetition;
use crate::search::{Meter, Shortfall};

/// Without a limit on time or work, the search gives up after so many nodes, if play has gone round by then.
const PATIENCE: u64 = 30_000_000;

pub(super) struct ByHistory {
    game: Game,
    repetition: Arc<Repetition>,
    pruning: Pruning,
    root: Reached,
    /// An error once it has run out of memory.
    listing: Result<Option<GameListing>, Shortfall>,
    has_repeated: bool,
    /// Nodes spent since the root was set.
    nodes: u64,
}

impl ByHistory {
    pub(super) fn new(game: &Game, repetition: &Arc<Repetition>) -> Self {
        let (pruning, repetition) = (Pruning::with_history(game, repetition), Arc::clone(repetition));
        let root = Reached::default();
        Self { game: game.clone(), repetition, pruning, root, listing: Ok(None), has_repeated: false, nodes: 0 }
    }

    pub(super) fn prepare(&mut self, root: &Reached) {
        if self.root != *root && self.listed_value(root).is_none() {
            (self.root, self.listing) = (root.clone(), Ok(None));
        }
        self.pruning.prepare_again();
        self.nodes = 0;
    }

    pub(super) fn guide_by(&mut self, guide: Option<Arc<Solved>>) {
        self.pruning.guide_by(guide);
    }

    pub(super) fn bytes(&self) -> usize {
        self.pruning.bytes() + self.listing.iter().flatten().map(GameListing::bytes).sum::<usize>()
    }

    pub(super) fn listed_value(&mut self, reached: &Reached) -> Option<Value> {
        self.listing.as_mut().ok()?.as_mut()?.value(reached)
    }

    pub(super) fn work_on(
        &mut self,
        question: Question,
        known: &mut Bounds,
        (nodes, room): (u64, usize),
        meter: &Meter,
    ) -> Result<(), Halt> {
        let before = meter.spent();
        self.pruning.work_on(question, known, true, (nodes, room / 4), meter)?;
        self.nodes += meter.spent() - before;
        Ok(())
    }

    /// Gives the listing so many nodes.
    pub(super) fn list(&mut self, nodes: u64, room: usize, meter: &Meter) -> Result<(), Halt> {
        let Ok(listing) = &mut self.listing else { return Ok(()) };
        let listing = listing.get_or_insert_with(|| GameListing::new(&self.game, &self.repetition, &self.root));
        let before = meter.spent();
        let done = listing.advance(nodes, room - room / 4, meter);
        self.has_repeated |= listing.trail.has_repeated;
        self.nodes += meter.spent() - before;
        match done {
            Err(Halt::Short(Shortfall::Memory)) => self.listing = Err(Shortfall::Memory),
            other => other?,
        }
        Ok(())
    }

    /// Why more work is of no use, if it is not. The odds can come from the listing alone.
    pub(super) fn dead_end(&self, needs_listing: bool, meter: &Meter) -> Option<Shortfall> {
        let is_unlimited = meter.budget.deadline.is_none() && meter.budget.nodes.is_none();
        let is_cramped = self.listing.is_err() && (needs_listing || self.pruning.is_exhausted());
        match self.has_repeated {
            true => (is_cramped || is_unlimited && self.nodes > PATIENCE).then_some(Shortfall::Repetition),
            false => is_cramped.then_some(Shortfall::Memory),
        }
    }
}
