//! Lists the moves that the move rules offer, before `must leave` has its say.

use std::collections::hash_map::{Entry, HashMap};

use super::{Context, Evaluator, candidates};
use crate::model::position::{Cause, Fault, Layout, Move, Position, Site};
use crate::model::typed::{MOST_MOVES, MoveRule, Priority, Rules};

#[derive(Clone, Debug, Default)]
pub(super) struct Offers {
    pub(super) moves: Vec<Move>,
    /// Empty unless chance is to move.
    pub(super) weights: Vec<u64>,
    /// The evaluator's steps in finding them.
    pub(super) work: u64,
}

impl Offers {
    /// The moves of the first priority that has any.
    pub(super) fn foremost(
        rules: &Rules,
        layout: &Layout,
        position: &Position,
        stage: usize,
        context: &Context,
    ) -> Result<Self, Fault> {
        let mut offers = Self::default();
        for priority in [Priority::Chance, Priority::Must, Priority::Ordinary] {
            if offers.moves.is_empty() {
                let found = Self::find(rules, layout, position, stage, context, priority)?;
                offers = Self { work: offers.work + found.work, ..found };
            }
        }
        Ok(offers)
    }

    /// The moves that a stage's rules of one priority give to `context.me`, with one for each rule that offers it.
    pub(super) fn find(
        rules: &Rules,
        layout: &Layout,
        position: &Position,
        stage: usize,
        context: &Context,
        priority: Priority,
    ) -> Result<Self, Fault> {
        let mut offers = Self::default();
        for &index in rules.stages[stage].rules.iter().filter(|index| rules.moves[**index].priority == priority) {
            let mut evaluator = Evaluator::new(rules, &rules.terms, layout, position, context.clone());
            offers.add_rule(&mut evaluator, index).map_err(|cause| Fault { cause, site: Site::Move(index as u32) })?;
            offers.work += evaluator.work;
        }
        Ok(offers)
    }

    fn add_rule(&mut self, evaluator: &mut Evaluator, index: usize) -> Result<(), Cause> {
        let rule: &MoveRule = &evaluator.rules.moves[index];
        for choice in candidates(evaluator, &rule.action)? {
            evaluator.context.consider(evaluator.rules, choice);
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
