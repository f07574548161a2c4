//! Typed expressions. Equal ones are stored once, so two terms are alike exactly if their ids are.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Type, Uses, Value};
use crate::model::board::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TermId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub(crate) fn of(self, point: Point) -> usize {
        [point.x, point.y, point.z][self as usize]
    }
}

/// What a term does. Its arguments are given in brackets; `D` is always present.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant(Arc<Value>),
    /// `[one term for each player]`: the one for `me`.
    ByPlayer,
    /// The value bound in this slot by `Bind`, `Where`, `Sum`, `For` or `Effect::Bind`.
    Local(u8),
    /// `[value, body]`: an argument of a `let`, worked out once.
    Bind(u8),
    /// `[condition, then, else]`.
    If,
    /// `[A, B]`, of cells or of families.
    Otherwise,

    Me,
    Next,
    Previous,
    From,
    To,
    Last,
    Chosen,
    Moves,
    /// `[]`, or `[player]` for a var that each has.
    Var(usize),
    /// `[player]` for all the limited kinds together, or `[player, kind]`, which is 0 for an unlimited kind.
    Hand,
    /// `[n]`, with the indexes of the vars that are left aside, sorted.
    Repeated(Arc<[usize]>),
    /// `[X]` in the position before the move. `me`, `from`, `to`, `chosen` and the slots stay as they are.
    Before,

    Empty,
    Filled,
    Theirs,
    /// `[player or kind]`: the cells that its pieces are on.
    Pieces,
    /// `[S]`: how many pieces are on S, covered or not. Only in rules with `piles`.
    Pile,

    And,
    Or,
    Not,
    /// `[A, B]` of one type.
    Equal,
    /// `[a, b]`; the other orderings are written with this and `Not`.
    Less,
    /// `[S, F]`.
    Has,
    /// `[A, B]`.
    In,
    /// `[cells or family]`.
    Some,

    /// `[cells or family, condition]`, with each item in the slot.
    Where(u8),
    /// `[cells or family, number]`, with each item in the slot.
    Sum(u8),
    /// `[cells, family or directions, S]` or `[first, last, S]`: the family of S for each item or number in the slot.
    For(u8),
    /// `[F, S]`.
    Within,
    Through,
    /// `[A, B]` of cells, families or directions.
    Union,
    Intersection,
    /// `[A, B]` of cells, families or directions.
    Difference,

    /// `[a, b]` of numbers or of directions.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Abs,
    /// `[n, D]`.
    Stretch,

    /// `[first, last]`: columns, rows or levels.
    Slice(Axis),
    /// `[x, y, z]`.
    Cell,
    /// `[n]`.
    Home,
    /// `[D]`.
    Edge,
    /// `[S, D]`.
    Step,
    Slide,
    Hit,
    /// `[S, OVER, D]`.
    Jump,
    /// `[a, b]`.
    Between,
    /// `[L]`.
    Beyond,
    /// `[S, D]` or `[S, D, n]`.
    Flanked,
    /// `[S, IN, D]`.
    Group,
    /// `[F]`.
    Cover,
    /// `[sets…]`: a listed family whose members depend on the position.
    List,

    /// `[cells or family]`.
    Count,
    /// `[S]`.
    CellValues,
    Worth,
    Coordinate(Axis),
    /// `[S, A, B, …]`.
    Connects,
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(crate) op: Op,
    pub(crate) args: Box<[TermId]>,
    pub(crate) ty: Type,
    pub(crate) uses: Uses,
    /// One bit for each slot that it reads and does not bind itself.
    pub(crate) locals: u128,
    pub(crate) depth: usize,
}

impl Term {
    /// Whether the options and `me` decide it.
    pub(crate) fn is_fixed(&self) -> bool {
        self.locals == 0 && Uses::ME.contains(self.uses)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    terms: Vec<Term>,
    ids: HashMap<(Op, Box<[TermId]>, Type), TermId>,
}

impl Terms {
    pub(crate) const SLOTS: usize = u128::BITS as usize;

    pub(crate) fn add(&mut self, op: Op, args: &[TermId], ty: Type) -> TermId {
        let uses = args.iter().fold(op.reads(), |uses, arg| uses | self[*arg].uses);
        let locals_of = |args: &[TermId]| args.iter().fold(0, |locals, arg| locals | self[*arg].locals);
        let locals = match (&op, op.binds(), args) {
            (Op::Local(slot), ..) => 1 << slot,
            (_, Some(slot), [outside @ .., body]) => locals_of(outside) | self[*body].locals & !(1 << slot),
            _ => locals_of(args),
        };
        let depth = args.iter().map(|arg| self[*arg].depth + 1).max().unwrap_or(0);
        *self.ids.entry((op.clone(), args.into(), ty)).or_insert_with(|| {
            self.terms.push(Term { op, args: args.into(), ty, uses, locals, depth });
            TermId(self.terms.len() as u32 - 1)
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.terms.len()
    }

    /// Every term, each after its arguments. Some may have no part in play.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter()
    }

    pub(crate) fn constant(&mut self, value: Value) -> TermId {
        let ty = value.ty();
        self.add(Op::Constant(Arc::new(value)), &[], ty)
    }

    /// The value of a term that is a constant, or a constant for each player.
    pub(crate) fn value_for(&self, id: TermId, me: super::PlayerId) -> Option<&Value> {
        match &self[id].op {
            Op::Constant(value) => Some(value),
            Op::ByPlayer => self.value_for(self[id].args[me], me),
            _ => None,
        }
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;
    fn index(&self, id: TermId) -> &Term {
        &self.terms[id.0 as usize]
    }
}
