//! What is known of a node without running it.

use super::graph::{Contents, EMPTY, Fold, Graph, Kind, Node, NodeId, Sort};
use crate::engine::plan::Walk;
use crate::model::typed::{MOST_PLAYERS, Op};

/// Wide enough to show whether a result may overflow.
type Range = (i128, i128);

const ANY_NUMBER: Range = (i64::MIN as i128, i64::MAX as i128);

impl Graph<'_> {
    pub(super) fn describe(&self, kind: Kind, args: &[NodeId]) -> Node {
        let nodes = || args.iter().map(|arg| &self[*arg]);
        let mut variables: Vec<_> = nodes().flat_map(|arg| &arg.variables).copied().collect();
        match kind {
            Kind::Local(variable, _) => variables.push(variable),
            Kind::Loop { variable, .. } => variables.retain(|other| *other != variable),
            _ => {}
        }
        variables.sort_unstable();
        variables.dedup();
        let (least, most) = self.range(&kind, args);
        let divides_badly = matches!(kind, Kind::Calculate(Op::Divide | Op::Remainder)) && self[args[1]].range.0 < 1;
        let own_reads = match kind {
            Kind::Holding(_) | Kind::Stored(Sort::Set) => [true, false],
            Kind::Stored(Sort::Number) | Kind::Counter { .. } | Kind::Last | Kind::Neighbour { .. } => [false, true],
            _ => [kind == Kind::Repeated; 2],
        };
        Node {
            sort: self.sort(&kind, args),
            may_fault: divides_badly || least < ANY_NUMBER.0 || most > ANY_NUMBER.1 || nodes().any(|arg| arg.may_fault),
            reads: [0, 1].map(|sort| own_reads[sort] || nodes().any(|arg| arg.reads[sort])),
            variables,
            range: (least.clamp(ANY_NUMBER.0, ANY_NUMBER.1) as i64, most.clamp(ANY_NUMBER.0, ANY_NUMBER.1) as i64),
            contents: self.possible_contents(&kind, args),
            kind,
            args: args.to_vec(),
        }
    }

    fn sort(&self, kind: &Kind, args: &[NodeId]) -> Sort {
        use Kind::{And, AndNot, Between, Beyond, Cells, Flankers, Gather, Group, Holding, Image, Or, Row, Shift};
        match kind {
            Kind::Stored(sort) | Kind::Local(_, sort) => *sort,
            Kind::Then | Kind::If | Kind::Loop { .. } => self[args[args.len() - 1]].sort,
            Cells(_) | Holding(_) | Or | And | AndNot | Shift(_) | Row(_) | Image(_) | Kind::Walk(..) => Sort::Set,
            Flankers(_) | Group(_) | Between | Beyond | Gather { .. } => Sort::Set,
            _ => Sort::Number,
        }
    }

    fn possible_contents(&self, kind: &Kind, args: &[NodeId]) -> Contents {
        let of = |arg: usize| self[args[arg]].contents;
        match kind {
            Kind::Cells(cells) if cells.is_empty() => 0,
            Kind::Holding(contents) => *contents,
            Kind::Or => of(0) | of(1),
            Kind::And => of(0) & of(1),
            Kind::If => of(1) | of(2),
            Kind::AndNot => of(0),
            Kind::Walk(Walk::Hit, _) => self.contents & !EMPTY,
            Kind::Then | Kind::Group(_) | Kind::Walk(Walk::Slide | Walk::Flanked | Walk::FlankedExactly, _) => of(1),
            Kind::Loop { variable, fold: Fold::Union, members: None } if self.is_single_of(args[2], *variable) => of(0),
            _ => self.contents,
        }
    }

    fn range(&self, kind: &Kind, args: &[NodeId]) -> Range {
        let of = |arg: usize| (i128::from(self[args[arg]].range.0), i128::from(self[args[arg]].range.1));
        let cells = self.board.span() as i128;
        match kind {
            Kind::Number(number) => (i128::from(*number), i128::from(*number)),
            Kind::Counter { most, .. } => (0, i128::from(*most)),
            Kind::Neighbour { .. } => (0, MOST_PLAYERS as i128 - 1),
            Kind::Last | Kind::Count | Kind::OnlyCell | Kind::CellAt => (0, cells),
            Kind::Then => of(1),
            Kind::If => spanning([of(1).0, of(1).1, of(2).0, of(2).1]),
            Kind::Not | Kind::Both | Kind::Either | Kind::Some | Kind::Equal | Kind::Less | Kind::Has(_) => (0, 1),
            Kind::Connects(_) | Kind::Repeated | Kind::Loop { fold: Fold::Any, .. } => (0, 1),
            Kind::Entry(numbers) => spanning(self.numbers.get(*numbers).iter().map(|number| i128::from(*number))),
            Kind::Weigh(weights) => {
                spanning(self.numbers.get(*weights).iter().map(|weight| i128::from(*weight) * cells).chain([0]))
            }
            Kind::Loop { fold: Fold::Sum, members, .. } => {
                let items = members.map_or(cells, |members| self.tables.get(members).len() as i128);
                spanning([0, of(2).0 * items, of(2).1 * items])
            }
            Kind::Calculate(operation) => {
                let ((a, b), (c, d)) = (of(0), of(1));
                match operation {
                    Op::Add => (a + c, b + d),
                    Op::Subtract => (a - d, b - c),
                    Op::Multiply => spanning([a * c, a * d, b * c, b * d]),
                    Op::Divide => spanning([a, b, 0]),
                    Op::Remainder => (0, (d - 1).max(0)),
                    Op::Min => (a.min(c), b.min(d)),
                    _ => (a.max(c), b.max(d)),
                }
            }
            _ => ANY_NUMBER,
        }
    }
}

fn spanning(numbers: impl IntoIterator<Item = i128>) -> Range {
    numbers.into_iter().map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0))
}
