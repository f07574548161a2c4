//! Lowers families. None is ever built during play: each becomes loops over constant members.

use super::graph::{Fold, Kind, NodeId, Sort, Variable};
use super::translate::{Bound, Translator};
use crate::model::bits::Family;
use crate::model::typed::{Op, TermId, Type, Value};

const MOST_PARTS: usize = 256;

/// Some of a family's members: the rows of a table, or one set, that meet a condition.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part {
    /// The table, and the variable that runs through it.
    rows: Option<(usize, Variable)>,
    member: NodeId,
    condition: NodeId,
}

/// A family. A set may be a member by way of several parts.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Members {
    parts: Vec<Part>,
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
        let (neutral, all) = (self.graph.neutral(fold), self.graph.all());
        parts.iter().try_fold(neutral, |so_far, part| {
            let value = value(self, part.member)?;
            let folded = match part.rows {
                Some((table, variable)) => {
                    self.graph.make(Kind::Loop { variable, fold, members: Some(table) }, &[all, part.condition, value])
                }
                None if fold == Fold::Any => part.condition,
                None => self.graph.make(Kind::If, &[part.condition, value, neutral]),
            };
            Some(self.graph.combine(fold, so_far, folded))
        })
    }

    pub(super) fn members(&mut self, id: TermId) -> Option<Members> {
        self.graph.burn(1)?;
        let family = crate::language::deep(|| self.members_of_any_depth(id))?;
        let most: usize =
            family.parts.iter().map(|part| part.rows.map_or(1, |(table, _)| self.graph.tables.get(table).len())).sum();
        (family.parts.len() <= MOST_PARTS && most <= Family::MOST_MEMBERS).then_some(family)
    }

    fn members_of_any_depth(&mut self, id: TermId) -> Option<Members> {
        let rules = self.rules;
        let term = &rules.terms[id];
        let args = &*term.args;
        if let Some(Value::Family(family)) = rules.terms.value_for(id, self.view.me) {
            self.graph.burn(family.members().len() / 64)?;
            let (table, always) = (self.graph.tables.add(family.members().to_vec()), self.graph.truth(true));
            let parts = (!family.members().is_empty()).then(|| self.part_of(table, always));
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
                    parts: probes
                        .iter()
                        .map(|member| Part { rows: None, member: *member, condition: self.graph.some(*member) })
                        .collect(),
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
                    if self.graph[condition].may_fault {
                        family.probes.push(self.fold(&[part], Fold::Sum, |_, _| Some(condition))?);
                    }
                    family.parts[at].condition = self.graph.both(part.condition, condition);
                }
                family
            }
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

    fn part_of(&mut self, table: usize, condition: NodeId) -> Part {
        let (variable, index) = self.graph.new_variable(Sort::Number);
        Part { rows: Some((table, variable)), member: self.graph.make(Kind::Row(table), &[index]), condition }
    }

    /// The same members with a variable of their own, as one loop over them may stand inside another.
    fn renamed(&mut self, part: Part) -> Part {
        let Some((table, old)) = part.rows else { return part };
        let fresh = self.part_of(table, part.condition);
        Part { condition: self.graph.substitute(part.condition, old, self.graph[fresh.member].args[0]), ..fresh }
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
        family.parts.iter_mut().for_each(|part| part.condition = self.graph.both(condition, part.condition));
        for probe in &mut family.probes {
            let tried = self.graph.make(Kind::Then, &[*probe, zero]);
            *probe = self.graph.make(Kind::If, &[condition, tried, zero]);
        }
        family
    }

    /// The same members, each by way of one part only.
    fn distinct(&mut self, parts: &[Part]) -> Option<Vec<Part>> {
        (0..parts.len()).map(|at| self.outside(parts[at], &parts[..at])).collect()
    }

    /// The members of `part` that none of `others` has.
    fn outside(&mut self, mut part: Part, others: &[Part]) -> Option<Part> {
        for other in others {
            self.graph.burn(4)?;
            let is_there = match (part.rows, other.rows) {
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
