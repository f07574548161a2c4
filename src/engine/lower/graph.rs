//! Expressions for one player on one board, as a graph in which equal nodes are one (hash-consing).
//!
//! A node is a set or a number. Truth is 0 or 1, and a player, a kind or a cell is its index.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::tables::{self, Pool, SetTable};
use crate::engine::plan::{Along, Follow, Steer};
use crate::model::bits::CellSet;
use crate::model::board::{Board, Directions};
use crate::model::position::Layout;
use crate::model::typed::{self, MOST_PLAYERS, PlayerId, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct NodeId(u32);

/// A loop's counter, a `let`'s argument, or a part of the move.
pub(super) type Variable = u32;

/// A bit for each player's pieces, then one for shared pieces and one for empty cells.
pub(super) type Contents = u16;
pub(super) const SHARED: Contents = 1 << MOST_PLAYERS;
pub(super) const EMPTY: Contents = SHARED << 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    Set,
    Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fold {
    Any,
    Sum,
    Union,
}

/// What a loop's variable goes through, given its first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Over {
    /// The cells of a set.
    Cells,
    /// The indexes of those rows of this table that lie in a set.
    Rows(usize),
    /// The numbers from 0 that are below a count.
    Indexes,
}

/// What a node does, with its arguments in brackets. A `usize` is an index into one of the graph's pools.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Number(i64),
    Cells(Arc<CellSet>),
    /// The cells with any of these contents.
    Holding(Contents),
    /// `[address]`: a part of the position.
    Stored(Sort),
    /// A number in the position that stays between 0 and a bound: a hand, or `moves`.
    Counter {
        at: usize,
        most: i64,
    },
    Local(Variable, Sort),
    Last,
    Neighbour {
        of: PlayerId,
        next: bool,
        /// The word of the status.
        status: usize,
    },
    /// `[a, b]`: works out `a` for the sake of its faults, and gives `b`.
    Then,
    /// `[condition, a, b]`.
    If,

    Or,
    And,
    AndNot,
    /// `[set, mask]`: each cell moved so many places, within a constant mask.
    Shift(i32),
    /// `[index]`.
    Row(usize),
    /// `[set]`: the union of its cells' rows.
    Image(usize),
    /// `[from, through, end, length]`, along these directions.
    Walk(Along, usize),
    /// `[mine, theirs]`: the cells from which a run of `theirs` in these directions leads to `mine`.
    Flankers(usize),
    /// `[seeds, within]`, with each cell's neighbours in this table.
    Group(usize),
    /// `[cell, cell]`.
    Between,
    Beyond,
    /// `[set]`: its lowest cell, as a set.
    Lowest,
    /// `[set]`: the rows of `gives`, for those rows of `needs` that lie in the set.
    Gather {
        needs: usize,
        gives: usize,
    },

    Not,
    Both,
    Either,
    Some,
    Equal,
    Less,
    /// `[set]`: whether a row of this table lies in it.
    Has(usize),
    /// `[set, targets…]`, with each cell's neighbours in this table.
    Connects(usize),
    /// `[times]`, with these vars left aside.
    Repeated(Arc<[usize]>),
    /// `[list, list]`.
    SameMembers,

    /// `[index]`.
    Entry(usize),
    Calculate(typed::Op),
    Count,
    /// `[set, classes…]`: the sum of these weights, each times the cells of its class in the set.
    Weigh(usize),
    OnlyCell,
    CellAt,

    /// `[a, b]`. Directions are a number: their index in the pool, or one that they get during play.
    Steer(Steer),
    /// `[directions, from, through, end, length]`.
    Follow(Follow),

    /// `[range, condition, member]` for each of these loops, or for one member: a family, as the number of its list.
    List(Arc<[Option<(Variable, Over)>]>),
    /// `[list]`.
    Length,
    /// `[list, index]`.
    Member,
    /// `[first, last]`: how many numbers `for` goes through.
    Span,
    /// `[set]`: the number by which a move names it.
    Target,

    /// `[set]`: the pieces in its piles, which start at this word.
    Height(usize),
    /// The cells whose piles are higher than this.
    Higher {
        height: u32,
        piles: usize,
    },
    /// `[cell, direction, over]`: the cell on which sowing would end.
    Landing,

    /// `[range, condition, value]`: folds the value over the items that meet the condition.
    Loop {
        variable: Variable,
        fold: Fold,
        over: Over,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) args: Vec<NodeId>,
    pub(super) sort: Sort,
    pub(super) may_fault: bool,
    /// Whether it reads a set of the position, and whether a number.
    pub(super) reads: [bool; 2],
    /// The variables that it reads and does not bind.
    pub(super) variables: Vec<Variable>,
    /// For a number, its least and greatest value.
    pub(super) range: (i64, i64),
    /// For a set, what its cells can hold.
    pub(super) contents: Contents,
}

pub(super) struct Graph<'a> {
    pub(super) board: &'a Board,
    pub(super) width: usize,
    /// All that a cell can hold in this game.
    pub(super) contents: Contents,
    pub(super) tables: Pool<SetTable>,
    pub(super) numbers: Pool<Vec<i64>>,
    pub(super) directions: Pool<Directions>,
    /// The table that gives each cell as a set.
    pub(super) singles: usize,
    /// The words of the kinds' sets.
    pub(super) kind_sets: Range<i64>,
    /// Rewrites that search a node stop when this runs out, so that no file makes them take for ever.
    fuel: usize,
    variables: Variable,
    nodes: Vec<Node>,
    ids: HashMap<(Kind, Vec<NodeId>), NodeId>,
}

