//! Reads what a condition means, whatever its wording, where that is a matter of filling lines.

use crate::model::bits::{CellSet, Family};
use crate::model::position::Piece;
use crate::model::typed::{Op, PlayerId, Rules, TermId, Type, Value};

/// A `let` may double a term at each level, so a reading gives up after this many terms.
const MOST_TERMS: usize = 2000;

/// A set whose cells each belong to it or not by what stands on them alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Holding {
    /// Everything that can stand on a cell, each with the cells on which it counts.
    counts: Vec<(Option<Piece>, CellSet)>,
}

impl Holding {
    fn new(rules: &Rules, counts: impl Fn(Option<Piece>) -> CellSet) -> Self {
        let pieces = rules.kinds.iter().enumerate().flat_map(|(kind, about)| {
            let owners = (0..if about.shared { 1 } else { rules.seats }).map(|owner| (!about.shared).then_some(owner));
            owners.map(move |owner| Some(Piece { owner, kind }))
        });
        Self { counts: pieces.chain([None]).map(|content| (content, counts(content))).collect() }
    }

    fn combined(mut self, other: &Self, combine: fn(CellSet, CellSet) -> CellSet) -> Self {
        self.counts.iter_mut().zip(&other.counts).for_each(|((_, a), (_, b))| *a = combine(*a, *b));
        self
    }

    /// Whether it is the set of all filled cells.
    pub(crate) fn is_filled(&self, rules: &Rules) -> bool {
        self.counts.iter().all(|(content, cells)| *cells == content.map_or(CellSet::EMPTY, |_| rules.board.all))
    }

    /// The cells on which exactly the pieces of `player` count, if nothing else counts anywhere.
    pub(crate) fn only_pieces_of(&self, player: PlayerId) -> Option<CellSet> {
        let is_theirs = |content: &Option<Piece>| content.is_some_and(|piece| piece.owner == Some(player));
        let (_, area) = *self.counts.iter().find(|(content, _)| is_theirs(content))?;
        let fits = |(content, cells): &(_, CellSet)| if is_theirs(content) { *cells == area } else { cells.is_empty() };
        self.counts.iter().all(fits).then_some(area)
    }
}

/// A condition that holds when a member of `family` comes to lie wholly in `holder`. Asking only about
/// the members through `to` is read as the same, which it is where `holder` gains nothing but `to`.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    pub(crate) holder: Holding,
    pub(crate) family: Family,
}

/// The ways in which a condition can hold for `me`, if each of them is a set that has a line.
pub(crate) fn lines(rules: &Rules, condition: TermId, me: PlayerId) -> Option<Vec<Lines>> {
    Reader::new(rules, me).condition(condition)
}

/// What a set of cells is for `me`, if each cell belongs to it by what stands there.
pub(crate) fn holding(rules: &Rules, cells: TermId, me: PlayerId) -> Option<Holding> {
    Reader::new(rules, me).holding(cells)
}

/// The player that a term names while `me` moves, if the position has no say in that.
pub(crate) fn player(rules: &Rules, term: TermId, me: PlayerId) -> Option<PlayerId> {
    Reader::new(rules, me).player(term)
}

