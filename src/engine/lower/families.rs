//! Lowers families to loops over their members. A list is built only where members have to be told apart.

use super::graph::{Fold, Kind, NodeId, Over, Sort, Variable};
use super::translate::{Bound, Translator};
use crate::engine::plan::Steer;
use crate::model::bits::Family;
use crate::model::plain::values_in;
use crate::model::typed::{Op, TermId, Type, Value};

/// With more parts than these, a family is made into a list: at once, or when its members have to be distinct.
const MOST_PARTS: usize = 256;
const MOST_PARTS_COMPARED: usize = 8;
/// `for` is written out for up to this many numbers or directions.
const MOST_UNROLLED: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Items {
    pub(super) variable: Variable,
    pub(super) over: Over,
    pub(super) range: NodeId,
}

/// Some of a family's members: a set for each item of a loop, or just one, where a condition holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Part {
    pub(super) items: Option<Items>,
    pub(super) member: NodeId,
    pub(super) condition: NodeId,
    /// Whether two items may give the same set.
    may_repeat: bool,
}

impl Part {
    pub(super) fn one(member: NodeId, condition: NodeId) -> Self {
        Self { items: None, member, condition, may_repeat: false }
    }
}

/// A family. A set may be a member by way of several parts.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Members {
    pub(super) parts: Vec<Part>,
    /// What may fault when the whole family is worked out, which a loop that stops early would miss.
    pub(super) probes: Vec<NodeId>,
}

