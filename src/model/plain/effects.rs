//! Changes a position by a move's action and effects.

use super::{Context, Evaluator};
use crate::model::bits::CellSet;
use crate::model::position::{Cause, Choice, Layout, Piece, Position};
use crate::model::typed::{Effect, MAIN_STAGE, Phrase, PlayerId, Rules, TermId, Value};

pub(super) struct Making<'a> {
    pub(super) rules: &'a Rules,
    pub(super) layout: &'a Layout,
    pub(super) position: &'a mut Position,
    pub(super) context: Context,
    /// The stage in which the same player is to move again.
    pub(super) again: Option<usize>,
    pub(super) sayings: Vec<String>,
    locals: Vec<Value>,
    pub(super) work: u64,
}

impl<'a> Making<'a> {
    pub(super) fn new(rules: &'a Rules, layout: &'a Layout, position: &'a mut Position, context: Context) -> Self {
        Self { rules, layout, position, context, again: None, sayings: Vec::new(), locals: Vec::new(), work: 0 }
    }

    pub(super) fn act(&mut self, choice: Choice) {
        let (layout, me) = (self.layout, self.context.me);
        match choice {
            Choice::Place { kind, to } => {
                layout.fill(self.position, &CellSet::of(to), Some(layout.new_piece(me, kind)));
                if let Some(at) = layout.hand_at(me, kind) {
                    self.position[at] -= 1;
                }
            }
            Choice::Move { from, to } => {
                layout.fill(self.position, &CellSet::of(to), layout.piece(self.position, from));
                layout.fill(self.position, &CellSet::of(from), None);
            }
            Choice::Take(cell) => layout.fill(self.position, &CellSet::of(cell), None),
            _ => {}
        }
    }

    pub(super) fn run(&mut self, effects: &[Effect]) -> Result<(), Cause> {
        effects.iter().try_for_each(|effect| crate::language::deep(|| self.apply(effect)))
    }

    fn apply(&mut self, effect: &Effect) -> Result<(), Cause> {
        let (rules, layout, me) = (self.rules, self.layout, self.context.me);
        match effect {
            Effect::Remove(cells) => {
                let cells = self.ask(|rules| rules.cells(*cells))?;
                layout.fill(self.position, &cells, None);
            }
            Effect::ChangeOwner { cells, player } => {
                let (cells, player) = self.ask(|rules| Ok((rules.cells(*cells)?, rules.player(*player)?)))?;
                self.change(&cells, |piece| Piece { owner: piece.owner.and(Some(player)), ..piece });
            }
            Effect::ChangeKind { cells, kind } => {
                let (cells, kind) = self.ask(|rules| Ok((rules.cells(*cells)?, rules.kind(*kind)?)))?;
                self.change(&cells, |piece| layout.new_piece(piece.owner.unwrap_or(me), kind));
            }
            Effect::Put { kind, cells } => {
                let (kind, cells) = self.ask(|rules| Ok((rules.kind(*kind)?, rules.cells(*cells)?)))?;
                layout.fill(self.position, &cells, Some(layout.new_piece(me, kind)));
            }
            Effect::Set { var, player, value } => {
                let player = self.ask(|rules| player.map_or(Ok(me), |player| rules.player(player)))?;
                self.set(*var, player, *value)?;
            }
            Effect::Again => self.again = Some(MAIN_STAGE),
            Effect::Continue(stage) => self.again = Some(*stage),
            Effect::Say(phrases) => {
                let saying = phrases.iter().map(|phrase| match phrase {
                    Phrase::Words(words) => Ok(words.clone()),
                    Phrase::Value(term) => self.ask(|ask| Ok(ask.value(*term)?.written(rules))),
                });
                let saying = saying.collect::<Result<_, _>>()?;
                self.sayings.push(saying);
            }
            Effect::If(condition, effects) => {
                if self.ask(|rules| rules.truth(*condition))? {
                    self.run(effects)?;
                }
            }
            Effect::Bind(slot, term) => self.ask(|rules| rules.value(*term).map(|value| rules.bind(*slot, value)))?,
        }
        Ok(())
    }

    pub(super) fn set(&mut self, var: usize, player: PlayerId, value: TermId) -> Result<(), Cause> {
        let at = self.layout.var_at(var, player);
        match self.ask(|rules| rules.value(value))? {
            Value::Cells(cells) => self.layout.write_set(self.position, at, cells),
            other => self.position[at] = other.as_number().unwrap_or_default() as u64,
        }
        Ok(())
    }

    fn change(&mut self, cells: &CellSet, into: impl Fn(Piece) -> Piece) {
        for cell in cells.iter() {
            let piece = self.layout.piece(self.position, cell).map(&into);
            self.layout.fill(self.position, &CellSet::of(cell), piece);
        }
    }

    /// Puts a question about the position as the effects so far have left it.
    pub(super) fn ask<T>(&mut self, question: impl FnOnce(&mut Evaluator) -> Result<T, Cause>) -> Result<T, Cause> {
        let mut evaluator =
            Evaluator::new(self.rules, &self.rules.terms, self.layout, self.position, self.context.clone());
        (evaluator.locals, evaluator.work) = (std::mem::take(&mut self.locals), self.work);
        let answer = question(&mut evaluator);
        (self.locals, self.work) = (evaluator.locals, evaluator.work);
        answer
    }
}
