//! What a term can be in any position at all, worked out without playing.

use foldhash::HashMap;

use super::stock::Stock;
use crate::model::bits::{CellSet, Family};
use crate::model::typed::{Op, PlayerId, Rules, TermId, Type, Value};

bitflags::bitflags! {
    /// What may stand on a cell.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Content: u8 {
        const NOTHING = 1;
        const MINE = 2;
        const THEIRS = 4;
        const SHARED = 8;
    }
}

/// All that a set can hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub(super) cells: CellSet,
    pub(super) most: usize,
    pub(super) content: Content,
}

impl Region {
    fn new(cells: CellSet, most: usize, content: Content) -> Self {
        let cells = if most == 0 || content.is_empty() { CellSet::EMPTY } else { cells };
        let content = if cells.is_empty() { Content::empty() } else { content };
        Self { cells, most: most.min(cells.len()), content }
    }

    fn of(cells: CellSet) -> Self {
        Self::new(cells, usize::MAX, Content::all())
    }

    pub(super) fn holding(self, content: Content) -> Self {
        Self::new(self.cells, self.most, self.content & content)
    }

    fn meet(self, other: Self) -> Self {
        Self::new(self.cells & other.cells, self.most.min(other.most), self.content & other.content)
    }

    fn can_hold(&self, member: &CellSet) -> bool {
        member.is_subset(&self.cells) && member.len() <= self.most
    }
}

#[derive(Clone, Debug)]
enum Bound {
    /// The least and the greatest number, truth (as 0 or 1), player or kind.
    Between(i64, i64),
    Cells(Region),
    /// The members that a family may have.
    Members(Family),
    Unknown,
}

