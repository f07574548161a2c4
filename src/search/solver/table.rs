//! The transposition table: what searches have proved about positions.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Value;
use super::halt::Halt;
use crate::model::typed::PlayerId;
use crate::search::pages::{Pages, fold, prefetch};
use crate::search::{Meter, Shortfall};

/// As a number of moves: no win can be forced at all.
pub(super) const NEVER: u32 = u32::MAX;

/// What is proved of the number of moves in which one player, the attacker, can force a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) least: u32,
    pub(super) most: u32,
}

impl Bounds {
    pub(super) const NO_WIN: Self = Self::exactly(NEVER);

    pub(super) const fn exactly(moves: u32) -> Self {
        Self { least: moves, most: moves }
    }

    pub(super) const fn at_least(least: u32) -> Self {
        Self { least, most: NEVER }
    }

    pub(super) fn of_value(value: Value, attacker: PlayerId) -> Result<Self, Halt> {
        match value {
            Value::Win { player, moves: Some(moves) } if player == attacker => Ok(Self::exactly(moves)),
            Value::Win { .. } | Value::Draw => Ok(Self::NO_WIN),
            Value::Odds(_) => Err(Halt::Chance),
        }
    }

    /// Whether the attacker wins within `limit` moves, if that is known.
    #[inline(always)]
    pub(super) fn within(self, limit: u32) -> Option<bool> {
        if self.most <= limit { Some(true) } else { (self.least > limit).then_some(false) }
    }

    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }
}

/// A hash of 96 bits. In a trillion look-ups, the chance that any one goes wrong is below one in a million.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) check: u64,
    place: u32,
}

impl Key {
    #[inline(always)]
    pub(super) fn of(salt: u64, words: &[u64]) -> Self {
        const ODD: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93, 0xa076_1d64_78bd_642f];
        let first = (salt.wrapping_add(1).wrapping_mul(ODD[2]), salt.wrapping_add(1).wrapping_mul(ODD[0]));
        let (a, b) = words.iter().fold(first, |(a, b), word| (fold(a ^ word, ODD[0]), fold(b ^ word, ODD[1])));
        Self { check: fold(a, ODD[2]), place: (fold(b, ODD[2]) >> 32) as u32 }
    }

    /// For the key of a collection in which order does not matter.
    pub(super) fn plus(self, other: Self) -> Self {
        Self { check: self.check.wrapping_add(other.check), place: self.place.wrapping_add(other.place) }
    }

    /// The key of a pair.
    pub(super) fn with(self, other: Self) -> Self {
        Self::of(0, &[self.check, other.check, u64::from(self.place) << 32 | u64::from(other.place)])
    }
}

/// Four entries in one cache line. An entry is a word of data and its key's `check` xor that data,
/// so that one which two threads tear fits no key. From the lowest bit the data are `least` and
/// `most` (12 bits each), the logarithm of the work done (8), and the key's `place`.
type Bucket = [[AtomicU64; 2]; 4];
const BUCKET_BYTES: usize = size_of::<Bucket>();
const PACKED_NEVER: u64 = 4095;

/// The table's memory between searches.
#[derive(Default)]
pub(super) struct ProofTable {
    pages: Option<Pages>,
    /// How many entries have been written, counting those that were later replaced.
    pub(super) written: u64,
}

impl ProofTable {
    const SMALLEST: usize = 16 << 10;

    pub(super) fn bytes(&self) -> usize {
        self.pages.as_ref().map_or(0, Pages::bytes)
    }

    pub(super) fn capacity(&self) -> u64 {
        (self.bytes() / BUCKET_BYTES * 4) as u64
    }

