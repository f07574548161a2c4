//! The order in which moves are tried.

use super::score::{MOST_PLIES, PLY};
use crate::model::position::{Machine, Move};
use crate::model::typed::{PlayerId, Rules};
use crate::search::player::insight::{Guide, Urgency};
use crate::search::player::keys::MoveKeys;

/// What a search has found out about a move counts for as much as these priors.
const PRIOR_OF_THE_BEST: f32 = -0.9;
const PRIOR_OF_A_KILLER: f32 = -1.5;

#[derive(Clone, Copy)]
pub(super) struct Rated {
    pub(super) choice: Move,
    pub(super) urgency: Urgency,
    /// The depth that it costs at first, where priors were learnt.
    pub(super) cost: i32,
    priority: i32,
}

/// The less likely a move is to be the best, the less deeply it is searched (realisation probability search).
pub(super) fn cost_of(prior: f32) -> i32 {
    (PLY as f32 * (0.5 - 0.6 * prior)) as i32
}

/// A stack with the moves of each position of the present line, and which moves have proved good.
pub(super) struct Order<'a> {
    pub(super) keys: MoveKeys<'a>,
    pub(super) stack: Vec<Rated>,
    listed: Vec<Move>,
    /// One for each of those, if they were learnt.
    priors: Vec<f32>,
    /// For each ply, the last move that was too good for the other side to allow.
    killers: [Option<Move>; MOST_PLIES],
    /// For each player and move key, how often and how deeply that has happened.
    record: Vec<i32>,
}

impl<'a> Order<'a> {
    const TIER: i32 = 1 << 24;
    /// After this many moves, the rest are sorted in one go.
    const PICKED_SINGLY: usize = 12;

    pub(super) fn new(rules: &'a Rules) -> Self {
        let keys = MoveKeys::new(rules);
        let record = vec![0; keys.count() * rules.seats];
        Self { keys, stack: Vec::new(), listed: Vec::new(), priors: Vec::new(), killers: [None; MOST_PLIES], record }
    }

    /// Whether the moves have costs of their own.
    pub(super) fn has_priors(&self) -> bool {
        !self.priors.is_empty()
    }

    /// Pushes the moves of the position that `previous` led to, and gives the greatest urgency among them. Unless it
    /// `wants_all`, the guide may leave some out.
    pub(super) fn push(
        &mut self,
        machine: &dyn Machine,
        mut guide: Option<&mut Guide>,
        (ply, previous): (usize, Option<Move>),
        best: Option<u16>,
        wants_all: bool,
    ) -> Urgency {
        let (position, mover) = (machine.position(), machine.status().to_move());
        self.listed.clear();
        machine.moves(&mut self.listed);
        if let Some(guide) = &mut guide {
            if !wants_all {
                guide.sift(position, &mut self.listed);
            }
            guide.look_at((position, previous), &self.listed, &mut self.priors);
        }
        let guide = guide.as_deref();
        let sees_lines = guide.is_some_and(Guide::sees_lines);
        let (record, killer) = (&self.record[mover * self.keys.count()..], self.killers[ply]);
        let mut most_urgent = Urgency::Quiet;
        self.stack.extend(self.listed.iter().enumerate().map(|(at, &choice)| {
            let (urgency, promise) = guide.map_or((Urgency::Quiet, 0), |guide| guide.rate(position, mover, choice));
            most_urgent = most_urgent.max(urgency);
            let is_best = best.is_some_and(|best| best == self.keys.of(choice));
            let tier = match urgency {
                Urgency::Win => 5,
                _ if is_best => 4,
                Urgency::Block => 3,
                Urgency::Capture => 2,
                Urgency::Quiet => i32::from(Some(choice) == killer && self.priors.is_empty()),
            };
            let (cost, promise) = match self.priors.get(at) {
                Some(prior) => {
                    let prior = match () {
                        () if tier > 0 => prior.max(PRIOR_OF_THE_BEST),
                        () if Some(choice) == killer => prior.max(PRIOR_OF_A_KILLER),
                        () => *prior,
                    };
                    (cost_of(prior), (prior * 1000.0) as i32)
                }
                None if sees_lines => (PLY, promise),
                None => (PLY, record[usize::from(self.keys.of(choice))]),
            };
            Rated { choice, urgency, cost, priority: tier * Self::TIER + promise }
        }));
        most_urgent
    }

    /// The best move not yet tried of those on top of the stack, which begin at `first`. There must be one.
    pub(super) fn pick(&mut self, first: usize, tried: usize) -> Rated {
        let untried = &mut self.stack[first + tried..];
        if tried < Self::PICKED_SINGLY {
            let mut best = (i32::MIN, 0);
            for (at, rated) in untried.iter().enumerate() {
                if rated.priority > best.0 {
                    best = (rated.priority, at);
                }
            }
            untried.swap(0, best.1);
        } else if tried == Self::PICKED_SINGLY {
            untried.sort_by_key(|rated| -rated.priority);
        }
        untried[0]
    }

    pub(super) fn reward(&mut self, mover: PlayerId, chosen: Move, ply: usize, depth: i32) {
        self.killers[ply] = Some(chosen);
        let at = mover * self.keys.count() + usize::from(self.keys.of(chosen));
        self.record[at] += (depth / PLY).max(1).pow(2);
        if self.record[at] >= Self::TIER / 2 {
            self.record.iter_mut().for_each(|count| *count /= 2);
        }
    }
}
