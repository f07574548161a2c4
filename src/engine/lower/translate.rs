//! Turns typed terms into nodes for one player. `None` means that the engine cannot run a term.

#![deny(clippy::wildcard_enum_match_arm)]

use foldhash::HashMap;

use super::families::Members;
use super::graph::{Fold, Graph, Kind, NodeId, Over, Sort};
use crate::engine::plan::Steer;
use crate::model::facts::Writes;
use crate::model::position::{Layout, Position, Status};
use crate::model::typed::{Op, PlayerId, Rules, TermId, Type, Uses, Value, Verdict};

const MOST_NODES: usize = 400_000;

/// What a slot holds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Bound {
    Node(NodeId),
    Family(Members),
}

/// The player whose rules are being lowered, and nodes for the parts of their move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Viewpoint {
    pub(super) me: PlayerId,
    pub(super) from: NodeId,
    pub(super) to: NodeId,
    pub(super) last: NodeId,
    pub(super) chosen: NodeId,
    /// Whether the position is read as it was before the move.
    pub(super) is_past: bool,
}

pub(super) struct Translator<'a> {
    pub(super) rules: &'a Rules,
    pub(super) layout: &'a Layout,
    /// The position at which play begins.
    pub(super) start: &'a Position,
    pub(super) graph: Graph<'a>,
    pub(super) view: Viewpoint,
    /// Whether a game can go on without some player.
    pub(super) has_drop_outs: bool,
    /// If not, hands only shrink.
    pub(super) sets_hands: bool,
    pub(super) slots: Vec<Option<Bound>>,
    /// Steps of the plain evaluator that may still go into tables.
    pub(super) table_work: u64,
    pub(super) family_work: usize,
    done: HashMap<(TermId, Viewpoint, Vec<Bound>), NodeId>,
}

impl<'a> Translator<'a> {
    pub(super) fn new(rules: &'a Rules, layout: &'a Layout, start: &'a Position) -> Self {
        let may_drop_out = rules.seats > 2 && rules.endings.iter().any(|ending| ending.verdict == Verdict::Lose);
        let mut graph = Graph::new(rules, layout);
        let (nothing, zero) = (graph.nothing(), graph.number(0));
        Self {
            rules,
            layout,
            start,
            graph,
            view: Viewpoint { me: 0, from: nothing, to: nothing, last: nothing, chosen: zero, is_past: false },
            has_drop_outs: may_drop_out || (0..rules.seats).any(|player| Status::of(start).is_out(player)),
            sets_hands: rules.moves.iter().any(|rule| rule.effects_write().contains(Writes::HANDS)),
            slots: vec![None; crate::model::typed::Terms::SLOTS],
            table_work: 2_000_000,
            family_work: 200_000,
            done: HashMap::default(),
        }
    }

    /// A term of any type but family.
    pub(super) fn node(&mut self, id: TermId) -> Option<NodeId> {
        let term = &self.rules.terms[id];
        // What the term does not mention is left out of the key, so that equal loops become one node.
        let (nothing, view) = (self.graph.nothing(), self.view);
        let part = |used: Uses, node: NodeId| if term.uses.contains(used) { node } else { nothing };
        let seen = Viewpoint {
            me: if term.uses.contains(Uses::ME) { view.me } else { 0 },
            from: part(Uses::FROM, view.from),
            to: part(Uses::TO, view.to),
            last: part(Uses::LAST, view.last),
            chosen: part(Uses::CHOSEN, view.chosen),
            is_past: view.is_past && !term.is_fixed(),
        };
        let key = (id, seen, self.slots_read_by(id).filter_map(|slot| self.slots[slot].clone()).collect());
        if let Some(node) = self.done.get(&key) {
            return Some(*node);
        }
        let node = crate::language::deep(|| self.tabulate(id).or_else(|| self.translate(id)))?;
        self.done.insert(key, node);
        (self.graph.len() < MOST_NODES).then_some(node)
    }

    pub(super) fn slots_read_by(&self, id: TermId) -> impl Iterator<Item = usize> + use<> {
        let locals = self.rules.terms[id].locals;
        (0..u128::BITS - locals.leading_zeros()).filter(move |slot| locals >> slot & 1 == 1).map(|slot| slot as usize)
    }

    pub(super) fn nodes(&mut self, ids: &[TermId]) -> Option<Vec<NodeId>> {
        ids.iter().map(|id| self.node(*id)).collect()
    }

    pub(super) fn constant(&mut self, value: &Value) -> Option<NodeId> {
        match value {
            Value::Cells(cells) => Some(self.graph.cells(*cells)),
            Value::Directions(directions) => Some(self.ways(directions.clone())),
            Value::Family(_) => None,
            Value::Number(_) | Value::Truth(_) | Value::Player(_) | Value::Kind(_) => {
                Some(self.graph.number(value.as_number()?))
            }
        }
    }

    /// Lowers `body` while a slot holds something.
    pub(super) fn with_slot<T>(&mut self, slot: u8, bound: Bound, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.slots[usize::from(slot)].replace(bound);
        let result = body(self);
        self.slots[usize::from(slot)] = outer;
        result
    }

