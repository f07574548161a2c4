//! Numbers positions in the order in which they are first seen.

use super::Node;
use super::packing::Packing;
use crate::engine::game::Game;
use crate::model::position::Position;
use crate::search::Shortfall;
use crate::search::pages::{Pages, fold, prefetch};

const FIRST_SLOT_BITS: u32 = 10;
/// How many keys ahead of the present one a slot is fetched.
const LOOKAHEAD: usize = 32;

/// Exact: a position takes its packed key and 5 to 11 bytes more.
pub(crate) struct PositionTable {
    packing: Packing,
    keys: Vec<u64>,
    /// Open addressing. A slot holds a position's number from 1, and above it what fits of its hash.
    slots: Pages,
    slot_bits: u32,
    /// Room for [`Self::insert`] to pack in.
    key: Vec<u64>,
}

#[inline(always)]
fn hash(key: &[u64]) -> u64 {
    fold(
        key.iter().fold(0x243f_6a88_85a3_08d3, |hash, word| fold(hash ^ word, 0x9e37_79b9_7f4a_7c15)),
        0xd6e8_feb8_6659_fd93,
    )
}

/// The number of a key, or else the slot for it and the hash bits that belong there.
#[inline(always)]
fn probe(slots: &[u32], keys: &[u64], key: &[u64], hash: u64) -> Result<u32, (usize, u32)> {
    let mask = slots.len() - 1;
    let (mut at, tag) = (hash as usize & mask, (hash >> 32) as u32 & !(mask as u32));
    while slots[at] != 0 {
        if slots[at] & !(mask as u32) == tag {
            let number = (slots[at] & mask as u32) - 1;
            if keys[number as usize * key.len()..].iter().zip(key).all(|(a, b)| a == b) {
                return Ok(number);
            }
        }
        at = (at + 1) & mask;
    }
    Err((at, tag))
}

impl PositionTable {
    /// Holds `first` as number 0. A member is one position of each game, end to end.
    pub(crate) fn new(games: &[&Game], first: &Position) -> Result<Self, Shortfall> {
        let packing = Packing::new(games, first);
        let mut set =
            Self { packing, keys: Vec::new(), slots: Pages::new(8)?, slot_bits: FIRST_SLOT_BITS, key: Vec::new() };
        set.packing.pack(first, &mut set.keys);
        set.index_again()?;
        Ok(set)
    }

    pub(crate) fn len(&self) -> usize {
        self.keys.len() / self.packing.words
    }

    pub(crate) fn bytes(&self) -> usize {
        8 * self.keys.len() + self.slots.bytes()
    }

    /// A position to read members into.
    pub(crate) fn blank(&self) -> Vec<u64> {
        vec![0; self.packing.len()]
    }

    #[inline(always)]
    pub(crate) fn read(&self, number: usize, position: &mut Position) {
        self.packing.unpack(&self.keys[number * self.packing.words..], position);
    }

    /// Appends the position's key, unless it needs [`Self::make_room`] first.
    #[inline(always)]
    pub(crate) fn key(&self, position: &Position, keys: &mut Vec<u64>) -> bool {
        let fits = self.packing.fits(position);
        if fits {
            self.packing.pack(position, keys);
        }
        fits
    }

    pub(crate) fn find(&self, position: &Position) -> Option<usize> {
        let mut key = Vec::new();
        let found = self.key(position, &mut key).then(|| probe(self.slots.items(), &self.keys, &key, hash(&key)));
        Some(found?.ok()? as usize)
    }

    /// Widens the keys for this position if need be, after which keys made before are void.
    pub(crate) fn make_room(&mut self, position: &Position, most_bytes: usize) -> Result<(), Shortfall> {
        if self.packing.fits(position) {
            return Ok(());
        }
        let (wider, count) = (self.packing.widened(position), self.len());
        self.reserve(count * (wider.words - self.packing.words), self.slot_bits, most_bytes)?;
        self.keys.resize(count * wider.words, 0);
        let (mut member, mut key) = (self.blank(), Vec::new());
        for number in (0..count).rev() {
            self.read(number, &mut member);
            key.clear();
            wider.pack(&member, &mut key);
            self.keys[number * wider.words..][..wider.words].copy_from_slice(&key);
        }
        self.packing = wider;
        self.index_again()
    }

