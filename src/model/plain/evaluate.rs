//! Works out the value of a term.

use crate::model::bits::{Cell, CellSet, Family};
use crate::model::board::Directions;
use crate::model::position::{Cause, Choice, History, Layout, Position, Status};
use crate::model::typed::{Op, PlayerId, Rules, TermId, Terms, Type, Value};

/// Steps that one evaluator may take: well under a second's worth.
const MOST_WORK: u64 = 8_000_000;

/// What a term may mention besides the position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub(crate) me: PlayerId,
    pub(crate) from: CellSet,
    pub(crate) to: CellSet,
    pub(crate) last: CellSet,
    /// A number, or the index of a kind.
    pub(crate) chosen: i64,
    pub(crate) moves: i64,
}

impl Context {
    pub(crate) fn of(me: PlayerId) -> Self {
        Self { me, ..Self::default() }
    }

    /// What the rules see when they are asked about `me` in this position, between moves.
    pub(crate) fn between_moves(layout: &Layout, position: &Position, me: PlayerId) -> Self {
        let moves = layout.moves_at.map_or(0, |at| position[at] as i64);
        Self { last: layout.last(position), moves, ..Self::of(me) }
    }

    /// Makes `from`, `to` and `chosen` those of this choice.
    pub(crate) fn consider(&mut self, rules: &Rules, choice: Choice) {
        ((self.from, self.to), self.chosen) = (choice.cells(rules), choice.chosen());
    }
}

pub(crate) struct Evaluator<'a> {
    pub(super) rules: &'a Rules,
    pub(super) layout: &'a Layout,
    pub(super) position: &'a Position,
    terms: &'a Terms,
    pub(crate) context: Context,
    /// Without one, `repeated` never holds.
    pub(crate) history: Option<&'a History>,
    /// The position before the move. Without one, `before` sees the present.
    pub(crate) before: Option<&'a Position>,
    pub(crate) locals: Vec<Value>,
    pub(crate) work: u64,
}

/// Defines the methods that work out a term whose type is known.
macro_rules! typed_getters {
    ($($name:ident: $variant:ident -> $ty:ty),* $(,)?) => {$(
        pub(crate) fn $name(&mut self, id: TermId) -> Result<$ty, Cause> {
            match self.value(id)? {
                Value::$variant(value) => Ok(value),
                other => unreachable!("the type checker let {other:?} through"),
            }
        }
    )*};
}

impl<'a> Evaluator<'a> {
    /// `terms` are those of `rules`, or of a question asked about them.
    pub(crate) fn new(
        rules: &'a Rules,
        terms: &'a Terms,
        layout: &'a Layout,
        position: &'a Position,
        context: Context,
    ) -> Self {
        Self { rules, layout, position, terms, context, history: None, before: None, locals: Vec::new(), work: 0 }
    }

    typed_getters! {
        number: Number -> i64,
        truth: Truth -> bool,
        cells: Cells -> CellSet,
        family: Family -> Family,
        directions: Directions -> Directions,
        player: Player -> PlayerId,
        kind: Kind -> usize,
    }

