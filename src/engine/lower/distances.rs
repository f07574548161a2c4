//! Turns tests of what lies between one cell and another into sets of the other cells.

use super::graph::{Graph, Kind, NodeId, Sort, Variable};
use super::tables;
use crate::engine::plan::Along;
use crate::model::bits::{Cell, CellSet};
use crate::model::board::Shape;
use crate::model::typed::Op;

/// Sets in a table by cell and distance.
const MOST_ROWS: i64 = 12_000;

impl Graph<'_> {
    /// The number of the other end, if this is what lies between `cell` and a cell that does not depend on it.
    fn other_end(&self, set: NodeId, cell: Variable) -> Option<NodeId> {
        // Elsewhere two cells can be joined by several lines.
        let has_straight_lines = matches!(self.board.shape, Shape::Grid | Shape::Stack | Shape::Hexagons);
        let (Kind::Between, &[a, b], true) = (&self[set].kind, &self[set].args[..], has_straight_lines) else {
            return None;
        };
        let is_end = |(end, other): &(NodeId, NodeId)| {
            self[*end].kind == Kind::Local(cell, Sort::Number) && !self.reads(*other, cell)
        };
        [(a, b), (b, a)].into_iter().find(is_end).map(|(_, other)| other)
    }

    /// The cells that `targets` hide from the other end: those in line with it that it cannot see.
    pub(super) fn hidden_by(&mut self, between: NodeId, cell: Variable, targets: NodeId) -> Option<NodeId> {
        let (end, board, around) = (self.other_end(between, cell)?, self.board, self.board.around());
        self.burn(board.span())?;
        let in_line = tables::by_cell(board, |cell| around.iter().flat_map(|way| board.ray(cell, way)).collect());
        let (in_line, all, around) = (self.row(in_line, end), self.all(), self.directions.add(around));
        let args = [self.single(end), self.and_not(all, targets), self.nothing(), self.number(0)];
        let seen = self.make(Kind::Walk(Along::Sight, around), &args);
        Some(self.and_not(in_line, seen))
    }

    /// The cells for which `own`, a count of the cells between, compares so with a number that is the same for all.
    pub(super) fn by_distance(
        &mut self,
        own: NodeId,
        common: NodeId,
        cell: Variable,
        holds: fn(i64, i64) -> bool,
    ) -> Option<NodeId> {
        let (count, offset) = match self.parts(own) {
            (Kind::Calculate(Op::Add), sides) => {
                (sides[0], self.as_number(sides[1]).filter(|offset| offset.unsigned_abs() < 64)?)
            }
            _ => (own, 0),
        };
        (self[count].kind == Kind::Count && !self.reads(common, cell)).then_some(())?;
        let (end, board) = (self.other_end(self[count].args[0], cell)?, self.board);
        // A table for every value of `common` saves bringing it within bounds.
        let (cells, longest) = (board.span() as i64 + 1, board.width.max(board.height).max(board.levels) as i64);
        let fits = |(least, most): &(i64, i64)| most.saturating_sub(*least) < MOST_ROWS / cells;
        let (least, most) = [self[common].range, (offset - 1, offset + longest)].into_iter().find(fits)?;
        self.burn((cells * (most - least + 1)) as usize / 8)?;

        let (around, mut table) = (board.around(), Vec::new());
        for from in (0..=board.span()).map(Cell::new) {
            let mut rings = vec![CellSet::EMPTY; longest as usize];
            for way in around.iter().filter(|_| from.index() < board.span() && board.all.contains(from)) {
                board.ray(from, way).enumerate().skip(1).for_each(|(between, to)| rings[between].insert(to));
            }
            rings[0] = rings.iter().fold(board.all, |rest, ring| rest - *ring);
            table.extend((least..=most).map(|number| {
                let passing = (offset..).zip(&rings).filter(|(own, _)| holds(*own, number));
                passing.fold(CellSet::EMPTY, |cells, (_, ring)| cells | *ring)
            }));
        }
        let column = self.clamped(common, least, most);
        let row = self.entry((0..cells).map(|end| end * (most - least + 1)).collect(), end);
        let index = self.calculate(Op::Add, row, column);
        Some(self.row(table, index))
    }
}
