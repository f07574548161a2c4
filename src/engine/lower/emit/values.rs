//! Instructions that put a node's value in a register.

use super::Emitter;
use crate::engine::lower::families::Items;
use crate::engine::lower::graph::{EMPTY, Fold, Kind, NodeId, SHARED, Sort};
use crate::engine::plan::{Instruction, MaskedShift, Register};
use crate::model::position::Layout;

impl Emitter<'_> {
    pub(super) fn value(&mut self, node: NodeId) -> Register {
        if let Some(register) = self.known.get(&node).copied().or_else(|| self.at_hand(node)) {
            return register;
        }
        if self.overflowed {
            return 0;
        }
        let to = self.temporary(self.lower.graph[node].sort);
        let register = crate::language::deep(|| self.compute(node, to));
        self.learn(node, register);
        register
    }

    /// The register of a node that needs no instruction.
    pub(super) fn at_hand(&mut self, node: NodeId) -> Option<Register> {
        let graph = &self.lower.graph;
        match graph[node].kind {
            Kind::Number(number) => Some(self.number(number)),
            Kind::Cells(ref cells) => Some(self.cells(**cells)),
            Kind::Local(variable, _) => self.bindings.get(&variable).copied(),
            Kind::Counter { at, .. } => Some(at as Register),
            Kind::Stored(_) => graph.as_number(graph[node].args[0]).map(|at| at as Register),
            Kind::Holding(EMPTY) => Some(Layout::EMPTY_AT as Register),
            Kind::Holding(one) if one.is_power_of_two() && one != SHARED => {
                Some(self.layout.player_at(one.ilog2() as usize) as Register)
            }
            _ => None,
        }
    }

    /// A register with the set, or else with its complement if that is at hand; and which it is.
    pub(super) fn set_or_complement(&mut self, node: NodeId) -> (Register, bool) {
        if let Kind::Holding(contents) = self.lower.graph[node].kind
            && self.at_hand(node).is_none()
            && let others = self.lower.graph.holding(!contents)
            && let Some(register) = self.at_hand(others)
        {
            return (register, true);
        }
        (self.value(node), false)
    }

    pub(super) fn copy(&mut self, to: Register, node: NodeId) {
        let is_one_instruction =
            matches!(self.lower.graph[node].kind, Kind::Or | Kind::And | Kind::AndNot | Kind::Calculate(_));
        let from = if is_one_instruction && !self.known.contains_key(&node) {
            self.compute(node, to)
        } else {
            self.value(node)
        };
        if from != to {
            self.push(if self.lower.graph[node].sort == Sort::Set {
                Instruction::CopySet { to, from }
            } else {
                Instruction::Copy { to, from }
            });
        }
    }

    /// Works a node out into `to`, or into another register, and says which.
    fn compute(&mut self, node: NodeId, to: Register) -> Register {
        let (kind, args) = self.lower.graph.parts(node);
        let is_step =
            |emitter: &Self| emitter.lower.graph.factors(node).iter().any(|factor| emitter.shift_in(*factor).is_some());
        let op = match kind {
            Kind::Shift(_) | Kind::And | Kind::Or if is_step(self) => Instruction::Step { to, step: self.step(node) },
            Kind::And | Kind::Walk(..) if let Some(sight) = self.sight(node, to) => sight,
            Kind::And
                if let Kind::Flankers(directions) = self.lower.graph[args[0]].kind
                    && !self.known.contains_key(&args[0]) =>
            {
                let parts = self.lower.graph[args[0]].args.clone();
                self.flankers(to, directions, &parts, args[1])
            }
            Kind::Flankers(directions) => {
                let all = self.lower.graph.all();
                self.flankers(to, directions, &args, all)
            }
            Kind::And => match (self.value(args[0]), self.set_or_complement(args[1])) {
                (a, (b, true)) => Instruction::Subtract { to, a, b },
                (a, (b, false)) => Instruction::Intersect { to, a, b },
            },
            // Most positions hold no member of a large family, which shapes find out far sooner.
            Kind::Gather { needs, gives } if self.has_quick_scan(needs) => {
                let graph = &mut self.lower.graph;
                let (has, nothing) = (graph.make(Kind::Has(needs), &args), graph.nothing());
                let from = self.value(args[0]);
                self.copy(to, nothing);
                self.provided(has, |emitter| {
                    let pairs = emitter.pairs(needs, gives);
                    emitter.push(Instruction::Gather { to, from, seen: None, pairs });
                });
                return to;
            }
            Kind::Holding(contents) => return self.holding(contents, to),
            Kind::Then => {
                self.value(args[0]);
                return self.value(args[1]);
            }
            Kind::If if let Some(select) = self.select(to, &args) => select,
            Kind::If => {
                self.choose_between(args[0], [args[1], args[2]], to);
                return to;
            }
            Kind::Not
            | Kind::Both
            | Kind::Either
            | Kind::Some
            | Kind::Equal
            | Kind::Less
            | Kind::Has(_)
            | Kind::Connects(_)
            | Kind::Repeated(_)
            | Kind::SameMembers
            | Kind::Loop { fold: Fold::Any, .. } => {
                let sides = [self.lower.graph.truth(true), self.lower.graph.truth(false)];
                self.choose_between(node, sides, to);
                return to;
            }
            Kind::Loop { variable, fold, over } => {
                self.accumulate(to, Items { variable, over, range: args[0] }, fold, &args);
                return to;
            }
            Kind::List(loops) => return self.build_list(&loops, &args),
            _ => {
                let registers: Vec<Register> = args.iter().map(|arg| self.value(*arg)).collect();
                self.instruction(node, to, &registers)
            }
        };
        let result =
            if let Instruction::Gather { to, .. } | Instruction::GrowingGroup { to, .. } = op { to } else { to };
        self.push(op);
        result
    }

    /// Shared pieces have no set of their own: they are what is left.
    fn holding(&mut self, contents: u16, to: Register) -> Register {
        let graph = &mut self.lower.graph;
        let lowest = 1 << contents.trailing_zeros();
        let (others, parts) = (graph.holding(!contents), [graph.holding(lowest), graph.holding(contents & !lowest)]);
        let op = if contents & SHARED != 0 || self.at_hand(others).is_some() {
            Instruction::Subtract { to, a: self.cells(self.rules.board.all), b: self.value(others) }
        } else {
            Instruction::Union { to, a: self.value(parts[0]), b: self.value(parts[1]) }
        };
        self.push(op);
        to
    }

    /// The shift in `shift` or `shift | plus`, and the other side.
    fn shift_in(&self, node: NodeId) -> Option<(NodeId, Option<NodeId>)> {
        let graph = &self.lower.graph;
        let is_shift = |node: NodeId| matches!(graph[node].kind, Kind::Shift(_));
        match graph[node].args[..] {
            _ if is_shift(node) => Some((node, None)),
            [a, b] if graph[node].kind == Kind::Or && is_shift(a) => Some((a, Some(b))),
            [a, b] if graph[node].kind == Kind::Or && is_shift(b) => Some((b, Some(a))),
            _ => None,
        }
    }

    /// Any set as one step, with its parts in registers.
    pub(super) fn step(&mut self, node: NodeId) -> MaskedShift {
        let mut factors = self.lower.graph.factors(node);
        let (all, nothing) = (self.lower.graph.all(), self.lower.graph.nothing());
        let found = factors.iter().enumerate().find_map(|(at, factor)| Some((at, self.shift_in(*factor)?)));
        let (from, by, mask, plus, keep) = match found {
            Some((at, (shift, plus))) if let (Kind::Shift(by), args) = self.lower.graph.parts(shift) => {
                factors.remove(at);
                let keep = factors
                    .into_iter()
                    .rev()
                    .reduce(|keep, factor| self.lower.graph.as_it_is(Kind::And, &[keep, factor]));
                (args[0], by, args[1], plus.unwrap_or(nothing), keep.unwrap_or(all))
            }
            _ => (node, 0, all, nothing, all),
        };
        let ((from, flip_from), (keep, flip_keep)) = (self.set_or_complement(from), self.set_or_complement(keep));
        let [flip_from, flip_keep] = [flip_from, flip_keep].map(|flip| -i8::from(flip));
        MaskedShift { from, mask: self.value(mask), plus: self.value(plus), keep, by: by as i16, flip_from, flip_keep }
    }

    /// An `if` without a jump, for a test of cells that picks one of two sets that are there already.
    fn select(&mut self, to: Register, args: &[NodeId]) -> Option<Instruction> {
        let (Kind::Some, tested) = self.lower.graph.parts(args[0]) else { return None };
        let factors = self.lower.graph.factors(tested[0]);
        let mut is_there = |side: NodeId| {
            side == tested[0]
                || factors.contains(&side)
                || self.known.contains_key(&side)
                || self.at_hand(side).is_some()
        };
        (is_there(args[1]) && is_there(args[2]) && self.lower.graph[args[1]].sort == Sort::Set).then_some(())?;
        let [a, b] = match self.lower.graph.parts(tested[0]) {
            (Kind::And, sides) if !args.contains(&tested[0]) => [sides[0], sides[1]],
            _ => [tested[0]; 2],
        };
        let [a, b, yes, no] = [a, b, args[1], args[2]].map(|node| self.value(node));
        Some(Instruction::Select { to, a, b, yes, no })
    }

    fn choose_between(&mut self, condition: NodeId, [then, otherwise]: [NodeId; 2], to: Register) {
        let [other, end] = [self.label(), self.label()];
        self.branch(condition, false, other);
        self.maybe(|emitter| emitter.copy(to, then));
        self.push(Instruction::Jump { goto: end });
        self.place(other);
        self.maybe(|emitter| emitter.copy(to, otherwise));
        self.place(end);
    }
}
