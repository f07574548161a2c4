//! Typed expressions. Equal ones are stored once, so two terms are alike exactly if their ids are.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Type, Value};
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
    /// The value bound in this slot by `Bind`, `Where`, `Sum` or `Effect::Bind`.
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
    /// `[player]`.
    Hand,
    /// `[n]`.
    Repeated,

    Empty,
    Filled,
    Theirs,
    /// `[player or kind]`: the cells that its pieces are on.
    Pieces,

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
    /// `[F, S]`.
    Within,
    Through,
    /// `[A, B]` of cells, families or directions.
    Union,
    Intersection,
    /// `[A, B]` of cells or families.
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

bitflags::bitflags! {
    /// What a term's value depends on, besides its locals.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Uses: u16 {
        const ME = 1;
        /// `next` or `previous`, and so who has dropped out.
        const ORDER = 1 << 1;
        const PIECES = 1 << 2;
        const HANDS = 1 << 3;
        const VARS = 1 << 4;
        const FROM = 1 << 5;
        const TO = 1 << 6;
        const LAST = 1 << 7;
        const CHOSEN = 1 << 8;
        const MOVES = 1 << 9;
        const REPEATED = 1 << 10;
    }
}

impl Op {
    fn uses(&self) -> Uses {
        match self {
            Self::Me | Self::ByPlayer | Self::Home => Uses::ME,
            Self::Next | Self::Previous => Uses::ME | Uses::ORDER,
            Self::Theirs | Self::Flanked => Uses::ME | Uses::PIECES,
            Self::Empty | Self::Filled | Self::Pieces | Self::Slide | Self::Hit | Self::Worth => Uses::PIECES,
            Self::From => Uses::FROM,
            Self::To => Uses::TO,
            Self::Last => Uses::LAST,
            Self::Chosen => Uses::CHOSEN,
            Self::Moves => Uses::MOVES,
            Self::Var(_) => Uses::VARS,
            Self::Hand => Uses::HANDS,
            Self::Repeated => Uses::REPEATED,
            _ => Uses::empty(),
        }
    }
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
        let uses = args.iter().fold(op.uses(), |uses, arg| uses | self[*arg].uses);
        let locals = match op {
            Op::Local(slot) => 1 << slot,
            Op::Bind(slot) | Op::Where(slot) | Op::Sum(slot) => {
                self[args[0]].locals | self[args[1]].locals & !(1 << slot)
            }
            _ => args.iter().fold(0, |locals, arg| locals | self[*arg].locals),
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
