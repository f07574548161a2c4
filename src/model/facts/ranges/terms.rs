//! What a term can be in any position at all: abstract interpretation with intervals.

use foldhash::HashMap;

use super::{Content, Interval, Region, Supply};
use crate::model::bits::{CellSet, Family};
use crate::model::typed::{Op, PlayerId, Rules, TermId, Type, Value};

#[derive(Clone, Debug)]
enum Bound {
    Between(Interval),
    Cells(Region),
    /// The members that a family may have.
    Members(Family),
    Unknown,
}

/// The ranges of terms with one player as `me`.
pub(crate) struct Ranges<'a> {
    rules: &'a Rules,
    supply: &'a Supply,
    me: PlayerId,
    /// What the vars and `chosen` are taken to be, if anything.
    vars: &'a [Interval],
    chosen: Option<Interval>,
    known: HashMap<TermId, Bound>,
    /// How many more members of families may be looked at.
    members_left: usize,
}

impl<'a> Ranges<'a> {
    pub(crate) fn new(rules: &'a Rules, supply: &'a Supply, me: PlayerId) -> Self {
        Self {
            rules,
            supply,
            me,
            vars: &[],
            chosen: None,
            known: HashMap::default(),
            members_left: 4 * Family::MOST_MEMBERS,
        }
    }

    /// Narrows the ranges to where the vars, and the number that was chosen, lie in these.
    pub(crate) fn assuming(self, vars: &'a [Interval], chosen: Option<Interval>) -> Self {
        Self { vars, chosen, known: HashMap::default(), ..self }
    }

    pub(crate) fn can_hold(&mut self, condition: TermId) -> bool {
        self.interval(condition).greatest > 0
    }

    pub(crate) fn must_hold(&mut self, condition: TermId) -> bool {
        self.interval(condition).least > 0
    }

    pub(crate) fn interval(&mut self, id: TermId) -> Interval {
        match self.bound(id) {
            Bound::Between(interval) => interval,
            _ if self.rules.terms[id].ty == Type::Truth => Interval { least: 0, greatest: 1 },
            Bound::Cells(_) | Bound::Members(_) | Bound::Unknown => Interval::ANY,
        }
    }

    /// The most cells or members that a term can have.
    pub(crate) fn most(&mut self, id: TermId) -> i64 {
        match self.bound(id) {
            Bound::Members(family) => family.members().len() as i64,
            _ if self.rules.terms[id].ty == Type::Cells => self.region(id).most as i64,
            Bound::Between(_) | Bound::Cells(_) | Bound::Unknown => i64::MAX,
        }
    }

    /// Whether a piece can stand on one of these cells, or on a member of this family.
    pub(crate) fn can_have_piece(&mut self, id: TermId) -> bool {
        let term = &self.rules.terms[id];
        let cells = if term.op == Op::Within { term.args[1] } else { id };
        self.most(id) > 0 && self.region(cells).holding(!Content::NOTHING).most > 0
    }

    fn region(&mut self, id: TermId) -> Region {
        if let Bound::Cells(region) = self.bound(id) { region } else { Region::of(self.rules.board.all) }
    }

    fn members(&mut self, id: TermId) -> Option<Family> {
        let Bound::Members(family) = self.bound(id) else { return None };
        self.members_left = self.members_left.checked_sub(family.members().len())?;
        Some(family)
    }

    fn bound(&mut self, id: TermId) -> Bound {
        if let Some(bound) = self.known.get(&id) {
            return bound.clone();
        }
        let bound = crate::language::deep(|| self.work_out(id)).unwrap_or(Bound::Unknown);
        self.known.insert(id, bound.clone());
        bound
    }

