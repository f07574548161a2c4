//! Lists a player's moves.

use std::collections::hash_map::{Entry, HashMap};

use super::{Context, Evaluator};
use crate::model::bits::CellSet;
use crate::model::position::{Cause, Choice, Fault, Layout, Move, Position, Site};
use crate::model::typed::{Action, MOST_MOVES, MoveRule, Priority, Rules};

#[derive(Clone, Debug, Default)]
pub(super) struct Offers {
    pub(super) moves: Vec<Move>,
    /// Empty unless chance is to move.
    pub(super) weights: Vec<u64>,
    /// The evaluator's steps in finding them.
    pub(super) work: u64,
}

impl Offers {
    /// The moves that a stage gives to `context.me`, with one for each rule that offers it.
    pub(super) fn find(
        rules: &Rules,
        layout: &Layout,
        position: &Position,
        stage: usize,
        context: &Context,
    ) -> Result<Self, Fault> {
        let mut offers = Self::default();
        for priority in [Priority::Chance, Priority::Must, Priority::Ordinary] {
            for &index in rules.stages[stage].rules.iter().filter(|index| rules.moves[**index].priority == priority) {
                let mut evaluator = Evaluator::new(rules, &rules.terms, layout, position, context.clone());
                offers
                    .add_rule(&mut evaluator, index)
                    .map_err(|cause| Fault { cause, site: Site::Move(index as u32) })?;
                offers.work += evaluator.work;
            }
            if !offers.moves.is_empty() {
                break;
            }
        }
        Ok(offers)
    }

    fn add_rule(&mut self, evaluator: &mut Evaluator, index: usize) -> Result<(), Cause> {
        let rule: &MoveRule = &evaluator.rules.moves[index];
        for choice in candidates(evaluator, &rule.action)? {
            evaluator.context.consider(choice);
            if !rule.when.as_ref().map_or(Ok(true), |(when, _)| evaluator.truth(*when))? {
                continue;
            }
            if rule.priority == Priority::Chance {
                match rule.weight.map_or(Ok(1), |weight| evaluator.number(weight))? {
                    ..=0 => continue,
                    weight => self.weights.push(weight as u64),
                }
            }
            self.moves.push(Move::new(index, choice));
            if self.moves.len() > MOST_MOVES {
                return Err(Cause::TooManyMoves);
            }
        }
        Ok(())
    }

    /// Moves that are written alike become the first of them.
    pub(super) fn merged(self, rules: &Rules) -> Self {
        let mut merged = Self::default();
        let mut seen: HashMap<String, usize> = HashMap::new();
        for (at, offered) in self.moves.iter().enumerate() {
            match (seen.entry(offered.written(rules)), self.weights.get(at)) {
                (Entry::Vacant(entry), weight) => {
                    entry.insert(merged.moves.len());
                    merged.moves.push(*offered);
                    merged.weights.extend(weight);
                }
                (Entry::Occupied(first), Some(weight)) => {
                    let sum = &mut merged.weights[*first.get()];
                    *sum = sum.saturating_add(*weight);
                }
                (Entry::Occupied(_), None) => {}
            }
        }
        merged
    }
}

/// What an action offers before its rule's `when` is asked.
fn candidates(evaluator: &mut Evaluator, action: &Action) -> Result<Vec<Choice>, Cause> {
    let filled = evaluator.rules.board.all - evaluator.layout.set(evaluator.position, Layout::EMPTY_AT);
    let mut choices = Vec::new();
    match action {
        Action::Place { kinds, cells } => {
            let (layout, position, me) = (evaluator.layout, evaluator.position, evaluator.context.me);
            let mut kinds = kinds.iter().map(|kind| evaluator.kind(*kind)).collect::<Result<Vec<_>, _>>()?;
            kinds.retain(|kind| layout.hand_at(me, *kind).is_none_or(|at| position[at] > 0));
            let cells = if kinds.is_empty() { CellSet::EMPTY } else { evaluator.cells(*cells)? };
            choices.extend(kinds.into_iter().flat_map(|kind| cells.iter().map(move |to| Choice::Place { kind, to })));
        }
        Action::Move { from, to } => {
            for from in (evaluator.cells(*from)? & filled).iter() {
                evaluator.context.from = Some(from);
                choices.extend((evaluator.cells(*to)? - CellSet::of(from)).iter().map(|to| Choice::Move { from, to }));
            }
        }
        Action::Take(cells) => choices.extend((evaluator.cells(*cells)? & filled).iter().map(Choice::Take)),
        Action::Pass => choices.push(Choice::Pass),
        Action::ChooseCell(cells) => choices.extend(evaluator.cells(*cells)?.iter().map(Choice::Cell)),
        Action::ChooseNumber(ranges) => {
            for (first, last) in ranges {
                let numbers = Move::numbers(evaluator.number(*first)?, evaluator.number(*last)?)?;
                choices.extend(numbers.map(Choice::Number));
                evaluator.spend(choices.len())?;
            }
        }
        Action::ChooseKind(kinds) => {
            for kind in kinds {
                choices.push(Choice::Kind(evaluator.kind(*kind)?));
            }
        }
        Action::ChooseWord(words) => choices.extend(words.iter().copied().map(Choice::Word)),
    }
    Ok(choices)
}
