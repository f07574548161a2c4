//! What the endings say about a position that is not yet decided. It only guides: no proof rests on it.

mod guide;
mod lines;
mod material;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::engine::game::Game;
use crate::model::typed::Priority;
use crate::search::{Budget, Meter, Shortfall};
pub(super) use guide::{Guide, Urgency};
use lines::Lines;
use material::Material;

/// An advantage of this size makes a win about three times as likely as a loss.
pub(super) const CLEAR_LEAD: i32 = 400;
pub(super) const SCORE_PER_LOG_ODDS: f32 = CLEAR_LEAD as f32 / 1.1;

/// A way to judge the positions of a two-player game without chance.
pub(super) enum Insight {
    /// The game is won by filling one of many sets of cells.
    Lines(Lines),
    /// Pieces move, and counting them or their moves tells who is ahead.
    Material(Material),
}

impl Insight {
    /// `None` if the rules give no hold.
    pub(super) fn of(game: &Game, budget: &Budget) -> Option<Self> {
        let rules = &game.rules;
        if rules.seats != 2 || rules.moves.iter().any(|rule| rule.priority == Priority::Chance) {
            return None;
        }
        Lines::of(game, budget).map(Self::Lines).or_else(|| Material::learn(game, budget).map(Self::Material))
    }
}

/// Keeps the insight into one game, with the time that it had if the clock cut it short.
#[derive(Default)]
pub(super) struct Reading(Mutex<Option<(Option<Arc<Insight>>, Duration)>>);

impl Reading {
    /// Reads again only if it was cut short before and now has far more time.
    pub(super) fn insight(&self, game: &Game, clock: &Budget) -> Option<Arc<Insight>> {
        let mut learnt = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let time = clock.time_left().unwrap_or(Duration::MAX);
        learnt.take_if(|(_, had)| *had < time / 2);
        let learn = || {
            let insight = Insight::of(game, clock).map(Arc::new);
            match Meter::of_clock(clock).check() {
                Ok(()) => (insight, Duration::MAX),
                Err(Shortfall::Time) => (insight, time),
                Err(_) => (insight, Duration::ZERO),
            }
        };
        learnt.get_or_insert_with(learn).0.clone()
    }
}
