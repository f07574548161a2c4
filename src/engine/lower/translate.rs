//! Turns typed terms into nodes for one player. `None` means that the engine cannot run a term.

use foldhash::HashMap;

use super::families::Members;
use super::graph::{EMPTY, Fold, Graph, Kind, NodeId, SHARED, Sort};
use super::tables;
use crate::engine::plan::Along;
use crate::model::bits::CellSet;
use crate::model::board::Directions;
use crate::model::position::Layout;
use crate::model::typed::{Op, PlayerId, Rules, TermId, Type, Uses, Value, Verdict};

const MOST_NODES: usize = 400_000;
/// Directions times cells, above which their tables are too large.
const MOST_STEPS: usize = 200_000;

/// Directions, each with its condition. The first whose condition holds counts, and the last always holds.
pub(super) type Ways = Vec<(NodeId, Directions)>;

/// What a slot holds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Bound {
    Node(NodeId),
    Family(Members),
    Ways(Ways),
}

/// The player whose rules are being lowered, and nodes for the parts of their move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Viewpoint {
    pub(super) me: PlayerId,
    pub(super) from: NodeId,
    pub(super) to: NodeId,
    pub(super) last: NodeId,
    pub(super) chosen: NodeId,
}

pub(super) struct Translator<'a> {
    pub(super) rules: &'a Rules,
    pub(super) layout: &'a Layout,
    pub(super) graph: Graph<'a>,
    pub(super) view: Viewpoint,
    /// Whether a game can go on after a player has lost.
    pub(super) has_drop_outs: bool,
    pub(super) slots: Vec<Option<Bound>>,
    /// Steps of the plain evaluator that may still go into tables.
    pub(super) table_work: u64,
    done: HashMap<(TermId, Viewpoint, Vec<Bound>), NodeId>,
}

impl<'a> Translator<'a> {
    pub(super) fn new(rules: &'a Rules, layout: &'a Layout) -> Self {
        let mut graph = Graph::new(rules, layout);
        let (nothing, zero) = (graph.nothing(), graph.number(0));
        Self {
            rules,
            layout,
            graph,
            view: Viewpoint { me: 0, from: nothing, to: nothing, last: nothing, chosen: zero },
            has_drop_outs: rules.seats > 2 && rules.endings.iter().any(|ending| ending.verdict == Verdict::Lose),
            slots: vec![None; crate::model::typed::Terms::SLOTS],
            table_work: 2_000_000,
            done: HashMap::default(),
        }
    }

    /// A term of any type but family or directions.
    pub(super) fn node(&mut self, id: TermId) -> Option<NodeId> {
        let term = &self.rules.terms[id];
        // What the term does not mention is left out of the key, so that equal loops become one node.
        let (nothing, view) = (self.graph.nothing(), self.view);
        let part = |used: Uses, node: NodeId| if term.uses.contains(used) { node } else { nothing };
        let seen = Viewpoint {
            me: if term.uses.contains(Uses::ME) { view.me } else { 0 },
            from: part(Uses::FROM, view.from),
            to: part(Uses::TO, view.to),
            last: part(Uses::LAST, view.last),
            chosen: part(Uses::CHOSEN, view.chosen),
        };
        let key = (id, seen, self.slots_read_by(id).filter_map(|slot| self.slots[slot].clone()).collect());
        if let Some(node) = self.done.get(&key) {
            return Some(*node);
        }
        let node = crate::language::deep(|| self.tabulate(id).or_else(|| self.translate(id)))?;
        self.done.insert(key, node);
        (self.graph.len() < MOST_NODES).then_some(node)
    }

    pub(super) fn slots_read_by(&self, id: TermId) -> impl Iterator<Item = usize> + use<> {
        let locals = self.rules.terms[id].locals;
        (0..u128::BITS - locals.leading_zeros()).filter(move |slot| locals >> slot & 1 == 1).map(|slot| slot as usize)
    }

    pub(super) fn nodes(&mut self, ids: &[TermId]) -> Option<Vec<NodeId>> {
        ids.iter().map(|id| self.node(*id)).collect()
    }

