//! Reads what a condition means, whatever its wording, where that is a matter of joining sides with one group.

use super::lines::Reader;
use crate::model::bits::{Cell, CellSet};
use crate::model::board::{Board, Directions};
use crate::model::typed::{Op, PlayerId, Rules, TermId, Value};

/// A condition that holds when one group of a player's pieces in `area` comes to share a cell with every side. Asking
/// only about the group of `to` is read as the same, which it is where the player gains nothing but `to`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chain {
    pub(crate) area: CellSet,
    pub(crate) sides: Vec<CellSet>,
    /// Each step along these can be taken back by another.
    pub(crate) directions: Directions,
}

/// The ways in which a condition can hold for `me`, if each of them is a chain of `player`'s.
pub(crate) fn chains(rules: &Rules, condition: TermId, me: PlayerId, player: PlayerId) -> Option<Vec<Chain>> {
    let mut chains = Reader::new(rules, me).chains(condition, player)?;
    chains.iter_mut().for_each(|chain| chain.sides.sort_unstable());
    let is_mutual = |chain: &Chain| {
        let beside = |cell: Cell| rules.board.step(&CellSet::of(cell), &chain.directions);
        chain.area.iter().all(|cell| beside(cell).iter().all(|next| beside(next).contains(cell)))
    };
    chains.iter().all(is_mutual).then_some(chains)
}

impl Reader<'_> {
    fn chains(&mut self, id: TermId, player: PlayerId) -> Option<Vec<Chain>> {
        if let Some(holds) = self.truth(id) {
            return (!holds).then(Vec::new);
        }
        self.open(id, |reader, op, args| match op {
            Op::Or => Some([reader.chains(args[0], player)?, reader.chains(args[1], player)?].concat()),
            Op::And if let Some((fixed, other)) = reader.fixed_part(args) => {
                if fixed {
                    reader.chains(other, player)
                } else {
                    Some(Vec::new())
                }
            }
            Op::Connects => {
                let (sides, directions) = (Vec::new(), reader.rules.board.around());
                let mut chain = match reader.group(args[0], player) {
                    Some(group) => (group.sides.is_empty() && group.directions == directions).then_some(group)?,
                    None => Chain { area: reader.holding(args[0])?.only_pieces_of(player)?, sides, directions },
                };
                chain.sides = args[1..].iter().map(|side| reader.side(*side, player)).collect::<Option<_>>()?;
                Some(vec![chain])
            }
            _ => Some(vec![reader.touching(id, player)?.0]),
        })
    }

    /// Reads that a group touches sides, and says whether it is the group of `to`.
    fn touching(&mut self, id: TermId, player: PlayerId) -> Option<(Chain, bool)> {
        self.open(id, |reader, op, args| match op {
            // Two conditions are sure to speak of one group only if it is that of `to`.
            Op::And => match (reader.touching(args[0], player)?, reader.touching(args[1], player)?) {
                ((a, true), (b, true)) if a.area == b.area && a.directions == b.directions => {
                    Some((Chain { sides: [a.sides, b.sides].concat(), ..a }, true))
                }
                _ => None,
            },
            _ => reader.not_empty(op, args, |reader, cells| reader.overlap(cells, player)),
        })
    }

    /// The same, for the cells that a group and a side share.
    fn overlap(&mut self, id: TermId, player: PlayerId) -> Option<(Chain, bool)> {
        self.open(id, |reader, op, args| {
            (*op == Op::Intersection).then_some(())?;
            let mut either = [(0, 1), (1, 0)].into_iter();
            let (mut chain, side) = either.find_map(|(a, b)| Some((reader.group(args[a], player)?, b)))?;
            let is_of_to = chain.sides.is_empty();
            chain.sides.push(reader.side(args[side], player)?);
            Some((chain, is_of_to))
        })
    }

    /// The groups that touch one side, or with no side the group of `to`.
    fn group(&mut self, id: TermId, player: PlayerId) -> Option<Chain> {
        self.open(id, |reader, op, args| {
            (*op == Op::Group).then_some(())?;
            let Value::Directions(directions) = reader.constant(args[2])?.clone() else { return None };
            let is_of_to = reader.open(args[0], |_, op, _| Some(*op == Op::To))?;
            let sides = if is_of_to { Vec::new() } else { vec![reader.side(args[0], player)?] };
            Some(Chain { area: reader.holding(args[1])?.only_pieces_of(player)?, sides, directions })
        })
    }

    fn side(&mut self, id: TermId, player: PlayerId) -> Option<CellSet> {
        match self.constant(id) {
            Some(Value::Cells(cells)) => Some(*cells),
            _ => self.holding(id)?.only_pieces_of(player),
        }
    }
}

