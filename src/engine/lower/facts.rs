//! What is known of a node without running it.

#![deny(clippy::wildcard_enum_match_arm)]

use foldhash::HashSet;

use super::graph::{Contents, EMPTY, Fold, Graph, Kind, Node, NodeId, Over, Sort};
use crate::engine::plan::{self, Along};
use crate::model::bits::Family;
use crate::model::typed::{self, MOST_PLAYERS, Op};

/// Wide enough to show whether a result may overflow.
type Range = (i128, i128);

const MOST_MEMBERS: i128 = Family::MOST_MEMBERS as i128;
const MOST_PARTS_SEEN: usize = 200;
const ANY_NUMBER: Range = (i64::MIN as i128, i64::MAX as i128);

/// A set and what its cells can hold, or a number and its range.
enum Gives {
    Set(Contents),
    Number(Range),
}

impl Graph<'_> {
    pub(super) fn describe(&self, kind: Kind, args: &[NodeId]) -> Node {
        let nodes = || args.iter().map(|arg| &self[*arg]);
        let mut variables: Vec<_> = nodes().flat_map(|arg| &arg.variables).copied().collect();
        if let Kind::Local(variable, _) = kind {
            variables.push(variable);
        } else if let Kind::Loop { variable, .. } = kind {
            variables.retain(|other| *other != variable);
        } else if let Kind::List(loops) = &kind {
            variables.retain(|other| loops.iter().flatten().all(|(variable, _)| variable != other));
        }
        variables.sort_unstable();
        variables.dedup();
        let (sort, contents, (least, most)) = match self.result(&kind, args) {
            Gives::Set(contents) => (Sort::Set, contents, ANY_NUMBER),
            Gives::Number(range) => (Sort::Number, self.contents, range),
        };
        let (own_reads, own_fault) = self.needs(&kind, args);
        Node {
            sort,
            may_fault: own_fault || least < ANY_NUMBER.0 || most > ANY_NUMBER.1 || nodes().any(|arg| arg.may_fault),
            reads: [0, 1].map(|sort| own_reads[sort] || nodes().any(|arg| arg.reads[sort])),
            variables,
            range: (least.clamp(ANY_NUMBER.0, ANY_NUMBER.1) as i64, most.clamp(ANY_NUMBER.0, ANY_NUMBER.1) as i64),
            contents,
            kind,
            args: args.to_vec(),
        }
    }

    /// Whether some part of a node floods, walks or loops, and `matters`.
    pub(super) fn has_long_part(&self, id: NodeId, matters: impl Fn(&Node) -> bool) -> bool {
        use Kind::*;
        let (mut seen, mut waiting) = (HashSet::default(), vec![id]);
        while let Option::Some(next) = waiting.pop().filter(|_| seen.len() < MOST_PARTS_SEEN) {
            if matches!(self[next].kind, Group(_) | Connects(_) | Walk(..) | Loop { .. } | List(_))
                && matters(&self[next])
            {
                return true;
            }
            waiting.extend(self[next].args.iter().filter(|arg| seen.insert(**arg)));
        }
        false
    }

    /// What the node itself reads of the position, and whether it may fault other than by overflow.
    #[rustfmt::skip]
    fn needs(&self, kind: &Kind, args: &[NodeId]) -> ([bool; 2], bool) {
        use Kind::*;
        match kind {
            Holding(_) | Stored(Sort::Set) => ([true, false], false),
            Stored(Sort::Number) | Counter { .. } | Last | Neighbour { .. } => ([false, true], false),
            Repeated(_) | Height(_) | Higher { .. } | Landing => ([true, true], false),
            Steer(plan::Steer::Plus) => ([false, false], true),
            Span => ([false, false], self[args[1]].range.1.saturating_sub(self[args[0]].range.0) >= MOST_MEMBERS as i64),
            Steer(_) | Follow(_) | List(_) | Length | Member | SameMembers | Target | Lowest => ([false, false], false),
            Calculate(Op::Divide | Op::Remainder) => ([false, false], self[args[1]].range.0 < 1),
            Number(_) | Cells(_) | Local(..) | Then | If | Or | And | AndNot | Shift(_) | Row(_) | Image(_) | Walk(..)
            | Flankers(_) | Group(_) | Between | Beyond | Gather { .. } | Not | Both | Either | Some | Equal | Less | Has(_)
            | Connects(_) | Entry(_) | Calculate(_) | Count | Weigh(_) | OnlyCell | CellAt | Loop { .. } => ([false, false], false),
        }
    }

    fn result(&self, kind: &Kind, args: &[NodeId]) -> Gives {
        use Kind::*;
        let held = |arg: usize| self[args[arg]].contents;
        let of = |arg: usize| (i128::from(self[args[arg]].range.0), i128::from(self[args[arg]].range.1));
        let (cells, gives_set) =
            (self.board.span() as i128, args.last().is_some_and(|arg| self[*arg].sort == Sort::Set));
        match kind {
            Cells(cells) if cells.is_empty() => Gives::Set(0),
            Holding(contents) => Gives::Set(*contents),
            Or => Gives::Set(held(0) | held(1)),
            And => Gives::Set(held(0) & held(1)),
            If if gives_set => Gives::Set(held(1) | held(2)),
            Then if gives_set => Gives::Set(held(1)),
            AndNot | Lowest => Gives::Set(held(0)),
            Walk(Along::Hit, _) if self[args[1]].kind == Holding(EMPTY) => Gives::Set(self.contents & !EMPTY),
            Group(_) | Walk(Along::Slide | Along::Flanked | Along::FlankedExactly, _) => Gives::Set(held(1)),
            Loop { variable, fold: Fold::Union, over: Over::Cells } if self.is_single_of(args[2], *variable) => {
                Gives::Set(held(0))
            }
            Cells(_) | Stored(Sort::Set) | Local(_, Sort::Set) | Shift(_) | Row(_) | Image(_) => {
                Gives::Set(self.contents)
            }
            Follow(_) | Member | Higher { .. } => Gives::Set(self.contents),
            Walk(Along::Jump | Along::Hit | Along::Sight, _) | Flankers(_) | Between | Beyond | Gather { .. } => {
                Gives::Set(self.contents)
            }
            Loop { fold: Fold::Union, .. } => Gives::Set(self.contents),

            Number(number) => Gives::Number(spanning([*number])),
            Stored(Sort::Number) | Local(_, Sort::Number) => Gives::Number(ANY_NUMBER),
            Counter { most, .. } => Gives::Number(spanning([0, *most])),
            Neighbour { .. } => Gives::Number((0, MOST_PLAYERS as i128 - 1)),
            Last | Count | OnlyCell | CellAt | Landing => Gives::Number((0, cells)),
            Steer(plan::Steer::Count) | Length | Span => Gives::Number((0, MOST_MEMBERS)),
            Steer(_) | List(_) => Gives::Number((0, i64::MAX.into())),
            Target => Gives::Number((0, 1 << typed::Target::BITS)),
            Height(_) => Gives::Number((0, cells << 20)),
            Then => Gives::Number(of(1)),
            If => Gives::Number(spanning([of(1).0, of(1).1, of(2).0, of(2).1])),
            Not | Both | Either | Some | Equal | Less | Has(_) | Connects(_) | Repeated(_) => Gives::Number((0, 1)),
            SameMembers | Loop { fold: Fold::Any, .. } => Gives::Number((0, 1)),
            Entry(numbers) => Gives::Number(spanning(self.numbers.get(*numbers).iter().copied())),
            Weigh(weights) => {
                let (least, most) = spanning(self.numbers.get(*weights).iter().copied().chain([0]));
                Gives::Number((least * cells, most * cells))
            }
            Loop { fold: Fold::Sum, over, .. } => {
                let items = match over {
                    Over::Cells => cells,
                    Over::Rows(members) => self.tables.get(*members).len() as i128,
                    Over::Indexes => of(0).1,
                };
                Gives::Number(spanning([0, of(2).0 * items, of(2).1 * items]))
            }
            Calculate(operation) => Gives::Number(calculated(operation, of(0), of(1))),
        }
    }
}

#[allow(clippy::wildcard_enum_match_arm, reason = "of any other operation it assumes the worst")]
fn calculated(operation: &Op, (a, b): Range, (c, d): Range) -> Range {
    match operation {
        Op::Add => (a + c, b + d),
        Op::Subtract => (a - d, b - c),
        Op::Multiply => spanning([a * c, a * d, b * c, b * d]),
        Op::Divide => spanning([a, b, 0]),
        Op::Remainder => (0, (d - 1).max(0)),
        Op::Min => (a.min(c), b.min(d)),
        Op::Max => (a.max(c), b.max(d)),
        _ => (i128::MIN, i128::MAX),
    }
}

fn spanning<T: Into<i128>>(numbers: impl IntoIterator<Item = T>) -> Range {
    let each = numbers.into_iter().map(Into::into).map(|number| (number, number));
    each.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0))
}
