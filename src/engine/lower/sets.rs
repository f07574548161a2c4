//! Rewrites of sets. They give one form to the many ways of writing the same cells.

use super::graph::{Graph, Kind, NodeId};
use super::tables;
use crate::engine::plan::Along;
use crate::model::bits::CellSet;

/// Longer intersections are left as they are written.
const MOST_FACTORS: usize = 8;

impl Graph<'_> {
    pub(super) fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.make(Kind::And, &[a, b])
    }

    pub(super) fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.make(Kind::Or, &[a, b])
    }

    pub(super) fn and_not(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.make(Kind::AndNot, &[a, b])
    }

    /// Each cell moved `by` places, if it lands in `mask`.
    pub(super) fn shift(&mut self, set: NodeId, by: i32, mask: CellSet) -> NodeId {
        let mask = self.cells(mask & tables::shifted(self.board, &self.board.all, by));
        self.make(Kind::Shift(by), &[set, mask])
    }

    /// The set if the condition holds, and otherwise nothing.
    pub(super) fn only_if(&mut self, condition: NodeId, set: NodeId) -> NodeId {
        let nothing = self.nothing();
        self.make(Kind::If, &[condition, set, nothing])
    }

    pub(super) fn simplify_set(&mut self, kind: &Kind, args: &[NodeId]) -> Option<NodeId> {
        if args.iter().any(|arg| self[*arg].may_fault) {
            return None;
        }
        let first = self.as_cells(*args.first()?);
        match *kind {
            Kind::And => self.intersection(args),
            Kind::Or => self.union(args[0], args[1]),
            Kind::AndNot => self.difference(args[0], args[1]),
            Kind::Row(table) => Some(self.cells(self.tables.get(table)[self.as_number(args[0])? as usize])),
            Kind::Shift(by) => {
                let mask = self.as_cells(args[1])?;
                match (first, self.parts(args[0])) {
                    (Some(cells), _) => Some(self.cells(tables::shifted(self.board, &cells, by) & mask)),
                    _ if by == 0 || mask.is_empty() => Some(self.and(args[0], args[1])),
                    (_, (Kind::Shift(before), inner)) => {
                        let mask = mask & tables::shifted(self.board, &self.as_cells(inner[1])?, by);
                        Some(self.shift(inner[0], before + by, mask))
                    }
                    _ => None,
                }
            }
            Kind::Image(table) => self.simplify_image(table, args[0]),
            Kind::Walk(..) | Kind::Group(_) | Kind::Gather { .. } if first.is_some_and(|cells| cells.is_empty()) => {
                Some(args[0])
            }
            Kind::Walk(Along::Jump, _) if self[args[1]].contents == 0 => Some(self.nothing()),
            Kind::Gather { needs, .. } if self.tables.get(needs).is_empty() => Some(self.nothing()),
            _ => None,
        }
    }

    /// The sets that an intersection is made of.
    pub(super) fn factors(&self, id: NodeId) -> Vec<NodeId> {
        let (mut factors, mut rest) = (Vec::new(), id);
        while self[rest].kind == Kind::And && factors.len() < MOST_FACTORS {
            factors.push(self[rest].args[1]);
            rest = self[rest].args[0];
        }
        factors.push(rest);
        factors
    }

    /// Joins the constants into one mask, and the tests of what cells hold into one; these go last.
    fn intersection(&mut self, args: &[NodeId]) -> Option<NodeId> {
        let mut factors = [self.factors(args[0]), self.factors(args[1])].concat();
        if factors.len() > MOST_FACTORS {
            return None;
        }
        let (mut mask, mut wanted) = (self.board.all, self.contents);
        factors.retain(|factor| {
            match &self[*factor].kind {
                Kind::Cells(cells) => mask = mask & **cells,
                Kind::Holding(contents) => wanted &= contents,
                _ => return true,
            }
            false
        });
        factors.sort_unstable();
        factors.dedup();
        let possible = factors.iter().fold(self.contents, |contents, factor| contents & self[*factor].contents);
        if mask.is_empty() || possible & wanted == 0 {
            return Some(self.nothing());
        }
        let is_switch = |factor: &NodeId| {
            self[*factor].kind == Kind::If
                && self.as_cells(self[*factor].args[1]) == Some(self.board.all)
                && self[self[*factor].args[2]].contents == 0
        };
        if let Some(at) = factors.iter().position(is_switch) {
            let condition = self[factors.remove(at)].args[0];
            let start = [self.cells(mask), self.holding(wanted)];
            let rest = factors.into_iter().chain([start[1]]).fold(start[0], |all, factor| self.and(all, factor));
            return Some(self.only_if(condition, rest));
        }
        if mask != self.board.all
            && let Some(at) = factors.iter().position(|factor| matches!(self[*factor].kind, Kind::Shift(_)))
            && let (Kind::Shift(by), shift) = self.parts(factors[at])
        {
            factors[at] = self.shift(shift[0], by, mask & self.as_cells(shift[1])?);
            mask = self.board.all;
        }
        if possible & !wanted != 0 {
            factors.push(self.holding(wanted));
        }
        if mask != self.board.all || factors.is_empty() {
            factors.push(self.cells(mask));
        }
        factors.into_iter().reduce(|all, factor| self.as_it_is(Kind::And, &[all, factor]))
    }

    fn union(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let is_all = |id: NodeId| self.as_cells(id) == Some(self.board.all);
        match (self[a].kind.clone(), self[b].kind.clone()) {
            _ if a == b || self[b].contents == 0 || is_all(a) => Some(a),
            _ if self[a].contents == 0 || is_all(b) => Some(b),
            (Kind::Cells(a), Kind::Cells(b)) => Some(self.cells(*a | *b)),
            (Kind::Holding(a), Kind::Holding(b)) => Some(self.holding(a | b)),
            _ if let Some(sight) = self.slide_or_hit(a, b).or_else(|| self.slide_or_hit(b, a)) => Some(sight),
            (Kind::And, Kind::And) if let Some((common, [a, b])) = self.common_contents(a, b) => {
                let either = self.or(a, b);
                Some(self.and(either, common))
            }
            _ => (a > b).then(|| self.as_it_is(Kind::Or, &[b, a])),
        }
    }

    /// A slide and some of the pieces that end it are found by one look along the rays.
    fn slide_or_hit(&mut self, slide: NodeId, hits: NodeId) -> Option<NodeId> {
        let (Kind::Walk(Along::Slide, ways), args) = self.parts(slide) else { return None };
        let mut factors = self.factors(hits);
        factors.remove(
            factors
                .iter()
                .position(|factor| self[*factor].kind == Kind::Walk(Along::Hit, ways) && self[*factor].args == args)?,
        );
        let wanted = factors.into_iter().fold(self.all(), |wanted, factor| self.and(wanted, factor));
        let (sight, kept) = (self.make(Kind::Walk(Along::Sight, ways), &args), self.or(args[1], wanted));
        Some(self.and(sight, kept))
    }

    /// A test of what cells hold that two intersections share, and each of them without it.
    fn common_contents(&mut self, a: NodeId, b: NodeId) -> Option<(NodeId, [NodeId; 2])> {
        let sides = [self.factors(a), self.factors(b)];
        let common = *sides[0]
            .iter()
            .find(|factor| matches!(self[**factor].kind, Kind::Holding(_)) && sides[1].contains(factor))?;
        let all = self.all();
        Some((
            common,
            sides.map(|factors| {
                factors.into_iter().filter(|factor| *factor != common).fold(all, |rest, factor| self.and(rest, factor))
            }),
        ))
    }

    fn difference(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let rest = match self.parts(b) {
            _ if a == b || self[a].contents == 0 => self.nothing(),
            _ if self[a].contents & self[b].contents == 0 => self.all(),
            (Kind::Cells(cells), _) => self.cells(self.board.all - *cells),
            (Kind::Holding(contents), _) => self.holding(!contents),
            (Kind::AndNot, inner) if self.as_cells(inner[0]) == Some(self.board.all) => inner[1],
            // What lacks a certain neighbour has another, or has none: `empty - step(empty, up)` is one step.
            (Kind::Shift(by), inner) if let Kind::Holding(contents) = self[inner[0]].kind => {
                let (mask, others) = (self.as_cells(inner[1])?, self.holding(!contents));
                let parts = [self.shift(others, by, mask), self.cells(self.board.all - mask)];
                self.or(parts[0], parts[1])
            }
            _ => return None,
        };
        Some(self.and(a, rest))
    }

    fn simplify_image(&mut self, table: usize, set: NodeId) -> Option<NodeId> {
        let rows = self.tables.get(table);
        let through = |sets: &[CellSet]| sets.iter().map(|set| tables::image(&rows, set)).collect();
        match self.parts(set) {
            (Kind::Cells(cells), _) => Some(self.cells(tables::image(&rows, &cells))),
            (Kind::Row(inner), index) => Some(self.row(through(&self.tables.get(inner)), index[0])),
            (Kind::Gather { needs, gives }, from) => {
                let gives = self.tables.add(through(&self.tables.get(gives)));
                Some(self.make(Kind::Gather { needs, gives }, &from))
            }
            _ => {
                let (steps, nothing) = (tables::by_distance(self.board, &rows, 2)?, self.nothing());
                Some(steps.into_iter().fold(nothing, |all, (by, reach)| {
                    let step = self.shift(set, by, reach);
                    self.or(all, step)
                }))
            }
        }
    }
}
