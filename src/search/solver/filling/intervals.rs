//! Interval evaluation: what a term must and may be when only some cells are known to be empty or filled.

use super::empty_in;
use crate::engine::game::Game;
use crate::model::bits::CellSet;
use crate::model::facts::winning;
use crate::model::plain::Context;
use crate::model::position::Position;
use crate::model::typed::{Op, TermId, Type, Uses, Value};
use crate::search::Meter;

/// Terms that may be looked at in all: a few tens of milliseconds' worth.
const MOST_STEPS: usize = 300_000;

/// The least and the most that a value can be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Between<T> {
    pub(super) least: T,
    pub(super) most: T,
}

impl<T: Copy> Between<T> {
    pub(super) fn exactly(value: T) -> Self {
        Self { least: value, most: value }
    }

    /// Applies an operation that never falls as its argument rises.
    fn map<U>(self, rising: impl Fn(T) -> U) -> Between<U> {
        Between { least: rising(self.least), most: rising(self.most) }
    }

    fn with<U>(self, other: Self, rising: impl Fn(T, T) -> U) -> Between<U> {
        Between { least: rising(self.least, other.least), most: rising(self.most, other.most) }
    }

    fn reversed(self) -> Self {
        Self { least: self.most, most: self.least }
    }
}

/// Looks ahead from a position in a game where each move fills one cell. Every method gives `None`
/// for a term that it cannot follow.
pub(super) struct Intervals<'a> {
    game: &'a Game,
    root: &'a Position,
    pub(super) context: Context,
    pub(super) empty: Between<CellSet>,
    locals: Vec<(u8, Between<CellSet>)>,
    steps_left: usize,
    meter: &'a Meter,
}

impl<'a> Intervals<'a> {
    pub(super) fn new(game: &'a Game, root: &'a Position, meter: &'a Meter) -> Self {
        let empty = Between::exactly(CellSet::EMPTY);
        Self { game, root, context: Context::default(), empty, locals: Vec::new(), steps_left: MOST_STEPS, meter }
    }

    fn filled(&self) -> Between<CellSet> {
        self.empty.reversed().map(|empty| self.game.rules.board.all - empty)
    }

