//! The instruction for each node that takes just one, and the tables that it needs.

#![deny(clippy::wildcard_enum_match_arm)]

use std::sync::Arc;

use foldhash::HashMap;

use super::Emitter;
use crate::engine::lower::graph::{Kind, NodeId, Sort};
use crate::engine::lower::scans::{self, Scan};
use crate::engine::lower::tables;
use crate::engine::plan::{
    Along, Compute, Fan, Instruction, Neighbours, Pairs, Rays, Register, Rows, SightLines, StraightLines,
};
use crate::model::typed;

/// The engine's forms of the graph's tables, each made once.
#[derive(Default)]
pub(super) struct Tables {
    rows: HashMap<usize, Rows>,
    scans: HashMap<usize, Vec<Scan>>,
    pairs: HashMap<(usize, usize), Arc<Pairs>>,
    neighbours: HashMap<usize, Arc<Neighbours>>,
    ray_fans: HashMap<usize, Option<Fan>>,
    rays: HashMap<usize, Rays>,
    sight_lines: HashMap<usize, Option<Arc<SightLines>>>,
    lines: Option<Arc<StraightLines>>,
    /// The result and the second register of instructions that go on from their last run.
    memories: HashMap<NodeId, [Register; 2]>,
}

impl Emitter<'_> {
    /// The one instruction for a node whose arguments are in these registers.
    pub(super) fn instruction(&mut self, node: NodeId, to: Register, registers: &[Register]) -> Instruction {
        let (kind, args) = self.lower.graph.parts(node);
        let [a, b, c] = [0, 1, 2].map(|at| registers.get(at).copied().unwrap_or(0));
        let (board, width) = (&self.rules.board, self.layout.width);
        Instruction::Compute(match kind {
            Kind::Stored(Sort::Set) => Compute::LoadSet { to, address: a },
            Kind::Stored(Sort::Number) => Compute::Load { to, address: a },
            Kind::Last => return Instruction::Last { to },
            Kind::Neighbour { of, next, status } => {
                Compute::Neighbour { to, status: status as Register, of: of as u8, next }
            }
            Kind::Or => return Instruction::Union { to, a, b },
            Kind::AndNot => return Instruction::Subtract { to, a, b },
            Kind::Row(table) => return Instruction::Row { to, index: a, rows: self.rows(table) },
            Kind::Image(table) => match self.neighbours(table).fan.clone() {
                Some(fan) => return Instruction::ImageByFan { to, from: a, fan },
                None => Compute::ImageByRows { to, from: a, rows: self.rows(table) },
            },
            Kind::Walk(walk, directions) => match (walk, self.ray_fan(directions), self.lower.graph.as_single(args[0]))
            {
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
                        neighbours: self.neighbours(table),
                    };
                }
                None => Compute::Group { to, seeds: a, within: b, neighbours: self.neighbours(table) },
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
                match (pairs.all.len() > 8).then(|| self.memory_of(node, &vec![0; width])) {
                    Some([to, seen]) => return Instruction::Gather { to, from: a, seen: Some(seen), pairs },
                    None => return Instruction::Gather { to, from: a, seen: None, pairs },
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
            Kind::Lowest => Compute::Lowest { to, set: a },
            Kind::CellAt => Compute::CellAt { to, at: [a, b, c] },
            Kind::Steer(how) => Compute::Steer { to, how, a, b },
            Kind::Follow(how) => {
                Compute::Follow { how, to, ways: a, from: b, through: c, end: registers[3], length: registers[4] }
            }
            Kind::Length => Compute::Length { to, list: a },
            Kind::Member => Compute::Member { to, list: a, index: b },
            Kind::Span => Compute::Span { to, first: a, last: b },
            Kind::Target => Compute::Target { to, set: a },
            Kind::Height(piles) => Compute::Height { to, set: a, piles: piles as Register },
            Kind::Higher { height, piles } => Compute::Higher { to, height, piles: piles as Register },
            Kind::Landing => Compute::Landing { to, from: a, way: b, over: c },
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
            | Kind::Repeated(_)
            | Kind::SameMembers
            | Kind::List(_)
            | Kind::Loop { .. } => unreachable!("{kind:?} takes no instruction, or several"),
        })
    }

    pub(super) fn pairs(&mut self, needs: usize, gives: usize) -> Arc<Pairs> {
        let pool = &self.lower.graph.tables;
        let make =
            || scans::pairs(&pool.get(needs), &pool.get(gives), self.rules.board.span(), self.layout.width).into();
        self.tables.pairs.entry((needs, gives)).or_insert_with(make).clone()
    }

    pub(super) fn scans(&mut self, members: usize) -> Vec<Scan> {
        let best = || Scan::best(&self.lower.graph.tables.get(members), self.rules.board.span(), self.layout.width);
        self.tables.scans.entry(members).or_insert_with(best).clone()
    }

    pub(super) fn has_quick_scan(&mut self, members: usize) -> bool {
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

    pub(super) fn neighbours(&mut self, table: usize) -> Arc<Neighbours> {
        let make =
            || tables::neighbours(&self.rules.board, &self.lower.graph.tables.get(table), self.layout.width).into();
        self.tables.neighbours.entry(table).or_insert_with(make).clone()
    }

    pub(super) fn sight_lines(&mut self, directions: usize) -> Option<Arc<SightLines>> {
        let make = || {
            tables::sight_lines(&self.rules.board, &self.lower.graph.directions.get(directions), self.layout.width)
                .map(Arc::new)
        };
        self.tables.sight_lines.entry(directions).or_insert_with(make).clone()
    }

    /// Takes apart an intersection with a slide, a hit or a sight: gives its directions, `from`, `through`, and what is
    /// kept of all that can be seen.
    pub(super) fn as_sight(&mut self, node: NodeId) -> Option<(usize, [NodeId; 3])> {
        let graph = &mut self.lower.graph;
        let mut factors = graph.factors(node);
        let is_sight =
            |factor: &NodeId| matches!(graph[*factor].kind, Kind::Walk(Along::Slide | Along::Hit | Along::Sight, _));
        let at = factors.iter().position(|factor| is_sight(factor) && !self.known.contains_key(factor))?;
        let (Kind::Walk(along, directions), args) = graph.parts(factors.remove(at)) else { return None };
        let all = graph.all();
        let ends = match along {
            Along::Slide => args[1],
            Along::Hit => graph.and_not(all, args[1]),
            Along::Sight | Along::Jump | Along::Flanked | Along::FlankedExactly => all,
        };
        let keep = factors.into_iter().fold(ends, |keep, factor| graph.and(keep, factor));
        Some((directions, [args[0], args[1], keep]))
    }

    /// The one instruction for such an intersection, if its rays are straight.
    pub(super) fn sight(&mut self, node: NodeId, to: Register) -> Option<Instruction> {
        let (directions, [from, through, keep]) = self.as_sight(node)?;
        let one = self.lower.graph.as_single(from).and_then(|cell| Some((cell, self.sight_lines(directions)?)));
        let fan = if one.is_none() { Some(self.ray_fan(directions)?) } else { None };
        let (through, (keep, flip)) = (self.value(through), self.set_or_complement(keep));
        let flip = -i8::from(flip);
        Some(match one {
            Some((cell, lines)) => {
                Instruction::SightFromCell { to, cell: self.value(cell), through, keep, flip, lines }
            }
            None => Instruction::Sight { to, from: self.value(from), through, keep, flip, fan: fan? },
        })
    }

    fn ray_fan(&mut self, directions: usize) -> Option<Fan> {
        let make =
            || tables::fan_of_rays(&self.rules.board, &self.lower.graph.directions.get(directions), self.layout.width);
        self.tables.ray_fans.entry(directions).or_insert_with(make).clone()
    }

    pub(super) fn flankers(&mut self, to: Register, directions: usize, parts: &[NodeId], keep: NodeId) -> Instruction {
        let fan = self.ray_fan(directions).expect("flankers are found only along straight rays");
        Instruction::Flankers {
            to,
            mine: self.value(parts[0]),
            theirs: self.value(parts[1]),
            keep: self.value(keep),
            fan,
        }
    }
}
