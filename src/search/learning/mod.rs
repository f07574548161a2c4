//! Learns any game from its rules alone, by playing itself. What is learnt guides play; no proof rests on it.

mod adviser;
#[cfg_attr(not(feature = "system"), path = "no_cache.rs")]
mod cache;
mod course;
mod crossings;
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

pub(crate) use adviser::Adviser;
pub(crate) use course::{Course, Lesson};
use features::Features;
pub(crate) use odds::{logistic, picks};
pub(crate) use recall::{Recall, forget};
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

    pub(crate) fn adviser(&self) -> Adviser<'_> {
        Adviser::new(self)
    }
}