    pub(super) fn constant(&mut self, value: &Value) -> Option<NodeId> {
        match value {
            Value::Cells(cells) => Some(self.graph.cells(*cells)),
            other => Some(self.graph.number(other.as_number()?)),
        }
    }

    /// Lowers `body` while a slot holds something.
    pub(super) fn with_slot<T>(&mut self, slot: u8, bound: Bound, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.slots[usize::from(slot)].replace(bound);
        let result = body(self);
        self.slots[usize::from(slot)] = outer;
        result
    }

    /// A term of any type, and the nodes to work out for the sake of its faults.
    pub(super) fn bound(&mut self, id: TermId) -> Option<(Bound, Vec<NodeId>)> {
        Some(match self.rules.terms[id].ty {
            Type::Family => {
                let mut members = self.members(id)?;
                let probes = std::mem::take(&mut members.probes);
                (Bound::Family(members), probes)
            }
            Type::Directions => (Bound::Ways(self.ways(id)?), Vec::new()),
            _ => self.node(id).map(|node| (Bound::Node(node), vec![node]))?,
        })
    }

    pub(super) fn after(&mut self, probes: &[NodeId], node: NodeId) -> NodeId {
        probes.iter().rfold(node, |node, probe| self.graph.make(Kind::Then, &[*probe, node]))
    }

    fn translate(&mut self, id: TermId) -> Option<NodeId> {
        let (rules, me) = (self.rules, self.view.me);
        let term = &rules.terms[id];
        let args = &*term.args;
        let about_family = args.iter().any(|arg| rules.terms[*arg].ty == Type::Family);
        Some(match term.op {
            Op::Constant(ref value) => self.constant(value)?,
            Op::ByPlayer => self.node(args[me])?,
            Op::Local(slot) => match self.slots[usize::from(slot)] {
                Some(Bound::Node(node)) => node,
                _ => return None,
            },
            Op::Bind(slot) => {
                let (bound, probes) = self.bound(args[0])?;
                let body = self.with_slot(slot, bound, |translator| translator.node(args[1]))?;
                self.after(&probes, body)
            }
            _ if about_family => self.about_family(&term.op, args)?,
            Op::Where(slot) | Op::Sum(slot) => {
                let set = self.node(args[0])?;
                let (variable, cell) = self.graph.new_variable(Sort::Number);
                let item = Bound::Node(self.graph.single(cell));
                let (body, always) =
                    (self.with_slot(slot, item, |translator| translator.node(args[1]))?, self.graph.truth(true));
                match term.ty {
                    Type::Cells => self.graph.filter(set, variable, body),
                    _ => self.graph.make(Kind::Loop { variable, fold: Fold::Sum, members: None }, &[set, always, body]),
                }
            }
            Op::Edge | Op::Step | Op::Slide | Op::Hit | Op::Jump | Op::Flanked | Op::Group => {
                self.along_ways(&term.op, args)?
            }
            _ => {
                let nodes = self.nodes(args)?;
                self.of_position(&term.op, args, &nodes, term.ty)
                    .or_else(|| self.operation(&term.op, term.ty, &nodes))?
            }
        })
    }

