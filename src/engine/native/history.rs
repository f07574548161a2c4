//! Does what [`History`] does to keep positions, and to see that one is new.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, types};

use super::Exit;
use super::words::Word::{self, Known};
use super::words::ZERO;
use super::writer::Writer;
use crate::engine::plan::Label;
use crate::model::position::History;

/// For longer positions, a helper's loop is as quick and far smaller.
const MOST_WORDS: usize = 40;

impl Writer<'_> {
    pub(super) fn has_short_positions(&self) -> bool {
        self.host.layout.len <= MOST_WORDS
    }

    /// The position's hash, and the address of its bucket.
    fn hash(&mut self) -> [Word; 2] {
        let mut hash = ZERO;
        for (at, factor) in self.host.hash_factors.iter().enumerate() {
            let word = if *factor == 0 { ZERO } else { self.word(at) };
            let (earlier, product) = (self.rotate_up(hash, Known(63)), self.product(word, Known(*factor)));
            hash = self.xor(earlier, product);
        }
        let (buckets, bucket) = (
            self.field(self.host.fields.history.newest.address),
            self.shift_down(hash, Known((64 - History::BUCKET_BITS).into())),
        );
        [hash, self.item(buckets, bucket, 4)]
    }

    pub(super) fn is_loaded(&mut self) -> Word {
        let (loaded_at, left) = (self.field(self.host.fields.loaded_at), self.field(self.host.fields.left));
        self.is_equal(loaded_at, left)
    }

    pub(super) fn record(&mut self) {
        let (fields, past) = (self.host.fields.history, self.point());
        let (is_active, is_loaded) = (self.flag(fields.active), self.is_loaded());
        self.jump_if(is_active, false, past);
        self.jump_if(is_loaded, true, past);
        let (start, room) = (self.field(fields.records.len), self.field(fields.records.room));
        let end = self.add(start, Word::of(2 + self.host.layout.len));
        let overflows = self.is_below(room, end);
        self.leave_if(overflows, true, Exit::Declined);
        let ([hash, bucket], records) = (self.hash(), self.field(fields.records.address));
        let (record, older) = (self.item(records, start, 8), self.load_as(types::I32, bucket));
        self.store_all(record, &[hash, older]);
        for at in 0..self.host.layout.len {
            let word = self.word(at);
            self.store(record, 8 * (2 + at), word);
        }
        let (link, bucket) = (self.value(end), self.value(bucket));
        self.builder.ins().istore32(MemFlagsData::trusted(), link, bucket, 0);
        self.set_field(fields.records.len, end);
        self.add_to_field(fields.len, Known(1));
        self.join(past);
    }

    pub(super) fn jump_if_repeated(&mut self, times: Word, when: bool, goto: Label) {
        let (fields, [idle, unsure, past]) = (self.host.fields.history, [self.point(), self.point(), self.point()]);
        if matches!(times, Known(times) if times as i64 > 1) && self.has_short_positions() {
            let new = if when { past } else { goto.into() };
            let is_active = self.flag(fields.active);
            self.jump_if(is_active, false, idle);
            let [_, bucket] = self.hash();
            let link = self.load_as(types::I32, bucket);
            self.jump_if(link, true, unsure);
            self.jump(new);
            self.resume(idle);
            let pretended = self.field(fields.pretended);
            let is_new = self.is_less(pretended, times);
            self.jump_if(is_new, true, new);
            self.join(unsure);
            self.seldom();
        }
        let holds = self.delegate(self.host.helpers.repeated);
        self.jump_if(holds, when, goto);
        self.join(past);
    }
}
