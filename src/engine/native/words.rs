//! Operations on words. They fold constants, as Cranelift's own optimiser costs more time than it wins.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value, types};

use super::writer::Writer;

/// As a truth, any word but 0 holds. The results of comparisons are narrower, and serve only as truths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    Known(u64),
    Held(Value),
}

use Word::{Held, Known};

pub(super) const ZERO: Word = Known(0);
pub(super) const ONES: Word = Known(u64::MAX);

impl Word {
    pub(super) fn of(number: usize) -> Self {
        Known(number as u64)
    }

    pub(super) fn address<T>(table: &[T]) -> Self {
        Self::of(table.as_ptr().expose_provenance())
    }

    pub(super) fn is_never(self, truth: bool) -> bool {
        matches!(self, Known(word) if (word != 0) != truth)
    }
}

/// Each is given as Cranelift's instruction, the same on constants, and the cases that need no instruction.
macro_rules! operations {
    ($($name:ident: $instruction:ident, $fold:expr, {$($case:pat => $result:expr),*};)*) => {$(
        pub(super) fn $name(&mut self, a: Word, b: Word) -> Word {
            match (a, b) {
                (Known(a), Known(b)) => Known($fold(a, b)),
                $($case => $result,)*
                _ => {
                    let (a, b) = (self.value(a), self.value(b));
                    Held(self.builder.ins().$instruction(a, b))
                }
            }
        }
    )*};
}

impl Writer<'_> {
    pub(super) fn value(&mut self, word: Word) -> Value {
        match word {
            Known(word) => self.builder.ins().iconst(types::I64, word as i64),
            Held(value) => value,
        }
    }

    operations! {
        and: band, |a, b| a & b, {(ZERO, _) | (_, ZERO) => ZERO, (ONES, word) | (word, ONES) => word};
        or: bor, |a, b| a | b, {(ONES, _) | (_, ONES) => ONES, (ZERO, word) | (word, ZERO) => word};
        xor: bxor, |a, b| a ^ b, {(ZERO, word) | (word, ZERO) => word};
        add: iadd, u64::wrapping_add, {(ZERO, word) | (word, ZERO) => word};
        subtract: isub, u64::wrapping_sub, {(word, ZERO) => word};
        product: imul, u64::wrapping_mul, {(ZERO, _) | (_, ZERO) => ZERO, (Known(1), word) | (word, Known(1)) => word};
        high_product: umulhi, |a, b| ((u128::from(a) * u128::from(b)) >> 64) as u64, {};
        shift_up: ishl, |a: u64, b| a << (b % 64), {(word @ ZERO, _) | (word, ZERO) => word};
        shift_down: ushr, |a: u64, b| a >> (b % 64), {(word @ ZERO, _) | (word, ZERO) => word};
        shift_signed: sshr, |a, b| (a as i64 >> (b % 64)) as u64, {(word, ZERO) => word};
        rotate_up: rotl, |a: u64, b| a.rotate_left(b as u32), {(word @ ZERO, _) | (word, ZERO) => word};
    }

    pub(super) fn multiply(&mut self, a: Word, factor: u64) -> Word {
        if factor.is_power_of_two() {
            self.shift_up(a, Known(factor.ilog2().into()))
        } else {
            self.product(a, Known(factor))
        }
    }

    pub(super) fn not(&mut self, a: Word) -> Word {
        match a {
            Known(a) => Known(!a),
            Held(a) => Held(self.builder.ins().bnot(a)),
        }
    }

    pub(super) fn without(&mut self, a: Word, b: Word) -> Word {
        let others = self.not(b);
        self.and(a, others)
    }

    pub(super) fn count_ones(&mut self, a: Word) -> Word {
        match a {
            Known(a) => Known(a.count_ones().into()),
            Held(a) => Held(self.builder.ins().popcnt(a)),
        }
    }

    pub(super) fn trailing_zeros(&mut self, a: Word) -> Word {
        let a = self.value(a);
        Held(self.builder.ins().ctz(a))
    }

    pub(super) fn leading_zeros(&mut self, a: Word) -> Word {
        let a = self.value(a);
        Held(self.builder.ins().clz(a))
    }

    pub(super) fn compare(&mut self, how: IntCC, a: Word, b: Word) -> Word {
        let (a, b) = (self.value(a), self.value(b));
        Held(self.builder.ins().icmp(how, a, b))
    }

    pub(super) fn is_equal(&mut self, a: Word, b: Word) -> Word {
        if let (Known(a), Known(b)) = (a, b) { Known((a == b).into()) } else { self.compare(IntCC::Equal, a, b) }
    }

    pub(super) fn is_less(&mut self, a: Word, b: Word) -> Word {
        match (a, b) {
            (Known(a), Known(b)) => Known(((a as i64) < b as i64).into()),
            _ => self.compare(IntCC::SignedLessThan, a, b),
        }
    }

    /// For words without a sign.
    pub(super) fn is_below(&mut self, a: Word, b: Word) -> Word {
        if let (Known(a), Known(b)) = (a, b) {
            Known((a < b).into())
        } else {
            self.compare(IntCC::UnsignedLessThan, a, b)
        }
    }

    /// 1 if the word is other than 0.
    pub(super) fn one_if_any(&mut self, word: Word) -> Word {
        match word {
            Known(word) => Known((word != 0).into()),
            Held(_) => {
                let truth = self.compare(IntCC::NotEqual, word, ZERO);
                self.one_if(truth)
            }
        }
    }

    /// The result of a comparison as a whole word.
    pub(super) fn one_if(&mut self, comparison: Word) -> Word {
        match comparison {
            Known(_) => comparison,
            Held(narrow) => Held(self.builder.ins().uextend(types::I64, narrow)),
        }
    }

    /// Without a branch.
    pub(super) fn select(&mut self, truth: Word, yes: Word, no: Word) -> Word {
        match truth {
            ZERO => no,
            Held(truth) if yes != no => {
                let (yes, no) = (self.value(yes), self.value(no));
                Held(self.builder.ins().select(truth, yes, no))
            }
            _ => yes,
        }
    }

    pub(super) fn fold(&mut self, words: &[Word], join: fn(&mut Self, Word, Word) -> Word) -> Word {
        match words {
            [] => ZERO,
            [only] => *only,
            // As a tree, so that the steps do not all wait for one another.
            _ => {
                let (low, high) = words.split_at(words.len() / 2);
                let (low, high) = (self.fold(low, join), self.fold(high, join));
                join(self, low, high)
            }
        }
    }

    /// The address of an item of so many bytes.
    pub(super) fn item(&mut self, table: Word, index: Word, bytes: usize) -> Word {
        let offset = self.multiply(index, bytes as u64);
        self.add(table, offset)
    }

    pub(super) fn load(&mut self, address: Word, offset: usize) -> Word {
        let address = self.value(address);
        Held(self.builder.ins().load(types::I64, MemFlagsData::trusted(), address, offset as i32))
    }

    /// Loads a narrower number.
    pub(super) fn load_as(&mut self, narrow: Type, address: Word) -> Word {
        let address = self.value(address);
        let number = self.builder.ins().load(narrow, MemFlagsData::trusted(), address, 0);
        Held(self.builder.ins().uextend(types::I64, number))
    }

    pub(super) fn store(&mut self, address: Word, offset: usize, word: Word) {
        let (address, word) = (self.value(address), self.value(word));
        self.builder.ins().store(MemFlagsData::trusted(), word, address, offset as i32);
    }

    pub(super) fn store_all(&mut self, address: Word, words: &[Word]) {
        words.iter().enumerate().for_each(|(at, word)| self.store(address, 8 * at, *word));
    }
}
