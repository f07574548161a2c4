//! Changes a position by a move's action and effects.

use super::offers::Offers;
use super::{Context, Evaluator};
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Cause, Fault, Layout, Move, Piece, Pile, Position, Site, Status};
use crate::model::typed::{Action, Effect, KindId, MAIN_STAGE, Phrase, PlayerId, Rules, TermId, Value};

/// A move whose effects are done, before the endings are tried.
pub(super) struct Made {
    pub(super) position: Vec<u64>,
    /// What the endings see.
    pub(super) context: Context,
    /// The stage in which the same player is to move again.
    pub(super) again: Option<usize>,
    pub(super) sayings: Vec<String>,
    pub(super) work: u64,
}

/// What a legal move says to the players.
pub(crate) fn sayings(rules: &Rules, layout: &Layout, before: &Position, chosen: Move) -> Result<Vec<String>, Fault> {
    Ok(Made::new(rules, layout, before, chosen)?.sayings)
}

impl Made {
    /// Does the move and hands the turn on, to its stage even if that has no move to offer.
    pub(super) fn new(rules: &Rules, layout: &Layout, before: &Position, chosen: Move) -> Result<Self, Fault> {
        let mut context = Context::between_moves(layout, before, Status::of(before).to_move());
        context.consider(rules, chosen.choice());
        let mut position = before.to_vec();
        let mut making = Making { before: Some(before), ..Making::new(rules, layout, &mut position, context) };
        if let Some(index) = chosen.rule() {
            let rule = &rules.moves[index];
            let done = making.act(&rule.action).and_then(|()| making.run(&rule.effects));
            done.map_err(|cause| Fault { cause, site: Site::Move(index as u32) })?;
        }
        let Making { mut context, again, sayings, work, .. } = making;
        context.moves += 1;
        if let Some(at) = layout.moves_at {
            position[at] += 1;
        }
        let mut made = Self { position, context, again, sayings, work };
        made.hand_on(rules, layout, again);
        Ok(made)
    }

    /// The stage in which the turn is to go on, if it has a move.
    pub(super) fn continues(&self) -> Option<usize> {
        self.again.filter(|stage| *stage != MAIN_STAGE)
    }

    /// What the rules of that stage offer.
    pub(super) fn offers(&self, rules: &Rules, layout: &Layout, stage: usize) -> Result<Offers, Fault> {
        let context = Context::between_moves(layout, &self.position, self.context.me);
        Offers::foremost(rules, layout, &self.position, stage, &context)
    }

    /// Gives the turn to the mover in this stage, or else to the next player.
    pub(super) fn hand_on(&mut self, rules: &Rules, layout: &Layout, again: Option<usize>) {
        let me = self.context.me;
        let next = again.map_or(Status::of(&self.position).next(me, rules.seats), |_| me);
        hand_turn(rules, layout, &mut self.position, next, again.unwrap_or(MAIN_STAGE), self.context.to);
    }
}

pub(super) fn hand_turn(
    rules: &Rules,
    layout: &Layout,
    position: &mut Position,
    player: PlayerId,
    stage: usize,
    last: CellSet,
) {
    Status::of(position).with_turn(player, stage).store(position);
    layout.write_last(position, if rules.stages[stage].keeps_last { last } else { CellSet::EMPTY });
}

pub(super) struct Making<'a> {
    rules: &'a Rules,
    layout: &'a Layout,
    position: &'a mut Position,
    before: Option<&'a Position>,
    context: Context,
    again: Option<usize>,
    sayings: Vec<String>,
    locals: Vec<Value>,
    work: u64,
}

impl<'a> Making<'a> {
    pub(super) fn new(rules: &'a Rules, layout: &'a Layout, position: &'a mut Position, context: Context) -> Self {
        Self {
            rules,
            layout,
            position,
            before: None,
            context,
            again: None,
            sayings: Vec::new(),
            locals: Vec::new(),
            work: 0,
        }
    }

    fn act(&mut self, action: &Action) -> Result<(), Cause> {
        let (layout, Context { me, from, to, chosen, .. }) = (self.layout, self.context.clone());
        match action {
            Action::Place { .. } | Action::PlaceSet { .. } => {
                self.put(1, me, chosen as KindId, &to)?;
                if let Some(at) = layout.hand_at(me, chosen as KindId) {
                    self.position[at] -= 1;
                }
            }
            Action::Move { .. } | Action::MoveSet { .. } => {
                for (piece, cell) in self.lift(&from).into_iter().zip(to.iter()) {
                    layout.put(self.position, cell, piece, 1)?;
                }
            }
            Action::Take(_) | Action::TakeSet(_) => drop(self.lift(&to)),
            Action::Sow { direction, over, .. } => {
                from.iter().try_for_each(|from| self.sow(from, *direction, *over))?
            }
            Action::Pass | Action::ChooseCell(_) | Action::ChooseSet(_) | Action::ChoosePair { .. } => {}
            Action::ChooseNumber(_) | Action::ChooseKind(_) | Action::ChooseWord(_) => {}
        }
        Ok(())
    }

    fn run(&mut self, effects: &[Effect]) -> Result<(), Cause> {
        effects.iter().try_for_each(|effect| crate::language::deep(|| self.apply(effect)))
    }

