//! Lowers the terms that only their arguments and the board decide.

use super::graph::{Fold, Kind, NodeId, Over, Sort};
use super::translate::Translator;
use crate::model::typed::Op;

impl Translator<'_> {
    pub(super) fn operation(&mut self, op: &Op, args: &[NodeId]) -> Option<NodeId> {
        let (rules, graph) = (self.rules, &mut self.graph);
        let board = &rules.board;
        let kind = match *op {
            Op::If => Kind::If,
            Op::And => Kind::Both,
            Op::Or => Kind::Either,
            Op::Not => Kind::Not,
            Op::Equal => Kind::Equal,
            Op::Less => Kind::Less,
            Op::Some => Kind::Some,
            Op::Repeated(ref aside) => Kind::Repeated(aside.clone()),
            Op::Union => Kind::Or,
            Op::Intersection => Kind::And,
            Op::Difference => Kind::AndNot,
            Op::Beyond => Kind::Beyond,
            Op::Count => Kind::Count,
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder | Op::Min | Op::Max => {
                Kind::Calculate(op.clone())
            }
            Op::Otherwise => {
                let some = graph.some(args[0]);
                return Some(graph.make(Kind::If, &[some, args[0], args[1]]));
            }
            Op::In if graph.is_at_most_one_cell(args[0]) => return Some(graph.meets(args[0], args[1])),
            Op::In => {
                let parts = [graph.is_subset(args[0], args[1]), graph.some(args[0])];
                return Some(graph.all_of(&parts));
            }
            Op::Abs => {
                let zero = graph.number(0);
                let negated = graph.calculate(Op::Subtract, zero, args[0]);
                return Some(graph.calculate(Op::Max, args[0], negated));
            }
            Op::Slice(axis) => {
                let sides = [0, 1].map(|side| {
                    let beside = |at: i64| {
                        board.cells_where(|point| [at <= axis.of(point) as i64 + 1, at > axis.of(point) as i64][side])
                    };
                    let index = graph.clamped(args[side], 0, 27);
                    graph.row((0..=27).map(beside).collect(), index)
                });
                return Some(graph.make(Kind::And, &sides));
            }
            Op::Home => {
                let index = graph.clamped(args[0], 0, 26);
                return Some(graph.row(
                    (0..=26).map(|depth| board.home(rules.players[self.view.me].facing, depth)).collect(),
                    index,
                ));
            }
            Op::Cell => {
                let cell = graph.make(Kind::CellAt, args);
                return Some(graph.single(cell));
            }
            Op::Between => {
                let ends = [args[0], args[1]].map(|end| graph.make(Kind::OnlyCell, &[end]));
                return Some(graph.make(Kind::Between, &ends));
            }
            Op::Coordinate(axis) => {
                let of = |cell: usize| {
                    board.point(crate::model::bits::Cell::new(cell)).map_or(0, |point| axis.of(point) as i64 + 1)
                };
                let cell = graph.make(Kind::OnlyCell, args);
                return Some(graph.entry((0..board.span()).map(of).chain([0]).collect(), cell));
            }
            Op::CellValues => {
                let (variable, cell) = graph.new_variable(Sort::Number);
                let parts = [args[0], graph.truth(true), graph.entry([&rules.values[..], &[0]].concat(), cell)];
                return Some(graph.make(Kind::Loop { variable, fold: Fold::Sum, over: Over::Cells }, &parts));
            }
            Op::Connects => return Some(self.connects(args)),
            _ => return None,
        };
        Some(graph.make(kind, args))
    }

    /// A group that grows from a constant side is kept from move to move, so one is tried first.
    fn connects(&mut self, args: &[NodeId]) -> NodeId {
        let neighbours = self.neighbours(&self.rules.board.around());
        let graph = &mut self.graph;
        let whole = graph.make(Kind::Connects(neighbours), args);
        let is_one_group =
            graph[args[0]].kind == Kind::Group(neighbours) && graph.is_at_most_one_cell(graph[args[0]].args[0]);
        if is_one_group && !graph[whole].may_fault {
            let conditions: Vec<NodeId> = args[1..].iter().map(|target| graph.meets(args[0], *target)).collect();
            return graph.all_of(&conditions);
        }
        let side = (1..args.len()).find(|at| graph.as_cells(args[*at]).is_some());
        let Some(side) = side.filter(|_| args.len() > 2 && !graph[whole].may_fault) else {
            return whole;
        };
        let group = graph.make(Kind::Group(neighbours), &[args[side], args[0]]);
        let mut conditions: Vec<NodeId> =
            (1..args.len()).filter(|at| *at != side).map(|at| graph.meets(group, args[at])).collect();
        // Several groups may touch that side, so it takes more to show that one meets all the others.
        conditions.extend((args.len() > 3).then_some(whole));
        graph.all_of(&conditions)
    }
}
