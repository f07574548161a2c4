//! The machine code for each instruction of a plan.

#![deny(clippy::wildcard_enum_match_arm)]

use super::Exit;
use super::changes::EMPTY;
use super::words::Word::{self, Known};
use super::words::{ONES, ZERO};
use super::writer::Writer;
use crate::engine::plan::{Compute, Instruction, Label, Register, Test};
use crate::model::position::Status;
use crate::model::typed::Op;

/// More steps than this are offered by a helper's loop.
const MOST_STEPS: usize = 24;

impl Writer<'_> {
    pub(super) fn instruction(&mut self, op: &Instruction) {
        use Instruction::*;
        let (fields, helpers) = (&self.host.fields, &self.host.helpers);
        macro_rules! set {
            ($to:expr => $value:expr) => {{
                let value = $value;
                self.put($to, &value)
            }};
        }
        macro_rules! number {
            ($to:expr => $value:expr) => {{
                let value = $value;
                self.set_number($to, value)
            }};
        }
        macro_rules! jump {
            ($holds:expr, $when:expr, $goto:expr) => {{
                let holds = $holds;
                self.jump_if(holds, $when, $goto)
            }};
        }
        match *op {
            CopySet { to, from } => set!(to => self.set(from)),
            Union { to, a, b } => set!(to => self.combine(a, Self::or, b)),
            Intersect { to, a, b } => set!(to => self.combine(a, Self::and, b)),
            Subtract { to, a, b } => set!(to => self.combine(a, Self::without, b)),
            Step { to, ref step } => set!(to => self.step(step)),
            Row { to, index, ref rows } => {
                let index = self.number(index);
                set!(to => self.row(rows, index));
            }
            Select { to, a, b, yes, no } => {
                let (meets, yes, no) = (self.any_of(a, Self::and, b), self.set(yes), self.set(no));
                set!(to => self.select_set(meets, &yes, &no));
            }
            ImageByFan { to, from, ref fan } if self.is_small_fan(fan) => {
                let from = self.set(from);
                set!(to => self.image(&from, fan));
            }
            ImageByFan { .. } => _ = self.delegate(helpers.image_by_fan),
            Gather { to, from, seen: Some(seen), ref pairs } => {
                let has_changed = self.any_of(from, Self::xor, seen);
                self.provided(has_changed, true, |writer| writer.gather_again(to, from, seen, pairs));
            }
            Gather { .. } => _ = self.delegate(helpers.gather),
            Sight { to, from, through, keep, flip, ref fan } => {
                let sets = [self.set(from), self.flipped(through, -1), self.flipped(keep, flip)];
                self.sight(to, sets, fan);
            }
            SightFromCell { to, cell, through, keep, flip, ref lines } => {
                let (cell, blocked) = (self.number(cell), self.flipped(through, -1));
                self.require_below(cell, self.host.no_cell + 1);
                let (seen, keep) = (
                    self.sight_from_cell(cell, &blocked, Word::address(&lines.rays), [lines.ups, lines.downs]),
                    self.flipped(keep, flip),
                );
                set!(to => self.pairwise(&seen, Self::and, &keep));
            }
            Flanked { .. } => _ = self.delegate(helpers.flanked),
            Flankers { .. } => _ = self.delegate(helpers.flankers),
            GrowingGroup { when, to, halo, within, target, goto, .. } => {
                let (group, touching) = (self.set(to), self.combine(halo, Self::and, within));
                let (lost, gained) =
                    (self.combine(to, Self::without, within), self.pairwise(&touching, Self::without, &group));
                let has_changed = self.any(&[lost, gained].concat());
                self.provided(has_changed, true, |writer| _ = writer.delegate(helpers.growing_group));
                jump!(self.any_of(to, Self::and, target), when, goto);
            }

            Copy { to, from } => number!(to => self.number(from)),
            Entry { to, index, ref entries } => {
                let index = self.number(index);
                number!(to => self.entry(entries, index));
            }
            Add { to, a, b } => _ = self.compute(&self::Compute::Calculate { to, a, b, operation: Op::Add }),
            Count { to, set } => {
                let set = self.set(set);
                number!(to => self.count(&set));
            }
            Last { to } => {
                let field = self.status_field(Status::LAST);
                let cell = self.add(field, ONES);
                number!(to => self.select(field, cell, Word::of(self.host.no_cell)));
            }

            Jump { goto } => self.next = Some(goto.into()),
            IfMeets { a, b, when, goto } => jump!(self.any_of(a, Self::and, b), when, goto),
            IfWithin { a, b, when, goto } => jump!(self.any_of(a, Self::without, b), !when, goto),
            IfEqual { a, b, when, goto } => jump!(self.relate(a, Self::is_equal, b), when, goto),
            IfLess { a, b, when, goto } => jump!(self.relate(a, Self::is_less, b), when, goto),
            IfHasByTable { set, when, goto, ref answers } => {
                let set = self.number(set);
                self.require_below(set, answers.len());
                let answer = self.item(Word::address(answers), set, 1);
                jump!(self.load_as(cranelift_codegen::ir::types::I8, answer), when, goto);
            }
            IfHasByShapes { set, when, goto, ref shapes } => {
                let set = self.set(set);
                jump!(self.has_shape(&set, shapes).unwrap_or_else(|| self.delegate(helpers.has_by_shapes)), when, goto);
            }
            IfRepeated { times, when, goto, .. } => {
                let times = self.number(times);
                self.jump_if_repeated(times, when, goto);
            }
            IfOffers { when, goto } => jump!(self.field(fields.offer_count), when, goto),
            IfTrying { when, goto } => jump!(self.flag(fields.is_trying), when, goto),
            If { test: Test::Same { a, b }, when, goto } => jump!(self.any_of(a, Self::xor, b), !when, goto),
            If { test: Test::Loaded, when, goto } => jump!(self.is_loaded(), when, goto),
            If { test: Test::Stops, when, goto } => jump!(self.field(fields.left), !when, goto),
            If { when, goto, .. } => jump!(self.delegate(helpers.test), when, goto),

            NextCell { cell, rest, cost, goto } => self.next_cell(cell, rest, cost, goto),
            NextMember { index, within, cost, goto, ref rows } => self.next_member(index, within, cost, goto, rows),
            NextNumber { number, last, cost, goto } => {
                let (before, last) = (self.number(number), self.number(last));
                self.spend(Known(cost.into()));
                number!(number => self.add(before, Known(1)));
                jump!(self.is_less(before, last), true, goto);
            }

            Offer { cells, extra, shift, weight, make, base } if self.number(weight) == ZERO => {
                let (cells, extra) = (self.set(cells), self.number(extra));
                let base = self.item(Known(base), extra, 1 << shift);
                self.offer(&cells, base, make);
            }
            Offer { .. } => _ = self.try_delegating(helpers.offer),
            OfferSteps { ref offers } if offers.len() * self.width <= MOST_STEPS => {
                let targets: Vec<_> = offers.iter().map(|step| self.step(&step.targets)).collect();
                self.offer_steps(offers, &targets);
            }
            OfferSteps { .. } => _ = self.delegate(helpers.offer_steps),
            OfferMembers { .. } => _ = self.try_delegating(helpers.offer_members),
            OfferEach { origins, through, keep, flip, make, base, ref reach } if self.width <= 2 => {
                let sets = [self.set(origins), self.flipped(through, -1), self.flipped(keep, flip)];
                self.offer_each(sets, reach, base, make);
            }
            OfferEach { .. } => _ = self.try_delegating(helpers.offer_each),
            OfferSowings { .. } => _ = self.delegate(helpers.offer_sowings),
            Accept { status } => self.accept(status),
            Draw { .. } => {
                let check = self.try_delegating(helpers.draw);
                self.go_to(check);
            }
            Report(_) => self.leave(Exit::Reported),
            Record => self.record(),
            Choose { status } => self.choose(status),
            ChooseCell { cells, status, stuck, make, base } => self.choose_cell(cells, status, stuck, make, base),
            ChooseSowing { cells, status, stuck, make, base, ref paths } => {
                self.choose_sowing(cells, status, stuck, make, base, paths)
            }
            ChooseStep { status, stuck, ref offers } => self.choose_step(offers, status, stuck),

            Place { .. } | MovePiece { .. } | MoveOwnPiece { .. } => self.make_move(op, None, None),
            Remove { cells, sets } => {
                let cells = self.set(cells);
                self.update(EMPTY, Self::or, &cells);
                self.clear(&cells, self.width as Register, sets);
            }
            Transfer { cells, from, to } => {
                let pieces = self.combine(cells, Self::and, from);
                self.update(from, Self::xor, &pieces);
                self.update(to, Self::or, &pieces);
            }
            Dispatch => {
                let labels: Vec<i64> = self.plan.offering.iter().map(|label| (*label).into()).collect();
                let (player, len) = (self.status_field(Status::TO_MOVE), labels.len());
                self.require_below(player, len);
                let table = self.keep(labels);
                let entry = self.item(table, player, 8);
                let label = self.load(entry, 0);
                self.go_to(label);
            }
            Finish { .. } => {
                self.delegate(helpers.finish);
                self.leave(Exit::Stopped);
            }
            Compute(ref instruction) => {
                self.compute(instruction).unwrap_or_else(|| _ = self.try_delegating(helpers.compute))
            }
            Change(ref instruction) => self.change(instruction),
        }
    }

    pub(super) fn any_of(&mut self, a: Register, join: fn(&mut Self, Word, Word) -> Word, b: Register) -> Word {
        let joined = self.combine(a, join, b);
        self.any(&joined)
    }

    fn relate(&mut self, a: Register, relation: fn(&mut Self, Word, Word) -> Word, b: Register) -> Word {
        let (a, b) = (self.number(a), self.number(b));
        relation(self, a, b)
    }

    fn status_field(&mut self, bits: std::ops::Range<u32>) -> Word {
        let status = self.word(self.host.layout.len - 1);
        let field = self.shift_down(status, Known(bits.start.into()));
        self.and(field, Known((1 << bits.len()) - 1))
    }

    fn next_cell(&mut self, cell: Register, rest: Register, cost: u32, goto: Label) {
        let (cells, past) = (self.set(rest), self.point());
        let any = self.any(&cells);
        self.fork_if(any, false, past);
        self.spend(Known(cost.into()));
        let (first, others) = (self.first(&cells), self.without_first(&cells));
        self.set_number(cell, first);
        self.put(rest, &others);
        self.jump(goto);
        self.resume(past);
    }
}
