//! Operations on sets of cells, word by word.

use super::words::Word::{self, Known};
use super::words::{ONES, ZERO};
use super::writer::Writer;
use crate::engine::plan::{MaskedShift, Register};

pub(super) type Set = Vec<Word>;

impl Writer<'_> {
    pub(super) fn set(&mut self, register: Register) -> Set {
        (0..self.width).map(|at| self.word(usize::from(register) + at)).collect()
    }

    /// The set, or its complement if `flip` is -1.
    pub(super) fn flipped(&mut self, register: Register, flip: i8) -> Set {
        self.set(register).into_iter().map(|word| if flip == 0 { word } else { self.not(word) }).collect()
    }

    pub(super) fn put(&mut self, register: Register, set: &[Word]) {
        set.iter().enumerate().for_each(|(at, word)| self.set_word(usize::from(register) + at, *word));
    }

    pub(super) fn pairwise(&mut self, a: &[Word], join: fn(&mut Self, Word, Word) -> Word, b: &[Word]) -> Set {
        a.iter().zip(b).map(|(a, b)| join(self, *a, *b)).collect()
    }

    pub(super) fn combine(&mut self, a: Register, join: fn(&mut Self, Word, Word) -> Word, b: Register) -> Set {
        let (a, b) = (self.set(a), self.set(b));
        self.pairwise(&a, join, &b)
    }

    /// Joins cells to the set in a register.
    pub(super) fn update(&mut self, register: Register, join: fn(&mut Self, Word, Word) -> Word, cells: &[Word]) {
        let before = self.set(register);
        let after = self.pairwise(&before, join, cells);
        self.put(register, &after);
    }

    /// As a truth, whether the set has a cell.
    pub(super) fn any(&mut self, set: &[Word]) -> Word {
        self.fold(set, Self::or)
    }

    pub(super) fn count(&mut self, set: &[Word]) -> Word {
        let counts: Vec<Word> = set.iter().map(|word| self.count_ones(*word)).collect();
        self.fold(&counts, Self::add)
    }

    pub(super) fn select_set(&mut self, truth: Word, yes: &[Word], no: &[Word]) -> Set {
        yes.iter().zip(no).map(|(yes, no)| self.select(truth, *yes, *no)).collect()
    }

    pub(super) fn single(&mut self, cell: Word) -> Set {
        let bit = self.shift_up(Known(1), cell);
        self.bit_in_word_of(bit, cell)
    }

    /// The set that has `bit` in the word in which `cell` lies.
    pub(super) fn bit_in_word_of(&mut self, bit: Word, cell: Word) -> Set {
        if self.width == 1 {
            return vec![bit];
        }
        let (word, words) = (self.shift_down(cell, Known(6)), 0..self.width);
        let in_word = |at| {
            let is_here = self.is_equal(word, Word::of(at));
            self.select(is_here, bit, ZERO)
        };
        words.map(in_word).collect()
    }

    /// The lowest cell of a set that is not empty.
    pub(super) fn first(&mut self, set: &[Word]) -> Word {
        let mut cell = None;
        for (at, word) in set.iter().enumerate().rev() {
            let bit = self.trailing_zeros(*word);
            let here = self.add(bit, Word::of(64 * at));
            cell = Some(cell.map_or(here, |higher| self.select(*word, here, higher)));
        }
        cell.unwrap_or(ZERO)
    }

    pub(super) fn without_first(&mut self, set: &[Word]) -> Set {
        let (mut lower, mut rest) = (ZERO, Set::new());
        for word in set {
            let less = self.add(*word, ONES);
            let cleared = self.and(*word, less);
            rest.push(self.select(lower, *word, cleared));
            lower = self.or(lower, *word);
        }
        rest
    }

    /// Writes a loop over the cells of a set.
    pub(super) fn each_cell(&mut self, set: &[Word], body: impl FnOnce(&mut Self, Word)) {
        let (rest, past, any) = (self.variables(set), self.point(), self.any(set));
        self.jump_if(any, false, past);
        let head = self.begin_loop();
        let cells = self.read(&rest);
        let (cell, others) = (self.first(&cells), self.without_first(&cells));
        self.assign(&rest, &others);
        body(self, cell);
        let any = self.any(&others);
        self.jump_if(any, true, head);
        self.join(past);
    }

    /// The cells moved `by` places and round the ends, as the interpreter moves them, that lie in `mask`.
    pub(super) fn shifted(&mut self, set: &[Word], by: i32, mask: &[Word]) -> Set {
        let (bits, width) = (by.rem_euclid(64) as u64, set.len() as i32);
        let source = |at: i32| set[(at - by.div_euclid(64)).rem_euclid(width) as usize];
        let mut moved = Set::new();
        for (at, mask) in (0..).zip(mask) {
            let kept = if let Known(kept) = *mask { kept } else { u64::MAX };
            let [has_high, has_low] = [u64::MAX << bits, !(u64::MAX << bits)].map(|part| kept & part != 0);
            let word = if width == 1 && has_high && has_low {
                self.rotate_up(set[0], Known(bits))
            } else {
                let high = self.shift_up(if has_high { source(at) } else { ZERO }, Known(bits));
                let low = self.shift_down(if has_low { source(at - 1) } else { ZERO }, Known(64 - bits));
                self.or(high, low)
            };
            let reached = if has_high { u64::MAX << bits } else { 0 } | if has_low { !(u64::MAX << bits) } else { 0 };
            moved.push(if *mask == Known(reached) { word } else { self.and(word, *mask) });
        }
        moved
    }

    pub(super) fn step(&mut self, step: &MaskedShift) -> Set {
        let (from, mask, plus) = (self.flipped(step.from, step.flip_from), self.set(step.mask), self.set(step.plus));
        let (moved, keep) = (self.shifted(&from, step.by.into(), &mask), self.flipped(step.keep, step.flip_keep));
        let all = self.pairwise(&moved, Self::or, &plus);
        self.pairwise(&all, Self::and, &keep)
    }

    pub(super) fn row(&mut self, rows: &[u64], index: Word) -> Set {
        self.require_below(index, rows.len() / self.width);
        self.unchecked_row(Word::address(rows), index)
    }

    /// For an index that is known to lie in the table.
    pub(super) fn unchecked_row(&mut self, rows: Word, index: Word) -> Set {
        let row = self.item(rows, index, 8 * self.width);
        self.load_set(row, 0)
    }

    /// The set at an address, after so many others.
    pub(super) fn load_set(&mut self, address: Word, skipped: usize) -> Set {
        (0..self.width).map(|at| self.load(address, 8 * (skipped * self.width + at))).collect()
    }

    /// Makes sure that every cell of a set is below a bound.
    pub(super) fn require_cells_below(&mut self, set: &[Word], bound: usize) {
        let beyond = |at: usize| Known(u64::MAX.unbounded_shl(bound.saturating_sub(64 * at) as u32));
        let outside = self.pairwise(set, Self::and, &(0..set.len()).map(beyond).collect::<Set>());
        let any = self.any(&outside);
        self.leave_if(any, true, super::Exit::Declined);
    }
}
