//! One thread's use of an insight, and of what was learnt.

use super::lines::{self, LineCounts};
use super::material::Material;
use super::{Insight, SCORE_PER_LOG_ODDS};
use crate::model::position::{Choice, Machine, Move, Position, Status};
use crate::model::typed::PlayerId;
use crate::search::learning::{Adviser, Knowledge};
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
    /// Most positions are only judged, so the costlier tally of each cell is kept apart.
    Lines {
        totals: Box<LineCounts<'a, false>>,
        cells: Box<LineCounts<'a, true>>,
    },
    Material {
        material: &'a Material,
        machine: Box<dyn Machine>,
    },
    /// All the other players are one side against `me`, and `even` is the log-odds of an equal share.
    Learnt {
        adviser: Box<Adviser<'a>>,
        me: PlayerId,
        even: f32,
    },
}

impl<'a> Guide<'a> {
    /// `None` if there is nothing to go by.
    pub(crate) fn new(insight: Option<&'a Insight>, knowledge: Option<&'a Knowledge>, start: &Start) -> Option<Self> {
        if let Some(known) = knowledge {
            let even = -((start.game.rules.seats.max(2) - 1) as f32).ln();
            return Some(Self::Learnt { adviser: known.adviser().into(), me: start.me, even });
        }
        Some(match insight? {
            Insight::Lines(lines) => {
                Self::Lines { totals: LineCounts::new(lines).into(), cells: LineCounts::new(lines).into() }
            }
            Insight::Material(material) => Self::Material { material, machine: start.game.machine() },
        })
    }

    /// Whether [`Self::judge`] was learnt, and so foretells the result well enough to cut a search short.
    pub(crate) fn is_learnt(&self) -> bool {
        matches!(self, Self::Learnt { .. })
    }

    /// Whether it reads the lines that win. It then ranks moves well enough to leave most of them untried.
    pub(crate) fn sees_lines(&self) -> bool {
        match self {
            Self::Lines { .. } => true,
            Self::Material { .. } => false,
            Self::Learnt { adviser, .. } => adviser.sees_lines(),
        }
    }

    /// The advantage of the player to move, and whether it could be overturned at once.
    pub(crate) fn judge(&mut self, machine: &dyn Machine) -> (i32, bool) {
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
            Self::Learnt { adviser, me, even } => {
                let mine = ((adviser.log_odds(machine, *me) - *even) * SCORE_PER_LOG_ODDS) as i32;
                (if mover == *me { mine } else { mine.saturating_neg() }, adviser.sees_threats())
            }
        }
    }

    /// Drops moves that are not worth rating, but never all.
    pub(crate) fn sift(&mut self, position: &Position, moves: &mut Vec<Move>) {
        if let Self::Learnt { adviser, .. } = self {
            adviser.sift(position, moves);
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
        let (urgency, promise) = match (self, chosen.choice()) {
            (Self::Lines { cells, .. }, Choice::Place { to, .. } | Choice::Move { to, .. }) => cells.rate(mover, to),
            // A move that fills no cell is beyond the tally, so it is always worth a try.
            (Self::Lines { .. }, _) => (Urgency::Quiet, lines::MOST_PROMISE),
            (Self::Material { material, .. }, _) if material.is_capture(position, mover, chosen) => {
                (Urgency::Capture, 0)
            }
            (Self::Learnt { adviser, .. }, Choice::Place { to, .. } | Choice::Move { to, .. }) => {
                match adviser.completes(to) {
                    [false, false] => (Urgency::Quiet, 0),
                    by_player => (if by_player[mover] { Urgency::Win } else { Urgency::Block }, 0),
                }
            }
            (Self::Material { .. } | Self::Learnt { .. }, _) => (Urgency::Quiet, 0),
        };
        // The opponent may have no piece that can get there.
        let is_doubtful = urgency == Urgency::Block && matches!(chosen.choice(), Choice::Move { .. });
        (if is_doubtful { Urgency::Quiet } else { urgency }, promise)
    }
}