    /// The terms that read the position or the move.
    fn of_position(&mut self, op: &Op, args: &[TermId], nodes: &[NodeId], ty: Type) -> Option<NodeId> {
        let (rules, layout, me) = (self.rules, self.layout, self.view.me);
        Some(match *op {
            Op::Me => self.graph.number(me as i64),
            Op::Next | Op::Previous if self.has_drop_outs => {
                self.graph.make(Kind::Neighbour { of: me, next: *op == Op::Next }, &[])
            }
            Op::Next => self.graph.number(((me + 1) % rules.seats) as i64),
            Op::Previous => self.graph.number(((me + rules.seats - 1) % rules.seats) as i64),
            Op::From => self.view.from,
            Op::To => self.view.to,
            Op::Last => self.view.last,
            Op::Chosen => self.view.chosen,
            Op::Moves => self.graph.make(Kind::Counter { at: layout.moves_at?, most: 1 << 48 }, &[]),
            Op::Var(var) => {
                let address = self.var_address(var, nodes.first().copied());
                self.graph.make(Kind::Stored(if ty == Type::Cells { Sort::Set } else { Sort::Number }), &[address])
            }
            Op::Hand => self.switch(nodes[0], rules.players.len(), |translator, player| {
                let hands: Vec<NodeId> =
                    (0..rules.kinds.len()).filter_map(|kind| translator.in_hand(player, kind)).collect();
                let zero = translator.graph.number(0);
                hands.into_iter().fold(zero, |sum, hand| translator.graph.calculate(Op::Add, sum, hand))
            }),
            Op::Empty => self.graph.holding(EMPTY),
            Op::Filled => self.graph.holding(!EMPTY),
            Op::Theirs => self.theirs(),
            Op::Pieces if rules.terms[args[0]].ty == Type::Kind => {
                self.switch(nodes[0], rules.kinds.len(), Self::of_kind)
            }
            Op::Pieces => {
                self.switch(nodes[0], rules.players.len(), |translator, player| translator.graph.holding(1 << player))
            }
            Op::Worth => {
                let classes: Vec<_> =
                    (0..rules.kinds.len()).map(|kind| (rules.kinds[kind].worth, self.of_kind(kind))).collect();
                self.graph.weigh(nodes[0], &classes)?
            }
            _ => return None,
        })
    }

    /// How many of a kind a player has in hand; `None` if the kind is unlimited.
    pub(super) fn in_hand(&mut self, player: PlayerId, kind: usize) -> Option<NodeId> {
        let most = self.rules.kinds[kind].hands.as_ref()?[player];
        Some(if most == 0 {
            self.graph.number(0)
        } else {
            self.graph.make(Kind::Counter { at: self.layout.hand_at(player, kind)?, most }, &[])
        })
    }

    pub(super) fn var_address(&mut self, var: usize, player: Option<NodeId>) -> NodeId {
        let addresses = (0..self.rules.players.len()).map(|player| self.layout.var_at(var, player) as i64).collect();
        let player = player.unwrap_or_else(|| self.graph.number(0));
        self.graph.entry(addresses, player)
    }

    pub(super) fn of_kind(&mut self, kind: usize) -> NodeId {
        match self.layout.kind_at(kind) {
            Some(at) => {
                let address = self.graph.number(at as i64);
                self.graph.make(Kind::Stored(Sort::Set), &[address])
            }
            None => self.graph.holding(!EMPTY),
        }
    }

    fn theirs(&mut self) -> NodeId {
        self.graph.holding(!(EMPTY | SHARED | 1 << self.view.me))
    }

    /// The node that `case` makes for the value of `index`, which is below `cases`.
    pub(super) fn switch(&mut self, index: NodeId, cases: usize, case: impl Fn(&mut Self, usize) -> NodeId) -> NodeId {
        if let Some(known) = self.graph.as_number(index) {
            return case(self, known as usize);
        }
        let last = case(self, cases - 1);
        let chosen = (0..cases - 1).rfold(last, |others, value| {
            let (then, value) = (case(self, value), self.graph.number(value as i64));
            let is_it = self.graph.make(Kind::Equal, &[index, value]);
            self.graph.make(Kind::If, &[is_it, then, others])
        });
        self.after(&[index], chosen)
    }