impl Translator<'_> {
    /// A term that has a family as an argument, and is none itself.
    pub(super) fn about_family(&mut self, op: &Op, args: &[TermId]) -> Option<NodeId> {
        let one = self.graph.number(1);
        let mut family = self.members(args[usize::from(*op == Op::Has)])?;
        let result = match *op {
            Op::Has => {
                let set = self.node(args[0])?;
                family = self.restricted(family, set, Op::Within);
                self.fold(&family.parts, Fold::Any, |_, _| Some(one))?
            }
            Op::Some => self.fold(&family.parts, Fold::Any, |_, _| Some(one))?,
            Op::Cover => self.fold(&family.parts, Fold::Union, |_, member| Some(member))?,
            Op::Equal => {
                let other = self.members(args[1])?;
                family.probes.extend(other.probes);
                let lists = [self.list(&family.parts), self.list(&other.parts)];
                self.graph.make(Kind::SameMembers, &lists)
            }
            Op::Count => {
                let parts = self.distinct(&family.parts)?;
                self.fold(&parts, Fold::Sum, |_, _| Some(one))?
            }
            Op::Sum(slot) => {
                let parts = self.distinct(&family.parts)?;
                self.fold(&parts, Fold::Sum, |translator, member| translator.about_member(slot, member, args[1]))?
            }
            _ => return None,
        };
        Some(self.after(&family.probes, result))
    }

    fn about_member(&mut self, slot: u8, member: NodeId, body: TermId) -> Option<NodeId> {
        self.with_slot(slot, Bound::Node(member), |translator| translator.node(body))
    }

    fn fold(
        &mut self,
        parts: &[Part],
        fold: Fold,
        value: impl Fn(&mut Self, NodeId) -> Option<NodeId>,
    ) -> Option<NodeId> {
        let neutral = self.graph.neutral(fold);
        parts.iter().try_fold(neutral, |so_far, part| {
            let value = value(self, part.member)?;
            let folded = match part.items {
                Some(Items { variable, over, range }) => {
                    self.graph.make(Kind::Loop { variable, fold, over }, &[range, part.condition, value])
                }
                None if fold == Fold::Any => part.condition,
                None => self.graph.make(Kind::If, &[part.condition, value, neutral]),
            };
            Some(self.graph.combine(fold, so_far, folded))
        })
    }

    /// `let`s can double a family at every level, so there is a limit on lowering them.
    fn spend_on_families(&mut self, steps: usize) -> Option<()> {
        self.family_work = self.family_work.checked_sub(steps)?;
        Some(())
    }

    pub(super) fn members(&mut self, id: TermId) -> Option<Members> {
        self.spend_on_families(1)?;
        let mut family = crate::language::deep(|| self.members_of_any_depth(id))?;
        let most = family.parts.iter().map(|part| match part.items {
            None => 1,
            Some(Items { over: Over::Cells, .. }) => self.rules.board.span(),
            Some(Items { over: Over::Rows(table), .. }) => self.graph.tables.get(table).len(),
            Some(Items { over: Over::Indexes, range, .. }) => self.graph[range].range.1 as usize,
        });
        // A list checks the limit on members.
        if family.parts.len() > MOST_PARTS || most.sum::<usize>() > Family::MOST_MEMBERS {
            let list = self.list(&family.parts);
            family.parts = vec![self.members_of_list(list)];
        }
        Some(family)
    }

    /// The cells of a set or the members of a family, each by way of one part only.
    pub(super) fn targets(&mut self, id: TermId) -> Option<Members> {
        if self.rules.terms[id].ty == Type::Family {
            let family = self.members(id)?;
            return Some(Members { parts: self.distinct(&family.parts)?, ..family });
        }
        let cells = self.node(id)?;
        Some(Members { parts: vec![self.cells_of(cells)], probes: vec![cells] })
    }

    pub(super) fn list(&mut self, parts: &[Part]) -> NodeId {
        let nothing = self.graph.nothing();
        let loops = parts.iter().map(|part| part.items.map(|items| (items.variable, items.over))).collect();
        let args = parts
            .iter()
            .flat_map(|part| [part.items.map_or(nothing, |items| items.range), part.condition, part.member]);
        self.graph.as_it_is(Kind::List(loops), &args.collect::<Vec<_>>())
    }

    pub(super) fn members_of_list(&mut self, list: NodeId) -> Part {
        let length = self.graph.make(Kind::Length, &[list]);
        self.each(Over::Indexes, length, |translator, index| translator.graph.make(Kind::Member, &[list, index]))
    }

    pub(super) fn cells_of(&mut self, set: NodeId) -> Part {
        self.each(Over::Cells, set, |translator, cell| translator.graph.single(cell))
    }

    /// A part with a loop of its own, whose variable `member` is given.
    fn each(&mut self, over: Over, range: NodeId, member: impl FnOnce(&mut Self, NodeId) -> NodeId) -> Part {
        let (variable, item) = self.graph.new_variable(Sort::Number);
        Part { items: Some(Items { variable, over, range }), ..Part::one(member(self, item), self.graph.truth(true)) }
    }

    /// What `for` goes through, as parts whose members are its values, of any type.
    fn range(&mut self, args: &[TermId]) -> Option<Members> {
        let always = self.graph.truth(true);
        let unrolled = |values: Vec<NodeId>| Members {
            parts: values.into_iter().map(|value| Part::one(value, always)).collect(),
            probes: Vec::new(),
        };
        let part = match (args, self.rules.terms[args[0]].ty) {
            (&[first, last], _) => {
                let (first, last) = (self.node(first)?, self.node(last)?);
                if let (Some(first), Some(last)) = (self.graph.as_number(first), self.graph.as_number(last))
                    && last.saturating_sub(first) < MOST_UNROLLED as i64
                {
                    return Some(unrolled((first..=last).map(|number| self.graph.number(number)).collect()));
                }
                let span = self.graph.make(Kind::Span, &[first, last]);
                self.each(Over::Indexes, span, |translator, index| translator.graph.calculate(Op::Add, first, index))
            }
            (_, Type::Directions) => {
                let ways = self.node(args[0])?;
                if let Some(known) = self.graph.as_number(ways).map(|ways| self.graph.directions.get(ways as usize))
                    && known.len() <= MOST_UNROLLED
                {
                    let each = values_in(&Value::Directions((*known).clone()));
                    return Some(unrolled(each.iter().map(|way| self.constant(way)).collect::<Option<_>>()?));
                }
                let count = self.graph.make(Kind::Steer(Steer::Count), &[ways, always]);
                self.each(Over::Indexes, count, |translator, index| {
                    translator.graph.make(Kind::Steer(Steer::Nth), &[ways, index])
                })
            }
            (_, Type::Family) => return self.members(args[0]),
            _ => return self.targets(args[0]),
        };
        Some(Members { parts: vec![part], probes: Vec::from_iter(part.items.map(|items| items.range)) })
    }

    /// Notes that working out a node for each member of a part may fault.
    fn probe_each(&mut self, family: &mut Members, part: Part, node: NodeId) -> Option<()> {
        if self.graph[node].may_fault {
            let zero = self.graph.number(0);
            let tried = self.after(&[node], zero);
            family.probes.push(self.fold(&[part], Fold::Sum, |_, _| Some(tried))?);
        }
        Some(())
    }

    fn members_of_any_depth(&mut self, id: TermId) -> Option<Members> {
        let rules = self.rules;
        let term = &rules.terms[id];
        let args = &*term.args;
        if let Some(Value::Family(family)) = rules.terms.value_for(id, self.view.me) {
            self.spend_on_families(family.members().len() / 64)?;
            let (table, all) = (self.graph.tables.add(family.members().to_vec()), self.graph.all());
            let row = |translator: &mut Self, index: NodeId| translator.graph.make(Kind::Row(table), &[index]);
            let parts = (!family.members().is_empty()).then(|| self.each(Over::Rows(table), all, row));
            return Some(Members { parts: parts.into_iter().collect(), probes: Vec::new() });
        }
        Some(match term.op {
            Op::Local(slot) if let Some(Bound::Family(family)) = self.slots[usize::from(slot)].clone() => {
                Members { parts: family.parts.iter().map(|part| self.renamed(*part)).collect(), probes: Vec::new() }
            }
            Op::Bind(slot) => {
                let (bound, probes) = self.bound(args[0])?;
                let family = self.with_slot(slot, bound, |translator| translator.members(args[1]))?;
                Members { probes: [probes, family.probes].concat(), ..family }
            }
            Op::List => {
                let probes = self.nodes(args)?;
                Members {
                    parts: probes.iter().map(|member| Part::one(*member, self.graph.some(*member))).collect(),
                    probes,
                }
            }
            Op::Within | Op::Through => {
                let (family, set) = (self.members(args[0])?, self.node(args[1])?);
                self.restricted(family, set, term.op.clone())
            }
            Op::Where(slot) => {
                let mut family = self.members(args[0])?;
                for at in 0..family.parts.len() {
                    let part = family.parts[at];
                    let condition = self.about_member(slot, part.member, args[1])?;
                    self.probe_each(&mut family, part, condition)?;
                    family.parts[at].condition = self.graph.both(part.condition, condition);
                }
                family
            }
            Op::For(slot) => {
                let (body, range) = args.split_last()?;
                let mut family = self.range(range)?;
                for at in 0..family.parts.len() {
                    let part = family.parts[at];
                    let member = self.about_member(slot, part.member, *body)?;
                    self.probe_each(&mut family, part, member)?;
                    let some = self.graph.some(member);
                    let condition = self.graph.both(part.condition, some);
                    family.parts[at] = Part { member, condition, may_repeat: part.items.is_some(), ..part };
                }
                family
            }
            Op::Before => self.in_the_past(|translator| translator.members(args[0]))?,
            Op::Union => joined(self.members(args[0])?, self.members(args[1])?),
            Op::Difference => {
                let (mut family, other) = (self.members(args[0])?, self.members(args[1])?);
                family.parts =
                    family.parts.iter().map(|part| self.outside(*part, &other.parts)).collect::<Option<_>>()?;
                joined(family, Members { parts: Vec::new(), ..other })
            }
            Op::If => {
                let condition = self.node(args[0])?;
                let (then, otherwise) = (self.members(args[1])?, self.members(args[2])?);
                let denied = self.graph.not(condition);
                let mut family = joined(self.only_when(condition, then), self.only_when(denied, otherwise));
                family.probes.insert(0, condition);
                family
            }
            Op::Otherwise if term.ty == Type::Family => {
                let (first, second, one) = (self.members(args[0])?, self.members(args[1])?, self.graph.number(1));
                let some = self.fold(&first.parts, Fold::Any, |_, _| Some(one))?;
                let none = self.graph.not(some);
                joined(first, self.only_when(none, second))
            }
            _ => return None,
        })
    }

    /// The same members with a variable of their own, as one loop over them may stand inside another.
    fn renamed(&mut self, part: Part) -> Part {
        let Some(items) = part.items else { return part };
        let (variable, item) = self.graph.new_variable(Sort::Number);
        let [member, condition] =
            [part.member, part.condition].map(|node| self.graph.substitute(node, items.variable, item));
        Part { items: Some(Items { variable, ..items }), member, condition, ..part }
    }

    /// The table and the variable of a part whose members are rows of that table, as they are.
    pub(super) fn rows_of(&self, part: Part) -> Option<(usize, Variable)> {
        let Items { variable, over: Over::Rows(table), .. } = part.items? else { return None };
        (self.graph.table_by(part.member, variable) == Some(table)).then_some((table, variable))
    }

    fn restricted(&mut self, mut family: Members, set: NodeId, how: Op) -> Members {
        for part in &mut family.parts {
            let test = if how == Op::Within {
                self.graph.is_subset(part.member, set)
            } else {
                self.graph.meets(part.member, set)
            };
            part.condition = self.graph.both(part.condition, test);
        }
        family.probes.push(set);
        family
    }

    fn only_when(&mut self, condition: NodeId, mut family: Members) -> Members {
        let zero = self.graph.number(0);
        for part in &mut family.parts {
            part.condition = self.graph.both(condition, part.condition);
            if let Some(items) = part.items.as_mut().filter(|items| self.graph[items.range].may_fault) {
                let none = if items.over == Over::Indexes { zero } else { self.graph.nothing() };
                items.range = self.graph.make(Kind::If, &[condition, items.range, none]);
            }
        }
        for probe in &mut family.probes {
            let tried = self.graph.make(Kind::Then, &[*probe, zero]);
            *probe = self.graph.make(Kind::If, &[condition, tried, zero]);
        }
        family
    }

    /// The same members, each by way of one part only.
    fn distinct(&mut self, parts: &[Part]) -> Option<Vec<Part>> {
        let is_costly = |part: &Part| {
            part.may_repeat || parts.len() > 1 && part.items.is_some_and(|items| !matches!(items.over, Over::Rows(_)))
        };
        if parts.len() > MOST_PARTS_COMPARED || parts.iter().any(is_costly) {
            let list = self.list(parts);
            return Some(vec![self.members_of_list(list)]);
        }
        (0..parts.len()).map(|at| self.outside(parts[at], &parts[..at])).collect()
    }

    /// The members of `part` that none of `others` has.
    fn outside(&mut self, mut part: Part, others: &[Part]) -> Option<Part> {
        for other in others {
            self.spend_on_families(4)?;
            let is_there = match (self.rows_of(part), self.rows_of(*other)) {
                (Some((own, _)), Some((table, variable))) => {
                    let (own, rows, index) =
                        (self.graph.tables.get(own), self.graph.tables.get(table), self.graph[part.member].args[0]);
                    let places: Vec<_> = own.iter().map(|member| rows.binary_search(member)).collect();
                    let is_listed =
                        self.graph.entry(places.iter().map(|place| i64::from(place.is_ok())).collect(), index);
                    let place = self.graph.entry(places.iter().map(|place| place.unwrap_or(0) as i64).collect(), index);
                    let is_kept = self.graph.substitute(other.condition, variable, place);
                    self.graph.both(is_listed, is_kept)
                }
                _ => {
                    let (mut other, one) = (self.renamed(*other), self.graph.number(1));
                    let is_same = self.graph.make(Kind::Equal, &[other.member, part.member]);
                    other.condition = self.graph.both(other.condition, is_same);
                    self.fold(&[other], Fold::Any, |_, _| Some(one))?
                }
            };
            let is_new = self.graph.not(is_there);
            part.condition = self.graph.both(part.condition, is_new);
        }
        Some(part)
    }
}

fn joined(a: Members, b: Members) -> Members {
    Members { parts: [a.parts, b.parts].concat(), probes: [a.probes, b.probes].concat() }
}
