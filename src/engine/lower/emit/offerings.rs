//! Works out in what form each rule's moves are best offered.

#![deny(clippy::wildcard_enum_match_arm)]

use std::sync::Arc;

use super::Emitter;
use super::set_moves::SetMoves;
use crate::engine::lower::graph::{EMPTY, Kind, NodeId, Sort};
use crate::engine::plan::{Merge, SowingPath};
use crate::model::bits::Cell;
use crate::model::position::Choice;
use crate::model::typed::{Action, Priority, TermId, Type};

pub(super) const FIRST_CELL: Cell = Cell::new(0);

/// The moves of one priority.
pub(super) struct Tier {
    pub(super) offerings: Vec<Offering>,
    /// Set if two of them may hold the same move, which is to be listed once: how, and after how many of them.
    pub(super) merge: Option<(Merge, usize)>,
}

/// Some of a rule's moves, which exist only if `guard` holds.
pub(super) struct Offering {
    pub(super) rule: usize,
    pub(super) guard: NodeId,
    pub(super) form: Form,
    /// For a chance rule; it may mention the move being considered.
    pub(super) weight: Option<NodeId>,
}

/// A `choice` here is a pattern: its cell is the first, and its kind too, to which `kind` is added.
pub(super) enum Form {
    /// A move to each of `cells`, or just one move.
    Choices { choice: Choice, kind: NodeId, cells: Option<NodeId> },
    /// `targets` mentions the `from` being considered. `steps` are the same moves, as the cells reached over each distance.
    Movements { origins: NodeId, targets: NodeId, steps: Option<Vec<(i32, NodeId)>> },
    /// Each pile on `cells` along its path.
    Sowings { cells: NodeId, paths: Arc<[SowingPath]> },
    /// Moves that are found one by one.
    Sets(SetMoves),
    /// `when` mentions the `chosen` being considered.
    Numbers { first: NodeId, last: NodeId, when: NodeId },
}

/// A guard and the moves that it guards, if the engine can run them.
type Guarded = Option<(NodeId, Form)>;

