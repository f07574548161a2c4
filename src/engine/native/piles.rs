//! Piles whose pieces are all of one sort, so that each is a count.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, types};

use super::Exit;
use super::changes::EMPTY;
use super::sets::Set;
use super::words::Word::{self, Held, Known};
use super::words::{ONES, ZERO};
use super::writer::Writer;
use crate::engine::plan::{Register, SowingPath};
use crate::model::position::Piles;

/// On larger boards, helpers go through the piles.
const MOST_CELLS: usize = 32;
/// A table says what sowing adds to every cell, for piles below this height.
const HEIGHTS_SOWN: usize = 32;
/// Each such table is large, so none is made once the code has this many of any sort.
const MOST_TABLES: usize = 64;

impl<'a> Writer<'a> {
    pub(super) fn counted_piles(&self) -> Option<&'a Piles> {
        self.host.layout.piles.as_ref().filter(|piles| piles.sorts.len() == 1)
    }

    /// `piles` is the word of the first cell.
    fn pile(&mut self, piles: usize, cell: Word) -> Word {
        let address = self.item(Held(self.memory), cell, 8);
        self.load(address, 8 * piles)
    }

    pub(super) fn total_height(&mut self, piles: Register, cells: &Set) -> Word {
        let (total, count) = (self.variables(&[ZERO]), self.count(cells));
        let work = self.shift_down(count, Known(1));
        self.count_work(work);
        self.each_cell(cells, |writer, cell| {
            let (before, height) = (writer.read(&total)[0], writer.pile(piles.into(), cell));
            let after = writer.add(before, height);
            writer.assign(&total, &[after]);
        });
        self.read(&total)[0]
    }

    /// The cells whose piles are higher than this. `None` on a large board.
    pub(super) fn higher(&mut self, piles: Register, height: u32) -> Option<Word> {
        let cells = self.counted_piles().map(|_| self.host.no_cell).filter(|cells| *cells <= MOST_CELLS)?;
        let mut found = ZERO;
        for cell in (0..cells).rev() {
            let pile = self.word(usize::from(piles) + cell);
            let is_higher = self.is_below(Known(height.into()), pile);
            let bit = self.one_if(is_higher);
            found = self.item(bit, found, 2);
        }
        self.count_work(Word::of(cells / 4));
        Some(found)
    }

    /// Where the last piece of a pile falls, along paths that are rings.
    pub(super) fn landing(&mut self, from: Word, paths: &[SowingPath]) -> Word {
        let table =
            self.keep(paths.iter().map(|path| [path.cells.as_ptr().expose_provenance(), path.cells.len()]).collect());
        self.require_below(from, paths.len());
        let (path, pieces) =
            (self.item(table, from, 16), self.pile(self.counted_piles().map_or(0, |piles| piles.at), from));
        let (length, last) = (self.load(path, 8), self.add(pieces, ONES));
        let (step, is_in_first_lap) = (self.variables(&[last]), self.is_below(last, length));
        self.provided(is_in_first_lap, false, |writer| {
            writer.require(length);
            let (last, length) = (writer.value(last), writer.value(length));
            let rest = Held(writer.builder.ins().urem(last, length));
            writer.assign(&step, &[rest]);
        });
        let (cells, step) = (self.load(path, 0), self.read(&step)[0]);
        let landing = self.item(cells, step, 2);
        self.load_as(types::I16, landing)
    }

    /// `None` if it is to have no table.
    pub(super) fn sow(&mut self, paths: &[SowingPath]) -> Option<()> {
        (self.tables.len() < MOST_TABLES).then_some(())?;
        let (piles, cells) = (self.counted_piles().filter(|_| (2..=MOST_CELLS).contains(&paths.len()))?, paths.len());
        let ([high, past], from) = ([self.point(), self.point()], self.number(self.plan.registers.from));
        self.require_below(from, cells);
        let pieces = self.pile(piles.at, from);
        let is_low = self.is_below(pieces, Word::of(HEIGHTS_SOWN));
        self.fork_if(is_low, false, high);
        let rows = (0..cells).flat_map(|from| (0..HEIGHTS_SOWN).flat_map(move |pieces| sowing(from, pieces, paths)));
        let (table, index) = (self.keep(rows.collect()), self.item(pieces, from, HEIGHTS_SOWN));
        let row = self.item(table, index, 8 * (cells + 3));

        let (flags, address) = (MemFlagsData::new().with_notrap(), self.value(row));
        let mut sums = Vec::new();
        // Two piles at a time. With an odd number, the last pair overlaps the one before it.
        for at in (0..cells).step_by(2).map(|at| at.min(cells - 2)) {
            let place = 8 * (piles.at + at) as i32;
            let before = self.builder.ins().load(types::I64X2, flags, self.memory, place);
            let added = self.builder.ins().load(types::I64X2, flags, address, 8 * at as i32);
            sums.push((place, self.builder.ins().iadd(before, added)));
        }
        let bits = sums.iter().map(|(_, sum)| *sum).reduce(|a, b| self.builder.ins().bor(a, b))?;
        let safe_bits = self.value(Known(piles.largest.ilog2().into()));
        let excess = self.builder.ins().ushr(bits, safe_bits);
        let may_overflow = Held(self.builder.ins().vany_true(excess));
        self.leave_if(may_overflow, true, Exit::Declined);
        sums.into_iter().for_each(|(place, sum)| _ = self.builder.ins().store(flags, sum, self.memory, place));
        self.forget_memory();

        let [reached, emptied, work] = [0, 1, 2].map(|at| vec![self.load(row, 8 * (cells + at))]);
        self.exchange(EMPTY, &reached, &emptied);
        let (layout, sort) = (&self.host.layout, piles.sorts[0]);
        for shown in [sort.owner.map(|owner| layout.player_at(owner)), layout.kind_at(sort.kind)].into_iter().flatten()
        {
            self.exchange(shown as Register, &emptied, &reached);
        }
        self.count_work(work[0]);
        self.jump(past);
        self.resume(high);
        self.seldom();
        self.try_delegating(self.host.helpers.change);
        self.join(past);
        Some(())
    }
}

/// What sowing a pile adds to each cell, then the cells that it reaches, the one that it empties, and its work.
fn sowing(from: usize, pieces: usize, paths: &[SowingPath]) -> Vec<u64> {
    let (mut row, mut reached) = (vec![0_u64; paths.len()], 0);
    row[from] = (pieces as u64).wrapping_neg();
    for cell in paths[from].cells.iter().cycle().take(pieces).map(|cell| usize::from(*cell)) {
        row[cell] = row[cell].wrapping_add(1);
        reached |= 1 << cell;
    }
    row.extend([reached, 1 << from & !reached, paths[from].steps(pieces as u64) / 2]);
    row
}
