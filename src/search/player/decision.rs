//! What the computer player is asked, and what it answers.

use super::Level;
use crate::model::position::Move;
use crate::search::learning::Knowledge;

#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    pub(crate) level: Level,
    /// What was learnt of this game, if it is to be used.
    pub(crate) knowledge: Option<&'a Knowledge>,
    /// The work for this move as users count it, such as `--nodes`: a simulated game, or eight nodes.
    pub(crate) effort: Option<u64>,
    /// Decides among equally good moves. One seed may serve a whole game.
    pub(crate) seed: u64,
    /// Stop once the search sees this many moves ahead.
    pub(crate) depth: Option<u32>,
    /// Judge every legal move as well as the budget allows, not only the best.
    pub(crate) every_move: bool,
    /// Where nothing is proven, take any move that looks nearly as good as the best.
    pub(crate) adventurous: bool,
    /// The other side may swap, as under the pie rule, so take the move that leaves the game most even.
    pub(crate) even_opening: bool,
    /// Do no work beyond the effort, however small, but for the wins and losses in one.
    pub(crate) frugal: bool,
    /// Called on the caller's thread, a few times a second at most, with the answer so far.
    pub(crate) progress: Option<&'a dyn Fn(&Decision)>,
}

/// What a move leads to for the player who makes it. Distances count moves, that one included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prospect {
    /// Proven: a win in at most so many moves, if the number is known.
    Win(Option<u32>),
    /// Proven: nobody wins.
    Draw,
    /// Proven: another player wins, in at most so many moves if the number is known.
    Loss(Option<u32>),
    /// Proven, where chance has a say: the probabilities of a win and of a draw.
    Odds { win: f64, draw: f64 },
    /// Not proven: the expected score, from 0 for a loss to 1 for a win.
    Estimate(f64),
}

impl Prospect {
    pub(crate) fn is_proven(self) -> bool {
        !matches!(self, Self::Estimate(_))
    }

    /// From 0 for a loss to 1 for a win, a draw being a half.
    pub(crate) fn score(self) -> f64 {
        match self {
            Self::Win(_) => 1.0,
            Self::Draw => 0.5,
            Self::Loss(_) => 0.0,
            Self::Odds { win, draw } => win + draw / 2.0,
            Self::Estimate(score) => score,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub(crate) chosen: Move,
    /// Where `chosen` leads.
    pub(crate) prospect: Prospect,
    /// Whether that is proven to be the result of best play from this position.
    pub(crate) proven: bool,
    /// The work done, in the unit of [`Request::effort`].
    pub(crate) nodes: u64,
    /// How many moves ahead the search saw.
    pub(crate) depth: u32,
    /// Every legal move, the best first.
    pub(crate) moves: Vec<(Move, Prospect)>,
}

/// As in `win in 3`, `draw` or `about 54%`.
impl std::fmt::Display for Prospect {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Win(Some(moves)) => write!(out, "win in {moves}"),
            Self::Win(None) => write!(out, "win"),
            Self::Draw => write!(out, "draw"),
            Self::Loss(Some(moves)) => write!(out, "loss in {moves}"),
            Self::Loss(None) => write!(out, "loss"),
            Self::Odds { win, .. } => write!(out, "{:.1}% chance of a win", win * 100.0),
            Self::Estimate(score) => write!(out, "about {:.0}%", (score * 100.0).clamp(1.0, 99.0)),
        }
    }
}
