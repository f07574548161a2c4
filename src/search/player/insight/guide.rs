//! One thread's use of an insight, and of what was learnt.

use super::lines::{self, LineCounts};
use super::material::Material;
use super::{Insight, SCORE_PER_LOG_ODDS};
use crate::model::position::{Choice, Machine, Move, Position, Status};
use crate::model::typed::PlayerId;
use crate::search::learning::{Adviser, Judge, Knowledge};
use crate::search::player::start::Start;

/// The share of the likeliest move's improbability that is taken off every move's. Where no move stands out, none
/// should be searched much less deeply than usual.
const RELATIVITY: f32 = 0.5;

/// What a move does, at first sight. Greater is more urgent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::search::player) enum Urgency {
    Quiet,
    Capture,
    /// It takes the last cell of the opponent's line.
    Block,
    /// It takes the last cell of the mover's line.
    Win,
}

pub(in crate::search::player) enum Guide<'a> {
    /// Most positions are only judged, so the costlier tally of each cell is kept apart. That tally ranks moves
    /// better than what is learnt does, and in half the time.
    Lines {
        totals: Box<LineCounts<'a, false>>,
        cells: Box<LineCounts<'a, true>>,
        learnt: Option<Outlook<'a>>,
    },
    Material {
        material: &'a Material,
        machine: Box<dyn Machine>,
    },
    Learnt {
        outlook: Outlook<'a>,
        adviser: Box<Adviser<'a>>,
    },
}

/// A learnt judge of positions, to whom all the other players are one side against `me`.
pub(in crate::search::player) struct Outlook<'a> {
    judge: Box<Judge<'a>>,
    me: PlayerId,
    /// The log-odds of an equal share.
    even: f32,
}

impl<'a> Outlook<'a> {
    fn new(knowledge: &'a Knowledge, start: &Start) -> Self {
        Self { judge: knowledge.judge().into(), me: start.me, even: -((start.game.rules.seats.max(2) - 1) as f32).ln() }
    }

    fn advantage(&mut self, machine: &dyn Machine, mover: PlayerId) -> i32 {
        let mine = ((self.judge.log_odds(machine, self.me) - self.even) * SCORE_PER_LOG_ODDS) as i32;
        if mover == self.me { mine } else { mine.saturating_neg() }
    }
}

impl<'a> Guide<'a> {
    /// `None` if there is nothing to go by.
    pub(crate) fn new(insight: Option<&'a Insight>, knowledge: Option<&'a Knowledge>, start: &Start) -> Option<Self> {
        Some(match (insight, knowledge) {
            (Some(Insight::Lines(lines)), _) => Self::Lines {
                totals: LineCounts::new(lines).into(),
                cells: LineCounts::new(lines).into(),
                learnt: knowledge.map(|known| Outlook::new(known, start)),
            },
            (_, Some(known)) => Self::Learnt { outlook: Outlook::new(known, start), adviser: known.adviser().into() },
            (Some(Insight::Material(material)), None) => Self::Material { material, machine: start.game.machine() },
            (None, None) => return None,
        })
    }

    /// Whether [`Self::judge`] was learnt, and so foretells the result well enough to cut a search short.
    pub(crate) fn is_learnt(&self) -> bool {
        matches!(self, Self::Lines { learnt: Some(_), .. } | Self::Learnt { .. })
    }

    /// Whether [`Self::rate`] is good enough to leave most moves untried.
    pub(crate) fn can_rank(&self) -> bool {
        matches!(self, Self::Lines { .. })
    }

    /// The advantage of the player to move, and whether it could be overturned at once.
    pub(crate) fn judge(&mut self, machine: &dyn Machine) -> (i32, bool) {
        let position = machine.position();
        let mover = Status::of(position).to_move();
        match self {
            Self::Lines { totals, learnt, .. } => {
                totals.follow(position);
                let learnt = learnt.as_mut().map(|outlook| outlook.advantage(machine, mover));
                (learnt.unwrap_or_else(|| totals.advantage(position, mover)), totals.has_threats())
            }
            Self::Material { material, machine: spare } => {
                (material.advantage(machine, &mut **spare), material.has_captures)
            }
            Self::Learnt { outlook, .. } => (outlook.advantage(machine, mover), false),
        }
    }

    /// Whether [`Self::rate`] can say anything of a move: it must fill one cell.
    pub(crate) fn can_rate(chosen: Move) -> bool {
        matches!(chosen.choice(), Choice::Place { .. } | Choice::Move { .. })
    }

    /// Must be called before the moves of a position are rated. If it was learnt, `priors` gets for each of them
    /// a measure, in logarithms, of how likely it is to be the best. `previous` led to the position.
    pub(crate) fn look_at(
        &mut self,
        (position, previous): (&Position, Option<Move>),
        moves: &[Move],
        priors: &mut Vec<f32>,
    ) {
        match self {
            Self::Lines { cells, .. } => cells.follow(position),
            Self::Material { .. } => {}
            Self::Learnt { adviser, .. } => {
                let shift = RELATIVITY * adviser.priors(position, previous, moves, priors);
                priors.iter_mut().for_each(|prior| *prior -= shift);
            }
        }
    }

    /// How urgent a move looks, and how promising.
    #[inline]
    pub(crate) fn rate(&self, position: &Position, mover: PlayerId, chosen: Move) -> (Urgency, i32) {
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
            (Self::Material { .. } | Self::Learnt { .. }, _) => (Urgency::Quiet, 0),
        }
    }
}
