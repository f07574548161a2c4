//! Looks for the members of families.

use super::sets::Set;
use super::words::Word::{self, Known};
use super::words::{ONES, ZERO};
use super::writer::Writer;
use crate::engine::plan::{Label, Pairs, Quad, Register, Shapes};

/// Words of shapes or pairs, beyond which a helper's vectors are quicker.
const MOST_WORDS: usize = 16;

/// The words of each pair that gives something: those that it needs, and then those that it gives.
fn one_by_one(quads: &[Quad], width: usize) -> Vec<Vec<u64>> {
    let pairs =
        quads.chunks(2 * width).flat_map(|four| (0..4).map(|lane| four.iter().map(|words| words[lane]).collect()));
    pairs.filter(|pair: &Vec<u64>| pair[width..].iter().any(|word| *word != 0)).collect()
}

impl Writer<'_> {
    /// `None` where a helper is quicker.
    pub(super) fn has_shape(&mut self, set: &Set, shapes: &Shapes) -> Option<Word> {
        let lanes: Vec<usize> = (0..4).filter(|lane| shapes.anchors.iter().any(|words| words[*lane] != 0)).collect();
        (lanes.len() * shapes.needed * self.width <= MOST_WORDS).then_some(())?;
        let mut found = Set::new();
        for lane in lanes {
            let mut left = set.clone();
            for by in shapes.rounds.iter().map(|round| round[lane]).filter(|by| *by > 0) {
                let mut mask = vec![ONES; self.width];
                mask[self.width - 1] = Known(u64::MAX.unbounded_shr(by as u32));
                let moved = self.shifted(&left, -(by as i32), &mask);
                left = self.pairwise(&left, Self::and, &moved);
            }
            let anchors: Set = shapes.anchors.iter().map(|words| Known(words[lane])).collect();
            found.extend(self.pairwise(&left, Self::and, &anchors));
        }
        Some(self.any(&found))
    }

    /// Gathers for a set that differs from the one in `seen`. If it has one more cell, only the pairs there are new.
    pub(super) fn gather_again(&mut self, to: Register, from: Register, seen: Register, pairs: &Pairs) {
        let (width, [afresh, past]) = (self.width, [self.point(), self.point()]);
        let by_cell: Vec<_> = pairs.through.iter().map(|quads| one_by_one(quads, width)).collect();
        if let Some(most) = by_cell.iter().map(Vec::len).max().filter(|most| most * width <= MOST_WORDS) {
            let (lost, gained) = (self.any_of(seen, Self::without, from), self.combine(from, Self::without, seen));
            let (count, cell) = (self.count(&gained), self.first(&gained));
            let others = self.xor(count, Known(1));
            let is_unusual = self.or(lost, others);
            self.fork_if(is_unusual, true, afresh);
            self.require_below(cell, by_cell.len());
            // Each cell has its pairs, padded to one length, and then the work.
            let row_len = 2 * width * most + 1;
            let table = self.keep_for(std::ptr::from_ref(pairs).addr(), || {
                let row = |(listed, quads): (&Vec<Vec<u64>>, &[Quad])| {
                    let words = listed.concat().into_iter().chain(std::iter::repeat(0));
                    words.take(row_len - 1).chain([Pairs::work(quads)])
                };
                by_cell.iter().zip(pairs.through.iter().map(Box::as_ref)).flat_map(row).collect()
            });
            let (row, set, mut given) = (self.item(table, cell, 8 * row_len), self.set(from), self.set(to));
            for pair in 0..most {
                let (needs, gives) = (self.load_set(row, 2 * pair), self.load_set(row, 2 * pair + 1));
                let missing = self.pairwise(&needs, Self::without, &set);
                let is_missing = self.any(&missing);
                let gift = self.select_set(is_missing, &vec![ZERO; width], &gives);
                given = self.pairwise(&given, Self::or, &gift);
            }
            self.put(seen, &set);
            self.put(to, &given);
            let work = self.load(row, 8 * (row_len - 1));
            self.count_work(work);
            self.jump(past);
            self.resume(afresh);
        }
        self.delegate(self.host.helpers.gather);
        self.join(past);
    }

    pub(super) fn next_member(&mut self, index: Register, within: Register, cost: u32, goto: Label, rows: &[u64]) {
        let (members, before, outside) =
            (Word::of(rows.len() / self.width), self.number(index), self.flipped(within, -1));
        let (tried, end) = (self.variables(&[before]), self.point());
        let head = self.begin_loop();
        let latest = self.read(&tried)[0];
        let next = self.add(latest, Known(1));
        self.assign(&tried, &[next]);
        let is_member = self.is_below(next, members);
        self.jump_if(is_member, false, end);
        let member = self.unchecked_row(Word::address(rows), next);
        let astray = self.pairwise(&member, Self::and, &outside);
        let any = self.any(&astray);
        self.jump_if(any, true, head);
        self.join(end);

        let (found, start) = (self.read(&tried)[0], self.add(before, Known(1)));
        let passed = self.subtract(found, start);
        let scanned = self.multiply(passed, self.width as u64);
        let scanning = self.shift_down(scanned, Known(1));
        let work = self.add(scanning, Known(cost.into()));
        self.spend(work);
        let is_member = self.is_below(found, members);
        let kept = self.select(is_member, found, ZERO);
        self.set_number(index, kept);
        self.jump_if(is_member, true, goto);
    }
}