pub(super) struct Reader<'a> {
    pub(super) rules: &'a Rules,
    me: PlayerId,
    terms_left: usize,
    /// The arguments of the `let`s that the reader is inside.
    bound: Vec<(u8, TermId)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(rules: &'a Rules, me: PlayerId) -> Self {
        Self { rules, me, terms_left: MOST_TERMS, bound: Vec::new() }
    }

    /// Reads a term with `read`, looking through `let` arguments and choices that `me` decides.
    pub(super) fn open<T>(
        &mut self,
        id: TermId,
        read: impl FnOnce(&mut Self, &'a Op, &'a [TermId]) -> Option<T>,
    ) -> Option<T> {
        self.terms_left = self.terms_left.checked_sub(1)?;
        let term = &self.rules.terms[id];
        crate::language::deep(|| match term.op {
            Op::ByPlayer => self.open(term.args[self.me], read),
            Op::Local(slot) => match self.bound.iter().rfind(|(bound, _)| *bound == slot) {
                Some(&(_, value)) => self.open(value, read),
                None => read(self, &term.op, &term.args),
            },
            Op::Bind(slot) => {
                self.bound.push((slot, term.args[0]));
                let meaning = self.open(term.args[1], read);
                self.bound.pop();
                meaning
            }
            Op::If => {
                let holds = self.truth(term.args[0])?;
                self.open(term.args[if holds { 1 } else { 2 }], read)
            }
            _ => read(self, &term.op, &term.args),
        })
    }

    pub(super) fn constant(&mut self, id: TermId) -> Option<&'a Value> {
        self.open(id, |_, op, _| if let Op::Constant(value) = op { Some(&**value) } else { None })
    }

    pub(super) fn truth(&mut self, id: TermId) -> Option<bool> {
        self.open(id, |reader, op, args| match op {
            Op::Constant(value) => Some(**value == Value::Truth(true)),
            Op::Not => Some(!reader.truth(args[0])?),
            Op::Equal => Some(reader.player(args[0])? == reader.player(args[1])?),
            _ => None,
        })
    }

    /// Of two conditions, the truth of one that the position has no say in, and the other.
    pub(super) fn fixed_part(&mut self, pair: &[TermId]) -> Option<(bool, TermId)> {
        [(0, 1), (1, 0)].into_iter().find_map(|(a, b)| Some((self.truth(pair[a])?, pair[b])))
    }

    fn player(&mut self, id: TermId) -> Option<PlayerId> {
        self.open(id, |reader, op, _| match op {
            Op::Constant(value) if let Value::Player(player) = **value => Some(player),
            Op::Me => Some(reader.me),
            Op::Next | Op::Previous if reader.rules.seats == 2 => Some(1 - reader.me),
            _ => None,
        })
    }

    fn condition(&mut self, id: TermId) -> Option<Vec<Lines>> {
        if let Some(holds) = self.truth(id) {
            return (!holds).then(Vec::new);
        }
        self.open(id, |reader, op, args| match op {
            Op::Or => Some([reader.condition(args[0])?, reader.condition(args[1])?].concat()),
            Op::And => {
                let (fixed, other) = reader.fixed_part(args)?;
                if fixed { reader.condition(other) } else { Some(Vec::new()) }
            }
            Op::Has => reader.members(args[1], |reader| reader.holding(args[0])),
            Op::In if let Some(Value::Cells(line)) = reader.constant(args[0]) => {
                let family = [*line].into_iter().collect();
                Some(vec![Lines { holder: reader.holding(args[1])?, family }])
            }
            _ => reader.not_empty(op, args, Self::any_member),
        })
    }

    /// Reads a set or a family with `read`, if the condition is that it is not empty.
    pub(super) fn not_empty<T>(
        &mut self,
        op: &Op,
        args: &[TermId],
        read: impl FnOnce(&mut Self, TermId) -> Option<T>,
    ) -> Option<T> {
        match op {
            Op::Some => read(self, args[0]),
            Op::Less if self.constant(args[0]) == Some(&Value::Number(0)) => self.counted(args[1], read),
            Op::Not => self.open(args[0], |reader, op, args| match (op, reader.constant(*args.get(1)?)?) {
                (Op::Less, Value::Number(1)) | (Op::Equal, Value::Number(0)) => reader.counted(args[0], read),
                _ => None,
            }),
            _ => None,
        }
    }

    fn counted<T>(&mut self, number: TermId, read: impl FnOnce(&mut Self, TermId) -> Option<T>) -> Option<T> {
        self.open(number, |reader, op, args| (*op == Op::Count).then(|| read(reader, args[0]))?)
    }

    fn any_member(&mut self, family: TermId) -> Option<Vec<Lines>> {
        let everywhere = |reader: &mut Self| Some(Holding::new(reader.rules, |_| reader.rules.board.all));
        (self.rules.terms[family].ty == Type::Family).then(|| self.members(family, everywhere))?
    }

    /// The members of a family that lie in a set.
    fn members(&mut self, family: TermId, set: impl FnOnce(&mut Self) -> Option<Holding>) -> Option<Vec<Lines>> {
        let holder = set(self)?;
        self.members_within(family, holder)
    }

    fn members_within(&mut self, family: TermId, holder: Holding) -> Option<Vec<Lines>> {
        self.open(family, |reader, op, args| {
            let narrowed = match op {
                Op::Constant(value) if let Value::Family(family) = &**value => {
                    return Some(vec![Lines { holder, family: family.clone() }]);
                }
                Op::Union => {
                    let first = reader.members_within(args[0], holder.clone())?;
                    return Some([first, reader.members_within(args[1], holder)?].concat());
                }
                Op::Through if reader.rules.terms[args[1]].op == Op::To => {
                    return reader.members_within(args[0], holder);
                }
                Op::Within => reader.holding(args[1])?,
                Op::Where(slot) => reader.open(args[1], |reader, op, args| {
                    let is_member = *op == Op::In && reader.rules.terms[args[0]].op == Op::Local(*slot);
                    is_member.then(|| reader.holding(args[1]))?
                })?,
                _ => return None,
            };
            reader.members_within(args[0], holder.combined(&narrowed, |a, b| a & b))
        })
    }

    pub(super) fn holding(&mut self, id: TermId) -> Option<Holding> {
        let (rules, me) = (self.rules, self.me);
        let wherever = |counts: &dyn Fn(Option<Piece>) -> bool| {
            Some(Holding::new(rules, |content| if counts(content) { rules.board.all } else { CellSet::EMPTY }))
        };
        let owner = |content: Option<Piece>| content?.owner;
        self.open(id, |reader, op, args| {
            let combine: fn(CellSet, CellSet) -> CellSet = match op {
                Op::Constant(value) if let Value::Cells(cells) = **value => {
                    return Some(Holding::new(rules, |_| cells));
                }
                Op::Empty => return wherever(&|content| content.is_none()),
                Op::Filled => return wherever(&|content| content.is_some()),
                Op::Theirs => return wherever(&|content| owner(content).is_some_and(|owner| owner != me)),
                Op::Pieces if let Some(Value::Kind(kind)) = reader.constant(args[0]) => {
                    return wherever(&|content| content.is_some_and(|piece| piece.kind == *kind));
                }
                Op::Pieces => {
                    let player = reader.player(args[0])?;
                    return wherever(&|content| owner(content) == Some(player));
                }
                Op::Union => |a, b| a | b,
                Op::Intersection => |a, b| a & b,
                Op::Difference => |a, b| a - b,
                _ => return None,
            };
            Some(reader.holding(args[0])?.combined(&reader.holding(args[1])?, combine))
        })
    }
}
