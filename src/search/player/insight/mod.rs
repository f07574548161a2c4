//! What the endings say about a position that is not yet decided. It only guides: no proof rests on it.

mod lines;
mod material;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::start::Start;
use crate::engine::game::Game;
use crate::model::position::{Choice, Machine, Move, Position, Status};
use crate::model::typed::{PlayerId, Priority};
use crate::search::{Budget, Meter, Shortfall};
use lines::{LineCounts, Lines};
use material::Material;

/// An advantage of this size makes a win about three times as likely as a loss.
pub(super) const CLEAR_LEAD: i32 = 400;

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

/// Keeps what was learnt of one game, with the time that it had if the clock cut it short.
#[derive(Default)]
pub(super) struct Learning(Mutex<Option<(Option<Arc<Insight>>, Duration)>>);

impl Learning {
    /// Learns again only if it was cut short before and now has far more time.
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

/// What a move does, at first sight. Greater is more urgent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    Quiet,
    Capture,
    /// It takes the last cell of the opponent's line.
    Block,
    /// It takes the last cell of the mover's line.
    Win,
}

/// One thread's use of an [`Insight`].
pub(super) enum Guide<'a> {
    /// Most positions are only judged, so the costlier tally of each cell is kept apart.
    Lines {
        totals: Box<LineCounts<'a, false>>,
        cells: Box<LineCounts<'a, true>>,
    },
    Material {
        material: &'a Material,
        machine: Box<dyn Machine>,
    },
}

impl<'a> Guide<'a> {
    pub(super) fn new(insight: &'a Insight, start: &Start) -> Self {
        match insight {
            Insight::Lines(lines) => {
                Self::Lines { totals: LineCounts::new(lines).into(), cells: LineCounts::new(lines).into() }
            }
            Insight::Material(material) => Self::Material { material, machine: start.game.machine() },
        }
    }

    /// Whether [`Self::rate`] is good enough to leave most moves untried.
    pub(super) fn can_rank(&self) -> bool {
        matches!(self, Self::Lines { .. })
    }

    /// The advantage of the player to move, and whether it could be overturned at once.
    pub(super) fn judge(&mut self, machine: &dyn Machine) -> (i32, bool) {
        let position = machine.position();
        let mover = Status::of(position).to_move();
        match self {
            Self::Lines { totals, .. } => {
                totals.follow(position);
                (totals.advantage(position, mover), totals.has_threats())
            }
            Self::Material { material, machine: spare } => {
                (material.advantage(machine, &mut **spare), material.has_captures)
            }
        }
    }

    /// Whether [`Self::rate`] can say anything of a move: it must fill one cell.
    pub(super) fn can_rate(chosen: Move) -> bool {
        matches!(chosen.choice(), Choice::Place { .. } | Choice::Move { .. })
    }

    /// Must be called before the moves of a position are rated.
    pub(super) fn look_at(&mut self, position: &Position) {
        if let Self::Lines { cells, .. } = self {
            cells.follow(position);
        }
    }

    /// How urgent a move looks, and how promising.
    #[inline]
    pub(super) fn rate(&self, position: &Position, mover: PlayerId, chosen: Move) -> (Urgency, i32) {
        match (self, chosen.choice()) {
            (Self::Lines { cells, .. }, Choice::Place { to, .. }) => cells.rate(mover, to),
            (Self::Lines { cells, .. }, Choice::Move { to, .. }) => match cells.rate(mover, to) {
                // The opponent may have no piece that can get there.
                (Urgency::Block, promise) => (Urgency::Quiet, promise),
                rating => rating,
            },
            // A move that fills no cell is beyond the tally, so it is always worth a try.
            (Self::Lines { .. }, _) => (Urgency::Quiet, lines::MOST_PROMISE),
            (Self::Material { material, .. }, _) if material.is_capture(position, mover, chosen) => {
                (Urgency::Capture, 0)
            }
            (Self::Material { .. }, _) => (Urgency::Quiet, 0),
        }
    }
}