    /// Works a term out exactly if the position has no say in it, and else with `bound`.
    fn follow<T: Copy>(
        &mut self,
        id: TermId,
        exact: impl FnOnce(Value) -> Option<T>,
        bound: impl FnOnce(&mut Self, &'a Op, &'a [TermId]) -> Option<Between<T>>,
    ) -> Option<Between<T>> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.meter.spend(1).ok()?;
        let term = &self.game.rules.terms[id];
        if let Some(value) = self.fixed(id) {
            return exact(value).map(Between::exactly);
        }
        crate::language::deep(|| match term.op {
            Op::ByPlayer => self.follow(term.args[self.context.me], exact, bound),
            Op::If if let Some(Value::Truth(holds)) = self.fixed(term.args[0]) => {
                self.follow(term.args[if holds { 1 } else { 2 }], exact, bound)
            }
            Op::Bind(slot) if self.game.rules.terms[term.args[0]].ty == Type::Cells => {
                let value = self.cells(term.args[0])?;
                self.binding(slot, value, |inner| inner.follow(term.args[1], exact, bound))
            }
            _ => bound(self, &term.op, &term.args),
        })
    }

    fn binding<T>(&mut self, slot: u8, value: Between<CellSet>, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.locals.push((slot, value));
        let result = inside(self);
        self.locals.pop();
        result
    }

    fn fixed(&mut self, id: TermId) -> Option<Value> {
        let term = &self.game.rules.terms[id];
        let known = if !self.context.to.is_empty() { Uses::ME | Uses::TO } else { Uses::ME };
        known.contains(term.uses).then_some(())?;
        let (mut evaluator, mut unbound) = (self.game.evaluator(self.root, self.context.clone()), term.locals);
        for (slot, value) in self.locals.iter().filter(|(_, value)| value.least == value.most) {
            evaluator.bind(*slot, Value::Cells(value.least));
            unbound &= !(1 << slot);
        }
        let value = (unbound == 0).then(|| evaluator.value(id).ok())?;
        self.steps_left = self.steps_left.saturating_sub(evaluator.work as usize);
        value
    }

    pub(super) fn cells(&mut self, id: TermId) -> Option<Between<CellSet>> {
        let exact = |value| if let Value::Cells(cells) = value { Some(cells) } else { None };
        let board = &self.game.rules.board;
        self.follow(id, exact, |this, op, args| match *op {
            Op::Empty => Some(this.empty),
            Op::Filled => Some(this.filled()),
            Op::Local(slot) => this.locals.iter().rfind(|(bound, _)| *bound == slot).map(|(_, value)| *value),
            Op::Union if this.is_every_piece(id) => Some(this.filled()),
            Op::Union => Some(this.cells(args[0])?.with(this.cells(args[1])?, |a, b| a | b)),
            Op::Intersection => Some(this.cells(args[0])?.with(this.cells(args[1])?, |a, b| a & b)),
            Op::Difference => Some(this.cells(args[0])?.with(this.cells(args[1])?.reversed(), |a, b| a - b)),
            Op::Step | Op::Slide => {
                let (from, Value::Directions(ways)) = (this.cells(args[0])?, this.fixed(args[1])?) else { return None };
                this.steps_left = this.steps_left.saturating_sub(from.most.len() * ways.len() / 8);
                let slide = |from: CellSet, empty: CellSet| {
                    let rays = from.iter().flat_map(|start| ways.iter().map(move |way| board.ray(start, way)));
                    rays.flat_map(|ray| ray.take_while(|cell| empty.contains(*cell))).collect()
                };
                Some(if *op == Op::Step {
                    from.map(|from| board.step(&from, &ways))
                } else {
                    from.with(this.empty, slide)
                })
            }
            Op::Where(slot) => {
                let (among, mut kept) = (this.cells(args[0])?, Between::exactly(CellSet::EMPTY));
                for cell in among.most.iter().map(CellSet::of) {
                    let holds = this.binding(slot, Between::exactly(cell), |inner| inner.truth(args[1]))?;
                    kept = kept.with(holds.map(|holds| if holds { cell } else { CellSet::EMPTY }), |a, b| a | b);
                }
                Some(kept.with(among, |a, b| a & b))
            }
            _ => None,
        })
    }

    /// Whether a term is `filled` in other words, such as `mine | theirs`.
    fn is_every_piece(&self, id: TermId) -> bool {
        winning::holding(&self.game.rules, id, self.context.me).is_some_and(|set| set.is_filled(&self.game.rules))
    }

    pub(super) fn truth(&mut self, id: TermId) -> Option<Between<bool>> {
        let terms = &self.game.rules.terms;
        let within =
            |part: Between<CellSet>, whole: Between<CellSet>| part.reversed().with(whole, |a, b| a.is_subset(&b));
        let both = |a: Between<bool>, b| a.with(b, |a, b| a && b);
        self.follow(
            id,
            |value| Some(value == Value::Truth(true)),
            |this, op, args| match op {
                // Where every move fills a cell, each position stands for the first time.
                Op::Repeated(_) => Some(this.number(args[0])?.reversed().map(|times| times <= 1)),
                Op::Not => Some(this.truth(args[0])?.reversed().map(|holds| !holds)),
                Op::And => Some(both(this.truth(args[0])?, this.truth(args[1])?)),
                Op::Or => Some(this.truth(args[0])?.with(this.truth(args[1])?, |a, b| a || b)),
                Op::Some if terms[args[0]].ty == Type::Cells => {
                    Some(this.cells(args[0])?.map(|cells| !cells.is_empty()))
                }
                Op::In => {
                    let part = this.cells(args[0])?;
                    Some(both(part.map(|part| !part.is_empty()), within(part, this.cells(args[1])?)))
                }
                Op::Equal if terms[args[0]].ty == Type::Cells => {
                    let (a, b) = (this.cells(args[0])?, this.cells(args[1])?);
                    Some(both(within(a, b), within(b, a)))
                }
                Op::Equal if terms[args[0]].ty == Type::Number => {
                    let (a, b) = (this.number(args[0])?, this.number(args[1])?);
                    Some(both(a.reversed().with(b, |a, b| a <= b), b.reversed().with(a, |b, a| b <= a)))
                }
                Op::Less => Some(this.number(args[0])?.reversed().with(this.number(args[1])?, |a, b| a < b)),
                _ => None,
            },
        )
    }

    fn number(&mut self, id: TermId) -> Option<Between<i64>> {
        let (game, root) = (self.game, self.root);
        self.follow(
            id,
            |value| value.as_number(),
            |this, op, args| match op {
                Op::Count if game.rules.terms[args[0]].ty == Type::Cells => {
                    Some(this.cells(args[0])?.map(|cells| cells.len() as i64))
                }
                Op::Moves => {
                    let at_end = root[game.layout.moves_at?] as i64 + empty_in(game, root).len() as i64;
                    Some(this.empty.reversed().map(|empty| at_end - empty.len() as i64))
                }
                _ => None,
            },
        )
    }
}
