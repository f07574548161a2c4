//! Learns any game from its rules alone, by playing itself. What is learnt guides play; no proof rests on it.

#[cfg_attr(not(feature = "system"), path = "no_cache.rs")]
mod cache;
mod course;
mod features;
mod meaning;
mod mirror;
mod odds;
mod policy;
mod recall;
mod record;
mod self_play;
mod shapes;
mod sharing;
mod sites;
mod student;
#[cfg(test)]
pub(crate) mod tests;
mod trial;
mod tuples;
mod value;

use std::sync::Arc;

use crate::model::position::{Move, Position};
pub(crate) use course::{Course, Lesson};
use features::Features;
pub(crate) use odds::{logistic, picks};
pub(crate) use recall::{Recall, forget};
pub(crate) use value::Judge;
use value::{Entry, Lanes};

/// What has been learnt of one game.
#[derive(Clone)]
pub(crate) struct Knowledge {
    features: Arc<Features>,
    /// How many games it was learnt from.
    pub(crate) games: u64,
    weights: Vec<Lanes>,
    /// The worth of each entry, which follows from the weights.
    table: Vec<Entry>,
    policy: Vec<f32>,
}

impl Knowledge {
    fn new(features: Arc<Features>, games: u64, weights: Vec<Lanes>, policy: Vec<f32>) -> Self {
        let mut table = Vec::new();
        value::fold(&features, &weights, &mut table);
        Self { features, games, weights, table, policy }
    }

    pub(crate) fn judge(&self) -> Judge<'_> {
        Judge::new(&self.features, &self.table)
    }

    pub(crate) fn adviser(&self) -> Adviser<'_> {
        Adviser { ranker: policy::Ranker::new(&self.features), weights: &self.policy }
    }
}

/// One thread's judge of moves.
pub(crate) struct Adviser<'a> {
    ranker: policy::Ranker<'a>,
    weights: &'a [f32],
}

impl Adviser<'_> {
    /// Puts in `out`, for each legal move, the logarithm of the probability that it is the best, and gives the greatest
    /// of them. `previous` led to the position.
    pub(crate) fn priors(
        &mut self,
        position: &Position,
        previous: Option<Move>,
        moves: &[Move],
        out: &mut Vec<f32>,
    ) -> f32 {
        self.ranker.rank(self.weights, (position, previous), moves, out)
    }
}