impl Chain {
    /// Whether the two are sure to need a cell in common, so that making one rules out the other. That holds where
    /// the board can be drawn flat with their sides round its rim, in such an order that the chains must cross.
    pub(crate) fn blocks(&self, other: &Self, board: &Board) -> bool {
        let (Some(slants), Some(others)) = (self.slants(board), other.slants(board)) else { return false };
        let sides = self.sides.iter().chain(&other.sides).fold(CellSet::EMPTY, |all, side| all | *side);
        let Some(rim) = round_the_rim(board, sides) else { return false };
        // Groups that do not cross touch the rim in two separate arcs.
        let can_part_at = |first: usize| {
            let mut arc = CellSet::EMPTY;
            rim.iter().cycle().skip(first).take(rim.len()).any(|cell| {
                arc.insert(*cell);
                self.touches_all(&arc) && other.touches_all(&(sides - arc))
            })
        };
        let can_slip_past = slants.iter().any(|(square, rises)| others.binary_search(&(*square, !rises)).is_ok());
        !can_slip_past && !(0..rim.len()).any(can_part_at)
    }

    /// The groups that these cells fall into.
    pub(crate) fn groups(&self, board: &Board, mut cells: CellSet) -> impl Iterator<Item = CellSet> {
        std::iter::from_fn(move || {
            let group = board.group(&CellSet::of(cells.iter().next()?), &cells, &self.directions);
            cells = cells - group;
            Some(group)
        })
    }

    pub(crate) fn touches_all(&self, cells: &CellSet) -> bool {
        self.sides.iter().all(|side| side.meets(cells))
    }

    /// The square that each diagonal step runs through and whether it rises, sorted. `None` if a step is any longer.
    fn slants(&self, board: &Board) -> Option<Vec<([i64; 2], bool)>> {
        let mut slants = Vec::new();
        for cell in self.area.iter() {
            for next in board.step(&CellSet::of(cell), &self.directions).iter() {
                let ([x, y], [next_x, next_y]) = (flat(board, cell)?, flat(board, next)?);
                (x.abs_diff(next_x) <= 1 && y.abs_diff(next_y) <= 1).then_some(())?;
                slants.extend((next_x > x && next_y != y).then_some(([x, y.min(next_y)], next_y > y)));
            }
        }
        slants.sort_unstable();
        Some(slants)
    }
}

fn flat(board: &Board, cell: Cell) -> Option<[i64; 2]> {
    board.point(cell).filter(|point| point.z == 0).map(|point| [point.x as i64, point.y as i64])
}

/// These cells in their order round the least octagon that holds the board, if they all lie on it and it has an inside.
fn round_the_rim(board: &Board, cells: CellSet) -> Option<Vec<Cell>> {
    let points: Vec<[i64; 2]> = board.all.iter().map(|cell| flat(board, cell)).collect::<Option<_>>()?;
    let (count, sum) = (points.len() as i64, [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<i64>()));
    let mut rim = CellSet::EMPTY;
    for [dx, dy] in [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]] {
        let reach = |[x, y]: [i64; 2]| dx * x + dy * y;
        let furthest = points.iter().copied().map(reach).max().filter(|furthest| furthest * count > reach(sum))?;
        rim |= board.all.iter().zip(&points).filter(|(_, at)| reach(**at) == furthest).map(|(cell, _)| cell).collect();
    }
    let angle =
        |cell: Cell| flat(board, cell).map(|[x, y]| ((y * count - sum[1]) as f64).atan2((x * count - sum[0]) as f64));
    let mut angled: Vec<(f64, Cell)> = cells.iter().map(|cell| Some((angle(cell)?, cell))).collect::<Option<_>>()?;
    angled.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    cells.is_subset(&rim).then(|| angled.into_iter().map(|(_, cell)| cell).collect())
}
