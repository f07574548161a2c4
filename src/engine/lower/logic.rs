//! Rewrites of conditions and numbers.

use super::graph::{Fold, Graph, Kind, NodeId, Over, Sort};
use super::tables;
use crate::model::bits::Family;
use crate::model::typed::Op;

impl Graph<'_> {
    pub(super) fn truth(&mut self, holds: bool) -> NodeId {
        self.number(holds.into())
    }

    pub(super) fn not(&mut self, condition: NodeId) -> NodeId {
        self.make(Kind::Not, &[condition])
    }

    pub(super) fn both(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.make(Kind::Both, &[a, b])
    }

    pub(super) fn all_of(&mut self, conditions: &[NodeId]) -> NodeId {
        let start = self.truth(true);
        conditions.iter().fold(start, |all, condition| self.both(all, *condition))
    }

    pub(super) fn some(&mut self, set: NodeId) -> NodeId {
        self.make(Kind::Some, &[set])
    }

    pub(super) fn none(&mut self, set: NodeId) -> NodeId {
        let some = self.some(set);
        self.not(some)
    }

    pub(super) fn meets(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let shared = self.and(a, b);
        self.some(shared)
    }

    pub(super) fn is_subset(&mut self, part: NodeId, whole: NodeId) -> NodeId {
        let outside = self.and_not(part, whole);
        self.none(outside)
    }

    pub(super) fn calculate(&mut self, operation: Op, a: NodeId, b: NodeId) -> NodeId {
        self.make(Kind::Calculate(operation), &[a, b])
    }

    /// The conditions that all have to hold, in the order in which they are tried.
    pub(super) fn conjuncts(&self, condition: NodeId) -> Vec<NodeId> {
        let (mut found, mut waiting) = (Vec::new(), vec![condition]);
        while let Some(next) = waiting.pop() {
            match self[next].kind {
                Kind::Both if found.len() + waiting.len() < 64 => waiting.extend(self[next].args.iter().rev()),
                Kind::Number(1) => {}
                _ => found.push(next),
            }
        }
        found
    }

    pub(super) fn simplify_logic(&mut self, kind: &Kind, args: &[NodeId]) -> Option<NodeId> {
        let first = *args.first()?;
        let is_safe = args.iter().all(|arg| !self[*arg].may_fault);
        let numbers = (self.as_number(first), args.get(1).and_then(|second| self.as_number(*second)));
        match (kind, numbers) {
            (Kind::Then, _) if !self[first].may_fault => Some(args[1]),
            (Kind::If, (Some(holds), _)) => Some(args[if holds != 0 { 1 } else { 2 }]),
            (Kind::If, _) if args[1] == args[2] => Some(self.make(Kind::Then, &args[..2])),
            (Kind::If, _) if self[first].kind == Kind::Not => {
                Some(self.make(Kind::If, &[self[first].args[0], args[2], args[1]]))
            }
            (Kind::Not, (Some(holds), _)) => Some(self.truth(holds == 0)),
            (Kind::Not, _) if self[first].kind == Kind::Not => Some(self[first].args[0]),
            (Kind::Both, (Some(1), _)) | (Kind::Either, (Some(0), _)) => Some(args[1]),
            (Kind::Both | Kind::Either, (Some(_), _)) | (Kind::Both, (_, Some(1))) | (Kind::Either, (_, Some(0))) => {
                Some(first)
            }
            (Kind::Both | Kind::Either, (_, Some(_))) => Some(self.make(Kind::Then, args)),
            (Kind::Both | Kind::Either, _) if first == args[1] => Some(first),
            (Kind::Calculate(operation), (Some(a), Some(b))) => Some(self.number(operation.calculate(a, b).ok()?)),
            (Kind::Calculate(Op::Add), (Some(0), _)) | (Kind::Calculate(Op::Multiply), (Some(1), _)) => Some(args[1]),
            (Kind::Calculate(Op::Add | Op::Subtract), (_, Some(0))) | (Kind::Calculate(Op::Multiply), (_, Some(1))) => {
                Some(first)
            }
            (Kind::Entry(entries), (Some(index), _)) => Some(self.number(self.numbers.get(*entries)[index as usize])),
            _ if !is_safe => None,
            (Kind::Entry(entries), _) => {
                let entries = self.numbers.get(*entries);
                entries
                    .iter()
                    .all(|entry| *entry == entries[0])
                    .then(|| self.number(entries.first().copied().unwrap_or(0)))
            }
            (Kind::Either, _)
                if let ((Kind::Has(a), set), (Kind::Has(b), same)) = (self.parts(first), self.parts(args[1]))
                    && set == same =>
            {
                let (a, b) = (self.tables.get(a), self.tables.get(b));
                self.burn((a.len() + b.len()) / 64)?;
                let members: Family = a.iter().chain(b.iter()).copied().collect();
                let members = self.tables.add(members.members().to_vec());
                Some(self.make(Kind::Has(members), &set))
            }
            (Kind::Count, _) => Some(self.number(self.as_cells(first)?.len() as i64)),
            (Kind::OnlyCell, _) => self.as_single(first),
            (Kind::Some, _) => self.simplify_some(first),
            (Kind::Has(members), _) => {
                let members = self.tables.get(*members);
                let set = self.as_cells(first).or(members.is_empty().then(Default::default))?;
                Some(self.truth(members.iter().any(|member| member.is_subset(&set))))
            }
            (Kind::Equal, _) if first == args[1] => Some(self.truth(true)),
            (Kind::Equal, _) if self[first].sort == Sort::Set => {
                self.equal_sets(first, args[1]).or_else(|| self.equal_sets(args[1], first))
            }
            (Kind::Equal, _) => self.equal_numbers(first, args[1]).or_else(|| self.equal_numbers(args[1], first)),
            (Kind::Less, _) => self.less(first, args[1]),
            _ => None,
        }
    }

    fn simplify_some(&mut self, set: NodeId) -> Option<NodeId> {
        match self.parts(set) {
            (Kind::Cells(cells), _) => Some(self.truth(!cells.is_empty())),
            (Kind::Row(table), index) => {
                let answers = self.tables.get(table).iter().map(|row| i64::from(!row.is_empty())).collect();
                Some(self.entry(answers, index[0]))
            }
            // A group that meets a constant side is met by the group of that side, which is kept from move to move.
            (Kind::And, sides)
                if let (Kind::Group(neighbours), parts) = self.parts(sides[0])
                    && self.as_cells(sides[1]).is_some()
                    && self.as_cells(parts[0]).is_none() =>
            {
                let back = tables::transposed(self.board, &self.tables.get(neighbours));
                let back = self.tables.add(back);
                let group = self.make(Kind::Group(back), &[sides[1], parts[1]]);
                Some(self.meets(group, parts[0]))
            }
            (Kind::If, args) if self[args[2]].contents == 0 => {
                let some = self.some(args[1]);
                Some(self.both(args[0], some))
            }
            (Kind::Gather { needs, gives }, from) if self.tables.get(gives).iter().all(|row| !row.is_empty()) => {
                Some(self.make(Kind::Has(needs), &from))
            }
            (Kind::Loop { variable, fold: Fold::Union, over: Over::Cells }, args)
                if self.is_single_of(args[2], variable) =>
            {
                let yes = self.truth(true);
                Some(self.make(Kind::Loop { variable, fold: Fold::Any, over: Over::Cells }, &[args[0], args[1], yes]))
            }
            _ => None,
        }
    }

    /// Where `a` is known to lie in `b`, they are equal if `b` lies in `a` too.
    fn equal_sets(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let factors = self.factors(a);
        let lies_in = self[a].contents == 0 || self.as_cells(b) == Some(self.board.all) || factors.contains(&b);
        let others: Vec<NodeId> = factors.into_iter().filter(|factor| *factor != b).collect();
        lies_in.then(|| {
            let all = self.all();
            let rest = others.into_iter().fold(all, |all, factor| self.and(all, factor));
            self.is_subset(b, rest)
        })
    }

    /// A number equals one end of its range if it is not beyond that end.
    fn equal_numbers(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let (number, (least, most)) = (self.as_number(b)?, self[a].range);
        let counts = matches!(self[a].kind, Kind::Count | Kind::Loop { fold: Fold::Sum, .. });
        if number < least || number > most || least == most {
            Some(self.truth(number == least))
        } else if counts && number == least {
            let above = self.make(Kind::Less, &[b, a]);
            Some(self.not(above))
        } else if self[a].kind == Kind::Count && number == self.board.all.len() as i64 {
            let all = self.all();
            Some(self.is_subset(all, self[a].args[0]))
        } else {
            None
        }
    }

    /// A count that is only compared with 0 need not be finished.
    fn less(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        if self[a].range.1 < self[b].range.0 || self[a].range.0 >= self[b].range.1 {
            return Some(self.truth(self[a].range.1 < self[b].range.0));
        }
        if self.as_number(b) == Some(1) {
            let some = self.is_positive_count(a)?;
            return Some(self.not(some));
        }
        self.as_number(a).filter(|least| *least == 0).and_then(|_| self.is_positive_count(b))
    }

    fn is_positive_count(&mut self, count: NodeId) -> Option<NodeId> {
        match self.parts(count) {
            (Kind::Count, set) => Some(self.some(set[0])),
            (Kind::Loop { variable, fold: Fold::Sum, over }, args) if self.as_number(args[2]) == Some(1) => {
                Some(self.make(Kind::Loop { variable, fold: Fold::Any, over }, &args))
            }
            _ => None,
        }
    }
}
