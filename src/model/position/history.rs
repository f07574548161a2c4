//! The positions of a game so far, for `repeated`.

use super::{Layout, Position};

const BUCKETS: usize = 1024;

/// A stack of positions that can say how often one stands in it. It keeps nothing until
/// [`Self::begin`] is called, nor for rules that never mention `repeated`.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    needed: bool,
    active: bool,
    pretended: Option<i64>,
    /// The words that are compared: all but `moves`.
    compared: Vec<usize>,
    words: Vec<u64>,
    /// For each position, its hash and the one before it in its bucket, counted from 1.
    entries: Vec<(u64, usize)>,
    newest: Vec<usize>,
}

impl History {
    pub(crate) fn new(layout: &Layout, needed: bool) -> Self {
        let compared = (0..layout.len).filter(|at| Some(*at) != layout.moves_at).collect();
        Self { needed, compared, newest: vec![0; if needed { BUCKETS } else { 0 }], ..Self::default() }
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
        while self.entries.len() > len {
            if let Some((hash, older)) = self.entries.pop() {
                self.newest[hash as usize % BUCKETS] = older;
            }
        }
        self.words.truncate(len * self.compared.len());
    }

    pub(crate) fn push(&mut self, position: &Position) {
        if self.active {
            let hash = self.hash(position);
            let newest = &mut self.newest[hash as usize % BUCKETS];
            self.entries.push((hash, *newest));
            *newest = self.entries.len();
            self.words.extend(self.compared.iter().map(|at| position[*at]));
        }
    }

    /// Whether `position`, which is not pushed yet, now stands for at least the `times`th time.
    pub(crate) fn repeats(&self, position: &Position, times: i64) -> bool {
        if !self.active {
            return self.pretended.is_some_and(|stood| stood >= times);
        }
        let hash = self.hash(position);
        let (mut count, mut link) = (1, self.newest[hash as usize % BUCKETS]);
        while let Some(index) = link.checked_sub(1) {
            let stored = &self.words[index * self.compared.len()..];
            let same = || self.compared.iter().zip(stored).all(|(at, word)| position[*at] == *word);
            count += i64::from(self.entries[index].0 == hash && same());
            link = self.entries[index].1;
        }
        count >= times
    }

    fn hash(&self, position: &Position) -> u64 {
        let mix = |hash: u64, at: &usize| (hash.rotate_left(29) ^ position[*at]).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.compared.iter().fold(0, mix).rotate_left(16)
    }
}
