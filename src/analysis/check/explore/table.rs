//! A set of positions, numbered in the order in which they came.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::model::position::Position;

/// The number of a position in a [`Table`].
pub(super) type Node = u32;

pub(super) fn hash(position: &Position) -> u64 {
    FixedState::default().hash_one(position)
}

pub(super) struct Table {
    width: usize,
    words: Vec<u64>,
    /// Open addressing. A slot holds the high half of a hash, then a node counted from 1.
    slots: Vec<u64>,
}

impl Table {
    const TAG: u64 = !(Node::MAX as u64);

    pub(super) fn new(width: usize) -> Self {
        Self { width, words: Vec::new(), slots: vec![0; 1024] }
    }

    pub(super) fn len(&self) -> usize {
        self.words.len() / self.width
    }

    pub(super) fn get(&self, node: Node) -> &Position {
        &self.words[node as usize * self.width..][..self.width]
    }

    /// The position's number, and whether it is new.
    pub(super) fn insert(&mut self, position: &Position) -> (Node, bool) {
        let tag = hash(position) & Self::TAG;
        let mut at = self.home(tag);
        while let Some(node) = (self.slots[at] as Node).checked_sub(1) {
            if self.slots[at] & Self::TAG == tag && self.get(node) == position {
                return (node, false);
            }
            at = self.after(at);
        }
        self.words.extend_from_slice(position);
        let count = self.len();
        self.slots[at] = tag | count as u64;
        if 2 * count > self.slots.len() {
            self.grow();
        }
        (count as Node - 1, true)
    }

    fn home(&self, slot: u64) -> usize {
        (slot >> (u64::BITS - self.slots.len().trailing_zeros())) as usize
    }

    fn after(&self, at: usize) -> usize {
        (at + 1) & (self.slots.len() - 1)
    }

    fn grow(&mut self) {
        let larger = vec![0; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| *slot != 0) {
            let mut at = self.home(slot);
            while self.slots[at] != 0 {
                at = self.after(at);
            }
            self.slots[at] = slot;
        }
    }
}