    /// The terms that only their arguments and the board decide.
    fn operation(&mut self, op: &Op, ty: Type, args: &[NodeId]) -> Option<NodeId> {
        let (rules, graph) = (self.rules, &mut self.graph);
        let board = &rules.board;
        let kind = match *op {
            Op::If => Kind::If,
            Op::And => Kind::Both,
            Op::Or => Kind::Either,
            Op::Not => Kind::Not,
            Op::Equal => Kind::Equal,
            Op::Less => Kind::Less,
            Op::Some => Kind::Some,
            Op::Repeated(_) => Kind::Repeated,
            Op::Union => Kind::Or,
            Op::Intersection => Kind::And,
            Op::Difference => Kind::AndNot,
            Op::Beyond => Kind::Beyond,
            Op::Count => Kind::Count,
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder | Op::Min | Op::Max
                if ty == Type::Number =>
            {
                Kind::Calculate(op.clone())
            }
            Op::Otherwise => {
                let some = graph.some(args[0]);
                return Some(graph.make(Kind::If, &[some, args[0], args[1]]));
            }
            Op::In if graph.is_at_most_one_cell(args[0]) => return Some(graph.meets(args[0], args[1])),
            Op::In => {
                let parts = [graph.is_subset(args[0], args[1]), graph.some(args[0])];
                return Some(graph.all_of(&parts));
            }
            Op::Abs => {
                let zero = graph.number(0);
                let negated = graph.calculate(Op::Subtract, zero, args[0]);
                return Some(graph.calculate(Op::Max, args[0], negated));
            }
            Op::Slice(axis) => {
                let sides = [0, 1].map(|side| {
                    let beside = |at: i64| {
                        board.cells_where(|point| [at <= axis.of(point) as i64 + 1, at > axis.of(point) as i64][side])
                    };
                    let index = graph.clamped(args[side], 0, 27);
                    graph.row((0..=27).map(beside).collect(), index)
                });
                return Some(graph.make(Kind::And, &sides));
            }
            Op::Home => {
                let index = graph.clamped(args[0], 0, 26);
                return Some(graph.row(
                    (0..=26).map(|depth| board.home(rules.players[self.view.me].facing, depth)).collect(),
                    index,
                ));
            }
            Op::Cell => {
                let cell = graph.make(Kind::CellAt, args);
                return Some(graph.single(cell));
            }
            Op::Between => {
                let ends = [args[0], args[1]].map(|end| graph.make(Kind::OnlyCell, &[end]));
                return Some(graph.make(Kind::Between, &ends));
            }
            Op::Coordinate(axis) => {
                let of = |cell: usize| {
                    board.point(crate::model::bits::Cell::new(cell)).map_or(0, |point| axis.of(point) as i64 + 1)
                };
                let cell = graph.make(Kind::OnlyCell, args);
                return Some(graph.entry((0..board.span()).map(of).chain([0]).collect(), cell));
            }
            Op::CellValues => {
                let (variable, cell) = graph.new_variable(Sort::Number);
                let parts = [args[0], graph.truth(true), graph.entry([&rules.values[..], &[0]].concat(), cell)];
                return Some(graph.make(Kind::Loop { variable, fold: Fold::Sum, members: None }, &parts));
            }
            Op::Connects => return Some(self.connects(args)),
            _ => return None,
        };
        Some(graph.make(kind, args))
    }

    /// A group that grows from a constant side is kept from move to move, so one is tried first.
    fn connects(&mut self, args: &[NodeId]) -> NodeId {
        let neighbours = self.neighbours(&self.rules.board.around());
        let graph = &mut self.graph;
        let whole = graph.make(Kind::Connects(neighbours), args);
        let is_one_group =
            graph[args[0]].kind == Kind::Group(neighbours) && graph.is_at_most_one_cell(graph[args[0]].args[0]);
        if is_one_group && !graph[whole].may_fault {
            let conditions: Vec<NodeId> = args[1..].iter().map(|target| graph.meets(args[0], *target)).collect();
            return graph.all_of(&conditions);
        }
        let side = (1..args.len()).find(|at| graph.as_cells(args[*at]).is_some());
        let Some(side) = side.filter(|_| args.len() > 2 && !graph[whole].may_fault) else {
            return whole;
        };
        let group = graph.make(Kind::Group(neighbours), &[args[side], args[0]]);
        let mut conditions: Vec<NodeId> =
            (1..args.len()).filter(|at| *at != side).map(|at| graph.meets(group, args[at])).collect();
        // Several groups may touch that side, so it takes more to show that one meets all the others.
        conditions.extend((args.len() > 3).then_some(whole));
        graph.all_of(&conditions)
    }

