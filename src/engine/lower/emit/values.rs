//! Instructions that put a node's value in a register.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Emitter;
use crate::engine::lower::graph::{EMPTY, Fold, Kind, NodeId, SHARED, Sort, Variable};
use crate::engine::lower::scans::{self, Scan};
use crate::engine::lower::tables;
use crate::engine::plan::{Along, Compute, Fan, Instruction, MaskedShift, Quad, Rays, Register, Rows};
use crate::model::position::Layout;
use crate::model::typed;

/// The engine's forms of the graph's tables, each made once.
#[derive(Default)]
pub(super) struct Tables {
    rows: HashMap<usize, Rows>,
    scans: HashMap<usize, Vec<Scan>>,
    pairs: HashMap<(usize, usize), Arc<[Quad]>>,
    step_fans: HashMap<usize, Option<Fan>>,
    ray_fans: HashMap<usize, Option<Fan>>,
    rays: HashMap<usize, Rays>,
    lines: Option<Arc<(Rays, Vec<u16>)>>,
    /// The result and the second register of instructions that go on from their last run.
    memories: HashMap<NodeId, [Register; 2]>,
}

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
                    emitter.push(Compute::Gather { to, from, seen: None, pairs });
                });
                return to;
            }
            Kind::Holding(contents) => return self.holding(contents, to),
            Kind::Then => {
                self.value(args[0]);
                return self.value(args[1]);
            }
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
            | Kind::Repeated
            | Kind::Loop { fold: Fold::Any, .. } => {
                let sides = [self.lower.graph.truth(true), self.lower.graph.truth(false)];
                self.choose_between(node, sides, to);
                return to;
            }
            Kind::Loop { variable, fold, members } => {
                self.accumulate(to, variable, fold, members, &args);
                return to;
            }
            _ => {
                let registers: Vec<Register> = args.iter().map(|arg| self.value(*arg)).collect();
                self.instruction(node, to, &registers)
            }
        };
        let result = if let Instruction::Compute(Compute::Gather { to, .. }) | Instruction::GrowingGroup { to, .. } = op
        {
            to
        } else {
            to
        };
        self.push(op);
        result
    }

    /// The one instruction for a node whose arguments are in these registers.
    pub(super) fn instruction(&mut self, node: NodeId, to: Register, registers: &[Register]) -> Instruction {
        let (kind, args) = self.lower.graph.parts(node);
        let [a, b, c] = [0, 1, 2].map(|at| registers.get(at).copied().unwrap_or(0));
        let (board, width) = (&self.rules.board, self.layout.width);
        Instruction::Compute(match kind {
            Kind::Stored(Sort::Set) => Compute::LoadSet { to, address: a },
            Kind::Stored(Sort::Number) => Compute::Load { to, address: a },
            Kind::Last => Compute::Last { to },
            Kind::Neighbour { of, next } => Compute::Neighbour { to, of: of as u8, next },
            Kind::Or => return Instruction::Union { to, a, b },
            Kind::AndNot => return Instruction::Subtract { to, a, b },
            Kind::Row(table) => return Instruction::Row { to, index: a, rows: self.rows(table) },
            Kind::Image(table) => {
                let rows = self.lower.graph.tables.get(table);
                let fan = || {
                    tables::fan(
                        &tables::by_distance(board, &rows, 8.max(board.span() / 2))?.into_iter().collect::<Vec<_>>(),
                        1,
                        width,
                    )
                };
                match self.tables.step_fans.entry(table).or_insert_with(fan).clone() {
                    Some(fan) => Compute::ImageByFan { to, from: a, fan },
                    None => Compute::ImageByRows { to, from: a, rows: self.rows(table) },
                }
            }
            Kind::Walk(walk, directions) => match (walk, self.ray_fan(directions), self.lower.graph.as_single(args[0]))
            {
                (Along::Slide | Along::Hit, Some(fan), _) => {
                    Compute::Slide { to, from: a, hit: walk == Along::Hit, fan }
                }
                (Along::Flanked, Some(fan), Some(_)) if width <= 2 => {
                    return Instruction::Flanked { to, from: a, mine: c, theirs: b, fan };
                }
                _ => {
                    let ways = self.lower.graph.directions.get(directions);
                    let rays = self.tables.rays.entry(directions).or_insert_with(|| tables::rays(board, &ways)).clone();
                    Compute::Walk { walk, to, from: a, through: b, end: c, length: registers[3], rays }
                }
            },
            Kind::Group(table) => match self.lower.graph.as_cells(args[0]) {
                Some(seeds) => {
                    let [to, halo] = self.memory_of(node, &seeds.words()[..width]);
                    let (target, goto) = (self.cells(Default::default()), self.offering[0]);
                    return Instruction::GrowingGroup {
                        to,
                        halo,
                        seeds: a,
                        within: b,
                        target,
                        when: true,
                        goto,
                        rows: self.rows(table),
                    };
                }
                None => Compute::Group { to, seeds: a, within: b, rows: self.rows(table) },
            },
            Kind::Between => Compute::Between {
                to,
                a,
                b,
                lines: self.tables.lines.get_or_insert_with(|| tables::straight_lines(board).into()).clone(),
            },
            Kind::Beyond => Compute::Beyond { to, line: a },
            Kind::Gather { needs, gives } => {
                let pairs = self.pairs(needs, gives);
                match (pairs.len() > 16).then(|| self.memory_of(node, &vec![0; width])) {
                    Some([to, seen]) => Compute::Gather { to, from: a, seen: Some(seen), pairs },
                    None => Compute::Gather { to, from: a, seen: None, pairs },
                }
            }
            Kind::Entry(entries) => {
                return Instruction::Entry { to, index: a, entries: self.lower.graph.numbers.get(entries)[..].into() };
            }
            Kind::Calculate(typed::Op::Add) => return Instruction::Add { to, a, b },
            Kind::Calculate(operation) => Compute::Calculate { to, a, b, operation },
            Kind::Count => return Instruction::Count { to, set: a },
            Kind::Weigh(weights) => Compute::Weigh {
                to,
                set: a,
                weights: registers[1..]
                    .iter()
                    .copied()
                    .zip(self.lower.graph.numbers.get(weights).iter().copied())
                    .collect(),
            },
            Kind::OnlyCell => Compute::OnlyCell { to, set: a },
            Kind::CellAt => Compute::CellAt { to, at: [a, b, c] },
            Kind::Number(_)
            | Kind::Cells(_)
            | Kind::Holding(_)
            | Kind::Counter { .. }
            | Kind::Local(..)
            | Kind::Then
            | Kind::If
            | Kind::And
            | Kind::Shift(_)
            | Kind::Flankers(_)
            | Kind::Not
            | Kind::Both
            | Kind::Either
            | Kind::Some
            | Kind::Equal
            | Kind::Less
            | Kind::Has(_)
            | Kind::Connects(_)
            | Kind::Repeated
            | Kind::Loop { .. } => unreachable!("{kind:?} takes no instruction, or several"),
        })
    }

    fn pairs(&mut self, needs: usize, gives: usize) -> Arc<[Quad]> {
        let pool = &self.lower.graph.tables;
        let make = || scans::pairs(&pool.get(needs), &pool.get(gives), self.layout.width);
        self.tables.pairs.entry((needs, gives)).or_insert_with(make).clone()
    }

    pub(super) fn scans(&mut self, members: usize) -> Vec<Scan> {
        let best = || Scan::best(&self.lower.graph.tables.get(members), self.rules.board.span(), self.layout.width);
        self.tables.scans.entry(members).or_insert_with(best).clone()
    }

    fn has_quick_scan(&mut self, members: usize) -> bool {
        let rows = self.lower.graph.tables.get(members);
        rows.len() > 48 && rows.iter().all(|row| row.len() > 3) && matches!(self.scans(members)[..], [Scan::Shapes(_)])
    }

    fn memory_of(&mut self, node: NodeId, second: &[u64]) -> [Register; 2] {
        if !self.tables.memories.contains_key(&node) {
            let registers = [self.lasting(Sort::Set), self.holding_words(second)];
            self.tables.memories.insert(node, registers);
        }
        self.tables.memories[&node]
    }

    pub(super) fn rows(&mut self, table: usize) -> Rows {
        self.tables
            .rows
            .entry(table)
            .or_insert_with(|| tables::rows(&self.lower.graph.tables.get(table), self.layout.width))
            .clone()
    }

    fn ray_fan(&mut self, directions: usize) -> Option<Fan> {
        let make =
            || tables::fan_of_rays(&self.rules.board, &self.lower.graph.directions.get(directions), self.layout.width);
        self.tables.ray_fans.entry(directions).or_insert_with(make).clone()
    }

    fn flankers(&mut self, to: Register, directions: usize, parts: &[NodeId], keep: NodeId) -> Instruction {
        let fan = self.ray_fan(directions).expect("flankers are found only along straight rays");
        Instruction::Flankers {
            to,
            mine: self.value(parts[0]),
            theirs: self.value(parts[1]),
            keep: self.value(keep),
            fan,
        }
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

    fn choose_between(&mut self, condition: NodeId, [then, otherwise]: [NodeId; 2], to: Register) {
        let [other, end] = [self.label(), self.label()];
        self.branch(condition, false, other);
        self.maybe(|emitter| emitter.copy(to, then));
        self.push(Instruction::Jump { goto: end });
        self.place(other);
        self.maybe(|emitter| emitter.copy(to, otherwise));
        self.place(end);
    }

    fn accumulate(&mut self, to: Register, variable: Variable, fold: Fold, members: Option<usize>, args: &[NodeId]) {
        let neutral = self.lower.graph.neutral(fold);
        self.copy(to, neutral);
        self.each(args[0], variable, members, &args[1..], |emitter, next| {
            emitter.branch(args[1], false, next);
            let b = emitter.value(args[2]);
            emitter.push(if fold == Fold::Sum {
                Instruction::Add { to, a: to, b }
            } else {
                Instruction::Union { to, a: to, b }
            });
        });
    }

    /// A loop over the cells of `set`, or the members within it. `body` works out `inside`, and is
    /// given the label that goes on to the next item.
    pub(super) fn each(
        &mut self,
        set: NodeId,
        variable: Variable,
        members: Option<usize>,
        inside: &[NodeId],
        body: impl FnOnce(&mut Self, u32),
    ) {
        let (item, rest) = (self.temporary(Sort::Number), self.temporary(Sort::Set));
        self.copy(rest, set);
        let mut seen = HashSet::default();
        inside.iter().for_each(|node| self.hoist(*node, &mut seen));
        if members.is_some() {
            let before_first = self.number(-1);
            self.push(Instruction::Copy { to: item, from: before_first });
        }
        let (goto, cost) = self.loop_body(variable, item, body);
        let op = match members {
            Some(table) => Instruction::NextMember { index: item, within: rest, cost, goto, rows: self.rows(table) },
            None => Instruction::NextCell { cell: item, rest, cost, goto },
        };
        self.push(op);
    }

    /// Writes a body that is entered from the `Next` to follow it; gives its label and the cost of a pass.
    pub(super) fn loop_body(
        &mut self,
        variable: Variable,
        item: Register,
        body: impl FnOnce(&mut Self, u32),
    ) -> (u32, u32) {
        let [top, next] = [self.label(), self.label()];
        self.push(Instruction::Jump { goto: next });
        self.place(top);
        let start = self.code.len();
        self.bindings.insert(variable, item);
        self.maybe(|emitter| body(emitter, next));
        self.bindings.remove(&variable);
        self.place(next);
        (top, self.cost_since(start.min(self.code.len())))
    }

    /// Works out, before a loop, the parts of its body that stay the same.
    fn hoist(&mut self, node: NodeId, seen: &mut HashSet<NodeId>) {
        if !seen.insert(node) {
            return;
        }
        let facts = &self.lower.graph[node];
        if !facts.may_fault && facts.variables.iter().all(|variable| self.bindings.contains_key(variable)) {
            self.set_or_complement(node);
        } else {
            facts.args.clone().into_iter().for_each(|arg| crate::language::deep(|| self.hoist(arg, seen)));
        }
    }
}
