//! What an action offers before its rule's `when` is asked.

use super::Evaluator;
use super::evaluate::items;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Cause, Choice, Layout, Move, Verb};
use crate::model::typed::{Action, KindId, Target, TermId};

pub(crate) fn candidates(evaluator: &mut Evaluator, action: &Action) -> Result<Vec<Choice>, Cause> {
    let filled = evaluator.rules.board.all - evaluator.layout.set(evaluator.position, Layout::EMPTY_AT);
    let mut choices = Vec::new();
    match action {
        Action::Place { kinds, cells } | Action::PlaceSet { kinds, family: cells } => {
            let kinds = evaluator.kinds_in_hand(kinds)?;
            let targets = if kinds.is_empty() { Vec::new() } else { evaluator.targets(*cells, |_| true)? };
            for kind in kinds {
                choices.extend(targets.iter().map(|to| Choice::on(Verb::Place(kind), *to)));
            }
        }
        Action::Move { from, to } | Action::MoveSet { from, to } => {
            for from in evaluator.targets(*from, |from| from.is_subset(&filled))? {
                let lifted = evaluator.pick_up(from);
                let targets = evaluator.targets(*to, |to| *to != lifted && to.len() == lifted.len())?;
                choices.extend(targets.into_iter().map(|to| Choice::on(Verb::Move { from }, to)));
            }
        }
        Action::ChoosePair { from, to } => {
            for from in evaluator.targets(*from, |_| true)? {
                let named = evaluator.pick_up(from);
                let targets = evaluator.targets(*to, |to| *to != named)?;
                choices.extend(targets.into_iter().map(|to| Choice::on(Verb::Pair { from }, to)));
            }
        }
        Action::Take(cells) | Action::TakeSet(cells) => {
            let targets = evaluator.targets(*cells, |to| to.is_subset(&filled))?;
            choices.extend(targets.into_iter().map(|to| Choice::on(Verb::Take, to)));
        }
        Action::ChooseCell(cells) | Action::ChooseSet(cells) => {
            choices.extend(evaluator.targets(*cells, |_| true)?.into_iter().map(|to| Choice::on(Verb::Choose, to)));
        }
        Action::Sow { cells, direction, over } => {
            for from in (evaluator.cells(*cells)? & filled).iter() {
                let (path, is_ring) = evaluator.sowing_path(from, *direction, *over)?;
                let last = evaluator.layout.height(evaluator.position, from) as usize - 1;
                let landing = if is_ring { last.checked_rem(path.len()) } else { Some(last) };
                choices.extend(landing.and_then(|at| path.get(at)).map(|to| Choice::Sow { from, to: *to }));
            }
        }
        Action::Pass => choices.push(Choice::Pass),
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

impl Evaluator<'_> {
    fn kinds_in_hand(&mut self, kinds: &[TermId]) -> Result<Vec<KindId>, Cause> {
        let mut kinds = kinds.iter().map(|kind| self.kind(*kind)).collect::<Result<Vec<_>, _>>()?;
        kinds.retain(|kind| self.layout.hand_at(self.context.me, *kind).is_none_or(|at| self.position[at] > 0));
        Ok(kinds)
    }

    /// The cells of a set, or the members of a family, that pass a test.
    fn targets(&mut self, id: TermId, keep: impl Fn(&CellSet) -> bool) -> Result<Vec<Target>, Cause> {
        let items = items(&self.value(id)?);
        self.spend(items.len() / 4)?;
        let kept = items.iter().filter(|item| keep(item));
        kept.map(|item| self.rules.targets.intern(item).ok_or(Cause::TooManyTargets)).collect()
    }

    /// Makes a target `from`, and gives its cells.
    fn pick_up(&mut self, from: Target) -> CellSet {
        self.context.from = self.rules.targets.cells(from);
        self.context.from
    }

    /// The cells that a pile is dealt to, and whether they go round.
    pub(crate) fn sowing_path(
        &mut self,
        from: Cell,
        direction: TermId,
        over: TermId,
    ) -> Result<(Vec<Cell>, bool), Cause> {
        self.context.from = CellSet::of(from);
        let (directions, over) = (self.directions(direction)?, self.cells(over)?);
        let path =
            directions.iter().next().map(|way| self.rules.board.sowing_path(from, way, &over)).unwrap_or_default();
        self.spend(path.0.len() / 4)?;
        Ok(path)
    }
}