    /// Adds those of these keys that are new, and tells `numbered` the number of each in turn.
    pub(crate) fn add(&mut self, keys: &[u64], most_bytes: usize, numbered: impl FnMut(Node)) -> Result<(), Shortfall> {
        let most = self.len() + keys.len() / self.packing.words;
        let slot_bits = (most + most / 3 + 1).next_power_of_two().ilog2().max(self.slot_bits);
        self.reserve(keys.len(), slot_bits, most_bytes)?;
        if slot_bits > self.slot_bits {
            self.slot_bits = slot_bits;
            self.index_again()?;
        }
        match self.packing.words {
            1 => self.add_with_room(keys, 1, numbered),
            words => self.add_with_room(keys, words, numbered),
        }
        Ok(())
    }

    /// The number of a position, and whether it is new. Adding many at once is faster.
    #[inline]
    pub(crate) fn insert(&mut self, position: &Position, most_bytes: usize) -> Result<(Node, bool), Shortfall> {
        self.make_room(position, most_bytes)?;
        let (mut key, before, mut number) = (std::mem::take(&mut self.key), self.len(), 0);
        key.clear();
        self.packing.pack(position, &mut key);
        self.add(&key, most_bytes, |found| number = found)?;
        self.key = key;
        Ok((number, number as usize == before))
    }

    /// [`Self::add`] for positions that lie end to end.
    pub(crate) fn add_positions(
        &mut self,
        positions: &[u64],
        most_bytes: usize,
        numbered: impl FnMut(Node),
    ) -> Result<(), Shortfall> {
        let each = positions.chunks_exact(self.packing.len());
        each.clone().try_for_each(|position| self.make_room(position, most_bytes))?;
        let mut keys = Vec::with_capacity(each.len() * self.packing.words);
        each.for_each(|position| self.packing.pack(position, &mut keys));
        for key in keys.chunks_exact(self.packing.words).take(LOOKAHEAD) {
            prefetch(&self.slots.items::<u32>()[hash(key) as usize & ((1 << self.slot_bits) - 1)]);
        }
        self.add(&keys, most_bytes, numbered)
    }

    #[inline(always)]
    fn add_with_room(&mut self, keys: &[u64], words: usize, mut numbered: impl FnMut(Node)) {
        let (mut count, slots) = (self.len() as u32, self.slots.items_mut::<u32>());
        let mut ahead = keys.chunks_exact(words).skip(LOOKAHEAD);
        let (mut nearer, mask) = (keys.chunks_exact(words).skip(LOOKAHEAD / 2), slots.len() - 1);
        for key in keys.chunks_exact(words) {
            if let Some(later) = ahead.next() {
                prefetch(&slots[hash(later) as usize & mask]);
            }
            // By now that slot has come, and most likely names the key that will be compared.
            let number = nearer.next().map_or(0, |soon| slots[hash(soon) as usize & mask] as usize & mask);
            prefetch(&self.keys[number.saturating_sub(1) * words]);
            numbered(probe(slots, &self.keys, key, hash(key)).unwrap_or_else(|(at, tag)| {
                self.keys.extend_from_slice(key);
                count += 1;
                slots[at] = tag | count;
                count - 1
            }));
        }
    }

    fn reserve(&mut self, words: usize, slot_bits: u32, most_bytes: usize) -> Result<(), Shortfall> {
        let fits = slot_bits <= 32 && 8 * (self.keys.len() + words) as u64 + (4 << slot_bits) <= most_bytes as u64;
        if fits && self.keys.try_reserve(words).is_ok() { Ok(()) } else { Err(Shortfall::Memory) }
    }

    fn index_again(&mut self) -> Result<(), Shortfall> {
        self.slots = Pages::new(4 << self.slot_bits)?;
        let (slots, words) = (self.slots.items_mut::<u32>(), self.packing.words);
        let mask = slots.len() - 1;
        let mut ahead = self.keys.chunks_exact(words).skip(LOOKAHEAD);
        for (key, number) in self.keys.chunks_exact(words).zip(1..) {
            if let Some(later) = ahead.next() {
                prefetch(&slots[hash(later) as usize & mask]);
            }
            if let Err((at, tag)) = probe(slots, &self.keys, key, hash(key)) {
                slots[at] = tag | number;
            }
        }
        Ok(())
    }
}
