//! Puts moves on offer.

use super::Exit;
use super::sets::Set;
use super::words::Word::{self, Known};
use super::writer::Writer;
use crate::engine::plan::{FROM_AND_TO, Label, Reach, StepOffer, TO_ONLY};
use crate::model::position::Move;
use crate::model::typed::MOST_MOVES;

/// The offers so far, and the moves in them.
type Totals = [Word; 2];

impl Writer<'_> {
    /// Makes sure that so many more offers fit the list, and cannot pass the limit on moves.
    fn begin_offers(&mut self, most: Word) -> Totals {
        let fields = &self.host.fields;
        let (len, count, room) =
            (self.field(fields.offers.len), self.field(fields.offer_count), self.field(fields.offers.room));
        let (last, highest) = (self.add(len, most), self.item(count, most, self.host.no_cell));
        let overflows = self.is_below(room, last);
        self.leave_if(overflows, true, Exit::Declined);
        self.require_below(highest, MOST_MOVES);
        [len, count]
    }

    /// An empty offer is written too, and then not counted, which needs no branch.
    fn add_offer(&mut self, [len, count]: Totals, cells: &Set, base: Word, stride: u64, make: Label) -> Totals {
        let list = self.field(self.host.fields.offers.address);
        let slot = self.item(list, len, 8 * (self.width + 4));
        self.store_all(slot, &[cells, &[base, Known(stride), Known(make.into()), count][..]].concat());
        let moves = self.count(cells);
        let added = self.one_if_any(moves);
        [self.add(len, added), self.add(count, moves)]
    }

    pub(super) fn end_offers(&mut self, [len, count]: Totals) {
        self.set_field(self.host.fields.offers.len, len);
        self.set_field(self.host.fields.offer_count, count);
    }

    pub(super) fn offer(&mut self, cells: &Set, base: Word, make: Label) {
        let totals = self.begin_offers(Known(1));
        let totals = self.add_offer(totals, cells, base, TO_ONLY, make);
        self.end_offers(totals);
    }

    pub(super) fn offer_steps(&mut self, steps: &[StepOffer], targets: &[Set]) {
        let mut totals = self.begin_offers(Word::of(steps.len()));
        for (step, cells) in steps.iter().zip(targets) {
            totals = self.add_offer(totals, cells, Known(step.base), FROM_AND_TO, step.make);
        }
        self.end_offers(totals);
    }

    pub(super) fn offer_each(&mut self, [origins, blocked, keep]: [Set; 3], reach: &Reach, base: u64, make: Label) {
        self.require_cells_below(&origins, self.host.no_cell);
        let pieces = self.count(&origins);
        let totals = self.begin_offers(pieces);
        let (totals, work) = (self.variables(&totals), self.multiply(pieces, 2 + self.width as u64));
        self.count_work(work);
        self.each_cell(&origins, |writer, from| {
            let reached = match reach {
                Reach::Rows(rows) => writer.unchecked_row(Word::address(rows), from),
                Reach::Sight(lines) => {
                    writer.sight_from_cell(from, &blocked, Word::address(&lines.rays), [lines.ups, lines.downs])
                }
            };
            let (cells, before) = (writer.pairwise(&reached, Self::and, &keep), writer.read(&totals));
            let base = writer.item(Known(base), from, 1 << Move::FROM_SHIFT);
            let after = writer.add_offer([before[0], before[1]], &cells, base, TO_ONLY, make);
            writer.assign(&totals, &after);
        });
        let totals = self.read(&totals);
        self.end_offers([totals[0], totals[1]]);
    }
}