    /// A term of any type, and the nodes to work out for the sake of its faults.
    pub(super) fn bound(&mut self, id: TermId) -> Option<(Bound, Vec<NodeId>)> {
        if self.rules.terms[id].ty != Type::Family {
            return self.node(id).map(|node| (Bound::Node(node), vec![node]));
        }
        let mut members = self.members(id)?;
        let probes = std::mem::take(&mut members.probes);
        Some((Bound::Family(members), probes))
    }

    pub(super) fn after(&mut self, probes: &[NodeId], node: NodeId) -> NodeId {
        probes.iter().rfold(node, |node, probe| self.graph.make(Kind::Then, &[*probe, node]))
    }

    /// Lowers a term as it was before the move.
    pub(super) fn in_the_past<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.view.is_past, true);
        let result = body(self);
        self.view.is_past = outer;
        result
    }

    fn translate(&mut self, id: TermId) -> Option<NodeId> {
        let (rules, view) = (self.rules, self.view);
        let term = &rules.terms[id];
        let args = &*term.args;
        let about_family = args.iter().any(|arg| rules.terms[*arg].ty == Type::Family);
        Some(match term.op {
            Op::Constant(ref value) => self.constant(value)?,
            Op::ByPlayer => self.node(args[view.me])?,
            Op::Local(slot) => match self.slots[usize::from(slot)] {
                Some(Bound::Node(node)) => node,
                Some(Bound::Family(_)) | None => return None,
            },
            Op::Bind(slot) => {
                let (bound, probes) = self.bound(args[0])?;
                let body = self.with_slot(slot, bound, |translator| translator.node(args[1]))?;
                self.after(&probes, body)
            }
            Op::Before => self.in_the_past(|translator| translator.node(args[0]))?,
            Op::Me => self.graph.number(view.me as i64),
            Op::From => view.from,
            Op::To => view.to,
            Op::Last => view.last,
            Op::Chosen => view.chosen,
            Op::Has | Op::Cover => self.about_family(&term.op, args)?,
            Op::Some | Op::Count | Op::Sum(_) | Op::Equal if about_family => self.about_family(&term.op, args)?,
            // These make families, which `members` lowers.
            Op::For(_) | Op::List | Op::Within | Op::Through => return None,
            Op::Where(slot) | Op::Sum(slot) => {
                let set = self.node(args[0])?;
                let (variable, cell) = self.graph.new_variable(Sort::Number);
                let item = Bound::Node(self.graph.single(cell));
                let (body, always) =
                    (self.with_slot(slot, item, |translator| translator.node(args[1]))?, self.graph.truth(true));
                if term.ty == Type::Cells {
                    self.graph.filter(set, variable, body)
                } else {
                    self.graph.make(Kind::Loop { variable, fold: Fold::Sum, over: Over::Cells }, &[set, always, body])
                }
            }
            Op::Stretch => self.steered(Steer::Stretch, args[1], args[0])?,
            Op::Union if term.ty == Type::Directions => self.steered(Steer::Union, args[0], args[1])?,
            Op::Add if term.ty == Type::Directions => self.steered(Steer::Plus, args[0], args[1])?,
            Op::Difference if term.ty == Type::Directions => self.steered(Steer::Without, args[0], args[1])?,
            Op::Edge | Op::Step | Op::Slide | Op::Hit | Op::Jump | Op::Flanked | Op::Group => {
                self.along_ways(&term.op, args)?
            }
            Op::Next
            | Op::Previous
            | Op::Moves
            | Op::Var(_)
            | Op::Hand
            | Op::Empty
            | Op::Filled
            | Op::Theirs
            | Op::Pieces
            | Op::Pile
            | Op::Worth => self.of_position(id)?,
            Op::If
            | Op::Otherwise
            | Op::And
            | Op::Or
            | Op::Not
            | Op::Equal
            | Op::Less
            | Op::In
            | Op::Some
            | Op::Repeated(_)
            | Op::Union
            | Op::Intersection
            | Op::Difference
            | Op::Add
            | Op::Subtract
            | Op::Multiply
            | Op::Divide
            | Op::Remainder
            | Op::Min
            | Op::Max
            | Op::Abs
            | Op::Slice(_)
            | Op::Cell
            | Op::Home
            | Op::Between
            | Op::Beyond
            | Op::Count
            | Op::CellValues
            | Op::Coordinate(_)
            | Op::Connects => {
                let nodes = self.nodes(args)?;
                self.operation(&term.op, &nodes)?
            }
        })
    }

    /// The node that `case` makes for the value of `index`, which is below `cases`.
    pub(super) fn switch(&mut self, index: NodeId, cases: usize, case: impl Fn(&mut Self, usize) -> NodeId) -> NodeId {
        if let Some(known) = self.graph.as_number(index) {
            return case(self, known as usize);
        }
        let last = case(self, cases - 1);
        let chosen = (0..cases - 1).rfold(last, |others, value| {
            let (then, value) = (case(self, value), self.graph.number(value as i64));
            let is_it = self.graph.make(Kind::Equal, &[index, value]);
            self.graph.make(Kind::If, &[is_it, then, others])
        });
        self.after(&[index], chosen)
    }
}
