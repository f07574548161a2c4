//! Piles, each a word of digits as [`crate::model::position::Piles`] describes, with its top piece in the sets.

#![deny(clippy::wildcard_enum_match_arm)]

use super::directions::NOWHERE;
use super::memory::{EMPTY, Registers};
use crate::engine::plan::{Register, SowingPath};
use crate::model::bits::Wide;
use crate::model::position::{Cause, Layout};
use crate::model::typed::Rules;

#[derive(Default)]
pub(super) struct PileKeeper<const W: usize> {
    /// The word of the first cell.
    at: Register,
    cells: usize,
    /// How many sorts of piece there are.
    base: u64,
    largest: u64,
    /// For each sort, the sets in which it shows.
    shown_in: Vec<Vec<Register>>,
    /// How many sets of pieces follow the empty cells.
    sets: Register,
    /// What is in the air while pieces move all at once: a word and where it is to land.
    lifted: Vec<(u64, usize)>,
}

impl<const W: usize> PileKeeper<W> {
    pub(super) fn new(rules: &Rules, layout: &Layout) -> Self {
        let Some(piles) = &layout.piles else { return Self::default() };
        let shown_in = piles.sorts.iter().map(|sort| {
            let sets = [sort.owner.map(|owner| layout.player_at(owner)), layout.kind_at(sort.kind)];
            sets.into_iter().flatten().map(|at| at as Register).collect()
        });
        Self {
            at: piles.at as Register,
            cells: rules.board.span(),
            base: piles.sorts.len() as u64,
            largest: piles.largest,
            shown_in: shown_in.collect(),
            sets: (rules.players.len() + layout.kind_at(0).map_or(0, |_| rules.kinds.len())) as Register,
            lifted: Vec::new(),
        }
    }

    #[inline(always)]
    fn word(&self, memory: &Registers, cell: usize) -> u64 {
        memory.number(self.at + cell as Register) as u64
    }

    /// The sort of the top piece of a pile that is not empty, and the word for the rest.
    #[inline(always)]
    fn top(&self, word: u64) -> (u64, u64) {
        match self.base {
            1 => (1, word - 1),
            2 => ((word - 1) % 2 + 1, (word - 1) / 2),
            base => ((word - 1) % base + 1, (word - 1) / base),
        }
    }

    #[inline(always)]
    fn height(&self, word: u64) -> u64 {
        match self.base {
            1 => word,
            2 => (word + 1).ilog2().into(),
            _ => std::iter::successors(Some(word), |word| (*word > 0).then(|| self.top(*word).1)).count() as u64 - 1,
        }
    }

    /// `piles` is the word of the first cell, in this position or the one before.
    #[inline(always)]
    pub(super) fn total_height(&self, memory: &Registers, piles: Register, cells: Wide<W>) -> u64 {
        let mut total = 0;
        cells.for_each_cell(|cell| total += self.height(memory.number(piles + cell as Register) as u64));
        total
    }

    #[inline(always)]
    pub(super) fn higher(&self, memory: &Registers, piles: Register, height: u64) -> Wide<W> {
        let largest_of_that_height = match self.base {
            1 => height,
            base => (0..height.min(64)).fold(0_u64, |word, _| word.saturating_add(1).saturating_mul(base)),
        };
        let mut found = Wide::EMPTY;
        for (cell, word) in memory.words(piles, self.cells).iter().enumerate() {
            found.0[cell / 64 % W] |= u64::from(*word > largest_of_that_height) << (cell % 64);
        }
        found
    }

    #[inline(always)]
    fn write(&self, memory: &mut Registers, cell: usize, word: u64) {
        memory.set_number(self.at + cell as Register, word as i64);
        self.show(memory, Wide::of(cell), (word > 0).then(|| self.top(word).0));
    }