    fn neighbours(&mut self, directions: &Directions) -> usize {
        let board = &self.rules.board;
        self.graph.tables.add(tables::by_cell(board, |cell| board.step(&CellSet::of(cell), directions)))
    }

    fn along_ways(&mut self, op: &Op, args: &[TermId]) -> Option<NodeId> {
        let (ways, others): (Vec<TermId>, Vec<TermId>) =
            args.iter().partition(|arg| self.rules.terms[**arg].ty == Type::Directions);
        let (ways, args) = (self.ways(ways[0])?, self.nodes(&others)?);
        let (mine, theirs, empty) = (self.graph.holding(1 << self.view.me), self.theirs(), self.graph.holding(EMPTY));
        let (nothing, zero) = (self.graph.nothing(), self.graph.number(0));
        let mut result = None;
        for (condition, directions) in ways.into_iter().rev() {
            self.graph.burn(directions.len() * self.rules.board.span() / 256)?;
            if directions.len() * self.rules.board.span() > MOST_STEPS {
                return None;
            }
            let listed = self.graph.directions.add(directions.clone());
            let (kind, args) = match (op, &args[..]) {
                (Op::Edge, _) => (Kind::Cells(self.rules.board.edge(&directions).into()), Vec::new()),
                (Op::Step, _) => (Kind::Image(self.neighbours(&directions)), args.clone()),
                (Op::Group, _) => (Kind::Group(self.neighbours(&directions)), args.clone()),
                (Op::Slide, [from]) => (Kind::Walk(Along::Slide, listed), vec![*from, empty, nothing, zero]),
                (Op::Hit, [from]) => (Kind::Walk(Along::Hit, listed), vec![*from, empty, nothing, zero]),
                (Op::Jump, [from, over]) => (Kind::Walk(Along::Jump, listed), vec![*from, *over, nothing, zero]),
                (Op::Flanked, [from]) => (Kind::Walk(Along::Flanked, listed), vec![*from, theirs, mine, zero]),
                (Op::Flanked, [from, length]) => {
                    (Kind::Walk(Along::FlankedExactly, listed), vec![*from, theirs, mine, *length])
                }
                _ => return None,
            };
            let node = self.graph.make(kind, &args);
            result = Some(result.map_or(node, |others| self.graph.make(Kind::If, &[condition, node, others])));
        }
        result
    }

    fn ways(&mut self, id: TermId) -> Option<Ways> {
        self.graph.burn(1)?;
        let term = &self.rules.terms[id];
        let args = &*term.args;
        let of = |translator: &mut Self, arg: usize| crate::language::deep(|| translator.ways(args[arg]));
        let ways: Ways = match (&term.op, self.rules.terms.value_for(id, self.view.me)) {
            (_, Some(Value::Directions(directions))) => vec![(self.graph.truth(true), directions.clone())],
            (Op::Local(slot), _) if let Some(Bound::Ways(ways)) = &self.slots[usize::from(*slot)] => ways.clone(),
            (Op::Bind(slot), _) => {
                let (bound, probes) = self.bound(args[0])?;
                probes
                    .iter()
                    .all(|probe| !self.graph[*probe].may_fault)
                    .then(|| self.with_slot(*slot, bound, |translator| of(translator, 1)))??
            }
            (Op::If, _) => {
                let (condition, mut ways) = (self.node(args[0])?, of(self, 1)?);
                ways.iter_mut().for_each(|(inner, _)| *inner = self.graph.both(condition, *inner));
                [ways, of(self, 2)?].concat()
            }
            (Op::Union | Op::Add, _) => {
                let (first, second) = (of(self, 0)?, of(self, 1)?);
                let mut ways = Vec::new();
                for ((a, left), (b, right)) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
                    self.graph.burn(left.len() * right.len())?;
                    ways.push((
                        self.graph.both(*a, *b),
                        if term.op == Op::Union { left.union(right) } else { left.plus(right) },
                    ));
                }
                ways
            }
            _ => return None,
        };
        (ways.len() <= 32 && ways.iter().all(|(condition, _)| !self.graph[*condition].may_fault)).then_some(ways)
    }
}
