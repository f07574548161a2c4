//! The engine's memory: the position, then constants and intermediate results.

use crate::engine::plan::{MaskedShift, MoveRegisters, Register};
use crate::model::bits::Wide;
use crate::model::position::{Layout, Move, Position};

pub(super) const EMPTY: Register = Layout::EMPTY_AT as Register;

/// Room for the widest set at any register, so that no access needs a bounds check.
const WORDS: usize = Register::MAX as usize + 1 + 16;
const WORDS_IN_CACHE_LINE: usize = 8;

/// The pages that a game does not use are never touched, and cost nothing.
pub(super) struct Memory {
    words: Vec<u64>,
    /// The first word that starts a cache line.
    start: usize,
}

impl Memory {
    pub(super) fn new(initial: &[u64]) -> Self {
        let mut words = vec![0; WORDS + WORDS_IN_CACHE_LINE];
        let start = words.as_ptr().align_offset(8 * WORDS_IN_CACHE_LINE) % WORDS_IN_CACHE_LINE;
        words[start..][..initial.len()].copy_from_slice(initial);
        Self { words, start }
    }

    #[inline]
    pub(super) fn words(&self, len: usize) -> &[u64] {
        &self.words[self.start..][..len]
    }

    #[inline]
    pub(super) fn address(&mut self) -> *mut u64 {
        self.words.as_mut_ptr().wrapping_add(self.start)
    }

    #[inline(always)]
    pub(super) fn write_position(&mut self, position: &Position) {
        let words = &mut self.words[self.start..][..position.len()];
        // Most positions are a few words, for which a call to copy them costs more than the copy.
        match (words.first_chunk_mut::<4>(), position.first_chunk::<4>(), position.last_chunk::<4>()) {
            (Some(head), Some(first), Some(last)) if position.len() <= 8 => {
                *head = *first;
                words[position.len() - 4..].copy_from_slice(last);
            }
            _ if (8..=16).contains(&position.len()) => {
                words[..8].copy_from_slice(&position[..8]);
                words[position.len() - 8..][..8].copy_from_slice(&position[position.len() - 8..][..8]);
            }
            _ => words.copy_from_slice(position),
        }
    }

    #[inline]
    pub(super) fn registers(&mut self) -> Registers<'_> {
        Registers(self.words[self.start..].first_chunk_mut().expect("memory is made with room for every register"))
    }
}

pub(super) struct Registers<'a>(&'a mut [u64; WORDS]);

impl Registers<'_> {
    #[inline]
    pub(super) fn reborrow(&mut self) -> Registers<'_> {
        Registers(self.0)
    }

    #[inline]
    pub(super) fn position(&self, len: usize) -> &Position {
        &self.0[..len]
    }

    #[inline]
    pub(super) fn words(&self, first: Register, len: usize) -> &[u64] {
        &self.0[first.into()..][..len]
    }

    #[inline]
    pub(super) fn copy(&mut self, to: Register, from: Register, words: usize) {
        self.0.copy_within(usize::from(from)..usize::from(from) + words, to.into());
    }

    #[inline]
    pub(super) fn number(&self, register: Register) -> i64 {
        self.0[usize::from(register)] as i64
    }

    #[inline]
    pub(super) fn index(&self, register: Register) -> usize {
        self.number(register) as usize
    }

    #[inline]
    pub(super) fn set_number(&mut self, register: Register, number: i64) {
        self.0[usize::from(register)] = number as u64;
    }

    #[inline]
    pub(super) fn get<const W: usize>(&self, register: Register) -> Wide<W> {
        Wide::read(&self.0[usize::from(register)..])
    }

    #[inline]
    pub(super) fn set<const W: usize>(&mut self, register: Register, set: Wide<W>) {
        *self.0[usize::from(register)..].first_chunk_mut().expect("room for a whole set") = set.0;
    }

    #[inline]
    pub(super) fn step<const W: usize>(&self, step: &MaskedShift) -> Wide<W> {
        let moved = self.get::<W>(step.from).flipped(step.flip_from as u64).shifted(step.by.into());
        (moved & self.get(step.mask) | self.get(step.plus)) & self.get(step.keep).flipped(step.flip_keep as u64)
    }

    #[inline]
    pub(super) fn set_move(&mut self, registers: MoveRegisters, chosen: Move) {
        let (from, to) = chosen.fields();
        self.set_number(registers.from, from as i64);
        self.set_number(registers.to, to as i64);
    }
}
