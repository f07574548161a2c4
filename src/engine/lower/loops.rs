//! Rewrites that take conditions out of loops, and loops away altogether.

use super::graph::{EMPTY, Fold, Graph, Kind, NodeId, Over, Sort, Variable};
use super::tables;
use crate::model::bits::CellSet;
use crate::model::typed::Op;

/// A loop while its condition is taken apart.
#[derive(Clone, Copy)]
struct Looping {
    variable: Variable,
    fold: Fold,
    set: NodeId,
    value: NodeId,
}

impl Graph<'_> {
    /// The cells of `set` that meet a condition on the cell `variable`.
    pub(super) fn filter(&mut self, set: NodeId, variable: Variable, condition: NodeId) -> NodeId {
        let cell = self.local(variable, Sort::Number);
        let itself = self.single(cell);
        self.make(Kind::Loop { variable, fold: Fold::Union, over: Over::Cells }, &[set, condition, itself])
    }

    pub(super) fn is_single_of(&self, id: NodeId, variable: Variable) -> bool {
        self.table_by(id, variable) == Some(self.singles)
    }

    /// The table, if this node is its row for `variable`.
    pub(super) fn table_by(&self, id: NodeId, variable: Variable) -> Option<usize> {
        match self[id].kind {
            Kind::Row(table) if self[self[id].args[0]].kind == Kind::Local(variable, Sort::Number) => Some(table),
            _ => None,
        }
    }

    /// What a fold gives when there is nothing to fold.
    pub(super) fn neutral(&mut self, fold: Fold) -> NodeId {
        if fold == Fold::Union { self.nothing() } else { self.number(0) }
    }

    pub(super) fn combine(&mut self, fold: Fold, a: NodeId, b: NodeId) -> NodeId {
        match fold {
            Fold::Any => self.make(Kind::Either, &[a, b]),
            Fold::Sum => self.calculate(Op::Add, a, b),
            Fold::Union => self.or(a, b),
        }
    }

    pub(super) fn simplify_loop(
        &mut self,
        variable: Variable,
        fold: Fold,
        over: Over,
        args: &[NodeId],
    ) -> Option<NodeId> {
        if self[args[0]].may_fault || over == Over::Indexes {
            return None;
        }
        let [mut guard, set, condition] = self.narrowed(variable, over, args[0], args[1]);
        let looping = Looping { variable, fold, set, value: args[2] };
        let at_once = match over {
            _ if self[set].contents == 0 => Some(self.neutral(fold)),
            Over::Rows(members) => self.members_at_once(looping, members, condition),
            _ if self.as_number(condition) == Some(1) => self.cells_at_once(looping),
            _ => None,
        };
        let folded = at_once.unwrap_or_else(|| {
            // Most positions hold no member at all, which is quick to find out.
            if let (Over::Rows(members), Fold::Any) = (over, fold) {
                let has = self.make(Kind::Has(members), &[set]);
                guard = self.both(guard, has);
            }
            self.as_it_is(Kind::Loop { variable, fold, over }, &[set, condition, looping.value])
        });
        let neutral = self.neutral(fold);
        Some(if fold == Fold::Any { self.both(guard, folded) } else { self.make(Kind::If, &[guard, folded, neutral]) })
    }

    /// Takes a loop's condition apart. Gives what can be asked before the loop, a smaller range, and what is left to ask.
    pub(super) fn narrowed(
        &mut self,
        variable: Variable,
        over: Over,
        mut range: NodeId,
        condition: NodeId,
    ) -> [NodeId; 3] {
        let (mut guards, mut left): (Vec<NodeId>, Vec<NodeId>) = (Vec::new(), Vec::new());
        for condition in self.conjuncts(condition) {
            // A condition that is taken out is tried first, which must hide no fault of those before it.
            let may_move = [condition, range].iter().chain(&left).all(|node| !self[*node].may_fault);
            let allowed = match over {
                _ if !may_move => None,
                _ if !self.reads(condition, variable) => {
                    guards.push(condition);
                    continue;
                }
                Over::Rows(members) => self.confining_set(condition, variable, members),
                Over::Cells => self.lift(condition, variable),
                Over::Indexes => None,
            };
            match allowed {
                Some(allowed) => range = self.and(range, allowed),
                None => left.push(condition),
            }
        }
        if let Over::Rows(members) = over
            && let Some(cells) = self.filled_by_counts(&left, variable, members)
        {
            range = self.and(range, cells);
        }
        [self.all_of(&guards), range, self.all_of(&left)]
    }

    fn cells_at_once(&mut self, Looping { variable, fold, set, value }: Looping) -> Option<NodeId> {
        match fold {
            Fold::Any => Some(self.some(set)),
            Fold::Union if self.is_single_of(value, variable) => Some(set),
            Fold::Union => None,
            Fold::Sum if self.as_number(value) == Some(1) => Some(self.make(Kind::Count, &[set])),
            Fold::Sum => match self.parts(value) {
                (Kind::Entry(entries), index) if self[index[0]].kind == Kind::Local(variable, Sort::Number) => {
                    let entries = self.numbers.get(entries);
                    let mut weights: Vec<i64> = self.board.all.iter().map(|cell| entries[cell.index()]).collect();
                    weights.sort_unstable();
                    weights.dedup();
                    let class =
                        |weight: i64| self.board.all.iter().filter(|cell| entries[cell.index()] == weight).collect();
                    let classes: Vec<(i64, CellSet)> =
                        weights.into_iter().take(13).map(|weight| (weight, class(weight))).collect();
                    let classes: Vec<_> =
                        classes.into_iter().map(|(weight, cells)| (weight, self.cells(cells))).collect();
                    (classes.len() <= 12).then(|| self.weigh(set, &classes))?
                }
                _ => None,
            },
        }
    }

    /// The sum of each weight times the cells of `set` in its class; `None` if that might overflow.
    pub(super) fn weigh(&mut self, set: NodeId, classes: &[(i64, NodeId)]) -> Option<NodeId> {
        let (weights, sets): (Vec<i64>, Vec<NodeId>) =
            classes.iter().copied().filter(|(weight, _)| *weight != 0).unzip();
        if weights.iter().any(|weight| weight.checked_mul(self.board.span() as i64).is_none()) {
            return None;
        }
        let weights = self.numbers.add(weights);
        Some(self.make(Kind::Weigh(weights), &[&[set], &sets[..]].concat()))
    }

    fn members_at_once(&mut self, looping: Looping, members: usize, condition: NodeId) -> Option<NodeId> {
        let Looping { variable, fold, set, value } = looping;
        let gives = match fold {
            Fold::Any => members,
            Fold::Union => self.table_by(value, variable)?,
            Fold::Sum => return None,
        };
        let scan = |graph: &mut Self, needs: usize, gives: usize, set: NodeId| {
            graph.make(if fold == Fold::Any { Kind::Has(needs) } else { Kind::Gather { needs, gives } }, &[set])
        };
        if self.as_number(condition) == Some(1) {
            return Some(scan(self, members, gives, set));
        }
        if self[condition].may_fault {
            return None;
        }
        let (rows, gifts, is_everywhere) =
            (self.tables.get(members), self.tables.get(gives), self.as_cells(set) == Some(self.board.all));
        match self.parts(condition) {
            (Kind::Either, sides) => {
                let [a, b] = [sides[0], sides[1]].map(|side| {
                    self.make(Kind::Loop { variable, fold, over: Over::Rows(members) }, &[set, side, value])
                });
                Some(self.combine(fold, a, b))
            }
            // The members that meet a set: each cell leads to those through it.
            (Kind::Some, part) if is_everywhere => {
                let cells = self.other_factor(part[0], variable, members)?;
                let mut reached = vec![CellSet::EMPTY; self.board.span() + 1];
                for (member, gift) in rows.iter().zip(gifts.iter()) {
                    member.iter().for_each(|cell| reached[cell.index()] |= *gift);
                }
                let reached = self.image(reached, cells);
                Some(if fold == Fold::Any { self.some(reached) } else { reached })
            }
            // The members in which a set holds a smaller one: each of those leads to the members round it.
            (Kind::Has(inner), part) if is_everywhere => {
                let (cells, inner) = (self.other_factor(part[0], variable, members)?, self.tables.get(inner));
                self.burn(rows.len() * inner.len() / 16)?;
                let pairs = rows.iter().zip(gifts.iter()).flat_map(|(member, gift)| {
                    inner.iter().filter(|need| need.is_subset(member)).map(|need| (*need, *gift))
                });
                let (needs, gives): (tables::SetTable, tables::SetTable) = pairs.unzip();
                let (needs, gives) = (self.tables.add(needs), self.tables.add(gives));
                Some(scan(self, needs, gives, cells))
            }
            _ => None,
        }
    }

    /// The set in which the member `variable` has to lie, if the condition says just that.
    fn confining_set(&mut self, condition: NodeId, variable: Variable, members: usize) -> Option<NodeId> {
        let (is_denied, test) =
            if self[condition].kind == Kind::Not { (true, self[condition].args[0]) } else { (false, condition) };
        let (kind, args) = self.parts(test);
        let (count, at_least) = match (kind, is_denied) {
            (Kind::Some, true) => {
                let (avoided, all) = (self.other_factor(args[0], variable, members)?, self.all());
                return Some(self.and_not(all, avoided));
            }
            (Kind::Equal, false) | (Kind::Less, true) => (args[0], self.as_number(args[1])?),
            (Kind::Less, false) => (args[1], self.as_number(args[0])?.checked_add(1)?),
            _ => return None,
        };
        let is_whole = self[count].kind == Kind::Count
            && self.tables.get(members).iter().all(|member| member.len() as i64 == at_least);
        is_whole.then(|| self.other_factor(self[count].args[0], variable, members))?
    }

    /// The set in which a member has to lie, if conditions count all its cells among sets that have none in common.
    fn filled_by_counts(&mut self, conditions: &[NodeId], variable: Variable, members: usize) -> Option<NodeId> {
        let (mut sets, mut total) = (Vec::new(), 0_i64);
        for condition in conditions {
            match self.parts(*condition) {
                _ if self[*condition].may_fault => break,
                (Kind::Equal, sides)
                    if let (Kind::Count, Some(count)) = (&self[sides[0]].kind, self.as_number(sides[1]))
                        && let Some(set) = self.other_factor(self[sides[0]].args[0], variable, members)
                        && sets.iter().all(|other| self.are_apart(set, *other)) =>
                {
                    sets.push(set);
                    total = total.saturating_add(count);
                }
                _ => {}
            }
        }
        let is_filled = self.tables.get(members).iter().all(|member| member.len() as i64 <= total);
        sets.into_iter().filter(|_| is_filled).reduce(|all, set| self.or(all, set))
    }

    /// Whether two sets can be seen to share no cell, by what their cells hold.
    fn are_apart(&self, a: NodeId, b: NodeId) -> bool {
        let kind = |set: NodeId| {
            let is_stored = self[set].kind == Kind::Stored(Sort::Set);
            is_stored.then(|| self.as_number(self[set].args[0]))?.filter(|at| self.kind_sets.contains(at))
        };
        let contents = |set: NodeId| if kind(set).is_some() { !EMPTY } else { self[set].contents };
        contents(a) & contents(b) == 0 || kind(a).zip(kind(b)).is_some_and(|(a, b)| a != b)
    }

    /// `K`, if this set is the member `variable` intersected with some `K` that does not depend on it.
    fn other_factor(&mut self, id: NodeId, variable: Variable, members: usize) -> Option<NodeId> {
        self.burn(1)?;
        if self.table_by(id, variable) == Some(members) {
            return Some(self.all());
        }
        let (kind, mut args) = self.parts(id);
        if kind == Kind::And && self.reads(args[1], variable) {
            args.reverse();
        }
        if !matches!(kind, Kind::And | Kind::AndNot) || self.reads(args[1], variable) {
            return None;
        }
        let rest = crate::language::deep(|| self.other_factor(args[0], variable, members))?;
        Some(self.make(kind, &[rest, args[1]]))
    }
}
