//! Offers the moves that are found one by one: those that name a member of a family, and sowings.

use std::sync::Arc;

use super::Emitter;
use super::offerings::FIRST_CELL;
use crate::engine::lower::families::{Members, Part};
use crate::engine::lower::graph::{EMPTY, Kind, NodeId};
use crate::engine::lower::tables::side_by_side;
use crate::engine::plan::{Instruction, SowingPath};
use crate::model::bits::{Cell, CellSet};
use crate::model::plain::{Context, Evaluator};
use crate::model::position::{Choice, Layout, Move};
use crate::model::typed::{Action, Op, Priority, Target, TermId, Uses};

pub(super) struct SetMoves {
    /// The moves are this pattern, with `high` as their `from` or kind, and a target.
    pub(super) choice: Choice,
    pub(super) high: NodeId,
    origins: Option<Part>,
    /// They may mention the origin. For chance, each has its weight.
    targets: Vec<(Part, Option<NodeId>)>,
}

impl Emitter<'_> {
    /// A rule's moves, each lot with its guard.
    pub(super) fn set_moves(&mut self, rule: usize) -> Option<Vec<(NodeId, SetMoves)>> {
        let (always, zero, from, to) =
            (self.lower.graph.truth(true), self.lower.graph.number(0), FIRST_CELL, FIRST_CELL);
        self.lower.view.chosen = zero;
        match self.rules.moves[rule].action {
            Action::PlaceSet { ref kinds, family } => {
                let kinds = self.lower.nodes(kinds)?.into_iter();
                let each = kinds.map(|kind| {
                    self.lower.view.chosen = kind;
                    let in_hand = self.has_in_hand(kind);
                    self.without_origin(rule, in_hand, Choice::Place { kind: 0, to }, kind, family)
                });
                each.collect()
            }
            Action::TakeSet(family) => Some(vec![self.without_origin(rule, always, Choice::Take(to), zero, family)?]),
            Action::ChooseSet(family) => {
                Some(vec![self.without_origin(rule, always, Choice::Cell(to), zero, family)?])
            }
            Action::MoveSet { from: origins, to: targets } => {
                self.by_origin(rule, Choice::Move { from, to }, origins, |emitter, _| emitter.lower.targets(targets))
            }
            Action::ChoosePair { from: origins, to: targets } => {
                self.by_origin(rule, Choice::Pair { from, to }, origins, |emitter, _| emitter.lower.targets(targets))
            }
            Action::Sow { cells, direction, over } => {
                self.by_origin(rule, Choice::Sow { from, to }, cells, |emitter, from| {
                    let parts = [from, emitter.lower.node(direction)?, emitter.lower.node(over)?];
                    let graph = &mut emitter.lower.graph;
                    let (landing, no_cell) =
                        (graph.make(Kind::Landing, &parts), graph.number(graph.board.span() as i64));
                    let lands = graph.make(Kind::Less, &[landing, no_cell]);
                    Some(Members { parts: vec![Part::one(graph.single(landing), lands)], probes: Vec::new() })
                })
            }
            _ => None,
        }
    }

    /// The path from each cell, if the cell alone decides it and all pieces are of one sort.
    pub(super) fn sowing_paths(&self, direction: TermId, over: TermId) -> Option<Arc<[SowingPath]>> {
        let (rules, no_layout) = (self.rules, Layout::default());
        let is_fixed = [direction, over].iter().all(|term| (Uses::ME | Uses::FROM).contains(rules.terms[*term].uses));
        self.layout.piles.as_ref().filter(|piles| is_fixed && piles.sorts.len() == 1)?;
        let mut evaluator = Evaluator::new(rules, &rules.terms, &no_layout, &[], Context::of(self.lower.view.me));
        let path = |from: Cell| {
            let (cells, is_ring) = if rules.board.all.contains(from) {
                evaluator.sowing_path(from, direction, over).ok()?
            } else {
                Default::default()
            };
            Some(SowingPath { cells: cells.iter().map(|cell| cell.index() as u16).collect(), is_ring })
        };
        (0..rules.board.span()).map(Cell::new).map(path).collect()
    }

    fn without_origin(
        &mut self,
        rule: usize,
        guard: NodeId,
        choice: Choice,
        high: NodeId,
        family: TermId,
    ) -> Option<(NodeId, SetMoves)> {
        let Members { parts, probes } = self.lower.targets(family)?;
        let targets = parts.into_iter().map(|part| self.allowed(rule, choice, part)).collect::<Option<_>>()?;
        Some((self.and_then_probe(guard, &probes), SetMoves { choice, high, origins: None, targets }))
    }

    /// `targets` is given the number of the origin, which is in view as `from`.
    fn by_origin(
        &mut self,
        rule: usize,
        choice: Choice,
        origins: TermId,
        targets: impl Fn(&mut Self, NodeId) -> Option<Members>,
    ) -> Option<Vec<(NodeId, SetMoves)>> {
        let (Members { parts, probes }, always) = (self.lower.targets(origins)?, self.lower.graph.truth(true));
        let guard = self.and_then_probe(always, &probes);
        let mut lots = Vec::new();
        if parts.is_empty() {
            lots.push((guard, SetMoves { choice, high: always, origins: None, targets: Vec::new() }));
        }
        for mut origin in parts {
            self.lower.view.from = origin.member;
            if !matches!(choice, Choice::Pair { .. }) {
                origin.condition = self.and_filled(origin.condition, origin.member);
            }
            let high = self.target(origin.member);
            let Members { parts, probes } = targets(self, high)?;
            origin.condition = self.and_then_probe(origin.condition, &probes);
            let targets = parts.into_iter().map(|part| self.allowed(rule, choice, part)).collect::<Option<_>>()?;
            lots.push((guard, SetMoves { choice, high, origins: Some(origin), targets }));
        }
        Some(lots)
    }

    /// Those targets that the action does not leave out and `when` allows, and their weight.
    fn allowed(&mut self, rule: usize, choice: Choice, mut part: Part) -> Option<(Part, Option<NodeId>)> {
        let (graph, from, to) = (&mut self.lower.graph, self.lower.view.from, part.member);
        let mut conditions = vec![part.condition];
        if matches!(choice, Choice::Move { .. }) {
            let sizes = [from, to].map(|set| graph.make(Kind::Count, &[set]));
            conditions.push(graph.make(Kind::Equal, &sizes));
        }
        if matches!(choice, Choice::Move { .. } | Choice::Pair { .. }) {
            let stays = graph.make(Kind::Equal, &[from, to]);
            conditions.push(graph.not(stays));
        }
        part.condition = graph.all_of(&conditions);
        if matches!(choice, Choice::Take(_)) {
            part.condition = self.and_filled(part.condition, to);
        }
        self.lower.view.to = to;
        let (when, rule) = (self.when(rule)?, &self.rules.moves[rule]);
        part.condition = self.lower.graph.both(part.condition, when);
        let weight = match rule.weight {
            Some(weight) => self.lower.node(weight)?,
            None => self.lower.graph.number(1),
        };
        Some((part, (rule.priority == Priority::Chance).then_some(weight)))
    }

    fn and_filled(&mut self, condition: NodeId, cells: NodeId) -> NodeId {
        let graph = &mut self.lower.graph;
        let filled = graph.holding(!EMPTY);
        let is_filled = graph.is_subset(cells, filled);
        graph.both(condition, is_filled)
    }

    fn and_then_probe(&mut self, condition: NodeId, probes: &[NodeId]) -> NodeId {
        let always = self.lower.graph.truth(true);
        let probed = self.lower.after(probes, always);
        self.lower.graph.both(condition, probed)
    }

    /// The number by which a move names a set. Those of a table get theirs before play.
    fn target(&mut self, set: NodeId) -> NodeId {
        if let Some(cell) = self.lower.graph.as_single(set) {
            return cell;
        }
        if let (Kind::Row(table), index) = self.lower.graph.parts(set)
            && let Some(numbers) = self.numbers_of(&self.lower.graph.tables.get(table))
        {
            return self.lower.graph.entry(numbers, index[0]);
        }
        self.lower.graph.make(Kind::Target, &[set])
    }

    fn numbers_of(&self, sets: &[CellSet]) -> Option<Vec<i64>> {
        let number =
            |set: &CellSet| if set.is_empty() { Some(0) } else { Some(self.rules.targets.intern(set)?.index() as i64) };
        sets.iter().map(number).collect()
    }

    pub(super) fn offer_sets(&mut self, rule: usize, moves: &SetMoves) {
        let (pattern, unit) = (Move::new(rule, moves.choice), self.lower.graph.number(1 << Target::BITS));
        let high = self.lower.graph.calculate(Op::Multiply, moves.high, unit);
        let offer_targets = |emitter: &mut Self| {
            for &(part, weight) in &moves.targets {
                if weight.is_some() || emitter.offer_rows(pattern, high, part).is_none() {
                    let low = emitter.target(part.member);
                    let fields = emitter.lower.graph.calculate(Op::Add, high, low);
                    emitter.each_member(part, &[fields], |emitter| {
                        let extra = emitter.value(fields);
                        emitter.offer_pattern(pattern, extra, 0, None, weight);
                    });
                }
            }
        };
        let conditions: Vec<NodeId> = moves.targets.iter().map(|(part, _)| part.condition).collect();
        match moves.origins {
            Some(origins) => self.each_member(origins, &conditions, offer_targets),
            None => offer_targets(self),
        }
    }

    /// Offers the rows of a table 64 at a time, if all that is asked of them is to lie in a set.
    fn offer_rows(&mut self, pattern: Move, high: NodeId, part: Part) -> Option<()> {
        let ((table, variable), items) = (self.lower.rows_of(part)?, part.items?);
        let [guard, within, condition] = self.lower.graph.narrowed(variable, items.over, items.range, part.condition);
        let high = self.lower.graph.as_number(high).filter(|_| self.lower.graph.as_number(condition) == Some(1))?;
        let rows = self.lower.graph.tables.get(table);
        let numbered: Vec<(i64, CellSet)> = self.numbers_of(&rows)?.into_iter().zip(rows.iter().copied()).collect();
        self.provided(guard, |emitter| {
            let (within, make) = (emitter.value(within), emitter.make_label(pattern.rule().unwrap_or_default()));
            for run in numbered.chunk_by(|a, b| a.0 + 1 == b.0).flat_map(|run| run.chunks(64)) {
                let sets: Vec<CellSet> = run.iter().map(|(_, set)| *set).collect();
                let members =
                    sets.chunks(4).flat_map(|four| side_by_side(four, four[0], emitter.layout.width)).collect();
                let base = pattern.0 + (high + run[0].0) as u64;
                emitter.push(Instruction::OfferMembers { within, count: run.len() as u8, make, base, members });
            }
        });
        Some(())
    }
}
