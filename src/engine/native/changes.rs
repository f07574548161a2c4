//! Changes to the pieces of a position without piles.

use super::sets::Set;
use super::words::ZERO;
use super::writer::Writer;
use crate::engine::plan::{Instruction, Register};
use crate::model::position::Layout;

pub(super) const EMPTY: Register = Layout::EMPTY_AT as Register;

impl Writer<'_> {
    /// Carries out a `Place`, a `MovePiece` or a `MoveOwnPiece`. A cell that is not given as a set is in its register.
    pub(super) fn make_move(&mut self, op: &Instruction, from: Option<Set>, to: Option<Set>) {
        let moved = self.plan.registers;
        let as_set = |writer: &mut Self, register| {
            let cell = writer.number(register);
            writer.single(cell)
        };
        let to = to.unwrap_or_else(|| as_set(self, moved.to));
        self.put(moved.to_set, &to);
        if let Instruction::Place { owner } = *op {
            self.update(EMPTY, Self::without, &to);
            return self.update(owner, Self::or, &to);
        }
        let from = from.unwrap_or_else(|| as_set(self, moved.from));
        match *op {
            Instruction::MoveOwnPiece { mine, theirs } => {
                self.exchange(mine, &from, &to);
                self.update(theirs, Self::without, &to);
            }
            Instruction::MovePiece { sets } => {
                let both = self.pairwise(&from, Self::or, &to);
                for register in self.sets_from(self.width as Register, sets) {
                    let pieces = self.set(register);
                    let lifted = self.pairwise(&pieces, Self::and, &from);
                    let is_lifted = self.any(&lifted);
                    let landing = self.select_set(is_lifted, &to, &vec![ZERO; self.width]);
                    self.exchange(register, &both, &landing);
                }
            }
            _ => unreachable!("{op:?} makes no move"),
        }
        let empty = self.set(EMPTY);
        let emptied = self.pairwise(&empty, Self::or, &from);
        let empty = self.pairwise(&emptied, Self::without, &to);
        self.put(EMPTY, &empty);
    }

    /// Takes some cells out of the set in a register, and then puts others in.
    pub(super) fn exchange(&mut self, register: Register, leaving: &Set, coming: &Set) {
        let before = self.set(register);
        let rest = self.pairwise(&before, Self::without, leaving);
        let after = self.pairwise(&rest, Self::or, coming);
        self.put(register, &after);
    }

    pub(super) fn clear(&mut self, cells: &Set, first: Register, sets: u8) {
        self.sets_from(first, sets).for_each(|register| self.update(register, Self::without, cells));
    }

    fn sets_from(&self, first: Register, sets: u8) -> impl Iterator<Item = Register> + use<> {
        (first..).step_by(self.width).take(sets.into())
    }
}