    /// The old table and the new are held at once, so each size is a quarter of the next. Far below the limit they do not
    /// depend on it, so that a short search goes the same way whatever its share of the memory.
    fn size_for(wanted: usize, most_bytes: usize) -> usize {
        let rising = std::iter::successors(Some(Self::SMALLEST), |bytes| bytes.checked_mul(4));
        let small = rising.take_while(|bytes| *bytes <= most_bytes / 8).find(|bytes| *bytes >= wanted);
        let falling =
            std::iter::successors(Some(most_bytes / 5 * 4), |bytes| Some(bytes / 4).filter(|less| *less >= wanted));
        small.or_else(|| falling.last()).unwrap_or(0).max(Self::SMALLEST) / BUCKET_BYTES * BUCKET_BYTES
    }

    /// Grows if the table is filling up, and says whether it has all the room that it wants.
    pub(super) fn grow(&mut self, most_bytes: usize, meter: &Meter) -> Result<bool, Shortfall> {
        if 2 * self.capacity() > 3 * self.written {
            return Ok(true);
        }
        let wanted = (self.written as usize).saturating_mul(BUCKET_BYTES / 2).max(2 * self.bytes()).max(Self::SMALLEST);
        let bytes = Self::size_for(wanted, most_bytes);
        if bytes < 2 * self.bytes() {
            return Ok(false);
        }
        let mut larger = match Pages::new(bytes) {
            Err(_) if self.pages.is_some() => return Ok(false),
            larger => larger?,
        };
        let entries = Entries(larger.items_mut());
        for (at, [check, data]) in self.pages.iter().flat_map(Pages::items::<[u64; 2]>).enumerate() {
            if *data != 0 {
                entries.write(Key { check: check ^ data, place: (data >> 32) as u32 }, unpack(*data), data >> 24 & 255);
            }
            if (at + 1).is_multiple_of(1 << 16) {
                meter.check()?;
            }
        }
        self.pages = Some(larger);
        Ok(true)
    }

    /// The table as threads share it. [`Self::grow`] must have been called.
    pub(super) fn entries(&mut self) -> Entries<'_> {
        Entries(self.pages.as_mut().map_or(&[], |pages| pages.items_mut()))
    }
}

#[inline(always)]
fn unpack(data: u64) -> Bounds {
    let moves = |packed: u64| if packed == PACKED_NEVER { NEVER } else { packed as u32 };
    Bounds { least: moves(data & PACKED_NEVER), most: moves(data >> 12 & PACKED_NEVER) }
}

#[derive(Clone, Copy)]
pub(super) struct Entries<'a>(&'a [Bucket]);

impl Entries<'_> {
    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.0[((u64::from(key.place) * self.0.len() as u64) >> 32) as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch(self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub(super) fn get(self, key: Key) -> Option<Bounds> {
        self.bucket(key).iter().find_map(|[check, data]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data == key.check && (data >> 32) as u32 == key.place).then(|| unpack(data))
        })
    }

    /// Adds what `nodes` of search proved. If the bucket is full, the cheapest proof in it goes.
    #[inline(always)]
    pub(super) fn put(self, key: Key, bounds: Bounds, nodes: u64) {
        self.write(key, bounds, u64::from(65 - nodes.leading_zeros()));
    }

    #[inline(always)]
    fn write(self, key: Key, mut bounds: Bounds, mut work: u64) {
        let bucket = self.bucket(key);
        let (mut chosen, mut cheapest) = (&bucket[0], u64::MAX);
        for entry in bucket {
            let data = entry[1].load(Relaxed);
            if entry[0].load(Relaxed) ^ data == key.check && (data >> 32) as u32 == key.place {
                (chosen, bounds, work) = (entry, bounds.and(unpack(data)), work.max(data >> 24 & 255));
                break;
            }
            if data >> 24 & 255 < cheapest {
                (chosen, cheapest) = (entry, data >> 24 & 255);
            }
        }
        let least = if bounds.least == NEVER { PACKED_NEVER } else { u64::from(bounds.least).min(PACKED_NEVER - 1) };
        let data = least | u64::from(bounds.most).min(PACKED_NEVER) << 12 | work << 24 | u64::from(key.place) << 32;
        chosen[0].store(key.check ^ data, Relaxed);
        chosen[1].store(data, Relaxed);
    }
}
