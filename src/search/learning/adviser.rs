//! One thread's use of what was learnt, to judge positions and moves.

use super::Knowledge;
use super::crossings::Class;
use super::policy::{Ranker, Sieve};
use super::value::Judge;
use crate::model::bits::Cell;
use crate::model::position::{Machine, Move, Position};
use crate::model::typed::PlayerId;

/// It is quickest when each position is like the one before.
pub(crate) struct Adviser<'a> {
    pub(super) judge: Judge<'a>,
    ranker: Ranker<'a>,
    sieve: Option<Sieve>,
    policy: &'a [f32],
}

impl<'a> Adviser<'a> {
    pub(super) fn new(Knowledge { features, table, policy, .. }: &'a Knowledge) -> Self {
        let sieve = features.is_open_race.then(|| Sieve::new(policy));
        Self { judge: Judge::new(features, table), ranker: Ranker::new(features), sieve, policy }
    }

    /// The log-odds of a player's score in the machine's position, which must not be over.
    pub(crate) fn log_odds(&mut self, machine: &dyn Machine, player: PlayerId) -> f32 {
        self.judge.log_odds(machine, player)
    }

    /// Drops moves that a glance shows to be hopeless, if that is much cheaper than ranking them. It never drops all.
    pub(crate) fn sift(&mut self, position: &Position, moves: &mut Vec<Move>) {
        if let Some(sieve) = &mut self.sieve {
            sieve.sift(position, self.judge.classes_in(position), moves);
        }
    }

    /// Puts in `out`, for each of these moves, the logarithm of the probability that it is the best, and gives the greatest
    /// of them. `previous` led to the position.
    pub(crate) fn priors(
        &mut self,
        position: &Position,
        previous: Option<Move>,
        moves: &[Move],
        out: &mut Vec<f32>,
    ) -> f32 {
        self.ranker.rank(self.policy, (position, previous), self.judge.classes_in(position), moves, out)
    }

    /// Whether it reads the lines that win.
    pub(crate) fn sees_lines(&self) -> bool {
        self.judge.crossings.is_some()
    }

    /// Whether a line lacks just one cell in the last position that it saw.
    pub(crate) fn sees_threats(&self) -> bool {
        self.judge.crossings.as_ref().is_some_and(|crossings| crossings.has_threats())
    }

    /// For each of two players, whether filling a cell completes a line in the last position that it saw.
    #[inline(always)]
    pub(crate) fn completes(&self, cell: Cell) -> [bool; 2] {
        self.judge.crossings.as_ref().map_or([false; 2], |seen| seen.classes[cell.index()].map(Class::completes))
    }
}
