//! Constant tables, each stored once, and the ways in which directions can be followed.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::Arc;

use crate::engine::plan::{Fan, FourSteps, Neighbours, Quad, Ray, Rays, Rows, SightLines, StraightLines};
use crate::model::bits::{Cell, CellSet};
use crate::model::board::{Board, Direction, Directions};

/// Gives equal values one number.
pub(super) struct Pool<T> {
    values: Vec<Arc<T>>,
    ids: HashMap<Arc<T>, usize, foldhash::fast::RandomState>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { values: Vec::new(), ids: HashMap::default() }
    }
}

impl<T: Eq + Hash> Pool<T> {
    pub(super) fn add(&mut self, value: T) -> usize {
        *self.ids.entry(Arc::new(value)).or_insert_with_key(|value| {
            self.values.push(Arc::clone(value));
            self.values.len() - 1
        })
    }

    pub(super) fn get(&self, id: usize) -> Arc<T> {
        Arc::clone(&self.values[id])
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &T> {
        self.values.iter().map(|value| &**value)
    }
}

/// Sets, looked up by a member's index or a cell's number. A table of cells has one more row, for no cell.
pub(crate) type SetTable = Vec<CellSet>;

/// A table of cells, with `row` for each cell of the board.
pub(super) fn by_cell(board: &Board, row: impl Fn(Cell) -> CellSet) -> SetTable {
    let mut table = vec![CellSet::EMPTY; board.span() + 1];
    board.all.iter().for_each(|cell| table[cell.index()] = row(cell));
    table
}

/// The cells one step from each cell.
pub(crate) fn steps(board: &Board, directions: &Directions) -> SetTable {
    by_cell(board, |cell| directions.iter().filter_map(|way| board.neighbour(cell, way)).collect())
}

pub(crate) fn neighbours(board: &Board, table: &SetTable, width: usize) -> Neighbours {
    let steps = by_distance(board, table, 8.max(board.span() / 2));
    Neighbours { rows: rows(table, width), fan: steps.and_then(|steps| fan(&Vec::from_iter(steps), 1, width)) }
}

/// The table that leads back from each cell to those whose rows hold it.
pub(super) fn transposed(board: &Board, table: &SetTable) -> SetTable {
    let mut back = vec![CellSet::EMPTY; board.span() + 1];
    for from in board.all.iter() {
        table[from.index()].iter().for_each(|to| back[to.index()].insert(from));
    }
    back
}

/// For each distance from a cell to one in its row, the cells reached over that distance.
/// `None` if there are more than `most` distances.
pub(super) fn by_distance(board: &Board, table: &SetTable, most: usize) -> Option<BTreeMap<i32, CellSet>> {
    let mut reached: BTreeMap<i32, CellSet> = BTreeMap::new();
    for from in board.all.iter() {
        for to in table[from.index()].iter() {
            reached.entry(to.index() as i32 - from.index() as i32).or_default().insert(to);
        }
        if reached.len() > most {
            return None;
        }
    }
    Some(reached)
}

pub(super) fn image(table: &SetTable, set: &CellSet) -> CellSet {
    set.iter().fold(CellSet::EMPTY, |all, cell| all | table[cell.index()])
}

/// Each cell moved `by` places, without those that leave the board.
pub(super) fn shifted(board: &Board, set: &CellSet, by: i32) -> CellSet {
    let moved = set.iter().filter_map(|cell| cell.index().checked_add_signed(by as isize));
    moved.filter(|index| *index < board.span()).map(Cell::new).collect::<CellSet>() & board.all
}

pub(super) fn rows(table: &SetTable, width: usize) -> Rows {
    table.iter().flat_map(|row| &row.words()[..width]).copied().collect()
}

/// Up to four sets side by side, word by word; `padding` fills the lanes that are left.
pub(super) fn side_by_side(sets: &[CellSet], padding: CellSet, width: usize) -> Vec<Quad> {
    (0..width).map(|word| std::array::from_fn(|lane| sets.get(lane).unwrap_or(&padding).words()[word])).collect()
}

/// Steps over these distances to these cells, if each is shorter than a word. A fill goes `longest` steps at most.
pub(super) fn fan(steps: &[(i32, CellSet)], longest: usize, width: usize) -> Option<Fan> {
    if steps.iter().any(|(by, _)| by.abs() >= 64) {
        return None;
    }
    let (up, down): (Vec<_>, Vec<_>) = steps.iter().partition(|(by, _)| *by >= 0);
    let four = |steps: &[&(i32, CellSet)]| {
        let by: Quad = std::array::from_fn(|lane| steps.get(lane).map_or(0, |(by, _)| by.unsigned_abs().into()));
        // In a set of several words a shift has to stay shorter than one.
        let fits = |stride: usize| width == 1 || by.iter().all(|by| *by as usize * stride < 64);
        let (mut covered, mut stride, mut doublings) = (1, 1, 0);
        while covered + stride < longest && fits(2 * stride) {
            (covered, stride, doublings) = (covered + stride, 2 * stride, doublings + 1);
        }
        let reach: Vec<CellSet> = steps.iter().map(|(_, reach)| *reach).collect();
        let repeats = longest.saturating_sub(covered).div_ceil(stride) as u32;
        FourSteps { is_up: steps[0].0 >= 0, by, reach: side_by_side(&reach, CellSet::EMPTY, width), doublings, repeats }
    };
    Some(up.chunks(4).chain(down.chunks(4)).map(four).collect())
}

/// For each direction, its one distance and the cells that it reaches; `None` where it wraps or bends.
pub(super) fn straight_steps(board: &Board, directions: &Directions) -> Option<Vec<(i32, CellSet)>> {
    let mut steps = Vec::new();
    for way in directions.iter() {
        let table = by_cell(board, |cell| board.neighbour(cell, way).into_iter().collect());
        steps.extend(by_distance(board, &table, 1)?);
    }
    steps.iter().all(|(by, _)| *by != 0).then_some(steps)
}

pub(super) fn fan_of_rays(board: &Board, directions: &Directions, width: usize) -> Option<Fan> {
    let longest = if directions.iter().all(|way| matches!(way, Direction::Offset(_))) {
        board.width.max(board.height).max(board.levels)
    } else {
        board.span()
    };
    fan(&straight_steps(board, directions)?, longest.saturating_sub(1), width)
}

pub(crate) fn rays(board: &Board, directions: &Directions) -> Rays {
    let ray = |cell: Cell, way| {
        let cells: Box<[u16]> = board.ray(cell, way).map(|cell| cell.index() as u16).collect();
        Some(Ray { start: [*cells.first()?, cells[1.min(cells.len() - 1)]], cells })
    };
    let from = |cell: Cell| directions.iter().filter_map(|way| ray(cell, way)).collect();
    (0..board.span()).map(|cell| from(Cell::new(cell))).collect()
}

/// `None` unless the sets are narrow, and each of a few directions goes only up or only down the bits.
pub(super) fn sight_lines(board: &Board, directions: &Directions, width: usize) -> Option<SightLines> {
    let (mut ups, mut downs) = (Vec::new(), Vec::new());
    for way in Some(directions).filter(|_| width <= 2 && directions.len() <= 32)?.iter() {
        let goes =
            |order| board.all.iter().all(|cell| board.neighbour(cell, way).is_none_or(|next| next.cmp(&cell) == order));
        let alike = if goes(Ordering::Greater) { &mut ups } else { goes(Ordering::Less).then_some(&mut downs)? };
        alike.push(by_cell(board, |cell| board.ray(cell, way).collect()));
    }
    let rays = (0..=board.span()).flat_map(|cell| ups.iter().chain(&downs).map(move |rays| rays[cell])).collect();
    Some(SightLines { ups: ups.len(), downs: downs.len(), rays: rows(&rays, width) })
}

pub(super) fn straight_lines(board: &Board) -> StraightLines {
    let rays = rays(board, &board.around());
    let side = board.span() + 1;
    let mut ways = vec![u16::MAX; side * side];
    for (from, rays) in rays.iter().enumerate() {
        let mut shortest = vec![(usize::MAX, 0); side];
        for (way, Ray { cells: ray, .. }) in rays.iter().enumerate() {
            for (length, to) in ray.iter().map(|to| usize::from(*to)).enumerate() {
                let (least, first) = shortest[to];
                if length < least {
                    (shortest[to], ways[from * side + to]) = ((length, way), way as u16);
                } else if length == least
                    && !ray[..length].iter().all(|cell| rays[first].cells[..length].contains(cell))
                {
                    ways[from * side + to] = u16::MAX;
                }
            }
        }
    }
    StraightLines { rays, ways }
}