    #[inline(always)]
    fn show(&self, memory: &mut Registers, cells: Wide<W>, sort: Option<u64>) {
        for set in (0..=self.sets).map(|set| set * W as Register) {
            memory.set(set, memory.get(set) - cells);
        }
        for set in sort.map_or(&[EMPTY][..], |sort| &self.shown_in[sort as usize - 1]) {
            memory.set(*set, memory.get(*set) | cells);
        }
    }

    #[inline(always)]
    fn cover(&self, memory: &mut Registers, cell: usize, sort: u64, count: u64) -> Result<(), Cause> {
        let word = self.word(memory, cell);
        let higher = match self.base {
            1 => word.checked_add(count),
            base => (0..count).try_fold(word, |word, _| word.checked_mul(base)?.checked_add(sort)),
        };
        self.write(memory, cell, higher.filter(|word| *word <= self.largest).ok_or(Cause::PileTooHigh)?);
        Ok(())
    }

    /// The sorts of a pile's pieces from the bottom, where there are several sorts.
    fn pieces(&self, mut word: u64) -> impl Iterator<Item = u64> + use<W> {
        let (mut sorts, mut height) = ([0_u16; 64], 0);
        while word > 0 {
            let (top, rest) = self.top(word);
            (sorts[height], height, word) = (top as u16, height + 1, rest);
        }
        sorts.into_iter().take(height).rev().map(u64::from)
    }

    #[inline(always)]
    pub(super) fn put(&self, memory: &mut Registers, mut cells: Wide<W>, sort: u64, count: i64) -> Result<(), Cause> {
        if sort == 0 || count < 1 {
            return Ok(());
        }
        cells.try_for_each(|cell| self.cover(memory, cell, sort, count as u64))
    }

    /// Takes the top piece off a cell that has one, and gives its sort.
    #[inline(always)]
    pub(super) fn lift(&self, memory: &mut Registers, cell: usize) -> u64 {
        let (sort, rest) = self.top(self.word(memory, cell));
        self.write(memory, cell, rest);
        sort
    }

    #[inline(always)]
    pub(super) fn remove(&self, memory: &mut Registers, cells: Wide<W>) {
        cells.for_each_cell(|cell| memory.set_number(self.at + cell as Register, 0));
        self.show(memory, cells, None);
    }

    #[inline(always)]
    pub(super) fn move_tops(&mut self, memory: &mut Registers, from: Wide<W>, to: Wide<W>) -> Result<(), Cause> {
        self.lifted.clear();
        for (from, to) in from.zip(to) {
            let sort = self.lift(memory, from);
            self.lifted.push((sort, to));
        }
        self.lifted.iter().try_for_each(|(sort, to)| self.cover(memory, *to, *sort, 1))
    }

    #[inline(never)]
    pub(super) fn replace(&self, memory: &mut Registers, cells: Wide<W>, into: &[u16], row: usize) {
        for cell in cells - memory.get(EMPTY) {
            let (sort, rest) = self.top(self.word(memory, cell));
            self.write(memory, cell, rest * self.base + u64::from(into[row * self.base as usize + sort as usize - 1]));
        }
    }

    #[inline(never)]
    pub(super) fn shift(&mut self, memory: &mut Registers, cells: Wide<W>, next: &[u16]) -> Result<(), Cause> {
        self.lifted.clear();
        for cell in (cells - memory.get(EMPTY)).filter(|cell| next[*cell] != NOWHERE) {
            self.lifted.push((self.word(memory, cell), next[cell].into()));
        }
        self.remove(memory, cells);
        self.lifted.iter().try_for_each(|&(word, to)| match self.base {
            1 => self.cover(memory, to, 1, word),
            _ => self.pieces(word).try_for_each(|sort| self.cover(memory, to, sort, 1)),
        })
    }

