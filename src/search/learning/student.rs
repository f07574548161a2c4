//! Learns by turns of self-play and training (temporal differences on an n-tuple network).

use std::sync::Arc;

use super::Knowledge;
use super::crossings::Crossings;
use super::features::Features;
use super::policy::{self, PolicyTrainer, Ranker};
use super::self_play::{Lessons, SelfPlay};
use super::value::{self, Lanes, ValueTrainer};
use crate::model::bits::with_fast_instructions;
use crate::model::position::Machine;
use crate::model::rng::Rng;
use crate::search::{Budget, Meter, threads};

/// Each thread plays for about this many nodes between two trainings, and at first for fewer.
const LONGEST_ROUND: u64 = 150_000;
const SHORTEST_ROUND: u64 = 10_000;
/// The running mean is over about one part in so many of all the training.
const MEAN_OVER: f32 = 30.0;
/// Where a player who cannot move loses, each step of a lead in moves is taken to be worth these log-odds. Games between
/// beginners are too erratic to teach that, or to unteach it.
const WORTH_OF_FREEDOM: f32 = 0.12;

pub(super) struct Student {
    /// A running mean of the weights in training, which judges more steadily than they do.
    known: Knowledge,
    trainer: Trainer,
    machines: Vec<Box<dyn Machine>>,
    /// What was played in the last round. It is learnt during the next, while the other threads play on.
    pending: Vec<Lessons>,
}

struct Trainer {
    features: Arc<Features>,
    value: ValueTrainer,
    policy: PolicyTrainer,
    positions: u64,
    rng: Rng,
}

impl Student {
    /// One who knows only what the rules say outright.
    pub(super) fn new(features: Arc<Features>) -> Self {
        let (count, moves) = (features.patterns.weights, policy::weight_count(&features));
        let (mut weights, mut visits) = (vec![Lanes::default(); count], vec![0.0; 2 * count]);
        if let Some(id) = features.lead_in_freedom() {
            (weights[id / 2].0[0], visits[id]) = (WORTH_OF_FREEDOM, 1e10);
        }
        Self::going_on_from(Knowledge::new(features, 0, weights, vec![0.0; moves]), [visits, vec![0.0; moves]], 0)
    }

    pub(super) fn going_on_from(known: Knowledge, [value_visits, visits]: [Vec<f32>; 2], positions: u64) -> Self {
        let trainer = Trainer {
            features: Arc::clone(&known.features),
            value: ValueTrainer::new(known.weights.clone(), value_visits),
            policy: PolicyTrainer { weights: known.policy.clone(), visits },
            positions,
            rng: Rng::new(positions),
        };
        Self { known, trainer, machines: Vec::new(), pending: Vec::new() }
    }

    pub(super) fn reseed(&mut self, seed: u64) {
        self.trainer.rng = Rng::new(seed ^ self.positions());
    }

    pub(super) fn knowledge(&self) -> &Knowledge {
        &self.known
    }

    /// How many it has learnt from.
    pub(super) fn positions(&self) -> u64 {
        self.trainer.positions
    }

    /// How well each weight is known, of those for positions and of those for moves.
    pub(super) fn visits(&self) -> [Vec<f32>; 2] {
        [self.trainer.value.visits(), self.trainer.policy.visits.clone()]
    }

    /// Learns until the budget is spent.
    pub(super) fn study(&mut self, budget: &Budget) {
        let meter = Meter::new(budget);
        self.machines.resize_with(budget.threads.max(1), || self.known.features.game.machine());
        while meter.check().is_ok() {
            self.round(&meter);
        }
    }

    fn round(&mut self, meter: &Meter) {
        let before = self.positions();
        let length = (before / 2).clamp(SHORTEST_ROUND, LONGEST_ROUND) * self.machines.len() as u64;
        let (known, end, lessons) = (&self.known, meter.spent() + length, std::mem::take(&mut self.pending));
        let play = |(machine, meter, seed): (&mut Box<dyn Machine>, Meter, u64)| {
            let mut play = SelfPlay::new(known, &mut **machine, &meter, seed);
            while meter.spent() < end && !meter.is_spent() {
                play.play_game();
            }
            play.lessons
        };
        let rng = &mut self.trainer.rng;
        let mut seats: Vec<_> = self.machines.iter_mut().map(|machine| (machine, meter.fork(), rng.next())).collect();
        let Some(own_seat) = seats.pop() else { return };
        let train_and_play = || {
            self.trainer.train(lessons, meter);
            play(own_seat)
        };
        let (own, others) = threads::alongside(train_and_play, seats, play);
        self.pending = others.into_iter().chain([own]).collect();
        self.known.games += self.pending.iter().map(|lessons| lessons.games).sum::<u64>();
        self.catch_up(self.positions() - before);
    }

    /// Brings what is known up to date with so many more positions of training.
    fn catch_up(&mut self, fresh: u64) {
        let share = (MEAN_OVER * fresh as f32 / self.trainer.positions.max(1) as f32).min(1.0);
        with_fast_instructions(
            #[inline(always)]
            || {
                for (mean, weight) in self.known.weights.iter_mut().zip(&self.trainer.value.weights) {
                    let mut gap = *weight;
                    gap.add(mean, -1.0);
                    mean.add(&gap, share);
                }
            },
        );
        value::fold(&self.known.features, &self.known.weights, &mut self.known.table);
        self.known.policy.copy_from_slice(&self.trainer.policy.weights);
    }
}

impl Trainer {
    fn train(&mut self, lessons: Vec<Lessons>, meter: &Meter) {
        let (features, seats) = (&*self.features, self.features.game.rules.seats);
        let rate = features.manner.rate;
        let clock = Meter::of_clock(&meter.budget);
        let (mut ranker, mut crossings) = (Ranker::new(features), features.arms.as_ref().map(Crossings::new));
        for mut lessons in lessons {
            // The positions of one game are alike, and would drag the weights after its result.
            self.rng.shuffle(&mut lessons.valued);
            with_fast_instructions(
                #[inline(always)]
                || {
                    for valued in &lessons.valued {
                        if clock.spend(8).is_err() {
                            return;
                        }
                        let entries = &lessons.entries[valued.entries.clone()];
                        self.value.train(features, entries, valued.setting, &valued.scores[..seats], rate);
                        self.positions += 1;
                    }
                },
            );
            for ranked in lessons.ranked.iter().take_while(|_| clock.spend(8).is_ok()) {
                crossings.iter_mut().for_each(|crossings| crossings.follow(&ranked.position, |_, _| {}));
                self.policy.train(&mut ranker, crossings.as_ref().map_or(&[], |crossings| &crossings.classes), ranked);
            }
        }
    }
}
