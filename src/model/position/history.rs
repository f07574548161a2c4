//! The positions of a game so far, for `repeated`.

use std::mem::offset_of;
use std::ops::Range;

use super::{Layout, Position};
use crate::model::bits::{Stack, StackFields};
use crate::model::rng::Rng;
use crate::model::typed::{Op, Rules, Uses};

/// A stack of positions that can say how often one stands in it. It keeps nothing until
/// [`Self::begin`] is called, nor for rules that never mention `repeated`.
#[derive(Clone, Debug)]
pub(crate) struct History {
    needed: bool,
    active: bool,
    /// How often every position is taken to have stood while none is kept.
    pretended: i64,
    moves_at: Option<usize>,
    var_words: Vec<Range<usize>>,
    /// What each word is multiplied by for the hash: 0 for those that some `repeated` leaves aside.
    factors: Vec<u64>,
    len: usize,
    /// For each position: its hash, the link to the one before it in its bucket, and its words.
    records: Stack<u64>,
    /// The link to the newest position in each bucket. A link is where a record ends, or 0 for none.
    newest: Stack<u32>,
}

/// Where the parts of a [`History`] are, in bytes, for machine code that does what `push` and `repeats` do.
#[derive(Clone, Copy)]
pub(crate) struct HistoryFields {
    pub(crate) active: usize,
    pub(crate) pretended: usize,
    pub(crate) len: usize,
    pub(crate) records: StackFields,
    pub(crate) newest: StackFields,
}

#[inline(always)]
fn bucket(hash: u64) -> usize {
    (hash >> (64 - History::BUCKET_BITS)) as usize
}

impl Default for History {
    fn default() -> Self {
        Self {
            needed: false,
            active: false,
            pretended: i64::MIN,
            moves_at: None,
            var_words: Vec::new(),
            factors: Vec::new(),
            len: 0,
            records: Stack::default(),
            newest: Stack::default(),
        }
    }
}

impl History {
    pub(crate) const BUCKET_BITS: u32 = 12;

    pub(crate) fn new(rules: &Rules, layout: &Layout) -> Self {
        if !rules.uses.contains(Uses::REPEATED) {
            return Self::default();
        }
        let var_words: Vec<_> = (0..rules.vars.len()).map(|var| layout.var_words(var)).collect();
        let mut rng = Rng::new(0);
        let mut factors: Vec<u64> =
            (0..layout.len).map(|at| if Some(at) == layout.moves_at { 0 } else { rng.next() | 1 }).collect();
        for term in rules.terms.iter() {
            if let Op::Repeated(aside) = &term.op {
                aside.iter().filter_map(|var| var_words.get(*var)).for_each(|words| factors[words.clone()].fill(0));
            }
        }
        Self {
            needed: true,
            moves_at: layout.moves_at,
            var_words,
            factors,
            newest: Stack::filled(1 << Self::BUCKET_BITS),
            ..Self::default()
        }
    }

    /// The fields of a history that starts at this byte.
    pub(crate) fn fields(at: usize) -> HistoryFields {
        HistoryFields {
            active: at + offset_of!(Self, active),
            pretended: at + offset_of!(Self, pretended),
            len: at + offset_of!(Self, len),
            records: Stack::<u64>::fields(at + offset_of!(Self, records)),
            newest: Stack::<u32>::fields(at + offset_of!(Self, newest)),
        }
    }

    pub(crate) fn factors(&self) -> &[u64] {
        &self.factors
    }

    /// Forgets every position, and makes `repeated` count from now on.
    pub(crate) fn begin(&mut self) {
        self.truncate(0);
        (self.active, self.pretended) = (self.needed, i64::MIN);
    }

    /// Until the next `begin`, keeps nothing and takes every position to stand for the `times`th time.
    pub(crate) fn pretend(&mut self, times: i64) {
        self.truncate(0);
        (self.active, self.pretended) = (false, times);
    }

    #[inline(always)]
    pub(crate) fn is_active(&self) -> bool {
        self.active
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn record_len(&self) -> usize {
        2 + self.factors.len()
    }

    /// Makes room for so many more positions.
    pub(crate) fn reserve(&mut self, positions: usize) {
        if self.active {
            self.records.reserve(positions * self.record_len());
        }
    }

    /// Takes back all but the first `len` positions.
    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        if len >= self.len {
            return;
        }
        let (record_len, newest) = (self.record_len(), &mut *self.newest);
        while self.len > len {
            self.len -= 1;
            let record = &self.records[self.len * record_len..];
            newest[bucket(record[0])] = record[1] as u32;
        }
        self.records.truncate(self.len * record_len);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, position: &Position) {
        if self.active {
            let (hash, end) = (self.hash(position), self.records.len() + self.record_len());
            let older = std::mem::replace(&mut self.newest[bucket(hash)], end as u32);
            let (head, words) = self.records.extend_by(self.record_len()).split_at_mut(2);
            head.copy_from_slice(&[hash, older.into()]);
            words.copy_from_slice(position);
            self.len += 1;
        }
    }

    /// Whether `position`, which is not pushed yet, now stands for at least the `times`th time, these vars aside.
    #[inline(always)]
    pub(crate) fn repeats(&self, position: &Position, times: i64, aside: &[usize]) -> bool {
        if !self.active {
            return self.pretended >= times && self.pretended > i64::MIN;
        }
        let hash = self.hash(position);
        let (mut count, mut link) = (1, self.newest[bucket(hash)] as usize);
        while link > 0 {
            let record = &self.records[link - self.record_len()..];
            count += i64::from(record[0] == hash && self.is_same(&record[2..], position, aside));
            link = record[1] as usize;
        }
        count >= times
    }

    #[inline(never)]
    fn is_same(&self, stored: &[u64], position: &Position, aside: &[usize]) -> bool {
        let is_aside =
            |at: usize| Some(at) == self.moves_at || aside.iter().any(|var| self.var_words[*var].contains(&at));
        position.iter().zip(stored).enumerate().all(|(at, (word, stored))| word == stored || is_aside(at))
    }

    /// Multiply-shift hashing, in which no product waits for another.
    #[inline(always)]
    fn hash(&self, position: &Position) -> u64 {
        position
            .iter()
            .zip(&self.factors)
            .fold(0, |hash: u64, (word, factor)| hash.rotate_right(1) ^ word.wrapping_mul(*factor))
    }
}
