//! A set of cells just wide enough for one game.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, BitXor, Sub};

use super::Cpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wide<const W: usize>(pub(crate) [u64; W]);

impl<const W: usize> Wide<W> {
    pub(crate) const EMPTY: Self = Self([0; W]);

    /// The first `W` words of a slice.
    #[inline]
    pub(crate) fn read(words: &[u64]) -> Self {
        Self(*words.first_chunk().expect("a whole set"))
    }

    #[inline]
    pub(crate) fn of(cell: usize) -> Self {
        let mut set = Self::EMPTY;
        for (at, word) in set.0.iter_mut().enumerate() {
            *word = if W == 1 { 1 << (cell % 64) } else { 1_u64.unbounded_shl(cell.wrapping_sub(64 * at) as u32) };
        }
        set
    }

    #[inline]
    pub(crate) fn contains(&self, cell: usize) -> bool {
        self.0[cell / 64 % W] >> (cell % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn insert(&mut self, cell: usize) {
        self.0[cell / 64 % W] |= 1 << (cell % 64);
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        let mut any = 0;
        for word in self.0 {
            any |= word;
        }
        any == 0
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        let mut count = 0;
        for word in self.0 {
            count += word.count_ones() as usize;
        }
        count
    }

    /// The lowest cell of a set that is not empty.
    #[inline]
    pub(crate) fn first(self) -> usize {
        let mut cell = 0;
        for at in (0..W).rev() {
            let here = 64 * at + self.0[at].trailing_zeros() as usize;
            cell = select_unpredictable(at == W - 1 || self.0[at] != 0, here, cell);
        }
        cell
    }

    /// Quicker than iterating, as it goes through the words only once.
    #[inline(always)]
    pub(crate) fn for_each_cell(self, mut visit: impl FnMut(usize)) {
        for (at, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * at + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// The cell that has `rank` others below it, as a number and as a set.
    #[inline(always)]
    pub(crate) fn nth(self, cpu: impl Cpu, rank: usize) -> (usize, Self) {
        let (mut word, mut base, mut skipped, mut before) = (self.0[0], 0, 0, 0);
        for at in 1..W {
            before += self.0[at - 1].count_ones() as usize;
            let is_further = rank >= before;
            word = select_unpredictable(is_further, self.0[at], word);
            skipped = select_unpredictable(is_further, before, skipped);
            base += 64 * usize::from(is_further);
        }
        let bit = cpu.nth_bit(word, (rank - skipped) as u32);
        let mut set = Self::EMPTY;
        for (at, word) in set.0.iter_mut().enumerate() {
            *word = bit & u64::from(base == 64 * at).wrapping_neg();
        }
        (base + bit.trailing_zeros() as usize, set)
    }

    /// Each cell moved `by` places. Those that leave one end may come in at the other, so mask the result.
    #[inline]
    pub(crate) fn shifted(self, by: i32) -> Self {
        let mut moved = Self::EMPTY;
        let bits = by.rem_euclid(64) as u32;
        if W == 1 {
            moved.0[0] = self.0[0].rotate_left(bits);
            return moved;
        }
        let mut words = self.0;
        match by.div_euclid(64) {
            0 => {}
            -1 => {
                for (at, word) in words.iter_mut().enumerate() {
                    *word = self.0[(at + 1) % W];
                }
            }
            far => words.rotate_right(far.rem_euclid(W as i32) as usize),
        }
        for at in 0..W {
            moved.0[at] = words[at] << bits | words[(at + W - 1) % W] >> 1 >> (63 - bits);
        }
        moved
    }

    /// Every word exclusive-ored with `flip`.
    #[inline]
    pub(crate) fn flipped(self, flip: u64) -> Self {
        self ^ Self([flip; W])
    }

    /// The set if `keep`, and otherwise nothing, without a branch.
    #[inline]
    pub(crate) fn only_if(self, keep: bool) -> Self {
        self & Self([u64::from(keep).wrapping_neg(); W])
    }
}

impl<const W: usize> Default for Wide<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// Takes out the cells in rising order.
impl<const W: usize> Iterator for Wide<W> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let cell = self.first();
        *self = *self ^ Self::of(cell);
        Some(cell)
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl<const W: usize> $operator for Wide<W> {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                for at in 0..W {
                    let ($a, $b) = (self.0[at], other.0[at]);
                    self.0[at] = $result;
                }
                self
            }
        }
    )*};
}

word_by_word! {
    BitAnd bitand |a, b| a & b;
    BitOr bitor |a, b| a | b;
    BitXor bitxor |a, b| a ^ b;
    Sub sub |a, b| a & !b;
}
