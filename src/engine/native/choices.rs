//! Draws a random move, just as the interpreter would, and goes on to make it.

use cranelift_codegen::ir::{BlockArg, InstBuilder};

use super::sets::Set;
use super::words::Word::{self, Known};
use super::words::{ONES, ZERO};
use super::writer::Writer;
use super::{Exit, flow};
use crate::engine::plan::{FROM_AND_TO, Instruction, Label, Register, SowingPath, StepOffer};
use crate::model::position::Move;
use crate::model::rng::Rng;

/// A cell that has been drawn from one of several sets. Nothing has changed yet.
struct Drawn {
    /// The index of its set.
    among: Word,
    cell: Word,
    as_set: Set,
    rng: Word,
}

impl Writer<'_> {
    /// Stops the run if it has no moves left to make, after `offer` has put the moves on offer.
    fn stop_unless_moves_left(&mut self, status: Register, offer: impl FnOnce(&mut Self)) {
        let (left, goes_on) = (self.field(self.host.fields.left), self.point());
        self.fork_if(left, true, goes_on);
        offer(self);
        let status = self.number(status);
        self.set_word(self.host.layout.len - 1, status);
        self.leave(Exit::Stopped);
        self.resume(goes_on);
    }

    fn go_if_empty(&mut self, sets: &[Set], stuck: Label) {
        let any = self.any(&sets.concat());
        self.jump_if(any, false, stuck);
    }

    fn draw(&mut self, sets: &[Set]) -> Drawn {
        let (words, mut count) = (sets.concat(), ZERO);
        let mut before = Vec::new();
        for word in &words {
            let cells = self.count_ones(*word);
            before.push(count);
            count = self.add(count, cells);
        }
        let earlier = self.field(self.host.fields.rng);
        let rng = self.add(earlier, Known(Rng::INCREMENT));
        let scrambled = self.xor(rng, Known(Rng::SCRAMBLE));
        let (low, high) = (self.product(rng, scrambled), self.high_product(rng, scrambled));
        let random = self.xor(low, high);
        let rank = self.high_product(random, count);

        // One word holds the cells that are passed over, the first cell of the word that is found, and its set.
        let (mut word, mut place) = (words[0], ZERO);
        for at in (1..words.len()).filter(|at| words[*at] != ZERO) {
            let is_nearer = self.is_below(rank, before[at]);
            let here = self.add(before[at], Word::of((at / self.width) << 26 | (at % self.width) << 22));
            (word, place) = (self.select(is_nearer, word, words[at]), self.select(is_nearer, place, here));
        }
        // The helper looks only at the low bits of the rank.
        let rank = self.subtract(rank, place);
        let bit = self.call(self.host.helpers.nth_bit, [word, rank]);
        let (upper, offset) = (self.shift_down(place, Known(16)), self.trailing_zeros(bit));
        let first = self.and(upper, Known(if self.width > 1 { 0x3c0 } else { 0 }));
        let among = if sets.len() > 1 { self.shift_down(place, Known(26)) } else { ZERO };
        Drawn { among, cell: self.add(first, offset), as_set: self.bit_in_word_of(bit, first), rng }
    }

    /// Counts a drawn move as made, and puts it in its registers.
    fn commit(
        &mut self,
        drawn: &Drawn,
        status: Register,
        [from, to]: [Word; 2],
        chosen: impl FnOnce(&mut Self) -> Word,
    ) {
        self.count_move(status, chosen);
        self.set_field(self.host.fields.rng, drawn.rng);
        self.set_number(self.plan.registers.from, from);
        self.set_number(self.plan.registers.to, to);
    }

    pub(super) fn accept(&mut self, status: Register) {
        self.count_move(status, |writer| writer.field(writer.host.fields.drawn));
        self.end_offers([ZERO; 2]);
    }

    fn count_move(&mut self, status: Register, chosen: impl FnOnce(&mut Self) -> Word) {
        let fields = &self.host.fields;
        let is_traced = self.flag(fields.is_traced);
        self.provided(is_traced, true, |writer| {
            let (len, room) = (writer.field(fields.trail.len), writer.field(fields.trail.room));
            let has_room = writer.is_below(len, room);
            writer.require(has_room);
            let (trail, entry) = (writer.field(fields.trail.address), [writer.number(status), chosen(writer)]);
            let slot = writer.item(trail, len, 16);
            writer.store_all(slot, &entry);
            writer.add_to_field(fields.trail.len, Known(1));
        });
        self.add_to_field(fields.left, ONES);
    }

    fn go_and_make(&mut self, make: Label, to: &Set) {
        let first = &self.plan.code[make as usize];
        if flow::is_made_at_once(first) {
            self.make_move(first, None, Some(to.clone()));
        }
        self.jump(make + Label::from(flow::is_made_at_once(first)));
    }

    pub(super) fn choose_cell(&mut self, cells: Register, status: Register, stuck: Label, make: Label, base: u64) {
        let cells = [self.set(cells)];
        self.go_if_empty(&cells, stuck);
        self.stop_unless_moves_left(status, |writer| writer.offer(&cells[0], Known(base), make));
        let drawn = self.draw(&cells);
        self.commit(&drawn, status, [Word::of(Move(base).fields().0), drawn.cell], |writer| {
            writer.add(Known(base), drawn.cell)
        });
        self.go_and_make(make, &drawn.as_set);
    }

    pub(super) fn choose_step(&mut self, steps: &[StepOffer], status: Register, stuck: Label) {
        if steps.is_empty() {
            return self.jump(stuck);
        }
        let targets: Vec<Set> = steps.iter().map(|step| self.step(&step.targets)).collect();
        self.go_if_empty(&targets, stuck);
        self.stop_unless_moves_left(status, |writer| writer.offer_steps(steps, &targets));
        let drawn = self.draw(&targets);
        let table = self.keep(steps.iter().map(|step| [i64::from(step.by) as u64, step.base]).collect());
        let step = self.item(table, drawn.among, 16);
        let by = self.load(step, 0);
        let from = self.subtract(drawn.cell, by);
        self.commit(&drawn, status, [from, drawn.cell], |writer| {
            let base = writer.load(step, 8);
            writer.item(base, drawn.cell, FROM_AND_TO as usize)
        });
        let mut passed = 0;
        for alike in steps.chunk_by(|a, b| a.make == b.make) {
            let later = self.point();
            passed += alike.len();
            if passed < steps.len() {
                let is_among = self.is_below(drawn.among, Word::of(passed));
                self.fork_if(is_among, false, later);
            }
            self.go_and_make(alike[0].make, &drawn.as_set);
            self.resume(later);
        }
    }

    pub(super) fn choose_sowing(
        &mut self,
        cells: Register,
        status: Register,
        stuck: Label,
        make: Label,
        base: u64,
        paths: &[SowingPath],
    ) {
        let cells = [self.set(cells)];
        self.go_if_empty(&cells, stuck);
        self.stop_unless_moves_left(status, |writer| _ = writer.delegate(writer.host.helpers.offer_sowings));
        let drawn = self.draw(&cells);
        let to = self.landing(drawn.cell, paths);
        self.commit(&drawn, status, [drawn.cell, to], |writer| {
            let from = writer.item(Known(base), drawn.cell, 1 << Move::FROM_SHIFT);
            writer.add(from, to)
        });
        self.jump(make);
    }

    /// Chooses among the moves on offer.
    pub(super) fn choose(&mut self, status: Register) {
        self.stop_unless_moves_left(status, |_| {});
        let make = self.delegate(self.host.helpers.choose);
        // The moves were most likely offered just before, and a comparison is quicker than the table of all entries.
        let earlier = self.plan.code[..self.at].iter().rev();
        let offering = earlier.take_while(|op| flow::goes_on(op) || matches!(op, Instruction::Jump { .. }));
        let mut likely: Vec<Label> = offering.flat_map(flow::makes).collect();
        likely.dedup();
        for label in likely.iter().filter(|_| likely.len() <= 2) {
            let is_it = self.is_equal(make, Known((*label).into()));
            self.jump_if(is_it, true, *label);
        }
        self.go_to(make);
    }

    /// Ends the present block with a jump to an entry that is not known before play.
    pub(super) fn go_to(&mut self, label: Word) {
        let label = self.value(label);
        self.builder.ins().jump(self.dispatch, &[BlockArg::Value(label)]);
    }
}
