//! What the threads remember of the positions that they have searched.

use std::sync::atomic::{AtomicU64, Ordering};

use super::score::Score;
use crate::model::position::Position;
use crate::search::pages::fold;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) score: Score,
    /// Whether the true score is at least, and at most, `score`.
    pub(super) is_floor: bool,
    pub(super) is_ceiling: bool,
    pub(super) depth: u16,
    /// The key of the best move.
    pub(super) best: u16,
}

impl Entry {
    /// The depth of a search that reached the end of every line.
    pub(super) const TO_THE_END: u16 = u16::MAX;
}

/// A slot holds an entry, and its hash mixed with it, so that one torn between threads is not found.
pub(super) struct ScoreTable(Vec<[AtomicU64; 2]>);

impl ScoreTable {
    pub(super) fn new(expected_nodes: u64, memory_bytes: usize) -> Self {
        let most = (memory_bytes / 2 / size_of::<[AtomicU64; 2]>()).clamp(1, 1 << 22);
        let slots = (expected_nodes / 4).max(1 << 12).min(most as u64);
        Self((0..slots).map(|_| Default::default()).collect())
    }

    pub(super) fn hash(position: &Position) -> u64 {
        let mix = |hash: u64, word: &u64| fold(hash ^ word, 0x9e37_79b9_7f4a_7c15).wrapping_add(0x2545_f491_4f6c_dd1d);
        fold(position.iter().fold(0x6a09_e667_f3bc_c909, mix), 0xd6e8_feb8_6659_fd93)
    }

    fn slot(&self, hash: u64) -> &[AtomicU64; 2] {
        &self.0[((u128::from(hash) * self.0.len() as u128) >> 64) as usize]
    }

    pub(super) fn get(&self, hash: u64) -> Option<Entry> {
        let [check, bits] = self.slot(hash).each_ref().map(|word| word.load(Ordering::Relaxed));
        (check ^ bits == hash).then(|| Entry {
            score: (bits as i16).into(),
            best: (bits >> 16) as u16,
            depth: (bits >> 32) as u16,
            is_floor: bits >> 48 & 1 == 1,
            is_ceiling: bits >> 49 & 1 == 1,
        })
    }

    pub(super) fn put(&self, hash: u64, entry: Entry) {
        let bits = u64::from(entry.score as u16)
            | u64::from(entry.best) << 16
            | u64::from(entry.depth) << 32
            | u64::from(entry.is_floor) << 48
            | u64::from(entry.is_ceiling) << 49;
        let [check, slot] = self.slot(hash);
        check.store(hash ^ bits, Ordering::Relaxed);
        slot.store(bits, Ordering::Relaxed);
    }
}