    fn apply(&mut self, effect: &Effect) -> Result<(), Cause> {
        let (rules, layout, me) = (self.rules, self.layout, self.context.me);
        match effect {
            Effect::Remove(cells) => {
                let cells = self.ask(|rules| rules.cells(*cells))?;
                layout.clear(self.position, &cells);
            }
            Effect::ChangeOwner { cells, player } => {
                let (cells, player) = self.ask(|rules| Ok((rules.cells(*cells)?, rules.player(*player)?)))?;
                // A pile has no digit for a player without a seat.
                if player < rules.seats || !rules.piles {
                    self.change(&cells, |piece| Piece { owner: piece.owner.and(Some(player)), ..piece })?;
                }
            }
            Effect::ChangeKind { cells, kind } => {
                let (cells, kind) = self.ask(|rules| Ok((rules.cells(*cells)?, rules.kind(*kind)?)))?;
                self.change(&cells, |piece| layout.new_piece(piece.owner.unwrap_or(me), kind))?;
            }
            Effect::Put { count, player, kind, cells } => {
                let count = self.ask(|rules| count.map_or(Ok(1), |count| rules.number(count)))?;
                let player = self.ask(|rules| player.map_or(Ok(me), |player| rules.player(player)))?;
                let (kind, cells) = self.ask(|rules| Ok((rules.kind(*kind)?, rules.cells(*cells)?)))?;
                self.put(count, player, kind, &cells)?;
            }
            Effect::Shift { cells, direction } => self.shift(*cells, *direction)?,
            Effect::Set { var, player, value } => {
                let player = self.ask(|rules| player.map_or(Ok(me), |player| rules.player(player)))?;
                self.set(*var, player, *value)?;
            }
            Effect::SetHand { player, kind, value } => {
                let (player, kind) = self.ask(|rules| Ok((rules.player(*player)?, rules.kind(*kind)?)))?;
                let value = self.ask(|rules| rules.number(*value))?;
                if let Some(at) = layout.hand_at(player, kind) {
                    self.position[at] = u64::try_from(value).map_err(|_| Cause::NegativeHand)?;
                }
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

    pub(super) fn put(&mut self, count: i64, player: PlayerId, kind: KindId, cells: &CellSet) -> Result<(), Cause> {
        let piece = self.layout.new_piece(player, kind);
        if count < 1 || player >= self.rules.seats {
            return Ok(());
        }
        cells.iter().try_for_each(|cell| self.layout.put(self.position, cell, piece, count as u64))
    }

    /// Takes the top piece off each cell.
    fn lift(&mut self, cells: &CellSet) -> Vec<Piece> {
        cells.iter().filter_map(|cell| self.layout.lift(self.position, cell)).collect()
    }

    fn change(&mut self, cells: &CellSet, into: impl Fn(Piece) -> Piece) -> Result<(), Cause> {
        cells.iter().try_for_each(|cell| match self.layout.lift(self.position, cell) {
            Some(piece) => self.layout.put(self.position, cell, into(piece), 1),
            None => Ok(()),
        })
    }

    fn shift(&mut self, cells: TermId, direction: TermId) -> Result<(), Cause> {
        let (cells, directions) = self.ask(|rules| Ok((rules.cells(cells)?, rules.directions(direction)?)))?;
        let Some(way) = directions.iter().next() else {
            return Ok(());
        };
        let landing =
            |cell: Cell| Some((self.rules.board.neighbour(cell, way)?, self.layout.pile(self.position, cell)));
        let lifted: Vec<(Cell, Pile)> = cells.iter().filter_map(landing).collect();
        self.layout.clear(self.position, &cells);
        for (cell, pile) in lifted {
            pile.into_iter().try_for_each(|(piece, count)| self.layout.put(self.position, cell, piece, count))?;
        }
        Ok(())
    }

    fn sow(&mut self, from: Cell, direction: TermId, over: TermId) -> Result<(), Cause> {
        let (path, _) = self.ask(|rules| rules.sowing_path(from, direction, over))?;
        let pile = self.layout.pile(self.position, from);
        self.layout.clear(self.position, &CellSet::of(from));
        let mut cells = path.iter().cycle();
        for (piece, count) in pile {
            // Whole laps are dealt at once, as a pile may hold a million.
            let (laps, rest) = (count / path.len() as u64, count as usize % path.len());
            let mut receivers =
                path.iter().map(|cell| (cell, laps)).chain(cells.by_ref().take(rest).map(|cell| (cell, 1)));
            receivers.try_for_each(|(cell, count)| self.layout.put(self.position, *cell, piece, count))?;
        }
        Ok(())
    }

    /// Puts a question about the position as the effects so far have left it.
    pub(super) fn ask<T>(&mut self, question: impl FnOnce(&mut Evaluator) -> Result<T, Cause>) -> Result<T, Cause> {
        let mut evaluator =
            Evaluator::new(self.rules, &self.rules.terms, self.layout, self.position, self.context.clone());
        (evaluator.before, evaluator.locals, evaluator.work) =
            (self.before, std::mem::take(&mut self.locals), self.work);
        let answer = question(&mut evaluator);
        (self.locals, self.work) = (evaluator.locals, evaluator.work);
        answer
    }
}
