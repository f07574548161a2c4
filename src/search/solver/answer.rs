//! What the solver is asked, and what it answers.

use crate::model::position::Move;
use crate::model::typed::{MOST_PLAYERS, PlayerId};
use crate::search::Shortfall;

/// How much to find out. Each goal includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Goal {
    /// Who wins, or the odds.
    Winner,
    /// The number of moves to the end, and a best move as the first of [`Solution::line`].
    BestMove,
    /// Whether each legal move wins, draws or loses, and a whole line of best play.
    EveryMove,
    /// The number of moves to the end after each legal move.
    EveryDistance,
}

/// How likely each outcome is. Endless play counts as a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Odds {
    pub(crate) wins: [f64; MOST_PLAYERS],
}

impl Odds {
    pub(crate) fn draw(&self) -> f64 {
        (1.0 - self.wins.iter().sum::<f64>()).max(0.0)
    }
}

/// What best play makes of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    /// This player wins, even against all the others together. `moves` is exact where it is given:
    /// the winner hurries and the rest delay.
    Win { player: PlayerId, moves: Option<u32> },
    /// Nobody can force a win. With two players, that is a draw.
    Draw,
    /// Chance has a say, and each player makes their own odds as high as they can.
    Odds(Odds),
}

impl Value {
    pub(crate) fn winner(self) -> Option<PlayerId> {
        match self {
            Self::Win { player, .. } => Some(player),
            Self::Draw | Self::Odds(_) => None,
        }
    }

    pub(crate) fn moves_to_end(self) -> Option<u32> {
        match self {
            Self::Win { moves, .. } => moves,
            Self::Draw | Self::Odds(_) => None,
        }
    }
}

/// All of it is proved; what was not found out is `None` or empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solution {
    pub(crate) value: Option<Value>,
    /// Every legal move, with the value of making it. A distance counts the move itself.
    pub(crate) moves: Vec<(Move, Option<Value>)>,
    /// Best play from here: to the end, to a position that it has passed before, or to chance's turn.
    pub(crate) line: Vec<Move>,
    /// Players who are proved unable to force a win. It says something even without a `value`.
    pub(crate) cannot_win: Vec<PlayerId>,
    /// The work done.
    pub(crate) nodes: u64,
    /// `None` if the goal was reached.
    pub(crate) shortfall: Option<Shortfall>,
}

/// How many positions can be reached: at least so many, if there is a shortfall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub(crate) positions: u64,
    pub(crate) shortfall: Option<Shortfall>,
}
