//! Lowers directions. Where they are one of a few cases, each case gets tables before play.

use super::graph::{EMPTY, Kind, NodeId};
use super::tables;
use super::translate::Translator;
use crate::engine::plan::{Along, Follow, Steer};
use crate::model::board::Directions;
use crate::model::typed::{Op, TermId, Type};

/// Directions times cells, above which their tables are made only if play needs them.
const MOST_STEPS: usize = 200_000;
const MOST_CASES: usize = 32;

impl Translator<'_> {
    pub(super) fn ways(&mut self, directions: Directions) -> NodeId {
        let number = self.graph.directions.add(directions);
        self.graph.number(number as i64)
    }

    pub(super) fn steered(&mut self, how: Steer, a: TermId, b: TermId) -> Option<NodeId> {
        let (a, b) = (self.node(a)?, self.node(b)?);
        let by_case = self.by_case(a, &mut |translator, a| {
            translator.by_case(b, &mut |translator, b| translator.fold_steer(how, a, b))
        });
        Some(by_case.unwrap_or_else(|| self.graph.make(Kind::Steer(how), &[a, b])))
    }

    fn fold_steer(&mut self, how: Steer, a: i64, b: i64) -> Option<NodeId> {
        let pool = &self.graph.directions;
        let made = how.apply(&pool.get(a as usize), b, || Directions::clone(&pool.get(b as usize)))?;
        self.graph.burn(1 + made.len())?;
        Some(self.ways(made))
    }

    /// A node that picks by `if` among a few numbers, with what `case` makes of each in its place.
    fn by_case(&mut self, node: NodeId, case: &mut dyn FnMut(&mut Self, i64) -> Option<NodeId>) -> Option<NodeId> {
        self.among_cases(node, case, &mut MOST_CASES.clone())
    }

    fn among_cases(
        &mut self,
        node: NodeId,
        case: &mut dyn FnMut(&mut Self, i64) -> Option<NodeId>,
        spare: &mut usize,
    ) -> Option<NodeId> {
        match self.graph.parts(node) {
            (Kind::Number(number), _) => case(self, number),
            (Kind::If, args) => {
                *spare = spare.checked_sub(1)?;
                let sides = [self.among_cases(args[1], case, spare)?, self.among_cases(args[2], case, spare)?];
                Some(self.graph.make(Kind::If, &[args[0], sides[0], sides[1]]))
            }
            _ => None,
        }
    }

    pub(super) fn neighbours(&mut self, directions: &Directions) -> usize {
        self.graph.tables.add(tables::steps(&self.rules.board, directions))
    }

    /// A term that follows directions.
    pub(super) fn along_ways(&mut self, op: &Op, args: &[TermId]) -> Option<NodeId> {
        let (ways, others): (Vec<TermId>, Vec<TermId>) =
            args.iter().partition(|arg| self.rules.terms[**arg].ty == Type::Directions);
        let (ways, args) = (self.node(ways[0])?, self.nodes(&others)?);
        let (mine, theirs, empty) = (self.holding(1 << self.view.me), self.theirs(), self.holding(EMPTY));
        let (nothing, zero) = (self.graph.nothing(), self.graph.number(0));
        let (how, args) = match (op, &args[..]) {
            (Op::Edge, []) => (Follow::Edge, [nothing, nothing, nothing, zero]),
            (Op::Step, &[from]) => (Follow::Step, [from, nothing, nothing, zero]),
            (Op::Group, &[seeds, within]) => (Follow::Group, [seeds, within, nothing, zero]),
            (Op::Slide, &[from]) => (Follow::Ray(Along::Slide), [from, empty, nothing, zero]),
            (Op::Hit, &[from]) => (Follow::Ray(Along::Hit), [from, empty, nothing, zero]),
            (Op::Jump, &[from, over]) => (Follow::Ray(Along::Jump), [from, over, nothing, zero]),
            (Op::Flanked, &[from]) => (Follow::Ray(Along::Flanked), [from, theirs, mine, zero]),
            (Op::Flanked, &[from, length]) => (Follow::Ray(Along::FlankedExactly), [from, theirs, mine, length]),
            _ => return None,
        };
        let by_case = self.by_case(ways, &mut |translator, ways| translator.along_known(how, ways as usize, &args));
        Some(by_case.unwrap_or_else(|| self.graph.make(Kind::Follow(how), &[&[ways], &args[..]].concat())))
    }

    fn along_known(&mut self, how: Follow, ways: usize, args: &[NodeId; 4]) -> Option<NodeId> {
        let directions = self.graph.directions.get(ways);
        let steps = Some(directions.len() * self.rules.board.span()).filter(|steps| *steps <= MOST_STEPS)?;
        self.graph.burn(steps / 256)?;
        let (kind, args) = match how {
            Follow::Edge => return Some(self.graph.cells(self.rules.board.edge(&directions))),
            Follow::Step => (Kind::Image(self.neighbours(&directions)), &args[..1]),
            Follow::Group => (Kind::Group(self.neighbours(&directions)), &args[..2]),
            Follow::Ray(along) => (Kind::Walk(along, ways), &args[..]),
        };
        Some(self.graph.make(kind, args))
    }
}
