//! Works out in what form each rule's moves are best offered.

use std::collections::{HashMap, HashSet};

use super::Emitter;
use crate::engine::lower::graph::{EMPTY, NodeId, Sort};
use crate::model::bits::Cell;
use crate::model::position::{Choice, Duplicates};
use crate::model::typed::{Action, Priority, TermId};

const FIRST_CELL: Cell = Cell::new(0);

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
    /// The cells that pieces reach over each distance.
    Steps(Vec<(i32, NodeId)>),
    /// `targets` mentions the `from` being considered.
    ByOrigin { origins: NodeId, targets: NodeId },
    /// `when` mentions the `chosen` being considered.
    Numbers { first: NodeId, last: NodeId, when: NodeId },
}

/// A guard and the moves that it guards, if the engine can run them.
type Guarded = Option<(NodeId, Form)>;

/// Moves of different sorts are never written alike; `None` may be any of its sort.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness {
    Cell(Option<i64>),
    Distance(Option<i32>),
    Kind(Option<i64>),
    Number,
    Other(Choice),
}

impl Emitter<'_> {
    /// The offerings of rules of one priority, and whether two may hold the same move.
    pub(super) fn offerings(&mut self, rules: &[usize]) -> Option<(Vec<Offering>, bool)> {
        self.written_apart(rules).then_some(())?;
        let mut offerings = self.offerings_of(rules, true)?;
        let has = |wanted: fn(&Form) -> bool| offerings.iter().any(|offering| wanted(&offering.form));
        // Moves are merged only within one form.
        if has(|form| matches!(form, Form::Steps(_))) && has(|form| matches!(form, Form::ByOrigin { .. })) {
            offerings = self.offerings_of(rules, false)?;
        }
        let steps_are_apart = self.duplicates == Duplicates::Merge && self.separate_steps(&mut offerings);
        let likenesses: Vec<Likeness> = offerings
            .iter()
            .filter(|offering| !(steps_are_apart && matches!(offering.form, Form::Steps(_))))
            .flat_map(|offering| self.likenesses(&offering.form))
            .collect();
        let is_open = |likeness: &&Likeness| matches!(likeness, Likeness::Cell(None) | Likeness::Kind(None));
        let of_sort = |one: &Likeness| {
            likenesses.iter().filter(|other| std::mem::discriminant(*other) == std::mem::discriminant(one)).count()
        };
        let may_overlap = likenesses.iter().collect::<HashSet<_>>().len() < likenesses.len()
            || likenesses.iter().filter(is_open).any(|open| of_sort(open) > 1);
        Some((offerings, may_overlap))
    }

    /// Takes out of each step the moves that an earlier one over that distance has, if their guards are alike.
    fn separate_steps(&mut self, offerings: &mut [Offering]) -> bool {
        let guards: HashSet<NodeId> = offerings
            .iter()
            .filter(|offering| matches!(offering.form, Form::Steps(_)))
            .map(|offering| offering.guard)
            .collect();
        let mut earlier: HashMap<i32, NodeId> = HashMap::new();
        for offering in offerings.iter_mut().filter(|_| guards.len() == 1) {
            let Form::Steps(steps) = &mut offering.form else { continue };
            for (by, targets) in steps {
                let taken = earlier.entry(*by).or_insert(self.lower.graph.nothing());
                (*targets, *taken) =
                    (self.lower.graph.and_not(*targets, *taken), self.lower.graph.or(*targets, *taken));
            }
        }
        guards.len() == 1
    }

    fn likenesses(&self, form: &Form) -> Vec<Likeness> {
        let known = |kind: &NodeId| self.lower.graph.as_number(*kind);
        vec![match form {
            Form::Choices { choice: Choice::Place { .. }, kind, .. } if self.rules.writes_kinds => {
                Likeness::Cell(known(kind))
            }
            Form::Choices { choice: Choice::Place { .. } | Choice::Cell(_), .. } => Likeness::Cell(Some(-1)),
            Form::Choices { choice: Choice::Kind(_), kind, .. } => Likeness::Kind(known(kind)),
            Form::Choices { choice, .. } => Likeness::Other(*choice),
            Form::Steps(steps) => return steps.iter().map(|(by, _)| Likeness::Distance(Some(*by))).collect(),
            Form::ByOrigin { .. } => Likeness::Distance(None),
            Form::Numbers { .. } => Likeness::Number,
        }]
    }

    /// False if moves of two sorts could be written alike, as a word `"pass"` and a pass are.
    fn written_apart(&self, indexes: &[usize]) -> bool {
        let rules = self.rules;
        let mut sorts: HashSet<Choice> = HashSet::new();
        for action in indexes.iter().map(|index| &rules.moves[*index].action) {
            match action {
                Action::Place { .. } if rules.writes_kinds => sorts.extend([Choice::Place { kind: 0, to: FIRST_CELL }]),
                Action::Place { .. } | Action::ChooseCell(_) => sorts.extend([Choice::Cell(FIRST_CELL)]),
                Action::Move { .. } => sorts.extend([Choice::Move { from: FIRST_CELL, to: FIRST_CELL }]),
                Action::Take(_) => sorts.extend([Choice::Take(FIRST_CELL)]),
                Action::PlaceSet { .. }
                | Action::MoveSet { .. }
                | Action::TakeSet(_)
                | Action::ChooseSet(_)
                | Action::ChoosePair { .. }
                | Action::Sow { .. } => return false,
                Action::Pass => sorts.extend([Choice::Pass]),
                Action::ChooseNumber(_) => sorts.extend([Choice::Number(0)]),
                Action::ChooseKind(_) => sorts.extend((0..rules.kinds.len()).map(Choice::Kind)),
                Action::ChooseWord(words) => sorts.extend(words.iter().copied().map(Choice::Word)),
            }
        }
        let has_numbers = sorts.contains(&Choice::Number(0));
        let has_signs = sorts.iter().any(|sort| matches!(sort, Choice::Place { .. } | Choice::Move { .. }));
        let choices = sorts.iter().filter(|_| sorts.len() > 1).flat_map(|sort| match sort {
            Choice::Cell(_) => rules.board.all.iter().map(Choice::Cell).collect(),
            Choice::Take(_) => rules.board.all.iter().map(Choice::Take).collect(),
            Choice::Place { .. } | Choice::Move { .. } | Choice::Number(_) => Vec::new(),
            one => vec![*one],
        });
        let mut seen = HashSet::new();
        choices.map(|choice| choice.written(rules)).all(|written| {
            let is_other_sort =
                has_numbers && written.parse::<i64>().is_ok() || has_signs && written.contains(['-', '@']);
            !is_other_sort && seen.insert(written)
        })
    }

    fn offerings_of(&mut self, rules: &[usize], by_distance: bool) -> Option<Vec<Offering>> {
        let mut offerings = Vec::new();
        for &rule in rules {
            (self.lower.view.from, self.lower.view.to) =
                (self.cell_in(self.considered.from), self.cell_in(self.considered.to));
            self.offer_rule(rule, by_distance && self.rules.moves[rule].priority != Priority::Chance, &mut offerings)?;
        }
        offerings.retain(|offering| self.lower.graph.as_number(offering.guard) != Some(0));
        Some(offerings)
    }

    fn offer_rule(&mut self, index: usize, by_distance: bool, offerings: &mut Vec<Offering>) -> Option<()> {
        let rule = &self.rules.moves[index];
        let (always, zero) = (self.lower.graph.truth(true), self.lower.graph.number(0));
        let mut add = |emitter: &mut Self, chosen: NodeId, make: &dyn Fn(&mut Self, NodeId) -> Guarded| {
            emitter.lower.view.chosen = chosen;
            let when = rule.when.as_ref().map_or(Some(always), |(when, _)| emitter.lower.node(*when))?;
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
            Action::Move { from, to } => {
                add(self, zero, &|emitter, when| emitter.movements(*from, *to, when, by_distance))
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
            Action::PlaceSet { .. }
            | Action::MoveSet { .. }
            | Action::TakeSet(_)
            | Action::ChooseSet(_)
            | Action::ChoosePair { .. }
            | Action::Sow { .. } => None,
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

    fn placements(&mut self, kind: NodeId, cells: TermId, when: NodeId) -> Guarded {
        let in_hand = self.lower.switch(kind, self.rules.kinds.len(), |lower, kind| {
            let (zero, left) = (lower.graph.number(0), lower.in_hand(lower.view.me, kind));
            let left = left.unwrap_or_else(|| lower.graph.number(1));
            lower.graph.make(crate::engine::lower::graph::Kind::Less, &[zero, left])
        });
        let cells = self.lower.node(cells)?;
        let cells = Some(self.lower.graph.filter(cells, self.considered.to, when));
        Some((in_hand, Form::Choices { choice: Choice::Place { kind: 0, to: FIRST_CELL }, kind, cells }))
    }

    /// Each part of `when` is asked as early as it can be: once, for each piece, or for each move.
    fn movements(&mut self, from: TermId, to: TermId, when: NodeId, by_distance: bool) -> Guarded {
        let (mut origins, mut targets, origin) = (self.lower.node(from)?, self.lower.node(to)?, self.lower.view.from);
        let (graph, variables) = (&mut self.lower.graph, self.considered);
        let filled = graph.holding(!EMPTY);
        origins = graph.and(origins, filled);
        let is_safe = [origins, targets, when].iter().all(|node| !graph[*node].may_fault);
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
        Some((guard, steps.map_or(Form::ByOrigin { origins, targets }, Form::Steps)))
    }
}