impl Emitter<'_> {
    pub(super) fn offerings(&mut self, rules: &[usize]) -> Option<Vec<Offering>> {
        let mut offerings = Vec::new();
        for &rule in rules {
            (self.lower.view.from, self.lower.view.to) =
                (self.cell_in(self.considered.from), self.cell_in(self.considered.to));
            self.offer_rule(rule, &mut offerings)?;
        }
        offerings.retain(|offering| self.lower.graph.as_number(offering.guard) != Some(0));
        Some(offerings)
    }

    fn offer_rule(&mut self, index: usize, offerings: &mut Vec<Offering>) -> Option<()> {
        let rule = &self.rules.moves[index];
        let (always, zero) = (self.lower.graph.truth(true), self.lower.graph.number(0));
        let mut add = |emitter: &mut Self, chosen: NodeId, make: &dyn Fn(&mut Self, NodeId) -> Guarded| {
            emitter.lower.view.chosen = chosen;
            let when = emitter.when(index)?;
            let weight = rule.weight.map_or(Some(always), |weight| emitter.lower.node(weight))?;
            let (guard, form) = make(emitter, when)?;
            offerings.push(Offering {
                rule: index,
                guard,
                form,
                weight: (rule.priority == Priority::Chance).then_some(weight),
            });
            Some(())
        };
        let one = |choice: Choice, kind: NodeId| Form::Choices { choice, kind, cells: None };
        match &rule.action {
            Action::Place { kinds, cells } => {
                let kinds = self.lower.nodes(kinds)?;
                kinds
                    .into_iter()
                    .try_for_each(|kind| add(self, kind, &|emitter, when| emitter.placements(kind, *cells, when)))
            }
            Action::Move { from, to } | Action::ChoosePair { from, to }
                if [from, to].iter().all(|side| self.rules.terms[**side].ty == Type::Cells) =>
            {
                let (lifts, is_chance) =
                    (matches!(rule.action, Action::Move { .. }), rule.priority == Priority::Chance);
                add(self, zero, &|emitter, when| emitter.movements([*from, *to], when, lifts, !is_chance))
            }
            Action::Take(cells) | Action::ChooseCell(cells) => add(self, zero, &|emitter, when| {
                let takes = matches!(rule.action, Action::Take(_));
                let (cells, allowed) =
                    (emitter.lower.node(*cells)?, emitter.lower.graph.holding(if takes { !EMPTY } else { !0 }));
                let cells = emitter.lower.graph.and(cells, allowed);
                let cells = Some(emitter.lower.graph.filter(cells, emitter.considered.to, when));
                Some((
                    always,
                    Form::Choices {
                        choice: if takes { Choice::Take(FIRST_CELL) } else { Choice::Cell(FIRST_CELL) },
                        kind: zero,
                        cells,
                    },
                ))
            }),
            Action::Sow { cells, direction, over }
                if rule.when.is_none()
                    && rule.priority != Priority::Chance
                    && let Some(paths) = self.sowing_paths(*direction, *over) =>
            {
                let with_path =
                    self.rules.board.all.iter().filter(|cell| !paths[cell.index()].cells.is_empty()).collect();
                let (cells, graph) = (self.lower.node(*cells)?, &mut self.lower.graph);
                let allowed = [graph.holding(!EMPTY), graph.cells(with_path)];
                let cells = allowed.into_iter().fold(cells, |cells, allowed| graph.and(cells, allowed));
                offerings.push(Offering {
                    rule: index,
                    guard: always,
                    form: Form::Sowings { cells, paths },
                    weight: None,
                });
                Some(())
            }
            Action::Move { .. }
            | Action::PlaceSet { .. }
            | Action::MoveSet { .. }
            | Action::TakeSet(_)
            | Action::ChooseSet(_)
            | Action::ChoosePair { .. }
            | Action::Sow { .. } => {
                let found = self.set_moves(index)?.into_iter();
                offerings.extend(found.map(|(guard, moves)| Offering {
                    rule: index,
                    guard,
                    form: Form::Sets(moves),
                    weight: None,
                }));
                Some(())
            }
            Action::Pass => add(self, zero, &|_, when| Some((when, one(Choice::Pass, zero)))),
            Action::ChooseWord(words) => words
                .iter()
                .try_for_each(|word| add(self, zero, &|_, when| Some((when, one(Choice::Word(*word), zero))))),
            Action::ChooseKind(kinds) => self.lower.nodes(kinds)?.into_iter().try_for_each(|kind| {
                add(self, kind, &|emitter, when| Some((emitter.lower.after(&[kind], when), one(Choice::Kind(0), kind))))
            }),
            Action::ChooseNumber(ranges) => ranges.iter().try_for_each(|(first, last)| {
                let chosen = self.lower.graph.local(self.considered.chosen, Sort::Number);
                add(self, chosen, &|emitter, when| {
                    Some((
                        always,
                        Form::Numbers { first: emitter.lower.node(*first)?, last: emitter.lower.node(*last)?, when },
                    ))
                })
            }),
        }
    }

    /// Whether the player has a piece of this kind to place.
    pub(super) fn has_in_hand(&mut self, kind: NodeId) -> NodeId {
        self.lower.switch(kind, self.rules.kinds.len(), |lower, kind| {
            let (zero, left) = (lower.graph.number(0), lower.in_hand(lower.view.me, kind));
            let left = left.unwrap_or_else(|| lower.graph.number(1));
            lower.graph.make(Kind::Less, &[zero, left])
        })
    }

    fn placements(&mut self, kind: NodeId, cells: TermId, when: NodeId) -> Guarded {
        let in_hand = self.has_in_hand(kind);
        let cells = self.lower.node(cells)?;
        let cells = Some(self.lower.graph.filter(cells, self.considered.to, when));
        Some((in_hand, Form::Choices { choice: Choice::Place { kind: 0, to: FIRST_CELL }, kind, cells }))
    }

    /// Each part of `when` is asked as early as it can be: once, for each piece, or for each move.
    fn movements(&mut self, [from, to]: [TermId; 2], mut when: NodeId, lifts: bool, by_distance: bool) -> Guarded {
        let (mut origins, mut targets, origin) = (self.lower.node(from)?, self.lower.node(to)?, self.lower.view.from);
        let (graph, variables) = (&mut self.lower.graph, self.considered);
        let allowed = graph.holding(if lifts { !EMPTY } else { !0 });
        origins = graph.and(origins, allowed);
        let is_safe = [origins, targets, when].iter().all(|node| !graph[*node].may_fault);
        // A piece that can only stand on one cell is asked about just when it is there.
        let only_cell = graph.factors(origins).into_iter().find_map(|factor| graph.as_cells(factor)?.single());
        if let Some(cell) = only_cell.filter(|_| is_safe && graph.reads(when, variables.from)) {
            let (is_there, cell) = (graph.some(origins), graph.number(cell.index() as i64));
            when = graph.substitute(when, variables.from, cell);
            when = graph.both(is_there, when);
        }
        let (early, late): (Vec<_>, Vec<_>) =
            graph.conjuncts(when).into_iter().partition(|part| is_safe && !graph.reads(*part, variables.to));
        let (of_origin, of_neither): (Vec<_>, Vec<_>) =
            early.into_iter().partition(|part| graph.reads(*part, variables.from));
        let [guard, of_origin, late] = [of_neither, of_origin, late].map(|parts| graph.all_of(&parts));
        origins = graph.filter(origins, variables.from, of_origin);
        if graph[targets].contents & graph[origins].contents != 0 {
            targets = graph.and_not(targets, origin);
        }
        targets = graph.filter(targets, variables.to, late);
        let is_one_piece = graph.factors(origins).iter().any(|factor| graph.as_single(*factor).is_some());
        let steps = (by_distance && is_safe && !is_one_piece)
            .then(|| graph.moves_by_distance(origins, variables.from, targets))
            .flatten();
        Some((guard, Form::Movements { origins, targets, steps }))
    }
}
