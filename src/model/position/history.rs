//! The positions of a game so far, for `repeated`.

use std::ops::Range;

use super::{Layout, Position};
use crate::model::rng::Rng;
use crate::model::typed::{Op, Rules, Uses};

const BUCKET_BITS: u32 = 12;

/// A stack of positions that can say how often one stands in it. It keeps nothing until
/// [`Self::begin`] is called, nor for rules that never mention `repeated`.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    needed: bool,
    active: bool,
    pretended: Option<i64>,
    moves_at: Option<usize>,
    var_words: Vec<Range<usize>>,
    /// What each word is multiplied by for the hash: 0 for those that some `repeated` leaves aside.
    factors: Vec<u64>,
    /// The positions, one after another.
    words: Vec<u64>,
    /// For each position, its hash and the one before it in its bucket, counted from 1.
    entries: Vec<(u64, u32)>,
    newest: Vec<u32>,
}

#[inline(always)]
fn bucket(hash: u64) -> usize {
    (hash >> (64 - BUCKET_BITS)) as usize
}

impl History {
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
            newest: vec![0; 1 << BUCKET_BITS],
            ..Self::default()
        }
    }

    /// Forgets every position, and makes `repeated` count from now on.
    pub(crate) fn begin(&mut self) {
        self.truncate(0);
        (self.active, self.pretended) = (self.needed, None);
    }

    /// Until the next `begin`, keeps nothing and takes every position to stand for the `times`th time.
    pub(crate) fn pretend(&mut self, times: i64) {
        self.truncate(0);
        (self.active, self.pretended) = (false, Some(times));
    }

    #[inline(always)]
    pub(crate) fn is_active(&self) -> bool {
        self.active
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Takes back all but the first `len` positions.
    pub(crate) fn truncate(&mut self, len: usize) {
        if len < self.entries.len() {
            self.entries.drain(len..).rev().for_each(|(hash, older)| self.newest[bucket(hash)] = older);
            self.words.truncate(len * self.factors.len());
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, position: &Position) {
        if self.active {
            let hash = self.hash(position);
            let newest = &mut self.newest[bucket(hash)];
            self.entries.push((hash, *newest));
            *newest = self.entries.len() as u32;
            self.words.extend_from_slice(position);
        }
    }

    /// Whether `position`, which is not pushed yet, now stands for at least the `times`th time, these vars aside.
    #[inline(always)]
    pub(crate) fn repeats(&self, position: &Position, times: i64, aside: &[usize]) -> bool {
        if !self.active {
            return self.pretended.is_some_and(|stood| stood >= times);
        }
        let hash = self.hash(position);
        let (mut count, mut link) = (1, self.newest[bucket(hash)]);
        while let Some(index) = (link as usize).checked_sub(1) {
            count += i64::from(self.entries[index].0 == hash && self.is_same(index, position, aside));
            link = self.entries[index].1;
        }
        count >= times
    }

    #[inline(never)]
    fn is_same(&self, index: usize, position: &Position, aside: &[usize]) -> bool {
        let is_aside =
            |at: usize| Some(at) == self.moves_at || aside.iter().any(|var| self.var_words[*var].contains(&at));
        let stored = &self.words[index * position.len()..];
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
