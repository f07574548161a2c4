//! Arithmetic, tables of numbers, and the count of work.

use cranelift_codegen::ir::InstBuilder;

use super::Exit;
use super::words::Word::{self, Held, Known};
use super::words::ZERO;
use super::writer::Writer;
use crate::model::typed::Op;

impl Writer<'_> {
    /// `None` for a division by what is not a constant above 0.
    pub(super) fn calculate(&mut self, operation: &Op, a: Word, b: Word) -> Option<Word> {
        let (x, y) = (self.value(a), self.value(b));
        let (result, overflows) = match (operation, b) {
            (Op::Add, _) => self.builder.ins().sadd_overflow(x, y),
            (Op::Subtract, _) => self.builder.ins().ssub_overflow(x, y),
            (Op::Multiply, _) => self.builder.ins().smul_overflow(x, y),
            (Op::Min, _) => return Some(Held(self.builder.ins().smin(x, y))),
            (Op::Max, _) => return Some(Held(self.builder.ins().smax(x, y))),
            (Op::Divide | Op::Remainder, Known(divisor)) if divisor as i64 > 0 => {
                // Rounds down: the quotient of a negative number is the complement of that of its complement.
                let sign = self.shift_signed(a, Known(63));
                let size = self.xor(a, sign);
                let part = if divisor.is_power_of_two() {
                    self.shift_down(size, Known(divisor.ilog2().into()))
                } else {
                    let size = self.value(size);
                    Held(self.builder.ins().udiv(size, y))
                };
                let quotient = self.xor(part, sign);
                let whole = self.multiply(quotient, divisor);
                return Some(if *operation == Op::Divide { quotient } else { self.subtract(a, whole) });
            }
            _ => return None,
        };
        self.leave_if(Held(overflows), true, Exit::Declined);
        Some(Held(result))
    }

    pub(super) fn entry(&mut self, entries: &[i64], index: Word) -> Word {
        self.require_below(index, entries.len());
        let entry = self.item(Word::address(entries), index, 8);
        self.load(entry, 0)
    }

    pub(super) fn count_work(&mut self, work: Word) {
        if work != ZERO {
            self.add_to_field(self.host.fields.work, work);
        }
    }

    /// Counts work in a loop of the plan, which the interpreter stops if it has gone on too long.
    pub(super) fn spend(&mut self, work: Word) {
        let (before, limit) = (self.field(self.host.fields.work), self.field(self.host.fields.work_limit));
        let after = self.add(before, work);
        let is_over = self.is_below(limit, after);
        self.leave_if(is_over, true, Exit::Declined);
        self.set_field(self.host.fields.work, after);
    }
}
