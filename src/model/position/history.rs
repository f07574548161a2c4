//! The positions of a game so far, for `repeated`.

use std::ops::Range;

use super::{Layout, Position};
use crate::model::typed::{Op, Rules, Uses};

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
    /// Those of them that no `repeated` leaves aside.
    hashed: Vec<usize>,
    var_words: Vec<Range<usize>>,
    words: Vec<u64>,
    /// For each position, its hash and the one before it in its bucket, counted from 1.
    entries: Vec<(u64, usize)>,
    newest: Vec<usize>,
}

impl History {
    pub(crate) fn new(rules: &Rules, layout: &Layout) -> Self {
        if !rules.uses.contains(Uses::REPEATED) {
            return Self::default();
        }
        let var_words: Vec<_> = (0..rules.vars.len()).map(|var| layout.var_words(var)).collect();
        let compared: Vec<usize> = (0..layout.len).filter(|at| Some(*at) != layout.moves_at).collect();
        let mut hashed = compared.clone();
        for term in rules.terms.iter() {
            if let Op::Repeated(aside) = &term.op {
                aside
                    .iter()
                    .filter_map(|var| var_words.get(*var))
                    .for_each(|words| hashed.retain(|at| !words.contains(at)));
            }
        }
        Self { needed: true, compared, hashed, var_words, newest: vec![0; BUCKETS], ..Self::default() }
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

    /// Whether `position`, which is not pushed yet, now stands for at least the `times`th time, these vars aside.
    pub(crate) fn repeats(&self, position: &Position, times: i64, aside: &[usize]) -> bool {
        if !self.active {
            return self.pretended.is_some_and(|stood| stood >= times);
        }
        let hash = self.hash(position);
        let (mut count, mut link) = (1, self.newest[hash as usize % BUCKETS]);
        while let Some(index) = link.checked_sub(1) {
            let stored = &self.words[index * self.compared.len()..];
            let is_aside = |at: &usize| aside.iter().any(|var| self.var_words[*var].contains(at));
            let same = || self.compared.iter().zip(stored).all(|(at, word)| position[*at] == *word || is_aside(at));
            count += i64::from(self.entries[index].0 == hash && same());
            link = self.entries[index].1;
        }
        count >= times
    }

    fn hash(&self, position: &Position) -> u64 {
        let mix = |hash: u64, at: &usize| (hash.rotate_left(29) ^ position[*at]).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.hashed.iter().fold(0, mix).rotate_left(16)
    }
}