    fn work_out(&mut self, id: TermId) -> Option<Bound> {
        let (rules, supply) = (self.rules, self.supply);
        let (term, all) = (&rules.terms[id], Region::of(rules.board.all));
        let (args, is_cells) = (&*term.args, term.ty == Type::Cells);
        let nothing =
            if is_cells { Bound::Cells(Region::of(CellSet::EMPTY)) } else { Bound::Members(Family::default()) };
        Some(match &term.op {
            Op::Constant(value) => exactly(value),
            Op::ByPlayer => self.bound(args[self.me]),
            Op::Me => exactly(&Value::Player(self.me)),
            Op::Bind(_) => self.bound(args[1]),
            Op::Var(var) if term.ty == Type::Number && *var < self.vars.len() => Bound::Between(self.vars[*var]),
            Op::Chosen => Bound::Between(self.chosen?),
            Op::Var(var) => exactly(supply.unchanging[*var].as_ref()?),
            Op::If if self.must_hold(args[0]) => self.bound(args[1]),
            Op::If if !self.can_hold(args[0]) => self.bound(args[2]),
            Op::If => either(self.bound(args[1]), self.bound(args[2])),
            Op::Otherwise => either(self.bound(args[0]), self.bound(args[1])),
            // What stood on the cells then says nothing of what stands there now.
            Op::Before if is_cells => {
                let then = self.region(args[0]);
                Bound::Cells(Region::new(then.cells, then.most, Content::all()))
            }
            Op::Before => self.bound(args[0]),

            Op::Not => truth(!self.can_hold(args[0]), !self.must_hold(args[0])),
            Op::And | Op::Or => {
                let [a, b] = self.operands(args);
                let pick = if term.op == Op::And { i64::min } else { i64::max };
                between(pick(a.least, b.least), pick(a.greatest, b.greatest))
            }
            Op::Less => {
                let [a, b] = self.operands(args);
                truth(a.greatest < b.least, a.least < b.greatest)
            }
            Op::Equal => {
                let [a, b] = self.operands(args);
                truth(a == b && a.only_value().is_some(), a.least <= b.greatest && b.least <= a.greatest)
            }
            Op::Some => truth(false, self.most(args[0]) > 0),
            Op::In => truth(false, self.region(args[0]).meet(self.region(args[1])).most > 0),
            Op::Has => {
                let set = self.region(args[0]);
                let fits = |family: Family| family.members().iter().any(|member| set.can_hold(member));
                truth(false, set.most > 0 && self.members(args[1]).is_none_or(fits))
            }
            Op::Connects => {
                let set = self.region(args[0]);
                truth(false, args.iter().all(|target| self.region(*target).meet(set).most > 0))
            }
            Op::Repeated(_) => truth(false, supply.may_go_round || self.interval(args[0]).least <= 1),

            Op::Count => between(0, self.most(args[0])),
            Op::Hand => between(0, (0..rules.players.len()).map(|player| supply.most_in_hand(player)).max()?),
            Op::Moves if !supply.may_go_round => {
                between(0, supply.first_count_of_moves.saturating_add(all.most as i64))
            }
            Op::Moves | Op::Abs | Op::Pile => between(0, i64::MAX),
            Op::Coordinate(axis) => {
                let points = self.region(args[0]).cells.iter().filter_map(|cell| rules.board.point(cell));
                between(0, points.map(|point| axis.of(point) as i64 + 1).max().unwrap_or(0))
            }
            Op::CellValues => {
                let set = self.region(args[0]).cells;
                let values = || set.iter().map(|cell| rules.values[cell.index()]);
                let sum = |part: fn(i64, i64) -> i64| values().map(|it| part(it, 0)).fold(0, i64::saturating_add);
                between(sum(i64::min), sum(i64::max))
            }
            Op::Remainder => between(0, self.interval(args[1]).greatest.max(1) - 1),
            Op::Add if term.ty != Type::Number => return None,
            Op::Add | Op::Subtract | Op::Multiply | Op::Min | Op::Max => {
                let [a, b] = self.operands(args).map(|it| [it.least, it.greatest]);
                let corners = a.into_iter().flat_map(|a| b.map(|b| term.op.calculate(a, b).ok()));
                let corners: Vec<i64> = corners.collect::<Option<_>>()?;
                between(*corners.iter().min()?, *corners.iter().max()?)
            }

            Op::Empty | Op::Filled | Op::Theirs => Bound::Cells(all.holding(content_of(&term.op)?)),
            Op::Pieces => Bound::Cells(self.pieces(args[0])),
            Op::From | Op::To | Op::Last if rules.set_targets => return None,
            Op::From | Op::To | Op::Last | Op::Cell => Bound::Cells(Region::new(all.cells, 1, all.content)),
            Op::Intersection if is_cells => Bound::Cells(self.region(args[0]).meet(self.region(args[1]))),
            Op::Union if is_cells => {
                let (a, b) = (self.region(args[0]), self.region(args[1]));
                Bound::Cells(Region::new(a.cells | b.cells, a.most + b.most, a.content | b.content))
            }
            Op::Difference if is_cells => Bound::Cells(self.difference(args[0], args[1])),
            Op::Where(_) if !self.can_hold(args[1]) => nothing,
            Op::Where(_) | Op::Difference => self.bound(args[0]),
            Op::Cover => Bound::Cells(Region::of(self.members(args[0])?.cover())),
            Op::Step | Op::Slide | Op::Hit | Op::Jump | Op::Flanked | Op::Group if self.most(args[0]) == 0 => nothing,
            Op::Step => {
                let Value::Directions(ways) = rules.terms.value_for(args[1], self.me)? else { return None };
                let starts = self.region(args[0]).cells;
                (ways.len() <= 64).then(|| Bound::Cells(Region::of(rules.board.step(&starts, ways))))?
            }
            Op::Slide => Bound::Cells(all.holding(Content::NOTHING)),
            Op::Hit => Bound::Cells(all.holding(!Content::NOTHING)),
            Op::Flanked => Bound::Cells(all.holding(Content::THEIRS)),
            Op::Group => Bound::Cells(self.region(args[1])),
            Op::Within | Op::Through => {
                let (family, set) = (self.members(args[0])?, self.region(args[1]));
                let is_within = term.op == Op::Within;
                Bound::Members(family.filter(|it| if is_within { set.can_hold(it) } else { it.meets(&set.cells) }))
            }

            Op::Local(_) | Op::Next | Op::Previous | Op::Sum(_) | Op::Divide | Op::Worth => return None,
            Op::Union | Op::Intersection | Op::For(_) | Op::List | Op::Stretch => return None,
            Op::Slice(_) | Op::Home | Op::Edge | Op::Jump | Op::Between | Op::Beyond => return None,
        })
    }