    /// Where the last piece of the pile on `from` would fall, and how many steps it took to find out.
    #[inline(always)]
    pub(super) fn landing(&self, memory: &Registers, from: usize, next: &[u16], over: Wide<W>) -> (Option<usize>, u64) {
        let (mut cell, mut left, mut dealt, mut steps) = (from, self.height(self.word(memory, from)), 0, 0);
        while left > 0 {
            let Some(&after) = next.get(cell).filter(|after| **after != NOWHERE) else { return (None, steps) };
            cell = after.into();
            let falls = u64::from(!over.contains(cell));
            (left, dealt, steps) = (left - falls, dealt + falls, steps + 1);
            if cell == from && left > 0 {
                let Some(rest) = (left - 1).checked_rem(dealt) else { return (None, steps) };
                left = rest + 1;
            }
        }
        (Some(cell), steps)
    }

    /// The same along a path that is known before play, for pieces of one sort.
    #[inline(always)]
    pub(super) fn landing_along(&self, memory: &Registers, from: usize, path: &SowingPath) -> Option<usize> {
        let mut last = self.word(memory, from) as usize - 1;
        if last >= path.cells.len() && path.is_ring {
            last = last.checked_rem(path.cells.len())?;
        }
        path.cells.get(last).map(|cell| usize::from(*cell))
    }

    /// Deals out a pile that has a [`Self::landing_along`], and says how many steps that took.
    #[inline(always)]
    pub(super) fn sow_along(&self, memory: &mut Registers, from: usize, path: &SowingPath) -> Result<u64, Cause> {
        let (pieces, length) = (self.word(memory, from), path.cells.len() as u64);
        let (laps, rest) = if pieces < length { (0, pieces) } else { (pieces / length, pieces % length) };
        memory.set_number(self.at + from as Register, 0);
        let steps = path.steps(pieces);
        let (mut reached, mut bits) = (Wide::<W>::EMPTY, 0);
        for (step, cell) in (0..steps).zip(path.cells.iter().map(|cell| usize::from(*cell))) {
            let falling = laps + u64::from(step < rest);
            let word = self.word(memory, cell) + falling;
            memory.set_number(self.at + cell as Register, word as i64);
            (reached, bits) = (reached | Wide::of(cell).only_if(falling > 0), bits | word);
        }
        let emptied = Wide::of(from) - reached;
        memory.set(EMPTY, (memory.get(EMPTY) | emptied) - reached);
        self.shown_in[0].iter().for_each(|set| memory.set(*set, (memory.get(*set) | reached) - emptied));
        let is_too_high = bits > self.largest && reached.any(|cell| self.word(memory, cell) > self.largest);
        if is_too_high { Err(Cause::PileTooHigh) } else { Ok(steps / 2) }
    }

    /// Deals out a pile that has a [`Self::landing`], and says how many steps that took.
    #[inline(always)]
    pub(super) fn sow(&self, memory: &mut Registers, from: usize, next: &[u16], over: Wide<W>) -> Result<u64, Cause> {
        let (mut cell, mut left, mut steps) = (from, self.word(memory, from), 0);
        self.write(memory, from, 0);
        if self.base > 1 {
            for sort in self.pieces(left) {
                cell = next[cell].into();
                while over.contains(cell) {
                    (cell, steps) = (next[cell].into(), steps + 1);
                }
                self.cover(memory, cell, sort, 1)?;
                steps += 4;
            }
            return Ok(steps);
        }
        let (mut reached, mut each, mut highest) = (Wide::EMPTY, 1, 0);
        while left > 0 {
            cell = next[cell].into();
            let falls = !over.contains(cell);
            let word = self.word(memory, cell) + each * u64::from(falls);
            memory.set_number(self.at + cell as Register, word as i64);
            reached = reached | Wide::of(cell).only_if(falls);
            (left, highest, steps) = (left - each * u64::from(falls), highest.max(word), steps + 1);
            if cell == from {
                // Whole laps are dealt at once, as a pile may hold a million.
                each = (left / reached.len() as u64).max(1);
            }
        }
        self.show(memory, reached, Some(1));
        if highest > self.largest { Err(Cause::PileTooHigh) } else { Ok(steps) }
    }
}