    pub(crate) fn bind(&mut self, slot: u8, value: Value) {
        if self.locals.len() <= slot.into() {
            self.locals.resize(usize::from(slot) + 1, Value::Truth(false));
        }
        self.locals[usize::from(slot)] = value;
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Cause> {
        self.work += steps as u64;
        if self.work > MOST_WORK { Err(Cause::TooMuchWork) } else { Ok(()) }
    }

    pub(crate) fn value(&mut self, id: TermId) -> Result<Value, Cause> {
        self.spend(1)?;
        crate::language::deep(|| self.apply(id))
    }

    fn apply(&mut self, id: TermId) -> Result<Value, Cause> {
        let term = &self.terms[id];
        let args = &*term.args;
        let me = self.context.me;
        Ok(match term.op {
            Op::Constant(ref value) => Value::clone(value),
            Op::ByPlayer => self.value(args[me])?,
            Op::Local(slot) => self.locals[usize::from(slot)].clone(),
            Op::Bind(slot) => {
                let value = self.value(args[0])?;
                self.bind(slot, value);
                self.value(args[1])?
            }
            Op::If => {
                let holds = self.truth(args[0])?;
                self.value(args[if holds { 1 } else { 2 }])?
            }
            Op::Otherwise => match self.value(args[0])? {
                first if size(&first) > 0 => first,
                _ => self.value(args[1])?,
            },
            Op::Me => Value::Player(me),
            Op::Next => Value::Player(Status::of(self.position).next(me, self.rules.seats)),
            Op::Previous => Value::Player(Status::of(self.position).previous(me, self.rules.seats)),
            Op::From => Value::Cells(self.context.from),
            Op::To => Value::Cells(self.context.to),
            Op::Last => Value::Cells(self.context.last),
            Op::Chosen => Value::from_number(term.ty, self.context.chosen),
            Op::Moves => Value::Number(self.context.moves),
            Op::Before => self.earlier(args[0])?,
            Op::Var(var) => {
                let player = args.first().map_or(Ok(me), |player| self.player(*player))?;
                self.layout.var(self.position, var, player)
            }
            Op::Equal => Value::Truth(self.value(args[0])? == self.value(args[1])?),
            Op::Where(slot) => self.select(slot, args[0], args[1])?,
            Op::For(slot) => Value::Family(self.gather(slot, args)?),
            _ => match term.ty {
                Type::Truth => Value::Truth(self.condition(&term.op, args)?),
                Type::Number => Value::Number(self.arithmetic(&term.op, args)?),
                Type::Family => Value::Family(self.members(&term.op, args)?),
                Type::Directions => Value::Directions(self.ways(&term.op, args)?),
                _ => Value::Cells(self.region(&term.op, args)?),
            },
        })
    }

    fn earlier(&mut self, id: TermId) -> Result<Value, Cause> {
        let now = (self.position, self.context.moves);
        self.position = self.before.unwrap_or(self.position);
        self.context.moves = self.layout.moves_at.map_or(now.1, |at| self.position[at] as i64);
        let value = self.value(id);
        (self.position, self.context.moves) = now;
        value
    }

    fn condition(&mut self, op: &Op, args: &[TermId]) -> Result<bool, Cause> {
        Ok(match op {
            Op::And => self.truth(args[0])? && self.truth(args[1])?,
            Op::Or => self.truth(args[0])? || self.truth(args[1])?,
            Op::Not => !self.truth(args[0])?,
            Op::Less => self.number(args[0])? < self.number(args[1])?,
            Op::Some => size(&self.value(args[0])?) > 0,
            Op::Has => {
                let (set, family) = (self.cells(args[0])?, self.whole_family(args[1])?);
                family.members().iter().any(|member| member.is_subset(&set))
            }
            Op::In => {
                let (part, whole) = (self.cells(args[0])?, self.cells(args[1])?);
                !part.is_empty() && part.is_subset(&whole)
            }
            Op::Repeated(aside) => {
                let times = self.number(args[0])?;
                self.history.is_some_and(|history| history.repeats(self.position, times, aside))
            }
            Op::Connects => {
                let sets = args.iter().map(|arg| self.cells(*arg)).collect::<Result<Vec<_>, _>>()?;
                self.connects(sets[0], &sets[1..])?
            }
            _ => unreachable!("{op:?} is no condition"),
        })
    }

    fn arithmetic(&mut self, op: &Op, args: &[TermId]) -> Result<i64, Cause> {
        let rules = self.rules;
        match *op {
            Op::Count => Ok(size(&self.value(args[0])?) as i64),
            Op::Abs => self.number(args[0])?.checked_abs().ok_or(Cause::Overflow),
            Op::Hand => {
                let player = self.player(args[0])?;
                let only = args.get(1).map(|kind| self.kind(*kind)).transpose()?;
                let kinds = only.map_or(0..rules.kinds.len(), |kind| kind..kind + 1);
                let hands = kinds.filter_map(|kind| self.layout.hand_at(player, kind));
                total(hands.map(|at| Ok(self.position[at] as i64)))
            }
            Op::Pile => total(self.each_cell(args[0])?.map(|cell| Ok(self.layout.height(self.position, cell) as i64))),
            Op::CellValues => total(self.each_cell(args[0])?.map(|cell| Ok(rules.values[cell.index()]))),
            Op::Worth => {
                let pieces = self.each_cell(args[0])?.filter_map(|cell| self.layout.piece(self.position, cell));
                total(pieces.map(|piece| Ok(rules.kinds[piece.kind].worth)))
            }
            Op::Coordinate(axis) => {
                let point = self.cells(args[0])?.single().and_then(|cell| rules.board.point(cell));
                Ok(point.map_or(0, |point| axis.of(point) as i64 + 1))
            }
            Op::Sum(slot) => total(items(&self.value(args[0])?).into_iter().map(|item| {
                self.bind(slot, Value::Cells(item));
                self.number(args[1])
            })),
            _ => op.calculate(self.number(args[0])?, self.number(args[1])?),
        }
    }

    fn each_cell(&mut self, id: TermId) -> Result<impl Iterator<Item = Cell> + use<>, Cause> {
        let cells = self.cells(id)?;
        self.spend(cells.len() / 4)?;
        Ok(cells.iter())
    }

    /// A family that is about to be gone through from end to end.
    pub(super) fn whole_family(&mut self, id: TermId) -> Result<Family, Cause> {
        let family = self.family(id)?;
        self.spend(family.members().len() / 4)?;
        Ok(family)
    }

    fn select(&mut self, slot: u8, set: TermId, condition: TermId) -> Result<Value, Cause> {
        let whole = self.value(set)?;
        let mut kept = Vec::new();
        for item in items(&whole) {
            self.bind(slot, Value::Cells(item));
            if self.truth(condition)? {
                kept.push(item);
            }
        }
        Ok(match whole {
            Value::Family(_) => Value::Family(kept.into_iter().collect()),
            _ => Value::Cells(kept.into_iter().fold(CellSet::EMPTY, |all, cell| all | cell)),
        })
    }

    fn gather(&mut self, slot: u8, args: &[TermId]) -> Result<Family, Cause> {
        let values = match *args {
            [first, last, _] => values_between(self.number(first)?, self.number(last)?)?,
            _ => values_in(&self.value(args[0])?),
        };
        let member = |value: Value| {
            self.bind(slot, value);
            self.cells(args[args.len() - 1])
        };
        values.into_iter().map(member).collect()
    }

    fn members(&mut self, op: &Op, args: &[TermId]) -> Result<Family, Cause> {
        if *op == Op::List {
            return args.iter().map(|member| self.cells(*member)).collect();
        }
        let family = self.whole_family(args[0])?;
        let made = match (op, self.value(args[1])?) {
            (Op::Within, Value::Cells(set)) => family.filter(|member| member.is_subset(&set)),
            (Op::Through, Value::Cells(set)) => family.filter(|member| member.meets(&set)),
            (Op::Difference, Value::Family(other)) => family.filter(|member| !other.contains(member)),
            (Op::Union, Value::Family(other)) => {
                self.spend(4 * (family.members().len() + other.members().len()))?;
                family.members().iter().chain(other.members()).copied().collect()
            }
            _ => unreachable!("{op:?} makes no family"),
        };
        if made.members().len() > Family::MOST_MEMBERS { Err(Cause::TooManyMembers) } else { Ok(made) }
    }

    fn ways(&mut self, op: &Op, args: &[TermId]) -> Result<Directions, Cause> {
        if *op == Op::Stretch {
            let (factor, directions) = (self.number(args[0])?, self.directions(args[1])?);
            self.spend(directions.len())?;
            return Ok(directions.times(factor));
        }
        let (a, b) = (self.directions(args[0])?, self.directions(args[1])?);
        let (most, combine): (usize, fn(&Directions, &Directions) -> Directions) = match op {
            Op::Union => (a.len() + b.len(), Directions::union),
            Op::Difference => (a.len(), Directions::without),
            Op::Add => (a.len() * b.len(), Directions::plus),
            _ => unreachable!("{op:?} makes no directions"),
        };
        if most > Family::MOST_MEMBERS {
            return Err(Cause::TooManyMembers);
        }
        self.spend(most)?;
        Ok(combine(&a, &b))
    }
}

impl Op {
    /// Applies an operation on two numbers.
    pub(crate) fn calculate(&self, a: i64, b: i64) -> Result<i64, Cause> {
        let result = match self {
            Self::Divide | Self::Remainder if b < 1 => return Err(Cause::Divisor),
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => Some(a.div_euclid(b)),
            Self::Remainder => Some(a.rem_euclid(b)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            _ => unreachable!("{self:?} is no operation on two numbers"),
        };
        result.ok_or(Cause::Overflow)
    }
}

fn total(mut parts: impl Iterator<Item = Result<i64, Cause>>) -> Result<i64, Cause> {
    parts.try_fold(0, |sum, part| Op::Add.calculate(sum, part?))
}

fn size(value: &Value) -> usize {
    match value {
        Value::Cells(cells) => cells.len(),
        Value::Family(family) => family.members().len(),
        _ => 0,
    }
}

/// The cells of a set, or the members of a family.
pub(super) fn items(value: &Value) -> Vec<CellSet> {
    match value {
        Value::Cells(cells) => cells.iter().map(CellSet::of).collect(),
        Value::Family(family) => family.members().to_vec(),
        _ => Vec::new(),
    }
}

/// What `for` goes through: each cell, member or single direction.
pub(crate) fn values_in(range: &Value) -> Vec<Value> {
    match range {
        Value::Directions(ways) => {
            ways.iter().map(|way| Value::Directions([way.clone()].into_iter().collect())).collect()
        }
        _ => items(range).into_iter().map(Value::Cells).collect(),
    }
}

/// What `for NAME in first..last` goes through.
pub(crate) fn values_between(first: i64, last: i64) -> Result<Vec<Value>, Cause> {
    if last.saturating_sub(first) >= Family::MOST_MEMBERS as i64 {
        return Err(Cause::TooManyMembers);
    }
    Ok((first..=last).map(Value::Number).collect())
}
