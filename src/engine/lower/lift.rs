//! Turns a test of one cell into the set of all the cells that pass it.
//!
//! Nothing handed to these functions may fault.

use super::graph::{Graph, Kind, NodeId, Sort, Variable};
use super::tables;
use crate::engine::plan::Along;
use crate::model::typed::Op;

impl Graph<'_> {
    /// The cells for which the condition holds when `cell` is each of them.
    pub(super) fn lift(&mut self, condition: NodeId, cell: Variable) -> Option<NodeId> {
        self.burn(1)?;
        let all = self.all();
        if !self.reads(condition, cell) {
            return Some(self.only_if(condition, all));
        }
        let (kind, args) = self.parts(condition);
        let lifted = |graph: &mut Self, arg: usize| crate::language::deep(|| graph.lift(args[arg], cell));
        match kind {
            Kind::Not => lifted(self, 0).map(|cells| self.and_not(all, cells)),
            Kind::Both | Kind::Either => {
                let sides = [lifted(self, 0)?, lifted(self, 1)?];
                Some(self.make(if kind == Kind::Both { Kind::And } else { Kind::Or }, &sides))
            }
            Kind::If => {
                let sides = [lifted(self, 1)?, lifted(self, 2)?];
                self.by_cell(args[0], cell, sides)
            }
            Kind::Some => self.origins(args[0], cell, all),
            Kind::Entry(_) => {
                let entries = self.entries_by(condition, cell)?;
                Some(self.cells(self.board.all.iter().filter(|cell| entries[cell.index()] != 0).collect()))
            }
            Kind::Equal
                if let Some(cells) =
                    self.one_group(args[0], args[1], cell).or_else(|| self.one_group(args[1], args[0], cell)) =>
            {
                Some(cells)
            }
            Kind::Equal if self[args[0]].sort == Sort::Set => {
                let other = args[usize::from(self.is_single_of(args[0], cell))];
                (args.iter().any(|arg| self.is_single_of(*arg, cell)) && !self.reads(other, cell)).then(|| {
                    let only = self.make(Kind::OnlyCell, &[other]);
                    self.single(only)
                })
            }
            Kind::Equal => self
                .compare(args[0], args[1], cell, |a, b| a == b)
                .or_else(|| self.compare(args[1], args[0], cell, |a, b| a == b)),
            Kind::Less => self
                .compare(args[0], args[1], cell, |a, b| a < b)
                .or_else(|| self.compare(args[1], args[0], cell, |a, b| b < a)),
            _ => None,
        }
    }

    /// The cells whose group is the whole of a set. Where steps go both ways, one of its cells answers for all.
    fn one_group(&mut self, group: NodeId, whole: NodeId, cell: Variable) -> Option<NodeId> {
        let (Kind::Group(neighbours), args) = self.parts(group) else { return None };
        let steps = self.tables.get(neighbours);
        let is_whole = args[1] == whole && self.is_single_of(args[0], cell) && !self.reads(whole, cell);
        (is_whole && *steps == tables::transposed(self.board, &steps)).then_some(())?;
        let seed = self.make(Kind::Lowest, &[whole]);
        let group = self.make(Kind::Group(neighbours), &[seed, whole]);
        let (is_one, some, all) = (self.is_subset(whole, group), self.some(whole), self.all());
        let cells = self.only_if(is_one, whole);
        Some(self.make(Kind::If, &[some, cells, all]))
    }

    /// The cells of the first set that meet the condition, and of the second that do not.
    fn by_cell(&mut self, condition: NodeId, cell: Variable, [then, otherwise]: [NodeId; 2]) -> Option<NodeId> {
        if !self.reads(condition, cell) {
            return Some(self.make(Kind::If, &[condition, then, otherwise]));
        }
        let meeting = crate::language::deep(|| self.lift(condition, cell))?;
        let sides = [self.and(then, meeting), self.and_not(otherwise, meeting)];
        Some(self.make(Kind::Or, &sides))
    }

    fn entries_by(&self, id: NodeId, cell: Variable) -> Option<std::sync::Arc<Vec<i64>>> {
        match self[id].kind {
            Kind::Entry(entries) if self[self[id].args[0]].kind == Kind::Local(cell, Sort::Number) => {
                Some(self.numbers.get(entries))
            }
            _ => None,
        }
    }

    /// Compares a small number that each cell has, such as its column, with one that is the same for all.
    fn compare(&mut self, own: NodeId, common: NodeId, cell: Variable, holds: fn(i64, i64) -> bool) -> Option<NodeId> {
        if let Kind::Height(piles) = self[own].kind
            && self.is_single_of(self[own].args[0], cell)
        {
            return self.by_height(piles, self.as_number(common)?, holds);
        }
        if let Some(cells) = self.by_distance(own, common, cell, holds) {
            return Some(cells);
        }
        let entries = self.entries_by(own, cell).filter(|_| !self.reads(common, cell))?;
        let (least, most) = (self[own].range.0.checked_sub(1)?, self[own].range.1.checked_add(1)?);
        most.checked_sub(least).filter(|spread| *spread <= 64)?;
        let passing = |number: i64| self.board.all.iter().filter(|cell| holds(entries[cell.index()], number)).collect();
        let table = (least..=most).map(passing).collect();
        let index = self.clamped(common, least, most);
        Some(self.row(table, index))
    }

    /// The cells whose piles compare so with a number.
    fn by_height(&mut self, piles: usize, number: i64, holds: fn(i64, i64) -> bool) -> Option<NodeId> {
        let height = u32::try_from(number).ok()?;
        let (all, nothing) = (self.all(), self.nothing());
        let mut higher = |height: u32| self.make(Kind::Higher { height, piles }, &[]);
        let (above, from) = (higher(height), height.checked_sub(1).map_or(all, higher));
        let bands = [(-1, self.and_not(all, from)), (0, self.and_not(from, above)), (1, above)];
        let passing = bands.into_iter().filter(|(side, _)| holds(number + side, number));
        Some(passing.fold(nothing, |cells, (_, band)| self.or(cells, band)))
    }

    /// How far `number` is above `least`, once it is brought within these bounds.
    pub(super) fn clamped(&mut self, mut number: NodeId, least: i64, most: i64) -> NodeId {
        let (low, high) = (self.number(least), self.number(most));
        if self[number].range.0 < least {
            number = self.calculate(Op::Max, number, low);
        }
        if self[number].range.1 > most {
            number = self.calculate(Op::Min, number, high);
        }
        self.calculate(Op::Subtract, number, low)
    }

    /// The cells for which `set` meets `targets` when `cell` is each of them: every step is run backwards.
    fn origins(&mut self, set: NodeId, cell: Variable, targets: NodeId) -> Option<NodeId> {
        self.burn(1)?;
        if !self.reads(set, cell) {
            let meets = self.meets(set, targets);
            return self.lift(meets, cell);
        }
        if let Some(table) = self.table_by(set, cell) {
            return Some(self.image(tables::transposed(self.board, &self.tables.get(table)), targets));
        }
        let (kind, mut args) = self.parts(set);
        if kind == Kind::And && self.reads(args[1], cell) {
            args.reverse();
        }
        let of = |graph: &mut Self, arg: usize, targets: NodeId| {
            crate::language::deep(|| graph.origins(args[arg], cell, targets))
        };
        let before = match kind {
            Kind::Between => return self.hidden_by(set, cell, targets),
            Kind::Or => {
                let sides = [of(self, 0, targets)?, of(self, 1, targets)?];
                return Some(self.make(Kind::Or, &sides));
            }
            Kind::If => {
                let sides = [of(self, 1, targets)?, of(self, 2, targets)?];
                return self.by_cell(args[0], cell, sides);
            }
            _ if args.iter().skip(1).any(|arg| self.reads(*arg, cell)) => return None,
            Kind::And | Kind::AndNot => self.make(kind, &[targets, args[1]]),
            Kind::Image(table) => self.image(tables::transposed(self.board, &self.tables.get(table)), targets),
            Kind::Shift(by) => {
                let mask = tables::shifted(self.board, &self.as_cells(args[1])?, -by);
                self.shift(targets, -by, mask)
            }
            Kind::Walk(walk, directions) => self.walked_back(walk, directions, &args, targets)?,
            _ => return None,
        };
        of(self, 0, before)
    }

    /// The cells from which a walk reaches one of `targets`.
    fn walked_back(&mut self, walk: Along, directions: usize, args: &[NodeId], targets: NodeId) -> Option<NodeId> {
        let reversed = self.directions.get(directions).times(-1);
        let is_straight = tables::fan_of_rays(self.board, &reversed, self.width).is_some();
        let reversed = self.directions.add(reversed);
        let back = |graph: &mut Self, walk: Along, from: NodeId| {
            graph.make(Kind::Walk(walk, reversed), &[&[from], &args[1..]].concat())
        };
        match walk {
            Along::Jump | Along::Sight => Some(back(self, walk, targets)),
            Along::Slide if is_straight && self.as_cells(targets) == Some(self.board.all) => {
                Some(self.image(tables::steps(self.board, &self.directions.get(reversed)), args[1]))
            }
            Along::Slide | Along::Hit => {
                let ends =
                    if walk == Along::Slide { self.and(targets, args[1]) } else { self.and_not(targets, args[1]) };
                let sides = [back(self, Along::Slide, ends), back(self, Along::Hit, ends)];
                Some(self.make(Kind::Or, &sides))
            }
            Along::Flanked if is_straight && self.as_cells(targets) == Some(self.board.all) => {
                Some(self.make(Kind::Flankers(reversed), &[args[2], args[1]]))
            }
            Along::Flanked | Along::FlankedExactly => None,
        }
    }
}
