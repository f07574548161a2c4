//! The order in which moves are tried.

use super::score::MOST_PLIES;
use crate::model::position::{Machine, Move};
use crate::model::typed::{PlayerId, Rules};
use crate::search::player::insight::{Guide, Urgency};
use crate::search::player::keys::MoveKeys;

#[derive(Clone, Copy)]
pub(super) struct Rated {
    pub(super) choice: Move,
    pub(super) urgency: Urgency,
    priority: i32,
}

/// A stack with the moves of each position of the present line, and which moves have proved good.
pub(super) struct Order<'a> {
    pub(super) keys: MoveKeys<'a>,
    pub(super) stack: Vec<Rated>,
    listed: Vec<Move>,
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
        Self { keys, stack: Vec::new(), listed: Vec::new(), killers: [None; MOST_PLIES], record }
    }

    /// Pushes the moves of a position, and gives the greatest urgency among them.
    pub(super) fn push(
        &mut self,
        machine: &dyn Machine,
        mut guide: Option<&mut Guide>,
        ply: usize,
        best: Option<u16>,
    ) -> Urgency {
        let (position, mover) = (machine.position(), machine.status().to_move());
        self.listed.clear();
        machine.moves(&mut self.listed);
        if let Some(guide) = &mut guide {
            guide.look_at(position);
        }
        let can_rank = guide.as_ref().is_some_and(|guide| guide.can_rank());
        let record = &self.record[mover * self.keys.count()..];
        let mut most_urgent = Urgency::Quiet;
        self.stack.extend(self.listed.iter().map(|&choice| {
            let key = self.keys.of(choice);
            let (urgency, promise) =
                guide.as_ref().map_or((Urgency::Quiet, 0), |guide| guide.rate(position, mover, choice));
            most_urgent = most_urgent.max(urgency);
            let tier = match urgency {
                Urgency::Win => 5,
                _ if Some(key) == best => 4,
                Urgency::Block => 3,
                Urgency::Capture => 2,
                Urgency::Quiet => i32::from(Some(choice) == self.killers[ply]),
            };
            let priority = tier * Self::TIER + if can_rank { promise } else { record[usize::from(key)] };
            Rated { choice, urgency, priority }
        }));
        most_urgent
    }

    /// The best move not yet tried of those on top of the stack, which begin at `first`.
    pub(super) fn pick(&mut self, first: usize, tried: usize) -> Option<Rated> {
        let untried = &mut self.stack[first + tried..];
        if tried < Self::PICKED_SINGLY {
            let mut best = (i32::MIN, 0);
            for (at, rated) in untried.iter().enumerate() {
                if rated.priority > best.0 {
                    best = (rated.priority, at);
                }
            }
            if !untried.is_empty() {
                untried.swap(0, best.1);
            }
        } else if tried == Self::PICKED_SINGLY {
            untried.sort_by_key(|rated| -rated.priority);
        }
        untried.first().copied()
    }

    pub(super) fn reward(&mut self, mover: PlayerId, chosen: Move, ply: usize, depth: i32) {
        self.killers[ply] = Some(chosen);
        let at = mover * self.keys.count() + usize::from(self.keys.of(chosen));
        self.record[at] += depth * depth;
        if self.record[at] >= Self::TIER / 2 {
            self.record.iter_mut().for_each(|count| *count /= 2);
        }
    }
}
