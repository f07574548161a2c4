//! Sorts the moves of a `move` rule by the distance that they go, so that all pieces move at once.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::{Graph, Kind, NodeId, Variable};
use super::tables;
use crate::engine::plan::Along;
use crate::model::bits::CellSet;

/// With more distances than this it is quicker to go through the pieces one by one.
const MOST_DISTANCES: usize = 8;

/// A set that depends on a cell `from`. It holds `from + d` if the node for the distance `d` does.
struct Split {
    listed: BTreeMap<i32, NodeId>,
    /// The node for all other distances.
    rest: NodeId,
}

impl Split {
    fn at(&self, distance: i32) -> NodeId {
        self.listed.get(&distance).copied().unwrap_or(self.rest)
    }
}

impl Graph<'_> {
    /// For each distance, the cells that a piece in `origins` reaches over it. Neither set may fault.
    pub(super) fn moves_by_distance(
        &mut self,
        origins: NodeId,
        from: Variable,
        targets: NodeId,
    ) -> Option<Vec<(i32, NodeId)>> {
        let mut moves = Vec::new();
        for (by, allowed) in self.finite_split(targets, from)? {
            let moved = self.shift(origins, by, self.board.all);
            moves.push((by, self.and(moved, allowed)));
        }
        moves.retain(|(by, reached)| *by != 0 && self[*reached].contents != 0);
        (moves.len() <= MOST_DISTANCES).then_some(moves)
    }

    fn finite_split(&mut self, set: NodeId, from: Variable) -> Option<BTreeMap<i32, NodeId>> {
        let split = self.split(set, from)?;
        (self[split.rest].contents == 0 && split.listed.len() <= 4 * MOST_DISTANCES).then_some(split.listed)
    }

    fn split(&mut self, set: NodeId, from: Variable) -> Option<Split> {
        self.burn(8)?;
        if !self.reads(set, from) {
            return Some(Split { listed: BTreeMap::new(), rest: set });
        }
        let nothing = self.nothing();
        if let Some(table) = self.table_by(set, from) {
            let steps = tables::by_distance(self.board, &self.tables.get(table), 4 * MOST_DISTANCES)?;
            return Some(Split {
                listed: steps.into_iter().map(|(by, reach)| (by, self.cells(reach))).collect(),
                rest: nothing,
            });
        }
        let (kind, args) = self.parts(set);
        let of = |graph: &mut Self, arg: usize| crate::language::deep(|| graph.split(args[arg], from));
        match kind {
            Kind::And | Kind::Or | Kind::AndNot => {
                let (a, b) = (of(self, 0)?, of(self, 1)?);
                Some(self.zip(&a, &b, |graph, _, sides| graph.make(kind.clone(), &sides)))
            }
            Kind::If if !self.reads(args[0], from) => {
                let (a, b) = (of(self, 1)?, of(self, 2)?);
                Some(self.zip(&a, &b, |graph, _, [a, b]| graph.make(Kind::If, &[args[0], a, b])))
            }
            Kind::If => {
                let (a, b, meeting) = (of(self, 1)?, of(self, 2)?, self.lift(args[0], from)?);
                (a.rest == b.rest).then(|| {
                    self.zip(&a, &b, |graph, by, [a, b]| {
                        let Some(by) = by.filter(|_| a != b) else { return a };
                        let met = graph.shift(meeting, by, graph.board.all);
                        let sides = [graph.and(a, met), graph.and_not(b, met)];
                        graph.make(Kind::Or, &sides)
                    })
                })
            }
            Kind::Shift(by) => self.stepped(args[0], from, &[(by, self.as_cells(args[1])?)], None),
            Kind::Image(table) => {
                let steps = tables::by_distance(self.board, &self.tables.get(table), MOST_DISTANCES)?;
                self.stepped(args[0], from, &steps.into_iter().collect::<Vec<_>>(), None)
            }
            Kind::Walk(Along::Jump, directions) if !self.reads(args[1], from) => {
                let steps = tables::straight_steps(self.board, &self.directions.get(directions))?;
                self.stepped(args[0], from, &steps, Some(args[1]))
            }
            _ => None,
        }
    }

    fn zip(&mut self, a: &Split, b: &Split, join: impl Fn(&mut Self, Option<i32>, [NodeId; 2]) -> NodeId) -> Split {
        let distances: BTreeSet<i32> = a.listed.keys().chain(b.listed.keys()).copied().collect();
        let listed = distances.into_iter().map(|by| (by, join(self, Some(by), [a.at(by), b.at(by)]))).collect();
        Split { listed, rest: join(self, None, [a.rest, b.rest]) }
    }

    /// `set` after one of these steps, or after two alike if the first has to land on `over`.
    fn stepped(
        &mut self,
        set: NodeId,
        from: Variable,
        steps: &[(i32, CellSet)],
        over: Option<NodeId>,
    ) -> Option<Split> {
        let mut split = Split { listed: BTreeMap::new(), rest: self.nothing() };
        for (before, cells) in crate::language::deep(|| self.finite_split(set, from))? {
            self.burn(steps.len())?;
            for &(by, reach) in steps {
                let (mut distance, mut reached) = (before + by, self.shift(cells, by, reach));
                if let Some(over) = over {
                    let sides = [self.shift(reached, by, reach), self.shift(over, by, reach)];
                    (distance, reached) = (distance + by, self.make(Kind::And, &sides));
                }
                let reached = self.or(split.at(distance), reached);
                split.listed.insert(distance, reached);
            }
        }
        Some(split)
    }
}