impl std::ops::Index<NodeId> for Graph<'_> {
    type Output = Node;
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl<'a> Graph<'a> {
    pub(super) fn new(rules: &'a Rules, layout: &Layout) -> Self {
        let shared = if rules.kinds.iter().any(|kind| kind.shared) { SHARED } else { 0 };
        let mut tables = Pool::default();
        Self {
            board: &rules.board,
            width: layout.width,
            contents: ((1 << rules.players.len()) - 1) | shared | EMPTY,
            singles: tables.add(tables::by_cell(&rules.board, CellSet::of)),
            tables,
            kind_sets: layout.kind_at(0).map_or(0..0, |at| at as i64..(at + rules.kinds.len() * layout.width) as i64),
            numbers: Pool::default(),
            directions: Pool::default(),
            fuel: 200_000,
            variables: 0,
            nodes: Vec::new(),
            ids: HashMap::default(),
        }
    }

    /// Makes a node, or a simpler one with the same value and the same faults.
    pub(super) fn make(&mut self, kind: Kind, args: &[NodeId]) -> NodeId {
        let simpler = crate::language::deep(|| match kind {
            Kind::Loop { variable, fold, over } => self.simplify_loop(variable, fold, over, args),
            _ => self.simplify_logic(&kind, args).or_else(|| self.simplify_set(&kind, args)),
        });
        simpler.unwrap_or_else(|| self.as_it_is(kind, args))
    }

    pub(super) fn as_it_is(&mut self, kind: Kind, args: &[NodeId]) -> NodeId {
        let key = (kind, args.to_vec());
        if let Some(id) = self.ids.get(&key) {
            return *id;
        }
        self.nodes.push(self.describe(key.0.clone(), args));
        let id = NodeId(self.nodes.len() as u32 - 1);
        self.ids.insert(key, id);
        id
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn burn(&mut self, fuel: usize) -> Option<()> {
        self.fuel = self.fuel.checked_sub(fuel)?;
        Some(())
    }

    /// A node's kind and arguments, to match on while the graph grows.
    pub(super) fn parts(&self, id: NodeId) -> (Kind, Vec<NodeId>) {
        (self[id].kind.clone(), self[id].args.clone())
    }

    pub(super) fn new_variable(&mut self, sort: Sort) -> (Variable, NodeId) {
        self.variables += 1;
        (self.variables, self.local(self.variables, sort))
    }

    pub(super) fn local(&mut self, variable: Variable, sort: Sort) -> NodeId {
        self.as_it_is(Kind::Local(variable, sort), &[])
    }

    pub(super) fn reads(&self, id: NodeId, variable: Variable) -> bool {
        self[id].variables.contains(&variable)
    }

    pub(super) fn number(&mut self, number: i64) -> NodeId {
        self.as_it_is(Kind::Number(number), &[])
    }

    pub(super) fn cells(&mut self, cells: CellSet) -> NodeId {
        self.as_it_is(Kind::Cells(Arc::new(cells)), &[])
    }

    pub(super) fn nothing(&mut self) -> NodeId {
        self.cells(CellSet::EMPTY)
    }

    pub(super) fn all(&mut self) -> NodeId {
        self.cells(self.board.all)
    }

    pub(super) fn holding(&mut self, contents: Contents) -> NodeId {
        match contents & self.contents {
            0 => self.nothing(),
            every if every == self.contents => self.all(),
            some => self.as_it_is(Kind::Holding(some), &[]),
        }
    }

    /// The set of the one cell with this number.
    pub(super) fn single(&mut self, cell: NodeId) -> NodeId {
        self.make(Kind::Row(self.singles), &[cell])
    }

    /// The number of the cell, if this is such a set.
    pub(super) fn as_single(&self, id: NodeId) -> Option<NodeId> {
        (self[id].kind == Kind::Row(self.singles)).then(|| self[id].args[0])
    }

    pub(super) fn is_at_most_one_cell(&self, id: NodeId) -> bool {
        matches!(self[id].kind, Kind::Row(table) if self.tables.get(table).iter().all(|row| row.len() <= 1))
    }

    pub(super) fn as_number(&self, id: NodeId) -> Option<i64> {
        if let Kind::Number(number) = self[id].kind { Some(number) } else { None }
    }

    pub(super) fn as_cells(&self, id: NodeId) -> Option<CellSet> {
        if let Kind::Cells(cells) = &self[id].kind { Some(**cells) } else { None }
    }

    pub(super) fn row(&mut self, table: SetTable, index: NodeId) -> NodeId {
        let table = self.tables.add(table);
        self.make(Kind::Row(table), &[index])
    }

    pub(super) fn entry(&mut self, numbers: Vec<i64>, index: NodeId) -> NodeId {
        let numbers = self.numbers.add(numbers);
        self.make(Kind::Entry(numbers), &[index])
    }

    pub(super) fn image(&mut self, table: SetTable, set: NodeId) -> NodeId {
        let table = self.tables.add(table);
        self.make(Kind::Image(table), &[set])
    }

    /// `id` with another node in place of a variable.
    pub(super) fn substitute(&mut self, id: NodeId, variable: Variable, value: NodeId) -> NodeId {
        self.replace(id, variable, value, &mut HashMap::default())
    }

    fn replace(&mut self, id: NodeId, variable: Variable, value: NodeId, done: &mut HashMap<NodeId, NodeId>) -> NodeId {
        if !self.reads(id, variable) {
            return id;
        }
        if let Some(replaced) = done.get(&id) {
            return *replaced;
        }
        let (kind, mut args) = self.parts(id);
        args.iter_mut().for_each(|arg| *arg = crate::language::deep(|| self.replace(*arg, variable, value, done)));
        let replaced = if args.is_empty() { value } else { self.make(kind, &args) };
        done.insert(id, replaced);
        replaced
    }
}