pub(super) struct Bounds<'a> {
    rules: &'a Rules,
    stock: &'a Stock,
    me: PlayerId,
    known: HashMap<TermId, Bound>,
    /// How many more members of families may be looked at.
    members_left: usize,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(rules: &'a Rules, stock: &'a Stock, me: PlayerId) -> Self {
        Self { rules, stock, me, known: HashMap::default(), members_left: 4 * Family::MOST_MEMBERS }
    }

    pub(super) fn can_hold(&mut self, condition: TermId) -> bool {
        self.range(condition).1 > 0
    }

    pub(super) fn range(&mut self, id: TermId) -> (i64, i64) {
        match self.bound(id) {
            Bound::Between(least, greatest) => (least, greatest),
            _ if self.rules.terms[id].ty == Type::Truth => (0, 1),
            _ => (i64::MIN, i64::MAX),
        }
    }

    pub(super) fn region(&mut self, id: TermId) -> Region {
        match self.bound(id) {
            Bound::Cells(region) => region,
            _ => Region::of(self.rules.board.all),
        }
    }

    fn members(&mut self, id: TermId) -> Option<Family> {
        let Bound::Members(family) = self.bound(id) else { return None };
        self.members_left = self.members_left.checked_sub(family.members().len())?;
        Some(family)
    }

    /// The most cells or members that a term can have.
    fn most(&mut self, id: TermId) -> i64 {
        match self.bound(id) {
            Bound::Members(family) => family.members().len() as i64,
            _ if self.rules.terms[id].ty == Type::Cells => self.region(id).most as i64,
            _ => i64::MAX,
        }
    }

    fn bound(&mut self, id: TermId) -> Bound {
        if let Some(bound) = self.known.get(&id) {
            return bound.clone();
        }
        let bound = crate::language::deep(|| self.work_out(id));
        self.known.insert(id, bound.clone());
        bound
    }

    fn work_out(&mut self, id: TermId) -> Bound {
        let (term, stock) = (&self.rules.terms[id], self.stock);
        let args = &*term.args;
        let between = |(least, greatest)| Bound::Between(least, greatest);
        match (&term.op, term.ty) {
            (Op::Constant(value), _) => exactly(value),
            (Op::ByPlayer, _) => self.bound(args[self.me]),
            (Op::Me, _) => exactly(&Value::Player(self.me)),
            (Op::Bind(_), _) => self.bound(args[1]),
            (Op::Var(var), _) => stock.unchanging[*var].as_ref().map_or(Bound::Unknown, exactly),
            (Op::If, _) => match self.range(args[0]) {
                (1, _) => self.bound(args[1]),
                (_, 0) => self.bound(args[2]),
                _ => either(self.bound(args[1]), self.bound(args[2])),
            },
            (Op::Otherwise, _) => either(self.bound(args[0]), self.bound(args[1])),
            (op, Type::Truth) => between(self.truth(op, args)),
            (op, Type::Number) => self.number(op, args).map_or(Bound::Unknown, between),
            (op, Type::Cells) => Bound::Cells(self.cells(op, args)),
            (op, Type::Family) => self.family(op, args).map_or(Bound::Unknown, Bound::Members),
            _ => Bound::Unknown,
        }
    }

    fn truth(&mut self, op: &Op, args: &[TermId]) -> (i64, i64) {
        let mut both = || (self.range(args[0]), self.range(args[args.len() - 1]));
        let (must, can) = match op {
            Op::Not => (both().0.1 == 0, both().0.0 == 0),
            Op::And | Op::Or => {
                let ((a, b), pick) = (both(), if *op == Op::And { i64::min } else { i64::max });
                return (pick(a.0, b.0), pick(a.1, b.1));
            }
            Op::Less => (both().0.1 < both().1.0, both().0.0 < both().1.1),
            Op::Equal => {
                let (a, b) = both();
                (a == b && a.0 == a.1, a.0 <= b.1 && b.0 <= a.1)
            }
            Op::Some => (false, self.most(args[0]) > 0),
            Op::In => (false, self.region(args[0]).meet(self.region(args[1])).most > 0),
            Op::Has => {
                let set = self.region(args[0]);
                let fits = |family: Family| family.members().iter().any(|member| set.can_hold(member));
                (false, set.most > 0 && self.members(args[1]).is_none_or(fits))
            }
            Op::Connects => {
                let set = self.region(args[0]);
                (false, args.iter().all(|target| self.region(*target).meet(set).most > 0))
            }
            Op::Repeated(_) => (false, self.stock.may_go_round || self.range(args[0]).0 <= 1),
            _ => (false, true),
        };
        (must.into(), can.into())
    }

    fn number(&mut self, op: &Op, args: &[TermId]) -> Option<(i64, i64)> {
        let board = &self.rules.board;
        Some(match op {
            Op::Count => (0, self.most(args[0])),
            Op::Hand => (0, self.stock.largest_hand),
            Op::Moves => (0, if self.stock.may_go_round { i64::MAX } else { board.all.len() as i64 }),
            Op::Coordinate(axis) => {
                let points = self.region(args[0]).cells.iter().filter_map(|cell| board.point(cell));
                (0, points.map(|point| axis.of(point) as i64 + 1).max().unwrap_or(0))
            }
            Op::CellValues => {
                let values = self.region(args[0]).cells.iter().map(|cell| self.rules.values[cell.index()]);
                values.fold((0, 0), |(low, high), it| (it.min(0).saturating_add(low), it.max(0).saturating_add(high)))
            }
            Op::Abs => (0, i64::MAX),
            Op::Remainder => (0, self.range(args[1]).1.max(1) - 1),
            Op::Add | Op::Subtract | Op::Multiply | Op::Min | Op::Max => {
                let (a, b) = (self.range(args[0]), self.range(args[1]));
                let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(a, b)| op.calculate(a, b).ok());
                let corners: Vec<i64> = corners.into_iter().collect::<Option<_>>()?;
                (*corners.iter().min()?, *corners.iter().max()?)
            }
            _ => return None,
        })
    }

    fn cells(&mut self, op: &Op, args: &[TermId]) -> Region {
        let all = Region::of(self.rules.board.all);
        match op {
            Op::Empty => all.holding(Content::NOTHING),
            Op::Filled => all.holding(!Content::NOTHING),
            Op::Theirs => all.holding(Content::THEIRS),
            Op::Pieces => self.pieces(args[0]),
            Op::From | Op::To | Op::Last | Op::Cell => Region::new(all.cells, 1, all.content),
            Op::Intersection => self.region(args[0]).meet(self.region(args[1])),
            Op::Union => {
                let (a, b) = (self.region(args[0]), self.region(args[1]));
                Region::new(a.cells | b.cells, a.most + b.most, a.content | b.content)
            }
            Op::Difference => {
                let (whole, terms) = (self.region(args[0]), &self.rules.terms);
                match (&terms[args[1]].op, terms.value_for(args[1], self.me)) {
                    _ if args[0] == args[1] => Region::of(CellSet::EMPTY),
                    (Op::Empty | Op::Filled | Op::Theirs, _) => whole.holding(!self.region(args[1]).content),
                    (_, Some(Value::Cells(cut))) => whole.meet(Region::of(all.cells - *cut)),
                    _ => whole,
                }
            }
            Op::Where(_) if self.can_hold(args[1]) => self.region(args[0]),
            Op::Where(_) => Region::of(CellSet::EMPTY),
            Op::Cover => self.members(args[0]).map_or(all, |family| Region::of(family.cover())),
            Op::Step | Op::Slide | Op::Hit | Op::Jump | Op::Flanked | Op::Group if self.most(args[0]) == 0 => {
                Region::of(CellSet::EMPTY)
            }
            Op::Step => match self.rules.terms.value_for(args[1], self.me) {
                Some(Value::Directions(ways)) if ways.len() <= 64 => {
                    Region::of(self.rules.board.step(&self.region(args[0]).cells, ways))
                }
                _ => all,
            },
            Op::Slide => all.holding(Content::NOTHING),
            Op::Hit => all.holding(!Content::NOTHING),
            Op::Flanked => all.holding(Content::THEIRS),
            Op::Group => self.region(args[1]),
            _ => all,
        }
    }

    fn pieces(&mut self, owner: TermId) -> Region {
        let (least, greatest) = self.range(owner);
        let one = usize::try_from(least).ok().filter(|_| least == greatest);
        let (most, content) = match (self.rules.terms[owner].ty, one) {
            (Type::Player, Some(player)) if player == self.me => (self.stock.most_owned[player], Content::MINE),
            (Type::Player, Some(player)) => (self.stock.most_owned[player], Content::THEIRS),
            (Type::Kind, Some(kind)) if !self.stock.kinds_in_play[kind] => (0, Content::empty()),
            _ => (usize::MAX, !Content::NOTHING),
        };
        Region::new(self.rules.board.all, most, content)
    }

    fn family(&mut self, op: &Op, args: &[TermId]) -> Option<Family> {
        match op {
            Op::Where(_) if !self.can_hold(args[1]) => Some(Family::default()),
            Op::Where(_) | Op::Difference => self.members(args[0]),
            Op::Within | Op::Through => {
                let (family, set) = (self.members(args[0])?, self.region(args[1]));
                Some(family.filter(|it| if *op == Op::Within { set.can_hold(it) } else { it.meets(&set.cells) }))
            }
            _ => None,
        }
    }
}

fn exactly(value: &Value) -> Bound {
    match value {
        Value::Cells(cells) => Bound::Cells(Region::of(*cells)),
        Value::Family(family) => Bound::Members(family.clone()),
        other => other.as_number().map_or(Bound::Unknown, |number| Bound::Between(number, number)),
    }
}

fn either(a: Bound, b: Bound) -> Bound {
    match (a, b) {
        (Bound::Between(a, b), Bound::Between(c, d)) => Bound::Between(a.min(c), b.max(d)),
        (Bound::Cells(a), Bound::Cells(b)) => {
            Bound::Cells(Region::new(a.cells | b.cells, a.most.max(b.most), a.content | b.content))
        }
        (Bound::Members(none), other) | (other, Bound::Members(none)) if none.members().is_empty() => other,
        _ => Bound::Unknown,
    }
}
