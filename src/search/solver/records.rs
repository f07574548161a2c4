//! How each move has done so far in a search: the history heuristic, and killer moves that end the game.

use std::sync::Arc;

use crate::model::position::Move;
use crate::model::typed::{PlayerId, Rules};
use crate::search::move_hash;

const BITS: u32 = 12;

/// Knows a player's move by a hash, so two may share a record.
pub(super) struct Records {
    rules: Arc<Rules>,
    scores: Box<[i32; 1 << BITS]>,
    /// Whether it ended the game as the player wished, when it was last tried for that.
    finishes: Box<[bool; 1 << BITS]>,
}

impl Records {
    pub(super) fn new(rules: &Arc<Rules>) -> Self {
        Self { rules: Arc::clone(rules), scores: Box::new([0; _]), finishes: Box::new([false; _]) }
    }

    #[inline(always)]
    fn slot(&self, player: PlayerId, chosen: Move) -> usize {
        let hash = move_hash(&self.rules, chosen) ^ (player as u64) << 40;
        (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS)) as usize
    }

    /// From -1024 for a move that always fails to 1024.
    #[inline(always)]
    pub(super) fn score(&self, player: PlayerId, chosen: Move) -> i32 {
        self.scores[self.slot(player, chosen)]
    }

    pub(super) fn note_search(&mut self, player: PlayerId, chosen: Move, succeeded: bool, nodes: u64) {
        let at = self.slot(player, chosen);
        let (aim, weight) = (if succeeded { 1024 } else { -1024 }, (nodes + 1).ilog2().min(16) as i32);
        self.scores[at] += (aim - self.scores[at]) * weight / 128;
    }

    /// Which of these moves is likely to end the game as the player wishes.
    #[inline(always)]
    pub(super) fn finisher(&self, player: PlayerId, moves: &[Move]) -> Option<usize> {
        moves.iter().position(|chosen| self.finishes[self.slot(player, *chosen)])
    }

    #[inline(always)]
    pub(super) fn note_finish(&mut self, player: PlayerId, chosen: Move, finishes: bool) {
        self.finishes[self.slot(player, chosen)] = finishes;
    }
}