    fn operands(&mut self, args: &[TermId]) -> [Interval; 2] {
        [self.interval(args[0]), self.interval(args[1])]
    }

    fn difference(&mut self, whole: TermId, cut: TermId) -> Region {
        let (region, terms) = (self.region(whole), &self.rules.terms);
        if whole == cut {
            Region::of(CellSet::EMPTY)
        } else if let Some(content) = content_of(&terms[cut].op) {
            region.holding(!content)
        } else if let Some(Value::Cells(cut)) = terms.value_for(cut, self.me) {
            region.meet(Region::of(self.rules.board.all - *cut))
        } else {
            region
        }
    }

    fn pieces(&mut self, owner: TermId) -> Region {
        let index = self.interval(owner).only_value().map(|index| index as usize);
        let (most, content) = match (self.rules.terms[owner].ty, index) {
            (Type::Player, Some(player)) if player == self.me => (self.supply.most_owned[player], Content::MINE),
            (Type::Player, Some(player)) => (self.supply.most_owned[player], Content::THEIRS),
            (Type::Kind, Some(kind)) if !self.supply.kinds_in_play[kind] => (0, Content::empty()),
            _ => (usize::MAX, !Content::NOTHING),
        };
        Region::new(self.rules.board.all, most, content)
    }
}

/// For an operation that gives every cell with some content, that content.
fn content_of(op: &Op) -> Option<Content> {
    let contents = [(Op::Empty, Content::NOTHING), (Op::Filled, !Content::NOTHING), (Op::Theirs, Content::THEIRS)];
    contents.into_iter().find(|(known, _)| known == op).map(|(_, content)| content)
}

fn between(least: i64, greatest: i64) -> Bound {
    Bound::Between(Interval { least, greatest })
}

fn truth(must_hold: bool, can_hold: bool) -> Bound {
    between(must_hold.into(), can_hold.into())
}

fn exactly(value: &Value) -> Bound {
    match value {
        Value::Cells(set) => Bound::Cells(Region::of(*set)),
        Value::Family(family) => Bound::Members(family.clone()),
        Value::Number(_) | Value::Truth(_) | Value::Player(_) | Value::Kind(_) | Value::Directions(_) => {
            value.as_number().map_or(Bound::Unknown, |number| between(number, number))
        }
    }
}

fn either(a: Bound, b: Bound) -> Bound {
    match (a, b) {
        (Bound::Between(a), Bound::Between(b)) => Bound::Between(a.hull(b)),
        (Bound::Cells(a), Bound::Cells(b)) => {
            Bound::Cells(Region::new(a.cells | b.cells, a.most.max(b.most), a.content | b.content))
        }
        (Bound::Members(none), other) | (other, Bound::Members(none)) if none.members().is_empty() => other,
        _ => Bound::Unknown,
    }
}
