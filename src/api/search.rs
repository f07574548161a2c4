//! The limits of a search, and the solver's answer.

use std::time::Duration;

use web_time::Instant;

use super::Outcome;
use crate::search::Budget;
use crate::search::player::Request;
use crate::search::solver::Value;

/// How long [`State::best_move`](super::State::best_move) and [`State::solve`](super::State::solve) may search.
#[derive(Clone, Debug)]
pub struct Limits {
    time: Option<Duration>,
    nodes: Option<u64>,
    threads: usize,
    pub(super) seed: u64,
}

impl Limits {
    /// A limit on time.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), nodes: None, threads: 1, seed: 0 }
    }

    /// A limit on work, about one node for each move tried. On one thread, the answer then repeats.
    pub fn nodes(nodes: u64) -> Self {
        Self { time: None, nodes: Some(nodes), threads: 1, seed: 0 }
    }

    /// Searches on this many threads instead of one.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, 256), ..self }
    }

    /// Changes how chance falls, and which of several equally good moves is chosen. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// For the computer player, whose work is limited by [`Self::request`].
    pub(super) fn clock(&self) -> Budget {
        Budget { nodes: None, ..self.budget() }
    }

    pub(super) fn request(&self) -> Request<'static> {
        Request { effort: self.nodes, seed: self.seed, ..Request::default() }
    }

    pub(super) fn budget(&self) -> Budget {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        Budget { deadline, nodes: self.nodes, threads: self.threads, ..Budget::default() }
    }
}

/// What best play makes of a position. All of it is proved.
#[derive(Clone, Debug)]
pub struct Solution(pub(super) Value);

impl Solution {
    /// The result, unless chance has a say. Endless play is a draw, and with three or more players so
    /// is any position in which nobody can win against all the others together.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.0 {
            Value::Win { player, .. } => Some(Outcome::Win(player)),
            Value::Draw => Some(Outcome::Draw),
            Value::Odds(_) => None,
        }
    }

    /// How many moves a win takes when the winner hurries and the rest delay, if the limits allowed finding out.
    pub fn moves_to_end(&self) -> Option<usize> {
        self.0.moves_to_end().map(|moves| moves as usize)
    }

    /// How likely a result is when each player makes their own chance of winning as high as they can.
    pub fn probability(&self, outcome: Outcome) -> f64 {
        match (self.0, outcome) {
            (Value::Odds(odds), Outcome::Win(player)) => odds.wins.get(player).copied().unwrap_or(0.0),
            (Value::Odds(odds), Outcome::Draw) => odds.draw(),
            _ => f64::from(self.outcome() == Some(outcome)),
        }
    }
}
